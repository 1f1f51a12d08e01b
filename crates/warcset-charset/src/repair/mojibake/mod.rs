//! Mojibake: text that was read in the wrong encoding, and saved so.
//!
//! Damage has a cause, so the document is judged and not its lines. A look at all of it names the
//! chains of steps that could have broken it (`nominees`). Each stands `trial` against a sample,
//! in which every word that it would change speaks for it or against it. The best chain, if it is
//! proven, then takes all the words that went through it (`editor`).

mod chain;
mod characters;
mod code_pages;
mod context;
mod document;
mod editor;
mod gain;
mod legacy;
mod lost;
mod nominees;
mod path;
mod proposal;
mod scorer;
mod search;
mod seen;
mod soundness;
mod strangers;
mod survey;
mod suspicion;
mod trial;
mod utf8;
mod weights;
mod witnesses;

use super::{
    edit::Edit,
    prose::{Format, Reach},
};
use crate::Charset;
use chain::Chain;
use code_pages::CodePage;
pub(super) use code_pages::made_reversible;
use document::Document;
pub(super) use editor::RESTORE;
pub(super) use suspicion::{has_utf8_stretch, is_all_double_encoded, is_suspect};
use trial::Trial;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    All,
    /// Only misread UTF-8.
    Utf8,
    /// Only what this decoder misread, in a text that keeps its undecoded bytes.
    Bytes(Charset),
}

impl Scope {
    /// The code page that gives the body's own bytes back.
    fn page(self) -> Option<&'static CodePage> {
        match self {
            Self::Bytes(charset) => Some(CodePage::of_decoder(charset)),
            _ => None,
        }
    }

    fn allows(self, chain: Chain) -> bool {
        match self.page() {
            Some(page) => chain.wrong == page.index,
            None => self == Self::All || chain.right == Charset::UTF_8,
        }
    }
}

/// One misreading, undone.
pub(super) struct Mending {
    pub edits: Vec<Edit>,
    /// The encoding that was meant.
    pub right: Charset,
    /// The probability that they make the text better.
    pub confidence: f32,
}

pub(super) fn propose(text: &str, format: Format, scope: Scope) -> Option<Mending> {
    let reach = if scope.page().is_some() { Reach::Everything } else { Reach::Prose };
    let scope = if format == Format::Script && scope == Scope::All { Scope::Utf8 } else { scope };
    let document = Document::of(text, format, reach);
    let nominees = nominees::of(&document, scope);
    let trials = nominees.iter().filter_map(|nominee| Trial::of(&document, nominee, scope));
    let mut proven: Vec<Trial> = trials.filter(Trial::is_proven).collect();
    proven.sort_by_key(|trial| -trial.rank);
    proven.into_iter().find_map(|trial| {
        let (confidence, right) = (trial.confidence(), trial.scales.chain.right);
        let edits = editor::edits(&document, trial);
        (!edits.is_empty()).then_some(Mending { edits, right, confidence })
    })
}
