use std::io::{self, BufRead, Read};
use std::mem;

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
}

/// The text of one document.
pub(crate) struct Document {
    pub text: String,
    pub first_line: usize,
    flaw: Option<String>,
}

impl Document {
    /// Its tree, which is null for an empty document.
    pub fn parse(&self) -> Result<Node<'_>, Unreadable> {
        match self.flaw.clone() {
            Some(message) => Err(Unreadable { message, span: Span::line(self.first_line) }),
            None => tree::parse(&self.text, self.first_line),
        }
    }
}

impl<R: BufRead> Documents<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, lines: 0, carried: Vec::new(), skipping: false }
    }

    fn read(&mut self) -> io::Result<Option<Document>> {
        let mut text = mem::take(&mut self.carried);
        let mut first_line = self.lines + usize::from(text.is_empty());
        let mut flaw = None;
        loop {
            let start = text.len();
            if !self.read_line(&mut text)? {
                break;
            }
            let (before, line) = text.split_at(start);
            if is_separator(line) {
                text.truncate(start);
                self.skipping = false;
                if start > 0 {
                    break;
                }
                first_line = self.lines + 1;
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
        Ok((!text.is_empty() || flaw.is_some()).then_some(Document { text, first_line, flaw }))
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
        self.read().transpose()
    }
}

fn is_separator(line: &[u8]) -> bool {
    line.strip_prefix(b"---").is_some_and(|rest| matches!(rest.trim_ascii(), [] | [b'#', ..]))
}

/// JSON objects follow one another with no separator, as `jq` prints them.
fn starts_next_json(before: &[u8], line: &[u8]) -> bool {
    line.starts_with(b"{") && matches!(before.trim_ascii(), [b'{', .., b'}'])
}
