//! The few lines on which texts differ, with the differences marked.

use std::collections::HashSet;
use warcset_charset::{Kind, visible_text};

const BREAKS: [char; 4] = ['\n', '\r', '<', '>'];
const MOST_LINES: usize = 3;
const LINE_CHARACTERS: usize = 120;
/// How much of a line stands before its first difference.
const LEAD_WORDS: usize = 4;
const LEAD_CHARACTERS: usize = 20;
const PREVIEW_BYTES: usize = 90;

/// For each text its lines, and for each line its parts, which are alike and different by turns.
/// What a reader sees comes first. Where that is the same, the difference is in the source.
pub(super) fn differing(texts: &[&str], kind: Kind) -> Vec<Vec<Vec<String>>> {
    let visible = Vec::from_iter(texts.iter().map(|text| visible_text(text, kind)));
    let seen = Vec::from_iter(visible.iter().map(|text| stretches(text, &BREAKS[..2])));
    let source = Vec::from_iter(texts.iter().map(|text| stretches(text, &BREAKS)));
    // A line that is blank in one text alone puts the rest out of step.
    let is_in_step = |all: &[Vec<&str>]| all.iter().all(|lines| lines.len() == all[0].len());
    let seen = if is_in_step(&seen) || !is_in_step(&source) { seen } else { source.clone() };
    let (mut rows, mut apart) = (Vec::<Vec<&str>>::new(), HashSet::new());
    let pairs = Vec::from_iter((0..texts.len()).flat_map(|b| (0..b).map(move |a| (a, b))));
    let row_at = |all: &[Vec<_>], at: usize| {
        Vec::from_iter(all.iter().map(|lines| lines.get(at).copied().unwrap_or_default()))
    };
    // Every pair gets a line that tells it apart, and the likeliest pair the rest.
    for &(a, b) in &pairs {
        for all in [&seen, &source] {
            let mut places =
                (0..all[a].len().max(all[b].len())).filter(|&at| all[a].get(at) != all[b].get(at));
            if !apart.contains(&(a, b))
                && let Some(row) = places.next().map(|at| row_at(all, at))
            {
                apart.extend(pairs.iter().copied().filter(|&(a, b)| row[a] != row[b]));
                rows.push(row);
            }
        }
    }
    for all in [&seen, &source].into_iter().filter(|all| !all.is_empty()) {
        let tells = |&at: &usize| match all.get(1) {
            Some(rival) => rival.get(at) != Some(&all[0][at]),
            None => all[0][at].contains(is_telling),
        };
        let had = rows.len();
        for row in (0..all[0].len()).filter(tells).map(|at| row_at(all, at)) {
            if rows.len() >= MOST_LINES {
                break;
            } else if !rows.contains(&row) {
                rows.push(row);
            }
        }
        if had > 0 || !rows.is_empty() {
            break;
        }
    }
    let mut marked = vec![Vec::new(); texts.len()];
    for row in rows {
        marked.iter_mut().zip(mark(&row)).for_each(|(lines, line)| lines.push(line));
    }
    marked
}

/// What to look at in a text that has no rival.
fn is_telling(character: char) -> bool {
    !character.is_ascii() && !character.is_whitespace()
}

/// Decodings differ in their number of characters, but nearly always keep these breaks.
fn stretches<'a>(text: &'a str, breaks: &[char]) -> Vec<&'a str> {
    text.split(breaks).map(str::trim_ascii).filter(|line| !line.is_empty()).collect()
}

/// Each line is set against the one most like it, and all start near the subtlest difference.
fn mark(row: &[&str]) -> Vec<Vec<String>> {
    let words = Vec::from_iter(row.iter().map(|it| Vec::from_iter(it.split_ascii_whitespace())));
    let nearest = |own: usize| {
        let distance = |other: usize| {
            let unlike = row[own].chars().zip(row[other].chars()).filter(|(a, b)| a != b).count();
            unlike + row[own].chars().count().abs_diff(row[other].chars().count())
        };
        (0..row.len()).filter(|&it| row[it] != row[own]).map(|it| (distance(it), it)).min()
    };
    let nearest = Vec::from_iter((0..row.len()).map(nearest));
    let closest = (0..row.len()).min_by_key(|&at| nearest[at].map(|it| it.0)).unwrap_or(0);
    let (own, rival) = (&words[closest], nearest[closest].map(|it| &words[it.1]));
    let tells = |&at: &usize| match rival {
        Some(rival) => rival.get(at) != Some(&own[at]),
        None => own[at].contains(is_telling),
    };
    let first = (0..own.len()).find(tells).unwrap_or(own.len().saturating_sub(1));
    // A script without spaces has one long word.
    let alike = match (own.get(first), rival.and_then(|it| it.get(first))) {
        (Some(a), Some(b)) => a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };
    let cut = alike.saturating_sub(LEAD_CHARACTERS);
    let lead = own[..first].iter().rev().take(if cut > 0 { 0 } else { LEAD_WORDS });
    let start = first - lead.take_while(|word| word.chars().count() <= LEAD_CHARACTERS).count();
    let window = |at: usize| {
        let shown = words[at].iter().skip(start).take(LINE_CHARACTERS).enumerate();
        let chars = |(at, word): (usize, &&str)| {
            Vec::from_iter(
                word.chars().skip(if at == 0 { cut } else { 0 }).take(2 * LINE_CHARACTERS),
            )
        };
        Vec::from_iter(shown.map(chars))
    };
    let line = |at: usize| {
        let other = nearest[at].map(|it| window(it.1));
        parts(&window(at), other.as_deref(), start + cut > 0)
    };
    (0..row.len()).map(line).collect()
}

