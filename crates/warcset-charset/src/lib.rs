//! Decides the character encoding of a web resource, twice: what a browser would use, and what
//! gives the text that the author meant. There is no I/O, and nothing here can fail.
//!
//! ```
//! use warcset_charset::{Resource, Settings, Verdict, analyze, declared_type};
//!
//! let body = b"<p>\xc4\xee\xe1\xf0\xee \xef\xee\xe6\xe0\xeb\xee\xe2\xe0\xf2\xfc \xed\xe0 \xf1\xe0\xe9\xf2";
//! let mut page = Resource::new(body);
//! page.content_type = Some(b"text/html; charset=ISO-8859-1");
//!
//! let text = analyze(&page, &Settings::default()).text.unwrap();
//! assert_eq!(text.browser.unwrap().charset.name(), "windows-1252");
//! assert_eq!(text.decision.charset.name(), "windows-1251");
//! assert_eq!(text.verdict, Verdict::Contradicted);
//! assert_eq!(text.decision.charset.decode(body).unwrap().text, "<p>Добро пожаловать на сайт");
//! ```

mod analysis;
mod browser;
mod data;
mod decide;
mod detector;
mod doctype;
mod encoding;
mod evidence;
mod findings;
#[cfg(feature = "fit")]
pub mod fit;
mod kind;
mod link_kind;
mod links;
mod locale;
mod markup;
mod model;
mod reference;
mod repair;
mod repaired;
mod resolver;
mod resource;
mod rules;
mod search;
mod settings;
mod source;
mod vector;
mod verdict;
mod visible;

pub use analysis::{Analysis, Text, analyze, declarations, declared_type};
pub use browser::{Choice, Step};
pub use detector::Detection;
pub use encoding::{Charset, Decoded};
pub use evidence::{Evidence, Font, Label};
pub use findings::Finding;
pub use kind::Kind;
pub use link_kind::LinkKind;
pub use links::{Link, links};
pub use locale::LocaleTable;
pub use repaired::*;
pub use resolver::{Candidate, Decision, Support};
pub use resource::{Imposed, Referrer, Resource};
pub use rules::Rules;
pub use settings::Settings;
pub use source::Source;
pub use verdict::Verdict;
pub use visible::*;
