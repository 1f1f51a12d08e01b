//! The flags that tell what other captures, or a curator, say of a capture, each with its meaning.

use warcset_archive::Oddity;
use warcset_charset::Finding;

/// On a capture that could not be linked to the rest of its scope.
pub const LINKS_OVER_LIMIT: (&str, &str) = (
    "links_over_limit",
    "The input, or in a merge the site, has more pages, links or sites than can be held, so this \
     capture was decided without all of them. Where a link could decide it, `browser_is_right` \
     is null.",
);

/// On a row that a merge could not finish.
pub const ARCHIVE_UNREACHABLE: (&str, &str) = (
    "archive_unreachable",
    "A merge needed to read this record, its original or a page of its site, and that archive was \
     out of reach or had changed. The row keeps the answer that it had.",
);

/// On a revisit that a merge could not resolve.
pub const REVISIT_UNRESOLVED: (&str, &str) =
    ("revisit_unresolved", "A merge found no capture that has this revisit's payload.");

/// On a script whose page loads it as a module.
pub const LOADED_AS_MODULE: (&str, &str) = (
    "loaded_as_module",
    "Its referrer loads this script as a module, which a browser reads as UTF-8 whatever it declares.",
);

/// On a capture that an overrides file leaves as it is.
pub const KEPT: (&str, &str) =
    ("kept", "An overrides row says `keep`, so this capture gets no repair and no fix.");

/// The name and meaning of each of these flags.
pub const SCOPE_FLAGS: &[(&str, &str)] =
    &[LINKS_OVER_LIMIT, ARCHIVE_UNREACHABLE, REVISIT_UNRESOLVED, LOADED_AS_MODULE, KEPT];

/// What a value of `flags` means. Empty for one that this version does not know.
pub fn flag_meaning(flag: &str) -> String {
    let finding = Finding::ALL.iter().find(|it| it.name() == flag).map(|it| it.description());
    let oddity = Oddity::ALL.iter().find(|it| it.name() == flag).map(|it| it.description());
    let other = oddity.or(SCOPE_FLAGS.iter().find(|it| it.0 == flag).map(|it| it.1));
    finding.or(other.map(|text| text.replace('\n', " "))).unwrap_or_default()
}
