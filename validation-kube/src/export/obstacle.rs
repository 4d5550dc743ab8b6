use validation_cel::Expr;

use crate::model::Opacity;

macro_rules! obstacles {
    ($($name:ident: $reason:literal, $remedy:expr;)*) => {
        /// Why a rule was not exported, or only in part.
        #[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
        #[non_exhaustive]
        pub enum Obstacle {
            $(#[doc = concat!("Because ", $reason, ".")] $name),*
        }

        impl Obstacle {
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];

            /// What stands in the way.
            pub fn reason(self) -> &'static str {
                match self {
                    $(Self::$name => $reason),*
                }
            }

            /// What to do about it.
            pub fn remedy(self) -> &'static str {
                match self {
                    $(Self::$name => $remedy),*
                }
            }
        }
    };
}

const WEBHOOK: &str = "run the webhook";
const POLICY: &str = "install the policy, or run the webhook";

obstacles! {
    Rust: "it is written in Rust", "write it as a `cel` rule, or run the webhook";
    Warning: "a CRD cannot warn", POLICY;
    Shadowed: "it is only counted, not enforced", "run the webhook to count it";
    Subresource: "a CRD's rules cannot tell which subresource is written", POLICY;
    Scale: "a policy sees nothing but the replicas of a write to /scale",
        "install the CRD's rules, or run the webhook";
    Cost: "it is over the API server's cost budget",
        "lower the bounds on what it reads and on the collections around that; or install the \
         policy, or run the webhook";
    Unbounded: "the API server cannot tell what it costs without a bound",
        "add max_items, max_properties or max_length, or install the policy, or run the webhook";
    Steps: "it would run out of steps even on small collections", WEBHOOK;
    Size: "the API server would run out of steps on more elements",
        "set max_items or max_properties to that or less, or run the webhook";
    Merge: "the API server cannot identify its items, so Server-Side Apply replaces the whole list",
        "use a Vec whose keys, or whose items in a set, are plain strings, numbers or bools that \
         are always there and not `sensitive`";
    SecretKeys: "a bound inside a `sensitive` map would show the map's keys in errors", POLICY;
    BuiltIn: "it is built into a Kubernetes type", WEBHOOK;
    Converted: "serde converts the value, so the API server sees another", WEBHOOK;
    Reader: "only the Rust type can tell whether it can read the value", WEBHOOK;
    Mistyped: "the schema gives a value another type than it has in Rust", WEBHOOK;
    Inexpressible: "only a CRD's `format` keyword can check it, on a value that always has that \
        format and is not `sensitive`", WEBHOOK;
    TooLarge: "its CEL would be too long", "put the tag on smaller fields, or run the webhook";
    Untyped: "it reads a value that the schema hides from the CRD's rules", POLICY;
    Retyped: "the schema's `format` hides the text of a string from the CRD's rules", POLICY;
    Unnameable: "a CRD's rules cannot name one of the fields", POLICY;
    Recursive: "it is inside a recursive type, at this depth and below", WEBHOOK;
    Representation: "only serde can tell how the value is laid out", WEBHOOK;
    Opaque: "only Rust can compare such values", WEBHOOK;
    UnknownDefault: "the schema does not say what a missing field defaults to",
        "remove `skip_serializing_if` from the field, or run the webhook";
    Repeats: "a Rust set drops repeated items, which the API server counts",
        "use a Vec with list_type = \"set\", or run the webhook";
    SharedKeys: "items may share a key, so CEL cannot pair them with stored ones",
        "remove custom_unique, or run the webhook";
    Arithmetic: "CEL has no exact arithmetic for these numbers", WEBHOOK;
    Expression: "it uses a value in a way that cannot be converted",
        "compare or read the value's fields one by one, or run the webhook";
    Function: "it calls a function that this version of Kubernetes lacks",
        "name a later one with --kubernetes-version, or run the webhook";
    Unsupported: "this combination of tags has no form in CEL", WEBHOOK;
    OutOfReach: "it reads a field that is out of its reach", WEBHOOK;
}

impl Obstacle {
    pub(super) fn suggests_policy(self) -> bool {
        self.remedy() == POLICY
    }
}

impl From<Obstacle> for Expr {
    fn from(obstacle: Obstacle) -> Self {
        Self::Gap(obstacle as u8)
    }
}

impl From<Opacity> for Obstacle {
    fn from(opacity: Opacity) -> Self {
        match opacity {
            Opacity::Recursive => Self::Recursive,
            Opacity::Layout => Self::Representation,
            Opacity::Converted => Self::Converted,
        }
    }
}
