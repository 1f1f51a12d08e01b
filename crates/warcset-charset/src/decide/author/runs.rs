//! The runs in which HZ and UTF-7 write what is not ASCII.

use crate::encoding::{Output, unicode};

/// The bytes in which a run must show.
const SAMPLE: usize = 4 << 10;

/// The characters in the first few runs of HZ, or 0 if these are not well formed.
pub(super) fn hz_characters(body: &[u8]) -> usize {
    let mut characters = 0;
    for at in memchr::memmem::find_iter(body, b"~{").take(16) {
        let run = &body[at + 2..body.len().min(at + SAMPLE)];
        let pairs = run
            .as_chunks()
            .0
            .iter()
            .take_while(|pair| matches!(pair, [0x21..=0x77, 0x21..=0x7E]))
            .count();
        match run[2 * pairs..] {
            [b'~', ..] | [] | [_] | [b'\r' | b'\n', ..] => characters += pairs,
            _ if characters == 0 => return 0,
            _ => {}
        }
    }
    characters
}

/// The characters in the first runs of UTF-7, or 0 if plus signs are mostly something else.
pub(super) fn utf7_characters(mut body: &[u8], is_declared: bool) -> usize {
    let (mut output, mut runs) = (Output::default(), 0);
    while output.text.len() < SAMPLE / 8
        && let Some(plus) = memchr::memchr(b'+', body)
    {
        let run;
        (run, body) = unicode::utf7_run(&body[plus + 1..]);
        // As in `user+foo`. Base64 seldom keeps to small letters.
        if !is_declared && run.len() > 1 && run[1..].iter().all(u8::is_ascii_lowercase) {
            output.errors += u64::from(!unicode::decode_utf7_run(run, &mut String::new()));
        } else if run.len() <= SAMPLE && unicode::decode_utf7_run(run, &mut output.text) {
            runs += 1;
        } else if !matches!((run, body), (_, []) | ([], [b'-', ..])) {
            output.errors += 1;
        }
        if output.errors > runs / 8 + u64::from(is_declared) * 2 {
            return 0;
        }
    }
    output.text.chars().filter(|c| is_declared || !c.is_ascii()).count()
}
