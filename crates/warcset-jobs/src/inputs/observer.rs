//! Following a run, and stopping it.

use super::outcome::Outcome;

/// Hears of a run's progress, on any thread.
pub trait Observer: Sync {
    /// The run has about this many bytes to do in all. At first that is what is known. It
    /// changes as the run learns the sizes of URLs, which it asks for only in their turn.
    fn estimate(&self, _bytes: u64) {}
    /// This many more bytes are done. They add up to the last estimate.
    fn advance(&self, _bytes: u64) {}
    /// An input's tables are in place.
    fn finish(&self, _outcome: &Outcome) {}
    /// Asked every few hundred captures. Once it is true it must stay so: the run commits the
    /// inputs that are read, leaves nothing of the others, and says that it was stopped.
    fn should_stop(&self) -> bool {
        false
    }
}

/// Nobody is watching.
impl Observer for () {}
