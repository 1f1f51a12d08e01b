//! ISCII (IS 13194): one code for all the scripts of India, in logical order. Its decoder gives
//! Devanagari, and Unicode's blocks for the other scripts have the same order.

/// The attribute code. The byte after it switches the script or the style.
const ATR: char = '\u{EF}';
const DEVANAGARI: u32 = 0x900;

/// Converts to the script whose Unicode block starts at `default`, or at `switched`, which the
/// text sets. `decode` appends Devanagari and counts faults, and so does this.
pub(super) fn convert(
    glyphs: &str,
    default: u32,
    switched: &mut Option<u32>,
    output: &mut String,
    decode: impl Fn(&str, &mut String) -> u32,
) -> u32 {
    let (mut faults, mut devanagari) = (0, String::new());
    for (index, mut run) in glyphs.split(ATR).enumerate() {
        match run.bytes().next().filter(|_| index > 0) {
            Some(code @ b'0'..=b'K') => {
                *switched = if code == b'@' { None } else { block_of(code).or(*switched) };
                run = &run[1..];
            }
            _ if index > 0 => {
                faults += 1;
                output.push(ATR);
            }
            _ => {}
        }
        faults += decode(run, &mut devanagari);
        let block = switched.unwrap_or(default);
        output.extend(devanagari.drain(..).map(|letter| in_block(letter, block)));
    }
    faults
}

fn block_of(script: u8) -> Option<u32> {
    Some(match script {
        b'B' => DEVANAGARI,
        b'C' | b'F' => 0x980,
        b'D' => 0xB80,
        b'E' => 0xC00,
        b'G' => 0xB00,
        b'H' => 0xC80,
        b'I' => 0xD00,
        b'J' => 0xA80,
        b'K' => 0xA00,
        _ => return None,
    })
}

fn in_block(letter: char, block: u32) -> char {
    match letter {
        // All the scripts share these.
        '।' | '॥' | '॰' | '\u{952}' => letter,
        '\u{900}'..='\u{97F}' => {
            char::from_u32(letter as u32 - DEVANAGARI + block).unwrap_or(letter)
        }
        _ => letter,
    }
}
