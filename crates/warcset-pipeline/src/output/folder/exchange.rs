//! Makes a journal's steps in one stroke, so that even DuckDB never sees some without the others:
//! a sibling folder gets hard links to all that the output is to hold, and the two trade names.

use super::journal::{Journal, sync_folder};
use crate::output::store::if_present;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use std::{
    ffi::OsString,
    fs, io,
    os::unix::fs::{MetadataExt, chown},
    path::{Path, PathBuf},
};

/// The output's real path, and its sibling's.
fn paths(root: &Path) -> io::Result<(PathBuf, PathBuf)> {
    let root = root.canonicalize()?;
    let name = root.file_name().ok_or(io::ErrorKind::Unsupported)?;
    let sibling =
        root.with_file_name(OsString::from_iter([".".as_ref(), name, ".warcset-next".as_ref()]));
    Ok((root, sibling))
}

/// Removes the sibling that a killed run has left. It holds only what is stale or linked.
pub(super) fn clear(root: &Path) {
    if let Ok((_, sibling)) = paths(root) {
        let _ = fs::remove_dir_all(sibling);
    }
}

/// Gives false, with nothing changed, where folders cannot trade names: on NFS, at a mount point,
/// in the working directory, or with other subfolders than `own`.
pub(super) fn exchange(
    root: &Path,
    journal: &Journal,
    own: &[&str],
    staging: &str,
) -> io::Result<bool> {
    clear(root);
    let Ok((root, sibling)) = paths(root) else { return Ok(false) };
    // A shell that stands in the folder would be left in a deleted one.
    if std::env::current_dir().is_ok_and(|current| current.starts_with(&root)) {
        return Ok(false);
    }
    let traded = fill(&root, &sibling, journal, own)
        .and_then(|()| Ok(renameat_with(CWD, &root, CWD, &sibling, RenameFlags::EXCHANGE)?));
    if traded.is_ok() {
        sync_folder(root.parent().unwrap_or(&root))?;
        // Other shards stage files without the lock, and users write reports.
        for folder in ["", staging] {
            link_files(&sibling.join(folder), &root.join(folder))?;
        }
    }
    clear(&root);
    Ok(traded.is_ok())
}

fn fill(root: &Path, sibling: &Path, journal: &Journal, own: &[&str]) -> io::Result<()> {
    let mut folders = vec![OsString::new()];
    for entry in fs::read_dir(root)? {
        let entry = entry?;
        match (entry.file_type()?.is_dir(), own.iter().any(|name| entry.file_name() == *name)) {
            (true, true) => folders.push(entry.file_name()),
            (false, false) => {}
            _ => return Err(io::ErrorKind::Unsupported.into()),
        }
    }
    for folder in &folders {
        let (old, new) = (root.join(folder), sibling.join(folder));
        let like = old.metadata()?;
        fs::create_dir(&new)?;
        chown(&new, Some(like.uid()), Some(like.gid()))?;
        fs::set_permissions(&new, like.permissions())?;
    }
    folders.iter().try_for_each(|folder| link_files(&root.join(folder), &sibling.join(folder)))?;
    for step in journal.steps() {
        let target = sibling.join(&step.target);
        if_present(fs::remove_file(&target))?;
        step.source.iter().try_for_each(|source| fs::hard_link(root.join(source), &target))?;
    }
    folders.iter().try_for_each(|folder| sync_folder(&sibling.join(folder)))
}

/// Links the files that `to` lacks. A subfolder that it lacks cannot be linked, and is an error.
fn link_files(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if target.symlink_metadata().is_err() {
            if_present(fs::hard_link(entry.path(), target))?;
        }
    }
    Ok(())
}
