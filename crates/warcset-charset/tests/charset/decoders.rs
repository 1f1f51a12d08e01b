use crate::*;
use warcset_charset::Support;

#[track_caller]
fn check(name: &str, bytes: &[u8], text: &str, errors: u64) {
    let decoded = charset(name).decode(bytes).unwrap();
    assert_eq!((&*decoded.text, decoded.errors), (text, errors));
}

#[test]
fn every_line_of_every_table_decodes_to_itself() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data/tables")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(charset(name).name(), name);
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let (key, points) = line.split_once('\t').unwrap();
            let text: String = points
                .split(' ')
                .map(|hex| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap())
                .collect();
            let bytes = data_encoding::HEXUPPER.decode(key.as_bytes()).unwrap();
            assert_eq!(charset(name).decode(&bytes).unwrap().text, text, "{name} {line}");
        }
    }
}

#[test]
fn every_label_means_its_encoding() {
    for line in include_str!("../../data/labels.tsv")
        .lines()
        .skip(1)
        .filter(|line| !line.ends_with("UTF-32"))
    {
        let (label, name) = line.split_once('\t').unwrap();
        assert_eq!(charset(label).name(), name, "{label}");
    }
    for known in Charset::all() {
        assert!(charset(known.name()) == known || known == Charset::US_ASCII, "{known}");
    }
    assert_eq!(
        ["'Koi8_R'", "ISO_8859-2:1987", "csIBM037"].map(|label| charset(label).name()),
        ["KOI8-R", "ISO-8859-2", "IBM037"]
    );
    assert_eq!(Charset::for_label("none"), None);
}

#[test]
fn support_says_what_it_takes() {
    assert_eq!(
        ["VNI", "IBM037", "SCSU"].map(|name| charset(name).support()),
        [Support::Detected, Support::Declared, Support::Unsupported]
    );
    assert_eq!(charset("SCSU").decode(b"a"), None);
}

#[test]
fn a_bom_is_dropped_and_a_cut_is_no_error() {
    check("UTF-8", b"\xEF\xBB\xBFa\xFFb\xD0", "a\u{FFFD}b\u{FFFD}", 1);
    check("UTF-16LE", b"\xFF\xFEa\0b", "a\u{FFFD}", 0);
    check("UTF-32BE", b"\0\0\xFE\xFF\0\0\0a\0\x11\0\0\0", "a\u{FFFD}\u{FFFD}", 1);
    check("JOHAB", b"\x88\x61\x88 \x88", "가\u{FFFD} \u{FFFD}", 1);
}

#[test]
fn tamil_comes_out_in_logical_order() {
    // The vowel sign is written before its consonant, or around it.
    check("TSCII", b"\xA6\xB8 \xA6\xB8\xA1", "கெ கொ", 0);
}

#[test]
fn seven_bit_encodings_follow_their_rfcs() {
    check("UTF-7", b"A+ImIDkQ. 1 +- 1 +ZeVnLIqe-!", "A≢Α. 1 + 1 日本語!", 0);
    check("UTF-7", b"a+b c", "a\u{FFFD} c", 1);
    check("HZ-GB-2312", b"a~~b~{VP~{ND~}c~\nd", "a~b中文cd", 0);
    check("ISO-2022-KR", b"\x0E0!\x0Fa", "가a", 0);
    check("ISO-2022-CN", b"\x1B$)A\x0EVP\x1B$)GD!\x0F\x1B$*H\x1BN!!", "中一乂", 0);
    check("ISO-2022-JP-2", b"\x1B$BF|\x1B$(C0!\x1B(B\x1B.A\x1BNi", "日가é", 0);
}

#[test]
fn a_font_that_reuses_ascii_leaves_markup_and_other_fonts_alone() {
    check(
        "GEORGIAN-NUSX",
        b"<b>da</b><font face=AcadNusx>da&nbsp;<i>da</i></font>da",
        "<b>da</b><font face=AcadNusx>და&nbsp;<i>და</i></font>da",
        0,
    );
    check(
        "GEORGIAN-NUSX",
        b"<style>p.g{font-family:AcadNusx}</style>da<p class=g>da",
        "<style>p.g{font-family:AcadNusx}</style>da<p class=g>და",
        0,
    );
    check("GEORGIAN-NUSX", b"<p>da</p>", "<p>და</p>", 0);
}
