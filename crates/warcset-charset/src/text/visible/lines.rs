//! Joins pieces of text into lines, and collapses their white space.

use crate::markup::reference::Reference;

/// What must come before the next text. Of several the widest counts, but each cell keeps its tab.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    Space,
    /// The start of a cell: a tab, unless it is its row's first.
    Cell,
    Line,
    RowStart,
    RowEnd,
}

/// Which character references a piece of text has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum References {
    None,
    /// Only those that end in a semicolon.
    Xml,
    Html,
}

impl References {
    pub fn after_ampersand(self, rest: &[u8]) -> Option<Reference> {
        match self {
            Self::None => None,
            Self::Xml => Reference::after_ampersand(rest).filter(|r| rest[r.length - 1] == b';'),
            Self::Html => Reference::after_ampersand(rest),
        }
    }
}

#[derive(Default)]
pub(super) struct Lines {
    text: String,
    line_start: usize,
    // What is due before the next text.
    needs_space: bool,
    needs_line: bool,
    tabs: usize,
    is_after_cell: bool,
}

impl Lines {
    #[inline]
    pub fn separate(&mut self, gap: Gap) {
        match gap {
            Gap::None => (),
            Gap::Space => self.needs_space = true,
            Gap::Cell => self.tabs += usize::from(std::mem::replace(&mut self.is_after_cell, true)),
            Gap::Line => (self.needs_line, self.tabs) = (true, 0),
            Gap::RowStart | Gap::RowEnd => {
                if gap == Gap::RowEnd && !self.needs_line && self.tabs > 0 {
                    self.close_gap();
                }
                // A row that has ended was in a cell, or comes before another row.
                (self.needs_line, self.tabs, self.is_after_cell) = (true, 0, gap == Gap::RowEnd);
            }
        }
    }

    /// Adds text, whose white space is collapsed unless it `is_preformatted`.
    pub fn push(&mut self, mut text: &str, references: References, is_preformatted: bool) {
        loop {
            if !is_preformatted && text.as_bytes().first().is_some_and(u8::is_ascii_whitespace) {
                text = text.trim_ascii_start();
                self.separate(Gap::Space);
            }
            let plain;
            (plain, text) = text.split_at(plain_length(text.as_bytes()));
            if !plain.is_empty() {
                self.close_gap();
                self.text.push_str(plain);
            }
            let [special, rest @ ..] = text.as_bytes() else { return };
            let mut length = 1;
            match special {
                b'&' if let Some(reference) = references.after_ampersand(rest) => {
                    self.push_character(reference.first, is_preformatted);
                    self.text.extend(reference.second);
                    length += reference.length;
                }
                b'\r' if rest.starts_with(b"\n") => (),
                b'\r' => self.push_character('\n', is_preformatted),
                0 => (),
                _ => self.push_character(char::from(*special), is_preformatted),
            }
            text = &text[length..];
        }
    }

    fn push_character(&mut self, character: char, is_preformatted: bool) {
        if character.is_ascii_whitespace() && !is_preformatted {
            return self.separate(Gap::Space);
        }
        self.close_gap();
        self.text.push(character);
        if character == '\n' {
            self.line_start = self.text.len();
        }
    }

    fn close_gap(&mut self) {
        let needs_space = std::mem::take(&mut self.needs_space);
        if std::mem::take(&mut self.needs_line) {
            self.drop_blank_line();
            if self.line_start < self.text.len() {
                self.text.push('\n');
                self.line_start = self.text.len();
            }
        }
        if self.tabs > 0 {
            self.text.extend(std::iter::repeat_n('\t', std::mem::take(&mut self.tabs)));
        } else if needs_space && self.line_start < self.text.len() {
            self.text.push(' ');
        }
    }

    /// Pages make room with blocks that hold only a no-break space.
    fn drop_blank_line(&mut self) {
        if self.text[self.line_start..].chars().all(char::is_whitespace) {
            self.text.truncate(self.line_start);
        }
    }

    pub fn finish(mut self) -> String {
        self.drop_blank_line();
        self.text.truncate(self.text.trim_end_matches('\n').len());
        self.text
    }
}

/// How many bytes can be copied as they are: words, and single spaces between them.
fn plain_length(bytes: &[u8]) -> usize {
    const STEP: usize = 16;
    let stops = |byte: u8, next: u8| {
        (byte < b' ') | (byte == b'&') | ((byte == b' ') & ((next <= b' ') | (next == b'&')))
    };
    let mut at = 0;
    // Without an early exit, the compiler tests a whole step with one vector.
    while let Some(step) = bytes[at..].first_chunk::<{ STEP + 1 }>()
        && !(0..STEP).fold(false, |any, i| any | stops(step[i], step[i + 1]))
    {
        at += STEP;
    }
    while at < bytes.len() && !stops(bytes[at], bytes.get(at + 1).copied().unwrap_or(0)) {
        at += 1;
    }
    at
}
