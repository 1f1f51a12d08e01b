//! Renames and removals that happen together. They are written down before the first is made, so
//! that after a crash readers see them all, and the next writer makes the rest.

use crate::{
    file::rename::{replace, sync_folder},
    output::store::if_present,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

const NAME: &str = ".journal";

/// Paths are relative to the output, which may be moved or copied.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub target: PathBuf,
    /// The staged file that becomes `target`. With none, `target` is removed.
    pub source: Option<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal {
    /// Each phase is on disk before the next starts.
    pub phases: [Vec<Step>; 2],
}

impl Journal {
    /// What a crash has left undone.
    pub fn read(root: &Path) -> io::Result<Option<Self>> {
        let Some(bytes) = if_present(fs::read(root.join(NAME)))? else { return Ok(None) };
        let journal: Self = serde_json::from_slice(&bytes)?;
        // An output may come from anywhere, so its journal must not reach outside it.
        let is_inside = |path: &PathBuf| {
            path.components().all(|part| matches!(part, std::path::Component::Normal(_)))
        };
        let is_safe =
            journal.steps().all(|step| step.source.iter().chain([&step.target]).all(is_inside));
        match is_safe {
            true => Ok(Some(journal)),
            false => Err(io::Error::other(format!("{NAME} names a file outside the output"))),
        }
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.phases.iter().flatten()
    }

    /// From here on, the steps count as made.
    pub fn record(&self, root: &Path, mut staged: NamedTempFile) -> io::Result<()> {
        staged.write_all(&serde_json::to_vec(self)?)?;
        sync_folder(staged.path().parent().unwrap_or(root))?;
        replace(&root.join(NAME), staged)
    }

    /// Makes the steps of a recorded journal that are left, and then removes it.
    pub fn finish(&self, root: &Path) -> io::Result<()> {
        sync_folder(root)?;
        self.apply(root, true)?;
        fs::remove_file(root.join(NAME))
    }

    /// Makes the steps. In a recorded journal, one whose source has gone was made before.
    pub fn apply(&self, root: &Path, is_recorded: bool) -> io::Result<()> {
        for steps in &self.phases {
            for Step { target, source } in steps {
                match source.as_ref().map(|source| root.join(source)) {
                    Some(source) if is_recorded && !source.try_exists()? => {}
                    Some(source) => {
                        fs::rename(&source, root.join(target))?;
                        // After an exchange the two are links to one file, and a rename leaves both.
                        if is_recorded {
                            if_present(fs::remove_file(source))?;
                        }
                    }
                    None => drop(if_present(fs::remove_file(root.join(target)))?),
                }
            }
            for folder in BTreeSet::from_iter(steps.iter().filter_map(|step| step.target.parent()))
            {
                if_present(sync_folder(&root.join(folder)))?;
            }
        }
        Ok(())
    }

    /// Opens `target` as it will be once the steps are made.
    pub fn open(&self, root: &Path, target: &Path) -> io::Result<File> {
        match self.steps().find(|step| step.target == target).map(|step| &step.source) {
            Some(None) => Err(io::ErrorKind::NotFound.into()),
            Some(Some(source)) if root.join(source).try_exists()? => File::open(root.join(source)),
            _ => File::open(root.join(target)),
        }
    }
}
