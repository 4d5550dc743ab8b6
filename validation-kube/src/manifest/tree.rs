//! From the parser's events to a tree, with aliases and merge keys resolved.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{ErrorKind, Event, Marker, Parser, StrInput};

use super::dialect::{Dialect, Flaw};
use super::{Entry, MAX_ALIAS_BYTES, MAX_DEPTH, MAX_NODES, Node, Span, Unreadable, Value, scalar};

pub(super) fn parse(text: &str, origin: Span, is_json: bool) -> Result<Node<'_>, Unreadable> {
    let options = granit_parser::options! {
        bom_inside_document_as_content: true,
        emit_anchor_events: true,
        emit_comments: false,
    };
    let parser = Parser::new_from_str_with_options(text, options);
    let dialect = (!is_json).then(|| Dialect::new(text)).transpose();
    let dialect = dialect.or_else(|flaw| foreign(text, origin, flaw))?;
    let mut builder =
        Builder { parser, dialect, text, origin, anchors: HashMap::new(), nodes: 0, aliased: 0 };
    let root = builder.node(0)?;
    match root.as_ref().map(|_| builder.node(0)).transpose()?.flatten() {
        Some(extra) => refuse(extra.head(), "kubectl ignores this: start a document with `---`"),
        None => Ok(root.unwrap_or(Node::new(Value::Null, origin))),
    }
}

struct Builder<'t> {
    parser: Parser<'t, StrInput<'t>>,
    /// `None` for JSON.
    dialect: Option<Dialect<'t>>,
    text: &'t str,
    origin: Span,
    anchors: HashMap<usize, Node<'t>>,
    nodes: usize,
    /// How many bytes aliases have added so far.
    aliased: usize,
}

impl<'t> Builder<'t> {
    /// The next node, or `None` at the end of its list, map or stream.
    fn node(&mut self, depth: usize) -> Result<Option<Node<'t>>, Unreadable> {
        let Some((event, mut span)) = self.event()? else { return Ok(None) };
        let anchor = event.anchor_id();
        self.nodes += 1;
        let value = match event {
            _ if self.nodes > MAX_NODES => {
                return refuse(
                    span,
                    format!("the document has more than {MAX_NODES} keys and values"),
                );
            }
            _ if depth > MAX_DEPTH => return too_deep(span),
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, span, depth).map(Some),
            Event::Scalar { value, style, tag, .. } => {
                scalar::resolve(value, style.is_plain(), tag.as_deref())
                    .or_else(|e| refuse(span, e))?
            }
            Event::SequenceStart { .. } => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                Value::List(items.collect::<Result<_, _>>()?)
            }
            _ => Value::Map(self.entries(depth + 1)?.into()),
        };
        let mut node = Node::new(value, span);
        span.end = node.children().map(|child| child.span.end).fold(span.end, usize::max);
        node.span = span;
        self.anchors.extend(anchor.map(|anchor| (anchor, node.clone())));
        Ok(Some(node))
    }

    /// The event that starts the next node, if one comes before an end.
    #[allow(clippy::unneeded_struct_pattern, reason = "the variants are non-exhaustive")]
    fn event(&mut self) -> Result<Option<(Event<'t>, Span)>, Unreadable> {
        loop {
            let next = self.parser.next();
            if let (Some(Ok((event, at))), Some(dialect)) = (&next, &mut self.dialect) {
                let bytes = at.byte_range().unwrap_or_default();
                dialect
                    .see(event, bytes, at.start.col())
                    .or_else(|flaw| foreign(self.text, self.origin, flaw))?;
            }
            match next {
                Some(Ok((event, at))) if event.is_node() => {
                    return Ok(Some((event, self.span(at.start, at.end))));
                }
                Some(Ok((Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _))) | None => {
                    return Ok(None);
                }
                Some(Ok(_)) => {}
                Some(Err(error)) => {
                    let span = self.span(*error.marker(), *error.marker());
                    return match error.kind() {
                        ErrorKind::RecursionLimitExceeded { .. } => too_deep(span),
                        _ => refuse(
                            span,
                            format!("not valid YAML: {}{}", error.info(), hint(self.text)),
                        ),
                    };
                }
            }
        }
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node<'t>, Unreadable> {
        let Some(node) = self.anchors.get(&anchor) else {
            return refuse(span, "the alias stands inside its own anchor");
        };
        self.aliased += node.size;
        if self.aliased > MAX_ALIAS_BYTES {
            return refuse(
                span,
                format!("aliases expand to more than {} MiB", MAX_ALIAS_BYTES >> 20),
            );
        }
        if depth + node.depth > MAX_DEPTH { too_deep(span) } else { Ok(node.clone()) }
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<Entry<'t>>, Unreadable> {
        let mut entries = Vec::new();
        while let Some(key) = self.node(depth)? {
            let Some(node) = self.node(depth)? else { break };
            if self.text.get(key.span.start..key.span.end) == Some("<<") {
                entries.extend(merged(&node)?);
            } else {
                let (key_span, key) = (key.span, key_text(key)?);
                entries.push(Entry {
                    key,
                    key_span,
                    node,
                    stray: self.is_stray(key_span),
                    merged: false,
                    replaced: false,
                    repeated: false,
                });
            }
        }
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        entries.chunk_by_mut(|a, b| a.key == b.key).for_each(mark_repeats);
        Ok(entries)
    }

    fn is_stray(&self, key: Span) -> bool {
        let (before, rest) = self.text.split_at_checked(key.start).unwrap_or_default();
        let after = self.text.get(key.end..).unwrap_or_default();
        !after.trim_start().starts_with(':') || (before.ends_with(',') && !rest.starts_with('"'))
    }

    fn span(&self, start: Marker, end: Marker) -> Span {
        let offset = |marker: Marker| marker.byte_offset().unwrap_or(0).min(self.text.len());
        let line = self.origin.line + start.line().saturating_sub(1);
        let column = start.col() + if line == self.origin.line { self.origin.column } else { 1 };
        Span { line, column, start: offset(start), end: offset(end) }
    }
}

