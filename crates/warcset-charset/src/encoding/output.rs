//! Text as it is being decoded.

/// Where a decoder writes.
#[derive(Default)]
pub(crate) struct Output {
    pub text: String,
    pub errors: u64,
}

impl Output {
    /// Any other byte is malformed.
    pub(super) fn push_ascii(&mut self, byte: u8) {
        match byte {
            0..0x80 => self.text.push(byte.into()),
            _ => self.malformed(),
        }
    }

    pub(super) fn malformed(&mut self) {
        self.errors += 1;
        self.cut();
    }

    pub(super) fn cut(&mut self) {
        self.text.push(char::REPLACEMENT_CHARACTER);
    }
}
