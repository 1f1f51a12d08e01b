//! Asks each detector about one capture, in each condition and at each length.

use super::{
    bare,
    case::{Case, truncate},
};
use crate::eval::{
    condition::Condition,
    detectors::{answer::Answer, built_in, outside::Question},
    request::Eval,
};
use std::{cell::LazyCell, iter::once, time::Instant};
use warcset_charset::{Analysis, Charset, Resource, Settings, analyze};

/// The answers for one case.
pub(in crate::eval) struct Trial {
    pub condition: Condition,
    pub length: Option<usize>,
    pub false_charset: Option<&'static str>,
    pub label: Charset,
    pub tld_mode: &'static str,
    pub non_ascii_bytes: usize,
    /// The built-in detectors', the outside ones', and the predictions if they are for this case.
    pub answers: Vec<Answer>,
}

/// A labelled capture, as a scan saw it.
pub(super) struct Subject<'a> {
    pub resource: Resource<'a>,
    pub scanned: &'a Analysis,
    pub label: Charset,
    pub predictions: Vec<Answer>,
    /// Whether the built-in detectors are timed, for which they have to run afresh.
    pub is_timed: bool,
}

impl Subject<'_> {
    pub fn trials(&self, eval: &Eval, conditions: &[Condition], settings: &Settings) -> Vec<Trial> {
        let bare = LazyCell::new(|| bare::strip(self.resource.body, self.scanned, self.label));
        let mut trials = Vec::new();
        for &condition in conditions {
            let whole =
                if condition == Condition::AsFound { self.resource.body } else { &bare[..] };
            for length in once(None).chain(eval.truncate.iter().copied().map(Some)) {
                // It is cut first, so that the cut does not take the damage away.
                let sound = length.map_or(whole, |length| truncate(whole, length, self.label));
                trials.extend(self.trial(eval, settings, condition, length, sound));
            }
        }
        trials
    }

    fn trial(
        &self,
        eval: &Eval,
        settings: &Settings,
        condition: Condition,
        length: Option<usize>,
        sound: &[u8],
    ) -> Option<Trial> {
        let case = Case::new(condition, sound, self.label, self.scanned.kind, eval.seed)?;
        let is_as_found = condition == Condition::AsFound && length.is_none();
        let mut resource: Resource = self.resource.clone();
        resource.body = &case.body;
        resource.tld = eval.tld.as_deref().or(resource.tld);
        resource.content_type =
            case.content_type.as_deref().map(str::as_bytes).or(resource.content_type);
        if !is_as_found {
            resource.as_served = None;
        }
        // A referrer or the site's other pages would give away what is hidden or cut.
        let has_context = resource.referrer.is_some() || !resource.site.is_empty();
        if eval.alone || !is_as_found {
            (resource.referrer, resource.site) = (None, &[]);
        }
        let is_as_scanned = is_as_found && eval.tld.is_none() && !(eval.alone && has_context);
        let started = Instant::now();
        let again = (self.is_timed || !is_as_scanned).then(|| analyze(&resource, settings));
        let time = self.is_timed.then(|| started.elapsed());
        let analysis = again.as_ref().filter(|_| !is_as_scanned).unwrap_or(self.scanned);

        let mut answers = Vec::from(built_in::answers(&resource, analysis, time));
        let content_type = resource.content_type.map(String::from_utf8_lossy);
        let question = Question {
            body: resource.body,
            content_type: content_type.as_deref(),
            tld: resource.tld,
            time_limit: eval.time_limit,
        };
        let replies = eval.detectors.iter().map(|(_, detector)| detector.ask(&question));
        answers.extend(replies.map(|reply| Answer::of_reply(reply, question.body)));
        if condition == eval.plain_condition() && length.is_none() {
            answers.extend_from_slice(&self.predictions);
        }
        mark(&mut answers, self.label, sound);
        Some(Trial {
            condition,
            length,
            false_charset: case.false_charset,
            label: self.label,
            tld_mode: analysis.text.as_ref().map_or("not text", |text| text.evidence.tld_mode),
            non_ascii_bytes: resource.body.iter().filter(|byte| !byte.is_ascii()).count(),
            answers,
        })
    }
}

/// By the bytes without any stray one, which has no right reading.
fn mark(answers: &mut [Answer], label: Charset, sound: &[u8]) {
    for at in 0..answers.len() {
        let charset = answers[at].charset;
        answers[at].is_right = match answers[..at].iter().find(|it| it.charset == charset) {
            Some(earlier) => earlier.is_right,
            None => charset.is_some_and(|charset| charset.gives_same_text(label, sound)),
        };
    }
}
