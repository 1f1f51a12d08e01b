//! Sorts more pairs than fit in memory.
//!
//! The crates for this bound their buffers by a count of items and keep a descriptor for each run.
//! Rows differ in size a thousandfold, and a large collection has thousands of runs.

use rayon::slice::ParallelSliceMut;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
    marker::PhantomData,
    ops::Range,
    os::unix::fs::FileExt,
    path::PathBuf,
};

/// For each run. A thousand runs, which hold some 500 million rows, take 64 MiB.
const READ_BUFFER: usize = 64 << 10;

/// What pairs can be sorted by.
pub trait Key: Ord + Send + Serialize + DeserializeOwned {}
impl<K: Ord + Send + Serialize + DeserializeOwned> Key for K {}

/// What a sort may use.
#[derive(Clone)]
pub struct Budget {
    /// How much memory.
    pub bytes: usize,
    /// Where the rest goes, in a file without a name.
    pub folder: PathBuf,
}

impl Budget {
    /// For each of several sorts that run at once.
    pub fn divided_by(&self, shares: usize) -> Self {
        Self { bytes: self.bytes / shares, folder: self.folder.clone() }
    }
}

/// Equal keys keep the order in which they were pushed.
pub struct Sorter<K, V> {
    budget: Budget,
    /// Each pair that is in memory, serialised.
    bytes: Vec<u8>,
    keys: Vec<(K, Range<usize>)>,
    /// An unnamed temporary file, made when the budget is first passed, and where each run is in it.
    spill: Option<File>,
    runs: Vec<Range<u64>>,
    values: PhantomData<fn(V)>,
}

impl<K: Key, V: Serialize + DeserializeOwned> Sorter<K, V> {
    /// Makes no file yet.
    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: budget.clone(),
            bytes: Vec::new(),
            keys: Vec::new(),
            spill: None,
            runs: Vec::new(),
            values: PhantomData,
        }
    }

    /// Adds a pair.
    pub fn push(&mut self, key: K, value: &V) -> io::Result<()> {
        let start = self.bytes.len();
        postcard::to_io(&(&key, value), &mut self.bytes).map_err(io::Error::other)?;
        self.keys.push((key, start..self.bytes.len()));
        // Doubled, for what a key holds on the heap.
        if self.bytes.len() + 2 * size_of_val(&*self.keys) > self.budget.bytes {
            self.spill()?;
        }
        Ok(())
    }

    fn sort(&mut self) {
        self.keys.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.start.cmp(&b.1.start)));
    }

    fn spill(&mut self) -> io::Result<()> {
        self.write_run().map_err(|error| {
            let folder = self.budget.folder.display();
            io::Error::new(error.kind(), format!("cannot sort in {folder}: {error}"))
        })
    }

    fn write_run(&mut self) -> io::Result<()> {
        self.sort();
        let file = match &mut self.spill {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.budget.folder)?),
        };
        let mut run = BufWriter::with_capacity(16 * READ_BUFFER, file);
        for (_, pair) in self.keys.drain(..) {
            run.write_all(&u32::try_from(pair.len()).map_err(io::Error::other)?.to_le_bytes())?;
            run.write_all(&self.bytes[pair])?;
        }
        self.runs.push(self.runs.last().map_or(0, |last| last.end)..run.stream_position()?);
        self.bytes.clear();
        Ok(())
    }

    /// Sorts what is left.
    pub fn finish(mut self) -> io::Result<Sorted<K, V>> {
        if self.spill.is_some() {
            self.spill()?;
            self.bytes = Vec::new();
        }
        self.sort();
        let pairs = self.keys.into_iter().map(|key| key.1).collect();
        Ok(Sorted {
            bytes: self.bytes,
            pairs,
            spill: self.spill,
            runs: self.runs,
            types: PhantomData,
        })
    }
}

/// Sorted pairs, which can be read any number of times.
pub struct Sorted<K, V> {
    bytes: Vec<u8>,
    pairs: Vec<Range<usize>>,
    spill: Option<File>,
    runs: Vec<Range<u64>>,
    types: PhantomData<fn(K, V)>,
}

