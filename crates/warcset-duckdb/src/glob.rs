//! Patterns as DuckDB's own readers take them: `*`, `?`, `[a-z]`, and `**` for any depth.

use std::{
    ffi::{CString, OsStr},
    fs, io,
    path::{Path, PathBuf},
};

fn is_pattern(part: &OsStr) -> bool {
    part.as_encoded_bytes().iter().any(|byte| b"*?[".contains(byte))
}

/// The files that match. A path that exists, or is no pattern, stands for itself.
pub fn expand(pattern: &Path) -> io::Result<Vec<PathBuf>> {
    if pattern.exists() || !is_pattern(pattern.as_os_str()) {
        return Ok(vec![pattern.into()]);
    }
    let mut found = Vec::new();
    let mut parts = Vec::from_iter(pattern);
    if parts.last().is_some_and(|last| *last == "**") {
        parts.push("*".as_ref());
    }
    search(Path::new(""), &parts, &mut found)?;
    Ok(found)
}

fn search(at: &Path, parts: &[&OsStr], found: &mut Vec<PathBuf>) -> io::Result<()> {
    let Some((&part, rest)) = parts.split_first() else {
        // A dangling link may stand for an archive, so it is kept, to fail.
        found.extend((!at.is_dir() && (at.is_symlink() || at.try_exists()?)).then(|| at.into()));
        return Ok(());
    };
    let folder = Path::new(".").join(at);
    if !folder.is_dir() {
        return Ok(());
    } else if !is_pattern(part) {
        return search(&at.join(part), rest, found);
    } else if part == "**" {
        search(at, rest, found)?;
    }
    let named = |error: io::Error| io::Error::other(format!("{}: {error}", at.display()));
    for entry in fs::read_dir(folder).map_err(named)? {
        let entry = entry?;
        if !matches(part, &entry.file_name())? {
            continue;
        } else if part != "**" {
            search(&at.join(entry.file_name()), rest, found)?;
        } else if entry.file_type()?.is_dir() {
            search(&at.join(entry.file_name()), parts, found)?;
        }
    }
    Ok(())
}

/// As in a shell, a wildcard passes over hidden files.
#[allow(unsafe_code)]
fn matches(pattern: &OsStr, name: &OsStr) -> io::Result<bool> {
    let pattern = CString::new(pattern.as_encoded_bytes())?;
    let name = CString::new(name.as_encoded_bytes())?;
    // SAFETY: both strings end in NUL.
    Ok(unsafe { libc::fnmatch(pattern.as_ptr(), name.as_ptr(), libc::FNM_PERIOD) } == 0)
}
