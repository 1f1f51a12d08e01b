//! What scripts/priors/fit-priors needs of the weighing. It is no part of the stable interface.

pub use crate::decide::author::fit::Weighing;
use crate::{
    Resource, Settings, Text,
    decide::author::{self, Judgement},
};

/// The hypotheses behind `text`, the analysis of `resource`. Empty if none were weighed.
pub fn weighings(resource: &Resource, text: &Text, settings: &Settings) -> Vec<Weighing> {
    match (author::judge(resource, &text.evidence, settings), text.detection) {
        (Judgement::Weighed(mut weighed), Some(detection)) => {
            weighed.review(weighed.leader().decode(resource.body).is_some_and(|it| it.errors > 0));
            weighed.explain(detection.with_tld)
        }
        _ => Vec::new(),
    }
}
