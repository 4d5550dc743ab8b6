//! Strings that have a format only after a part is changed or taken away.

use validation_runtime::{Context, ErrorList, Validate};

use super::require;

/// The tag `format`, as a function.
pub type Format = fn(&str) -> Result<(), ErrorList>;

macro_rules! formats {
    ($($name:ident = $format:literal;)*) => {$(
        #[doc = concat!("Checks `", $format, "`.")]
        pub fn $name(text: &str) -> Result<(), ErrorList> {
            #[derive(Validate)]
            struct Text<'a>(#[k8s(format = $format)] &'a str);
            Text(text).validate()
        }
    )*};
}

formats! {
    short_name = "k8s-short-name";
    long_name = "k8s-long-name";
    label_key = "k8s-label-key";
    relative_path = "k8s-relative-path";
    image_reference = "image-reference";
    extended_resource_name = "k8s-extended-resource-name";
}

/// A label key in either case.
pub fn annotation_key(key: &str) -> Result<(), ErrorList> {
    label_key(key).or_else(|_| label_key(&key.to_lowercase()))
}

/// The start of a name. The API server takes a last `-`, with what is before it, for a letter.
pub fn name_prefix(prefix: &str, format: Format) -> Result<(), ErrorList> {
    let mut stem = prefix.strip_suffix('-').unwrap_or_default().chars();
    match stem.next_back() {
        Some(_) => format(&format!("{}a", stem.as_str())),
        None => format(prefix),
    }
}

/// A `custom` function that checks a string with `format`.
pub fn checked_by(format: Format) -> impl Fn(&str, Option<&str>, &Context) {
    move |text, _, context| {
        for error in format(text).err().unwrap_or_default() {
            context.report(error.under(&context.path()).with_value(text));
        }
    }
}

/// A percentage of some pods. The format beside it refuses what is no percentage.
pub fn at_most_100_percent(text: &str, _: Option<&str>, context: &Context) {
    let percent = text.strip_suffix('%').and_then(|digits| digits.parse::<i64>().ok());
    require(percent.is_none_or(|it| it <= 100), &text, "must be at most 100%", context);
}

/// A path that may be absolute.
pub fn no_step_up(path: &str, _: Option<&str>, context: &Context) {
    checked_by(|path| relative_path(path.trim_start_matches('/')))(path, None, context);
}
