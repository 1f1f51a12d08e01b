//! What scripts/priors/fit-priors needs of the weighing. It is no part of the stable interface.

pub use crate::decide::author::fit::Weighing;
use crate::{
    Resource, Settings, Text,
    decide::author::{self, Bytes},
};

/// The hypotheses that a search weighs for `text`, the analysis of `resource`, even if that needed
/// none. Empty if the body's structure gives its encoding.
pub fn weighings(resource: &Resource, text: &Text, settings: &Settings) -> Vec<Weighing> {
    let (body, evidence) = (resource.body, &text.evidence);
    let Some(detection) = text.detection.filter(|_| author::recognise(body, evidence).is_none())
    else {
        return Vec::new();
    };
    let bytes = Bytes::of(body);
    let mut weighed = author::search(resource, evidence, settings, &bytes);
    weighed.review(weighed.leader().decode(body).is_some_and(|it| it.errors > 0));
    weighed.explain(detection.with_tld)
}
