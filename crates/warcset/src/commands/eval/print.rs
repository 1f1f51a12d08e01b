//! An evaluation, for people.

use crate::terminal::{count, row, section};
use indicatif::HumanCount;
use std::io::{self, Write};
use warcset_jobs::eval::{Comparison, Detector, Evaluation, Group, Paired};

const MOST_CONFUSIONS: usize = 3;

fn percent(share: f64) -> String {
    // Rounding must not make a score with a miss look perfect.
    format!("{:.1}%", if share < 1.0 { (100.0 * share).min(99.9) } else { 100.0 })
}

/// Fixed, broken, and the two p-values.
pub fn test_cells(paired: &Paired) -> Vec<String> {
    let [p, site_p] = [paired.p_value, paired.site_p_value].map(|p| format!("{p:.4}"));
    row![HumanCount(paired.fixed), HumanCount(paired.broken), p, site_p]
}

pub fn print(out: &mut Vec<u8>, evaluation: &Evaluation) -> io::Result<()> {
    let Evaluation { captures, sites, detectors, gate, design, .. } = evaluation;
    let conditions = Vec::from_iter(design.conditions.iter().map(ToString::to_string)).join(", ");
    writeln!(
        out,
        "Scored {} of {}: {conditions}.",
        count(*captures, "capture"),
        count(*sites, "site")
    )?;
    section(out, "Answers that give the label's text", &scores(detectors))?;
    if design.conditions.len() > 1 {
        section(out, "By condition", &breakdown("condition", detectors, |it| &it.by_condition))?;
    }
    section(out, "Cut to a length", &breakdown("bytes", detectors, |it| &it.by_length))?;

    let mut rows = vec![row!["detector", "condition", "wins", "losses", "p", "p by site"]];
    for Detector { name, against_gate, .. } in detectors {
        let cells = |Comparison { condition, paired }: &Comparison| {
            [row![name, condition], test_cells(paired)].concat()
        };
        rows.extend(against_gate.iter().map(cells));
    }
    section(out, &format!("Against {gate}"), &rows)?;
    section(out, "By encoding", &breakdown("label", detectors, |it| &it.by_encoding))?;
    section(out, "By TLD mode", &breakdown("mode", detectors, |it| &it.by_tld_mode))?;
    section(
        out,
        "By non-ASCII bytes",
        &breakdown("bytes", detectors, |it| &it.by_non_ascii_bytes),
    )?;

    let mut rows = vec![row!["detector", "label", "answer", "captures"]];
    for Detector { name, confusions, .. } in detectors {
        let answered = confusions
            .iter()
            .filter_map(|it| Some(row![name, it.label, it.answer?, HumanCount(it.captures)]));
        rows.extend(answered.take(MOST_CONFUSIONS));
    }
    section(out, "The commonest confusions", &rows)?;

    let mut rows = vec![row!["detector", "confidence", "captures", "mean confidence", "accuracy"]];
    for detector in detectors {
        rows.extend(detector.calibration.iter().map(
            |Group { name, score, mean_confidence, .. }| {
                let mean = format!("{:.1}%", 100.0 * mean_confidence.unwrap_or(0.0));
                row![detector.name, name, HumanCount(score.captures), mean, percent(score.accuracy)]
            },
        ));
    }
    section(out, "Calibration", &rows)
}

fn scores(detectors: &[Detector]) -> Vec<Vec<String>> {
    let header = row![
        "detector",
        "accuracy",
        "95% interval",
        "by site",
        "right",
        "exact name",
        "no answer",
        "ms",
        "also had"
    ];
    let rows = detectors.iter().map(|Detector { name, score, hints, mean_seconds, .. }| {
        let [right, exact, silent] =
            [score.right, score.exact, score.captures - score.answered].map(HumanCount);
        let [interval, by_site] = [Some(score.interval), score.site_interval]
            .map(|it| it.map(|it| it.map(percent).join("-")).unwrap_or_default());
        let time = mean_seconds.map(|it| format!("{:.2}", 1000.0 * it)).unwrap_or_default();
        let hints = Vec::from_iter(hints.iter().map(ToString::to_string)).join(", ");
        row![name, percent(score.accuracy), interval, by_site, right, exact, silent, time, hints]
    });
    std::iter::once(header).chain(rows).collect()
}

/// A row for each group, and a column for each detector that has any of them.
fn breakdown(
    heading: &str,
    detectors: &[Detector],
    groups: fn(&Detector) -> &Vec<Group>,
) -> Vec<Vec<String>> {
    let detectors = Vec::from_iter(detectors.iter().filter(|it| !groups(it).is_empty()));
    let mut header = row![heading, "captures"];
    header.extend(detectors.iter().map(|it| it.name.clone()));
    let rows = detectors.iter().take(1).flat_map(|it| groups(it)).map(
        |Group { name, condition, score, .. }| {
            let title = condition.map_or(name.clone(), |condition| format!("{name}, {condition}"));
            let mut cells = row![title, HumanCount(score.captures)];
            cells.extend(detectors.iter().map(|detector| {
                let own = groups(detector)
                    .iter()
                    .find(|it| it.name == *name && it.condition == *condition);
                own.map(|it| percent(it.score.accuracy)).unwrap_or_default()
            }));
            cells
        },
    );
    std::iter::once(header).chain(rows).collect()
}
