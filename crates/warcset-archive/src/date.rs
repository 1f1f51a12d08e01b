//! Record dates: W3C at any precision, and ARC's digits.

use jiff::{Timestamp, civil::DateTime, tz::Offset};

/// Microseconds since 1970 UTC.
pub(crate) fn parse(date: &[u8]) -> Option<i64> {
    let date = str::from_utf8(date).ok()?;
    let digits = date.bytes().take_while(u8::is_ascii_digit).count();
    let timestamp = match (digits, date.len()) {
        // Some crawlers wrote fractions or a file's extension after the seconds.
        (14.., _) => from_digits(&date[..14]),
        (4 | 6 | 8 | 10 | 12, length) if length == digits => from_digits(date),
        (4, 7 | 10) => from_digits(&date.replace('-', "")),
        (4, _) => date.parse().ok().or_else(|| Offset::UTC.to_timestamp(date.parse().ok()?).ok()),
        _ => None,
    };
    timestamp.map(Timestamp::as_microsecond)
}

fn from_digits(digits: &str) -> Option<Timestamp> {
    let padded = format!("{digits}{}", "00000101000000".get(digits.len()..)?);
    Offset::UTC.to_timestamp(DateTime::strptime("%Y%m%d%H%M%S", padded).ok()?).ok()
}
