use validation_runtime::Error;

use crate::manifest::{Node, Span};

/// How many errors are shown for one object.
pub(super) const MAX_PROBLEMS: usize = 1000;

/// An error and the text to underline for it.
pub(super) struct Problem {
    pub error: Error,
    pub span: Span,
}

impl Problem {
    /// An error about a map's key stands at the map, so the key is found by the value that it quotes.
    pub fn at_its_field(root: &Node<'_>, error: Error) -> Self {
        let (node, span) = root.find(error.field());
        let message = error.message().to_string();
        let quoted =
            message.strip_prefix(error.reason().label()).and_then(|it| it.strip_prefix(": \""));
        let is_quoted = |key: &str| {
            quoted.and_then(|it| it.strip_prefix(key)).is_some_and(|it| it.starts_with('"'))
        };
        let key = node.entries().iter().find(|entry| is_quoted(&entry.key));
        Self { span: key.map_or(span, |entry| entry.key_span), error }
    }
}

/// Puts problems in the order of their lines, and says so if there are too many to show.
pub(super) fn arrange(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| problem.span);
    problems.truncate(MAX_PROBLEMS + 1);
    if let Some(surplus) = problems.get_mut(MAX_PROBLEMS) {
        surplus.error = Error::too_many("", format!("only {MAX_PROBLEMS} errors are shown"));
    }
    problems
}
