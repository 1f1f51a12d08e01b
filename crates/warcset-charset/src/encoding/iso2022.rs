//! Seven-bit encodings that switch between character sets: ISO-2022-KR, -CN, -JP-2, CP50221 and HZ.
//!
//! Each set is read through the eight-bit encoding that holds it.

use super::{Charset, Output, standard, table::TABLES};
use crate::bytes::search::non_ascii_runs;

const ESC: u8 = 0x1B;
const SHIFT_OUT: u8 = 0x0E;
const SHIFT_IN: u8 = 0x0F;

/// An eight-bit encoding that holds some of the sets.
#[derive(Clone, Copy, PartialEq)]
enum Carrier {
    EucJp,
    EucKr,
    EucTw,
    Gbk,
    Greek,
    Latin,
}

impl Carrier {
    fn decode(self, bytes: &[u8], output: &mut Output) {
        let encoding = match self {
            Self::EucJp => encoding_rs::EUC_JP,
            Self::EucKr => encoding_rs::EUC_KR,
            Self::Gbk => encoding_rs::GBK,
            Self::Greek => encoding_rs::ISO_8859_7,
            Self::Latin => encoding_rs::WINDOWS_1252,
            Self::EucTw => {
                let table = TABLES.iter().find(|table| table.name == "EUC-TW");
                return table.expect("EUC-TW is in data/tables").decode(bytes, output);
            }
        };
        standard::decode(encoding, bytes, output);
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Set {
    carrier: Carrier,
    /// What `carrier` puts before each character of the set.
    prefix: &'static [u8],
    width: usize,
}

const fn pairs(carrier: Carrier, prefix: &'static [u8]) -> Set {
    Set { carrier, prefix, width: 2 }
}

const KATAKANA: Set = Set { carrier: Carrier::EucJp, prefix: b"\x8E", width: 1 };

impl Set {
    /// Decodes the character that `bytes` start with, and gives the rest.
    fn read<'a>(self, bytes: &'a [u8], output: &mut Output) -> &'a [u8] {
        let Some((code, rest)) = bytes.split_at_checked(self.width) else {
            output.cut();
            return &[];
        };
        if !code.iter().all(|byte| (0x20..0x80).contains(byte)) {
            output.malformed();
            return &bytes[1..];
        }
        let mut wide = [0; 4];
        let shifted = self.prefix.iter().copied().chain(code.iter().map(|byte| byte | 0x80));
        wide.iter_mut().zip(shifted).for_each(|(slot, byte)| *slot = byte);
        self.carrier.decode(&wide[..self.prefix.len() + self.width], output);
        rest
    }
}

/// The escape sequence at the start of `bytes`: its length, its register, and its set or ASCII.
fn designation(bytes: &[u8]) -> Option<(usize, usize, Option<Set>)> {
    const CNS_PLANES: [&[u8]; 5] =
        [b"\x8E\xA3", b"\x8E\xA4", b"\x8E\xA5", b"\x8E\xA6", b"\x8E\xA7"];
    let single = |carrier, prefix| Some(Set { carrier, prefix, width: 1 });
    Some(match *bytes.strip_prefix(&[ESC])? {
        [b'(', b'B' | b'J', ..] => (3, 0, None),
        [b'(', b'I', ..] => (3, 0, Some(KATAKANA)),
        [b'$', b'@' | b'B', ..] => (3, 0, Some(pairs(Carrier::EucJp, b""))),
        [b'$', b'A', ..] => (3, 0, Some(pairs(Carrier::Gbk, b""))),
        [b'$', b'(', b'C', ..] => (4, 0, Some(pairs(Carrier::EucKr, b""))),
        [b'$', b'(', b'D', ..] => (4, 0, Some(pairs(Carrier::EucJp, b"\x8F"))),
        [b'$', b')', b'A' | b'E', ..] => (4, 1, Some(pairs(Carrier::Gbk, b""))),
        [b'$', b')', b'C', ..] => (4, 1, Some(pairs(Carrier::EucKr, b""))),
        [b'$', b')', b'G', ..] => (4, 1, Some(pairs(Carrier::EucTw, b""))),
        [b'$', b'*', b'H', ..] => (4, 2, Some(pairs(Carrier::EucTw, b"\x8E\xA2"))),
        [b'$', b'+', plane @ b'I'..=b'M', ..] => {
            (4, 3, Some(pairs(Carrier::EucTw, CNS_PLANES[usize::from(plane - b'I')])))
        }
        [b'.', b'A', ..] => (3, 2, single(Carrier::Latin, b"")),
        [b'.', b'F', ..] => (3, 2, single(Carrier::Greek, b"")),
        _ => return None,
    })
}

