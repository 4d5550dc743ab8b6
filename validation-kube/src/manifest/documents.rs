use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::mem;

use serde::de::IgnoredAny;

use super::dialect::is_unprintable;
use super::{MAX_DOCUMENT_BYTES, Node, Span, Unreadable, tree};

/// The documents of a stream, one in memory at a time.
pub(crate) struct Documents<R> {
    reader: R,
    /// How many lines have been read.
    lines: usize,
    /// The first line of the next document, if it was read to find the end of this one.
    carried: Vec<u8>,
    /// Whether the rest of an oversized document is still to be passed over.
    skipping: bool,
    /// JSON objects that were read together with the last one.
    joined: VecDeque<Document>,
    /// Whether a `---` has been read. After one, kubectl reads even JSON as YAML.
    is_yaml: bool,
}

/// The text of one document.
pub(crate) struct Document {
    pub text: String,
    /// Where the text starts in its file.
    origin: Span,
    flaw: Option<String>,
    is_json: bool,
}

impl Document {
    /// Its tree, which is null for an empty document.
    pub fn parse(&self) -> Result<Node<'_>, Unreadable> {
        match self.flaw.clone() {
            Some(message) => Err(Unreadable { message, span: self.origin }),
            None => tree::parse(&self.text, self.origin, self.is_json),
        }
    }

    /// Cuts between JSON objects that share a line, as `cat` leaves files with no final line break.
    fn split_json(self) -> VecDeque<Self> {
        let mut values = serde_json::Deserializer::from_str(&self.text).into_iter::<IgnoredAny>();
        let (mut pieces, mut start, mut origin) = (VecDeque::new(), 0, self.origin);
        let is_object = |at: usize| self.text[at..].trim_start().starts_with('{');
        let mut is_json = false;
        while is_object(start) {
            is_json = matches!(values.next(), Some(Ok(_)));
            if !is_json || !is_object(values.byte_offset()) {
                is_json &= self.text[values.byte_offset()..].trim_ascii().is_empty();
                break;
            }
            let text = &self.text[start..values.byte_offset()];
            pieces.push_back(Self { text: text.into(), origin, flaw: None, ..self }.escaped());
            (start, origin) = (start + text.len(), origin.past(text));
        }
        let mut last = Self { origin, is_json: self.is_json && is_json, ..self };
        last.text.drain(..start);
        pieces.push_back(last.escaped());
        pieces
    }

    /// JSON's strings may hold characters that the YAML parser takes only as escapes.
    fn escaped(mut self) -> Self {
        if self.is_json && self.text.contains(is_unprintable) {
            let escape = |c| {
                if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }
            };
            self.text = self.text.chars().map(escape).collect();
        }
        self
    }
}

impl<R: BufRead> Documents<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            lines: 0,
            carried: Vec::new(),
            skipping: false,
            joined: VecDeque::new(),
            is_yaml: false,
        }
    }

    fn read(&mut self) -> io::Result<Option<Document>> {
        let mut text = mem::take(&mut self.carried);
        let mut first_line = self.lines + usize::from(text.is_empty());
        let (mut flaw, mut is_json) = (None, !self.is_yaml);
        loop {
            let start = text.len();
            if !self.read_line(&mut text)? {
                break;
            }
            let (before, line) = text.split_at(start);
            if is_separator(line) {
                text.truncate(start);
                (self.skipping, self.is_yaml) = (false, true);
                if start > 0 {
                    break;
                }
                (first_line, is_json) = (self.lines + 1, false);
            } else if self.skipping {
                text.clear();
            } else if start > 0 && (line.starts_with(b"---") || starts_next_json(before, line)) {
                self.carried = text.split_off(start);
                break;
            } else if text.len() > MAX_DOCUMENT_BYTES {
                flaw =
                    Some(format!("the document is larger than {} MiB", MAX_DOCUMENT_BYTES >> 20));
                self.skipping = true;
                text.clear();
                break;
            }
        }
        if text.starts_with(b"---") {
            flaw = Some("only a comment may follow `---` on its line".into());
        }
        let text = String::from_utf8_lossy(&text).into_owned();
        let origin = Span::line(first_line);
        Ok((!text.is_empty() || flaw.is_some()).then_some(Document { text, origin, flaw, is_json }))
    }

    /// Appends a line, or enough of it to pass the limit. Returns whether there was one.
    fn read_line(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let limit = MAX_DOCUMENT_BYTES + 1;
        let length = self.reader.by_ref().take(limit as u64).read_until(b'\n', text)?;
        self.lines += usize::from(length > 0 && (length < limit || text.ends_with(b"\n")));
        Ok(length > 0)
    }
}

impl<R: BufRead> Iterator for Documents<R> {
    type Item = io::Result<Document>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.joined.is_empty() {
            match self.read().transpose()? {
                Ok(document) => self.joined = document.split_json(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.joined.pop_front().map(Ok)
    }
}

fn is_separator(line: &[u8]) -> bool {
    line.strip_prefix(b"---").is_some_and(|rest| matches!(rest.trim_ascii(), [] | [b'#', ..]))
}

/// JSON objects follow one another with no separator, as `jq` prints them.
fn starts_next_json(before: &[u8], line: &[u8]) -> bool {
    line.starts_with(b"{") && matches!(before.trim_ascii(), [b'{', .., b'}'])
}
