//! The pieces that the table's regular expressions are made of.

/// These pieces, one after another.
macro_rules! join {
    ($($piece:tt)*) => { concat!($(piece!($piece)),*) };
}

/// A pattern for the whole string.
macro_rules! is {
    ($($piece:tt)*) => { Matches(join!("^" $($piece)* "$")) };
}

/// At most this many characters before the first `/`.
macro_rules! prefix {
    ($longest:literal) => { is!("([^/]{1," $longest "}/)?[^/]*") };
}

/// A piece is a literal, a name, or a name and its arguments in parentheses.
#[rustfmt::skip]
macro_rules! piece {
    ($text:literal) => { $text };

    (PART) => { "[a-z0-9]([-a-z0-9]*[a-z0-9])?" };
    (CASELESS_PART) => { "[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?" };
    (DOMAIN) => { join!(PART r"(\." PART ")*") };
    (LABEL) => { "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?" };
    // Any step of a path but `..`.
    (STEP) => { r"(\.|\.?[^./][^/]*|\.\.[^/]+)" };
    (HOST) => { r"[0-9\pL\pS]" };
    (PORT) => { r"([1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])" };

    (OCTET) => { "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])" };
    (IPV4) => { join!("(" OCTET r"\.){3}" OCTET) };
    (HEX) => { "[0-9A-Fa-f]" };
    (GROUP) => { join!(HEX "{1,4}") };
    // Up to one more than this many groups, and then `::`.
    ((GAP $most:literal)) => { join!("((" GROUP ":){0," $most "}" GROUP ")?::") };
    ((GROUPS $count:literal)) => { join!("(" GROUP ":){" $count "}") };
    (IPV6) => { join!(
        "(" (GROUPS 6) "|::" (GROUPS 5) "|" (GAP 0) (GROUPS 4) "|" (GAP 1) (GROUPS 3)
        "|" (GAP 2) (GROUPS 2) "|" (GAP 3) (GROUPS 1) "|" (GAP 4) ")(" GROUP ":" GROUP "|" IPV4 ")"
        "|" (GAP 5) GROUP "|" (GAP 6)
    ) };
    // The sixth group is `ffff` after zeros, counted from the start or from the end.
    (MAPPED) => { r"((0+:){5}[Ff]{4}:|[0:]*:[Ff]{4}:(\d+\.|\w+:\w+(\]|$)))" };

    ((BYTES $mark:literal)) => { join!(
        HEX "{2}(" (MORE $mark 2 5) "|" (MORE $mark 2 7) "|" (MORE $mark 2 19) ")"
    ) };
    (WORDS) => { join!(HEX "{4}(" (MORE r"\." 4 "2,3") "|" (MORE r"\." 4 9) ")") };
    ((MORE $mark:literal $digits:literal $count:literal)) => {
        join!("(" $mark HEX "{" $digits "}){" $count "}")
    };

    (NUMBER) => { r"(0|[1-9]\d*)" };
    (WORD) => { "[-0-9A-Za-z]+" };
    (RANK) => { r"(0|[1-9]\d*|\d*[-A-Za-z][-0-9A-Za-z]*)" };
    (PAST_U64) => { concat!(
        r"(\d{21,}|[2-9]\d{19}|19\d{18}|18[5-9]\d{17}|184[5-9]\d{16}|1844[7-9]\d{15}|",
        r"18446[89]\d{14}|184467[5-9]\d{13}|1844674[5-9]\d{12}|18446744[1-9]\d{11}|",
        r"184467440[89]\d{10}|1844674407[4-9]\d{9}|18446744073[89]\d{8}|",
        r"184467440737[1-9]\d{7}|18446744073709[6-9]\d{5}|184467440737095[6-9]\d{4}|",
        r"1844674407370955[2-9]\d{3}|18446744073709551[7-9]\d{2}|",
        r"184467440737095516[2-9]\d|1844674407370955161[6-9])",
    ) };
    (PAST_I64) => { concat!(
        r"([1-9]\d{19}|9[3-9]\d{17}|92[3-9]\d{16}|922[4-9]\d{15}|9223[4-9]\d{14}|",
        r"92233[89]\d{13}|922337[3-9]\d{12}|9223372[1-9]\d{11}|92233720[4-9]\d{10}|",
        r"922337203[7-9]\d{9}|92233720369\d{8}|92233720368[6-9]\d{7}|",
        r"922337203685[5-9]\d{6}|9223372036854[89]\d{5}|92233720368547[89]\d{4}|",
        r"922337203685477[6-9]\d{3}|92233720368547759\d{2}|92233720368547758[1-9]\d|",
        r"922337203685477580[89])",
    ) };
    (DURATION) => { r"[-+]?(0|((\d+\.?\d*|\.\d+)([nuµμm]?s|m|h))+)" };

    (SPACE) => { r"[\s\v\x85\pZ]" };
    (FILLED) => { r"[^\s\v\x85\pZ]" };
    (SCHEDULE) => { join!(
        SPACE "*" (FIELD (UP_TO r"[1-5]?\d")) SPACE "+" (FIELD (UP_TO r"(1?\d|2[0-3])"))
        SPACE "+" (FIELD (UP_TO r"([1-9]|[12]\d|3[01])")) SPACE "+" (FIELD MONTH)
        SPACE "+" (FIELD WEEKDAY) SPACE "*"
    ) };
    // It may be empty, which another pattern rules out.
    ((FIELD $value:tt)) => { join!("(" (RANGE $value) "?,)*" (RANGE $value) "?") };
    ((RANGE $value:tt)) => { join!(
        r"(([*?](-[^,/\s\v\x85\pZ]*)?|" $value "(-" $value r")?)(/\+?0*[1-9]\d*)?)"
    ) };
    ((UP_TO $digits:literal)) => { join!(r"\+?0*" $digits) };
    // Go makes the names lower case, and `(?i)` would also take `ſ` for `s`.
    (MONTH) => { join!(
        "(" (UP_TO "([1-9]|1[0-2])") "|(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|oct|nov|dec)|[Ss](?i:ep))"
    ) };
    (WEEKDAY) => { join!("(" (UP_TO "[0-6]") "|(?i:mon|tue|wed|thu|fr[iİ])|[Ss](?i:at|un))") };
    // A range from high to low. The values up to 12, which have names, are halved again and again.
    (FALLING) => { join!(
        r"(^|[,\s\v\x85\pZ])\+?0*(?i:"
        "([7-9]|jul|aug|sep|oct|nov|dec|1[0-2])" TO "([0-6]|jan|feb|ma.|apr|jun)|"
        "([4-6]|apr|may|jun|thu|fr.|sat)" TO "([0-3]|jan|feb|mar|sun|mon|tue|wed)|"
        "([23]|feb|mar|tue|wed)" TO "([01]|jan|sun|mon)|"
        "(1|jan|mon)" TO "(0|sun)|(3|mar|wed)" TO "(2|feb|tue)|"
        "([56]|may|jun|fr.|sat)" TO "(4|apr|thu)|(6|jun|sat)" TO "(5|may|fr.)|"
        "(1[0-2]|oct|nov|dec)" TO "([7-9]|jul|aug|sep)|"
        "([89]|aug|sep)" TO "(7|jul)|(9|sep)" TO "(8|aug)|"
        "(1[12]|nov|dec)" TO "(10|oct)|(12|dec)" TO "(11|nov)|"
        r"[1-5]\d" TO r"\d|[2-5]\d" TO r"1\d|[3-5]\d" TO r"2\d|[45]\d" TO r"3\d|5\d" TO r"4\d|"
        (FALLING_WITHIN 1) "|" (FALLING_WITHIN 2) "|" (FALLING_WITHIN 3) "|"
        (FALLING_WITHIN 4) "|" (FALLING_WITHIN 5)
        r")(\W|$)"
    ) };
    (TO) => { r"-\+?0*" };
    ((FALLING_WITHIN $ten:literal)) => { join!(
        $ten "([1-9]" TO $ten "0|[2-9]" TO $ten "1|[3-9]" TO $ten "2|[4-9]" TO $ten "3|[5-9]" TO
        $ten "4|[6-9]" TO $ten "5|[7-9]" TO $ten "6|[89]" TO $ten "7|9" TO $ten "8)"
    ) };

    (REGISTRY) => { join!(
        "(" CASELESS_PART r"(\." CASELESS_PART r")*|\[[0-9A-Fa-f:]+\])(:\d+)?"
    ) };
    (PATH) => { "[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*" };
    (TAG) => { r"(:\w[-.\w]{0,127})" };
    (DIGEST) => { join!("(@[A-Za-z][A-Za-z0-9]*([-_+.][A-Za-z][A-Za-z0-9]*)*:" HEX "{32,})") };
}
