//! HTTP heads, as servers really sent them.

use crate::{
    limits,
    syntax::{
        boundary::is_newline,
        fields::{Fields, decimal, is_blank, lines, starts_with_ignoring_case},
    },
};

/// The status and fields of an HTTP message.
#[derive(Clone, Debug)]
pub struct HttpHead {
    /// A response's status, if it has a readable one.
    pub status: Option<u16>,
    /// The header fields.
    pub fields: Fields,
    pub(crate) terminated: bool,
}

impl HttpHead {
    /// The final response's head and the bytes after it, if `block` starts with a status line.
    pub(crate) fn of_response(block: &[u8]) -> Option<(Self, &[u8])> {
        let (mut head, mut body) = Self::of_status_line(block)?;
        // `100 Continue` and `103 Early Hints` are recorded before the real response.
        while matches!(head.status, Some(100 | 102 | 103))
            && let Some(next) = Self::of_status_line(body)
        {
            (head, body) = next;
        }
        Some((head, body))
    }

    fn of_status_line(block: &[u8]) -> Option<(Self, &[u8])> {
        let message = &block[block.iter().take(8).take_while(|&&byte| is_newline(byte)).count()..];
        let line = lines(&message[..message.len().min(256)]).next()?;
        let word = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).nth(1);
        let status = word.and_then(|word| {
            let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
            decimal(&word[..digits]).filter(|&status| status < 1000).map(|status| status as u16)
        });
        let starts = |prefix| starts_with_ignoring_case(line, prefix);
        // With a status after it, a misspelt protocol such as `HTTP` or `HTTPS/1.1` will do.
        (starts("HTTP/") || (status.is_some() && (starts("HTTP") || starts("ICY ")))).then(|| {
            let (head, body) = Self::parse(message);
            (Self { status, ..head }, body)
        })
    }

    /// Reads the fields after the start line.
    pub(crate) fn parse(message: &[u8]) -> (Self, &[u8]) {
        let mut head = Self { status: None, fields: Fields::new(), terminated: false };
        let within = &message[..message.len().min(limits::HEADER)];
        // Old servers sometimes went straight from the fields to the markup.
        let ends = |line: &[u8]| line.starts_with(b"<") || is_blank(line);
        let start = lines(within).next().filter(|line| !ends(line)).map_or(0, <[u8]>::len);
        let (length, last) = head.fields.read(&within[start..], ends);
        let blank = last.filter(|line| is_blank(line));
        head.terminated = blank.is_some();
        (head, &message[start + length + blank.map_or(0, <[u8]>::len)..])
    }

    /// The members of a field that is a comma-separated list.
    #[inline(always)]
    pub(crate) fn list<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        let members = self.fields.all(name).flat_map(|value| value.split(|&byte| byte == b','));
        members.map(<[u8]>::trim_ascii).filter(|member| !member.is_empty())
    }
}
