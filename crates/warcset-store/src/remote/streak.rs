//! Tells a scan from a seek, by how steadily reads go on.

use std::ops::Range;

pub const MIB: u64 = 1 << 20;
/// How much must be read in a row before anything is read ahead. Most records are smaller.
const WARM_UP: u64 = MIB;
/// Bounds the memory of one source on a machine with many cores.
const MOST_AHEAD: u64 = 128 * MIB;

#[derive(Default)]
pub struct Streak {
    start: u64,
    /// Where reading has got to.
    pub frontier: u64,
    /// Bytes read, less half of those jumped over.
    pub credit: u64,
}

impl Streak {
    /// Notes a read, and says how far past the frontier reading is likely to go on. Workers are
    /// up to `spread` bytes apart.
    pub fn note(&mut self, read: &Range<u64>, spread: u64) -> u64 {
        let cost = read.start.saturating_sub(self.frontier) / 2;
        if read.start + spread < self.frontier || cost > self.credit {
            *self = Self { start: read.start, frontier: read.start, credit: 0 };
        } else {
            self.credit -= cost;
        }
        self.start = self.start.min(read.start);
        self.frontier = self.frontier.max(read.end);
        self.credit = (self.credit + (read.end - read.start))
            .min(self.frontier - self.start)
            .min(WARM_UP + MOST_AHEAD);
        self.credit.saturating_sub(WARM_UP)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECE: u64 = 256 << 10;

    /// The most read-ahead that pieces at these offsets earn.
    fn earned(offsets: impl IntoIterator<Item = u64>) -> u64 {
        let mut streak = Streak::default();
        offsets.into_iter().map(|at| streak.note(&(at..at + PIECE), 8 * MIB)).max().unwrap()
    }

    #[test]
    fn a_scan_earns_read_ahead() {
        assert!(earned((0..60).map(|piece| piece * PIECE)) >= 12 * MIB);
        let two_workers = |pair: u64| {
            (0..4).flat_map(move |piece| [0, MIB].map(|at| pair * 2 * MIB + at + piece * PIECE))
        };
        assert!(earned((0..20).flat_map(two_workers)) >= 12 * MIB);
    }

    #[test]
    fn seeks_earn_none() {
        assert_eq!(earned([0, 0, 0, 0, 0, 500 * MIB]), 0);
        assert_eq!(earned((0..100).map(|record| record * 2 * MIB)), 0);
    }
}
