//! Reads manifests as kubectl does, and keeps the position of every value.
//!
//! kubectl cuts its input at `---` lines, reads each piece as YAML 1.1 and sends it as JSON.

mod dialect;
mod documents;
mod node;
mod scalar;
mod tree;

pub(crate) use documents::{Document, Documents};
pub(crate) use node::{Entry, Node, Span, Value};

/// The longest document, which may be a `List` of many objects.
const MAX_DOCUMENT_BYTES: usize = 32 << 20;
/// How many keys and values a document may have.
const MAX_NODES: usize = 1_000_000;
/// How much the aliases of one document may add to it.
const MAX_ALIAS_BYTES: usize = 4 << 20;
/// How deep lists and maps may nest.
const MAX_DEPTH: usize = 128;

/// Why a document could not be read. It never quotes the document.
#[derive(Debug)]
pub(crate) struct Unreadable {
    pub message: String,
    pub span: Span,
}

#[cfg(test)]
mod tests;
