//! Picks the line of a text that shows how its decodings differ.

const BREAKS: [char; 4] = ['\n', '\r', '<', '>'];
const LINE_CHARACTERS: usize = 60;
/// How much of a line stands before the point where the decodings part.
const LEAD_CHARACTERS: usize = 20;

/// A line that can be found again in another decoding. Characters cannot be counted, as decodings
/// differ in their number, so it is the nth stretch between line ends and angle brackets.
pub(super) struct Excerpt {
    stretch: usize,
    skipped: usize,
}

impl Excerpt {
    /// Where `text` first differs from `rival`, or else is first not ASCII.
    pub fn of(text: &str, rival: Option<&str>) -> Self {
        let differs = rival.and_then(|rival| {
            text.char_indices().zip(rival.chars()).find(|((_, a), b)| a != b).map(|found| found.0.0)
        });
        let first_word = || {
            let mut is_in_tag = false;
            text.find(|c: char| {
                is_in_tag = c == '<' || (is_in_tag && c != '>');
                !is_in_tag && c.is_alphanumeric()
            })
        };
        let at = differs.or_else(|| text.find(|c: char| !c.is_ascii())).or_else(first_word);
        let before = &text[..at.unwrap_or(0)];
        let lead = before.rsplit(BREAKS).next().unwrap_or_default().chars().count();
        Self {
            stretch: before.matches(BREAKS).count(),
            skipped: lead.saturating_sub(LEAD_CHARACTERS),
        }
    }

    pub fn line_of(&self, text: &str) -> String {
        let stretch = text.split(BREAKS).nth(self.stretch).filter(|it| !it.is_empty());
        let line = stretch.unwrap_or(text).chars().skip(self.skipped).take(LINE_CHARACTERS);
        line.collect::<String>().trim_ascii().into()
    }
}
