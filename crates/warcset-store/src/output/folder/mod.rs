//! An output on a local disk, safe against kills, power cuts and other runs.

mod exchange;
mod journal;

use super::{
    overlap::overlap,
    store::{
        Change, Commit, INPUTS, Opener, RECORDS, REQUIRED, RETRY, SUFFIX, Staged, Store, TABLES,
        TEXT, if_present, stem_of, version,
    },
};
use crate::file::rename::{hidden, replace, sync_folder};
use journal::{Journal, Step};
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;
use warcset_tables::SCHEMA_VERSION;

/// Beside the table folders, as Polars refuses one that holds any other kind of file.
const STAGING: &str = ".staging";
/// In [`STAGING`]: the folder that a table's trades names with.
const SPARE: &str = "exchange";
/// Ends a staged file's name. Schema version 1 staged such files in the table folders.
const TEMPORARY: &str = ".parquet.tmp";
/// Held exclusively to change the tables, and shared to see them at one moment.
const COMMIT_LOCK: &str = ".commit.lock";
/// Held shared by every run, so that none clears away another's staged files.
const RUN_LOCK: &str = ".run.lock";
/// Says which version's columns the files had, in which folder, and as of when.
const UPGRADED: &str = ".upgraded";

pub(super) struct Folder {
    root: PathBuf,
    running: Option<File>,
}

fn target(table: &str, stem: &str) -> PathBuf {
    Path::new(table).join(format!("{stem}{SUFFIX}"))
}

fn no_lock(name: &str) -> impl Fn(io::Error) -> io::Error {
    let advice = "mount Lustre with -o flock, and NFS with its lock service or -o local_lock=flock";
    move |error| io::Error::new(error.kind(), format!("cannot lock {name}: {error}; {advice}"))
}

impl Folder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), running: None }
    }

    fn lock_file(&self, name: &str) -> io::Result<File> {
        File::options().read(true).append(true).create(true).open(self.root.join(name))
    }

    /// Waits to be the only writer, and finishes the commit of one that was killed.
    fn lock(&self) -> io::Result<File> {
        let lock = self.lock_file(COMMIT_LOCK)?;
        lock.lock().map_err(no_lock(COMMIT_LOCK))?;
        Journal::read(&self.root)?.map_or(Ok(()), |journal| journal.finish(&self.root))?;
        Ok(lock)
    }

    /// Looks at the tables between two commits. A copy on a read-only disk may have no lock.
    fn view<T>(&self, look: impl FnOnce(&Journal) -> io::Result<T>) -> io::Result<T> {
        let _lock =
            File::open(self.root.join(COMMIT_LOCK)).inspect(|lock| drop(lock.lock_shared()));
        look(&Journal::read(&self.root)?.unwrap_or_default())
    }

    fn entries(&self, folder: &str) -> io::Result<Vec<(String, fs::DirEntry)>> {
        let entries = match fs::read_dir(self.root.join(folder)) {
            entries if folder == INPUTS => Some(entries?),
            entries => if_present(entries)?,
        };
        let named = |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into_owned(), entry);
        entries.into_iter().flatten().map(|entry| entry.map(named)).collect()
    }

    fn stems(&self, table: &str) -> io::Result<BTreeSet<String>> {
        let entries = self.entries(table)?;
        Ok(entries.iter().filter_map(|(name, _)| stem_of(name)).map(str::to_owned).collect())
    }

    fn clear_staged(&self) -> io::Result<()> {
        for folder in TABLES.into_iter().chain([STAGING]) {
            for (name, entry) in self.entries(folder)? {
                if name.starts_with('.') && name.ends_with(TEMPORARY) {
                    if_present(fs::remove_file(entry.path()))?;
                }
            }
        }
        if_present(fs::remove_dir_all(self.root.join(STAGING).join(SPARE))).map(drop)
    }

    /// The steps that remove these files of a stem, if it has them.
    fn removals<'a>(&self, stem: &str, tables: impl IntoIterator<Item = &'a str>) -> Vec<Step> {
        let targets = tables.into_iter().map(|table| target(table, stem));
        (targets.filter(|target| self.root.join(target).exists()))
            .map(|target| Step { target, source: None })
            .collect()
    }

    /// An `inputs` file must not reach the disk before the files that it speaks for.
    fn journal(&self, commits: &[Commit]) -> io::Result<Journal> {
        let mut journal = Journal::default();
        for commit in commits {
            for (table, file) in &commit.files {
                // A staged file is one folder deep.
                let depth = file.path().iter().count();
                let source = Some(file.path().iter().skip(depth - 2).collect());
                let step = Step { target: target(table, &commit.stem), source };
                journal.phases[usize::from(*table == INPUTS)].push(step);
            }
            if !matches!(commit.change, Change::Amend { .. }) {
                let stale = [TEXT, RETRY].into_iter().filter(|table| !commit.has(table));
                journal.phases[0].extend(self.removals(&commit.stem, stale));
            }
        }
        if commits.iter().any(|commit| commit.has(TEXT)) && !self.root.join(TEXT).exists() {
            fs::create_dir(self.root.join(TEXT))?;
            sync_folder(&self.root)?;
        }
        Ok(journal)
    }

    /// Each of `exchanged` is a table that is to change at one stroke.
    fn carry_out(
        &self,
        journal: &Journal,
        commits: Vec<Commit>,
        exchanged: &[&str],
    ) -> io::Result<()> {
        // Where nothing is replaced, a crash leaves at worst an input that is not done.
        if !journal.steps().any(|step| self.root.join(&step.target).exists()) {
            return journal.apply(&self.root, false);
        }
        journal.record(&self.root, self.stage(STAGING)?)?;
        for (_, mut file) in commits.into_iter().flat_map(|commit| commit.files) {
            file.disable_cleanup(true);
        }
        for table in exchanged {
            exchange::exchange(&self.root, table, journal, &self.root.join(STAGING).join(SPARE));
        }
        journal.finish(&self.root)
    }

    /// An empty `text` folder would only make readers fail.
    fn tidy(&self) {
        let _ = [TEXT, RETRY].map(|folder| fs::remove_dir(self.root.join(folder)));
    }
}

