//! The allowance that keeps recovery linear.
//!
//! A cut member or a false length sends the reader far ahead before it proves wrong, and the
//! reader then comes back. A file of nothing else would cost the square of its size, so no byte
//! is passed in vain more than a few times.

/// How often. Weighs time against a sound member among several cut ones: a judgement, since each
/// crash of a crawler cuts only one.
const ALLOWANCE: usize = 4;

/// The furthest points that failed attempts reached.
#[derive(Default)]
pub(crate) struct Overruns([u64; ALLOWANCE]);

impl Overruns {
    pub fn add(&mut self, reached: u64) {
        self.0[0] = self.0[0].max(reached);
        self.0.sort_unstable();
    }

    /// The point before which the allowance is used up.
    pub fn used_up_before(&self) -> u64 {
        self.0[0]
    }

    /// Whether they bear on what follows `point`. A reader that started there would not know them.
    pub fn pass(&self, point: u64) -> bool {
        self.0[ALLOWANCE - 1] > point
    }
}
