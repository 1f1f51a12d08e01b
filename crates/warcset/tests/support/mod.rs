//! What the end-to-end tests share: a WARC builder, a runner for the binary and a table reader.

// Each test binary uses a part of this.
#![allow(dead_code)]

use flate2::{Compression, write::GzEncoder};
use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::atomic::{AtomicU64, Ordering},
};
use tempfile::TempDir;
use warcset_tables::{Reader, RecordRow, Row};

/// Enough Russian for any detector.
pub const RUSSIAN: &str = "С понедельника читальный зал работает до восьми часов вечера. \
    Мы получили новые книги по истории нашего города и подшивки старых газет.";

/// A path in the repository, such as `datasets/sample.warc.gz`.
pub fn repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// `text` in the Encoding Standard's encoding of this label.
pub fn encode(text: &str, label: &str) -> Vec<u8> {
    let (bytes, _, lossy) =
        encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text);
    assert!(!lossy, "{label} cannot hold {text}");
    bytes.into_owned()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// One WARC record.
#[derive(Clone)]
pub struct Record {
    fields: Vec<(String, String)>,
    block: Vec<u8>,
}

impl Record {
    /// A record with an id of its own, dated 2010.
    pub fn new(kind: &str, url: &str, block: impl AsRef<[u8]>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let id = format!("<urn:test:{}>", MADE.fetch_add(1, Ordering::Relaxed));
        Self { fields: Vec::new(), block: block.as_ref().to_vec() }
            .with("WARC-Type", kind)
            .with("WARC-Record-ID", &id)
            .with("WARC-Date", "2010-06-15T12:00:00Z")
            .with("WARC-Target-URI", url)
    }

    /// A 200 response. More HTTP fields may follow the type, each after `\r\n`.
    pub fn response(url: &str, content_type: &str, body: impl AsRef<[u8]>) -> Self {
        let head = format!("HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n");
        Self::new("response", url, [head.as_bytes(), body.as_ref()].concat())
    }

    /// Sets or replaces a WARC field.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.fields.retain(|field| field.0 != name);
        self.fields.push((name.into(), value.into()));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let fields: String =
            self.fields.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("WARC/1.1\r\n{fields}Content-Length: {}\r\n\r\n", self.block.len());
        [head.as_bytes(), &self.block, b"\r\n\r\n"].concat()
    }
}

/// A plain WARC.
pub fn warc(records: &[Record]) -> Vec<u8> {
    records.iter().flat_map(Record::bytes).collect()
}

/// A WARC with one gzip member for each record.
pub fn warc_gz(records: &[Record]) -> Vec<u8> {
    records.iter().flat_map(|record| gzip(&record.bytes())).collect()
}

/// A temporary folder in which the binary runs. Paths are relative to it.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, not yet started, with its output piped.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_warcset"));
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the binary with arguments that hold no spaces: `run("scan a.warc -o out")`.
    pub fn run(&self, line: &str) -> Run {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_args(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// Writes `a.warc.gz`, scans it into `out` with these flags, and gives its rows.
    pub fn scan(&self, records: &[Record], flags: &str) -> Vec<RecordRow> {
        self.write("a.warc.gz", warc_gz(records));
        let run = self.run(&format!("scan a.warc.gz -o out --force {flags}"));
        let rows = self.records("out");
        let is_suspect = rows.iter().flat_map(|row| &row.flags).any(|it| it == "digest_mismatch");
        run.exits(if is_suspect { 3 } else { 0 });
        rows
    }

    /// Scans the sample archive into `output`, under the name `sample.warc.gz`.
    pub fn scan_sample(&self, output: &str, flags: &str) -> Run {
        fs::copy(repository("datasets/sample.warc.gz"), self.path("sample.warc.gz")).unwrap();
        self.run(&format!("scan sample.warc.gz -o {output} {flags}")).exits(0)
    }

    /// All rows of one table of an output folder.
    pub fn table<R: Row>(&self, output: &str) -> Vec<R> {
        let entries = fs::read_dir(self.path(output).join(R::TABLE)).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "parquet"));
        paths.sort();
        paths.iter().flat_map(read_parquet).collect()
    }

    /// The `records` table, in the order of its key.
    pub fn records(&self, output: &str) -> Vec<RecordRow> {
        let mut rows: Vec<RecordRow> = self.table(output);
        rows.sort_by_key(|row| (row.warc_filename.clone(), row.warc_record_index));
        rows
    }
}

pub fn read_parquet<R: Row>(path: impl AsRef<Path>) -> Vec<R> {
    Reader::new(File::open(path).unwrap()).unwrap().map(Result::unwrap).collect()
}

/// The first row with this URL.
#[track_caller]
pub fn row<'a>(rows: &'a [RecordRow], url: &str) -> &'a RecordRow {
    let found = rows.iter().find(|row| row.url.as_deref() == Some(url));
    found.unwrap_or_else(|| panic!("no row for {url}"))
}

/// A finished run. Its checks can be chained.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Stdout as it was written.
    pub bytes: Vec<u8>,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
            bytes: output.stdout,
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    /// Stdout holds this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in stdout: {}", self.stdout);
        self
    }

    /// Stderr holds this text.
    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr: {}", self.stderr);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
