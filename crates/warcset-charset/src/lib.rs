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
mod bytes;
mod data;
mod decide;
mod encoding;
mod evidence;
mod input;
mod markup;
mod model;
mod repair;
mod text;

#[cfg(feature = "fit")]
pub use analysis::fit;
pub use analysis::repaired::*;
pub use analysis::{Analysis, Text, analyze, declarations, declared_type};
pub use decide::author::{Candidate, Decision, Support};
pub use decide::browser::{Choice, Step};
pub use decide::detector::Detection;
pub use decide::verdict::Verdict;
pub use encoding::locale::LocaleTable;
pub use encoding::rules::Rules;
pub use encoding::{Charset, Decoded};
pub use evidence::{Evidence, Font, Label};
pub use input::kind::Kind;
pub use input::link_kind::LinkKind;
pub use input::resource::{Imposed, Referrer, Resource};
pub use input::settings::Settings;
pub use input::source::Source;
pub use text::findings::Finding;
pub use text::links::{Link, links};
pub use text::visible::*;
