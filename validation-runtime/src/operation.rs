use std::collections::BTreeSet;

/// What a request is: its feature gates, its subresource and how strictly stages are enforced.
///
/// ```
/// # use validation_runtime::Operation;
/// let operation = Operation::new().enable("Autoscaling").subresource("/status");
/// assert!(operation.is_enabled("Autoscaling") && operation.is_subresource("status"));
/// ```
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Operation {
    options: BTreeSet<String>,
    /// Without its leading slash, so the main resource is empty.
    subresource: String,
    pub(crate) shadow_beta: bool,
    pub(crate) lift_new_rules: bool,
    pub(crate) enforce_all: bool,
}

impl Operation {
    /// A request to the main resource with every option off.
    pub const fn new() -> Self {
        Self {
            options: BTreeSet::new(),
            subresource: String::new(),
            shadow_beta: false,
            lift_new_rules: false,
            enforce_all: false,
        }
    }

    /// Turns on an option, such as a feature gate.
    #[must_use]
    pub fn enable(mut self, option: impl AsRef<str>) -> Self {
        self.options.insert(option.as_ref().to_owned());
        self
    }

    /// Directs the request at a subresource. The leading slash is optional.
    #[must_use]
    pub fn subresource(mut self, path: impl AsRef<str>) -> Self {
        self.subresource = relative(path.as_ref()).to_owned();
        self
    }

    /// Reports `beta` rules to [`Report::shadowed`](crate::Report::shadowed) instead of enforcing them.
    #[must_use]
    pub fn shadow_beta(mut self) -> Self {
        self.shadow_beta = true;
        self
    }

    /// Turns `tightened` and `beta` errors into warnings, to let one object past a new rule.
    #[must_use]
    pub fn lift_new_rules(mut self) -> Self {
        self.lift_new_rules = true;
        self
    }

    /// Enforces every stage, `warn` and `alpha` included, to see what they would refuse.
    #[must_use]
    pub fn enforce_all(mut self) -> Self {
        self.enforce_all = true;
        self
    }

    /// Whether an option is on.
    #[inline]
    pub fn is_enabled(&self, option: &str) -> bool {
        self.options.contains(option)
    }

    /// Whether `beta` rules are only counted.
    pub fn shadows_beta(&self) -> bool {
        self.shadow_beta
    }

    /// The options that are on, sorted.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.options.iter().map(String::as_str)
    }

    /// Whether the request is to this subresource. The main resource is `"/"`.
    #[inline]
    pub fn is_subresource(&self, path: &str) -> bool {
        self.subresource == relative(path)
    }

    /// The subresource without its leading slash; empty for the main resource.
    pub fn subresource_path(&self) -> &str {
        &self.subresource
    }
}

#[inline]
fn relative(path: &str) -> &str {
    path.strip_prefix('/').unwrap_or(path)
}
