//! Which non-ASCII bytes a body holds. That settles whether two single-byte encodings differ on it.

use crate::{Charset, bytes::vector};
use smallvec::SmallVec;

pub(crate) struct Bytes {
    counts: [u32; 128],
    /// The non-ASCII bytes that occur.
    pub(super) present: SmallVec<[u8; 128]>,
}

impl Bytes {
    pub fn of(body: &[u8]) -> Self {
        let counts = vector::histogram(Charset::UTF_8.without_bom(body));
        Self {
            present: (0x80..=0xFF).filter(|&byte| counts[usize::from(byte & 0x7F)] > 0).collect(),
            counts,
        }
    }

    pub fn has(&self, byte: u8) -> bool {
        self.count(byte) > 0
    }

    pub(super) fn count(&self, byte: u8) -> u32 {
        self.counts[usize::from(byte & 0x7F)]
    }

    /// The bytes that two single-byte encodings read differently. `None` for other encodings.
    pub(super) fn differences(&self, a: Charset, b: Charset) -> Option<impl Iterator<Item = u8>> {
        let (a, b) = (a.single_bytes()?, b.single_bytes()?);
        Some(
            self.present
                .iter()
                .copied()
                .filter(|&byte| a[usize::from(byte)] != b[usize::from(byte)]),
        )
    }

    /// Whether a text that one encoding gave can stand for the other's. Some that [`agree`] put
    /// letters at ASCII's controls.
    ///
    /// [`agree`]: Self::agree
    pub fn agree_exactly(&self, a: Charset, b: Charset) -> bool {
        let ascii = |charset: Charset| charset.single_bytes().map(|map| &map[..0x80]);
        a == b || (self.agree(a, b) && ascii(a) == ascii(b))
    }

    /// Whether two encodings give the same text, as far as the non-ASCII bytes tell.
    pub fn agree(&self, a: Charset, b: Charset) -> bool {
        let is_gbk = |charset| matches!(charset, Charset::GBK | Charset::GB18030);
        let share_ascii = |c: Charset| {
            !c.is_font_scoped() && c.single_bytes().is_some_and(|map| map[0x41] == 'A')
        };
        a == b
            || (is_gbk(a) && is_gbk(b))
            || (self.differences(a, b).is_some_and(|mut bytes| bytes.next().is_none())
                && share_ascii(a)
                && share_ascii(b))
    }
}
