//! The comparison of two evaluations, for people.

use super::print::test_cells;
use crate::terminal::{count, row, section};
use indicatif::HumanCount;
use std::io::{self, Write};
use warcset_jobs::eval::{Change, Changes, Part};

/// Of each detector's transitions, in each direction.
const MOST_LISTED: usize = 10;

pub fn print(out: &mut Vec<u8>, changes: &Changes) -> io::Result<()> {
    let ending = if changes.has_changes() { "" } else { ": no change" };
    writeln!(out, "Compared {}{ending}.", count(changes.detectors.len() as u64, "detector"))?;
    let changed =
        || changes.detectors.iter().filter(|(_, it)| it.answers_changed + it.unpaired > 0);
    let mut rows =
        vec![row!["detector", "condition", "cases", "fixed", "broken", "p", "p by site"]];
    for (name, Change { paired, by_condition, .. }) in changed() {
        let all = (by_condition.len() > 1).then(|| ("all, uncut".to_owned(), paired));
        let parts = by_condition.iter().map(|Part { condition, truncated_to, paired }| {
            (case(condition, *truncated_to), paired)
        });
        for (title, paired) in all.into_iter().chain(parts) {
            rows.push(
                [row![name, title, HumanCount(paired.compared)], test_cells(paired)].concat(),
            );
        }
    }
    section(out, "From A to B", &rows)?;
    for (name, change) in changed() {
        section(out, &format!("Broken in {name}"), &transitions(change, false))?;
        section(out, &format!("Fixed in {name}"), &transitions(change, true))?;
    }

    let mut rows = vec![row!["detector", "what"]];
    rows.extend(changes.only_in_a.iter().map(|name| row![name, "only in A"]));
    rows.extend(changes.only_in_b.iter().map(|name| row![name, "only in B"]));
    let lone = changed().filter(|(_, it)| it.unpaired > 0);
    rows.extend(
        lone.map(|(name, it)| row![name, count(it.unpaired, "case") + " on one side alone"]),
    );
    section(out, "Not compared", &rows)?;

    let mut rows = vec![row!["name", "A", "B"]];
    rows.extend(changes.settings.iter().map(|(name, [a, b])| row![name, a, b]));
    section(out, "Settings and versions", &rows)
}

fn case(condition: &str, length: Option<i64>) -> String {
    length.map_or(condition.into(), |length| format!("{condition}, cut to {length}"))
}

fn transitions(change: &Change, is_fixed: bool) -> Vec<Vec<String>> {
    let mut rows = vec![row!["label", "A", "B", "cases", "examples"]];
    let mut all = change.transitions.iter().filter(|it| it.is_fixed == is_fixed);
    for it in all.by_ref().take(MOST_LISTED) {
        let [from, to] = [&it.from, &it.to].map(|it| it.as_deref().unwrap_or("none"));
        let mut cells = row![it.label, from, to, HumanCount(it.cases)];
        for example in &it.examples {
            let name = example.url.as_ref().unwrap_or(&example.warc_filename);
            cells.push(format!("{name} ({})", case(&example.condition, example.truncated_to)));
            rows.push(std::mem::replace(&mut cells, row!["", "", "", ""]));
        }
    }
    if let rest @ 1.. = all.map(|it| it.cases).sum() {
        rows.push(row!["others", "", "", HumanCount(rest)]);
    }
    rows
}
