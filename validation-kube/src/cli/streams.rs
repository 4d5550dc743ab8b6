//! Standard output and standard error, whose reader may leave early, as `head` does.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use serde::Serialize;

use super::Outcome;

/// Drops what nobody reads any more, so that the command still ends with its verdict.
pub(super) struct UntilClosed<W>(pub W);

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub(super) fn print(text: impl Display) -> io::Result<()> {
    write!(UntilClosed(io::stdout()), "{text}")
}

/// Prints objects as a stream of YAML documents.
pub(super) fn print_yaml(objects: impl IntoIterator<Item: Serialize>) -> Outcome<()> {
    for object in objects {
        print(format_args!("---\n{}", serde_saphyr::to_string(&object)?))?;
    }
    Ok(())
}
