//! Puts the pieces that glyphs draw into Unicode's order, a syllable at a time.

use super::scripts::{Script, Syllable};

pub(super) const ZWJ: char = '\u{200D}';
pub(super) const ZERO_WIDTH_SPACE: char = '\u{200B}';
/// No syllable has more signs or a longer cluster, in bytes. The limits keep the time linear.
const MOST_SIGNS: usize = 8;
const LONGEST_CLUSTER: usize = 64;

/// Preeti draws these by adding a hook to another letter.
const HOOKED: [(&str, &str); 5] = [("त्र", "क्र"), ("त्त", "क्त"), ("प", "फ"), ("भ", "झ"), ("उ", "ऊ")];

/// One thing that a glyph draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece {
    Letter(char),
    /// A consonant under or after the last, with whether Unicode writes a joiner before it.
    Subjoined(char, bool),
    /// The virama of a half form, which the next letter completes. Again with a joiner or not.
    Half(bool),
    PreBaseSign(char),
    PreBaseSubjoined,
    Sign(char),
    Nukta(char),
    Joiner,
    /// A ra, or Myanmar's nga, that is drawn after the cluster that it begins.
    Reph,
    Hook,
    /// A hyphen that has no width, put inside words so that lines can break there.
    Filler,
    /// A zero-width space. Keyboards put it anywhere, but it may only stand between syllables.
    LineBreak,
    Other(char),
}

pub(super) struct Writer<'a> {
    script: &'static Script,
    syllable: Syllable,
    output: &'a mut String,
    /// The pieces that no well-formed text has where they stood.
    faults: u32,
    /// Whether the last piece was a zero-width space after a letter.
    may_break: bool,
}

impl<'a> Writer<'a> {
    pub fn new(script: &'static Script, output: &'a mut String) -> Self {
        Self { script, syllable: Syllable::default(), output, faults: 0, may_break: false }
    }

    pub fn push(&mut self, piece: Piece) {
        let Syllable { cluster, signs, half, .. } = &self.syllable;
        let has_base = !cluster.is_empty();
        let ends_syllable = match piece {
            Piece::Letter(_) => has_base && half.is_none(),
            Piece::PreBaseSign(_) | Piece::PreBaseSubjoined => has_base,
            Piece::Other(_) => true,
            _ => false,
        };
        if ends_syllable || signs.len() >= MOST_SIGNS || cluster.len() >= LONGEST_CLUSTER {
            self.flush();
        }
        if std::mem::take(&mut self.may_break) && ends_syllable {
            self.output.push(ZERO_WIDTH_SPACE);
        }
        let (script, syllable) = (self.script, &mut self.syllable);
        let end = syllable.half.unwrap_or(syllable.cluster.len());
        match piece {
            Piece::Letter(letter) => {
                (syllable.last_letter, syllable.half) = (syllable.cluster.len(), None);
                syllable.cluster.push(letter);
            }
            Piece::PreBaseSign(sign) => syllable.signs.push(sign),
            Piece::PreBaseSubjoined => syllable.has_pre_base_subjoined = true,
            Piece::Other(character) => self.output.push(character),
            Piece::LineBreak if has_base => self.may_break = true,
            Piece::LineBreak if syllable.signs.is_empty() => self.output.push(ZERO_WIDTH_SPACE),
            Piece::LineBreak => {}
            Piece::Filler if has_base => {}
            Piece::Filler => self.push(Piece::Other('-')),
            // The fonts have one glyph for visarga and the colon.
            Piece::Sign('ः' | 'ঃ') if !has_base => self.push(Piece::Other(':')),
            Piece::Sign('ៈ') if !has_base => self.push(Piece::Other('៖')),
            _ if syllable.cluster.is_empty() => self.push_without_base(piece),
            Piece::Subjoined(letter, has_joiner) => {
                // Where a stem completes a half form, it may still come.
                let stays_half = syllable.half.take().is_some() && script.stem.is_some();
                syllable.cluster.truncate(end);
                syllable.cluster.push(script.virama);
                syllable.cluster.extend(has_joiner.then_some(ZWJ).into_iter().chain([letter]));
                if stays_half {
                    self.push(Piece::Half(false));
                }
            }
            Piece::Half(has_joiner) => {
                self.faults += u32::from(syllable.half.replace(end).is_some());
                syllable.cluster.truncate(end);
                syllable.cluster.push(script.virama);
                syllable.cluster.extend(has_joiner.then_some(ZWJ));
            }
            Piece::Sign(sign) if Some(sign) == script.stem && syllable.half.is_some() => {
                syllable.half = None;
                syllable.cluster.truncate(end);
            }
            // Khmer's shifters may be typed before a subjoined letter, and Unicode allows it.
            Piece::Sign(sign @ ('៉' | '៊')) if !syllable.has_pre_base_subjoined => {
                syllable.cluster.push(sign);
            }
            Piece::Sign(sign) => syllable.signs.push(sign),
            Piece::Nukta(nukta) => {
                let letter = syllable.cluster[syllable.last_letter..].chars().next();
                let at = syllable.last_letter + letter.map_or(0, char::len_utf8);
                syllable.cluster.insert(at, nukta);
                syllable.half = syllable.half.map(|half| half + nukta.len_utf8());
            }
            Piece::Joiner => syllable.cluster.push(ZWJ),
            Piece::Reph => syllable.has_reph = true,
            Piece::Hook => {
                let start = syllable.last_letter;
                match HOOKED.iter().find(|pair| syllable.cluster[start..].starts_with(pair.0)) {
                    Some((from, to)) => {
                        syllable.cluster.replace_range(start..start + from.len(), to)
                    }
                    None => self.faults += 1,
                }
            }
        }
    }

    /// A dependent piece before any letter: a fault, unless it is part of a pre-base glyph.
    fn push_without_base(&mut self, piece: Piece) {
        let syllable = &mut self.syllable;
        self.faults += u32::from(syllable.signs.is_empty() || self.script.stem.is_none());
        match piece {
            Piece::Reph => syllable.has_reph = true,
            Piece::Sign(sign) | Piece::Nukta(sign) => syllable.signs.push(sign),
            Piece::Half(_) => self.output.push(self.script.virama),
            Piece::Subjoined(letter, _) => self.output.extend([self.script.virama, letter]),
            _ => {}
        }
    }

    fn flush(&mut self) {
        let (script, syllable, output) = (self.script, &mut self.syllable, &mut *self.output);
        (script.adjust)(syllable, output);
        self.faults += u32::from(syllable.cluster.is_empty() && !syllable.signs.is_empty());
        if std::mem::take(&mut syllable.has_reph) {
            output.push_str(script.reph);
        }
        output.push_str(&syllable.cluster);
        if std::mem::take(&mut syllable.has_pre_base_subjoined) {
            output.push(script.virama);
            output.extend(script.pre_base_subjoined);
        }
        syllable.signs.sort_by_key(|&sign| script.rank(sign));
        for sign in syllable.signs.drain(..) {
            let last = output.chars().next_back().unwrap_or_default();
            match script.compose(last, sign) {
                Some(composed) => _ = (output.pop(), output.push(composed)),
                None if last == sign && script.hides_repeats => self.faults += 1,
                None => output.push(sign),
            }
        }
        syllable.cluster.clear();
        syllable.half = None;
    }

    /// Writes the last syllable, and gives the number of faults.
    pub fn finish(mut self) -> u32 {
        self.flush();
        self.output.extend(self.may_break.then_some(ZERO_WIDTH_SPACE));
        self.faults
    }
}
