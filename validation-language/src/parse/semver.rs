//! Semantic versions, whose numbers have 64 bits.

use std::cmp::Ordering;

use super::digits::plain_integer;

/// A version without its build, which does not count in comparisons.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Semver<'a> {
    /// The major, the minor and the patch number.
    pub numbers: [u64; 3],
    prerelease: Option<&'a str>,
}

/// Reads a version such as `1.2.3-rc.1+abc`.
pub fn semver(text: &str) -> Option<Semver<'_>> {
    let (text, build) = text.split_once('+').map_or((text, None), |(a, b)| (a, Some(b)));
    let (core, prerelease) = text.split_once('-').map_or((text, None), |(a, b)| (a, Some(b)));
    let mut parts = core.splitn(3, '.').map(plain_integer);
    let numbers = [parts.next()??, parts.next()??, parts.next()??];
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_ranked = |word: &str| {
        plain_integer(word).is_some()
            || (is_word(word) && !word.bytes().all(|it| it.is_ascii_digit()))
    };
    (words(prerelease).all(is_ranked) && words(build).all(is_word))
        .then_some(Semver { numbers, prerelease })
}

fn words(dotted: Option<&str>) -> impl Iterator<Item = &str> {
    dotted.into_iter().flat_map(|dotted| dotted.split('.'))
}

impl Ord for Semver<'_> {
    /// A prerelease comes before its release, and in it a number comes before a word.
    fn cmp(&self, other: &Self) -> Ordering {
        let release = |it: &Self| (it.numbers, it.prerelease.is_none());
        let ranks = |it: &Self| words(it.prerelease).map(|word| plain_integer(word).ok_or(word));
        release(self).cmp(&release(other)).then_with(|| ranks(self).cmp(ranks(other)))
    }
}

impl PartialOrd for Semver<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::semver;

    #[test]
    fn versions_are_ordered_by_precedence() {
        let rising =
            ["0.9.0", "0.10.0-2", "0.10.0-10", "0.10.0-10.0", "0.10.0--", "0.10.0-a", "0.10.0"];
        assert!(rising.map(|text| semver(text).unwrap()).is_sorted_by(|a, b| a < b));
        assert_eq!(semver("1.0.0+a-b.01").unwrap(), semver("1.0.0").unwrap());
    }

    #[test]
    fn loose_spellings_are_refused() {
        let texts = "1.0 v1.0.0 1.0.0.0 01.0.0 1.0.0- 1.0.0-01 1.0.0-a..b 1.0.0+ 1.0.0+a+b 1.0.0-é \
            18446744073709551616.0.0 1.0.0-18446744073709551616";
        texts.split(' ').for_each(|text| assert_eq!(semver(text), None, "{text}"));
    }
}
