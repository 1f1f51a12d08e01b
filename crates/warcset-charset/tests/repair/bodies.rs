//! Bodies that no one decoder reads.

use crate::*;
use warcset_charset::Finding;

/// The repair of a body, which a default scan must notice with this first step.
#[track_caller]
fn check(content_type: &str, body: &[u8], text: &str, step: &str) {
    let resource = resource(content_type, body);
    let found = scanned(&resource, false);
    assert_eq!(repair(&resource, &found).unwrap(), text);
    assert_eq!(found.repair[0], step);
    assert_eq!(found.findings.contains(&Finding::MixedEncoding), step == "split-mixed");
}

fn utf16le(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn utf8_that_lost_bytes_before_it_was_archived() {
    for (text, lost, mark) in [
        ("Dopo la festa la città tornerà tranquilla, perché è già tardi.", 0xA0, b' '),
        ("Dzieci idą z mamą na łąkę, gdzie rosną piękne kwiaty.", 0x85, b' '),
        ("Вчера приехал гость. История его жизни длинная. Иногда он молчит.", 0x98, b'?'),
    ] {
        let body = Vec::from_iter(text.bytes().map(|byte| if byte == lost { mark } else { byte }));
        let resource = resource("text/plain; charset=utf-8", &body);
        assert_eq!(repair(&resource, &scanned(&resource, false)).unwrap(), text);
    }
}

#[test]
fn a_word_processor_s_quotes_are_pasted_into_utf8() {
    let body = b"<p>Our na\xC3\xAFve ros\xC3\xA9 is back.\n<p>\x93It\x92s very good,\x94 he wrote.";
    let text = "<p>Our naïve rosé is back.\n<p>“It’s very good,” he wrote.";
    check("text/html; charset=utf-8", body, text, "split-mixed");
}

#[test]
fn a_stray_byte_harms_nothing_around_it() {
    let body =
        ["Người dân ở đây rất thân thiện với kh".as_bytes(), b"\xC4", "ách phương xa.".as_bytes()]
            .concat();
    assert_eq!(repaired("text/plain", &body), String::from_utf8_lossy(&body));
}

#[test]
fn a_page_takes_an_include_in_another_legacy_encoding() {
    let (page, include) = (
        format!("<p>{}\n", SENTENCES[9]).repeat(6),
        "<p>お問い合わせはこちらの窓口までお願いします。",
    );
    let body = [encode(&page, "Shift_JIS"), encode(include, "EUC-JP")].concat();
    let resource = resource("text/html; charset=Shift_JIS", &body);
    let found = scanned(&resource, false);
    assert_eq!(repair(&resource, &found).unwrap(), page + include);
    assert!(!found.repair.is_empty());
}

#[test]
fn a_host_adds_its_footer_to_a_seven_bit_page() {
    let (page, footer) = (format!("<p>{}\n", SENTENCES[9]), "<hr>広告はこちらをご覧ください。");
    let body = [encode(&page, "ISO-2022-JP"), encode(footer, "Shift_JIS")].concat();
    check("text/html; charset=ISO-2022-JP", &body, &(page + footer), "split-mixed");
}

#[test]
fn a_script_in_a_stretch_of_utf8_goes_with_it() {
    let (page, include) =
        (format!("<p>{RUSSIAN}\n").repeat(4), "<script>a = 'Добро пожаловать'</script>");
    let body = [&encode(&page, "windows-1251"), include.as_bytes()].concat();
    check("text/html; charset=windows-1251", &body, &(page + include), "split-mixed");
}

#[test]
fn utf16_is_appended_to_an_eight_bit_file() {
    let (first, second) =
        ("The job has started.\r\nAll is well.\r\n", "Готово: the job is done.\r\n");
    for bom in ["", "\u{FEFF}"] {
        let body = [first.as_bytes(), &utf16le(&format!("{bom}{second}"))].concat();
        check("text/plain", &body, &format!("{first}{second}"), "split-mixed");
    }
}

#[test]
fn utf16_goes_through_a_conversion_of_line_ends() {
    let text = "Первая строка\r\nSecond line\r\nТретья\r\n";
    let bytes = utf16le(&format!("\u{FEFF}{text}"));
    let added =
        bytes.iter().flat_map(|&byte| if byte == b'\n' { vec![b'\r', byte] } else { vec![byte] });
    let dropped = bytes.iter().copied().filter(|&byte| byte != b'\r');
    for body in [Vec::from_iter(added), Vec::from_iter(dropped)] {
        check("text/plain", &body, text, "restore-line-ends");
    }
}

#[test]
fn sound_utf16_stays() {
    for text in ["上午 we left early\n晚上 we came back\n", "അവൻ വന്നു\nഅവൾ പോയി\n"]
    {
        let body = utf16le(&format!("\u{FEFF}{text}"));
        assert_eq!(scanned(&resource("text/plain", &body), true).repair, [""; 0]);
    }
}
