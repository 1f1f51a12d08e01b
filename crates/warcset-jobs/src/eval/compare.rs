//! Pairs the answers of two evaluations, in bounded memory.

use super::{
    change::{Change, Changes, Example, Part, Transition},
    design::{Design, SUMMARY},
    statistics::Pairs,
    totals::row::RESULTS,
};
use serde_json::{Value, json};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io,
    path::Path,
    sync::Arc,
};
use twox_hash::XxHash3_64;
use warcset_store::{
    Error, Result,
    sorter::{Budget, Sorted, Sorter},
};
use warcset_tables::{Reader, Text, table};

/// For the rows of each side. More are sorted in a temporary file.
const MOST_HELD_BYTES: usize = 48 << 20;
const MOST_EXAMPLES: usize = 3;

table! {
    /// The columns of the results that are compared.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Compared as "results" {
        /// Part of the key.
        detector: Arc<str>,
        /// Part of the key.
        capture_hash: i64,
        /// Part of the key.
        condition: Arc<str>,
        /// Part of the key.
        truncated_to: Option<i64>,
        /// The unit of a test.
        site: Text,
        /// For an example.
        warc_filename: Arc<str>,
        /// For an example.
        warc_record_index: i64,
        /// For an example.
        url: Option<Text>,
        /// The same on both sides.
        label: Text,
        /// Compared.
        answer: Option<Text>,
        /// Compared.
        is_right: bool,
    }
}

type Key = (i64, Arc<str>, Arc<str>, Option<i64>);
type Side = Sorted<Key, Compared>;

impl Changes {
    /// Refuses folders whose labels or conditions differ. The inputs may have moved or been renamed.
    pub fn between(a: &Path, b: &Path) -> Result<Self> {
        let designs = [design(a)?, design(b)?];
        if let Some(obstacle) = designs[0].obstacle(&designs[1]) {
            let [a, b] = [a, b].map(Path::display);
            return Err(Error::Usage(format!("{a} and {b} cannot be compared: {obstacle}")));
        }
        let ((old, in_a), (new, in_b)) = (sorted(a)?, sorted(b)?);
        let shared = in_a.intersection(&in_b).map(|name| (name.clone(), Counts::default()));
        let mut counts = BTreeMap::from_iter(shared);
        join(&old, &new, &mut counts).map_err(Error::output(std::env::temp_dir().display()))?;
        Ok(Self {
            detectors: counts
                .into_iter()
                .map(|(name, it)| (name.to_string(), it.finish()))
                .collect(),
            only_in_a: in_a.difference(&in_b).map(ToString::to_string).collect(),
            only_in_b: in_b.difference(&in_a).map(ToString::to_string).collect(),
            settings: differences(&designs),
        })
    }
}

fn design(folder: &Path) -> Result<Design> {
    let fault = |cause: &str| Error::Usage(format!("{}: {cause}", folder.display()));
    let json = fs::read(folder.join(SUMMARY))
        .map_err(|error| fault(&format!("not an output of eval: {SUMMARY}: {error}")))?;
    serde_json::from_slice(&json)
        .map_err(|_| fault("its summary does not record its labels and conditions; run eval again"))
}

/// Its rows, and its detectors.
fn sorted(folder: &Path) -> Result<(Side, BTreeSet<Arc<str>>)> {
    let (path, spill) = (folder.join(RESULTS), std::env::temp_dir());
    let (unreadable, full) = (|| Error::read(path.display()), || Error::output(spill.display()));
    let mut sorter = Sorter::new(&Budget { bytes: MOST_HELD_BYTES, folder: spill.clone() });
    let mut names = BTreeSet::new();
    for row in File::open(&path).and_then(Reader::<Compared>::new).map_err(unreadable())? {
        let row = row.map_err(|error| unreadable()(error))?;
        names.insert(row.detector.clone());
        let key = (row.capture_hash, row.detector.clone(), row.condition.clone(), row.truncated_to);
        sorter.push(key, &row).map_err(|error| full()(error))?;
    }
    Ok((sorter.finish().map_err(full())?, names))
}

