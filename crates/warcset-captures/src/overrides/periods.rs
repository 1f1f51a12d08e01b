//! Which of the rules for one URL or prefix holds at each time.

use super::rule::{ALWAYS, Rule};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

#[derive(Debug)]
pub(super) struct Periods {
    /// Each time at which the rule in force may change, with that rule.
    changes: Vec<(i64, Option<usize>)>,
    /// The rule without dates, which alone holds for a capture without one.
    undated: Option<usize>,
}

impl Periods {
    /// A period within another is an exception to it. Periods that cross must agree: the error is
    /// two that do not, in the file's order.
    pub fn of(rules: &[Rule], fellows: &[usize]) -> Result<Self, [usize; 2]> {
        let mut by_start = fellows.to_vec();
        by_start.sort_by_key(|&at| (rules[at].first, Reverse(rules[at].last)));
        if let Some([a, b]) = conflict(rules, &by_start) {
            return Err([a.min(b), a.max(b)]);
        }
        let bounds = |&at: &usize| [Some(rules[at].first), rules[at].last.checked_add(1)];
        let mut times = Vec::from_iter(fellows.iter().flat_map(bounds).flatten());
        times.sort_unstable();
        times.dedup();
        let (mut waiting, mut begun) = (by_start.iter().copied().peekable(), BinaryHeap::new());
        let shortest_at = |time: i64| {
            while let Some(at) = waiting.next_if(|&at| rules[at].first <= time) {
                begun.push(Reverse((rules[at].last.abs_diff(rules[at].first), at)));
            }
            while begun.peek().is_some_and(|&Reverse((_, at))| rules[at].last < time) {
                begun.pop();
            }
            (time, begun.peek().map(|&Reverse((_, at))| at))
        };
        Ok(Self {
            changes: times.into_iter().map(shortest_at).collect(),
            undated: fellows
                .iter()
                .copied()
                .find(|&at| (rules[at].first..=rules[at].last) == ALWAYS),
        })
    }

    pub fn at(&self, time: Option<i64>) -> Option<usize> {
        let Some(time) = time else { return self.undated };
        self.changes[..self.changes.partition_point(|change| change.0 <= time)].last()?.1
    }
}

/// Two rules with other charsets whose periods are equal, or cross.
fn conflict(rules: &[Rule], by_start: &[usize]) -> Option<[usize; 2]> {
    let period = |at: usize| (rules[at].first, rules[at].last);
    let differ = |a: usize, b: usize| rules[a].charset != rules[b].charset;
    let mut neighbours = by_start.windows(2).map(|pair| [pair[0], pair[1]]);
    if let Some(equal) = neighbours.find(|&[a, b]| period(a) == period(b) && differ(a, b)) {
        return Some(equal);
    }
    // For each charset, the rules that have begun, by their ends.
    let mut begun: BTreeMap<_, BTreeMap<i64, usize>> = BTreeMap::new();
    for &at in by_start {
        let Rule { charset, first, last, .. } = rules[at];
        let mut others = begun.iter().filter(|other| *other.0 != charset);
        if let Some((_, &other)) = others.find_map(|other| other.1.range(first..last).next()) {
            return Some([other, at]);
        }
        begun.entry(charset).or_default().insert(last, at);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use twox_hash::XxHash3_64;
    use warcset_charset::Charset;

    #[test]
    fn the_sweep_agrees_with_trying_every_rule() {
        let mut accepted = 0;
        for seed in 0..2000 {
            let rules = Vec::from_iter((0..4).map(|at| {
                let [a, b, c, ..] = XxHash3_64::oneshot_with_seed(seed, &[at]).to_le_bytes();
                let (first, charset) = (i64::from(a % 8), (c < 80).then_some(Charset::UTF_8));
                Rule { first, last: first + i64::from(b % 5), charset, ..Rule::default() }
            }));
            let holds = |a: &Rule, b: &Rule| a.first <= b.first && b.last <= a.last;
            let clash = |a: &Rule, b: &Rule| {
                let overlap = a.first <= b.last && b.first <= a.last;
                overlap && holds(a, b) == holds(b, a) && a.charset != b.charset
            };
            let periods = Periods::of(&rules, &[0, 1, 2, 3]);
            assert_eq!(periods.is_err(), rules.iter().any(|a| rules.iter().any(|b| clash(a, b))));
            let Ok(periods) = periods else { continue };
            accepted += 1;
            for time in -1..14 {
                let in_force =
                    (0..4).filter(|&at| (rules[at].first..=rules[at].last).contains(&time));
                let shortest = in_force.min_by_key(|&at| rules[at].last - rules[at].first);
                assert_eq!(periods.at(Some(time)), shortest);
            }
        }
        assert!(accepted > 500);
    }
}
