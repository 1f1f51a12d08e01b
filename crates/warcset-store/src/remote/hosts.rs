//! One state for each host, so that all requests to it pause, slow down and give up together.

use crate::remote::{
    fault::{Fault, Result, Retry},
    sync::lock,
};
use std::{collections::HashMap, sync::Mutex, time::Duration};
use tokio::time::{Instant, sleep_until};

/// Between requests to a host that refuses them. Common Crawl asks for this much.
pub const PACE: Duration = Duration::from_secs(1);
/// A longer `Retry-After` would look like a hang, so requests fail until then. A judgement.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Bounds a `Retry-After`, so that a slip on the server does not outlast a long-lived process.
const LONGEST_ABSENCE: Duration = Duration::from_secs(86_400);
/// Between trial requests to a host that is given up: as long as the default timeout.
const TRIAL_PERIOD: Duration = Duration::from_secs(30);

// The next three weigh a blocked or dead host against a run of files that are private or offline
// on a good one. They are judgements: a host that answers gets the benefit of the doubt for longer.
/// 401s and 403s in a row, after which requests keep to [`PACE`].
const DENIALS_TO_SLOW: u32 = 5;
/// Requests in a row that are refused for good, after which the host is given up.
const REFUSALS_TO_GIVE_UP: u32 = 100;
/// The same, for requests that get no answer at all.
const SILENCES_TO_GIVE_UP: u32 = 3;

/// What has happened since a host last served a request.
#[derive(Default)]
struct Trouble {
    failed_tries: u32,
    denials: u32,
    /// Requests that ran out of retries.
    exhausted: u32,
    /// While the host is slowed, when it may be asked next.
    next_turn: Option<Instant>,
    /// Why it is given up, and when it gets a trial.
    given_up: Option<(Fault, Instant)>,
}

#[derive(Default)]
struct Host {
    /// It holds even if a request that was under way succeeds.
    paused_until: Option<Instant>,
    trouble: Trouble,
}

impl Host {
    /// Takes a turn, or says when to come back for one.
    fn admit(&mut self, now: Instant) -> Result<Option<Instant>> {
        let trouble = &mut self.trouble;
        if let Some((fault, _)) = trouble.given_up.as_ref().filter(|(_, trial)| now < *trial) {
            return Err(fault.clone());
        }
        if let Some(later) = self.paused_until.max(trouble.next_turn).filter(|&at| now < at) {
            return Ok(Some(later));
        }
        trouble.next_turn = trouble.next_turn.map(|_| now + PACE);
        if let Some((_, trial)) = &mut trouble.given_up {
            *trial = now + TRIAL_PERIOD;
        }
        Ok(None)
    }

    fn note(&mut self, fault: Option<&mut Fault>, now: Instant) {
        // Any other answer, such as a 404, shows a host that is well.
        let Some(fault) = fault.filter(|fault| fault.retry != Retry::Never || fault.is_denied())
        else {
            self.trouble = Trouble::default();
            return;
        };
        self.trouble.failed_tries += 1;
        match fault.retry {
            Retry::Together(pause) if pause > LONGEST_WAIT => {
                fault.message += &format!("; the server asks to wait for {} s", pause.as_secs());
                fault.retry = Retry::Never;
                self.give_up(fault, now + pause.min(LONGEST_ABSENCE));
            }
            Retry::Together(pause) => {
                self.paused_until = self.paused_until.max(Some(now + pause));
                self.trouble.next_turn = Some(now + PACE);
            }
            Retry::Alone => {}
            Retry::Never => {
                self.trouble.denials += 1;
                if self.trouble.denials >= DENIALS_TO_SLOW {
                    self.trouble.next_turn = Some(now + PACE);
                }
                if self.trouble.denials >= REFUSALS_TO_GIVE_UP {
                    self.give_up(fault, now + TRIAL_PERIOD);
                }
            }
        }
    }

    /// Whether a request that has had `tries` is to have no more.
    fn is_last_try(&mut self, fault: &Fault, tries: u32, retries: u32, now: Instant) -> bool {
        if self.trouble.exhausted == 0 && tries <= retries {
            return false;
        }
        // One bad object, on a host that has served others meanwhile, says nothing of the host.
        if self.trouble.failed_tries > retries {
            self.trouble.exhausted += 1;
            self.trouble.next_turn = fault.status.map(|_| now + PACE);
        }
        let limit = if fault.status.is_some() { REFUSALS_TO_GIVE_UP } else { SILENCES_TO_GIVE_UP };
        if self.trouble.exhausted >= limit {
            self.give_up(fault, now + TRIAL_PERIOD);
        }
        true
    }

