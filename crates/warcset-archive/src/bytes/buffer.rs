//! Buffers that a thread keeps from one range to the next, as fresh pages must be faulted in.

use std::{cell::Cell, thread::LocalKey};

/// The most that a kept buffer may have held. Weighs a thread's idle memory against page faults:
/// chosen to hold any ordinary page, while 32 threads keep no more than 256 MiB.
const LARGEST_KEPT: usize = 4 << 20;

thread_local! {
    pub(crate) static STORED: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    pub(crate) static DECOMPRESSED: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// The thread's spare buffer, with whatever it last held, or else a new one.
pub(crate) fn take(spare: &'static LocalKey<Cell<Vec<u8>>>) -> Vec<u8> {
    spare.try_with(Cell::take).unwrap_or_default()
}

/// Keeps a buffer of which at most `used` bytes were ever touched.
pub(crate) fn keep(spare: &'static LocalKey<Cell<Vec<u8>>>, buffer: Vec<u8>, used: usize) {
    if used <= LARGEST_KEPT {
        // A thread that is ending has no use for it.
        let _ = spare.try_with(|spare| {
            let other = spare.take();
            spare.set(if other.capacity() > buffer.capacity() { other } else { buffer });
        });
    }
}
