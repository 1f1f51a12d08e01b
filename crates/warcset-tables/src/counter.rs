//! Counts by key in bounded memory.

use std::{cmp::Reverse, collections::HashMap, hash::Hash};

const MOST_KEYS: usize = 50_000;

/// Exact up to 50,000 keys. Past that the rarer half is dropped, so counts are lower bounds.
pub struct Counter<K> {
    counts: HashMap<K, u64>,
    total: u64,
    is_exact: bool,
}

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self { counts: HashMap::new(), total: 0, is_exact: true }
    }
}

impl<K: Hash + Ord> Counter<K> {
    /// Adds to a key's count.
    pub fn add(&mut self, key: K, count: u64) {
        self.total += count;
        *self.counts.entry(key).or_default() += count;
        if self.counts.len() > MOST_KEYS {
            let mut all: Vec<_> = self.counts.drain().collect();
            all.select_nth_unstable_by(MOST_KEYS / 2, |a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
            self.counts.extend(all.into_iter().take(MOST_KEYS / 2));
            self.is_exact = false;
        }
    }

    /// A key's count.
    pub fn get(&self, key: &K) -> u64 {
        self.counts.get(key).copied().unwrap_or(0)
    }

    /// The sum of all that was added.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Whether no key was dropped.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The commonest keys, with ties in their own order.
    pub fn top(&self, most: usize) -> Vec<(&K, u64)> {
        let mut all: Vec<_> = self.counts.iter().map(|(key, &count)| (key, count)).collect();
        all.sort_unstable_by_key(|&(key, count)| (Reverse(count), key));
        all.truncate(most);
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_key_outlives_a_flood_of_rare_ones() {
        let mut counter = Counter::default();
        for key in 0..200_000u32 {
            counter.add(key, 1);
            if key % 1000 == 0 {
                counter.add(u32::MAX, 1);
            }
        }
        assert_eq!(counter.top(1), [(&u32::MAX, 200)]);
        assert_eq!(counter.total(), 200_200);
        assert!(counter.counts.len() <= MOST_KEYS && !counter.is_exact());
    }
}
