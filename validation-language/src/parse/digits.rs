//! Signs and digits. Each `take` function moves `rest` past what it reads.

/// Takes an optional sign, and gives 1 or -1.
pub(super) const fn take_sign(rest: &mut &[u8]) -> i128 {
    let sign = if matches!(rest, [b'-', ..]) { -1 } else { 1 };
    if let [b'+' | b'-', tail @ ..] = *rest {
        *rest = tail;
    }
    sign
}

/// Takes zero or more digits.
pub(super) const fn take_digits<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let mut count = 0;
    while count < rest.len() && rest[count].is_ascii_digit() {
        count += 1;
    }
    let (digits, tail) = rest.split_at(count);
    *rest = tail;
    digits
}

/// The value of `digits`, if they are all digits and it is at most `max`. No digits at all are 0.
pub(super) const fn integer(mut digits: &[u8], max: u64) -> Option<u64> {
    let mut value = 0_u64;
    while let [digit @ b'0'..=b'9', rest @ ..] = digits {
        value = some!(some!(value.checked_mul(10)).checked_add((*digit - b'0') as u64));
        digits = rest;
    }
    if digits.is_empty() && value <= max { Some(value) } else { None }
}

/// A number that has no sign and no leading zero.
pub(crate) const fn plain_integer(text: &str) -> Option<u64> {
    match text.as_bytes() {
        digits @ ([b'0'] | [b'1'..=b'9', ..]) => integer(digits, u64::MAX),
        _ => None,
    }
}

/// An unsigned number such as `1.5`, `1.` or `.5`.
pub(super) struct Decimal<'a> {
    pub whole: &'a [u8],
    pub fraction: &'a [u8],
}

impl<'a> Decimal<'a> {
    /// Takes a number with at least one digit.
    pub const fn take(rest: &mut &'a [u8]) -> Option<Self> {
        let mut number = Self { whole: take_digits(rest), fraction: &[] };
        if let [b'.', tail @ ..] = *rest {
            *rest = tail;
            number.fraction = take_digits(rest);
        }
        if number.whole.is_empty() && number.fraction.is_empty() { None } else { Some(number) }
    }

    /// The value of the digit at `index`, counted from the left and across the point.
    pub const fn digit(&self, index: usize) -> u8 {
        match index.checked_sub(self.whole.len()) {
            Some(index) => self.fraction[index] - b'0',
            None => self.whole[index] - b'0',
        }
    }

    /// How many digits there are, less trailing zeros.
    pub const fn trimmed_len(&self) -> usize {
        let mut len = self.whole.len() + self.fraction.len();
        while len > 0 && self.digit(len - 1) == 0 {
            len -= 1;
        }
        len
    }

    /// The first `count` digits as an integer, if it fits.
    pub const fn leading(&self, count: usize) -> Option<i128> {
        let (mut value, mut index) = (0_u128, 0);
        while index < count {
            if value > i128::MAX as u128 / 10 {
                return None;
            }
            value = value * 10 + self.digit(index) as u128;
            index += 1;
        }
        0_i128.checked_add_unsigned(value)
    }
}
