//! A file is written under a hidden name, and renamed once it is safe on the disk.

use std::{
    fs::{File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
};
use tempfile::{Builder, NamedTempFile};

/// Makes hidden names. The umask decides who may read such a file, as it does for any other.
pub(crate) fn hidden<'a>(prefix: &'a str, suffix: &'a str) -> Builder<'a, 'a> {
    let mut names = Builder::new();
    names.prefix(prefix).rand_bytes(12).suffix(suffix).permissions(Permissions::from_mode(0o666));
    names
}

/// After a power cut, `path` is the old file or the whole new one. [`sync_folder`] settles which.
pub(crate) fn replace(path: &Path, staged: NamedTempFile) -> io::Result<()> {
    staged.as_file().sync_all()?;
    Ok(staged.persist(path).map(drop)?)
}

/// Makes the names in a folder last.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}
