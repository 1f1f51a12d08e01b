//! Any detector's answer, in one form.

use super::outside::{Fault, Reply};
use crate::eval::name::Name;
use std::time::Duration;
use warcset_charset::Charset;

/// Words with which detectors decline.
const REFUSALS: [&str; 5] = ["", "none", "null", "undefined", "unknown"];
const LONGEST_CAUSE: usize = 200;

#[derive(Clone, Debug, Default)]
pub(in crate::eval) struct Answer {
    pub charset: Option<Charset>,
    pub confidence: Option<f32>,
    /// It gave a confidence that is no probability.
    pub has_odd_confidence: bool,
    pub time: Option<Duration>,
    pub fault: Option<(Fault, String)>,
    pub is_right: bool,
}

impl Answer {
    pub fn of(charset: Option<Charset>) -> Self {
        Self { charset, ..Self::default() }
    }

    pub fn with_confidence(self, given: Option<f32>) -> Self {
        let given = given.filter(|_| self.charset.is_some());
        let confidence = given.filter(|it| (0.0..=1.0).contains(it));
        Self { confidence, has_odd_confidence: given.is_some() && confidence.is_none(), ..self }
    }

    pub fn of_reply(reply: Reply, body: &[u8]) -> Self {
        let name = reply.encoding.and_then(|name| {
            if REFUSALS.iter().any(|word| word.eq_ignore_ascii_case(name.trim())) {
                return Err((Fault::Silent, "named no encoding".into()));
            }
            Name::parse(&name).map_err(|cause| (Fault::UnknownName, cause))
        });
        let answer = match name {
            Ok(name) => Self::of(Some(name.for_body(body))),
            Err((fault, cause)) => {
                let cause = cause.chars().take(LONGEST_CAUSE).collect();
                Self { fault: Some((fault, cause)), ..Self::default() }
            }
        };
        Self { time: Some(reply.time), ..answer.with_confidence(reply.confidence) }
    }
}