fn parts(words: &[Vec<char>], other: Option<&[Vec<char>]>, is_cut: bool) -> Vec<String> {
    let mut characters = Vec::from_iter(is_cut.then_some(('…', false)));
    for (at, word) in words.iter().enumerate() {
        let is_new = other.is_some_and(|other| !other.contains(word));
        // A word that is mostly the same has only its odd letters marked.
        let twin = other.and_then(|other| other.get(at)).filter(|twin| {
            twin.len() == word.len()
                && 2 * twin.iter().zip(word).filter(|(a, b)| a != b).count() <= word.len()
        });
        characters.extend((at > 0).then_some((' ', false)));
        characters.extend(word.iter().enumerate().map(|(place, &character)| {
            let differs = twin.map_or(is_new, |twin| twin[place] != character);
            let stands_out = match other {
                Some(_) => character == char::REPLACEMENT_CHARACTER,
                None => is_telling(character),
            };
            (character, differs || stands_out)
        }));
    }
    for at in 1..characters.len().saturating_sub(1) {
        characters[at].1 |= characters[at].0 == ' ' && characters[at - 1].1 && characters[at + 1].1;
    }
    if characters.len() > LINE_CHARACTERS {
        characters.splice(LINE_CHARACTERS.., [('…', false)]);
    }
    let mut parts = Vec::from_iter(characters.first().is_none_or(|it| it.1).then(String::new));
    let runs = characters.chunk_by(|a, b| a.1 == b.1);
    parts.extend(runs.map(|run| String::from_iter(run.iter().map(|it| it.0))));
    parts
}

/// By most of its letters, as the first may be those of a name or a tag.
pub(super) fn direction(text: &str) -> &'static str {
    let is_leftward = |c: &char| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}');
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    if 3 * letters().filter(is_leftward).count() > letters().count() { "rtl" } else { "ltr" }
}

/// The first lines that are not ASCII, each from the start of a word.
pub(super) fn non_ascii_start(body: &[u8]) -> Vec<u8> {
    let lines = body.split(|&byte| BREAKS.contains(&char::from(byte))).filter_map(|line| {
        let first = line.iter().position(|byte| !byte.is_ascii())?;
        let line = &line[first.saturating_sub(LEAD_CHARACTERS)..];
        Some(line[..line.len().min(PREVIEW_BYTES)].trim_ascii())
    });
    Vec::from_iter(lines.take(MOST_LINES)).join(&b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(texts: &[&str]) -> Vec<String> {
        let lines = |lines: &Vec<Vec<String>>| Vec::from_iter(lines.iter().map(|it| it.join("|")));
        differing(texts, Kind::Html).iter().map(|it| lines(it).join("\n")).collect()
    }

    #[test]
    fn only_the_lines_that_differ_are_shown_with_their_odd_letters_marked() {
        let texts = ["<p>Café<p>Naše <b>škola</b>", "<p>Café<p>Na¹e <b>¹kola</b>"];
        assert_eq!(shown(&texts), ["Na|š|e |š|kola", "Na|¹|e |¹|kola"]);
    }

    #[test]
    fn a_difference_that_no_reader_sees_is_found_in_the_source() {
        assert_eq!(shown(&["<p>a<img alt=€>", "<p>a<img alt=¤>"]), ["img alt=|€", "img alt=|¤"]);
    }

    #[test]
    fn a_line_that_one_text_lacks_does_not_shift_the_others() {
        let texts = ["<p>\u{3000}<p>Top<p>前", "<p>\u{81}@<p>Top<p>‘O"];
        assert!(shown(&texts).iter().all(|it| !it.contains("Top") && it.lines().count() == 2));
    }

    #[test]
    fn a_text_without_a_rival_shows_what_is_not_ascii() {
        assert_eq!(shown(&["<p>a\u{A0}b<p>reünie"]), ["re|ü|nie"]);
    }

    #[test]
    fn every_pair_is_told_apart() {
        let many = "<p>á1<p>á2<p>á3<p>á4";
        let texts = [format!("{many}<p>š"), format!("{many}<p>¹"), many.replace('á', "б") + "<p>№"];
        let shown = shown(&texts.each_ref().map(String::as_str));
        assert!(shown[0].contains('š') && shown[1].contains('¹'), "{shown:?}");
    }

    #[test]
    fn a_difference_deep_in_a_long_line_is_in_view() {
        for filler in ["word ", "字"] {
            let texts = ["€", "¤"].map(|it| format!("{0}{it}{0}", filler.repeat(5000)));
            let shown = shown(&texts.each_ref().map(String::as_str));
            assert!(shown[0].contains("|€|") && shown[0].chars().count() < 130, "{shown:?}");
        }
    }

    #[test]
    fn any_texts_give_each_as_many_lines() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let count = random.usize(..4);
            let mut text = || {
                let length = random.usize(..30);
                String::from_iter(
                    (0..length)
                        .filter_map(|_| random.choice(['a', 'b', ' ', '\n', '<', '>', 'é', '字'])),
                )
            };
            let texts = Vec::from_iter((0..count).map(|_| text()));
            let lines = differing(&Vec::from_iter(texts.iter().map(String::as_str)), Kind::Html);
            assert!(lines.len() == count && lines.iter().all(|it| it.len() == lines[0].len()));
        }
    }

    #[test]
    fn a_line_runs_the_way_of_most_of_its_letters() {
        assert_eq!(direction("PDF ברוכים הבאים"), "rtl");
        assert_eq!(direction("א is the first letter"), "ltr");
    }
}
