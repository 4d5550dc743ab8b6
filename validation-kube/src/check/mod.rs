//! Judges manifests as the API server would, with no cluster.

mod conform;
mod excerpt;
mod identify;
mod layout;
mod metadata;
mod object;
mod output;
mod problem;
pub(crate) mod schema;
mod sets;
mod sources;
mod status;
mod subresource;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

pub(crate) use output::{Format, Output, Summary};
pub(crate) use subresource::known_subresource;
use validation_runtime::Operation;

use self::excerpt::Excerpt;
use self::identify::{Found, Identity};
use self::layout::Layout;
use self::object::Manifest;
use self::output::{Diagnostic, Message};
use self::problem::Problem;
use self::schema::Outline;
use crate::Scheme;
use crate::manifest::{Document, Node, Span};
use crate::scheme::secrets::Secrets;

/// Checks objects one at a time. Only the old objects are kept.
pub(crate) struct Checker<'s> {
    scheme: &'s Scheme,
    operation: Operation,
    /// The namespace of objects that name none.
    namespace: &'s str,
    /// One for each of the scheme's kinds.
    layouts: Vec<Layout>,
    /// Their schemas, each prepared when it is first needed.
    outlines: Vec<OnceCell<Option<Outline>>>,
    /// Whether a kind that is not registered is skipped even in one of our groups.
    pub skips_unregistered: bool,
    /// As JSON.
    stored: HashMap<Identity, String>,
}

/// Where findings go, and the document that they are about.
struct Site<'a, 'w> {
    output: &'a mut Output<'w>,
    file: &'a str,
    document: &'a Document,
    /// Those of the object that is being reported.
    secrets: Secrets,
}

impl<'s> Checker<'s> {
    pub fn new(scheme: &'s Scheme, operation: Operation, namespace: &'s str) -> Self {
        let layouts = scheme.kinds().iter().map(|kind| Layout::of(kind.description())).collect();
        let outlines = scheme.kinds().iter().map(|_| OnceCell::new()).collect();
        let (skips_unregistered, stored) = Default::default();
        Self { scheme, operation, namespace, layouts, outlines, skips_unregistered, stored }
    }

    /// Reads the objects that later ones are updates of. They are not judged.
    pub fn remember(&mut self, paths: &[PathBuf], output: &mut Output<'_>) -> io::Result<()> {
        let scheme = self.scheme;
        each_object(scheme, paths, output, |site, node, found| {
            let kind = match found.unless_skipped(self.skips_unregistered) {
                Found::Ours(kind) => kind,
                Found::Foreign => return Ok(()),
                Found::Unclear(problem) => {
                    return site.unreadable(&problem.error.to_string(), problem.span);
                }
            };
            let manifest = self.manifest(kind, node);
            let Some(identity) = manifest.identity() else { return Ok(()) };
            let json = manifest.json.to_string();
            match self.stored.insert(identity, json.clone()) {
                Some(other) if other != json => {
                    site.unreadable("`--old` holds another version of this object", node.head())
                }
                _ => Ok(()),
            }
        })
    }

    pub fn check(&self, paths: &[PathBuf], output: &mut Output<'_>) -> io::Result<()> {
        let skips = self.skips_unregistered;
        each_object(self.scheme, paths, output, |site, node, found| {
            match found.unless_skipped(skips) {
                Found::Ours(kind) => self.judge(site, self.manifest(kind, node)),
                Found::Foreign => {
                    site.output.summary.skipped += 1;
                    Ok(())
                }
                Found::Unclear(Problem { error, span }) => {
                    site.output.summary.checked += 1;
                    site.output.summary.invalid += 1;
                    let hidden = excerpt::all_but_type(node, site.document);
                    site.report(None, Message::Error(&error), span, Some(&hidden))
                }
            }
        })
    }

    fn manifest<'a>(&'a self, kind: usize, node: &'a Node<'a>) -> Manifest<'a> {
        let (kind, layout, outline) =
            (&self.scheme.kinds()[kind], &self.layouts[kind], &self.outlines[kind]);
        let outline = outline.get_or_init(|| Outline::of(kind)).as_ref();
        Manifest::new(kind, (layout, outline), node, self.namespace)
    }

    fn judge(&self, site: &mut Site<'_, '_>, manifest: Manifest<'_>) -> io::Result<()> {
        let old = manifest.identity().and_then(|identity| self.stored.get(&identity));
        let node = manifest.node;
        let mut judged = manifest.judge(self.scheme, &self.operation, old.map(String::as_str));
        let summary = &mut site.output.summary;
        summary.checked += 1;
        summary.updates += usize::from(old.is_some());
        summary.invalid += usize::from(!judged.errors.is_empty());
        judged.hidden.extend(excerpt::neighbours(node, site.document));
        site.secrets = judged.secrets;
        let errors = judged.errors.iter().map(|it| (Message::Error(&it.error), it.span));
        let warnings = judged.warnings.iter().map(|it| (Message::Warning(&it.error), it.span));
        errors.chain(warnings).try_for_each(|(message, span)| {
            site.report(
                Some(identify::title(node, &site.secrets)),
                message,
                span,
                Some(&judged.hidden),
            )
        })
    }
}

/// Calls `visit` for each object in the files, and reports whatever cannot be read.
fn each_object(
    scheme: &Scheme,
    paths: &[PathBuf],
    output: &mut Output<'_>,
    mut visit: impl FnMut(&mut Site<'_, '_>, &Node<'_>, Found) -> io::Result<()>,
) -> io::Result<()> {
    for (file, documents) in sources::open(paths) {
        for document in documents {
            let document = match document {
                Ok(document) => document,
                Err(error) => {
                    output.write(&Diagnostic::unreadable_file(&file, &error.to_string()))?;
                    break;
                }
            };
            let mut site =
                Site { output, file: &file, document: &document, secrets: Secrets::default() };
            match document.parse() {
                Ok(root) => (identify::objects(scheme, &root).into_iter())
                    .try_for_each(|(node, found)| visit(&mut site, node, found))?,
                Err(flaw) => {
                    // With no tree, nothing tells which part of the line is secret.
                    let may_show =
                        !scheme.kinds().iter().any(|kind| kind.has_secrets && !kind.is_builtin)
                            && !document.text.contains("Secret");
                    site.report(
                        None,
                        Message::Unreadable(&flaw.message),
                        flaw.span,
                        may_show.then_some(&[]),
                    )?;
                }
            }
        }
    }
    Ok(())
}

impl Site<'_, '_> {
    fn unreadable(&mut self, message: &str, span: Span) -> io::Result<()> {
        self.report(None, Message::Unreadable(message), span, None)
    }

    /// Shows the source line only if it is known what must be `hidden` in it.
    fn report(
        &mut self,
        object: Option<String>,
        message: Message<'_>,
        span: Span,
        hidden: Option<&[excerpt::Hidden]>,
    ) -> io::Result<()> {
        let excerpt = hidden.and_then(|hidden| Excerpt::new(&self.document.text, span, hidden));
        // A comment may hold a secret too.
        let excerpt = excerpt.filter(|it| !self.secrets.are_in(&it.line));
        self.output.write(&Diagnostic {
            file: self.file,
            span: Some(span),
            object,
            message,
            excerpt,
        })
    }
}

#[cfg(test)]
mod tests;
