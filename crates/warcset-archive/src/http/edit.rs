//! An HTTP head with its Content-Type corrected, and all else as it was.

/// What a capture without a head replays as.
const DEFAULT: &[u8] = b"HTTP/1.1 200 OK\r\n";
const TYPES: [&str; 2] = ["Content-Type", "X-Archive-Orig-Content-Type"];
/// The fields that describe the stored bytes.
const OF_THE_BODY: [&str; 8] = [
    "Content-Length",
    "Content-Encoding",
    "Transfer-Encoding",
    "Content-MD5",
    "Content-Digest",
    "Repr-Digest",
    "Digest",
    "Content-Range",
];

/// A head as a record stores it: the status line and the fields, each with its folded lines.
pub struct StoredHead<'a> {
    status_line: &'a [u8],
    fields: Vec<&'a [u8]>,
}

fn is_named(field: &[u8], name: &str) -> bool {
    let own = field.split(|&byte| byte == b':').next().unwrap_or_default();
    own.trim_ascii().eq_ignore_ascii_case(name.as_bytes())
}

impl<'a> StoredHead<'a> {
    /// Of several responses, such as a `100 Continue` and the real one, the last.
    pub fn parse(stored: Option<&'a [u8]>) -> Self {
        let stored = stored.unwrap_or(DEFAULT);
        let mut head = Self { status_line: DEFAULT, fields: Vec::new() };
        let (mut start, mut field_start, mut is_between) = (0, 0, true);
        for line in stored.split_inclusive(|&byte| byte == b'\n') {
            let end = start + line.len();
            if line.trim_ascii().is_empty() {
                is_between |= line.iter().all(|byte| b"\r\n".contains(byte));
            } else if std::mem::take(&mut is_between) {
                head = Self { status_line: line, fields: Vec::new() };
            } else if let (b' ' | b'\t', Some(field)) = (line[0], head.fields.last_mut()) {
                *field = &stored[field_start..end];
            } else {
                field_start = start;
                head.fields.push(line);
            }
            start = end;
        }
        head
    }

    /// The values of a field, as Fetch combines them.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        let named = self.fields.iter().filter(|field| is_named(field, name));
        let values = named.filter_map(|field| field.splitn(2, |&byte| byte == b':').nth(1));
        Some(Vec::from_iter(values.map(<[u8]>::trim_ascii)).join(&b", "[..]))
            .filter(|it| !it.is_empty())
    }

    /// The media type as the first Content-Type spells it, if that is `essence`.
    pub fn spelling_of(&self, essence: &str) -> Option<&'a str> {
        let field = self.fields.iter().find(|field| is_named(field, "Content-Type"))?;
        let written = field.split(|byte| b":;".contains(byte)).nth(1)?.trim_ascii();
        str::from_utf8(written).ok().filter(|written| written.eq_ignore_ascii_case(essence))
    }

    /// The fields that describe the stored bytes, each with its line's end.
    pub fn framing(&self) -> Vec<u8> {
        lines(self.fields.iter().copied().filter(|field| is_of_the_body(field)))
    }

    /// The head for a body with this [`framing`](Self::framing), and perhaps a new Content-Type.
    pub fn with(&self, content_type: Option<&str>, framing: &[u8]) -> Vec<u8> {
        let is_type = |field| TYPES.iter().any(|name| is_named(field, name));
        let is_replaced =
            |field| is_of_the_body(field) || (content_type.is_some() && is_type(field));
        let kept = self.fields.iter().copied().filter(|&field| !is_replaced(field));
        let kept = lines([self.status_line].into_iter().chain(kept));
        let new =
            content_type.map(|value| format!("Content-Type: {value}\r\n")).unwrap_or_default();
        [&kept, new.as_bytes(), framing, b"\r\n"].concat()
    }
}

fn is_of_the_body(field: &[u8]) -> bool {
    OF_THE_BODY.iter().any(|name| is_named(field, name))
}

fn lines<'a>(fields: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    fields.flat_map(|field| field.trim_ascii_end().iter().chain(b"\r\n")).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_type_and_what_described_the_old_body_change() {
        let stored = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 404 Gone\ncontent-type: Text/HTML;\n charset=x\n\
            Set-Cookie: a=\xE9;\r\n\tb\r\nContent-Encoding: gzip\r\nContent-Type: a/b\r\n\r\n";
        let head = StoredHead::parse(Some(stored));
        assert_eq!(head.spelling_of("text/html"), Some("Text/HTML"));
        let start = &b"HTTP/1.0 404 Gone\r\nSet-Cookie: a=\xE9;\r\n\tb\r\n"[..];
        assert_eq!(
            head.with(Some("t/x"), &head.framing()),
            [start, b"Content-Type: t/x\r\nContent-Encoding: gzip\r\n\r\n"].concat()
        );
        assert_eq!(
            head.with(Some("t/x"), b"Content-Length: 3\r\n"),
            [start, b"Content-Type: t/x\r\nContent-Length: 3\r\n\r\n"].concat()
        );
        assert_eq!(
            StoredHead::parse(None).with(Some("t/x"), b""),
            b"HTTP/1.1 200 OK\r\nContent-Type: t/x\r\n\r\n"
        );
    }
}
