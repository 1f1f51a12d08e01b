//! A copy of a WACZ with one more WARC and a new index.

use super::blocks::Blocks;
use crate::{limits, writer};
use data_encoding::HEXLOWER;
use flate2::{
    CrcReader,
    read::{DeflateDecoder, MultiGzDecoder},
};
use serde_json::{Value, json};
use sha2::Digest;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, Write},
};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

const MANIFEST: &str = "datapackage.json";
const MANIFEST_DIGEST: &str = "datapackage-digest.json";
const INDEXES: &str = "indexes/";
const BLOCKS: &str = "index.cdx.gz";

/// A WACZ that has WARCs and an index of its own.
pub struct Package {
    zip: ZipArchive<BufReader<File>>,
    names: Vec<String>,
    manifest: Value,
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

fn is_index(name: &str) -> bool {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    name.starts_with(INDEXES) && (name.ends_with(".cdx") || name.ends_with(".cdxj"))
}

impl Package {
    /// Fails with [`io::ErrorKind::InvalidData`] if the file is no such WACZ.
    pub fn open(file: File) -> io::Result<Self> {
        let mut zip = ZipArchive::new(BufReader::new(file))
            .map_err(|error| invalid(format!("not a whole WACZ: {error}")))?;
        let count = zip.len();
        let name = |at| Ok(String::from_utf8_lossy(zip.by_index_raw(at)?.name_raw()).into_owned());
        let names: io::Result<_> = (0..count).map(name).collect();
        let mut package = Self { zip, names: names?, manifest: Value::Null };
        if !package.names.iter().any(|name| is_index(name)) {
            return Err(invalid("no index in indexes/; of a WACZ of WACZs, patch each one"));
        }
        package.manifest = (package.json(MANIFEST)?)
            .filter(|manifest| manifest["resources"].is_array())
            .ok_or_else(|| invalid(format!("no {MANIFEST} that lists resources")))?;
        Ok(package)
    }

    /// Gives `take` a member's bytes, and then checks them.
    fn read<T>(
        &mut self,
        at: usize,
        take: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        let (name, stored) = (&self.names[at], self.zip.by_index_raw(at)?);
        let crc = stored.crc32();
        let mut bytes = CrcReader::new(match stored.compression() {
            method if method == CompressionMethod::STORE => Box::new(stored) as Box<dyn Read>,
            method if method == CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored)),
            _ => return Err(invalid(format!("{name} is neither stored nor deflated"))),
        });
        let value = take(&mut bytes)
            .map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
        (bytes.crc().sum() == crc).then_some(value).ok_or(invalid(format!("{name} fails its CRC")))
    }

    fn json(&mut self, name: &str) -> io::Result<Option<Value>> {
        let parse = |bytes: &mut dyn Read| {
            let text = io::read_to_string(bytes.take(limits::MANIFEST as u64))?;
            Ok(serde_json::from_str(text.trim_start_matches('\u{FEFF}'))?)
        };
        self.names.iter().position(|own| own == name).map(|at| self.read(at, parse)).transpose()
    }

    /// Whether it has a signature, which cannot hold for a copy that differs.
    pub fn is_signed(&mut self) -> io::Result<bool> {
        Ok(self.json(MANIFEST_DIGEST)?.is_some_and(|digest| !digest["signedData"].is_null()))
    }

    /// Writes the lines of all its indexes.
    pub fn unpack_index(&mut self, to: &mut impl Write) -> io::Result<()> {
        for at in Vec::from_iter((0..self.names.len()).filter(|&at| is_index(&self.names[at]))) {
            let is_gzip = self.names[at].ends_with(".gz");
            self.read(at, |bytes| {
                let mut text = BufReader::new(match is_gzip {
                    true => Box::new(MultiGzDecoder::new(bytes)) as Box<dyn Read>,
                    false => Box::new(bytes),
                });
                let is_empty = text.fill_buf()?.is_empty();
                io::copy(&mut text, to)?;
                // Its last line may have no end.
                to.write_all(if is_empty { b"" } else { b"\n" })
            })?;
        }
        Ok(())
    }

    /// Writes the copy. `warc` becomes `archive/NAME`, in place of any of that name, and `index` has
    /// the sorted lines of the new index. All other members keep their bytes.
    pub fn repack(
        mut self,
        (name, warc): (&str, impl Read),
        index: impl BufRead,
        to: impl Write + Seek,
    ) -> io::Result<()> {
        let warc_path = format!("archive/{name}");
        let is_replaced = |name: &str| {
            let is_listing = name.starts_with(INDEXES) && name.ends_with(".idx");
            is_listing || is_index(name) || [MANIFEST, MANIFEST_DIGEST, &warc_path].contains(&name)
        };
        let mut resources = self.manifest["resources"].as_array().cloned().unwrap_or_default();
        // py-wacz checks every member with the algorithm of the first.
        let first = resources.first().and_then(|resource| resource["hash"].as_str());
        let is_md5 = first.is_some_and(|hash| hash.starts_with("md5:"));
        resources.retain(|resource| !resource["path"].as_str().is_some_and(is_replaced));

        let mut zip = ZipWriter::new(to).set_auto_large_file();
        for at in (0..self.names.len()).filter(|&at| !is_replaced(&self.names[at])) {
            zip.raw_copy_file(self.zip.by_index_raw(at)?)?;
        }
        let mut add = |path: &str, bytes: &mut dyn Read| match is_md5 {
            true => add::<md5::Md5>(&mut zip, path, bytes, "md5"),
            false => add::<sha2::Sha256>(&mut zip, path, bytes, "sha256"),
        };
        resources.push(add(&warc_path, &mut { warc })?);
        if self.names.iter().any(|name| is_index(name) && name.ends_with(".gz")) {
            let mut blocks = Blocks::new(index, BLOCKS);
            resources.push(add(&format!("{INDEXES}{BLOCKS}"), &mut blocks)?);
            resources.push(add(&format!("{INDEXES}index.idx"), &mut &blocks.listing[..])?);
        } else {
            resources.push(add(&format!("{INDEXES}index.cdx"), &mut { index })?);
        }
        self.manifest["resources"] = resources.into();
        let now = jiff::Timestamp::now().as_second() * 1_000_000;
        self.manifest["modified"] = writer::date(Some(now)).into();
        let manifest = add(MANIFEST, &mut &serde_json::to_vec_pretty(&self.manifest)?[..])?;
        let digest = json!({"path": MANIFEST, "hash": manifest["hash"]});
        add(MANIFEST_DIGEST, &mut &serde_json::to_vec_pretty(&digest)?[..])?;
        zip.finish()?.flush()
    }
}

/// Stores a member, and gives its entry for the manifest.
fn add<D: Digest>(
    zip: &mut ZipWriter<impl Write + Seek>,
    path: &str,
    bytes: &mut dyn Read,
    algorithm: &str,
) -> io::Result<Value> {
    zip.start_file(
        path,
        SimpleFileOptions::default().compression_method(CompressionMethod::STORE),
    )?;
    let (mut bytes, mut hash, mut size) = (BufReader::new(bytes), D::new(), 0);
    while let piece @ [_, ..] = bytes.fill_buf()? {
        let length = piece.len();
        hash.update(piece);
        zip.write_all(piece)?;
        size += length;
        bytes.consume(length);
    }
    let hash = format!("{algorithm}:{}", HEXLOWER.encode(&hash.finalize()));
    Ok(json!({"name": path.rsplit('/').next(), "path": path, "hash": hash, "bytes": size}))
}
