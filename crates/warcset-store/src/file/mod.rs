//! A local file that appears whole or not at all, and never in the place of something precious.

mod guard;
pub(crate) mod rename;

pub use guard::{Content, Guard, is_table_name};

use crate::{Error, Result};
use rustix::fs::{AtFlags, CWD, linkat};
use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    os::{fd::AsRawFd, unix::fs::MetadataExt},
    path::{Path, PathBuf},
};

/// It has no name until it is whole, so a kill leaves nothing behind.
pub struct AtomicFile {
    path: PathBuf,
    staged: BufWriter<File>,
    guard: Guard,
    /// The file that the guard allowed to be replaced.
    checked: Option<Version>,
}

/// A file's inode, size and time of change.
type Version = (u64, u64, i64, i64);

fn version(path: &Path) -> Option<Version> {
    path.metadata().ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
}

impl AtomicFile {
    /// Fails with [`Error::Usage`] if the guard forbids the path.
    pub fn create(path: &Path, guard: &Guard) -> Result<Self> {
        // A rename would replace a device or a pipe, not write to it.
        if path == Path::new("-")
            || path.to_string_lossy().contains("://")
            || (path.exists() && !path.is_file())
        {
            return Err(Error::Usage(format!("{}: expected a local file", path.display())));
        }
        let checked = version(path);
        guard.check(path)?;
        let stage = || {
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let folder = path.parent().unwrap_or(&path);
            fs::create_dir_all(folder)?;
            let staged = BufWriter::new(tempfile::tempfile_in(folder)?);
            Ok(Self { path, staged, guard: guard.clone(), checked })
        };
        stage().map_err(Error::output(path.display()))
    }

    /// Puts the file in place. Without this call, whatever is there stays.
    pub fn commit(self) -> io::Result<()> {
        let (path, mut staged) = (&self.path, self.staged.into_inner()?);
        staged.sync_all()?;
        // Hours may have passed, and a crawler may have taken the name.
        if version(path) != self.checked {
            self.guard.check(path).map_err(io::Error::other)?;
        }
        let folder = path.parent().unwrap_or(path);
        if link(&staged, path).is_err() {
            // Only a rename replaces a file, and that needs a name for a moment.
            let named = rename::hidden(".warcset.", ".tmp");
            match named.make_in(folder, |name| link(&staged, name)) {
                Ok(linked) => linked.persist(path)?,
                // Some file systems, such as NFS, cannot name an unnamed file.
                Err(_) => {
                    let mut copy = named.tempfile_in(folder)?;
                    staged.rewind()?;
                    io::copy(&mut staged, copy.as_file_mut())?;
                    rename::replace(path, copy)?;
                }
            }
        }
        // A folder that may be written but not read cannot be synced.
        File::open(folder).map_or(Ok(()), |folder| folder.sync_all())
    }

    /// Writes these bytes, and commits.
    pub fn commit_with(mut self, bytes: &[u8]) -> Result<()> {
        let error = Error::output(self.path.display().to_string());
        self.write_all(bytes).and_then(|()| self.commit()).map_err(error)
    }
}

/// Names a file that was opened with `O_TMPFILE`, as open(2) describes. It fails if `name` is taken.
fn link(file: &File, name: &Path) -> io::Result<()> {
    let own = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.staged.seek(to)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.staged.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.staged.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_that_appears_meanwhile_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.warc.gz");
        let file = AtomicFile::create(&path, &Guard::new(Content::Warc, [""; 0])).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        let crawl = "WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 0\r\n\r\n\r\n\r\n";
        fs::write(&path, crawl).unwrap();
        assert!(file.commit_with(b"new").is_err());
        assert_eq!(fs::read_to_string(path).unwrap(), crawl);
    }

    #[test]
    fn a_file_that_cannot_be_linked_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.html");
        let mut file = AtomicFile::create(&path, &Guard::new(Content::Text, [""; 0])).unwrap();
        // As `tempfile` makes one where there is no O_TMPFILE.
        let unlinked = tempfile::NamedTempFile::new_in(folder.path()).unwrap().into_file();
        file.staged = BufWriter::new(unlinked);
        file.commit_with(b"new").unwrap();
        assert_eq!(fs::read(path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
