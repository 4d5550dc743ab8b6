//! An API's rules as a page of Markdown.

use validation_runtime::describe::{Description, Rule};

use crate::Scheme;
use crate::rules::{self, Place, Presence, Step};

/// A table for each kind, with a row for each field that has a rule or a fixed set of values.
pub(crate) fn markdown(scheme: &Scheme) -> String {
    let sections = scheme.descriptions().map(|(name, description)| section(&name, description));
    format!("# Validation rules\n\n{}", sections.collect::<Vec<_>>().join("\n"))
}

/// The fields of a type that occurs again are listed once, and later rows refer to them.
fn section(title: &str, description: &Description) -> String {
    let places = rules::places(description);
    let has_rows_under = |first: &str| {
        let start = places.iter().position(|(place, _)| place.label() == first).unwrap_or(0);
        let mut under =
            places[start + 1..].iter().take_while(|(p, _)| p.depth > places[start].0.depth);
        under.any(|(place, _)| !notes(place).is_empty())
    };
    let mut page = format!("## {}\n\n| Field | Type | Rules |\n|---|---|---|\n", code(title));
    for (place, first) in &places {
        let mut notes = notes(place);
        let first = first.as_ref().filter(|first| has_rows_under(first));
        notes.extend(first.map(|first| format!("holds the same as {}", code(first))));
        if !notes.is_empty() {
            page +=
                &format!("| {} | {} | {} |\n", code(&place.label()), kind(place), notes.join(", "));
        }
    }
    page
}

fn kind(place: &Place<'_>) -> String {
    let shape = place.type_name();
    match (place.step, place.presence) {
        (Step::Field(_), Presence::Mandatory) => format!("{shape}, must be present"),
        _ => shape,
    }
}

fn notes(place: &Place<'_>) -> Vec<String> {
    let values = place.string_values().map(|names| {
        let names: Vec<_> = names.iter().map(|name| code(&format!("{name:?}"))).collect();
        format!("one of {}", names.join(" "))
    });
    // An `if_mode` that holds tags is already shown around each of them.
    let shown = place.rules.iter().filter(|tag| tag.rule().tags().next().is_none());
    let shown = shown.filter(|tag| *tag.rule() != Rule::Opaque);
    values.into_iter().chain(shown.map(|tag| code(&tag.to_string()))).collect()
}

/// A code span that neither a backtick nor a bar in `text` can end.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace('|', "\\|"))
}
