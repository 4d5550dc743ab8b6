//! Durations and timestamps.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZoneDatabase};
use validation_language::parse;

use crate::constant::time::{CYCLE, SECOND};
use crate::value::Value::{self, Duration, Int, String as Text};
use crate::value::{Budget, Fault, Result};

/// Finding a zone may mean reading its rules.
const STEPS_PER_ZONE: usize = 20;

pub(super) fn call(name: &'static str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    let refused = || Fault::Function(name);
    Ok(match (name, arguments) {
        ("duration", [Text(text)]) => Duration(parse::duration(text).ok_or_else(refused)?),
        ("duration", [Duration(span)]) => Duration(*span),
        ("timestamp", [Text(text)]) => Value::timestamp(text).ok_or_else(refused)?,
        ("timestamp", [Int(seconds)]) => {
            Value::time(i128::from(*seconds) * SECOND, 0).ok_or_else(refused)?
        }
        ("timestamp", [time]) if time.instant().is_some() => time.clone(),
        ("string", [value]) if let Some(text) = text(value) => text.into(),
        ("int", [Duration(span)]) => Int((*span).try_into().or(Err(Fault::Arithmetic))?),
        ("getHours", [Duration(span)]) => Int(units(*span, 3600 * SECOND) as i64),
        ("getMinutes", [Duration(span)]) => Int(units(*span, 60 * SECOND) as i64),
        ("getSeconds", [Duration(span)]) => Int(units(*span, SECOND) as i64),
        ("getMilliseconds", [Duration(span)]) => Int((span / 1_000_000) as i64),
        (_, [time, zone @ ..]) if let Some((instant, _)) = time.instant() => {
            let offset = match zone {
                [] => 0,
                [Text(zone)] => {
                    budget.spend(STEPS_PER_ZONE)?;
                    offset(zone, instant).ok_or_else(refused)?
                }
                _ => return Err(Fault::Overload(name)),
            };
            Int(part(name, instant, offset).ok_or(Fault::Overload(name))?)
        }
        _ => return Err(Fault::Overload(name)),
    })
}

/// Rounded as Go rounds it.
fn units(span: i128, unit: i128) -> f64 {
    (span / unit) as f64 + (span % unit) as f64 / unit as f64
}

fn part(name: &str, instant: i128, offset: i64) -> Option<i64> {
    let (year, time) = civil(instant, offset)?;
    Some(match name {
        "int" => instant.div_euclid(SECOND) as i64,
        "getFullYear" => year,
        "getMonth" => (time.month() - 1).into(),
        "getDate" => time.day().into(),
        "getDayOfMonth" => (time.day() - 1).into(),
        "getDayOfYear" => (time.day_of_year() - 1).into(),
        "getDayOfWeek" => time.weekday().to_sunday_zero_offset().into(),
        "getHours" => time.hour().into(),
        "getMinutes" => time.minute().into(),
        "getSeconds" => time.second().into(),
        "getMilliseconds" => time.millisecond().into(),
        _ => return None,
    })
}

/// The year, and the same time in a year that jiff has: it lacks the last day of 9999.
fn civil(instant: i128, offset: i64) -> Option<(i64, DateTime)> {
    let local = instant + i128::from(offset) * SECOND;
    let time = Offset::UTC.to_datetime(Timestamp::from_nanosecond(local.rem_euclid(CYCLE)).ok()?);
    Some((i64::from(time.year()) + 400 * local.div_euclid(CYCLE) as i64, time))
}

/// The seconds by which a zone such as `Europe/Paris` or `-08:00` is ahead of UTC.
fn offset(zone: &str, instant: i128) -> Option<i64> {
    static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);
    if let Some((hours, minutes)) = zone.split_once(':') {
        let [hours, minutes] = [hours, minutes].map(|it| it.parse::<i32>().ok().map(i64::from));
        let sign = if zone.starts_with('-') { -1 } else { 1 };
        return Some(hours? * 3600 + sign * minutes? * 60);
    }
    if matches!(zone, "" | "Local") {
        return Some(0);
    }
    // Unlike Go, jiff ignores case.
    let rules = ZONES.get(zone).ok().filter(|rules| rules.iana_name() == Some(zone))?;
    let second = Timestamp::from_second(instant.div_euclid(SECOND) as i64);
    Some(rules.to_offset(second.unwrap_or(Timestamp::MAX)).seconds().into())
}

/// `string(value)`, if it is a duration or a timestamp.
pub(super) fn text(value: &Value) -> Option<String> {
    if let Duration(span) = value {
        return Some(format!("{}s", units(*span, SECOND)));
    }
    let (instant, offset) = value.instant()?;
    let (year, time) = civil(instant, offset.into())?;
    let zone = match (if offset < 0 { '-' } else { '+' }, offset.abs() / 60) {
        (_, 0) => "Z".to_owned(),
        (sign, minutes) => format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60),
    };
    Some(format!("{year:04}-{:02}-{:02}T{}{zone}", time.month(), time.day(), time.time()))
}
