//! Sentences written for these tests, with the encodings that each is tried in.

pub const RUSSIAN: &str =
    "Вчера вечером мы долго гуляли по берегу реки и говорили о будущем нашего города.";
pub const FRENCH: &str =
    "L'été dernier, nous sommes allés à la fête du village où l'on a déjà mangé des crêpes.";
pub const POLISH: &str =
    "Wczoraj wieczorem poszliśmy nad rzekę, żeby porozmawiać o książkach i przyszłości miasta.";
pub const JAPANESE: &str = "昨日の夕方、私たちは川のそばを歩きながら町の将来について話しました。";
pub const CHINESE: &str = "昨天晚上我们在河边散步，谈到了这个城市的未来和发展。";
pub const KOREAN: &str = "어제 저녁에 우리는 강가를 걸으면서 도시의 미래에 대해 이야기했습니다.";
pub const VIETNAMESE: &str =
    "Tối hôm qua chúng tôi đi dạo bên bờ sông và nói chuyện về tương lai của thành phố.";
pub const TAMIL: &str = "நேற்று மாலை நாங்கள் ஆற்றங்கரையில் நடந்து கொண்டே நகரத்தைப் பற்றி பேசினோம்.";

pub const CASES: &[(&str, &str, &str)] = &[
    ("ru", RUSSIAN, "windows-1251 KOI8-R IBM866 ISO-8859-5 x-mac-cyrillic IBM855"),
    (
        "uk",
        "Учора ввечері ми їхали містом і говорили про його майбутнє та історію.",
        "windows-1251 KOI8-U CP1125",
    ),
    ("fr", FRENCH, "windows-1252 macintosh IBM850"),
    (
        "fr",
        "Ce chef-d'œuvre coûte 25 € à la librairie près de l'église, ma sœur l'a acheté.",
        "ISO-8859-15 windows-1252",
    ),
    ("pl", POLISH, "ISO-8859-2 windows-1250 IBM852 MAC-CENTRALEUROPE ISO-8859-16"),
    (
        "hu",
        "Tegnap először sétáltunk a folyó mellett, és a város jövőjéről beszélgettünk.",
        "ISO-8859-2",
    ),
    (
        "lt",
        "Vakar vakare ilgai vaikščiojome prie upės ir kalbėjome apie mūsų miesto ateitį.",
        "windows-1257 ISO-8859-4 IBM775",
    ),
    (
        "tr",
        "Dün akşam ırmağın kıyısında yürüdük ve şehrin geleceği hakkında konuştuk.",
        "windows-1254 ISO-8859-3 IBM857",
    ),
    (
        "eo",
        "Hieraŭ vespere ni promenis ĉe la rivero kaj parolis pri ĉiuj ŝanĝoj en la urbo.",
        "ISO-8859-3",
    ),
    ("cy", "Roedd y dŵr yn oer iawn wrth y tŷ, ac roedd sŵn yr afon yn uchel.", "ISO-8859-14"),
    (
        "el",
        "Χθες το βράδυ περπατήσαμε δίπλα στο ποτάμι και μιλήσαμε για το μέλλον της πόλης.",
        "windows-1253 IBM737",
    ),
    ("he", "אתמול בערב הלכנו ליד הנהר ודיברנו על העתיד של העיר שלנו.", "windows-1255 IBM862"),
    ("ar", "مشينا مساء أمس على ضفة النهر وتحدثنا عن مستقبل المدينة.", "windows-1256 ISO-8859-6"),
    ("th", "เมื่อวานตอนเย็นเราเดินเล่นริมแม่น้ำและคุยกันเรื่องอนาคตของเมือง", "windows-874"),
    ("ja", JAPANESE, "Shift_JIS EUC-JP ISO-2022-JP"),
    ("zh-Hans", CHINESE, "GBK"),
    ("zh-Hant", "昨天晚上我們在河邊散步，談到了這個城市的未來和發展。", "Big5 EUC-TW"),
    ("ko", KOREAN, "EUC-KR JOHAB"),
    ("vi", VIETNAMESE, "TCVN3 VNI VPS VISCII"),
    ("hy", "Երեկ երեկոյան մենք զբոսնում էինք գետի ափին և խոսում քաղաքի ապագայի մասին", "ARMSCII-8"),
    (
        "ka",
        "გუშინ საღამოს მდინარის პირას ვსეირნობდით და ქალაქის მომავალზე ვსაუბრობდით.",
        "GEORGIAN-PS GEORGIAN-ACADEMY",
    ),
    (
        "mn",
        "Өчигдөр орой бид голын эргээр алхаж, хотынхоо ирээдүйн тухай бүгдээрээ ярилцсан.",
        "MNS4330",
    ),
    (
        "kk",
        "Кеше кешке біз өзеннің жағасында қыдырып, қаланың болашағы туралы әңгімелестік.",
        "RK1048 PT154",
    ),
    (
        "tg",
        "Дирӯз бегоҳ мо дар соҳили дарё гаштем ва дар бораи ояндаи шаҳр гуфтугӯ кардем.",
        "KOI8-T",
    ),
    ("ta", TAMIL, "TSCII TAB"),
];
