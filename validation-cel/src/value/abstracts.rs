//! The values that only a library can look into.

use std::net::IpAddr;
use std::rc::Rc;
use std::sync::Arc;

use validation_language::parse::{Network, Quantity, semver};

/// What one of Kubernetes' libraries makes.
#[derive(Clone, Debug, PartialEq)]
pub enum Abstract {
    Url(Rc<Url>),
    Ip(IpAddr),
    Cidr(Network),
    Quantity(Rc<Amount>),
    Semver(Version),
    /// The name of a format.
    Format(&'static str),
}

impl Abstract {
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Url(url) => url.text.len(),
            Self::Semver(version) => version.0.len(),
            _ => 0,
        }
    }
}

/// A valid URL.
#[derive(Debug)]
pub struct Url {
    pub text: Arc<str>,
    /// Its parts, spelt alike in URLs that are equal.
    pub identity: Vec<Option<String>>,
}

impl PartialEq for Url {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

/// A quantity, and how the API server holds it. That decides whether it counts as an integer, and
/// how it is rounded to a double.
#[derive(Clone, Copy, Debug)]
pub struct Amount {
    pub value: Quantity,
    /// It is held as a count of this power of ten.
    pub exponent: i64,
    /// Whether the count is held in 64 bits.
    pub is_compact: bool,
}

impl PartialEq for Amount {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// A valid semantic version.
#[derive(Clone, Debug)]
pub struct Version(pub Arc<str>);

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        semver(&self.0) == semver(&other.0)
    }
}