fn join(a: &Side, b: &Side, counts: &mut BTreeMap<Arc<str>, Counts>) -> io::Result<()> {
    let (mut a, mut b) = (a.cursor()?, b.cursor()?);
    while let Some(key) = a.peek().into_iter().chain(b.peek()).min().cloned() {
        let rows = (a.pop_if(|own| *own == key)?, b.pop_if(|own| *own == key)?);
        match (counts.get_mut(&key.1), rows) {
            (Some(counts), (Some((_, old)), Some((_, new)))) => counts.add(old, new),
            (Some(counts), _) => counts.unpaired += 1,
            (None, _) => {}
        }
    }
    Ok(())
}

fn differences(designs: &[Design; 2]) -> BTreeMap<String, [Value; 2]> {
    let mut all: BTreeMap<_, [Value; 2]> = BTreeMap::new();
    for (side, design) in designs.iter().enumerate() {
        let versions =
            design.versions.iter().map(|(name, it)| (format!("{name} version"), json!(it)));
        let commands =
            design.commands.iter().map(|(name, it)| (format!("{name} command"), json!(it)));
        let settings = design.settings.as_object().cloned().unwrap_or_default();
        let others = [
            ("alone".into(), json!(design.alone)),
            ("time_limit".into(), json!(design.time_limit)),
        ];
        for (name, value) in versions.chain(commands).chain(settings).chain(others) {
            all.entry(name).or_default()[side] = value;
        }
    }
    all.retain(|_, [a, b]| a != b);
    all
}

#[derive(Default)]
struct Counts {
    whole: Pairs,
    parts: BTreeMap<(Arc<str>, Option<i64>), Pairs>,
    answers_changed: u64,
    unpaired: u64,
    transitions: BTreeMap<(bool, Text, [Option<Text>; 2]), Transition>,
}

impl Counts {
    fn add(&mut self, old: Compared, new: Compared) {
        let site = XxHash3_64::oneshot(new.site.as_bytes());
        let part = self.parts.entry((new.condition.clone(), new.truncated_to)).or_default();
        part.add(site, old.is_right, new.is_right);
        if new.truncated_to.is_none() {
            self.whole.add(site, old.is_right, new.is_right);
        }
        self.answers_changed += u64::from(old.answer != new.answer);
        if old.is_right == new.is_right {
            return;
        }
        let key = (new.is_right, new.label, [old.answer, new.answer]);
        let transition =
            self.transitions.entry(key).or_insert_with_key(|(is_fixed, label, answers)| {
                let [from, to] = answers.each_ref().map(|it| it.as_deref().map(Into::into));
                let (is_fixed, label) = (*is_fixed, label.to_string());
                Transition { is_fixed, label, from, to, cases: 0, examples: Vec::new() }
            });
        transition.cases += 1;
        let url = new.url.as_deref().map(String::from);
        let examples = &mut transition.examples;
        if examples.len() < MOST_EXAMPLES && examples.iter().all(|other| other.url != url) {
            examples.push(Example {
                warc_filename: new.warc_filename.to_string(),
                warc_record_index: new.warc_record_index,
                url,
                condition: new.condition.to_string(),
                truncated_to: new.truncated_to,
            });
        }
    }

    fn finish(self) -> Change {
        let parts = self.parts.into_iter().map(|((condition, truncated_to), pairs)| Part {
            condition: condition.to_string(),
            truncated_to,
            paired: pairs.finish(),
        });
        let mut transitions = Vec::from_iter(self.transitions.into_values());
        transitions.sort_by_key(|transition| Reverse(transition.cases));
        Change {
            paired: self.whole.finish(),
            answers_changed: self.answers_changed,
            unpaired: self.unpaired,
            by_condition: parts.collect(),
            transitions,
        }
    }
}
