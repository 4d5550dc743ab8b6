//! Errors in Kubernetes' frame.

mod list;
mod path;
mod text;

use std::borrow::Cow;
use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

pub use list::ErrorList;
pub use path::{FieldPath, Segment};
pub use text::Shown;
use text::cut;
pub(crate) use text::sentence;
use validation_language::Reason;
use validation_language::tags::ValueTag;
use validation_language::wording::{MAX_QUOTED_CHARS, Printable};

/// One refusal: `spec.replicas: Invalid value: 0: must be at least 1`.
///
/// The reason, the path and the origin are stable. The detail is for people and may be reworded.
///
/// ```
/// # use validation_runtime::Error;
/// let error = Error::invalid("spec.replicas", "must be odd").with_value(4).with_origin("odd");
/// assert_eq!(error.to_string(), "spec.replicas: Invalid value: 4: must be odd");
/// ```
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Error {
    reason: Reason,
    pub(crate) field: FieldPath,
    origin: Option<Cow<'static, str>>,
    pub(crate) detail: Cow<'static, str>,
    pub(crate) value: Option<Shown>,
    pub(crate) rule: Option<&'static RuleId>,
}

/// Names one tag in the program's source. It is not stable between builds.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct RuleId {
    /// The Rust path of the type that holds the tag.
    pub owner: &'static str,
    /// The tag's number within that type.
    pub index: u32,
}

macro_rules! constructors {
    ($($name:ident: $reason:ident),* $(,)?) => {$(
        #[doc = concat!("An error with [`Reason::", stringify!($reason), "`].")]
        pub fn $name(field: impl Into<FieldPath>, detail: impl Into<Cow<'static, str>>) -> Self {
            Self::new(Reason::$reason, field, detail)
        }
    )*};
}

impl Error {
    /// An error at `field`. The detail says what would be right, and may be empty.
    #[inline]
    pub fn new(
        reason: Reason,
        field: impl Into<FieldPath>,
        detail: impl Into<Cow<'static, str>>,
    ) -> Self {
        let (field, detail) = (field.into(), detail.into());
        Self { reason, field, origin: None, detail, value: None, rule: None }
    }

    constructors! {
        required: Required,
        forbidden: Forbidden,
        invalid: Invalid,
        type_invalid: TypeInvalid,
        not_supported: NotSupported,
        duplicate: Duplicate,
        not_found: NotFound,
        too_long: TooLong,
        too_short: TooShort,
        too_many: TooMany,
        too_few: TooFew,
        internal: InternalError,
    }

    /// Names the rule that failed, as `minimum` or `format=k8s-short-name` do.
    #[must_use]
    #[inline]
    pub fn with_origin(mut self, origin: impl Into<Cow<'static, str>>) -> Self {
        self.origin = Some(origin.into());
        self
    }

    /// Shows the refused value in its `Debug` form, cut to a readable length.
    #[must_use]
    pub fn with_value(mut self, value: impl fmt::Debug) -> Self {
        self.value = Some(Shown::Verbatim(cut(format!("{value:?}"), MAX_QUOTED_CHARS)));
        self
    }

    /// The same error, less each value, key and detail in which `has_secret` finds one.
    ///
    /// ```
    /// # use validation_runtime::Error;
    /// let error = Error::invalid("users[hunter2]", "is taken").with_value("hunter2");
    /// let error = error.without(|text| text.contains("hunter2"));
    /// assert_eq!(error.to_string(), "users[***]: Invalid value: is taken");
    /// ```
    #[must_use]
    pub fn without(mut self, has_secret: impl Fn(&str) -> bool) -> Self {
        let value = self.value.take_if(|value| has_secret(&value.clone().into_text()));
        // A format names the character that it refuses.
        if let (Some(_), Some((_, advice))) = (value, self.detail.split_once(" is not allowed: ")) {
            self.detail = advice.to_owned().into();
        }
        // What is borrowed, or lists an enum's values, comes from the program and not the object.
        if let Cow::Owned(detail) = &self.detail
            && !detail.starts_with(ValueTag::EnumValues.spec().words)
            && has_secret(detail)
        {
            self.detail = "(withheld, as it shows a sensitive value)".into();
        }
        for segment in &mut self.field.0 {
            if let Segment::Key(key) | Segment::Field(Cow::Owned(key)) = segment
                && has_secret(key)
            {
                *key = "***".into();
            }
        }
        self
    }

    /// Moves the error to `field`.
    #[must_use]
    pub fn at(self, field: impl Into<FieldPath>) -> Self {
        Self { field: field.into(), ..self }
    }

    /// Moves the error under `parent`, for a value that was validated apart from its object.
    #[must_use]
    pub fn under(mut self, parent: &FieldPath) -> Self {
        self.field.0.splice(..0, parent.segments().iter().cloned());
        self
    }

    /// Why the value was refused.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// Where the error stands.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }

    /// The rule that failed. Reasons that only one rule gives, such as `Required`, have none.
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }

    /// What is wrong and what would be right.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The tag that failed. Errors carry it under the feature `describe`.
    pub fn rule(&self) -> Option<RuleId> {
        self.rule.copied()
    }

    /// The error without its path, as in a cause of a Kubernetes `Status`.
    pub fn message(&self) -> impl fmt::Display + '_ {
        fmt::from_fn(|f| {
            f.write_str(self.reason.label())?;
            if let Some(value) = &self.value {
                write!(f, ": {value}")?;
            }
            if !self.detail.is_empty() {
                write!(f, ": {}", Printable(&self.detail))?;
            }
            Ok(())
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.field.is_root() {
            write!(f, "{}: ", self.field)?;
        }
        self.message().fmt(f)
    }
}

impl std::error::Error for Error {}

/// A cause of a Kubernetes `Status` (`reason`, `field`, `message`), with the `origin` if any.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cause = serializer.serialize_struct("Error", 3 + self.origin.iter().len())?;
        cause.serialize_field("reason", self.reason.as_str())?;
        cause.serialize_field("field", &format_args!("{}", self.field))?;
        cause.serialize_field("message", &format_args!("{}", self.message()))?;
        match self.origin() {
            Some(origin) => cause.serialize_field("origin", origin)?,
            None => cause.skip_field("origin")?,
        }
        cause.end()
    }
}
