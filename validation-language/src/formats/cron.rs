//! The schedule of a CronJob.

use std::ops::RangeInclusive;

use super::verdict::{Fault, Verdict, require, well_formed};
use crate::parse;

struct Field {
    values: RangeInclusive<i64>,
    /// Of its values, from the first.
    names: &'static str,
    advice: &'static str,
}

macro_rules! field {
    ($what:literal, $low:literal, $high:literal, $names:literal) => {
        Field {
            values: $low..=$high,
            names: $names,
            advice: concat!(
                "the ",
                $what,
                " must be '*', or values and rising ranges from ",
                $low,
                " to ",
                $high,
                ", each with an optional step such as '/2'"
            ),
        }
    };
}

const FIELDS: [Field; 5] = [
    field!("minute", 0, 59, ""),
    field!("hour", 0, 23, ""),
    field!("day of the month", 1, 31, ""),
    field!("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    field!("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
];

/// `k8s-cron`: such as `*/5 * * * *`, `@daily` or `@every 1h`.
pub(super) fn k8s_cron(text: &str) -> Verdict {
    require(!text.contains("TZ"), "must not name a time zone: give that in a field of its own")?;
    match text.strip_prefix('@') {
        Some("yearly" | "annually" | "monthly" | "weekly" | "daily" | "midnight" | "hourly") => {
            Ok(())
        }
        Some(other) => {
            well_formed(other.strip_prefix("every ").and_then(parse::duration).is_some())
        }
        None if text.split_whitespace().count() != FIELDS.len() => Err(Fault::Malformed),
        None => FIELDS.iter().zip(text.split_whitespace()).try_for_each(|(field, text)| {
            let mut ranges = text.split(',').filter(|range| !range.is_empty());
            require(ranges.all(|range| field.has_range(range)), field.advice)
        }),
    }
}

impl Field {
    fn has_range(&self, text: &str) -> bool {
        let (range, step) = text.split_once('/').unwrap_or((text, "1"));
        let (low, high) = range.split_once('-').unwrap_or((range, range));
        let rises = || self.value(low).zip(self.value(high)).is_some_and(|(low, high)| low <= high);
        // After `*-` the API server reads no further.
        step.parse().is_ok_and(|step: i64| step > 0) && (matches!(low, "*" | "?") || rises())
    }

    fn value(&self, text: &str) -> Option<i64> {
        // Go makes one character of each, so `İ` is `i`.
        let lower = || text.chars().filter_map(|it| it.to_lowercase().next());
        let mut names = self.values.clone().zip(self.names.split_whitespace());
        let named = names.find(|(_, name)| lower().eq(name.chars())).map(|(value, _)| value);
        named
            .or(text.parse().ok())
            .filter(|value| !text.starts_with('-') && self.values.contains(value))
    }
}
