use super::*;
use crate::remote::{network::Network, transfer::Answer};
use futures_util::{StreamExt, stream};

const SIZE: u64 = 48 * MIB;
const PIECE: u64 = 256 << 10;

/// An object in memory, which keeps the ranges that it is asked for.
struct Memory {
    network: Network,
    data: Bytes,
    asked: Mutex<Vec<Range<u64>>>,
}

#[async_trait::async_trait]
impl Endpoint for Memory {
    fn network(&self) -> &Network {
        &self.network
    }

    async fn get(&self, range: Option<Range<u64>>) -> Result<Answer> {
        let range = range.unwrap();
        lock(&self.asked).push(range.clone());
        let data = self.data.slice(range.start as usize..range.end as usize);
        let chunks = (0..data.len()).step_by(70_001);
        let chunks = chunks.map(move |at| Ok(data.slice(at..data.len().min(at + 70_001))));
        let body = stream::iter(chunks).boxed();
        Ok(Answer { size: Some(SIZE), tag: String::new(), is_partial: true, at: range.start, body })
    }
}

/// Checks every read's bytes, and gives the requests that they took.
fn requests(reads: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut block = vec![0; 1_000_003];
    fastrand::Rng::with_seed(1).fill(&mut block);
    let data = Bytes::from(block.repeat(51)).slice(..SIZE as usize);
    let memory = Arc::new(Memory { network: Network::default(), data, asked: Mutex::default() });
    let version = Version { size: SIZE, tag: String::new(), has_ranges: true };
    let ranges = Ranges::new(memory.clone(), version);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for read in reads {
        let mut buffer = vec![0; (read.end - read.start) as usize];
        pool.install(|| ranges.read_exact_at(&mut buffer, read.start)).unwrap();
        assert!(buffer == memory.data[read.start as usize..read.end as usize], "{read:?}");
        let held: u64 = lock(&ranges.cache).extents.iter().map(|(at, own)| own.end - at).sum();
        assert!(held < SIZE);
    }
    lock(&memory.asked).clone()
}

#[test]
fn a_scan_takes_one_stream_even_from_workers_that_leapfrog() {
    let alone = (0..SIZE / PIECE).map(|piece| piece * PIECE).collect::<Vec<_>>();
    let pair =
        |at: u64| (0..8).flat_map(move |piece| [0, 2 * MIB].map(|to| at + to + piece * PIECE));
    let together = (0..SIZE).step_by(4 * MIB as usize).flat_map(pair).collect();
    for (offsets, most) in [(alone, 4), (together, 10)] {
        let asked = requests(offsets.into_iter().map(|at| at..at + PIECE));
        assert!(asked.len() <= most, "{asked:?}");
        assert_eq!(asked.iter().map(|range| range.end - range.start).sum::<u64>(), SIZE);
    }
}

#[test]
fn a_seek_fetches_little() {
    let offsets = [9 * MIB, 0, 40 * MIB];
    let asked = requests(offsets.map(|at| at..at + 100));
    assert_eq!(asked, offsets.map(|at| at..at + SMALLEST_REQUEST));
}

#[test]
fn any_order_of_reads_gives_the_right_bytes() {
    let (mut random, mut at) = (fastrand::Rng::with_seed(2), 0);
    let reads = (0..600).map(|_| {
        let start = match random.u8(..20) {
            0 => random.u64(..SIZE),
            1 => (at + random.u64(..6 * MIB)) % SIZE,
            2 => at.saturating_sub(random.u64(..6 * MIB)),
            _ => at % SIZE,
        };
        at = SIZE.min(start + random.u64(..MIB));
        start..at
    });
    assert!(requests(reads).len() < 600);
}
