//! The one place where the library touches files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use piecewalk_core::error::{Error, Result, over_limit};
use piecewalk_text::words::printable;

use super::source::Source;

/// Room for the largest map with a separator after every cell.
const MAX_FILE_BYTES: u64 = 600 << 20;

pub fn read(path: &Path) -> Result<Source> {
    let name = printable(path.to_string_lossy().chars());
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    let size = file.metadata().map_or(0, |about| about.len());
    read_from(&name, file, size)
}

pub fn read_from(name: &str, reader: impl Read, expected_bytes: u64) -> Result<Source> {
    let mut bytes = Vec::new();
    if expected_bytes <= MAX_FILE_BYTES {
        bytes
            .try_reserve_exact(expected_bytes as usize)
            .map_err(|_| piecewalk_core::budget::out_of_memory())?;
        reader
            .take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(name, &error))?;
    }
    if expected_bytes.max(bytes.len() as u64) > MAX_FILE_BYTES {
        over_limit!("{name} is larger than 600 MiB, the limit for a file");
    }
    Source::decode(name, bytes)
}

pub fn unreadable(name: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => piecewalk_core::budget::out_of_memory(),
        _ => Error::input(format!("cannot read {name}: {error}; check the path")),
    }
}

/// The file that a value of the form `@FILE` names, with its path counted from `folder`.
pub fn named_by(value: &str, folder: &Path) -> Result<Option<Source>> {
    value
        .strip_prefix('@')
        .map(|path| read(&folder.join(path)))
        .transpose()
}

/// Replaces a file in one step, so that a failure leaves what was there.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let old = path.metadata().ok();
        // A pipe or a device is written to, not replaced.
        if old.as_ref().is_some_and(|about| !about.is_file()) {
            return File::options().write(true).open(path)?.write_all(bytes);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        draft.write_all(bytes)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft
            .persist(&path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    replace().map_err(|error| {
        let name = printable(path.to_string_lossy().chars());
        Error::input(format!(
            "cannot write {name}: {}; check that its folder exists and is writable",
            error.kind()
        ))
    })
}
