//! The unit that all evidence is weighed in.

/// The negative logarithm of a probability, in tenths of a nat.
pub(crate) type Cost = i32;
pub(crate) const NAT: Cost = 10;
/// More than any text costs, with room for sums.
pub(crate) const UNLIMITED: Cost = Cost::MAX / 2;

pub(crate) fn cost(nats: &str) -> Cost {
    (nats.parse::<f32>().expect("a number in data/") * NAT as f32).round() as Cost
}
