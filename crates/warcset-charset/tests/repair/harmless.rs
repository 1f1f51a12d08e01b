//! One line for each kind of sound text that a repair has changed, or could.

use crate::*;
use std::borrow::Cow;
use warcset_charset::repair_text;

const LINES: &[&str] = &[
    // A letter before punctuation is valid UTF-8 by chance.
    "A sua IRMÃ” chegou de MANHÃ…",
    "Il a dit « été » puis « café »…",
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
