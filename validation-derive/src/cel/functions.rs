//! The functions that both the API server and the runtime have.

use std::ops::RangeInclusive;

use crate::errors::closest;

/// How many arguments they take, and their names.
type Table = &'static [(RangeInclusive<usize>, &'static str)];

const FUNCTIONS: Table = &[
    (
        0..=0,
        "optional.none format.byte format.date format.datetime format.dns1035Label \
        format.dns1035LabelPrefix format.dns1123Label format.dns1123LabelPrefix \
        format.dns1123Subdomain format.dns1123SubdomainPrefix format.labelValue \
        format.qualifiedName format.uri format.uuid",
    ),
    (
        1..=1,
        "bool bytes cidr double duration dyn format.named int ip ip.isCanonical isCIDR isIP \
        isQuantity isURL lists.range optional.of optional.ofNonZeroValue quantity sign size string \
        strings.quote timestamp type uint url",
    ),
    (1..=2, "isSemver semver"),
    (2..=2, "matches sets.contains sets.equivalent sets.intersects"),
];

const METHODS: Table = &[
    (
        0..=0,
        "asApproximateFloat asInteger distinct family first getDate getDayOfMonth getDayOfWeek \
        getDayOfYear getEscapedPath getFullYear getHost getHostname getHours getMilliseconds \
        getMinutes getMonth getPort getQuery getScheme getSeconds hasValue ip isGlobalUnicast \
        isInteger isLinkLocalMulticast isLinkLocalUnicast isLoopback isSorted isUnspecified last \
        lowerAscii major masked max min minor patch prefixLength reverse size sort sum trim \
        upperAscii value",
    ),
    (0..=1, "flatten join"),
    (
        1..=1,
        "add charAt compareTo contains containsCIDR containsIP endsWith find format \
        isGreaterThan isLessThan matches or orValue startsWith sub validate",
    ),
    (1..=2, "findAll indexOf lastIndexOf split substring"),
    (2..=2, "slice"),
    (2..=3, "replace"),
];

/// The parser has expanded those that were written correctly.
const MACROS: &[&str] = &["all", "exists", "exists_one", "filter", "has", "map", "transformList"];

fn entries(table: Table) -> impl Iterator<Item = (&'static str, &'static RangeInclusive<usize>)> {
    table.iter().flat_map(|(counts, names)| names.split(' ').map(move |name| (name, counts)))
}

/// Whether `name` starts the names of functions, as `sets` does.
pub fn is_namespace(name: &str) -> bool {
    entries(FUNCTIONS).any(|(function, _)| function.split_once('.').is_some_and(|it| it.0 == name))
}

/// `count` leaves out a method's receiver.
pub fn check(name: &str, is_method: bool, count: usize) -> Result<(), String> {
    let (own, other) = if is_method { (METHODS, FUNCTIONS) } else { (FUNCTIONS, METHODS) };
    let find = |table| entries(table).find(|(known, _)| *known == name);
    Err(match find(own) {
        Some((_, counts)) if counts.contains(&count) => return Ok(()),
        Some((_, counts)) if counts.start() == counts.end() => {
            format!("`{name}` takes {} argument(s), not {count}", counts.start())
        }
        Some((_, counts)) => {
            format!("`{name}` takes {} or {} arguments, not {count}", counts.start(), counts.end())
        }
        None if name == "has" => "write `has(self.field)`".to_owned(),
        None if MACROS.contains(&name) => format!("write `list.{name}(item, …)`"),
        None if find(other).is_some() && is_method => format!("write `{name}(value)`"),
        None if find(other).is_some() => format!("write `value.{name}(…)`"),
        None => match closest(name, entries(own).map(|it| it.0).chain(MACROS.iter().copied())) {
            Some(likely) => format!("unknown function `{name}`: did you mean `{likely}`?"),
            None => format!("unknown function `{name}`"),
        },
    })
}
