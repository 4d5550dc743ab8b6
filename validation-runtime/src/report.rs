use crate::ErrorList;

/// All that a validation found. Only [`errors`](Self::errors) refuse the object.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[must_use = "a report holds the verdict"]
pub struct Report {
    pub(crate) errors: ErrorList,
    pub(crate) warnings: ErrorList,
    pub(crate) shadowed: ErrorList,
}

impl Report {
    /// A report made of these findings.
    pub const fn new(errors: ErrorList, warnings: ErrorList, shadowed: ErrorList) -> Self {
        Self { errors, warnings, shadowed }
    }

    /// The reasons to refuse the object.
    pub fn errors(&self) -> &ErrorList {
        &self.errors
    }

    /// What `warn` rules found, and `tightened` rules that the stored value already broke.
    pub fn warnings(&self) -> &ErrorList {
        &self.warnings
    }

    /// What `alpha` rules and shadowed `beta` rules found. It is for metrics, not for the client.
    pub fn shadowed(&self) -> &ErrorList {
        &self.shadowed
    }

    /// The errors, the warnings and the shadowed errors.
    pub fn into_parts(self) -> (ErrorList, ErrorList, ErrorList) {
        (self.errors, self.warnings, self.shadowed)
    }

    /// The verdict.
    ///
    /// # Errors
    /// The errors, if there are any.
    #[inline]
    pub fn into_result(self) -> Result<(), ErrorList> {
        self.errors.into_result()
    }
}

impl From<ErrorList> for Report {
    fn from(errors: ErrorList) -> Self {
        Self { errors, ..Self::default() }
    }
}
