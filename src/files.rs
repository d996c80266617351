//! The one place where the library reads files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use piecewalk_core::budget::out_of_memory;
use piecewalk_core::error::{Cause, Error, Result, over_limit, refuse};
use piecewalk_text::source::Source;
use piecewalk_text::words::{printable, quoted};

/// Room for the largest map with a separator after every cell.
const MAX_FILE_BYTES: u64 = 600 << 20;

/// Who named a path, which decides whether it may be read and quoted.
#[derive(Clone, Debug)]
pub enum Access {
    /// The user, whose paths count from the working folder.
    User,
    /// A level in this folder. It may come from anyone.
    Level(PathBuf),
    /// `no_files` is set.
    Denied,
}

impl Access {
    /// Where a path leads, if it may be used at all.
    pub fn locate(&self, path: &str) -> Result<PathBuf> {
        match self {
            Self::User => Ok(path.into()),
            Self::Level(folder) => Ok(folder.join(path)),
            Self::Denied => refuse!(
                File,
                "{} names a file, and `no_files` is set; give the text itself",
                quoted(path)
            ),
        }
    }

    /// Reads a file and parses it. What a level names outside its own folder is never quoted.
    pub fn parse<T>(&self, path: &str, parse: impl FnOnce(&Source) -> Result<T>) -> Result<T> {
        let located = self.locate(path)?;
        parse(&read(&located)?).map_err(|error| match self {
            Self::Level(folder) if !error.is_limit() && !is_inside(&located, folder) => {
                let message = format!(
                    "{} cannot be understood, and lies outside the level's folder, so it is not \
                     shown; move it there, or name it in the query",
                    quoted(path)
                );
                Error::new(Cause::File, message)
            }
            _ => error,
        })
    }
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    real(path)
        .zip(real(folder))
        .is_some_and(|(path, folder)| path.starts_with(folder))
}

pub fn shown(path: &Path) -> String {
    printable(path.to_string_lossy().chars())
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| unreadable(&shown(path), &error))
}

fn read(path: &Path) -> Result<Source> {
    let file = open(path)?;
    let size = file.metadata().map_or(0, |about| about.len());
    read_from(&shown(path), file, size)
}

pub fn read_from(name: &str, reader: impl Read, expected_bytes: u64) -> Result<Source> {
    let mut bytes = Vec::new();
    if expected_bytes <= MAX_FILE_BYTES {
        bytes
            .try_reserve_exact(expected_bytes as usize)
            .map_err(|_| out_of_memory())?;
        let read = reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|error| unreadable(name, &error))?;
    }
    if expected_bytes.max(bytes.len() as u64) > MAX_FILE_BYTES {
        over_limit!("{name} is larger than 600 MiB, the limit for a file");
    }
    Source::decode(name, bytes)
}

pub fn unreadable(name: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => out_of_memory(),
        io::ErrorKind::InvalidData => Error::input(format!("{name}: {error}")),
        _ => Error::new(
            Cause::File,
            format!("cannot read {name}: {error}; check the path"),
        ),
    }
}
