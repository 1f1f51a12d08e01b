//! Carries a patch out. No file appears before all are whole.

use super::{
    fixes::Fixes,
    index::Moves,
    ledger::{Ledger, Summary, sorting},
    lines::{Index, base_name},
    record,
    stale::Stale,
    survey::Survey,
};
use crate::{find::Collection, garbled::Policy};
use flate2::{Compression, write::GzEncoder};
use std::{
    collections::{BTreeSet, HashSet},
    fs::File,
    io::{self, BufReader, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};
use warcset_archive::Package;
use warcset_store::{
    Error, Result,
    file::{AtomicFile, Content, Guard},
};

/// The patch's name inside a WACZ.
const IN_WACZ: &str = "warcset-fixes.warc.gz";

/// A patch to write.
#[derive(Clone, Debug)]
pub struct Patch {
    /// A file whose name ends in `.warc.gz`, or for [`Serve::Wacz`] in `.wacz`.
    pub output: PathBuf,
    /// What it may impose.
    pub policy: Policy,
    /// How its fixes come to be served.
    pub serve: Serve,
    /// A CSV file for the garbled captures that get no fix.
    pub left_out: Option<PathBuf>,
    /// Other local files that the command reads, which no output may be.
    pub other_inputs: Vec<PathBuf>,
}

/// How fixes take their captures' places.
#[derive(Clone, Debug)]
pub enum Serve {
    /// The patch is added to pywb, whose own index puts them first.
    Added,
    /// By a new index.
    Index {
        /// The collection's CDX or CDXJ index.
        old: PathBuf,
        /// Where the new one goes.
        new: PathBuf,
    },
    /// The output is a copy of this WACZ, with the fixes and such an index.
    Wacz(PathBuf),
}

fn unusable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Usage(format!("{}: {error}", path.display()))
}

fn ends_with(path: &Path, extension: &str) -> bool {
    path.to_string_lossy().to_ascii_lowercase().ends_with(extension)
}

fn spool() -> Result<BufWriter<File>> {
    tempfile::tempfile().map(BufWriter::new).map_err(sorting)
}

fn rewound(spool: BufWriter<File>) -> Result<File> {
    let mut file = spool.into_inner().map_err(|error| sorting(error.into_error()))?;
    file.rewind().map_err(sorting)?;
    Ok(file)
}

/// One run of a patch.
struct Run<'a> {
    patch: &'a Patch,
    collection: &'a Collection,
    ledger: Ledger,
    unmatched: &'a mut dyn FnMut(&str),
}

impl Patch {
    /// Reads on the current rayon pool. `unmatched` gets the words that name each fixed capture
    /// without a line in the index.
    pub fn run(&self, collection: &Collection, unmatched: &mut dyn FnMut(&str)) -> Result<Summary> {
        self.check_names()?;
        let list = self.left_out.as_deref().map(|path| {
            self.create(path, Content::Text, collection).map(|it| (it, path.display().to_string()))
        });
        let mut run =
            Run { patch: self, collection, ledger: Ledger::new(list.transpose()?)?, unmatched };
        let (mut file, name) =
            (self.create(&self.output, Content::Warc, collection)?, self.output.display());
        let base = self.output.file_name().unwrap_or_default().to_string_lossy();
        let mut index = None;
        match &self.serve {
            Serve::Added => drop(run.write_fixes(&mut file, &base, None, None)?),
            Serve::Index { old, new } => {
                index = Some((run.with_index(&mut file, &base, old, new)?, new))
            }
            Serve::Wacz(source) => run.in_wacz(&mut file, source)?,
        }
        // In an index, a revisit that could not be read would lose its payload.
        let is_first = matches!(self.serve, Serve::Added) && !self.output.exists();
        run.ledger.summary.written = run.ledger.summary.troubled.is_empty() || is_first;
        if run.ledger.summary.written {
            file.commit().map_err(Error::output(name))?;
            index.map_or(Ok(()), |(it, new)| it.commit().map_err(Error::output(new.display())))?;
        }
        run.ledger.close()
    }

    fn check_names(&self) -> Result<()> {
        let (extension, index) = match &self.serve {
            Serve::Added => (".warc.gz", None),
            Serve::Index { new, .. } => (".warc.gz", Some(new)),
            Serve::Wacz(_) => (".wacz", None),
        };
        let outputs = [Some(&self.output), index, self.left_out.as_ref()].into_iter().flatten();
        let mut seen = HashSet::new();
        let (path, cause) =
            match outputs.into_iter().find(|it| !seen.insert(std::path::absolute(it).ok())) {
                Some(path) => (path, "is named for two outputs".into()),
                None if ends_with(&self.output, extension) => return Ok(()),
                None => (&self.output, format!("expected a name that ends in {extension}")),
            };
        Err(Error::Usage(format!("{}: {cause}", path.display())))
    }

