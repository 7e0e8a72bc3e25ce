//! Saving a file in one piece.

use std::{fs, thread};

use allegretto::write_atomically;
use tempfile::tempdir;

#[test]
fn a_reader_sees_the_old_contents_or_the_new_and_nothing_is_left_behind() {
    let folder = tempdir().unwrap();
    let (path, versions) = (folder.path().join("save"), [vec![1; 100_000], vec![2; 50]]);
    write_atomically(&path, &versions[0]).unwrap();
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            (0..20).for_each(|round| write_atomically(&path, &versions[round % 2]).unwrap())
        });
        while !writer.is_finished() {
            assert!(versions.contains(&fs::read(&path).unwrap()));
        }
    });
    assert_eq!(fs::read(&path).unwrap(), versions[1]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_error_names_the_path() {
    let folder = tempdir().unwrap();
    for path in [folder.path().join("missing/save"), folder.path().into()] {
        let error = write_atomically(&path, "x").unwrap_err().to_string();
        assert!(error.starts_with(&format!("cannot write {}: ", path.display())), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_even_to_a_new_file_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempdir().unwrap();
    let (link, file) = (folder.path().join("link"), folder.path().join("file"));
    symlink("file", &link).unwrap();
    write_atomically(&link, "old").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    write_atomically(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), "new");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}
