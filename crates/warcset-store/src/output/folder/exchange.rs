//! Makes a journal's steps in one table at one stroke, so that even DuckDB never sees old shards
//! beside new ones: a second folder gets hard links to all that the table is to hold, and the two
//! trade names. The output's own folder stays, as it may be mounted elsewhere or have a shell in it.

use super::journal::Journal;
use crate::{file::rename::sync_folder, output::store::if_present};
use rustix::fs::{
    CWD, RenameFlags, XattrFlags, getxattr, listxattr, removexattr, renameat_with, setxattr,
};
use std::{
    ffi::{OsStr, OsString},
    fs, io,
    os::unix::{
        ffi::OsStrExt,
        fs::{MetadataExt, chown},
    },
    path::Path,
};

/// Linux's limit for an attribute, and for the list of their names.
const LARGEST_ATTRIBUTE: usize = 64 << 10;

/// Changes nothing where folders cannot trade names, as on NFS, or the new one cannot be made like
/// the old. The journal then makes the steps one by one. `spare` is a free name on the same disk.
pub(super) fn exchange(root: &Path, table: &str, journal: &Journal, spare: &Path) {
    let own = root.join(table);
    let _ = fs::remove_dir_all(spare);
    let _ = fill(root, table, journal, spare)
        .and_then(|()| Ok(renameat_with(CWD, &own, CWD, spare, RenameFlags::EXCHANGE)?));
    let _ = fs::remove_dir_all(spare);
}

fn fill(root: &Path, table: &str, journal: &Journal, new: &Path) -> io::Result<()> {
    let old = root.join(table);
    let like = old.symlink_metadata()?;
    if !like.is_dir() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    fs::create_dir(new)?;
    chown(new, Some(like.uid()), Some(like.gid()))?;
    fs::set_permissions(new, like.permissions())?;
    copy_attributes(&old, new)?;
    for entry in fs::read_dir(&old)? {
        let entry = entry?;
        fs::hard_link(entry.path(), new.join(entry.file_name()))?;
    }
    for step in journal.steps() {
        if let Ok(name) = step.target.strip_prefix(table) {
            if_present(fs::remove_file(new.join(name)))?;
            step.source
                .iter()
                .try_for_each(|source| fs::hard_link(root.join(source), new.join(name)))?;
        }
    }
    sync_folder(new)
}

fn attribute_names(path: &Path) -> io::Result<Vec<OsString>> {
    let mut names = vec![0; LARGEST_ATTRIBUTE];
    let length = match listxattr(path, &mut names[..]) {
        Err(rustix::io::Errno::NOTSUP) => 0,
        length => length?,
    };
    let names = names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| OsStr::from_bytes(name).into()).collect())
}

/// ACLs are among them, and a new folder may have inherited some.
fn copy_attributes(from: &Path, to: &Path) -> io::Result<()> {
    let (names, mut value) = (attribute_names(from)?, vec![0; LARGEST_ATTRIBUTE]);
    for inherited in attribute_names(to)?.iter().filter(|name| !names.contains(name)) {
        removexattr(to, inherited)?;
    }
    for name in &names {
        let length = getxattr(from, name, &mut value[..])?;
        setxattr(to, name, &value[..length], XattrFlags::empty())?;
    }
    Ok(())
}