/// The entries that `<<` brings in. Among several maps the first wins, so it comes last.
fn merged<'t>(source: &Node<'t>) -> Result<Vec<Entry<'t>>, Unreadable> {
    let maps =
        if let Value::List(maps) = &source.value { maps } else { std::slice::from_ref(source) };
    if let Some(other) = maps.iter().find(|map| !matches!(map.value, Value::Map(_))) {
        return refuse(other.span, "`<<` takes a map or a list of maps");
    }
    Ok(maps
        .iter()
        .rev()
        .flat_map(Node::entries)
        .map(|it| Entry { merged: true, ..it.clone() })
        .collect())
}

/// The last entry of a key wins, even a merged one over one that was written above the `<<`.
fn mark_repeats(namesakes: &mut [Entry<'_>]) {
    namesakes.iter_mut().rev().skip(1).for_each(|entry| entry.replaced = true);
    namesakes
        .iter_mut()
        .filter(|entry| !entry.merged)
        .skip(1)
        .for_each(|entry| entry.repeated = true);
}

fn key_text(key: Node<'_>) -> Result<Cow<'_, str>, Unreadable> {
    match key.value {
        Value::String(text) => Ok(text),
        Value::Bool(value) => Ok(value.to_string().into()),
        Value::Number(value) => Ok(value.to_string().into()),
        Value::Map(_) => {
            refuse(key.span, "a map cannot be a key: is this an unrendered `{{ template }}`?")
        }
        _ => refuse(key.span, "a key must be a string, a number or a boolean"),
    }
}

/// Names a likely cause of a syntax error that cannot be seen in an editor.
fn hint(text: &str) -> &'static str {
    if text.contains('\u{a0}') { " (the document has a no-break space, U+00A0)" } else { "" }
}

fn foreign<T>(text: &str, origin: Span, (at, why): Flaw) -> Result<T, Unreadable> {
    let span = Span { start: at, end: at, ..origin.past(text.get(..at).unwrap_or_default()) };
    refuse(span, format!("not YAML that kubectl reads: {why}"))
}

fn too_deep<T>(span: Span) -> Result<T, Unreadable> {
    refuse(span, format!("the document nests deeper than {MAX_DEPTH} levels"))
}

fn refuse<T>(span: Span, message: impl Into<String>) -> Result<T, Unreadable> {
    Err(Unreadable { message: message.into(), span })
}
