//! Whatever an archivist does or forgets, every capture that was ever read stays, with its text and
//! its decision, and a merge has it once, unless it was removed by name.

use crate::*;
use fastrand::Rng;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};
use warcset_tables::{RecordRow, TextRow};

const FOLDERS: [&str; 3] = ["a", "b", "c"];
const NAMES: [&str; 3] = ["data.warc.gz", "x.warc.gz", "y.warc.gz"];

type Urls = BTreeSet<String>;

struct World {
    sandbox: Sandbox,
    random: Rng,
    /// Each archive's records, of which a file holds the first few.
    archives: Vec<Vec<Record>>,
    /// By path: the archive, and how many records.
    files: BTreeMap<String, (usize, usize)>,
    /// No file takes the place of another, which would be to replace it.
    used: BTreeSet<String>,
    read: Urls,
    merged: Urls,
    log: Vec<String>,
}

fn url(archive: usize, record: usize) -> String {
    format!("http://site{archive}.example/{record}")
}

fn url_of(row: &RecordRow) -> String {
    row.url.as_deref().unwrap().into()
}

impl World {
    fn new(seed: u64) -> Self {
        let archive = |a| Vec::from_iter((0..4).map(|n| page(&url(a, n), "", "ibm866")));
        let (files, used, read, merged, log) = Default::default();
        let (sandbox, random) = (Sandbox::new(), Rng::with_seed(seed));
        let archives = Vec::from_iter((0..4).map(archive));
        let mut world = Self { sandbox, random, archives, files, used, read, merged, log };
        let rules = (0..4).map(|archive| format!("{},KOI8-R\n", url(archive, 0)));
        world.sandbox.write("rules.csv", String::from("url,charset\n") + &String::from_iter(rules));
        FOLDERS
            .iter()
            .for_each(|it| fs::create_dir_all(world.sandbox.path("disk").join(it)).unwrap());
        (0..3).for_each(|archive| world.add((archive, 3)));
        world.run("scan disk -o out --text").exits(0);
        world.run("merge out -o merged --overrides rules.csv").exits(0);
        world.read = world.urls_under("disk");
        world.merged = world.read.clone();
        world
    }

    fn run_in(&mut self, folder: &str, line: &str) -> Run {
        let mut command = self.sandbox.command(&Vec::from_iter(line.split_whitespace()));
        let run = Run::from(command.current_dir(self.sandbox.path(folder)).output().unwrap());
        self.log.push(format!("[{folder}] {line}: {:?} {}", run.code, run.stderr));
        assert!(matches!(run.code, Some(0 | 2 | 3)), "{:#?}", self.log);
        run
    }

    fn run(&mut self, line: &str) -> Run {
        self.run_in("", line)
    }

    fn write(&mut self, path: String, (archive, count): (usize, usize)) {
        self.sandbox.write(&path, warc_gz(&self.archives[archive][..count]));
        self.log.push(format!("{path} holds {count} of archive {archive}"));
        self.files.insert(path, (archive, count));
    }

    fn add(&mut self, content: (usize, usize)) {
        let [folder, name] = [FOLDERS, NAMES].map(|all| self.random.choice(all).unwrap());
        let path = format!("disk/{folder}/{name}");
        if self.used.insert(path.clone()) {
            self.write(path, content);
        }
    }

    fn urls_under(&self, folder: &str) -> Urls {
        let files = self.files.iter().filter(|file| file.0.starts_with(folder));
        files.flat_map(|(_, &(archive, count))| (0..count).map(move |n| url(archive, n))).collect()
    }

    fn change_a_file(&mut self) {
        let Some((path, (archive, _))) = self.random.choice(self.files.clone()) else { return };
        let (content, count, before) =
            (self.files[&path], self.random.usize(1..=4), self.files.len());
        match self.random.u8(..5) {
            0 => self.add((3, count)),
            1 => self.add((archive, count)),
            2 => self.write(path, (archive, count)),
            _ => {
                self.add(content);
                if self.files.len() > before {
                    fs::remove_file(self.sandbox.path(&path)).unwrap();
                    self.log.push(format!("{path} has moved"));
                    self.files.remove(&path);
                }
            }
        }
    }

