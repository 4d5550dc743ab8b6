//! Kubernetes' quantities, in exact decimal arithmetic.

use super::digits::{Decimal, integer, take_sign};

/// Quantities are whole numbers of 10⁻⁹.
const DECIMAL_PLACES: i128 = 9;
/// Where binary suffixes stop, in units of 10⁻⁹.
const MAX_BINARY: i128 = i64::MAX as i128 * 1_000_000_000;

const POWERS_OF_TEN: &[i128; 39] = &{
    let mut powers = [1; 39];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// The value of a quantity: `nanos` × 10^|`scale`| × 10⁻⁹.
///
/// The scale is as near 0 as lets `nanos` fit, and has the value's sign.
/// So each value has one form, and the derived order is the numeric one.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Quantity {
    scale: i128,
    nanos: i128,
}

impl Quantity {
    /// The quantity that equals `value`.
    pub const fn from_integer(value: i128) -> Self {
        Self::new(value, DECIMAL_PLACES)
    }

    /// The quantity of this many 10⁻⁹.
    pub const fn from_nanos(nanos: i128) -> Self {
        Self { scale: 0, nanos }
    }

    /// The sum, which stops at about 10²⁹.
    pub fn saturating_add(self, other: Self) -> Self {
        let clamped = |it: Self| it.nanos().unwrap_or(it.nanos.signum() * i128::MAX);
        Self::from_nanos(clamped(self).saturating_add(clamped(other)))
    }

    /// The value in units of 10⁻⁹, if that fits.
    pub fn nanos(self) -> Option<i128> {
        (self.scale == 0).then_some(self.nanos)
    }

    /// Whether this is `other` times a whole number. Only zero is a multiple of zero.
    pub fn is_multiple_of(self, other: Self) -> bool {
        let zeros = self.scale.abs() - other.scale.abs();
        if zeros < 0 || other.nanos == 0 {
            return self.nanos == 0;
        }
        // Each zero that only `self` has supplies one factor of 2 and one of 5.
        let mut divisor = other.nanos.unsigned_abs();
        for prime in [2, 5] {
            let mut supply = zeros;
            while supply > 0 && divisor.is_multiple_of(prime) {
                divisor /= prime;
                supply -= 1;
            }
        }
        self.nanos.unsigned_abs().is_multiple_of(divisor)
    }

    /// The value as `digits` × 10^`exponent`, with no zero at the end of the digits.
    pub fn scientific(self) -> (i128, i128) {
        let (mut digits, mut exponent) = (self.nanos, self.scale.abs() - DECIMAL_PLACES);
        while digits != 0 && digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        (digits, exponent)
    }

    /// The exact sum, if it can be held.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let terms = [self.scientific(), other.scientific()].into_iter().filter(|it| it.0 != 0);
        let least = terms.clone().map(|(_, exponent)| exponent).min().unwrap_or(0);
        let mut sum = 0_i128;
        for (digits, exponent) in terms {
            let power = POWERS_OF_TEN.get(usize::try_from(exponent - least).ok()?)?;
            sum = sum.checked_add(digits.checked_mul(*power)?)?;
        }
        Some(Self::new(sum, least + DECIMAL_PLACES))
    }

    /// The exact difference, if it can be held.
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.checked_add(Self { scale: -other.scale, nanos: other.nanos.checked_neg()? })
    }

    /// `nanos` followed by `zeros` zeros.
    const fn new(mut nanos: i128, mut zeros: i128) -> Self {
        if zeros < POWERS_OF_TEN.len() as i128
            && let Some(nanos) = nanos.checked_mul(POWERS_OF_TEN[zeros as usize])
        {
            return Self { scale: 0, nanos };
        }
        while nanos != 0
            && let Some(more) = nanos.checked_mul(10)
        {
            (nanos, zeros) = (more, zeros - 1);
        }
        Self { scale: zeros * nanos.signum(), nanos }
    }
}

/// Reads a quantity such as `500m`, `1.5Gi` or `2e3`.
///
/// The value is rounded away from zero to 10⁻⁹, and with a binary suffix it stops at 2⁶³−1.
/// Any 38 significant digits are held exactly, with any 64-bit exponent; what cannot be held is refused.
pub const fn quantity(text: &str) -> Option<Quantity> {
    let mut rest = text.as_bytes();
    let sign = take_sign(&mut rest);
    let number = some!(Decimal::take(&mut rest));
    match rest {
        [prefix, b'i'] => Some(Quantity {
            scale: 0,
            nanos: sign * binary(&number, some!(binary_factor(*prefix))),
        }),
        suffix => decimal(sign, &number, some!(exponent(suffix))),
    }
}

const fn binary_factor(prefix: u8) -> Option<u64> {
    Some(match prefix {
        b'K' => 1 << 10,
        b'M' => 1 << 20,
        b'G' => 1 << 30,
        b'T' => 1 << 40,
        b'P' => 1 << 50,
        b'E' => 1 << 60,
        _ => return None,
    })
}