fn sync_files(commits: &[Commit]) -> io::Result<()> {
    let files = Vec::from_iter(commits.iter().flat_map(|commit| &commit.files));
    overlap(&files, |(_, file)| file.as_file().sync_all())
}

impl Store for Folder {
    fn prepare(&mut self) -> io::Result<()> {
        for folder in REQUIRED.into_iter().chain([INPUTS, STAGING]) {
            fs::create_dir_all(self.root.join(folder))?;
        }
        let (running, _lock) = (self.lock_file(RUN_LOCK)?, self.lock()?);
        if running.try_lock().is_ok() {
            self.clear_staged()?;
            running.unlock()?;
        }
        running.lock_shared().map_err(no_lock(RUN_LOCK))?;
        self.running = Some(running);
        Ok(())
    }

    fn upgrade(&self, upgrade: &mut dyn FnMut(Vec<String>) -> io::Result<()>) -> io::Result<()> {
        // A file's change time is when it came here, however it was written, moved or copied.
        let changed = |file: fs::Metadata| (file.ctime(), file.ctime_nsec());
        let mut note = self.stage(STAGING)?;
        let now = changed(note.as_file().metadata()?);
        let scope = (SCHEMA_VERSION, self.root.join(RECORDS).metadata()?.ino());
        let old = fs::read(self.root.join(UPGRADED)).unwrap_or_default();
        let old = serde_json::from_slice::<((i32, u64), (i64, i64))>(&old).ok();
        let since = old.filter(|old| old.0 == scope && old.1 <= now).map(|old| old.1);
        let is_new =
            |entry: &fs::DirEntry| entry.metadata().is_ok_and(|m| Some(changed(m)) >= since);
        let stems: Vec<_> = (self.entries(RECORDS)?.iter().filter(|(_, entry)| is_new(entry)))
            .filter_map(|(name, _)| stem_of(name).map(str::to_owned))
            .collect();
        if stems.is_empty() {
            return Ok(());
        }
        upgrade(stems)?;
        note.write_all(&serde_json::to_vec(&(scope, now))?)?;
        // The note only saves time, so it does no harm if it has been cleared away.
        if_present(replace(&self.root.join(UPGRADED), note)).map(drop)
    }

    fn list(&self, table: &str) -> io::Result<Vec<String>> {
        self.view(|journal| {
            let mut stems = self.stems(table)?;
            for step in journal.steps() {
                let name = step.target.strip_prefix(table).ok().and_then(Path::to_str);
                match (name.and_then(stem_of), &step.source) {
                    (Some(stem), Some(_)) => stems.insert(stem.to_owned()),
                    (Some(stem), None) => stems.remove(stem),
                    (None, _) => false,
                };
            }
            Ok(Vec::from_iter(stems))
        })
    }

