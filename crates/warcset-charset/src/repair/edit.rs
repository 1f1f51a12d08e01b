//! Changes to a document, and the one place where they are applied.

use crate::Kind;
use std::{borrow::Cow, fmt::Write, ops::Range};

/// No character reference is longer.
const LONGEST_REFERENCE: usize = 34;

/// The name of one step of a repair, such as `encode:windows-1252`.
pub(crate) type Step = Cow<'static, str>;

/// Plain text that takes the place of a range of the document.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edit {
    pub range: Range<usize>,
    pub text: String,
    pub steps: Vec<Step>,
}

/// An edit that was made: where it was, and where it is now.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub before: Range<usize>,
    pub after: Range<usize>,
    pub steps: Vec<Step>,
}

/// The edited document, if it differs. In markup an edit's text stays text. An edit is dropped if
/// it changes nothing, overlaps an earlier one, or is no range of the document.
pub(super) fn apply(
    document: &str,
    kind: Kind,
    mut edits: Vec<Edit>,
) -> Option<(String, Vec<Change>)> {
    if edits.is_empty() {
        return None;
    }
    edits.sort_by_key(|edit| edit.range.start);
    let is_markup = matches!(kind, Kind::Html | Kind::Xml);
    let mut output = String::with_capacity(document.len());
    let (mut changes, mut done) = (Vec::with_capacity(edits.len()), 0);
    for Edit { range, text, steps } in edits {
        let (Some(kept), Some(old)) =
            (document.get(done..range.start), document.get(range.clone()))
        else {
            continue;
        };
        output.push_str(kept);
        done = range.start;
        let start = output.len();
        let may_join = is_markup
            && text.bytes().next().is_none_or(|first| first.is_ascii_graphic())
            && ends_in_open_syntax(&output);
        if old == text || (may_join && text.is_empty()) {
            continue;
        }
        if is_markup {
            push_escaped(&mut output, &text, may_join);
        } else {
            output.push_str(&text);
        }
        if output[start..] == *old {
            output.truncate(start);
            continue;
        }
        done = range.end;
        changes.push(Change { before: range, after: start..output.len(), steps });
    }
    output.push_str(&document[done..]);
    (!changes.is_empty()).then_some((output, changes))
}

/// Whether ASCII after `text` could complete a tag or a character reference.
fn ends_in_open_syntax(text: &str) -> bool {
    let mut tail = text.bytes().rev().take(LONGEST_REFERENCE);
    text.ends_with('<')
        || text.ends_with("</")
        || tail.find(|&byte| !byte.is_ascii_alphanumeric() && byte != b'#') == Some(b'&')
}

fn push_escaped(output: &mut String, text: &str, escapes_first: bool) {
    if !escapes_first && memchr::memchr3(b'<', b'>', b'&', text.as_bytes()).is_none() {
        return output.push_str(text);
    }
    for (at, character) in text.char_indices() {
        match character {
            '<' => output.push_str("&lt;"),
            '>' => output.push_str("&gt;"),
            '&' => output.push_str("&amp;"),
            _ if at == 0 && escapes_first => _ = write!(output, "&#{};", u32::from(character)),
            _ => output.push(character),
        }
    }
}

/// The changes from a first text to a third, given those to and from the second.
pub(super) fn compose(first: Vec<Change>, second: Vec<Change>) -> Vec<Change> {
    if first.is_empty() {
        return second;
    }
    let (mut first, mut second) = (first.into_iter().peekable(), second.into_iter().peekable());
    // How far a position in the second text lies from the same one in the first, and in the third.
    let (mut back, mut forward) = (0, 0);
    let distance = |from: usize, to: usize| to as isize - from as isize;
    let mut composed = Vec::new();
    loop {
        let starts = [first.peek().map(|c| c.after.start), second.peek().map(|c| c.before.start)];
        let Some(start) = starts.into_iter().flatten().min() else { return composed };
        let starts = [back, forward].map(|shift| start.wrapping_add_signed(shift));
        let (mut end, mut steps, mut later) = (start, Vec::new(), Vec::new());
        loop {
            let joins = |range: &Range<usize>| range.start < end || range.start == start;
            if let Some(change) = first.next_if(|change| joins(&change.after)) {
                end = end.max(change.after.end);
                back = distance(change.after.end, change.before.end);
                if change.steps.len() > steps.len() {
                    steps = change.steps;
                }
            } else if let Some(change) = second.next_if(|change| joins(&change.before)) {
                end = end.max(change.before.end);
                forward = distance(change.before.end, change.after.end);
                later = change.steps;
            } else {
                break;
            }
        }
        steps.append(&mut later);
        composed.push(Change {
            before: starts[0]..end.wrapping_add_signed(back),
            after: starts[1]..end.wrapping_add_signed(forward),
            steps,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn edited(document: &str, range: Range<usize>, text: &str) -> Option<String> {
        let edit = Edit { range, text: text.into(), steps: Vec::new() };
        apply(document, Kind::Html, vec![edit]).map(|applied| applied.0)
    }

    #[test]
    fn no_edit_makes_markup() {
        assert_eq!(edited("x", 0..1, "<b>&amp;").unwrap(), "&lt;b&gt;&amp;amp;");
        assert_eq!(edited("<1>", 1..2, "b").unwrap(), "<&#98;>");
        assert_eq!(edited("&l1;", 2..3, "t").unwrap(), "&l&#116;;");
        assert_eq!(edited("<1b>", 1..2, ""), None);
        assert_eq!(edited("&lt;", 0..4, "<"), None);
        assert_eq!(edited("é", 0..1, "e"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn composed_changes_lead_from_the_first_text_to_the_last(
            original in "[a-z]{20}",
            rounds in prop::collection::vec(
                prop::collection::vec((0..20usize, 0..4usize, "[0-9]{0,4}"), 0..6), 1..4),
        ) {
            let (mut text, mut changes) = (original.clone(), Vec::new());
            for round in rounds {
                let edits = round.into_iter().map(|(at, length, text)| {
                    Edit { range: at..at + length, text, steps: Vec::new() }
                });
                if let Some((next, made)) = apply(&text, Kind::Text, edits.collect()) {
                    (text, changes) = (next, compose(changes, made));
                }
            }
            let mut replayed = original;
            for change in changes.into_iter().rev() {
                replayed.replace_range(change.before, &text[change.after]);
            }
            prop_assert_eq!(replayed, text);
        }
    }
}
