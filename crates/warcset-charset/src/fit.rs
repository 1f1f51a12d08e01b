//! What scripts/fit-priors needs of the resolver. It is no part of the stable interface.

pub use crate::resolver::fit::Weighing;
use crate::{
    Resource, Settings, Text,
    resolver::{self, Resolution},
};

/// The hypotheses behind `text`, the analysis of `resource`. Empty if none were weighed.
pub fn weighings(resource: &Resource, text: &Text, settings: &Settings) -> Vec<Weighing> {
    match (resolver::resolve(resource, &text.evidence, settings), text.detection) {
        (Resolution::Weighed(weighed), Some(detection)) => weighed.explain(detection.with_tld),
        _ => Vec::new(),
    }
}
