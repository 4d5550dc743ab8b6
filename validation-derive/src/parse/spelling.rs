//! What to tell someone who wrote a tag that we do not have.

use heck::ToSnakeCase;
use validation_language::spelling::closest;
use validation_language::tags::{Takes, ValueTag};

use super::kinds::STRUCTURAL;

/// How validation-gen, kubebuilder, garde and validator spell what we spell differently.
const ELSEWHERE: &[(&str, &str)] = &[
    ("opaque_type", "opaque"),
    ("skip", "opaque"),
    ("enum", "enum_values(\"A\", \"B\")"),
    ("one_of", "enum_values(\"A\", \"B\")"),
    ("exclude", "enum_exclude"),
    ("min", "minimum = 1"),
    ("max", "maximum = 9"),
    ("range", "minimum = 1, maximum = 9"),
    ("length", "min_length = 1, max_length = 9"),
    ("regex", "pattern = \"…\""),
    ("inner", "each_val(…)"),
    ("items", "each_val(…)"),
    ("unique_items", "list_type = \"set\""),
    ("list_map_keys", "list_map_key = name"),
    ("if_option_enabled", "if_enabled(\"Gate\", …)"),
    ("if_option_disabled", "if_disabled(\"Gate\", …)"),
    ("discriminator", "mode_discriminator"),
    ("member", "if_mode(\"A\", …)"),
    ("x_validation", "cel(rule = \"…\")"),
];

pub fn unknown_tag(written: &str) -> String {
    let snake = written.trim_start_matches("r#").to_snake_case();
    let known =
        || ValueTag::ALL.iter().map(|tag| tag.spec().name).chain(STRUCTURAL.iter().copied());
    let spelled = |name: &str| match ValueTag::named(name) {
        Some(tag) if tag.spec().takes == Takes::Update => format!("update({name})"),
        _ => name.to_owned(),
    };
    let advice = if let Some((_, ours)) = ELSEWHERE.iter().find(|(theirs, _)| *theirs == snake) {
        format!("write `{ours}`")
    } else if matches!(snake.as_str(), "dive" | "nested") {
        "remove it, since every field's type is validated".to_owned()
    } else if super::OPTIONS.contains(&snake.as_str()) {
        "it goes on the type itself".to_owned()
    } else if snake == "cel" {
        "it needs the feature `cel` of validation-runtime".to_owned()
    } else if let Some(name) = closest(&snake, known()) {
        format!("did you mean `{}`?", spelled(name))
    } else {
        "the documentation of `Validate` lists the tags".to_owned()
    };
    format!("unknown tag `{written}`: {advice}")
}
