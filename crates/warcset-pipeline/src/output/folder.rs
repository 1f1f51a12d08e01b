//! An output on a local disk, safe against kills, power cuts and other runs.

use super::{Staged, Store, TABLES, first_row, is_failure, outlasts};
use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;
use warcset_tables::InputRow;

const SUFFIX: &str = ".parquet";
const TEMPORARY: &str = ".parquet.tmp";
const MARKS: &str = TABLES[3];

pub(super) struct Folder {
    root: PathBuf,
    /// Held shared by every run, so that none clears away another's temporary files.
    running: Option<File>,
}

fn ignore_missing(result: io::Result<()>) -> io::Result<bool> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        other => other.map(|()| true),
    }
}

impl Folder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), running: None }
    }

    fn path(&self, table: &str, stem: &str) -> PathBuf {
        self.root.join(table).join(format!("{stem}{SUFFIX}"))
    }

    fn names(&self, table: &str) -> io::Result<impl Iterator<Item = io::Result<String>>> {
        Ok(fs::read_dir(self.root.join(table))?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())))
    }

    fn lock_file(&self, name: &str) -> io::Result<File> {
        File::options().read(true).append(true).create(true).open(self.root.join(name))
    }

    /// Keeps two runs from each putting some of one input's files in place.
    fn lock_commits(&self) -> io::Result<File> {
        let lock = self.lock_file(".commit.lock")?;
        lock.lock().map(|()| lock)
    }

    fn sync(&self, table: &str) -> io::Result<()> {
        File::open(self.root.join(table))?.sync_all()
    }

    /// Once the mark is gone for good, a crash leaves the input to be done again.
    fn unmark(&self, stem: &str) -> io::Result<()> {
        if ignore_missing(fs::remove_file(self.path(MARKS, stem)))? {
            self.sync(MARKS)
        } else {
            Ok(())
        }
    }
}

impl Store for Folder {
    fn prepare(&mut self) -> io::Result<()> {
        TABLES.iter().try_for_each(|table| fs::create_dir_all(self.root.join(table)))?;
        let running = self.lock_file(".run.lock")?;
        if running.try_lock().is_ok() {
            for table in TABLES {
                for name in self.names(table)? {
                    let name = name?;
                    if name.starts_with('.') && name.ends_with(TEMPORARY) {
                        ignore_missing(fs::remove_file(self.root.join(table).join(name)))?;
                    }
                }
            }
            running.unlock()?;
        }
        running.lock_shared()?;
        self.running = Some(running);
        Ok(())
    }

    fn list(&self, table: &str) -> io::Result<Vec<String>> {
        let stem = |name: String| {
            name.strip_suffix(SUFFIX).filter(|stem| !stem.starts_with('.')).map(str::to_owned)
        };
        self.names(table)?.filter_map(|name| name.map(stem).transpose()).collect()
    }

    fn open(&self, table: &str, stem: &str) -> io::Result<File> {
        File::open(self.path(table, stem))
    }

    fn stage(&self, table: &str, stem: &str) -> io::Result<NamedTempFile> {
        // The umask decides who may read a table, as it does for any file.
        (tempfile::Builder::new().prefix(&format!(".{stem}.")).suffix(TEMPORARY))
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(self.root.join(table))
    }

    fn commit(&self, stem: &str, files: Vec<Staged>, mark: &InputRow) -> io::Result<()> {
        files.iter().try_for_each(|(_, file)| file.as_file().sync_all())?;
        let _lock = self.lock_commits()?;
        let old = || first_row(self.open(MARKS, stem).ok()?);
        if is_failure(mark) && old().is_some_and(|old| outlasts(&old, mark)) {
            return Ok(());
        }
        self.unmark(stem)?;
        for (table, file) in files {
            // The mark must not reach the disk before the files that it speaks for.
            if table == MARKS {
                TABLES[..3].iter().try_for_each(|table| self.sync(table))?;
            }
            file.persist(self.path(table, stem))?;
        }
        Ok(())
    }

    fn remove(&self, stem: &str) -> io::Result<()> {
        let _lock = self.lock_commits()?;
        self.unmark(stem)?;
        TABLES
            .iter()
            .try_for_each(|table| ignore_missing(fs::remove_file(self.path(table, stem))).map(drop))
    }
}
