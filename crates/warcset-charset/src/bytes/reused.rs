//! Buffers that a thread keeps from one page to the next, as fresh memory must be faulted in.

use std::{
    cell::RefCell,
    ops::{Deref, DerefMut},
    thread::LocalKey,
};

/// The bytes of room that a kept buffer may have: enough for all but about one page in a hundred.
/// A thread has about ten, and touches little of most.
const LARGEST_KEPT: usize = 1 << 20;

pub(crate) trait Buffer: Default + 'static {
    fn spares() -> &'static LocalKey<RefCell<Vec<Self>>>;
    /// Empties it, and gives its room in bytes.
    fn reset(&mut self) -> usize;
}

macro_rules! buffers {
    ($($buffer:ty: $item:ty),*) => {$(
        impl Buffer for $buffer {
            fn spares() -> &'static LocalKey<RefCell<Vec<Self>>> {
                thread_local!(static SPARES: RefCell<Vec<$buffer>> = const { RefCell::new(Vec::new()) });
                &SPARES
            }

            fn reset(&mut self) -> usize {
                self.clear();
                self.capacity() * size_of::<$item>()
            }
        }
    )*};
}

buffers!(String: u8, Vec<u8>: u8, Vec<(usize, u64)>: (usize, u64));

/// It starts empty, and goes back to its thread when it is dropped.
pub(crate) struct Reused<B: Buffer>(B);

impl<B: Buffer> Default for Reused<B> {
    fn default() -> Self {
        let spare = B::spares().try_with(|spares| spares.borrow_mut().pop());
        Self(spare.ok().flatten().unwrap_or_default())
    }
}

impl<B: Buffer> Drop for Reused<B> {
    fn drop(&mut self) {
        if self.0.reset() <= LARGEST_KEPT {
            // A thread that is ending has no use for it.
            let _ = B::spares().try_with(|it| it.borrow_mut().push(std::mem::take(&mut self.0)));
        }
    }
}

impl<B: Buffer> Deref for Reused<B> {
    type Target = B;

    fn deref(&self) -> &B {
        &self.0
    }
}

impl<B: Buffer> DerefMut for Reused<B> {
    fn deref_mut(&mut self) -> &mut B {
        &mut self.0
    }
}