/// The power of ten that `suffix` stands for.
const fn exponent(suffix: &[u8]) -> Option<i128> {
    Some(match suffix {
        b"n" => -9,
        b"u" => -6,
        b"m" => -3,
        b"" => 0,
        b"k" => 3,
        b"M" => 6,
        b"G" => 9,
        b"T" => 12,
        b"P" => 15,
        b"E" => 18,
        [b'e' | b'E', digits @ ..] if matches!(digits, [.., b'0'..=b'9']) => {
            let mut digits = digits;
            take_sign(&mut digits) * some!(integer(digits, i64::MAX as u64)) as i128
        }
        _ => return None,
    })
}

/// `sign` × `number` × 10^`exponent`.
const fn decimal(sign: i128, number: &Decimal<'_>, exponent: i128) -> Option<Quantity> {
    let len = number.trimmed_len();
    // How many digits stand for 10⁻⁹ or more.
    let places = number.whole.len() as i128 + exponent + DECIMAL_PLACES;
    if places >= len as i128 {
        return Some(Quantity::new(sign * some!(number.leading(len)), places - len as i128));
    }
    let kept = if places > 0 { some!(number.leading(places as usize)) } else { 0 };
    // The last digit is dropped and, unless the number is zero, it is not 0.
    Some(Quantity { scale: 0, nanos: sign * some!(kept.checked_add((len > 0) as i128)) })
}

/// `number` × `factor`, in units of 10⁻⁹.
const fn binary(number: &Decimal<'_>, factor: u64) -> i128 {
    let Some(whole) = integer(number.whole, i64::MAX as u64) else { return MAX_BINARY };
    let whole = whole as i128 * factor as i128;
    if whole >= i64::MAX as i128 {
        return MAX_BINARY;
    }
    let nanos =
        whole * 1_000_000_000 + fraction_of(factor as u128 * 1_000_000_000, number.fraction);
    if nanos < MAX_BINARY { nanos } else { MAX_BINARY }
}

/// `0.digits` of `unit`, rounded up. Long multiplication from the right is exact for any number of digits.
const fn fraction_of(unit: u128, mut digits: &[u8]) -> i128 {
    let mut carry = 0;
    while let [rest @ .., digit] = digits {
        carry = ((*digit - b'0') as u128 * unit + carry).div_ceil(10);
        digits = rest;
    }
    carry as i128
}

#[cfg(test)]
mod tests {
    use super::{Quantity, quantity};

    fn value(text: &str) -> Quantity {
        quantity(text).unwrap()
    }

    #[test]
    fn the_order_is_numeric_at_every_size() {
        let rising = [
            "1n",
            "1",
            "8Ei",
            "1e29",
            "1.7e29",
            "1.8e29",
            "1e30",
            "9e999999998",
            "1e999999999",
            "1e9223372036854775807",
        ];
        for pair in rising.windows(2) {
            assert!(value(pair[0]) < value(pair[1]), "{pair:?}");
            assert!(value(&format!("-{}", pair[0])) > value(&format!("-{}", pair[1])), "{pair:?}");
        }
        assert!(Quantity::from_integer(i128::MIN) < Quantity::from_integer(i128::MIN + 1));
    }

    #[test]
    fn equal_values_have_one_form() {
        let zeros = "0".repeat(10_000);
        assert_eq!(value(&format!("{zeros}1{zeros}.{zeros}")), value("1e10000"));
        assert_eq!(value(&format!("1.{zeros}1Ki")), value("1024.000000001"));
        assert_eq!(value(&format!("-1{zeros}Ki")), value("-8Ei"));
        assert_eq!(value("0.0000000001Ki"), value("103n"));
        assert_eq!(value("1e-999999999"), value("1n"));
        assert_eq!(value("-0e999999999"), value("0.0e-99"));
        assert_eq!(value("-0"), value("0e-99"));
        assert_eq!(value(&i128::MAX.to_string()), Quantity::from_integer(i128::MAX));
    }

    #[test]
    fn what_cannot_be_held_is_refused() {
        assert!(quantity(&"9".repeat(38)).is_some());
        for text in [&"9".repeat(39), "1e9223372036854775808", "1e+", "1e+-1", ".", "Ki", "1ei"] {
            assert_eq!(quantity(text), None, "{text}");
        }
    }

    #[test]
    fn sums_are_exact_or_refused() {
        for (a, b, sum) in
            [("1Ki", "-24", "1k"), ("1e99", "1e98", "11e98"), ("0", "-1e99", "-1e99")]
        {
            assert_eq!(value(a).checked_add(value(b)), Some(value(sum)), "{a} {b}");
            assert_eq!(value(sum).checked_sub(value(b)), Some(value(a)), "{a} {b}");
        }
        assert_eq!(value("1e99").checked_add(value("1")), None);
    }

    #[test]
    fn multiples_are_exact() {
        for (a, b) in [
            ("1.5", "500m"),
            ("-1Gi", "1Mi"),
            ("0", "0"),
            ("0", "1e99"),
            ("1e999999999", "1Ei"),
            ("6e99", "-3e98"),
        ] {
            assert!(value(a).is_multiple_of(value(b)), "{a} {b}");
        }
        for (a, b) in
            [("1G", "1Mi"), ("1", "0"), ("1e999999999", "3"), ("1e98", "1e99"), ("1e30", "1Ei")]
        {
            assert!(!value(a).is_multiple_of(value(b)), "{a} {b}");
        }
    }
}
