//! Padded standard base64, compared without being decoded.

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The six bits that each byte stands for; more than six for a byte outside the alphabet.
static SEXTETS: [u8; 256] = {
    let mut sextets = [u8::MAX; 256];
    let mut value = 0;
    while value < ALPHABET.len() {
        sextets[ALPHABET[value] as usize] = value as u8;
        value += 1;
    }
    sextets
};

/// A key that is equal for base64 strings that decode to the same bytes.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct Bytes<'a> {
    /// Every symbol but the last. All their bits count.
    head: &'a [u8],
    /// The last symbol's bits, less those that decoding drops.
    last: u8,
}

/// Reads padded standard base64. The empty string is zero bytes.
pub fn base64(text: &str) -> Option<Bytes<'_>> {
    if !text.len().is_multiple_of(4) {
        return None;
    }
    let (head, last, spare_bits) = match text.as_bytes() {
        [] => return Some(Bytes::default()),
        [head @ .., last, b'=', b'='] => (head, last, 4),
        [head @ .., last, b'='] => (head, last, 2),
        [head @ .., last] => (head, last, 0),
    };
    let sextet = |symbol: &u8| SEXTETS[usize::from(*symbol)];
    let all_bits = head.iter().fold(sextet(last), |bits, symbol| bits | sextet(symbol));
    (all_bits < 64).then(|| Bytes { head, last: sextet(last) >> spare_bits })
}

#[cfg(test)]
mod tests {
    use super::base64;

    #[test]
    fn only_decoded_bits_count() {
        let key = |text| base64(text).unwrap();
        assert_eq!(key("YWI="), key("YWJ="));
        assert_eq!(key("YQ=="), key("Yf=="));
        let distinct = ["", "AA==", "AAA=", "AAAA", "AAAB", "AAE=", "AQ==", "+/+/"];
        for (a, b) in distinct.iter().flat_map(|a| distinct.map(|b| (*a, b))) {
            assert_eq!(key(a) == key(b), a == b, "{a} {b}");
        }
    }

    #[test]
    fn other_dialects_are_refused() {
        for text in ["YWI", "-_-_", "====", "Y===", "YQ=a", "YQ==YQ==", "YWI\n", "éé"] {
            assert_eq!(base64(text), None, "{text:?}");
        }
    }
}
