//! The source line of a finding, with secrets masked.

use std::ops::Range;

use crate::manifest::{Document, Node, Span, Value};
use crate::scheme::secrets::Secrets;

/// How many bytes of a long line are shown on each side of where a finding starts.
const CONTEXT_BYTES: usize = 100;
pub(super) const MASK: &str = "***";
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Bytes of a document that must not be shown.
pub(super) type Hidden = Range<usize>;

pub(super) struct Excerpt {
    pub line: String,
    pub underlined: Range<usize>,
}

impl Excerpt {
    /// `None` if the line is empty.
    pub fn new(text: &str, span: Span, hidden: &[Hidden]) -> Option<Self> {
        let at = text.floor_char_boundary(span.start);
        let earliest = text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES));
        let latest = text.ceil_char_boundary(at + CONTEXT_BYTES);
        let start = text[earliest..at].rfind(LINE_ENDS).map_or(earliest, |end| earliest + end + 1);
        let end = text[at..latest].find(LINE_ENDS).map_or(latest, |end| at + end);
        let hidden: Vec<_> = (hidden.iter().filter(|range| range.start < end))
            .map(|range| range.start..with_trailer(&text[..end], range.end, start))
            .filter(|range| range.end > start)
            .collect();

        let mut line = String::new();
        let mut underlined: Option<Range<usize>> = None;
        let mut mask_at = None;
        for (offset, c) in text[start..end].char_indices().map(|(offset, c)| (start + offset, c)) {
            let from = line.len();
            if !hidden.iter().any(|range| range.contains(&offset))
                || (c == ' ' && mask_at.is_none())
            {
                mask_at = None;
                line.push(if c.is_control() && c != '\t' {
                    char::REPLACEMENT_CHARACTER
                } else {
                    c
                });
            } else if mask_at.is_none() {
                mask_at = Some(from);
                line.push_str(MASK);
            }
            if offset == at || (span.start..span.end).contains(&offset) {
                underlined.get_or_insert(mask_at.unwrap_or(from)..from).end = line.len();
            }
        }
        let underlined = underlined.unwrap_or(line.len()..line.len());
        (!line.is_empty()).then_some(Self { line, underlined })
    }
}

/// Where a hidden value that ends at `end` stops being hidden. What follows it on its line may be
/// more of a secret that needed quotes, unless it is the next item of a flow collection.
fn with_trailer(text: &str, end: usize, line_start: usize) -> usize {
    match text.get(end..) {
        Some(rest) if end >= line_start && !rest.trim_start().starts_with([',', '}', ']']) => {
            text.len()
        }
        _ => end,
    }
}

/// Hides all that follows `key` up to the end of its value, and the anchors that the value uses.
pub(super) fn hide(hidden: &mut Vec<Hidden>, node: &Node<'_>, key: Option<Span>) {
    let own = node.span.start..node.span.end;
    match key {
        // One past the colon. An alias ends before its key, since its anchor comes first.
        Some(key) => hidden.extend([key.end + 1..own.end.max(key.end + 1), own]),
        None => hidden.push(own),
    }
    node.children().for_each(|child| hide(hidden, child, None));
}

/// Hides the keys and values that repeat a secret.
pub(super) fn hide_copies(hidden: &mut Vec<Hidden>, node: &Node<'_>, secrets: &Secrets) {
    let is_copy = match &node.value {
        Value::String(text) => secrets.are_in(text),
        Value::Number(number) => secrets.are_in(&number.to_string()),
        _ => false,
    };
    hidden.extend(is_copy.then_some(node.span.start..node.span.end));
    let keys = node.entries().iter().filter(|it| secrets.are_in(&it.key));
    hidden.extend(keys.map(|it| it.key_span.start..it.key_span.end));
    node.children().for_each(|child| hide_copies(hidden, child, secrets));
}

/// The other items of a `List`, which share lines with this one if it is written as JSON.
pub(super) fn neighbours(object: &Node<'_>, document: &Document) -> Vec<Hidden> {
    let (before, rest) = document.text.split_at_checked(object.span.start).unwrap_or_default();
    if rest.starts_with('{') && !before.trim_start().is_empty() {
        vec![0..object.span.start.saturating_sub(1), object.span.end..document.text.len()]
    } else {
        Vec::new()
    }
}

/// For an object of unknown type, in which any value may be a secret.
pub(super) fn all_but_type(object: &Node<'_>, document: &Document) -> Vec<Hidden> {
    let mut hidden = neighbours(object, document);
    if object.entries().is_empty() {
        hide(&mut hidden, object, None);
    }
    for entry in object.entries().iter().filter(|it| !matches!(&*it.key, "apiVersion" | "kind")) {
        hide(&mut hidden, &entry.node, Some(entry.key_span));
    }
    hidden
}
