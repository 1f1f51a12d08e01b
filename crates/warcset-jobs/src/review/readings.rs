//! The rival texts of one capture.

use super::{
    evidence::percent,
    group::{Group, Reading},
    lines,
    question::{Doubt, KEEP},
};
use std::borrow::Cow;
use warcset_captures::read::Capture;
use warcset_charset::{Charset, Kind, Support, text_language};
use warcset_tables::RecordRow;

struct Rival<'a> {
    choice: &'a str,
    name: &'a str,
    notes: Vec<String>,
    text: Cow<'a, str>,
}

pub(super) fn of(group: &Group, row: &RecordRow, capture: &Capture) -> Vec<Reading> {
    let mut rivals: Vec<Rival> = Vec::new();
    for rival in all(group, row, capture) {
        match rivals.iter_mut().find(|it| it.text == rival.text) {
            Some(same) => same.notes.extend(rival.notes),
            None => rivals.push(rival),
        }
    }
    let kind = capture.analysis().map_or(Kind::Text, |analysis| analysis.kind);
    let lines = lines::differing(&Vec::from_iter(rivals.iter().map(|it| &*it.text)), kind);
    let reading = |(rival, lines): (Rival, Vec<Vec<String>>)| {
        let of_row = row.language.as_deref().filter(|_| row.charset.as_deref() == Some(rival.name));
        Reading {
            choice: rival.choice.into(),
            name: rival.name.into(),
            note: rival.notes.join(" · "),
            lang: text_language(&rival.text, kind).or(of_row).unwrap_or_default().into(),
            dir: lines::direction(&lines.concat().concat()),
            lines,
        }
    };
    rivals.into_iter().zip(lines).map(reading).collect()
}

/// The likeliest first, unless the reader is to be blind.
fn all<'a>(group: &'a Group, row: &'a RecordRow, capture: &'a Capture) -> Vec<Rival<'a>> {
    let decode = |name: &str| {
        let charset = Charset::for_label(name).filter(|it| it.support() != Support::Unsupported)?;
        Some(charset.decode(capture.payload()?)?.text)
    };
    let (charset, shown) = (row.charset.as_deref(), row.browser_charset.as_deref());
    let probability = |name: &str| {
        let candidate = row.candidates.iter().flatten().find(|it| it.charset == name);
        row.confidence.filter(|_| charset == Some(name)).or(candidate.map(|it| it.probability))
    };
    let mut names = Vec::from_iter(group.rivals.iter().map(String::as_str));
    let (mut rivals, is_blind) = (Vec::new(), group.doubt == Doubt::Sampled);
    if !is_blind {
        // A key means the same on all of a group's examples, so the first gives the order.
        let first = group.rows.values().next().map_or(row, |it| &it.0);
        let place =
            |name: &str| first.candidates.iter().flatten().position(|it| it.charset == name);
        names.sort_by_key(|&it| {
            (first.charset.as_deref() != Some(it), place(it).unwrap_or(usize::MAX))
        });
    }
    if let (Doubt::Repair, Some(charset)) = (group.doubt, charset) {
        let before = shown.and_then(decode).or_else(|| capture.decode(false));
        let notes = vec!["what a browser shows".into()];
        rivals.extend(before.map(|text| Rival { choice: KEEP, name: "Before", notes, text }));
        let notes = vec![
            row.repair_confidence
                .map_or("repaired".into(), |it| format!("repaired · {}", percent(it))),
        ];
        let after = capture.decode(true);
        rivals.extend(after.map(|text| Rival { choice: charset, name: "After", notes, text }));
        names.retain(|&it| it != charset && Some(it) != shown);
    }
    let is_imposed = row.charset_source.as_deref() == Some("override");
    rivals.extend(names.into_iter().filter_map(|name| {
        let notes = [
            probability(name).map(|it| if is_imposed { "by a rule".into() } else { percent(it) }),
            (shown == Some(name)).then(|| "what a browser shows".into()),
        ];
        let notes = notes.into_iter().flatten().filter(|_| !is_blind).collect();
        Some(Rival { choice: name, name, notes, text: decode(name)? })
    }));
    rivals
}