    fn give_up(&mut self, fault: &Fault, trial: Instant) {
        let cause = Fault::fatal(format_args!("not asked, as the host keeps failing: {fault}"));
        let earlier = self.trouble.given_up.as_ref().map_or(trial, |(_, trial)| *trial);
        self.trouble.given_up = Some((cause, trial.max(earlier)));
    }
}

/// By name: an origin, or a bucket.
#[derive(Default)]
pub struct Hosts(Mutex<HashMap<String, Host>>);

impl Hosts {
    fn with<T>(&self, host: &str, step: impl FnOnce(&mut Host, Instant) -> T) -> T {
        step(lock(&self.0).entry(host.to_owned()).or_default(), Instant::now())
    }

    /// Makes a request when the host's turn comes, and learns from the answer.
    pub async fn ask<T>(&self, host: &str, request: impl Future<Output = Result<T>>) -> Result<T> {
        while let Some(later) = self.with(host, Host::admit)? {
            sleep_until(later).await;
        }
        let mut answer = request.await;
        self.with(host, |host, now| host.note(answer.as_mut().err(), now));
        answer.map_err(|fault| Fault { host: Some(host.into()), ..fault })
    }

    /// Once one request has run out of retries, the host's others get a single try.
    pub fn is_last_try(&self, fault: &Fault, tries: u32, retries: u32) -> bool {
        match &fault.host {
            Some(host) => self.with(host, |host, now| host.is_last_try(fault, tries, retries, now)),
            None => tries > retries,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(status: u16, retry: Retry) -> Fault {
        Fault { status: status.try_into().ok(), retry, ..Fault::fatal(status) }
    }

    #[test]
    fn a_pause_outlasts_an_answer_that_was_under_way() {
        let (mut host, now) = (Host::default(), Instant::now());
        host.note(Some(&mut refusal(503, Retry::Together(9 * PACE))), now);
        host.note(None, now);
        assert_eq!(host.admit(now).unwrap(), Some(now + 9 * PACE));
        assert_eq!([(); 2].map(|()| host.admit(now + 9 * PACE).unwrap()), [None, None]);
    }

    #[test]
    fn a_host_that_denies_is_slowed_then_given_up_then_tried_again() {
        let (mut host, start) = (Host::default(), Instant::now());
        let (mut now, mut asked) = (start, 0);
        while let Ok(later) = host.admit(now) {
            match later {
                Some(later) => now = later,
                None => {
                    asked += 1;
                    host.note(Some(&mut refusal(403, Retry::Never)), now);
                }
            }
        }
        assert_eq!(asked, REFUSALS_TO_GIVE_UP);
        assert_eq!(now - start, (REFUSALS_TO_GIVE_UP - DENIALS_TO_SLOW) * PACE);
        now += TRIAL_PERIOD;
        assert_eq!(host.admit(now).unwrap(), None);
        assert!(host.admit(now).is_err());
        host.note(None, now);
        assert_eq!(host.admit(now).unwrap(), None);
    }

    #[test]
    fn one_bad_object_costs_the_others_no_retries() {
        let (mut host, now) = (Host::default(), Instant::now());
        let mut fault = refusal(500, Retry::Alone);
        for tries in 1..=3 {
            host.note(None, now);
            host.note(Some(&mut fault), now);
            assert_eq!(host.is_last_try(&fault, tries, 2, now), tries == 3);
        }
        assert!(!host.is_last_try(&fault, 1, 2, now));
    }

    #[test]
    fn an_endless_pause_fails_at_once() {
        let (mut host, now) = (Host::default(), Instant::now());
        let mut fault = refusal(429, Retry::Together(Duration::MAX));
        host.note(Some(&mut fault), now);
        assert_eq!(fault.retry, Retry::Never);
        assert!(host.admit(now + LONGEST_WAIT).is_err());
        assert_eq!(host.admit(now + LONGEST_ABSENCE).unwrap(), None);
    }
}
