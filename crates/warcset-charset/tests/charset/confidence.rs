//! What may not be called sure.

use crate::{texts::*, *};
use warcset_charset::Verdict;

/// Words of accented letters in no language's order.
fn nonsense() -> Vec<u8> {
    let letter = |n: usize| b"\xE1q\xEB\xF4x\xFB\xE2\xEEz\xF6\xED"[n * n % 53 % 11];
    Vec::from_iter((0..400).map(|n| if n % 7 == 6 { b' ' } else { letter(n) }))
}

#[test]
fn where_nothing_fits_the_answer_is_a_common_encoding_and_unsure() {
    let decision = judge(HTML, nonsense()).decision;
    assert!(decision.charset.is_standard() && decision.confidence < 0.5, "{decision:?}");
}

#[test]
fn an_unsure_answer_contradicts_no_label() {
    let text = judge("text/html; charset=utf-8", nonsense());
    assert_ne!(text.decision.charset, Charset::UTF_8);
    assert_eq!(text.verdict, Verdict::Untestable);
}

#[test]
fn many_malformed_words_make_the_best_encoding_unsure() {
    let line = encode(&format!("<p>{JAPANESE}</p>"), "Shift_JIS");
    let faulty = (0..9).flat_map(|count| [b"<p>".to_vec(), vec![0xFD; count + 1]]).flatten();
    let page =
        |faulty: Vec<u8>| judge("text/html; charset=sjis", [line.repeat(20), faulty].concat());
    let (stray, many) = (page(b"\xFD ".into()).decision, page(faulty.collect()).decision);
    assert_eq!((stray.charset.name(), many.charset.name()), ("Shift_JIS", "Shift_JIS"));
    assert!(stray.confidence > 0.99 && many.confidence < 0.95, "{stray:?} {many:?}");
}

#[test]
fn a_site_makes_a_page_no_surer_than_the_evidence_allows() {
    let on_site = |body: &[u8], site: &[(Charset, u32)]| {
        let mut page = resource(HTML, body);
        page.site = site;
        judge_with(&page, &Settings::default()).decision.confidence
    };
    let (word, cyrillic) = (b"<p>\xE0\xE1", charset("windows-1251"));
    let [one, many] = [1, 500].map(|pages| on_site(word, &[(cyrillic, pages)]));
    assert!(on_site(word, &[]) < one && one < 0.95 && one < many && many <= 0.99, "{one} {many}");
    assert!(on_site(&nonsense(), &[(Charset::WINDOWS_1252, 500)]) < 0.5);
}

#[test]
fn the_start_of_a_payload_is_sure_only_with_enough_to_go_by() {
    let of_start = |body: &[u8]| {
        let mut page = resource("text/html; charset=windows-1250", body);
        page.is_cut = true;
        let text = judge_with(&page, &Settings::default());
        (text.decision.confidence > 0.95, text.browser_is_right)
    };
    assert_eq!(of_start(b"<p>So far there is only ASCII."), (false, None));
    assert_eq!(of_start(b"<p>G\xF3ra i morze"), (false, None));
    assert_eq!(of_start(&encode(&POLISH.repeat(60), "windows-1250")), (true, Some(true)));
    assert_eq!(of_start(POLISH.as_bytes()), (true, Some(false)));
}

#[test]
fn random_bytes_are_given_up_on_and_utf16_is_not() {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    let noise = std::iter::successors(Some(7), next).map(|state| (state >> 56) as u8);
    let noise = Vec::from_iter(noise.take(20_000));
    for content_type in ["text/html", "text/html; charset=utf-8", "text/plain; charset=gbk"] {
        let text = crate::judge(content_type, &noise[..]);
        assert_eq!((text.decision.charset.name(), text.decision.confidence), ("windows-1252", 0.0));
        assert!(text.decision.candidates.is_empty() && text.repair.is_empty());
    }
    let chinese = "市图书馆每个工作日早上九点开门。春天这里会为孩子们举办读书活动，附近学校的老师和家长也都会来参加，\
        大家一起讨论新出版的书。夏天阅览室搬到院子里，秋天开始有关于本地历史的讲座，冬天则请作家来和读者见面。";
    let wide = Vec::from_iter(chinese.repeat(9).encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(crate::judge("text/plain", wide).decision.charset.name(), "UTF-16LE");
}