/// The member of the family whose escape sequences are in `bytes`. Terminals send `ESC ( B` too,
/// so a return to ASCII alone does not count.
pub(crate) fn recognise(bytes: &[u8]) -> Option<Charset> {
    let mut found = None;
    for at in memchr::memchr_iter(ESC, bytes) {
        let Some((_, register, Some(set))) = designation(&bytes[at..]) else { continue };
        match (register, set.carrier, set.prefix) {
            (0, Carrier::EucJp, b"" | b"\x8E") => found = Some(Charset::ISO_2022_JP),
            (1, Carrier::EucKr, _) => return Some(Charset::ISO_2022_KR),
            (1.., Carrier::Gbk | Carrier::EucTw, _) => return Some(Charset::ISO_2022_CN),
            _ => return Some(Charset::ISO_2022_JP_2),
        }
    }
    found.map(|found| if has_bare_katakana(bytes) { Charset::CP50221 } else { found })
}

/// Whether half-width katakana stand between SO and SI, or in eight bits as in Shift_JIS.
fn has_bare_katakana(bytes: &[u8]) -> bool {
    let is_shifted = |at: usize| {
        let length =
            bytes[at + 1..].iter().take_while(|byte| (0x21..=0x5F).contains(*byte)).count();
        length > 0 && matches!(bytes[at + 1 + length..], [] | [SHIFT_IN | ESC | b' ', ..])
    };
    let (mut katakana, mut others) = (0, 0);
    for run in non_ascii_runs(bytes).map(|run| &bytes[run]) {
        // One alone is likelier a sign of Latin-1, and two may be one in UTF-8.
        let is_katakana = run.len() > 1 && run.iter().all(|byte| (0xA1..=0xDF).contains(byte));
        match is_katakana && str::from_utf8(run).is_err() {
            true => katakana += run.len(),
            false => others += run.len(),
        }
    }
    katakana > others || memchr::memchr_iter(SHIFT_OUT, bytes).any(is_shifted)
}

/// ISO-2022-JP as Windows reads it, with half-width katakana in any of their three forms.
pub(super) fn with_katakana(bytes: &[u8], output: &mut Output) {
    decode(bytes, [None, Some(KATAKANA), None, None], output);
}

/// Pages often lack the one designation that ISO-2022-KR has.
pub(super) fn korean(bytes: &[u8], output: &mut Output) {
    decode(bytes, [None, Some(pairs(Carrier::EucKr, b"")), None, None], output);
}

pub(super) fn designated(bytes: &[u8], output: &mut Output) {
    decode(bytes, [None; 4], output);
}

fn decode(mut bytes: &[u8], mut sets: [Option<Set>; 4], output: &mut Output) {
    let mut active = 0;
    while let Some((&byte, rest)) = bytes.split_first() {
        bytes = match (byte, sets[active]) {
            (ESC, _) => match (designation(bytes), rest) {
                (Some((length, register, set)), _) => {
                    sets[register] = set;
                    &bytes[length..]
                }
                (_, [shift @ (b'N' | b'O'), code @ ..])
                    if let Some(set) = sets[usize::from(shift - b'L')] =>
                {
                    set.read(code, output)
                }
                (_, [] | [b'$' | b'(' | b'.'] | [b'$', b'('..=b'+']) => return output.cut(),
                _ => {
                    output.malformed();
                    rest
                }
            },
            (SHIFT_OUT | SHIFT_IN, _) => {
                active = usize::from(byte == SHIFT_OUT);
                rest
            }
            (0x21..0x7F, Some(set)) => set.read(bytes, output),
            (0xA1..=0xDF, _) if sets[1] == Some(KATAKANA) => {
                KATAKANA.read(&[byte & 0x7F], output);
                rest
            }
            _ => {
                if byte == b'\n' {
                    active = 0;
                }
                output.push_ascii(byte);
                rest
            }
        };
    }
}

/// RFC 1843, leniently: a line's end also ends a Chinese run, and a repeated `~{` does nothing.
pub(super) fn hz(mut bytes: &[u8], output: &mut Output) {
    let mut is_chinese = false;
    while let Some((&byte, rest)) = bytes.split_first() {
        bytes = match (byte, rest) {
            (b'~', [switch @ (b'{' | b'}'), rest @ ..]) => {
                is_chinese = *switch == b'{';
                rest
            }
            (b'~', [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) => rest,
            (b'~', [b'~', rest @ ..]) if !is_chinese => {
                output.text.push('~');
                rest
            }
            (0x21..0x7F, _) if is_chinese => pairs(Carrier::Gbk, b"").read(bytes, output),
            _ => {
                is_chinese &= byte != b'\n';
                output.push_ascii(byte);
                rest
            }
        };
    }
}
