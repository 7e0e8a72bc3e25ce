//! Making commands that edit one file take turns, so that neither undoes the other's edit.

use std::fs::File;
use std::path::Path;

/// Waits for other commands, and holds them off until the result is dropped or the process ends.
/// Where the file system has no locks, the edit goes ahead without one.
pub(crate) fn edits_of(path: &Path) -> Option<File> {
    // The file's own lock would not do, since each edit replaces the file.
    let lock = if cfg!(unix) {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
        File::open(path.parent()?)
    } else {
        // Windows cannot lock a folder. Its temporary folder is the user's own.
        File::options()
            .append(true)
            .read(true)
            .create(true)
            .open(std::env::temp_dir().join("allegretto-tune.lock"))
    };
    lock.ok().filter(|lock| lock.lock().is_ok())
}
