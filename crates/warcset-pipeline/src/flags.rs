//! The flags that tell of a capture's scope, each with its meaning.

/// On a capture that could not be linked to the rest of its scope.
pub const LINKS_OVER_LIMIT: (&str, &str) = (
    "links_over_limit",
    "The input, or in a merge the site, has more pages, links or sites than can be held, so this \
     capture was decided without all of them.",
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

/// The name and meaning of each of these flags.
pub const SCOPE_FLAGS: &[(&str, &str)] =
    &[LINKS_OVER_LIMIT, ARCHIVE_UNREACHABLE, REVISIT_UNRESOLVED];
