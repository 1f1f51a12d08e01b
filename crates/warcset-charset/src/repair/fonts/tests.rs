//! Each script's reordering rules, on single words. tests/charset/fonts.rs has whole documents.

use super::{
    glyphs::code_of,
    layout::{LAYOUTS, Layout, Shift},
    zawgyi,
};
use crate::encoding::labels;
use proptest::{prelude::*, test_runner::RngSeed};
use unicode_normalization::UnicodeNormalization;

/// The glyph codes are given as windows-1252 shows them.
fn convert(name: &str, glyphs: &str) -> (String, u32) {
    let layout = Layout::of(labels::named(name).unwrap()).unwrap();
    let (glyphs, mut text) = (String::from_iter(glyphs.chars().map(code_of)), String::new());
    let faults = layout.convert(&glyphs, &mut Shift::default(), &mut text);
    (text, faults)
}

#[track_caller]
fn check(name: &str, words: &[(&str, &str)]) {
    for (glyphs, text) in words {
        assert_eq!(convert(name, glyphs), (text.nfc().collect(), 0), "{glyphs}");
    }
}

#[test]
fn the_short_i_follows_its_whole_cluster() {
    check("KRUTI-DEV", &[("fdrkc", "किताब"), ("fLFkj", "स्थिर"), ("fiz;", "प्रिय")]);
    check("CHANAKYA", &[("ç·¤ÌæÕ", "किताब"), ("çSÍÚU", "स्थिर")]);
    check("PREETI", &[("lstfa", "किताब"), ("l:y/", "स्थिर")]);
    check("GURBANI-AKHAR", &[("ikqwb", "ਕਿਤਾਬ"), ("ipRMt", "ਪ੍ਰਿੰਟ")]);
}

#[test]
fn a_reph_goes_before_its_whole_cluster() {
    check(
        "KRUTI-DEV",
        &[("deZ", "कर्म"), ("dhfrZ", "कीर्ति"), ("o\"kks±", "वर्षों"), ("vkÆFkd", "आर्थिक")],
    );
    check("CHANAKYA", &[("·¤×ü", "कर्म"), ("¥æíÍ·¤", "आर्थिक")]);
    check("PREETI", &[("sd{", "कर्म"), ("dT:o{", "मर्त्स्य")]);
    check("BIJOY", &[("Kg©", "কর্ম"), ("wbev©Pb", "নির্বাচন")]);
    check("NUDI", &[("¸ÀÆAiÀÄð", "ಸೂರ್ಯ"), ("QÃwð", "ಕೀರ್ತಿ")]);
    check("FM-SINHALA", &[("lu_", "කර්\u{200D}ම")]);
}

#[test]
fn a_stem_completes_a_half_form() {
    check("KRUTI-DEV", &[("Hkk\"kk", "भाषा"), ("'ksj", "शेर"), ("'kksj", "शोर"), ("Xzke", "ग्रम")]);
    check("CHANAKYA", &[("ÿô˜æ", "क्षेत्र")]);
    check("PREETI", &[("sf/0f", "कारण")]);
}

#[test]
fn a_nukta_stays_with_its_letter() {
    check("KRUTI-DEV", &[("T+;knk", "ज़्यादा"), ("cM+s", "बड़े"), ("cMs+", "बड़े"), ("[+kr", "ख़त")]);
}

#[test]
fn independent_vowels_are_built_from_parts() {
    check(
        "KRUTI-DEV",
        &[("vkSj", "और"), ("dbZ", "कई"), ("xb±", "गईं"), (",slk", "ऐसा"), ("vkW", "ऑ")],
    );
    check("BIJOY", &[("Avg", "আম")]);
    check("GURBANI-AKHAR", &[("ieh", "ਇਹ"), ("AwieAw", "ਆਇਆ"), ("auh", "ਉਹ")]);
    check("FM-SINHALA", &[("wdorh", "ආදරය"), ("ft", "ඓ"), ("ta", "ඒ")]);
    check("KARTHIKA", &[("sFIyw", "ഐക്യം"), ("HmWw", "ഓണം")]);
}

