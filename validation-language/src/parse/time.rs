//! The dates and times that both RFC 3339 and CEL's `timestamp()` accept.

use super::digits::{integer, take_digits, take_sign};

const SECONDS_PER_DAY: i64 = 86_400;
/// Where CEL's timestamps begin and end, in seconds since the Unix epoch.
const START: i64 = days_since_epoch(1, 1, 1) * SECONDS_PER_DAY;
const END: i64 = days_since_epoch(10_000, 1, 1) * SECONDS_PER_DAY;

/// Nanoseconds from the Unix epoch to the midnight, in UTC, that starts a date such as `2024-12-31`.
pub const fn date(text: &str) -> Option<i128> {
    instant(some!(midnight(text.as_bytes())), 0)
}

/// Nanoseconds from the Unix epoch to a time such as `2024-12-31T23:59:00.5+01:00`.
///
/// `T` and `Z` are upper-case, there are no leap seconds, and the year in UTC is 1 to 9999.
/// Digits beyond the nanosecond are dropped.
pub const fn date_time(text: &str) -> Option<i128> {
    let (day, rest) = some!(text.as_bytes().split_at_checked(10));
    let [b'T', h1, h2, b':', m1, m2, b':', s1, s2, rest @ ..] = rest else { return None };
    let time = some!(clock([*h1, *h2], [*m1, *m2])) + some!(integer(&[*s1, *s2], 59)) as i64;
    let mut rest = rest;
    let nanos = some!(take_nanos(&mut rest));
    instant(some!(midnight(day)) + time - some!(offset(rest)), nanos)
}

const fn instant(seconds: i64, nanos: u32) -> Option<i128> {
    if START <= seconds && seconds < END {
        Some(seconds as i128 * 1_000_000_000 + nanos as i128)
    } else {
        None
    }
}

/// Seconds from the Unix epoch to `YYYY-MM-DD`.
const fn midnight(date: &[u8]) -> Option<i64> {
    let [y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = *date else { return None };
    let year = some!(integer(&[y1, y2, y3, y4], 9999)) as i64;
    let month = some!(integer(&[m1, m2], 12)) as i64;
    let day = some!(integer(&[d1, d2], 31)) as i64;
    let days = days_since_epoch(year, month, day);
    let exists = month > 0 && day > 0 && days < days_since_epoch(year, month + 1, 1);
    if exists { Some(days * SECONDS_PER_DAY) } else { None }
}

/// Month 13 is the next year's January.
const fn days_since_epoch(year: i64, month: i64, day: i64) -> i64 {
    /// From 1 March of the year 0 to 1 January 1970.
    const EPOCH: i64 = 719_468;
    // In a year that starts in March the leap day comes last, and every five months have 153 days.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (month * 153 + 2) / 5 + day - 1 - EPOCH
}

/// The seconds in `HH:MM`.
const fn clock(hours: [u8; 2], minutes: [u8; 2]) -> Option<i64> {
    Some((some!(integer(&hours, 23)) * 3600 + some!(integer(&minutes, 59)) * 60) as i64)
}

/// Takes an optional fraction of a second.
const fn take_nanos(rest: &mut &[u8]) -> Option<u32> {
    let [b'.', tail @ ..] = *rest else { return Some(0) };
    *rest = tail;
    let digits = take_digits(rest);
    let kept = if digits.len() < 9 { digits.len() } else { 9 };
    let value = some!(integer(digits.split_at(kept).0, u64::MAX)) as u32;
    if kept == 0 { None } else { Some(value * 10_u32.pow(9 - kept as u32)) }
}

/// The seconds by which `Z` or `±HH:MM` is ahead of UTC.
const fn offset(mut zone: &[u8]) -> Option<i64> {
    match *zone {
        [b'Z'] => Some(0),
        [b'+' | b'-', h1, h2, b':', m1, m2] => {
            Some(take_sign(&mut zone) as i64 * some!(clock([h1, h2], [m1, m2])))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{date, date_time};

    #[test]
    fn days_follow_each_other_through_a_leap_cycle() {
        let mut days = 0;
        for year in 1970..2370 {
            for (month, day) in (0..=13).flat_map(|month| (0..=32).map(move |day| (month, day))) {
                if let Some(nanos) = date(&format!("{year}-{month:02}-{day:02}")) {
                    assert_eq!(nanos, days * 86_400_000_000_000, "{year}-{month}-{day}");
                    days += 1;
                }
            }
        }
        assert_eq!(days, 146_097);
        assert!(date("2000-02-29").is_some() && date("2100-02-29").is_none());
    }

    #[test]
    fn offsets_and_fractions_count() {
        assert_eq!(date_time("2024-01-01T01:30:00+01:30"), Some(1_704_067_200_000_000_000));
        assert_eq!(date_time("1969-12-31T23:00:00.5-01:00"), Some(500_000_000));
        assert_eq!(date_time("1969-12-31T23:59:59.9999999999Z"), Some(-1));
        assert_eq!(date_time("0001-01-01T00:00:00Z"), Some(-62_135_596_800_000_000_000));
    }

    #[test]
    fn what_either_standard_refuses_is_refused() {
        let times = [
            "t00:00:00Z",
            "T00:00:00z",
            " 00:00:00Z",
            "T00:00:00",
            "T23:59:60Z",
            "T24:00:00Z",
            "T00:00:00.Z",
            "T00:00:00,5Z",
            "T00:00:00+0100",
            "T00:00:00+24:00",
            "T0:00:00Z",
            "T00:00:00Z ",
            "",
        ];
        for time in times {
            assert_eq!(date_time(&format!("2024-01-01{time}")), None, "{time}");
        }
        assert_eq!(date_time("9999-12-31T23:59:59-00:01"), None);
        assert_eq!(date("0000-12-31"), None);
    }
}
