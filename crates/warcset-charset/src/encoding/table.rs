//! Decoding by longest match, from a file in data/tables.
//!
//! Each line has hex bytes, a tab, and hex code points. An unlisted byte below 80 is ASCII.

use super::Output;
use crate::data;
use std::sync::OnceLock;

pub(super) struct Table {
    file: &'static str,
    trie: OnceLock<Trie>,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    /// Where the text of the bytes so far starts in `Trie::text`, and its length: 0 for none.
    start: u32,
    length: u16,
    /// The node of longer matches: 0 for none.
    next: u16,
}

struct Trie {
    nodes: Vec<[Edge; 256]>,
    text: String,
}

impl Trie {
    fn parse(file: &str) -> Self {
        let mut trie = Self { nodes: vec![[Edge::default(); 256]], text: String::new() };
        (0..0x80u8).for_each(|byte| trie.insert(&[byte], [char::from(byte)].into_iter()));
        let mut key = [0; 8];
        for (hex, text) in file.lines().filter_map(|line| line.split_once('\t')) {
            let key = &mut key[..hex.len() / 2];
            data_encoding::HEXUPPER_PERMISSIVE
                .decode_mut(hex.as_bytes(), key)
                .expect("hex bytes in data/");
            trie.insert(key, text.split(' ').map(data::code_point));
        }
        trie
    }

    fn insert(&mut self, key: &[u8], text: impl Iterator<Item = char>) {
        let Some((&last, path)) = key.split_last() else { return };
        let mut node = 0;
        for byte in path.iter().copied().map(usize::from) {
            if self.nodes[node][byte].next == 0 {
                self.nodes[node][byte].next = self.nodes.len() as u16;
                self.nodes.push([Edge::default(); 256]);
            }
            node = usize::from(self.nodes[node][byte].next);
        }
        let start = self.text.len();
        self.text.extend(text);
        let edge = &mut self.nodes[node][usize::from(last)];
        (edge.start, edge.length) = (start as u32, (self.text.len() - start) as u16);
    }
}

impl Table {
    pub fn new(file: &'static str) -> Self {
        Self { file, trie: OnceLock::new() }
    }

    pub fn is_single_byte(&self) -> bool {
        self.file.lines().all(|line| line.find('\t') == Some(2) && !line.contains(' '))
    }

    pub fn is_ebcdic(&self) -> bool {
        self.file.lines().take(0x41).any(|line| line == "40\t0020")
    }

    pub fn decode(&self, mut bytes: &[u8], output: &mut Output) {
        let trie = self.trie.get_or_init(|| Trie::parse(self.file));
        output.text.reserve(bytes.len());
        while !bytes.is_empty() {
            let (mut node, mut walked, mut longest) = (0, 0, None);
            for &byte in bytes {
                let edge = trie.nodes[node][usize::from(byte)];
                (node, walked) = (usize::from(edge.next), walked + 1);
                if edge.length > 0 {
                    longest = Some((walked, edge));
                }
                if node == 0 {
                    break;
                }
            }
            let used = match longest {
                Some((used, Edge { start, length, .. })) => {
                    output.text.push_str(&trie.text[start as usize..][..usize::from(length)]);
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
