//! Puts what is loose in a table before that table. The pieces of a table are held back until it ends.

use super::lines::{Gap, Lines, References};

#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Gap(Gap),
    Text { text: &'a str, references: References, is_preformatted: bool },
}

/// Somewhere that pieces are added. The default is the end of the text.
#[derive(Clone, Copy, Default)]
pub(super) struct Place(u32);

pub(super) struct Order<'a> {
    lines: &'a mut Lines,
    /// A linked list from index 0. A link to 0 ends it.
    held: Vec<(Piece<'a>, usize)>,
    /// For each place, its last piece.
    ends: Vec<usize>,
}

impl<'a> Order<'a> {
    pub fn new(lines: &'a mut Lines) -> Self {
        Self { lines, held: Vec::new(), ends: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, place: Place, piece: Piece<'a>) {
        if self.ends.is_empty() { self.write(piece) } else { self.hold(place, piece) }
    }

    fn hold(&mut self, place: Place, piece: Piece<'a>) {
        let end = &mut self.ends[place.0 as usize];
        let added = self.held.len();
        let next = std::mem::replace(&mut self.held[*end].1, added);
        self.held.push((piece, next));
        *end = added;
    }

    #[inline]
    pub fn separate(&mut self, place: Place, gap: Gap) {
        if gap != Gap::None {
            self.add(place, Piece::Gap(gap));
        }
    }

    /// A new place, before the table that starts now at `place`.
    pub fn start_table(&mut self, place: Place) -> Place {
        if self.ends.is_empty() {
            self.held.push((Piece::Gap(Gap::None), 0));
            self.ends.push(0);
        }
        self.ends.push(self.ends[place.0 as usize]);
        self.add(place, Piece::Gap(Gap::None));
        Place(self.ends.len() as u32 - 1)
    }

    /// Takes what `start_table` gave.
    pub fn end_table(&mut self, before: Place) {
        if before.0 == 1 {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let mut at = self.held.first().map_or(0, |first| first.1);
        while at != 0 {
            let piece;
            (piece, at) = self.held[at];
            self.write(piece);
        }
        self.held.clear();
        self.ends.clear();
    }

    #[inline(always)]
    fn write(&mut self, piece: Piece) {
        match piece {
            Piece::Gap(gap) => self.lines.separate(gap),
            Piece::Text { text, references, is_preformatted } => {
                self.lines.push(text, references, is_preformatted);
            }
        }
    }
}
