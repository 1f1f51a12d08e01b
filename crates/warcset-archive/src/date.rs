//! Record dates: W3C at any precision, and ARC's digits.

use jiff::{Timestamp, civil::DateTime, tz::Offset};

/// Microseconds since 1970 UTC.
pub(crate) fn parse(date: &[u8]) -> Option<i64> {
    usual(date).or_else(|| any(date)).map(Timestamp::as_microsecond)
}

/// The two forms that nearly all records have, read without a general parser.
fn usual(date: &[u8]) -> Option<Timestamp> {
    let starts = match date {
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', _, _, b'Z'] => {
            [0, 2, 5, 8, 11, 14, 17]
        }
        _ if date.len() == 14 => [0, 2, 4, 6, 8, 10, 12],
        _ => return None,
    };
    let pair = |at: usize| match date[at..] {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] => {
            Some(((tens - b'0') * 10 + ones - b'0') as i8)
        }
        _ => None,
    };
    let [century, year, month, day, hour, minute, second] = starts.map(pair);
    let year = i16::from(century?) * 100 + i16::from(year?);
    Offset::UTC
        .to_timestamp(DateTime::new(year, month?, day?, hour?, minute?, second?, 0).ok()?)
        .ok()
}

fn any(date: &[u8]) -> Option<Timestamp> {
    let date = str::from_utf8(date).ok()?;
    let digits = date.bytes().take_while(u8::is_ascii_digit).count();
    match (digits, date.len()) {
        // Some crawlers wrote fractions or a file's extension after the seconds.
        (14.., _) => from_digits(&date[..14]),
        (4 | 6 | 8 | 10 | 12, length) if length == digits => from_digits(date),
        (4, 7 | 10) => from_digits(&date.replace('-', "")),
        (4, _) => date.parse().ok().or_else(|| Offset::UTC.to_timestamp(date.parse().ok()?).ok()),
        _ => None,
    }
}

fn from_digits(digits: &str) -> Option<Timestamp> {
    let padded = format!("{digits}{}", "00000101000000".get(digits.len()..)?);
    Offset::UTC.to_timestamp(DateTime::strptime("%Y%m%d%H%M%S", padded).ok()?).ok()
}
