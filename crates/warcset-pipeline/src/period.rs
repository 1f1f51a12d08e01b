//! Dates as people write them, each standing for the period that it covers.

use jiff::{Span, Timestamp, civil::DateTime, tz::Offset};
use std::ops::RangeInclusive;

const EXPECTED: &str = "write it as 2004, 2004-12, 2004-12-31 or 2004-12-31T23:59:59Z";

/// The first and last microsecond since 1970 UTC of a year, month, day or time. The year comes
/// first, as the order of a day and a month before it cannot be told.
pub fn parse_period(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    if let Ok(time) = text.parse::<Timestamp>() {
        return Ok(time.as_microsecond()..=time.as_microsecond() + 999_999);
    }
    let numbers = numbers(text.trim_end_matches(" UTC")).ok_or(EXPECTED)?;
    // A spreadsheet adds midnight to a day.
    let given = if numbers.get(3..).is_some_and(|time| time.iter().all(|&it| it == 0)) {
        3
    } else {
        numbers.len()
    };
    let part = |at: usize, default| numbers.get(at).map_or(Ok(default), |&it| i8::try_from(it));
    let first = (|| {
        let [month, day, hour, minute, second] =
            [(1, 1), (2, 1), (3, 0), (4, 0), (5, 0)].map(|it| part(it.0, it.1).ok());
        DateTime::new(numbers[0], month?, day?, hour?, minute?, second?, 0).ok()
    })();
    let length = [Span::years, Span::months, Span::days, Span::hours, Span::minutes, Span::seconds]
        [given - 1];
    let microsecond = |time: DateTime| Some(Offset::UTC.to_timestamp(time).ok()?.as_microsecond());
    let start = first.and_then(microsecond).ok_or("there is no such date")?;
    let after =
        first.and_then(|first| microsecond(first.checked_add(length(Span::new(), 1)).ok()?));
    Ok(start..=after.map_or(i64::MAX, |after| after - 1))
}

/// From the year down, of `2004-12-31 23:59` or of a Wayback timestamp.
fn numbers(text: &str) -> Option<Vec<i16>> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let parts: Vec<&str> = match is_digits(text) && text.len().is_multiple_of(2) && text.len() >= 4
    {
        true => [&text[..4]]
            .into_iter()
            .chain((4..text.len()).step_by(2).map(|at| &text[at..at + 2]))
            .collect(),
        false => text.split(['-', '/', '.', ' ', 'T', ':']).collect(),
    };
    let is_well_formed =
        parts[0].len() == 4 && parts.len() <= 6 && parts.iter().all(|part| is_digits(part));
    is_well_formed.then(|| parts.iter().map(|part| part.parse().ok()).collect())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_covers_its_whole_period() {
        for (text, first, last) in [
            ("2004", "2004-01-01T00:00:00Z", "2004-12-31T23:59:59.999999Z"),
            ("2004-02", "2004-02-01T00:00:00Z", "2004-02-29T23:59:59.999999Z"),
            ("2004/2/3", "2004-02-03T00:00:00Z", "2004-02-03T23:59:59.999999Z"),
            ("20040203", "2004-02-03T00:00:00Z", "2004-02-03T23:59:59.999999Z"),
            ("2004-02-03 00:00:00", "2004-02-03T00:00:00Z", "2004-02-03T23:59:59.999999Z"),
            ("2004-02-03 04:05", "2004-02-03T04:05:00Z", "2004-02-03T04:05:59.999999Z"),
            ("2004-02-03T04:05:06+01:00", "2004-02-03T03:05:06Z", "2004-02-03T03:05:06.999999Z"),
        ] {
            let [first, last] =
                [first, last].map(|it| it.parse::<Timestamp>().unwrap().as_microsecond());
            assert_eq!(parse_period(text), Ok(first..=last), "{text}");
        }
    }

    #[test]
    fn what_is_ambiguous_or_impossible_is_refused() {
        for text in [
            "01/02/2004",
            "1.2.04",
            "38020",
            "2004-13-01",
            "2003-02-29",
            "May 2004",
            "",
            "2004-01-300",
        ] {
            assert!(parse_period(text).is_err(), "{text}");
        }
    }
}