    fn size(&self, table: &str, stem: &str) -> io::Result<Option<u64>> {
        let Some(file) = if_present(File::open(self.root.join(target(table, stem))))? else {
            return Ok(None);
        };
        // An unfinished copy may have its full size, and zeros at the end.
        let (size, mut magic) = (file.metadata()?.len(), [0; 4]);
        file.read_at(&mut magic, size.saturating_sub(4))?;
        Ok((&magic == b"PAR1").then_some(size))
    }

    fn open(&self, table: &str, stem: &str) -> io::Result<File> {
        self.view(|journal| journal.open(&self.root, &target(table, stem)))
    }

    fn open_all(&self, stem: &str) -> io::Result<Vec<(&'static str, Opener)>> {
        self.view(|journal| {
            let mut files = Vec::new();
            for table in TABLES {
                let path = target(table, stem);
                let name = |error: io::Error| {
                    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
                };
                let file = if_present(journal.open(&self.root, &path)).map_err(name)?;
                files
                    .extend(file.map(|file| (table, Box::new(move || file.try_clone()) as Opener)));
            }
            Ok(files)
        })
    }

    fn stage(&self, table: &str) -> io::Result<NamedTempFile> {
        let (staging, own) = (self.root.join(STAGING), self.root.join(table));
        // No rename reaches a table that is a link to another disk.
        let device = |folder: &Path| folder.metadata().map(|found| found.dev()).ok();
        let is_elsewhere = device(&own).is_some_and(|own| Some(own) != device(&staging));
        hidden(".", TEMPORARY).tempfile_in(if is_elsewhere { own } else { staging })
    }

    fn commit(&self, commits: Vec<Commit>) -> io::Result<()> {
        sync_files(&commits)?;
        let (_lock, mut due) = (self.lock()?, Vec::new());
        for commit in commits {
            let now = || version(File::open(self.root.join(target(INPUTS, &commit.stem))));
            match commit.change {
                Change::Fail { seen } | Change::Amend { seen } if now()? != seen => {}
                _ => due.push(commit),
            }
        }
        self.carry_out(&self.journal(&due)?, due, &[]).map(|()| self.tidy())
    }

    fn publish(&self, commits: Vec<Commit>, is_stale: &dyn Fn(&str) -> bool) -> io::Result<()> {
        sync_files(&commits)?;
        let _lock = self.lock()?;
        let (mut journal, mut exchanged) = (self.journal(&commits)?, Vec::new());
        for table in TABLES {
            for stem in self.stems(table)?.iter().filter(|stem| is_stale(stem)) {
                journal.phases[1].extend(self.removals(stem, [table]));
                exchanged.push(table);
            }
        }
        exchanged.dedup();
        self.carry_out(&journal, commits, &exchanged).map(|()| self.tidy())
    }

    fn mark(&self, folder: &str, stem: &str) -> io::Result<()> {
        let _lock = self.lock()?;
        fs::create_dir_all(self.root.join(folder))?;
        File::create(self.root.join(target(folder, stem))).map(drop)
    }

    fn put(&self, stem: &str, (folder, file): Staged) -> io::Result<()> {
        fs::create_dir_all(self.root.join(folder))?;
        replace(&self.root.join(target(folder, stem)), file)?;
        sync_folder(&self.root.join(folder)).and_then(|()| sync_folder(&self.root))
    }

    fn abandon(&self) -> io::Result<()> {
        // Only the last run that has it open may take it away.
        match self.running.as_ref().is_some_and(|running| running.try_lock().is_ok()) {
            true => fs::remove_dir_all(&self.root),
            false => Ok(()),
        }
    }

    fn remove(&self, stem: &str) -> io::Result<()> {
        let _lock = self.lock()?;
        // With `inputs` last, a killed `prune` still finds the stem, and a scan sees its loss.
        let others = TABLES.into_iter().filter(|table| *table != INPUTS).chain([RETRY]);
        let phases = [self.removals(stem, others), self.removals(stem, [INPUTS])];
        Journal { phases }.apply(&self.root, false).map(|()| self.tidy())
    }
}
