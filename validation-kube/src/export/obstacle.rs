macro_rules! obstacles {
    ($($name:ident: $reason:literal, $remedy:expr;)*) => {
        /// Why a rule was not exported.
        #[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
        #[non_exhaustive]
        pub enum Obstacle {
            $(#[doc = concat!("The rule is left out because ", $reason, ".")] $name),*
        }

        impl Obstacle {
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
        "add max_items, max_properties and max_length to what it reads and to the collections \
         around that, or lower them; or install the policy, or run the webhook";
    Steps: "it would run out of steps on a collection of the size that is allowed",
        "lower max_items or max_properties (to 256 where a list is searched), or run the webhook";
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
    Pattern: "the API server would read its pattern otherwise",
        "keep to RE2's syntax, or run the webhook";
    Expression: "it uses a value in a way that cannot be converted",
        "compare or read the value's fields one by one, or run the webhook";
    Function: "it calls a function that Kubernetes 1.34 lacks", WEBHOOK;
    Unsupported: "this combination of tags has no form in CEL", WEBHOOK;
    OutOfReach: "it reads a field that is out of its reach", WEBHOOK;
}
