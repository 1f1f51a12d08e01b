//! Decoding by longest match, with the tries that build.rs makes of the files in data/tables.

use super::Output;
use crate::bytes::search::next_non_ascii;

pub(super) static TABLES: &[Table] = include!(concat!(env!("OUT_DIR"), "/tables.rs"));

pub(super) struct Table {
    pub name: &'static str,
    /// 256 for each node.
    edges: &'static [u8],
    text: &'static str,
    pub is_single_byte: bool,
    pub is_ebcdic: bool,
    /// Whether an ASCII byte that starts a character is always that character.
    keeps_ascii: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    /// Where the text of the bytes so far starts, and its length: 0 for none.
    start: u32,
    length: u16,
    /// The node of longer matches: 0 for none.
    next: u16,
}

impl Table {
    fn edge(&self, node: u16, byte: u8) -> Edge {
        let at = usize::from(node) << 8 | usize::from(byte);
        let packed = u64::from_le_bytes(self.edges.as_chunks().0[at]);
        Edge { start: packed as u32, length: (packed >> 32) as u16, next: (packed >> 48) as u16 }
    }

    pub fn decode(&self, mut bytes: &[u8], output: &mut Output) {
        while !bytes.is_empty() {
            if self.keeps_ascii && bytes.first_chunk::<8>().is_some_and(|next| next.is_ascii()) {
                let ascii;
                (ascii, bytes) = bytes.split_at(next_non_ascii(bytes, 0).unwrap_or(bytes.len()));
                output.text.push_str(str::from_utf8(ascii).unwrap_or_default());
                continue;
            }
            let (mut node, mut walked, mut longest) = (0, 0, None);
            for &byte in bytes {
                let edge = self.edge(node, byte);
                (node, walked) = (edge.next, walked + 1);
                if edge.length > 0 {
                    longest = Some((walked, edge));
                }
                if node == 0 {
                    break;
                }
            }
            let used = match longest {
                Some((used, Edge { start, length, .. })) => {
                    output.text.push_str(&self.text[start as usize..][..usize::from(length)]);
                    used
                }
                None if node != 0 => return output.cut(),
                None => {
                    output.malformed();
                    // An ASCII byte that broke a sequence is read again.
                    walked - usize::from(walked > 1 && bytes[walked - 1].is_ascii())
                }
            };
            bytes = &bytes[used..];
        }
    }
}
