//! Work on captures that needs their final answers, shared among the pool's threads.

use super::{capture::Capture, captures::Item};
use rayon::prelude::*;
use std::sync::Arc;
use warcset_archive::Damage;
use warcset_store::Result;

/// For each thread: enough to outweigh a join, and little enough to stay in its cache.
const BATCH_BYTES: usize = 1 << 20;
/// Damage and progress weigh next to nothing, but must not pile up.
const BATCH_ITEMS: usize = 4 << 10;

/// An [`Item`] whose capture has been worked on.
#[derive(Debug)]
pub enum Mapped<T> {
    /// What was made of a capture.
    Capture(T),
    /// Damage, with the `warc_filename` that it is in.
    Damage(Arc<str>, Damage),
    /// This many more bytes of the input have been read.
    Progress(u64),
}

/// Applies `map` to each capture on the current rayon pool, in bounded batches, and keeps the order.
pub fn map_in_order<T: Send>(
    mut items: impl Iterator<Item = Result<Item>>,
    map: impl Fn(Capture) -> T + Sync,
) -> impl Iterator<Item = Result<Mapped<T>>> {
    let batches = std::iter::from_fn(move || {
        let threads = rayon::current_num_threads();
        // One thread does best to work on each capture while it is fresh.
        let goal = if threads == 1 { 1 } else { threads * BATCH_BYTES };
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < goal
            && batch.len() < BATCH_ITEMS
            && let Some(item) = items.next()
        {
            if let Ok(Item::Capture(capture)) = &item {
                bytes += capture.heap_bytes();
            }
            batch.push(item);
        }
        let one = |item: Result<Item>| {
            item.map(|item| match item {
                Item::Capture(capture) => Mapped::Capture(map(*capture)),
                Item::Damage(name, damage) => Mapped::Damage(name, damage),
                Item::Progress(bytes) => Mapped::Progress(bytes),
            })
        };
        match batch.len() {
            0 => None,
            _ if threads == 1 => Some(Vec::from_iter(batch.into_iter().map(one))),
            _ => Some(batch.into_par_iter().map(one).collect()),
        }
    });
    batches.flatten()
}
