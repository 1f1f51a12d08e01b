//! Writes made rows like those of small records, and reads them back, for a profiler to look at:
//!
//! ```sh
//! cargo build --release -p warcset-tables --example write_rows
//! valgrind --tool=callgrind target/release/examples/write_rows 100000
//! ```

use std::{error::Error, hint::black_box};
use warcset_tables::{Reader, RecordRow, Stats, Timestamp, Writer};

fn row(index: i64) -> RecordRow {
    let noise =
        |salt: u128| (index as u128 + salt).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835);
    let (mut row, site) = (RecordRow::default(), noise(1) % 5000);
    let some = |text: &'static str| Some(text.into());
    let owned = |text: String| Some(text.into());
    (row.warc_filename, row.warc_record_index) = ("crawl/a.warc.gz".into(), index);
    (row.warc_record_offset, row.warc_record_length) = (Some(index * 900), Some(site as i64));
    row.warc_record_urn = owned(format!("urn:uuid:{:032x}", noise(2)));
    row.url = owned(format!("http://www.site{site}.example/news/{index}.html"));
    row.url_host_name = owned(format!("www.site{site}.example"));
    row.url_host_registered_domain = owned(format!("site{site}.example"));
    row.url_host_tld = owned("example".into());
    row.fetch_time = Some(Timestamp(1_600_000_000_000_000 + index / 50 * 1_000_000));
    row.content_digest = owned(format!("{:032X}", noise(3)));
    (row.warc_type, row.role, row.fetch_status) = (some("response"), some("page"), Some(200));
    (row.content_mime_type, row.content_mime_detected) = (some("text/html"), some("text/html"));
    (row.content_kind, row.tld_mode) = (some("html"), some("Generic"));
    (row.payload_bytes, row.non_ascii_bytes) = (Some(1000 + site as i64), Some(site as i64 % 90));
    let (charset, source) = [("UTF-8", "utf8"), ("US-ASCII", "ascii")][site as usize % 2];
    (row.charset, row.charset_source) = (some(charset), some(source));
    (row.http_charset_label, row.http_charset) = (some("utf-8"), some("UTF-8"));
    (row.browser_charset, row.browser_source) = (some("UTF-8"), some("http"));
    (row.detected_charset, row.detected_charset_generic) = (some("UTF-8"), some("UTF-8"));
    (row.verdict, row.confidence, row.decode_errors) = (some("consistent"), Some(1.0), Some(0));
    (row.is_utf8, row.browser_is_right) = (Some(true), Some(true));
    row.text_hash = Some((noise(4) >> 64) as i64);
    row
}

#[inline(never)]
fn write(rows: Vec<RecordRow>) -> std::io::Result<std::fs::File> {
    let mut writer = Writer::new(tempfile::tempfile()?)?;
    rows.into_iter().try_for_each(|row| writer.push(row))?;
    writer.finish()
}

#[inline(never)]
fn count(rows: &[RecordRow]) -> usize {
    let mut stats = Stats::default();
    rows.iter().for_each(|row| stats.add(row));
    stats.drain().len()
}

#[inline(never)]
fn read(file: std::fs::File) -> std::io::Result<usize> {
    Ok(Reader::<RecordRow>::new(file)?.map(black_box).count())
}

fn main() -> Result<(), Box<dyn Error>> {
    let rows =
        Vec::from_iter((0..std::env::args().nth(1).ok_or("how many rows?")?.parse()?).map(row));
    let (groups, file) = (count(&rows), write(rows)?);
    println!("{} bytes, {groups} groups, {} rows", file.metadata()?.len(), read(file)?);
    Ok(())
}
