//! A label selector, as kubectl's `--selector` writes it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use validation_runtime::Validate;

pub(super) fn parse(text: &str) -> Result<LabelSelector, String> {
    let mut is_in_list = false;
    let terms = text.split(|character| {
        is_in_list = character == '(' || (is_in_list && character != ')');
        character == ',' && !is_in_list
    });
    let requirements = terms.map(|term| requirement(term.trim())).collect::<Result<_, _>>()?;
    let selector = LabelSelector { match_expressions: Some(requirements), match_labels: None };
    selector.validate().map_err(|errors| errors[0].message().to_string())?;
    Ok(selector)
}

fn requirement(term: &str) -> Result<LabelSelectorRequirement, String> {
    let (key, operator, values) = if let Some((head, list)) = term.split_once('(') {
        match (head.trim().rsplit_once(' '), list.strip_suffix(')')) {
            (Some((key, "in")), Some(list)) => (key, "In", Some(list)),
            (Some((key, "notin")), Some(list)) => (key, "NotIn", Some(list)),
            _ => return Err("write a list as `key in (a,b)` or `key notin (a,b)`".into()),
        }
    } else if let Some((key, value)) = term.split_once("!=") {
        (key, "NotIn", Some(value))
    } else if let Some((key, value)) = term.split_once("==").or(term.split_once('=')) {
        (key, "In", Some(value))
    } else if let Some(key) = term.strip_prefix('!') {
        (key, "DoesNotExist", None)
    } else {
        (term, "Exists", None)
    };
    Ok(LabelSelectorRequirement {
        key: key.trim().into(),
        operator: operator.into(),
        values: values.map(|list| list.split(',').map(|value| value.trim().into()).collect()),
    })
}
