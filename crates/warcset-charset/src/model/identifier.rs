//! Names the language of some passages: by their script, and within a script by its profiles.

use super::{
    Cost,
    profiles::{Scores, candidates},
    script::Script,
    token::{Token, is_zero_width},
    weights::Weight,
};
use std::ops::ControlFlow;
use strum::VariantArray;

// Text is measured in the UTF-8 bytes of its letters. So a Han character counts as three Latin
// letters, and other scripts count for more than Latin, which pages in any language have some of.

/// With less text than some five words, no language is named.
const LEAST_TEXT: u32 = 24;
/// The leader is safe after about five lines, if it is this far ahead.
const SAFE_TEXT: u32 = 240;
/// More text than this seldom changes a close race.
const MOST_TEXT: u32 = 800;
/// Han characters are Japanese or Korean if there is kana or hangul for one in this many of them.
const HAN_PER_NATIVE: u32 = 8;

pub(crate) struct Identifier {
    /// The amount of text in each script.
    amounts: [u32; Script::VARIANTS.len()],
    /// That of the word being read.
    script: Option<Script>,
    /// Whether there was a point that Hebrew has and Yiddish does not.
    is_pointed: bool,
    latin: Scores,
    other: Scores,
}

impl Default for Identifier {
    fn default() -> Self {
        Self {
            amounts: [0; _],
            script: None,
            is_pointed: false,
            latin: Scores::new(true),
            other: Scores::new(false),
        }
    }
}

impl Identifier {
    #[inline(always)]
    pub fn push(&mut self, character: char) {
        match character {
            // The commonest cases need no table.
            'a'..='z' if self.script == Some(Script::Latn) => {
                self.amounts[Script::Latn as usize] += 1;
                self.latin.push(character);
            }
            'а'..='я' if self.script == Some(Script::Cyrl) => {
                self.amounts[Script::Cyrl as usize] += 2;
                self.other.push(character);
            }
            ' ' => self.end_word(),
            // windows-1258 writes Vietnamese tones as marks of their own.
            '\u{300}'..='\u{323}' => self.scores().into_iter().for_each(|s| s.combine(character)),
            // The profiles are of text without its vowels, but Yiddish spells with a few points.
            '\u{64B}'..='\u{652}' => {}
            '\u{5B0}'..='\u{5B3}' | '\u{5B5}' | '\u{5B6}' | '\u{5BB}' | '\u{5C1}' => {
                self.is_pointed = true
            }
            '\u{591}'..='\u{5BD}' | '\u{5C2}' if self.is_pointed => {}
            _ => self.push_any(character),
        }
    }

    fn push_any(&mut self, character: char) {
        let Token::Letter { letter, .. } = Token::of(character) else {
            let is_in_word = character == '\u{AD}'
                || (is_zero_width(character)
                    && matches!(self.script, Some(Script::Deva | Script::Beng)));
            if !is_in_word {
                self.end_word();
            }
            return;
        };
        if let Some(script) = Script::of(letter) {
            if self.script != Some(script) {
                self.end_word();
                self.script = Some(script);
            }
            self.amounts[script as usize] += letter.len_utf8() as u32;
        }
        if let Some(scores) = self.scores() {
            scores.push(letter);
        }
    }

    /// Those of the word's script, if it has several languages.
    #[inline(always)]
    fn scores(&mut self) -> Option<&mut Scores> {
        match self.script? {
            Script::Latn => Some(&mut self.latin),
            script => needs_profiles(script).then_some(&mut self.other),
        }
    }

    #[inline(always)]
    fn end_word(&mut self) {
        if let Some(scores) = self.scores() {
            scores.end_word();
        }
        self.script = None;
    }

    /// Breaks when more passages would not change the answer.
    pub fn end_passage(&mut self) -> ControlFlow<()> {
        self.end_word();
        self.latin.end_passage();
        self.other.end_passage();
        let total: u32 = self.amounts.iter().sum();
        let is_safe = || {
            let (script, amount) = self.main_script();
            3 * amount >= 2 * total
                && self.best(script).is_some_and(|best| best.1 >= Weight::SafeLead.cost())
        };
        match total >= MOST_TEXT || (total >= SAFE_TEXT && is_safe()) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    /// The primary subtag.
    pub fn language(&self) -> Option<&'static str> {
        let (script, amount) = self.main_script();
        self.best(script).filter(|_| amount >= LEAST_TEXT).map(|best| best.0)
    }

    fn main_script(&self) -> (Script, u32) {
        let mut amounts = self.amounts;
        let [han, kana, hangul] = [Script::Hani, Script::Jpan, Script::Kore].map(|s| s as usize);
        let native = if amounts[kana] >= amounts[hangul] { kana } else { hangul };
        if amounts[native] * HAN_PER_NATIVE >= amounts[han] {
            amounts[native] += std::mem::take(&mut amounts[han]);
        }
        let scripts = Script::VARIANTS.iter().copied().zip(amounts);
        scripts.max_by_key(|script| script.1).unwrap_or_default()
    }

    /// The language that fits a script's text best, if any fits, and its lead.
    fn best(&self, script: Script) -> Option<(&'static str, Cost)> {
        let scores = match script {
            Script::Latn => &self.latin,
            _ if needs_profiles(script) => &self.other,
            _ => return candidates(script).first().map(|only| (only.subtag, Cost::MAX)),
        };
        let leader = scores.leader(candidates(script))?;
        (leader.cost_per_feature <= Weight::DearestFeature.cost())
            .then_some((leader.subtag, leader.lead))
    }
}

/// Whether several of the model's languages are written in a script.
#[inline(always)]
fn needs_profiles(script: Script) -> bool {
    use Script::*;
    matches!(script, Latn | Cyrl | Hebr | Arab | Deva | Beng)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_scripts_with_several_languages_need_profiles() {
        for &script in Script::VARIANTS {
            let all = candidates(script);
            let has_several = all.iter().any(|other| other.subtag != all[0].subtag);
            assert_eq!(needs_profiles(script), has_several, "{script:?}");
        }
    }
}
