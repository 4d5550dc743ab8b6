//! The keyword `enum` refuses null, even where it lists it. That is how serde writes `None`, and
//! Server-Side Apply does not drop it.

use serde_json::{Value as Json, json};

use crate::model::schema::each_node;

/// A bound for the cost estimator, but high enough that a slip is not reported as too long.
const ROOMY_LENGTH: usize = 64;

/// Keywords that take null and these strings.
pub(super) fn as_pattern(values: &Json) -> Option<Json> {
    let names = values
        .as_array()?
        .iter()
        .filter(|it| !it.is_null())
        .map(Json::as_str)
        .collect::<Option<Vec<_>>>()?;
    let escape = |c: char| {
        (c.is_ascii_punctuation() && !"-_/:".contains(c)).then_some('\\').into_iter().chain([c])
    };
    let alternatives =
        Vec::from_iter(names.iter().map(|name| String::from_iter(name.chars().flat_map(escape))));
    let longest = names.iter().map(|name| name.len()).fold(ROOMY_LENGTH, usize::max);
    Some(json!({"pattern": format!("^({})$", alternatives.join("|")), "maxLength": longest}))
}

/// Lets null through the enums that schemars wrote for an `Option`.
pub(super) fn accept_null(schema: &mut Json) {
    each_node(schema, &mut |node| {
        if let (true, Some(keywords)) = (node["nullable"] == true, as_pattern(&node["enum"])) {
            node["enum"] = Json::Null;
            super::keywords::merge(node, &keywords);
        }
    });
}
