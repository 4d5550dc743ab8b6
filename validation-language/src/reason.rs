use std::fmt;

/// Why a value was refused. These are the cause types of a Kubernetes `Status`.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Reason {
    /// A value is missing.
    Required,
    /// A value, or a change to it, is not allowed here.
    Forbidden,
    /// A value breaks a rule.
    Invalid,
    /// A value has the wrong type.
    TypeInvalid,
    /// A value is not one of a fixed set.
    NotSupported,
    /// An item repeats an earlier one.
    Duplicate,
    /// A value names something that does not exist.
    NotFound,
    /// A string is too long.
    TooLong,
    /// A string is too short.
    TooShort,
    /// A list or map is too large.
    TooMany,
    /// A list or map is too small.
    TooFew,
    /// The object could not be judged, so it is refused.
    InternalError,
}

impl Reason {
    /// The name on the wire, such as `FieldValueInvalid`.
    pub const fn as_str(self) -> &'static str {
        self.names().0
    }

    /// The words in a printed error, such as `Invalid value`.
    pub const fn label(self) -> &'static str {
        self.names().1
    }

    const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Required => ("FieldValueRequired", "Required value"),
            Self::Forbidden => ("FieldValueForbidden", "Forbidden"),
            Self::Invalid => ("FieldValueInvalid", "Invalid value"),
            Self::TypeInvalid => ("FieldValueTypeInvalid", "Invalid value"),
            Self::NotSupported => ("FieldValueNotSupported", "Unsupported value"),
            Self::Duplicate => ("FieldValueDuplicate", "Duplicate value"),
            Self::NotFound => ("FieldValueNotFound", "Not found"),
            Self::TooLong => ("FieldValueTooLong", "Too long"),
            Self::TooShort => ("FieldValueTooShort", "Too short"),
            Self::TooMany => ("FieldValueTooMany", "Too many"),
            Self::TooFew => ("FieldValueTooFew", "Too few"),
            Self::InternalError => ("InternalError", "Internal error"),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
