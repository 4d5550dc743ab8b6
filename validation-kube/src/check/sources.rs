//! The files behind the paths on the command line.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::iter;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::manifest::{Document, Documents};
use crate::text;

/// The name of a file, and its documents up to the first failure to read it.
type Source = (String, Box<dyn Iterator<Item = io::Result<Document>>>);

/// Opens each file in turn: `-` is standard input, and a folder is searched in name order.
pub(super) fn open(paths: &[PathBuf]) -> impl Iterator<Item = Source> {
    paths.iter().flat_map(|path| -> Box<dyn Iterator<Item = Source>> {
        if path == Path::new("-") {
            return Box::new(iter::once(source("<stdin>".into(), Ok(io::stdin()))));
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        Box::new(walk.filter_entry(is_wanted).filter_map(move |entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) => Some(source(name(entry.path()), File::open(entry.path()))),
            Err(error) => {
                let name = name(error.path().unwrap_or(path));
                // A link back to a parent folder leads to nothing new.
                Some(source::<File>(name, Err(error.into_io_error()?)))
            }
        }))
    })
}

fn source<R: Read + 'static>(name: String, reader: io::Result<R>) -> Source {
    match reader {
        Ok(reader) => (name, Box::new(Documents::new(BufReader::new(text::decode(reader))))),
        Err(error) => (name, Box::new(iter::once(Err(error)))),
    }
}

fn name(path: &Path) -> String {
    path.display().to_string()
}

/// Whatever was named, and inside a folder what kubectl would pick, unless it is hidden.
fn is_wanted(entry: &DirEntry) -> bool {
    let is_manifest = || {
        let extension = entry.path().extension().unwrap_or_default();
        ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    entry.depth() == 0 || (!is_hidden && (entry.file_type().is_dir() || is_manifest()))
}
