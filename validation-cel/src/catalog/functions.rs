//! The one table of functions.

use std::sync::LazyLock;

use super::{OLDEST, UNRELEASED};

/// The part of the evaluator that runs a function.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Library {
    Operators,
    Conversions,
    Optionals,
    Strings,
    Patterns,
    Lists,
    Times,
    Urls,
    Networks,
    Quantities,
    Versions,
    Formats,
}

/// Each line is a call, written in CEL with types for operands, and then its result. `A` and `B`
/// are any type, and `$` is each of the words after `for`. `==` and `<` stand for their kin too.
const FUNCTIONS: &[(Library, Option<u32>, &str)] = &[
    (
        Library::Operators,
        OLDEST,
        "!bool -> bool
        -$ -> $ for double int
        bool ? A : A -> A
        A == A -> bool
        $ < $ -> bool for bool int uint double string bytes timestamp duration
        int < $ -> bool for double uint
        uint < $ -> bool for double int
        double < $ -> bool for int uint
        $ + $ -> $ for bytes double duration int list(A) string uint
        duration + timestamp -> timestamp
        timestamp + duration -> timestamp
        $ - $ -> $ for double duration int uint
        timestamp - duration -> timestamp
        timestamp - timestamp -> duration
        $ * $ -> $ for double int uint
        $ / $ -> $ for double int uint
        $ % $ -> $ for int uint
        A in $ -> bool for list(A) map(A,B)
        list(A)[int] -> A
        map(A,B)[A] -> B
        optional(list(A))[int] -> optional(A)
        optional(map(A,B))[A] -> optional(B)
        $[?int] -> optional(A) for list(A) optional(list(A))
        $[?A] -> optional(B) for map(A,B) optional(map(A,B))",
    ),
    (
        Library::Conversions,
        OLDEST,
        "size($) -> int for bytes list(A) map(A,B) string
        $.size() -> int for bytes list(A) map(A,B) string
        bool($) -> bool for bool string
        bytes($) -> bytes for bytes string
        double($) -> double for double int string uint
        int($) -> int for int double string uint
        uint($) -> uint for uint double int string
        string($) -> string for string bool bytes double int uint
        dyn(A) -> dyn
        type(A) -> type(A)",
    ),
    (
        Library::Times,
        OLDEST,
        "duration($) -> duration for duration string
        timestamp($) -> timestamp for timestamp int string
        int($) -> int for duration timestamp
        string($) -> string for duration timestamp
        timestamp.$() -> int for getFullYear getMonth getDate
        timestamp.$(string) -> int for getFullYear getMonth getDate
        timestamp.$() -> int for getDayOfYear getDayOfMonth getDayOfWeek
        timestamp.$(string) -> int for getDayOfYear getDayOfMonth getDayOfWeek
        timestamp.$() -> int for getHours getMinutes getSeconds getMilliseconds
        timestamp.$(string) -> int for getHours getMinutes getSeconds getMilliseconds
        duration.$() -> int for getHours getMinutes getSeconds getMilliseconds",
    ),
    (
        Library::Optionals,
        OLDEST,
        "optional.of(A) -> optional(A)
        optional.ofNonZeroValue(A) -> optional(A)
        optional.none() -> optional(A)
        optional(A).hasValue() -> bool
        optional(A).value() -> A
        optional(A).or(optional(A)) -> optional(A)
        optional(A).orValue(A) -> A",
    ),
    (
        Library::Optionals,
        Some(33),
        "list(A).$() -> optional(A) for first last
        optional.unwrap(list(optional(A))) -> list(A)
        list(optional(A)).unwrapOpt() -> list(A)",
    ),
    (
        Library::Strings,
        OLDEST,
        "string.$(string) -> bool for contains startsWith endsWith
        string.$() -> string for lowerAscii upperAscii trim
        string.$(int) -> string for charAt substring
        string.substring(int, int) -> string
        string.$(string) -> int for indexOf lastIndexOf
        string.$(string, int) -> int for indexOf lastIndexOf
        string.replace(string, string) -> string
        string.replace(string, string, int) -> string
        string.split(string) -> list(string)
        string.split(string, int) -> list(string)
        list(string).join() -> string
        list(string).join(string) -> string
        string.format(list(dyn)) -> string
        strings.quote(string) -> string",
    ),
    (
        Library::Patterns,
        OLDEST,
        "matches(string, string) -> bool
        string.matches(string) -> bool
        string.find(string) -> string
        string.findAll(string) -> list(string)
        string.findAll(string, int) -> list(string)",
    ),
    (
        Library::Lists,
        OLDEST,
        "list($).isSorted() -> bool for int uint double bool duration timestamp string bytes
        list($).min() -> $ for int uint double bool duration timestamp string bytes
        list($).max() -> $ for int uint double bool duration timestamp string bytes
        list($).sum() -> $ for int uint double duration
        list(A).$(A) -> int for indexOf lastIndexOf
        sets.$(list(A), list(A)) -> bool for contains equivalent intersects",
    ),
    (
        Library::Lists,
        UNRELEASED,
        "list($).sort() -> list($) for int uint double bool duration timestamp string bytes
        list(A).$() -> list(A) for distinct reverse
        list(A).slice(int, int) -> list(A)
        list(list(A)).flatten() -> list(A)
        list(dyn).flatten(int) -> list(dyn)
        lists.range(int) -> list(int)",
    ),
    (
        Library::Urls,
        OLDEST,
        "isURL(string) -> bool
        url(string) -> URL
        URL.$() -> string for getScheme getHost getHostname getPort getEscapedPath
        URL.getQuery() -> map(string, list(string))",
    ),
    (
        Library::Quantities,
        OLDEST,
        "isQuantity(string) -> bool
        quantity(string) -> Quantity
        sign(Quantity) -> int
        Quantity.isInteger() -> bool
        Quantity.asInteger() -> int
        Quantity.asApproximateFloat() -> double
        Quantity.add($) -> Quantity for Quantity int
        Quantity.sub($) -> Quantity for Quantity int
        Quantity.$(Quantity) -> bool for isLessThan isGreaterThan
        Quantity.compareTo(Quantity) -> int",
    ),
    (
        Library::Networks,
        Some(31),
        "$(string) -> bool for isIP isCIDR ip.isCanonical
        ip(string) -> IP
        cidr(string) -> CIDR
        string($) -> string for IP CIDR
        IP.family() -> int
        IP.$() -> bool for isUnspecified isLoopback isGlobalUnicast
        IP.$() -> bool for isLinkLocalMulticast isLinkLocalUnicast
        CIDR.containsIP($) -> bool for IP string
        CIDR.containsCIDR($) -> bool for CIDR string
        CIDR.ip() -> IP
        CIDR.masked() -> CIDR
        CIDR.prefixLength() -> int",
    ),
    (
        Library::Formats,
        Some(32),
        "format.named(string) -> optional(Format)
        format.$() -> Format for dns1123Label dns1123Subdomain dns1035Label
        format.$() -> Format for dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix
        format.$() -> Format for qualifiedName labelValue uri uuid byte date datetime
        Format.validate(string) -> optional(list(string))",
    ),
    (
        Library::Versions,
        Some(34),
        "isSemver(string) -> bool
        isSemver(string, bool) -> bool
        semver(string) -> Semver
        semver(string, bool) -> Semver
        Semver.$() -> int for major minor patch
        Semver.$(Semver) -> bool for isLessThan isGreaterThan
        Semver.compareTo(Semver) -> int",
    ),
];

/// Whether it stands before the dot in a function's name. Anything else there is a type.
pub(crate) fn is_namespace(name: &str) -> bool {
    matches!(name, "format" | "ip" | "lists" | "optional" | "sets" | "strings")
}

/// Every line of the table, with each `$` filled in.
pub(crate) static SIGNATURES: LazyLock<Vec<(Library, Option<u32>, String)>> = LazyLock::new(|| {
    let mut signatures = Vec::new();
    for &(library, since, lines) in FUNCTIONS {
        for line in lines.lines().map(str::trim) {
            let (signature, words) = line.split_once(" for ").unwrap_or((line, ""));
            let filled = words.split(' ').map(|word| signature.replace('$', word));
            signatures.extend(filled.map(|signature| (library, since, signature)));
        }
    }
    signatures
});

/// Whether `namespace.name` is a function, and not a method of a variable.
pub(crate) fn has_function(qualified: &str) -> bool {
    let calls_it = |line: &str| line.strip_prefix(qualified).is_some_and(|it| it.starts_with('('));
    qualified.split_once('.').is_some_and(|(namespace, _)| is_namespace(namespace))
        && SIGNATURES.iter().any(|(.., line)| calls_it(line))
}
