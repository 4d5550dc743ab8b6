//! An API's rules as a page of Markdown.

use validation_runtime::describe::Description;

use crate::Scheme;
use crate::model::{Node, Presence, Step};

/// A table for each kind, with a row for each field that has a rule or a fixed set of values.
pub(crate) fn markdown(scheme: &Scheme) -> String {
    let sections = scheme.descriptions().map(|(name, description)| section(&name, description));
    format!("# Validation rules\n\n{}", sections.collect::<Vec<_>>().join("\n"))
}

/// The fields of a type that occurs again are listed once, and later rows refer to them.
fn section(title: &str, description: &Description) -> String {
    let mut nodes = Node::all(description);
    // Kubernetes' own rules would fill hundreds of rows.
    nodes.retain(|(node, _)| {
        let within = node.place.parent().0.iter().any(|(_, shape)| shape.has_native_rules());
        !within || node.tags().any(|it| !it.source.is_built_in())
    });
    let has_rows_under = |first: &str| {
        let start = nodes.iter().position(|(node, _)| node.label() == first).unwrap_or(0);
        let mut under =
            nodes[start + 1..].iter().take_while(|(p, _)| p.depth > nodes[start].0.depth);
        under.any(|(node, _)| !notes(node).is_empty())
    };
    let mut page = format!("## {}\n\n| Field | Type | Rules |\n|---|---|---|\n", code(title));
    for (node, first) in &nodes {
        let mut notes = notes(node);
        let first = first.as_ref().filter(|first| has_rows_under(first));
        notes.extend(first.map(|first| format!("holds the same as {}", code(first))));
        if !notes.is_empty() {
            page +=
                &format!("| {} | {} | {} |\n", code(&node.label()), kind(node), notes.join(", "));
        }
    }
    page
}

fn kind(node: &Node) -> String {
    let shape = node.type_name();
    match (node.step(), node.presence) {
        (Step::Field(_), Presence::Mandatory) => format!("{shape}, must be present"),
        _ => shape.into(),
    }
}

fn notes(node: &Node) -> Vec<String> {
    let values = node.shape().names().map(|names| {
        let names: Vec<_> = names.iter().map(|name| code(&format!("{name:?}"))).collect();
        format!("one of {}", names.join(" "))
    });
    // What several tags make up is shown by each of them.
    let shown = node.tags().filter(|it| !it.test.is_joint() && it.source.name != "opaque");
    let shown = shown.filter(|it| !it.source.is_native()).map(|it| code(&it.source.written));
    let native = node.shape().has_native_rules().then(|| "Kubernetes' own rules".to_owned());
    values.into_iter().chain(native).chain(shown).collect()
}

/// A code span that neither a backtick nor a bar in `text` can end.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace('|', "\\|"))
}
