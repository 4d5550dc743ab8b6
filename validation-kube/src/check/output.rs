//! Findings for people, for programs and for GitHub Actions, each written as it is found.

use std::fmt;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;
use validation_runtime::Error;

use super::excerpt::Excerpt;
use crate::manifest::Span;
use validation_language::wording::count;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Each error with its source line
    Text,
    /// One object with `findings` and `summary`
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub(crate) struct Output<'w> {
    writer: &'w mut dyn Write,
    format: Format,
    pub(super) summary: Summary,
    findings: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Summary {
    /// Objects that were judged.
    pub checked: usize,
    /// Those of them that had an old version.
    pub updates: usize,
    pub invalid: usize,
    pub warnings: usize,
    /// Objects of other people's kinds.
    pub skipped: usize,
    /// Files and documents.
    pub unreadable: usize,
}

pub(super) struct Diagnostic<'a> {
    pub file: &'a str,
    pub span: Option<Span>,
    pub object: Option<String>,
    pub message: Message<'a>,
    pub excerpt: Option<Excerpt>,
}

#[derive(Clone, Copy)]
pub(super) enum Message<'a> {
    Error(&'a Error),
    Warning(&'a Error),
    Unreadable(&'a str),
}

impl<'w> Output<'w> {
    /// Text is written in colour, which `writer` is to remove if it is not a terminal.
    pub fn new(writer: &'w mut dyn Write, format: Format) -> io::Result<Self> {
        if format == Format::Json {
            write!(writer, "{{\"findings\": [")?;
        }
        Ok(Self { writer, format, summary: Summary::default(), findings: 0 })
    }

    pub(super) fn write(&mut self, diagnostic: &Diagnostic<'_>) -> io::Result<()> {
        match diagnostic.message {
            Message::Error(_) => {}
            Message::Warning(_) => self.summary.warnings += 1,
            Message::Unreadable(_) => self.summary.unreadable += 1,
        }
        let comma = if self.findings == 0 { "" } else { "," };
        self.findings += 1;
        match self.format {
            Format::Text => writeln!(self.writer, "{}\n", diagnostic.text()),
            Format::Json => write!(self.writer, "{comma}\n  {}", diagnostic.json()?),
            Format::Github => writeln!(self.writer, "{}", diagnostic.github()),
        }
    }

    pub fn finish(self) -> io::Result<Summary> {
        match self.format {
            Format::Json => writeln!(
                self.writer,
                "\n], \"summary\": {}}}",
                serde_json::to_string(&self.summary)?
            )?,
            Format::Text | Format::Github => writeln!(self.writer, "{}", self.summary)?,
        }
        Ok(self.summary)
    }
}

impl<'a> Diagnostic<'a> {
    pub fn unreadable_file(file: &'a str, why: &'a str) -> Self {
        Self { file, span: None, object: None, message: Message::Unreadable(why), excerpt: None }
    }

    fn severity(&self) -> &'static str {
        if matches!(self.message, Message::Warning(_)) { "warning" } else { "error" }
    }

    fn text(&self) -> String {
        let level =
            if matches!(self.message, Message::Warning(_)) { Level::WARNING } else { Level::ERROR };
        let mut origin = Origin::path(self.file.replace(char::is_control, "\u{fffd}"));
        if let Some(span) = self.span {
            origin = origin.line(span.line).char_column(span.column);
        }
        let snippet = self.excerpt.as_ref().zip(self.span).map(|(excerpt, span)| {
            let label = self.object.as_ref().map(|object| format!("in {object}"));
            let underline = AnnotationKind::Primary.span(excerpt.underlined.clone()).label(label);
            Snippet::source(&excerpt.line).line_start(span.line).annotation(underline)
        });
        // Rendered apart, since a snippet would work out its own column from the masked line.
        let heading = level.clone().primary_title(self.message.to_string()).element(origin);
        let source = snippet.map(|snippet| Group::with_level(level).element(snippet));
        let parts =
            [heading].into_iter().chain(source).map(|part| Renderer::styled().render(&[part]));
        parts.collect::<Vec<_>>().join("\n")
    }

    fn json(&self) -> serde_json::Result<String> {
        let error = match self.message {
            Message::Error(error) | Message::Warning(error) => Some(error),
            Message::Unreadable(_) => None,
        };
        serde_json::to_string(&serde_json::json!({
            "severity": self.severity(),
            "file": self.file,
            "line": self.span.map(|span| span.line),
            "column": self.span.map(|span| span.column),
            "object": self.object,
            "field": error.map(|error| error.field().to_string()),
            "reason": error.map(|error| error.reason().as_str()),
            "origin": error.and_then(Error::origin),
            "message": self.message.to_string(),
        }))
    }

    fn github(&self) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let position = self.span.map(|span| format!(",line={},col={}", span.line, span.column));
        let title = self.object.as_ref().map(|object| format!(",title={}", property(object)));
        let (position, title) = (position.unwrap_or_default(), title.unwrap_or_default());
        let message = data(&self.message.to_string());
        format!("::{} file={}{position}{title}::{message}", self.severity(), property(self.file))
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Error(error) | Self::Warning(error) => error.fmt(f),
            Self::Unreadable(why) => write!(f, "cannot read this: {why}"),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} checked", count(self.checked, "object"))?;
        if self.updates > 0 {
            write!(f, " ({} against an old version)", self.updates)?;
        }
        write!(f, ", {} invalid", self.invalid)?;
        let rest = [
            (self.warnings, count(self.warnings, "warning")),
            (self.skipped, format!("{} of other kinds skipped", self.skipped)),
            (self.unreadable, format!("{} unreadable", self.unreadable)),
        ];
        rest.iter()
            .filter(|(number, _)| *number > 0)
            .try_for_each(|(_, text)| write!(f, ", {text}"))
    }
}