#[test]
fn a_hook_changes_its_letter_across_signs() {
    check(
        "PREETI",
        &[("kmn", "फल"), ("k\"mn", "फूल"), ("qmd", "क्रम"), ("k|m]d", "फ्रेम"), ("pm", "ऊ")],
    );
}

#[test]
fn two_part_vowels_join_after_their_cluster() {
    check("BIJOY", &[("†jvK", "লোক"), ("†bŠKv", "নৌকা"), ("‡K‡›`ª", "কেন্দ্রে")]);
    check("BAMINI", &[("nfhb", "கொடி"), ("Nfhil", "கோடை")]);
    check("KARTHIKA", &[("sImSn", "കൊടി"), ("ssI", "കൈ")]);
    check("FM-SINHALA", &[("f,dalh", "ලෝකය"), ("fõ,dj", "වේලාව"), ("ffjr", "වෛර")]);
    check("LIMON", &[("eKa", "គោ"), ("edIr", "ដើរ"), ("ePøóg", "ភ្លៀង"), ("ecA", "ចៅ")]);
}

#[test]
fn tamil_glyphs_with_two_readings_follow_their_neighbours() {
    check("BAMINI", &[("mth;", "அவர்"), ("Jhp", "துரி"), ("Jhz;", "தூண்")]);
    check("BAMINI", &[("nksdk;", "மௌனம்"), ("nts;sk;", "வெள்ளம்")]);
}

#[test]
fn subjoined_letters_go_before_vowel_signs() {
    check("BIJOY", &[("¯^cœ", "স্বপ্ন"), ("wKš‘", "কিন্তু")]);
    check("NUDI", &[("¦æÃw", "ಪ್ರೀತಿ"), ("CAiÉÆåÃ", "ಅಯ್ಯೋ"), ("ªÉÄÊ", "ಮೈ"), ("¥sÉÇÃ£ÀÄ", "ಫೋನು")]);
    check("FM-SINHALA", &[("ì%", "බ්\u{200D}රි")]);
    check("LIMON", &[("bBaða", "បញ្ហា")]);
}

#[test]
fn a_ra_sign_on_the_left_follows_its_cluster() {
    check("KARTHIKA", &[("{]Imiw", "പ്രകാശം"), ("t{]aw", "പ്രേമം"), ("{´yw", "ന്ത്ര്യം")]);
    check("LIMON", &[("Rsuk", "ស្រុក"), ("éRB", "ព្រៃ"), ("®sþI", "ស្ត្រី")]);
    check("ZAWGYI", &[("ျမန္မာ", "မြန်မာ"), ("ေၾကာင္", "ကြောင်")]);
}

#[test]
fn a_lowered_khmer_shifter_is_no_vowel() {
    check("LIMON", &[("suI", "ស៊ី"), ("muWn", "ម៉ឺន"), ("kuM", "កុំ"), ("m:üag", "ម៉្យាង")]);
}

#[test]
fn myanmar_signs_take_their_order_and_digits_their_letters() {
    check("ZAWGYI", &[("အဂၤလိပ္", "အင်္ဂလိပ်"), ("ကုိ", "ကို"), ("ေယာက္်ား", "ယောက်ျား")]);
    check("ZAWGYI", &[("၀န္", "ဝန်"), ("၂၀၀၇", "၂၀၀၇"), ("ေ၇", "ရေ"), ("ယဥ္", "ယဉ်")]);
}

#[test]
fn a_glyph_for_two_things_is_told_by_its_place() {
    check("KRUTI-DEV", &[("vr%", "अतः"), ("10%30", "10:30")]);
    check("KARTHIKA", &[("tI-c-fw", "കേരളം"), ("1990-91", "1990-91")]);
}