    /// An earlier patch among the inputs may be replaced. The survey tells which inputs are patches.
    fn create(&self, path: &Path, content: Content, collection: &Collection) -> Result<AtomicFile> {
        let archives = collection.inputs().filter_map(|input| input.location.as_deref());
        let archives = archives.map(Path::new).filter(|_| content != Content::Warc);
        let own = match &self.serve {
            Serve::Added => None,
            Serve::Index { old: source, .. } | Serve::Wacz(source) => Some(source),
        };
        let others = self.other_inputs.iter().chain(own).map(PathBuf::as_path);
        AtomicFile::create(path, &Guard::new(content, archives.chain(others)))
    }
}

impl Run<'_> {
    fn write_fixes(
        &mut self,
        mut file: impl Write,
        name: &str,
        scope: Option<&str>,
        moves: Option<&mut Moves>,
    ) -> Result<Survey> {
        let (collection, policy, ledger) = (self.collection, self.patch.policy, &mut self.ledger);
        let survey = Survey::of(collection, policy, scope, ledger)?;
        let output = self.patch.output.canonicalize().ok();
        for input in collection
            .inputs()
            .filter(|it| it.captures > 0 && !survey.patches.contains(&it.warc_filename))
        {
            let cause = match input.location.as_deref().map(Path::new) {
                place if place.is_some() && place == output.as_deref() => {
                    "is one of the inputs; write elsewhere"
                }
                _ if moves.is_some() && base_name(&input.warc_filename) == name => {
                    "has the patch's name, and an index could not tell them apart"
                }
                _ => continue,
            };
            return Err(Error::Usage(format!("{} {cause}", input.warc_filename)));
        }
        let scans =
            BTreeSet::from_iter(collection.inputs().map(|it| (&*it.tool_version, &*it.settings)));
        let warcinfo = record::warcinfo(policy, &Vec::from_iter(scans));
        let size = warcinfo.and_then(|it| file.write_all(&it).map(|()| it.len() as u64));
        let size = size.map_err(Error::output(name))?;
        Fixes { collection, policy, survey: &survey, ledger, file, name, size, moves }.write()?;
        Ok(survey)
    }

    /// Writes the fixes, and the index that serves them.
    fn write_both(
        &mut self,
        (file, name): (impl Write, &str),
        scope: Option<&str>,
        old: &Index,
        new: (&mut dyn Write, &str),
    ) -> Result<()> {
        let mut moves = Moves::new();
        let Survey { patches, .. } = self.write_fixes(file, name, scope, Some(&mut moves))?;
        let names = patches.iter().map(|patch| base_name(patch)).chain([name]).collect();
        let stale = Stale { collection: self.collection, names };
        moves.rewrite(old, &stale, new, &mut self.ledger.summary, self.unmatched)
    }

    fn with_index(
        &mut self,
        file: impl Write,
        name: &str,
        old: &Path,
        new: &Path,
    ) -> Result<AtomicFile> {
        let old = Index {
            file: File::open(old).map_err(unusable(old))?,
            name: old.display().to_string(),
        };
        let (mut staged, shown) =
            (self.patch.create(new, Content::Text, self.collection)?, new.display().to_string());
        if ends_with(new, ".gz") {
            let mut zipped = GzEncoder::new(staged, Compression::fast());
            self.write_both((file, name), None, &old, (&mut zipped, &shown))?;
            return zipped.finish().map_err(Error::output(shown));
        }
        self.write_both((file, name), None, &old, (&mut staged, &shown))?;
        Ok(staged)
    }

    fn in_wacz(&mut self, file: &mut AtomicFile, source: &Path) -> Result<()> {
        let mut package = File::open(source).and_then(Package::open).map_err(unusable(source))?;
        let scope = self.input_named(source)?;
        self.ledger.summary.signature_removed = package.is_signed().map_err(unusable(source))?;
        let (mut old, mut fixes, mut new) = (spool()?, spool()?, spool()?);
        package.unpack_index(&mut old).map_err(unusable(source))?;
        let old = Index { file: rewound(old)?, name: format!("{}: its index", source.display()) };
        let name = self.patch.output.display().to_string();
        self.write_both((&mut fixes, IN_WACZ), Some(&scope), &old, (&mut new, &name))?;
        let (fixes, new) = (rewound(fixes)?, BufReader::new(rewound(new)?));
        package.repack((IN_WACZ, fixes), new, file).map_err(Error::output(name))
    }

    /// The input that a WACZ is: the one that was scanned there, or else the one of its name and size.
    fn input_named(&self, source: &Path) -> Result<String> {
        let (path, size) =
            (source.canonicalize().ok(), source.metadata().ok().map(|it| it.len().cast_signed()));
        let alike = || self.collection.inputs().filter(|input| input.size_bytes == size);
        let found = alike()
            .find(|input| input.location.as_deref().map(Path::new) == path.as_deref())
            .or_else(|| {
                alike().find(|input| {
                    Path::new(&*input.warc_filename).file_name() == source.file_name()
                })
            });
        found.map(|input| input.warc_filename.to_string()).ok_or_else(|| {
            Error::Usage(format!(
                "{}: the tables are not of this WACZ; scan it first",
                source.display()
            ))
        })
    }
}
