//! A repair works on a format's values, and keeps its structure.

use crate::*;

#[test]
fn json_strings_are_unescaped_and_escaped_again() {
    let broken = r#"{"city": "Z\u00c3\u00bcrich", "note": "sagte \"GrÃ¼ezi\"\nund ging\u00e9"}"#;
    let sound = r#"{"city": "Zürich", "note": "sagte \"Grüezi\"\nund ging\u00e9"}"#;
    assert_eq!(repaired("application/json", broken), sound);
    assert_eq!(repaired("text/plain", broken), sound);
}

#[test]
fn a_backslash_that_is_half_a_character_leaves_json_whole() {
    let text = "来週の予定を表にして発表します。";
    let broken = read_as(&encode(text, "Shift_JIS"), "windows-1252");
    assert!(broken.contains('\\'));
    let document = |text: &str| format!("[\"{}\", 1]", text.replace('\\', "\\\\"));
    assert_eq!(repaired("application/json", document(&broken)), document(text));
}

#[test]
fn a_field_s_closing_quote_is_no_lost_byte() {
    let table = |[a, b, c]: [&str; 3]| format!("n,word\n1,\"{a}\"\n2,\"{b}\"\n3,\"{c}\"\n");
    let broken = table(["BÃ¤ume und BlÃ¤tter", "â€œgrÃ¶ÃŸerâ€", "die Ã\"\"pfel"]);
    assert_eq!(repaired("text/csv", broken), table(["Bäume und Blätter", "“größer”", "die Äpfel"]));
}

#[test]
fn a_sheet_s_addresses_and_names_stay() {
    let sheet = |word: &str| {
        format!(
            "@import 'thÃ¨me.css'; /* {word} */ .cafÃ©::after {{ content: '{word}'; \
            background: url(\"cafÃ©.png\"), url(thÃ©.png) }}"
        )
    };
    assert_eq!(repaired("text/css", sheet("dÃ©jÃ\u{A0} rÃ©servÃ©")), sheet("déjà réservé"));
}

#[test]
fn xml_has_prose_in_cdata_and_in_any_attribute_that_points_nowhere() {
    let feed = |word: &str| {
        format!(
            "<item name='{word}' href='cafÃ©'><![CDATA[1 < 2 > 0 {word} <a href=\"thÃ©\">{word}</a>]]>\
            <title><![CDATA[{word}]]></title></item>"
        )
    };
    assert_eq!(repaired("application/xml", feed("prÃ©fÃ©rÃ©")), feed("préféré"));
}

#[test]
fn a_button_s_value_is_prose_and_a_hidden_one_is_not() {
    let form =
        |word: &str| format!("<input type=hidden value='rÃ©el'><input type=submit value='{word}'>");
    assert_eq!(repaired("text/html", form("RÃ©server")), form("Réserver"));
}

#[test]
fn two_references_to_surrogates_are_one_character() {
    let page =
        "<p>Good night &#55356;&#57113; &#xD83D;&#xDE34; &#55356; alone<a href='&#55356;&#57113;'>";
    let sound = "<p>Good night 🌙 😴 &#55356; alone<a href='&#55356;&#57113;'>";
    assert_eq!(repaired("text/html", page), sound);
}
