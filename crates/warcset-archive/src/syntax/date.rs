//! Dates as records and people write them. Each stands for the period that it covers, from its
//! first to its last microsecond since 1970 UTC.

use jiff::{
    Span, Timestamp,
    civil::{Date, DateTime},
    tz::Offset,
};
use std::ops::RangeInclusive;

const EXPECTED: &str =
    "write it as 2004, 2004-12, 2004-12-31, 2004-12-31T23:59:59Z or YYYYMMDDhhmmss";
const IMPOSSIBLE: &str = "there is no such date; the order is that of YYYYMMDDhhmmss";
const YEAR_DIGITS: usize = 4;
const ALL_DIGITS: usize = 14;

/// A year, month, day or time. The year comes first, as the order of a day and a month before it
/// cannot be told.
pub fn parse_period(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    let with_fraction = || text.parse::<DateTime>().ok().filter(|it| it.subsec_nanosecond() > 0);
    let instant = text.parse().ok().map(Timestamp::as_microsecond);
    if let Some(time) = instant.or_else(|| microsecond(with_fraction()?)) {
        return Ok(time..=time + 999_999);
    }
    let numbers = numbers(text.trim_end_matches(" UTC")).ok_or(EXPECTED)?;
    // A spreadsheet adds midnight to a day.
    let is_midnight = numbers.get(3..).is_some_and(|time| time.iter().all(|&it| it == 0));
    let given = if is_midnight && !is_digits(text) { 3 } else { numbers.len() };
    let part = |at: usize, default| numbers.get(at).map_or(Ok(default), |&it| i8::try_from(it));
    let first = (|| {
        let [month, day, hour, minute, second] =
            [(1, 1), (2, 1), (3, 0), (4, 0), (5, 0)].map(|it| part(it.0, it.1).ok());
        DateTime::new(numbers[0], month?, day?, hour?, minute?, second?, 0).ok()
    })();
    let length = [Span::years, Span::months, Span::days, Span::hours, Span::minutes, Span::seconds]
        [given - 1];
    let start = first.and_then(microsecond).ok_or(IMPOSSIBLE)?;
    let after =
        first.and_then(|first| microsecond(first.checked_add(length(Span::new(), 1)).ok()?));
    Ok(start..=after.map_or(i64::MAX, |after| after - 1))
}

/// The same, and also a Wayback timestamp that is cut within a field: `199` is a decade.
pub fn parse_prefix(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    let missing = text.len().next_multiple_of(2).max(YEAR_DIGITS) - text.len();
    if !is_digits(text) || missing == 0 {
        return parse_period(text);
    }
    let mut periods = (0..10_u32.pow(missing as u32))
        .filter_map(|rest| parse_period(&format!("{text}{rest:0missing$}")).ok());
    let first = periods.next().ok_or(IMPOSSIBLE)?;
    Ok(*first.start()..=*periods.next_back().unwrap_or(first).end())
}

/// When a record's date begins: W3C at any precision, or ARC's digits.
pub(crate) fn of_record(date: &[u8]) -> Option<i64> {
    usual(date).or_else(|| {
        let date = str::from_utf8(date).ok()?;
        // Some crawlers wrote fractions or a file's extension after the seconds.
        let date = date.get(..ALL_DIGITS).filter(|start| is_digits(start)).unwrap_or(date);
        let period = parse_period(date).ok().or_else(|| parse_period(&by_day_of_year(date)?).ok());
        Some(*period?.start())
    })
}

/// The two forms that nearly all records have, read without a general parser.
fn usual(date: &[u8]) -> Option<i64> {
    let starts = match date {
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', _, _, b'Z'] => {
            [0, 2, 5, 8, 11, 14, 17]
        }
        _ if date.len() == ALL_DIGITS => [0, 2, 4, 6, 8, 10, 12],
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
    microsecond(DateTime::new(year, month?, day?, hour?, minute?, second?, 0).ok()?)
}

/// ClueWeb09 has the day of the year for the day of the month. The month bears that out.
fn by_day_of_year(text: &str) -> Option<String> {
    let (date, time) = text.split_once('T')?;
    let [year, month, day] = numbers(date)?[..] else { return None };
    let date = Date::new(year, 1, 1).ok()?.with().day_of_year(day).build().ok()?;
    (i16::from(date.month()) == month).then(|| format!("{date}T{time}"))
}

fn microsecond(time: DateTime) -> Option<i64> {
    Some(Offset::UTC.to_timestamp(time).ok()?.as_microsecond())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// From the year down, of `2004-12-31 23:59` or of a Wayback timestamp.
fn numbers(text: &str) -> Option<Vec<i16>> {
    let is_compact = is_digits(text) && text.len().is_multiple_of(2) && text.len() >= YEAR_DIGITS;
    let parts: Vec<&str> = match is_compact {
        true => [&text[..YEAR_DIGITS]]
            .into_iter()
            .chain((YEAR_DIGITS..text.len()).step_by(2).map(|at| &text[at..at + 2]))
            .collect(),
        false => text.split(['-', '/', '.', ' ', 'T', ':']).collect(),
    };
    let is_well_formed = parts[0].len() == YEAR_DIGITS
        && parts.len() <= 6
        && parts.iter().all(|part| is_digits(part));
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
    fn a_timestamp_may_be_cut_anywhere() {
        for (prefix, first, last) in [
            ("199", "1990", "1999"),
            ("20041", "2004-10", "2004-12"),
            ("2004022", "2004-02-20", "2004-02-29"),
        ] {
            let [first, last] = [first, last].map(|date| parse_period(date).unwrap());
            assert_eq!(parse_prefix(prefix), Ok(*first.start()..=*last.end()));
        }
        assert!(parse_prefix("20042").is_err());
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