#[test]
fn iscii_switches_scripts_and_uses_its_nukta_for_more_letters() {
    check("ISCII", &[("³ÛÂÚÊ", "किताब"), ("ïD³ÌÑè", "கமல்"), ("¡é", "ॐ"), ("³èèÖ", "क्\u{200C}ष")]);
}

#[test]
fn shusha_builds_most_letters_from_a_half_form_and_a_stem() {
    check("SHUSHA", &[("iktaba", "किताब"), ("Baart", "भारत"), ("Qama-", "धर्म"), ("p`oma", "प्रेम")]);
    check("SHUSHA", &[("AaOr", "और"), ("k[-", "कई"), ("baD,o", "बड़े"), ("hO.", "है।")]);
}

#[test]
fn a_sibling_changes_a_few_glyphs_and_keeps_the_rest() {
    check("PREETI", &[("af6f]", "बाटो"), ("@)", "२०"), ("ufpF", "गाउँ")]);
    check("HIMALI", &[("af^f]", "बाटो"), ("20", "२०")]);
    check("KANTIPUR", &[("af6f]", "बाटो"), ("Xbo", "हृदय"), ("ufp“", "गाउँ")]);
}

#[test]
fn vanavil_has_one_glyph_for_most_syllables() {
    check("VANAVIL", &[("gŸë", "பள்ளி"), ("bfho", "கொடி"), ("nfhil", "கோடை")]);
}

#[test]
fn tscii_has_its_short_i_at_either_version_s_code() {
    check("TSCII", &[("\u{AD}Ð", "இது"), ("þÐ", "இது")]);
}

#[test]
fn greek_marks_join_their_letter_in_any_order() {
    check("SPIONIC", &[("lo/goj", "λόγος"), ("a)/nqrwpoj", "ἄνθρωπος"), ("a/)n", "ἄν")]);
    check("SPIONIC", &[("w|{", "ᾧ"), ("a!n", "ἄν"), ("prwi5", "πρωΐ")]);
    assert_eq!(convert("SPIONIC", "79Omhroj").0, "Ὁμηρος");
    check("SYMBOL", &[("logoV", "λογος"), ("DW", "ΔΩ"), ("£¥-1", "≤∞-1")]);
}

#[test]
fn a_zero_width_space_stays_only_between_syllables() {
    check("ZAWGYI", &[("ေ\u{200B}ရ", "ရေ"), ("က\u{200B}ို", "ကို")]);
    check(
        "ZAWGYI",
        &[("က\u{200B}ေန", "က\u{200B}နေ"), ("\u{200B}ေရ\u{200B}", "\u{200B}ရေ\u{200B}")],
    );
    assert!(!zawgyi::is_suspect("ရ\u{200B}ေ"));
}

#[test]
fn misplaced_glyphs_are_counted() {
    for (name, glyphs) in
        [("KRUTI-DEV", "sd"), ("KRUTI-DEV", "df"), ("PREETI", "sm"), ("NUDI", "h")]
    {
        assert_eq!(convert(name, glyphs).1, 1, "{glyphs}");
    }
}

#[test]
fn zawgyi_is_suspected_and_unicode_is_not() {
    assert!(["ေရ", "ျမန္မာ", "<p>မ်ား", "ဆက္"].into_iter().all(zawgyi::is_suspect));
    assert!(!["ရေ မြန်မာ", "ယောက်ျား", "သမ္မတ", "ၵူၼ်းမိူင်း", "Việt"].into_iter().any(zawgyi::is_suspect));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn any_glyphs_give_text_of_a_bounded_length(glyphs in "[ -ÿ\u{1000}-\u{109F}→]{0,80}") {
        for layout in LAYOUTS.iter() {
            let mut text = String::new();
            layout.convert(&glyphs, &mut Shift::default(), &mut text);
            prop_assert!(text.chars().count() <= 8 * glyphs.chars().count());
            let has_marker = text.contains(['\u{E000}', '\u{E001}', '\u{E002}']);
            prop_assert!(!has_marker);
        }
    }
}