    fn scan(&mut self) {
        let folder = format!("disk/{}", self.random.choice(FOLDERS).unwrap());
        let (whole, out) = (self.sandbox.path(&folder), self.sandbox.path("out"));
        let (whole, out) = (whole.display(), out.display());
        let (directory, inputs, read) = match self.random.u8(..5) {
            0 => ("", "disk".into(), "disk"),
            1 => ("", whole.to_string(), &*folder),
            2 => ("", format!("{folder} --base {folder}"), &*folder),
            3 => ("", "disk --base none --text".into(), "disk"),
            _ => (&*folder, ".".into(), &*folder),
        };
        if self.run_in(directory, &format!("scan {inputs} -o {out}")).code != Some(2) {
            self.read.extend(self.urls_under(read));
        }
    }

    fn merge(&mut self) {
        let flags = self.random.choice(["", "--force", "--overrides rules.csv"]).unwrap();
        let shards = self.random.u8(1..=2);
        let merge = |shard| format!("merge out -o merged --shard {shard}/{shards} {flags}");
        let mut codes = Vec::new();
        for shard in 0..shards {
            let mut run = self.run(&merge(shard));
            // A moved archive must be scanned before its decisions can be made again.
            if run.code == Some(2) {
                run = run.warns("lose the decisions");
            }
            codes.push(run.code);
        }
        match codes.contains(&Some(2)) {
            true => self.merged.retain(|url| self.read.contains(url)),
            false => self.merged = self.read.clone(),
        }
    }

    /// Forgets what only these inputs held.
    fn note_removal(&mut self, before: &[RecordRow], names: &str) {
        let left =
            before.iter().filter(|row| !names.lines().any(|name| name == &*row.warc_filename));
        let left = Urls::from_iter(left.map(url_of));
        self.read.retain(|url| left.contains(url));
    }

    fn prune(&mut self) {
        let before = self.sandbox.records("out");
        let Some(row) = self.random.choice(&before) else { return };
        match self.random.u8(..3) {
            0 => {
                self.run(&format!("prune out --yes --input {}", row.warc_filename)).exits(0);
                self.note_removal(&before, &row.warc_filename);
            }
            1 => {
                let [here, away] = ["disk", "away"].map(|it| self.sandbox.path(it));
                fs::rename(&here, &away).unwrap();
                self.run("prune out --yes").exits(2);
                fs::rename(&away, &here).unwrap();
            }
            _ => {
                let run = self.run("prune out --yes");
                let inputs = run.stdout.lines().filter(|name| self.files.contains_key(*name));
                assert_eq!(inputs.count(), 0, "{:#?}", self.log);
                self.note_removal(&before, &run.stdout);
            }
        }
    }

    fn check(&self) {
        for (tables, wanted) in [("out", &self.read), ("merged", &self.merged)] {
            let rows = self.sandbox.records(tables);
            let urls = Urls::from_iter(rows.iter().map(url_of));
            assert!(
                urls.is_superset(wanted),
                "{tables} has {urls:?}, not {wanted:?}: {:#?}",
                self.log
            );
            let has_text = self.sandbox.path(tables).join("text").exists();
            let texts = if has_text { self.sandbox.table::<TextRow>(tables).len() } else { 0 };
            assert_eq!(texts, rows.len(), "{tables}: {:#?}", self.log);
            if tables == "merged" {
                assert_eq!(rows.len(), urls.len(), "{:#?}", self.log);
                for row in rows.iter().filter(|row| url_of(row).ends_with("/0")) {
                    let is_told = row.flags.iter().any(|flag| flag == "archive_unreachable");
                    assert!(row.charset.as_deref() == Some("KOI8-R") || is_told, "{:#?}", self.log);
                }
            }
        }
    }

    fn decided(&self) -> Urls {
        let rows = self.sandbox.records("merged");
        rows.iter().filter(|row| row.charset.as_deref() == Some("KOI8-R")).map(url_of).collect()
    }
}

/// `WARCSET_SEEDS=1000` tries more.
#[test]
fn no_sequence_of_ordinary_steps_loses_or_doubles_a_capture() {
    let seeds = std::env::var("WARCSET_SEEDS").map_or(8, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut world = World::new(seed);
        world.log.push(format!("seed {seed}"));
        for _ in 0..30 {
            let mut decided = world.decided();
            match world.random.u8(..10) {
                0..3 => world.change_a_file(),
                3..7 => world.scan(),
                7..9 => world.merge(),
                _ => world.prune(),
            }
            world.check();
            decided.retain(|url| world.merged.contains(url));
            assert!(world.decided().is_superset(&decided), "{:#?}", world.log);
        }
    }
}