impl<K: Key, V: DeserializeOwned> Sorted<K, V> {
    /// Starts at the least key.
    pub fn cursor(&self) -> io::Result<Cursor<'_, K, V>> {
        let in_file = self.spill.iter().flat_map(|file| {
            self.runs.iter().map(move |run| {
                Run::Spilled(BufReader::with_capacity(READ_BUFFER, Stretch(file, run.clone())))
            })
        });
        let runs = in_file.chain([Run::InMemory(&self.bytes, self.pairs.iter())]);
        let runs = Vec::from_iter(runs.map(|run| (run, Vec::new(), 0)));
        let mut cursor = Cursor { runs, heads: BinaryHeap::new(), values: PhantomData };
        (0..cursor.runs.len()).try_for_each(|run| cursor.advance(run))?;
        Ok(cursor)
    }
}

struct Stretch<'a>(&'a File, Range<u64>);

impl Read for Stretch<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.1.end - self.1.start).min(buffer.len() as u64) as usize;
        let read = self.0.read_at(&mut buffer[..wanted], self.1.start)?;
        self.1.start += read as u64;
        Ok(read)
    }
}

enum Run<'a> {
    InMemory(&'a [u8], std::slice::Iter<'a, Range<usize>>),
    Spilled(BufReader<Stretch<'a>>),
}

impl Run<'_> {
    /// Replaces `pair` with the next, if there is one.
    fn read(&mut self, pair: &mut Vec<u8>) -> io::Result<bool> {
        pair.clear();
        match self {
            Self::InMemory(bytes, pairs) => {
                Ok(pairs.next().map(|at| pair.extend(&bytes[at.clone()])).is_some())
            }
            Self::Spilled(file) => {
                if file.fill_buf()?.is_empty() {
                    return Ok(false);
                }
                let mut length = [0; 4];
                file.read_exact(&mut length)?;
                pair.resize(u32::from_le_bytes(length) as usize, 0);
                file.read_exact(pair).map(|()| true)
            }
        }
    }
}

/// A place in sorted pairs. Two of them make a join.
pub struct Cursor<'a, K, V> {
    /// Each with its first pair, and where the value starts in that.
    runs: Vec<(Run<'a>, Vec<u8>, usize)>,
    heads: BinaryHeap<Reverse<(K, usize)>>,
    values: PhantomData<fn(V)>,
}

impl<K: Key, V: DeserializeOwned> Cursor<'_, K, V> {
    fn advance(&mut self, at: usize) -> io::Result<()> {
        let (run, pair, value_start) = &mut self.runs[at];
        if run.read(pair)? {
            let (key, value) = postcard::take_from_bytes(pair).map_err(io::Error::other)?;
            *value_start = pair.len() - value.len();
            self.heads.push(Reverse((key, at)));
        }
        Ok(())
    }

    /// The next key.
    pub fn peek(&self) -> Option<&K> {
        self.heads.peek().map(|head| &head.0.0)
    }

    /// Takes the next pair.
    pub fn pop(&mut self) -> io::Result<Option<(K, V)>> {
        let Some(Reverse((key, at))) = self.heads.pop() else { return Ok(None) };
        let (_, pair, value_start) = &self.runs[at];
        let value = postcard::from_bytes(&pair[*value_start..]).map_err(io::Error::other)?;
        self.advance(at)?;
        Ok(Some((key, value)))
    }

    /// Takes it only if its key is wanted.
    pub fn pop_if(&mut self, is_wanted: impl FnOnce(&K) -> bool) -> io::Result<Option<(K, V)>> {
        if self.peek().is_some_and(is_wanted) { self.pop() } else { Ok(None) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_budget_gives_a_stable_sort_that_can_be_read_twice() {
        let pairs =
            Vec::from_iter((0..3000_u32).map(|n| {
                (n.wrapping_mul(2_654_435_761) >> 24, n.to_string().repeat(n as usize % 50))
            }));
        let mut expected = pairs.clone();
        expected.sort_by_key(|pair| pair.0);
        for budget in [0, 5000, usize::MAX] {
            let mut sorter = Sorter::new(&Budget { bytes: budget, folder: std::env::temp_dir() });
            pairs.iter().for_each(|(key, value)| sorter.push(*key, value).unwrap());
            let sorted = sorter.finish().unwrap();
            assert_eq!(sorted.runs.is_empty(), budget == usize::MAX);
            for _ in 0..2 {
                let mut cursor = sorted.cursor().unwrap();
                assert_eq!(Vec::from_iter(std::iter::from_fn(|| cursor.pop().unwrap())), expected);
            }
        }
    }
}
