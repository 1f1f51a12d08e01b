//! One pass over a line, which tells whether any chain is worth the model's time.

use super::weights::Weight;
use super::{
    characters::{Character, LanguageSet},
    code_pages::{CodePage, CodePageSet, DOUBLE_BYTE, ISO_8859_1, WINDOWS_1252, members},
};
use crate::model::Cost;
use std::ops::Range;

pub(super) const WESTERN: CodePageSet = 1 << WINDOWS_1252 | 1 << ISO_8859_1;
/// This many bytes of a run show whether it looks better as UTF-8.
const SAMPLE: usize = 12;

pub(super) struct Survey {
    /// The code pages in which some of it is UTF-8.
    pub utf8_in: CodePageSet,
    /// The single-byte ones in which all of it is.
    pub whole_in: CodePageSet,
    /// The languages that write all its letters.
    pub languages: LanguageSet,
    pub has_rare_symbol: bool,
    pub has_control: bool,
    /// Whether some code page has one of its letters.
    pub has_legacy_letter: bool,
    /// What its non-ASCII characters cost out of context, how many they are, and their longest run.
    pub cost: Cost,
    pub count: Cost,
    pub longest_run: Cost,
}

/// UTF-8's grammar, run in all single-byte code pages at once.
struct Automaton {
    /// Where all so far is whole sequences.
    whole: CodePageSet,
    /// Where one, two and three more trail bytes are due.
    due: [CodePageSet; 3],
}

impl Automaton {
    const START: Self = Self { whole: CodePageSet::MAX, due: [0; 3] };

    /// In the code pages of `anywhere`, a sequence may start after anything.
    #[inline]
    fn step(&mut self, character: &Character, anywhere: CodePageSet) {
        let (roles, ready, [one, two, three]) = (character.roles, self.whole | anywhere, self.due);
        self.whole = one & roles.trail;
        self.due = [
            (two & roles.trail) | (ready & roles.leads[0]),
            (three & roles.trail) | (ready & roles.leads[1]),
            ready & roles.leads[2],
        ];
    }
}

impl Survey {
    pub fn of(line: &str) -> Self {
        let mut survey = Self {
            utf8_in: 0,
            whole_in: !0,
            languages: !0,
            has_rare_symbol: false,
            has_control: false,
            has_legacy_letter: false,
            cost: 0,
            count: 0,
            longest_run: 0,
        };
        for run in non_ascii_runs(line) {
            survey.add(line, run);
        }
        survey
    }

    fn add(&mut self, line: &str, range: Range<usize>) {
        let run = &line[range.clone()];
        let (mut automaton, mut once, mut twice) = (Automaton::START, 0, 0);
        let count_before = self.count;
        for character in run.chars() {
            let known = Character::of(character);
            (self.cost, self.count) = (self.cost + known.cost, self.count + 1);
            self.has_legacy_letter |=
                known.is_letter & ((known.roles.present != 0) | (character >= '\u{2E80}'));
            automaton.step(known, WESTERN);
            twice |= once & automaton.whole;
            once |= automaton.whole;
            self.languages &= known.languages;
            self.has_rare_symbol |= !known.is_letter & (known.cost >= Weight::RareSymbol.cost());
            self.has_control |= character < '\u{A0}';
        }
        self.longest_run = self.longest_run.max(self.count - count_before);
        self.whole_in &= automaton.whole;
        self.utf8_in |= once & WESTERN;
        if (automaton.due[0] | automaton.due[1]) & WESTERN != 0 && has_lost_its_end(line, range) {
            self.utf8_in |= WESTERN;
        }
        let is_ideographic = run.as_bytes()[0] >= 0xE4;
        let double_byte = if is_ideographic { &DOUBLE_BYTE[..] } else { &[] };
        let single_byte = (automaton.whole | twice) & !self.utf8_in;
        if single_byte != 0 || is_ideographic {
            for page in members(single_byte).chain(double_byte.iter().copied()) {
                self.utf8_in |= CodePageSet::from(looks_better(run, page)) << page.index;
            }
        }
    }
}

/// Whether a run ends as the commonest sequences do in windows-1252 when they lose a byte.
fn has_lost_its_end(line: &str, run: Range<usize>) -> bool {
    let (before, after) = line.split_at(run.end);
    before.ends_with('Ã')
        || before.ends_with("â€")
        || (before.ends_with('Â') && after.starts_with(' '))
        || (before.ends_with('â') && after.starts_with("??"))
        || (before.ends_with('â') && after.starts_with('"') && after[1..].starts_with('¢'))
}

/// Whether the start of a run is UTF-8 in `page`, and commoner characters that way.
fn looks_better(run: &str, page: &CodePage) -> bool {
    let (mut bytes, mut length, mut cost) = ([0; SAMPLE + 1], 0, 0);
    let mut is_all = true;
    for character in run.chars() {
        let known = Character::of(character);
        let [high, low] = page.code(character, known.roles).to_be_bytes();
        if low == 0 || length >= SAMPLE {
            if character == char::REPLACEMENT_CHARACTER && length > 0 && !page.is_double_byte() {
                return true;
            }
            is_all = false;
            break;
        }
        if length == 0 && high != 0 && !(high >= 0xC2 && (0x80..0xC0).contains(&low)) {
            return false;
        }
        bytes[length] = high;
        length += usize::from(high != 0);
        bytes[length] = low;
        length += 1;
        cost += known.cost.min(Weight::DearestCharacter.cost());
    }
    let Some(chunk) = bytes[..length].utf8_chunks().next() else { return false };
    let text = chunk.valid();
    let new_cost: Cost =
        text.chars().map(|c| Character::of(c).cost.min(Weight::DearestCharacter.cost())).sum();
    ((is_all && text.len() == length) || text.len() >= SAMPLE / 2)
        && new_cost * (length as Cost) < cost * text.len() as Cost
}

/// As `search::non_ascii_runs`, without its cost for each call, which short runs would not repay.
pub(super) fn non_ascii_runs(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + encoding_rs::Encoding::ascii_valid_up_to(&bytes[end..]);
        end = bytes[start..].iter().position(u8::is_ascii).map_or(bytes.len(), |at| start + at);
        (start < end).then_some(start..end)
    })
}

/// Those of `pages` in which all of a run of non-ASCII characters is UTF-8.
pub(super) fn whole_in(run: &str, pages: CodePageSet) -> CodePageSet {
    let mut automaton = Automaton { whole: pages, ..Automaton::START };
    for character in run.chars() {
        automaton.step(Character::of(character), 0);
        if automaton.due.iter().fold(automaton.whole, |all, due| all | due) == 0 {
            break;
        }
    }
    automaton.whole
}
