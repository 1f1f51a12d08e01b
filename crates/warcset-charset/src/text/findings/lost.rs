//! Text that a wrong decoder had turned into U+FFFD before it was archived.

use memchr::memmem::Finder;
use std::sync::LazyLock;

/// Fewer may be stray bytes.
const FEWEST: usize = 4;
/// They are at least one in so many of the non-ASCII characters.
const CHARACTERS_FOR_ONE: usize = 4;

static REPLACEMENT: LazyLock<Finder> = LazyLock::new(|| Finder::new("\u{FFFD}"));
/// Its bytes, read as windows-1252 and saved so.
static MISREAD: LazyLock<Finder> = LazyLock::new(|| Finder::new("ï¿½"));

/// `non_ascii` has at least the decoded text's non-ASCII characters. Where a decoder may have put
/// its own U+FFFD among them, the body's are counted.
pub(super) fn is_lost(body: &[u8], non_ascii: &str, is_utf8: bool) -> bool {
    let stored = if is_utf8 { non_ascii.as_bytes() } else { body };
    // Both forms have this byte.
    if memchr::memchr_iter(0xBD, stored).nth(FEWEST - 1).is_none() {
        return false;
    }
    let misread = if is_utf8 { MISREAD.find_iter(stored).count() } else { 0 };
    let stored = REPLACEMENT.find_iter(stored).count();
    let lost = stored + misread;
    let characters = || non_ascii.chars().filter(|c| !c.is_ascii()).count() - 2 * misread;
    lost >= FEWEST && lost * CHARACTERS_FOR_ONE >= characters()
}
