//! Saving a file so that a crash cannot leave half of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

/// As many links as Linux follows before it takes them for a loop.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path` with `contents`, through a temporary file and a rename. A reader, or a
/// crash, finds either the old contents or the new.
///
/// An existing file keeps its permissions, and a symbolic link is followed. Something that cannot be
/// replaced, such as `/dev/stdout`, is written to directly. The error names the path.
pub fn write_atomically(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let path = path.as_ref();
    replace(path, contents.as_ref()).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    })
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);

    let old = fs::metadata(path).ok();
    if path.starts_with("/dev/stdout") || old.as_ref().is_some_and(|old| !old.is_file()) {
        return File::options().append(true).open(path)?.write_all(contents);
    }
    // Link by link, since `canonicalize` fails if the file at the end does not exist yet.
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let path =
        std::iter::successors(Some(path.into()), follow).take(MAX_LINKS).last().unwrap_or_default();
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let temporary = path.with_file_name(format!(".allegretto-{}-{serial}.tmp", std::process::id()));

    let mut file = File::create_new(&temporary)?;
    let written = (old.map_or(Ok(()), |old| file.set_permissions(old.permissions())))
        .and_then(|()| file.write_all(contents))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&temporary);
    })
}
