//! The one place where the library writes files.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use piecewalk_core::error::{Cause, Error, Result};

use crate::files::shown;

/// The most symbolic links that are followed.
const MAX_LINKS: usize = 40;

/// Replaces a file in one step, so that a failure leaves what was there. A pipe, a device or an
/// open descriptor is appended to instead.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match final_path(path) {
        None if is_standard_output(path) => {
            let mut out = io::stdout().lock();
            out.write_all(bytes).and_then(|()| out.flush())
        }
        Some(path) if path.metadata().map_or(true, |about| about.is_file()) => {
            replace(&path, bytes)
        }
        _ => File::options()
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(bytes)),
    };
    written.map_err(|error| {
        let message = format!(
            "cannot write {}: {}; check that its folder exists and is writable",
            shown(path),
            error.kind()
        );
        Error::new(Cause::File, message)
    })
}

/// Whether two paths name one regular file, by any links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && is_same(a, b)
}

pub fn is_standard_output(path: &Path) -> bool {
    final_path(path).is_none() && is_same(path, Path::new("/dev/stdout"))
}

#[cfg(unix)]
fn is_same(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|about| (about.dev(), about.ino()));
    identity(a).is_some() && identity(a) == identity(b)
}

#[cfg(not(unix))]
fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize()
        .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The end of a chain of links. `None` if that is an open descriptor, as for `/dev/stdout`.
fn final_path(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path).canonicalize().unwrap_or_default();
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return None;
        }
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => break,
        }
    }
    Some(path)
}

fn folder_of(path: &Path) -> &Path {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    let drafts = tempfile::Builder::new();
    let draft = match nameless_draft(folder_of(path), bytes, old.as_ref()) {
        Ok(draft) => draft,
        Err(_) => {
            let mut draft = drafts.make_in(folder_of(path), |name| File::create_new(name))?;
            fill(draft.as_file_mut(), bytes, old.as_ref())?;
            draft.into_temp_path()
        }
    };
    draft.persist(path).map_err(|failure| failure.error)
}

fn fill(draft: &mut File, bytes: &[u8], old: Option<&Metadata>) -> io::Result<()> {
    draft.write_all(bytes)?;
    old.map_or(Ok(()), |old| draft.set_permissions(old.permissions()))
}

/// The draft gets a name only once it is whole, so a program that is killed leaves none behind.
#[cfg(target_os = "linux")]
fn nameless_draft(
    folder: &Path,
    bytes: &[u8],
    old: Option<&Metadata>,
) -> io::Result<tempfile::TempPath> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut draft = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
    fill(&mut draft, bytes, old)?;
    let descriptor = format!("/proc/self/fd/{}", draft.as_raw_fd());
    let link = |name: &Path| {
        Ok(rustix::fs::linkat(
            CWD,
            &descriptor,
            CWD,
            name,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    };
    Ok(tempfile::Builder::new()
        .make_in(folder, link)?
        .into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn nameless_draft(_: &Path, _: &[u8], _: Option<&Metadata>) -> io::Result<tempfile::TempPath> {
    Err(io::ErrorKind::Unsupported.into())
}
