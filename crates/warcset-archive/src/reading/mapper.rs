//! What a reader's threads make of each record.

use crate::record::Record;

/// Turns records into values, on any thread. It may see records that turn out to be part of a
/// payload; their whole run is then dropped.
pub trait Mapper {
    /// What it makes of one record.
    type Value;
    /// What it gathers from a run of consecutive records, which one thread reads.
    type Run;

    /// `None` if it gathers nothing.
    fn start(&self) -> Option<Self::Run>;
    /// A record that was joined from segments is in no run.
    fn map(&self, record: &Record, run: Option<&mut Self::Run>) -> Self::Value;
    /// Hands a run over with the first of its values, so that it comes before the others.
    fn finish(&self, run: Self::Run, first: &mut Self::Value);
}

/// A function of each record alone.
pub(crate) struct Each<F>(pub F);

impl<T, F: Fn(&Record) -> T> Mapper for Each<F> {
    type Value = T;
    type Run = ();

    fn start(&self) -> Option<()> {
        None
    }

    fn map(&self, record: &Record, _: Option<&mut ()>) -> T {
        self.0(record)
    }

    fn finish(&self, (): (), _: &mut T) {}
}
