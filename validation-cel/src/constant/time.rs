//! Times as Go reads them, which is a little more than RFC 3339 allows.

use std::ops::Range;

use validation_language::parse;

pub(crate) const SECOND: i128 = 1_000_000_000;
/// The calendar repeats after 400 years, weekdays included.
pub(crate) const CYCLE: i128 = 146_097 * 86_400 * SECOND;
/// The years 1 to 9999, in nanoseconds since the Unix epoch.
pub(crate) const TIMESTAMPS: Range<i128> = -62_135_596_800 * SECOND..253_402_300_800 * SECOND;

/// The midnight that starts a date, also in the year 0.
pub(crate) fn date(text: &str) -> Option<i128> {
    match text.strip_prefix("0000") {
        Some(rest) => Some(parse::date(&format!("0400{rest}"))? - CYCLE),
        None => parse::date(text),
    }
}

/// The instant, and the seconds by which it is written ahead of UTC.
pub(crate) fn timestamp(text: &str) -> Option<(i128, i32)> {
    let (day, rest) = text.split_once('T')?;
    let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let offset = offset(zone)?;
    let instant = parse::date_time(text).or_else(|| {
        // The hour may have one digit, and a comma may start the fraction.
        let padding = if clock.find(':') == Some(1) { "0" } else { "" };
        let time = parse::date_time(&format!("1970-01-01T{padding}{}Z", clock.replace(',', ".")))?;
        Some(date(day)? + time - i128::from(offset) * SECOND)
    })?;
    TIMESTAMPS.contains(&instant).then_some((instant, offset))
}

/// Go allows 24 hours and 60 minutes here.
fn offset(zone: &str) -> Option<i32> {
    let number = |digits: [u8; 2], most| {
        let value =
            char::from(digits[0]).to_digit(10)? * 10 + char::from(digits[1]).to_digit(10)?;
        (value <= most).then_some(value as i32)
    };
    match *zone.as_bytes() {
        [b'Z'] => Some(0),
        [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
            let seconds = number([h1, h2], 24)? * 3600 + number([m1, m2], 60)? * 60;
            Some(if sign == b'-' { -seconds } else { seconds })
        }
        _ => None,
    }
}
