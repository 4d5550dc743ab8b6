//! Go's duration syntax.

use super::digits::{Decimal, integer, take_sign};

/// The magnitude of the most negative duration, in nanoseconds.
const MAX_MAGNITUDE: u64 = 1 << 63;

/// The nanoseconds in a duration such as `1h30m`, as Go's `time.ParseDuration` reads it.
pub const fn duration(text: &str) -> Option<i128> {
    let mut rest = text.as_bytes();
    let sign = take_sign(&mut rest);
    if matches!(rest, b"0") {
        return Some(0);
    }
    let mut total = 0;
    loop {
        let number = some!(Decimal::take(&mut rest));
        let unit = some!(take_unit(&mut rest));
        let whole = some!(integer(number.whole, MAX_MAGNITUDE));
        total += sign * (whole as i128 * unit as i128 + fraction_of(unit, number.fraction) as i128);
        if total < i64::MIN as i128 || total > i64::MAX as i128 {
            return None;
        }
        if rest.is_empty() {
            return Some(total);
        }
    }
}

/// Takes a unit, and gives its length in nanoseconds.
const fn take_unit(rest: &mut &[u8]) -> Option<u64> {
    let (nanos, tail) = match *rest {
        [b'n', b's', tail @ ..] => (1, tail),
        // "us", also with the micro sign or the Greek mu.
        [b'u', b's', tail @ ..] | [0xC2, 0xB5, b's', tail @ ..] | [0xCE, 0xBC, b's', tail @ ..] => {
            (1_000, tail)
        }
        [b'm', b's', tail @ ..] => (1_000_000, tail),
        [b's', tail @ ..] => (1_000_000_000, tail),
        [b'm', tail @ ..] => (60_000_000_000, tail),
        [b'h', tail @ ..] => (3_600_000_000_000, tail),
        _ => return None,
    };
    *rest = tail;
    Some(nanos)
}

/// `0.digits` of `unit`. Go keeps 63 bits of digits and scales them as floats, so its roundings need the same.
const fn fraction_of(unit: u64, mut digits: &[u8]) -> u64 {
    if digits.is_empty() {
        return 0;
    }
    let (mut numerator, mut denominator) = (0_u64, 1.0);
    while let [digit, rest @ ..] = digits {
        let next = numerator.saturating_mul(10).saturating_add((*digit - b'0') as u64);
        if next > MAX_MAGNITUDE {
            break;
        }
        (numerator, denominator, digits) = (next, denominator * 10.0, rest);
    }
    (numerator as f64 * (unit as f64 / denominator)) as u64
}

#[cfg(test)]
mod tests {
    use super::duration;

    #[test]
    fn the_range_is_that_of_an_i64() {
        assert_eq!(duration("9223372036854775807ns"), Some(i64::MAX.into()));
        assert_eq!(duration("-2562047h47m16.854775808s"), Some(i64::MIN.into()));
        for text in ["9223372036854775808ns", "-9223372036854775809ns", "2562047h48m", "-", "1ss"] {
            assert_eq!(duration(text), None, "{text}");
        }
    }

    #[test]
    fn long_fractions_round_as_in_go() {
        assert_eq!(duration("0.3333333333333333333h"), duration("20m"));
        assert_eq!(duration("0.830103483285477580700h"), duration("49m48.372539827s"));
        assert_eq!(duration(&format!("0.{}1h", "0".repeat(1000))), Some(0));
    }
}
