//! Decoding by longest match, from a file in data/tables.
//!
//! Each line has hex bytes, a tab, and hex code points. An unlisted byte below 80 is ASCII.

use super::Output;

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
        for byte in 0..0x80u8 {
            trie.text.push(byte.into());
            trie.insert(&[byte], byte.into());
        }
        // The largest table has 50,000 lines and is read at start-up, so this is one plain loop.
        let (mut key, mut number, mut digits, mut start) = (Vec::new(), 0, 0, None);
        for byte in file.bytes() {
            if let Some(digit) = char::from(byte).to_digit(16) {
                (number, digits) = (number << 4 | digit, digits + 1);
                if start.is_none() && digits == 2 {
                    key.push(number as u8);
                    (number, digits) = (0, 0);
                }
                continue;
            }
            trie.text.extend(start.and(char::from_u32(number)));
            (number, digits) = (0, 0);
            let text_start = *start.get_or_insert(trie.text.len());
            if byte == b'\n' {
                trie.insert(&key, text_start);
                key.clear();
                start = None;
            }
        }
        trie
    }

    /// Gives `key` the text from `start` on.
    fn insert(&mut self, key: &[u8], start: usize) {
        let Some((&last, path)) = key.split_last() else { return };
        let mut node = 0;
        for byte in path.iter().copied().map(usize::from) {
            if self.nodes[node][byte].next == 0 {
                self.nodes[node][byte].next = self.nodes.len() as u16;
                self.nodes.push([Edge::default(); 256]);
            }
            node = usize::from(self.nodes[node][byte].next);
        }

        let edge = &mut self.nodes[node][usize::from(last)];
        (edge.start, edge.length) = (start as u32, (self.text.len() - start) as u16);
    }
}

impl Table {
    pub fn new(file: &'static str) -> Self {
        Self { file, trie: OnceLock::new() }
    }

    pub fn is_single_byte(&self) -> bool {
        self.file.lines().all(|line| line.len() == "00\t0000".len())
    }

    pub fn is_ebcdic(&self) -> bool {
        self.file.lines().take(0x41).any(|line| line == "40\t0020")
    }

    pub fn decode(&self, mut bytes: &[u8], output: &mut Output) {
        let trie = self.trie.get_or_init(|| Trie::parse(self.file));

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
