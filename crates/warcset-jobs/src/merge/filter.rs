//! A set of hashes in fixed memory, which may also claim a few that it was never given.

/// 16 MiB. With ten million hashes, it is wrong about one other in fifty.
const WORDS: usize = 2 << 20;

/// A blocked Bloom filter. It only ever saves work: a false claim changes no answer.
pub(super) struct Filter {
    words: Vec<u64>,
    is_empty: bool,
}

impl Filter {
    pub fn new() -> Self {
        Self { words: vec![0; WORDS], is_empty: true }
    }

    fn bits(hash: u64) -> (usize, u64) {
        (hash as usize % WORDS, 1 << (hash >> 58) | 1 << (hash >> 52 & 63) | 1 << (hash >> 46 & 63))
    }

    pub fn insert(&mut self, hash: u64) {
        let (word, bits) = Self::bits(hash);
        self.words[word] |= bits;
        self.is_empty = false;
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = Self::bits(hash);
        !self.is_empty && self.words[word] & bits == bits
    }
}
