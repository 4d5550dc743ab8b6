//! Text on its way in from files and out to people.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// UTF-8, unless a byte-order mark says UTF-16, as kubectl reads it and PowerShell writes it.
pub(crate) fn decode(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes)
}

pub(crate) fn read(path: &Path) -> io::Result<String> {
    io::read_to_string(decode(File::open(path)?))
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
#[cfg(feature = "cli")]
pub(crate) fn note(line: impl std::fmt::Display) {
    _ = io::Write::write_fmt(&mut io::stderr(), format_args!("{line}\n"));
}
