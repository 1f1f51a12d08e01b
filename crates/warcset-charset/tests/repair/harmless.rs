//! One text for each kind of sound text that a repair has changed, or could.

use crate::*;
use std::borrow::Cow;
use warcset_charset::repair_text;

const LINES: &[&str] = &[
    // A letter before punctuation is valid UTF-8 by chance.
    "A sua IRMÃ” chegou de MANHÃ…",
    "Il a dit « été » puis « café »…",
    "Escreveu “MAÇÃ”, depois «AMANHÃ» e por fim LÃ…",
    "Zu groß“, rief er",
    "ÄLÄ MENE VIELÄ…",
    "F I M   D A   S E S S Ã O",
    // So are formulas, faces and frames.
    "x = √π · ∑a",
    "3×£20 or 2×½",
    "Ôôô que saudade",
    "(¬´_`)",
    "└─┬─┴─┬─┴─┬─┴─┬─┴─┬─┴─┘",
    "├┤ ┼┐",
    // Tables and patterns of characters.
    "àáâãäåæçèéêëìíîï ÀÁÂÃÄÅÆÇ",
    "ЖдЖдЖдЖд-ММ-ДД",
    "==============  ==========================  ==================================",
    "# ______________________________________________________________________________",
    "ba bb bc bd be bf bg bh bi bj bk bl bm bn bo bp bq br bs bt bu bv bw bx by bz ca cb cc cd",
    // Languages that the model lacks, which resemble one that it has in another code page.
    "Tu nikarî vê rûpelê biguherînî",
    "Последње измєны и нове измєны",
    "Türkmenistanyň ýaşlary täze ýyly garşylaýar",
    "Lö tola ö'oguna'ö nga'örö da'a",
    "Mɛ pɛ sɛ mekɔ hɔ",
    "Onıñ adı men balanıñ atı",
    // Short words of one script that are UTF-8 in another's code page.
    "так там сам Ні Ці Рівне",
    "Tom猫 和 3D模型",
    "ПРОСМОТР_ТИПА [ИМЯ_ОП]",
];

#[test]
fn sound_lines_stay() {
    let is_changed = |line: &&&str| matches!(repair_text(line), Cow::Owned(_));
    let changed = LINES.iter().chain(&SENTENCES).filter(is_changed);
    assert_eq!(Vec::from_iter(changed.map(|line| repair_text(line))), [""; 0]);
    let all = LINES.join("\n");
    assert_eq!(repair_text(&all), all);
}

/// Sound documents with a line or two that some chain makes something of.
const DOCUMENTS: &[&str] = &[
    // Kana are the same in two encodings, so one kanji decides.
    "駅から歩いて五分です。\n但し、雨の日は少し遅れます。\n是非、お越しください。\n",
    "오늘 비가 많이 왔어요.\nㅋㅋ ㅎㅎ ㅠㅠ ㄱㅅ\n우산이 없어서 젖었어요.\nㅇㅇ ㄴㄴ ㅊㅋ\n",
    // Some of any list's words are UTF-8 by chance.
    "กางเกง\nโกงเกง\nโฉงเฉง\nโรงเรียน\nแมลง\nหนังสือ\nเก้าอี้\n",
    // Rules and drawings.
    "お知らせ\n＝＝＝＝＝＝＝＝＝＝＝＝＝＝＝＝\n明日は休みです。\n",
    "שלום לכולם\nסססססססססססססססססססס\nמָהּּּּּּּּּּּּּּּּּּ\n",
    "Ð¤Ð¤Ð¤Ð¤Ð¤Ð¤Ð¤Ð¤Ð¤\nWelcome aboard\n",
    // Tables of single characters, and signs that stand alone.
    "{à}{a} {è}{e} {ì}{i} {ò}{o} {ù}{u}\n{ä}{a} {ë}{e} {ï}{i} {ö}{o}\n",
    "\u{80} \u{81} \u{82} \u{83} \u{84} \u{85} \u{86} \u{87}\n",
    "÷ a × b ÷\n÷ c × d ÷\n÷ e ÷ f ÷\n",
    "жЖ  щЩ  юЮ  яЯ  чЧ  шШ\nцЦ  уУ  кК  еЕ  нН  гГ\n",
    "ред\nрдб\nрдг\nрдд\nриг\nриж\nтак\nтам\n",
    // A text about mojibake.
    "Si ves «Ã±» o \"Ã³\" en una página, su codificación está mal.",
    "Read as Latin-1, the word comes out as naÃ¯ve, which tells you what went wrong.",
    "C2 Â Capital A with circumflex\nC3 Ã Capital A with tilde\n",
    "# أ، إ، آ\n# ؤ، ئ\nهذه حروف الهمزة في اللغة العربية\n",
    "┌   ┐┌   ┐\n│ a ││ b │\n└   ┘└   ┘\n",
    // A habit of spelling is one fact, however many words show it.
    "Mir kënne muer zesummen an d'Stad goen, wann et net reent. Gëff mer Bescheed.",
    "hest·ur hest·urin hest·ar hest·arnir hest·um\n",
    "√°x + √°y = √°z + √°w\n",
    "θerka\nfeliθ\nθiudad\nkonoθer\nloθ\ngraθias\n",
    "ElencoPiùLetti\nElencoPiùVisti\nVociPiùCorte\nCittàPiùGrandi\n",
    "gamarjoba megobrebo, dghes dzalian kargi amindia da chven qvela ertad mivdivart kalakshi\nsadats akhali tsignebis maghazia gaikhsna, shemdeg ki sakhlshi davbrundebit da vakhshams movamzadebt\n",
    "k§k k§k l§l d§d s§a f§a j§k\n",
    "TETÃ GUASU HA ÑE'Ẽ PORÃ\nKO'ÃGA HA'E MBA'APORÃ “PORÃ”\n",
];

#[test]
fn sound_documents_stay() {
    let changed = DOCUMENTS.iter().map(|text| repair_text(text));
    assert_eq!(Vec::from_iter(changed.filter(|text| matches!(text, Cow::Owned(_)))), [""; 0]);
}
