//! WACZ: archives, or whole WACZs, inside a ZIP file.

use super::zip_file::{self, Entry, Storage, Unpacker};
use crate::{
    bytes::source::{Source, Window},
    damage::{Damage, DamageKind},
    framing::recognise,
    limits,
    reading::part::Part,
};
use serde::Deserialize;
use std::{collections::BTreeSet, io, sync::Arc};

const ARCHIVE_SUFFIXES: [&str; 6] =
    [".warc", ".warc.gz", ".warc.zst", ".arc", ".arc.gz", ".arc.zst"];
const MANIFEST: &str = "datapackage.json";

/// The archives in a WACZ, wherever they are in it, and what kept any from being opened.
pub(crate) fn open(source: &Arc<dyn Source>) -> io::Result<(Vec<Part>, Vec<Damage>)> {
    let unpacker = Unpacker::new(source.size());
    let mut wacz = Wacz { parts: Vec::new(), damage: Vec::new(), unpacker };
    let not_an_archive = |cause: &str| io::Error::new(io::ErrorKind::InvalidData, cause);
    if !wacz.add_package(source, None)? {
        return Err(not_an_archive("a ZIP file, but not a WACZ"));
    }
    if wacz.parts.is_empty() {
        if let Some(damage) = wacz.damage.first() {
            return Err(not_an_archive(&damage.message));
        }
        wacz.report(None, "the WACZ holds no WARC file".into());
    }
    Ok((wacz.parts, wacz.damage))
}

struct Wacz {
    parts: Vec<Part>,
    damage: Vec<Damage>,
    unpacker: Unpacker,
}

/// A ZIP member, named from the outermost file.
struct Member {
    name: String,
    depth: usize,
    /// The bytes of the outermost file that hold it, or the WACZ that it is in.
    offset: u64,
    length: u64,
}

impl Wacz {
    fn report(&mut self, member: Option<&Member>, cause: String) {
        let (offset, length, message) = match member {
            Some(member) => (member.offset, member.length, format!("{} {cause}", member.name)),
            None => (0, 0, cause),
        };
        self.damage.push(Damage::new(DamageKind::BadContainer, offset, length, message));
    }

    /// Adds what a ZIP file holds. False if it is no WACZ.
    fn add_package(
        &mut self,
        source: &Arc<dyn Source>,
        outer: Option<&Member>,
    ) -> io::Result<bool> {
        let fault =
            |cause: String| if outer.is_some() { format!("is damaged: {cause}") } else { cause };
        let entries = match zip_file::entries(source)? {
            Ok(entries) => entries,
            Err(error) => {
                // Archives are stored in a WACZ as they are, so records can be found without it.
                self.report(outer, fault(format!("the ZIP directory cannot be read: {error}")));
                let name = outer.map(|outer| outer.name.as_str().into());
                let layout = recognise::layout(source.clone())?;
                self.parts.extend(layout.map(|layout| Part { name, layout, crc: None }));
                return Ok(true);
            }
        };
        let mut names = BTreeSet::new();
        for entry in entries.iter().filter(|entry| holds_records(&entry.name)) {
            // A ZIP file may give one name to several members. They come one after another.
            let copies = names.len();
            let is_new = names.insert(entry.name.clone());
            let name = if is_new { entry.name.clone() } else { format!("{}#{copies}", entry.name) };
            names.insert(name.clone());
            let member = match outer {
                Some(outer) => Member {
                    name: format!("{}#{name}", outer.name),
                    depth: outer.depth + 1,
                    ..*outer
                },
                None => Member { name, depth: 1, offset: entry.start, length: entry.size },
            };
            self.add_member(source, entry, &member)?;
        }
        let manifests = entries.iter().filter(|entry| file_name(&entry.name) == MANIFEST);
        let manifest = manifests.min_by_key(|entry| entry.name.len());
        if let Some(manifest) = manifest {
            match zip_file::read(source, manifest, limits::MANIFEST)? {
                Ok(json) => {
                    let folder = &manifest.name[..manifest.name.len() - MANIFEST.len()];
                    for path in missing(&json, folder, &entries) {
                        let cause = format!("{MANIFEST} lists {path}, which the ZIP file lacks");
                        self.report(outer, fault(cause));
                    }
                }
                Err(cause) => self.report(outer, fault(format!("{MANIFEST} {cause}"))),
            }
        }
        let is_draft = entries.iter().any(|entry| entry.name.ends_with("webarchive.yaml"));
        Ok(!names.is_empty() || manifest.is_some() || is_draft)
    }

    fn add_member(
        &mut self,
        zip: &Arc<dyn Source>,
        entry: &Entry,
        member: &Member,
    ) -> io::Result<()> {
        let (source, crc) = match entry.storage {
            Storage::Stored => (entry.bytes(zip), Some(entry.crc)),
            Storage::Deflated => {
                let (source, fault) = self.unpacker.unpack(zip, entry)?;
                fault.into_iter().for_each(|fault| self.report(Some(member), fault.into()));
                (source, None)
            }
            Storage::Unreadable(cause) => {
                self.report(Some(member), cause.into());
                return Ok(());
            }
        };
        let before = (self.parts.len(), self.damage.len());
        let cause = if !Window::new(source.clone()).exactly(0, 4)?.starts_with(zip_file::MAGIC) {
            let name = Some(member.name.as_str().into());
            self.parts.extend(recognise::layout(source)?.map(|layout| Part { name, layout, crc }));
            if self.parts.len() > before.0 {
                return Ok(());
            }
            "is not a WARC or ARC file"
        } else if member.depth >= limits::WACZ_DEPTH {
            "is nested too deep"
        } else if !self.add_package(&source, Some(member))? {
            "is a ZIP file, but not a WACZ"
        } else if (self.parts.len(), self.damage.len()) == before {
            "holds no WARC file"
        } else {
            return Ok(());
        };
        self.report(Some(member), cause.into());
        Ok(())
    }
}

fn holds_records(path: &str) -> bool {
    let name = path.to_ascii_lowercase();
    // macOS adds a `._` file of attributes for each real one.
    !path.starts_with("__MACOSX/")
        && (name.ends_with(".wacz") || ARCHIVE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[derive(Deserialize)]
struct Manifest {
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    #[serde(default)]
    path: serde_json::Value,
}

/// The archives that the manifest in `folder` lists and the ZIP file lacks.
fn missing(json: &[u8], folder: &str, entries: &[Entry]) -> Vec<String> {
    let json = json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(json);
    // One that is not in the standard's form promises nothing.
    let Ok(Manifest { resources }) = serde_json::from_slice(json) else { return Vec::new() };
    let paths = resources.iter().filter_map(|resource| resource.path.as_str());
    let listed: BTreeSet<&str> = paths.filter(|path| holds_records(path)).collect();
    let held: BTreeSet<&str> = entries
        .iter()
        .map(|entry| entry.name.strip_prefix(folder).unwrap_or(&entry.name))
        .collect();
    // A path may be written otherwise than its member's name: with `./`, or as a URL.
    let unlisted: BTreeSet<&str> = held.difference(&listed).map(|path| file_name(path)).collect();
    let missing = listed.difference(&held).filter(|path| !unlisted.contains(file_name(path)));
    missing.map(|&path| path.to_owned()).collect()
}
