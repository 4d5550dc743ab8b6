//! The names that Go takes in `\p{…}`. Rust takes many more.

/// A class that has no member.
pub(super) const NOTHING: &str = "[a&&b]";

/// The general categories and their aliases. Go 1.24 has no aliases, and minds case.
pub(super) const CATEGORIES: &str = "Any Assigned ASCII \
    C Cc Cf Cn Co L LC Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No P Pc Pd Pe \
    Pf Pi Po Ps S Sc Sk Sm So Z Zl Zp Zs CasedLetter ClosePunctuation CombiningMark \
    ConnectorPunctuation Control CurrencySymbol DashPunctuation DecimalNumber EnclosingMark \
    FinalPunctuation Format InitialPunctuation Letter LetterNumber LineSeparator LowercaseLetter \
    Mark MathSymbol ModifierLetter ModifierSymbol NonspacingMark Number OpenPunctuation Other \
    OtherLetter OtherNumber OtherPunctuation OtherSymbol ParagraphSeparator PrivateUse \
    Punctuation Separator SpaceSeparator SpacingMark Symbol TitlecaseLetter Unassigned \
    UppercaseLetter cntrl digit punct";

/// Go 1.25 finds only those whose name is one word.
pub(super) const SCRIPTS: &str = "Adlam Ahom Arabic Armenian Avestan Balinese Bamum Batak Bengali \
    Bhaiksuki Bopomofo Brahmi Braille Buginese Buhid Carian Chakma Cham Cherokee Chorasmian \
    Common Coptic Cuneiform Cypriot Cyrillic Deseret Devanagari Dogra Duployan Elbasan Elymaic \
    Ethiopic Georgian Glagolitic Gothic Grantha Greek Gujarati Gurmukhi Han Hangul Hanunoo \
    Hatran Hebrew Hiragana Inherited Javanese Kaithi Kannada Katakana Kawi Kharoshthi Khmer \
    Khojki Khudawadi Lao Latin Lepcha Limbu Lisu Lycian Lydian Mahajani Makasar Malayalam \
    Mandaic Manichaean Marchen Medefaidrin Miao Modi Mongolian Mro Multani Myanmar Nabataean \
    Nandinagari Newa Nko Nushu Ogham Oriya Osage Osmanya Palmyrene Phoenician Rejang Runic \
    Samaritan Saurashtra Sharada Shavian Siddham Sinhala Sogdian Soyombo Sundanese Syriac \
    Tagalog Tagbanwa Takri Tamil Tangsa Tangut Telugu Thaana Thai Tibetan Tifinagh Tirhuta Toto \
    Ugaritic Vai Vithkuqi Wancho Yezidi Yi";

/// The class with this name, in Rust's syntax. Case, spaces, `_` and `-` do not count.
pub(super) fn class(name: &str) -> Option<String> {
    let name = name.replace([' ', '_', '-'], "");
    let find = |names: &'static str| names.split(' ').find(|it| it.eq_ignore_ascii_case(&name));
    let category = find(CATEGORIES).map(|name| format!(r"\p{{gc={name}}}"));
    let script = || find(SCRIPTS).map(|name| format!(r"\p{{sc={name}}}"));
    // No string has a surrogate.
    category.or_else(script).or_else(|| find("Cs Surrogate").map(|_| NOTHING.into()))
}
