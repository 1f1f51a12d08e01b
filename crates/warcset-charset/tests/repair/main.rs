//! The repair of mojibake, through the public calls.

mod bodies;
mod documents;
mod formats;
mod harmless;
mod kinds;
mod properties;

use warcset_charset::{Charset, Resource, Settings, Text, analyze, repair};

const SENTENCES: [&str; 12] = [
    "Le garçon a mangé une crêpe à côté de l’hôtel, où il était très à l’aise.",
    "Über den Dächern hört man früh die Vögel, größere und kleinere.",
    "Wieczorem pójdę z córką na łąkę, żeby zobaczyć księżyc.",
    "Včera večer jsme šli přes náměstí a potkali tři přátele.",
    "Çocuklar bahçede oynarken yağmur başladı ve ışıklar söndü.",
    "Вчера вечером мы долго гуляли по старому городу и пили чай.",
    "Το πρωί πήγαμε στην αγορά και αγοράσαμε φρέσκα φρούτα.",
    "הילדים שיחקו בגינה עד שירד הערב על העיר.",
    "ذهبنا إلى السوق في الصباح واشترينا بعض الفواكه.",
    "昨日は友達と一緒に駅の近くで映画を見ました。",
    "我们明天早上一起去公园散步，然后回家吃饭。",
    "어제 저녁에 친구와 함께 시장에서 과일을 샀습니다.",
];
const FRENCH: &str = SENTENCES[0];
const RUSSIAN: &str = SENTENCES[5];

fn read_as(bytes: &[u8], wrong: &str) -> String {
    match wrong {
        "ISO-8859-1" => bytes.iter().copied().map(char::from).collect(),
        _ => Charset::for_label(wrong).unwrap().decode(bytes).unwrap().text.into(),
    }
}

fn misread(text: &str, wrong: &str) -> String {
    read_as(text.as_bytes(), wrong)
}

fn encode(text: &str, label: &str) -> Vec<u8> {
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
    let (bytes, _, has_unmapped) = encoding.encode(text);
    assert!(!has_unmapped, "{text} in {label}");
    bytes.into()
}

fn resource<'a>(content_type: &'a str, body: &'a [u8]) -> Resource<'a> {
    let mut resource = Resource::new(body);
    resource.content_type = Some(content_type.as_bytes());
    resource
}

fn scanned(resource: &Resource, is_thorough: bool) -> Text {
    let settings = Settings { repair: is_thorough, ..Settings::default() };
    analyze(resource, &settings).text.unwrap()
}

fn repaired(mime_type: &str, body: impl AsRef<[u8]>) -> String {
    let content_type = format!("{mime_type}; charset=utf-8");
    let resource = resource(&content_type, body.as_ref());
    repair(&resource, &scanned(&resource, false)).unwrap().into()
}
