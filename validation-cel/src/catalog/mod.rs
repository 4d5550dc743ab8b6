//! The functions, macros and type names that a rule can use, and the release that first takes each.
//!
//! A release is the minor version from which a *new* CRD or policy may use it, which is mostly one
//! later than the version that brought it.

mod functions;

pub(crate) use functions::{Library, SIGNATURES, has_function, is_namespace};

use crate::tree::Macro;

/// The oldest release that is told apart.
pub(crate) const OLDEST: Option<u32> = Some(30);
/// Kubernetes 1.34 has it, but not yet for new rules.
const UNRELEASED: Option<u32> = None;

/// A way to write a macro.
pub(crate) struct MacroForm {
    pub kind: Macro,
    pub variables: usize,
    pub since: Option<u32>,
}

const fn form(kind: Macro, variables: usize, since: Option<u32>) -> MacroForm {
    MacroForm { kind, variables, since }
}

pub(crate) const MACROS: &[MacroForm] = &[
    form(Macro::All, 1, OLDEST),
    form(Macro::Exists, 1, OLDEST),
    form(Macro::ExistsOne, 1, OLDEST),
    form(Macro::Filter, 1, OLDEST),
    form(Macro::Map, 1, OLDEST),
    form(Macro::OptMap, 1, OLDEST),
    form(Macro::OptFlatMap, 1, OLDEST),
    form(Macro::SortBy, 1, UNRELEASED),
    form(Macro::All, 2, Some(33)),
    form(Macro::Exists, 2, Some(33)),
    form(Macro::ExistsOne, 2, Some(33)),
    form(Macro::TransformList, 2, Some(33)),
    form(Macro::TransformMap, 2, Some(33)),
    form(Macro::TransformMapEntry, 2, Some(33)),
];

impl MacroForm {
    pub(crate) fn name(&self) -> &'static str {
        self.kind.name(self.variables)
    }

    /// `existsOne` also answers to the name that it has with one variable.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        name == self.name() || name == self.kind.name(1)
    }

    /// Whether it takes this many arguments, its variables included.
    pub(crate) fn takes(&self, arguments: usize) -> bool {
        use Macro::{Map, TransformList, TransformMap, TransformMapEntry};
        let may_filter =
            matches!(self.kind, Map | TransformList | TransformMap | TransformMapEntry);
        arguments == self.variables + 1 || (may_filter && arguments == self.variables + 2)
    }
}

/// A name that stands for a type.
pub(crate) struct TypeName {
    #[cfg_attr(
        not(feature = "evaluate"),
        expect(dead_code, reason = "it is the value at run time")
    )]
    pub name: &'static str,
    /// The type, as the table of functions would write it.
    pub of: &'static str,
    pub since: Option<u32>,
}

pub(crate) fn type_named(name: &str) -> Option<TypeName> {
    const TYPES: &[(&str, &str, Option<u32>)] = &[
        ("bool", "bool", OLDEST),
        ("bytes", "bytes", OLDEST),
        ("double", "double", OLDEST),
        ("int", "int", OLDEST),
        ("list", "list(dyn)", OLDEST),
        ("map", "map(dyn, dyn)", OLDEST),
        ("null_type", "null", OLDEST),
        ("optional_type", "optional(dyn)", Some(31)),
        ("string", "string", OLDEST),
        ("type", "type", OLDEST),
        ("uint", "uint", OLDEST),
        ("google.protobuf.Duration", "duration", OLDEST),
        ("google.protobuf.Timestamp", "timestamp", OLDEST),
        ("net.IP", "IP", Some(31)),
        ("net.CIDR", "CIDR", Some(31)),
    ];
    TYPES.iter().find(|it| it.0 == name).map(|&(name, of, since)| TypeName { name, of, since })
}
