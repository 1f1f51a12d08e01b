//! A local file that appears whole or not at all.

use std::{
    fs::{self, Permissions},
    io::{self, BufWriter, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;
use warcset_pipeline::{Error, Result};

pub(crate) struct AtomicFile {
    path: PathBuf,
    staged: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        // A rename would replace a device or a pipe, not write to it.
        if path.to_string_lossy().contains("://") || (path.exists() && !path.is_file()) {
            return Err(Error::Usage(format!("{}: expected a local file", path.display())));
        }
        let stage = || {
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let folder = path.parent().unwrap_or(&path);
            fs::create_dir_all(folder)?;
            let staged = (tempfile::Builder::new().prefix(".warcset.").suffix(".tmp"))
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(folder)?;
            Ok(Self { path, staged: BufWriter::new(staged) })
        };
        stage().map_err(Error::output(path.display()))
    }

    pub fn commit(self) -> io::Result<()> {
        let staged = self.staged.into_inner()?;
        staged.as_file().sync_all()?;
        staged.persist(&self.path)?;
        Ok(())
    }

    pub fn commit_with(mut self, bytes: &[u8]) -> Result<()> {
        let error = Error::output(self.path.display().to_string());
        self.write_all(bytes).and_then(|()| self.commit()).map_err(error)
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
