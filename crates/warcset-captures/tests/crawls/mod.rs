//! Made crawls of the three records whose cost is followed, and a scan's work on them.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1251};
use flate2::{Compression, write::GzEncoder};
use std::{
    io::{self, Write},
    sync::Arc,
};
use warcset_archive::Archive;
use warcset_captures::{
    Settings,
    context::Rows,
    read::{Captures, Keep, Mapped},
};
use warcset_tables::{RecordRow, Writer};

const GERMAN: &str = "Die Bücherei am Markt öffnet werktags um neun Uhr und schließt erst spät am Abend. \
    Für Kinder gibt es im Frühjahr Lesungen, zu denen auch Eltern und Großeltern kommen können.";
const RUSSIAN: &str = "Городская библиотека открывается в девять часов по рабочим дням. Весной здесь \
    проходят чтения для детей, на которые приходят и родители, и учителя соседних школ.";

/// A kind of page.
pub struct Page {
    pub name: &'static str,
    bytes: usize,
    prose: &'static str,
    encoding: &'static Encoding,
}

pub static PAGES: [Page; 3] = [
    Page { name: "UTF-8 page", bytes: 100_000, prose: GERMAN, encoding: UTF_8 },
    Page { name: "legacy page", bytes: 35_000, prose: RUSSIAN, encoding: WINDOWS_1251 },
    Page { name: "2 KB record", bytes: 2_000, prose: GERMAN, encoding: UTF_8 },
];

impl Page {
    fn body(&self, serial: usize) -> Vec<u8> {
        let (words, label) = (Vec::from_iter(self.prose.split(' ')), self.encoding.name());
        let mut page =
            format!("<!DOCTYPE html>\n<html><head><meta charset=\"{label}\"></head><body>\n");
        let mut number = serial;
        while page.len() < self.bytes {
            number = (number * 7919 + 13) % 1_000_003;
            let text = words.iter().cycle().skip(number % words.len()).take(3 + number % 9);
            let text = Vec::from_iter(text.copied()).join(" ");
            page += &format!(
                "<li class=\"item item-{}\"><a href=\"/news?id={number}&amp;page={}\" rel=\"bookmark\">{text}</a></li>\n",
                number % 97,
                number % 13
            );
        }
        self.encoding.encode(&page).0.into()
    }

    /// A gzipped WARC in which each page has its own site, a request and a metadata record.
    pub fn crawl(&self, pages: usize) -> io::Result<Vec<u8>> {
        let mut warc = Vec::new();
        for serial in 0..pages {
            let (host, body) = (format!("site-{serial}.com"), self.body(serial));
            let request = format!("GET / HTTP/1.1\r\nHost: {host}\r\nAccept: */*\r\n\r\n");
            let head = format!(
                "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            let response = [head.as_bytes(), &body].concat();
            let metadata = b"fetchTimeMs: 120\r\ncharset-detected: UTF-8\r\n";
            let blocks: [(_, &[u8]); 3] =
                [("request", request.as_bytes()), ("response", &response), ("metadata", metadata)];
            for (kind, block) in blocks {
                let mut member = GzEncoder::new(&mut warc, Compression::default());
                write!(
                    member,
                    "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Date: 2024-05-06T07:08:09Z\r\n\
                     WARC-Record-ID: <urn:made:{kind}-{serial}>\r\nWARC-Target-URI: http://{host}/\r\n\
                     Content-Length: {}\r\n\r\n",
                    block.len()
                )?;
                member.write_all(&[block, b"\r\n\r\n"].concat())?;
                member.finish()?;
            }
        }
        Ok(warc)
    }
}

/// Makes the `records` table on one thread, and gives the allocations that it took.
pub fn scan(warc: Vec<u8>) -> io::Result<u64> {
    let work = || {
        let (archive, mut writer) =
            (Archive::open(Arc::new(warc))?, Writer::<RecordRow, _>::new(io::sink())?);
        for item in Captures::new(&archive, "a", &Settings::default(), Keep::Nothing).in_columns() {
            match item.map_err(io::Error::other)? {
                Mapped::Capture(Rows::Settled(rows)) => writer.extend(&rows.batch)?,
                Mapped::Capture(Rows::One(row)) => writer.append(&row)?,
                Mapped::Damage(_, damage) => return Err(io::Error::other(damage.message)),
                Mapped::Progress(_) => {}
            }
        }
        writer.finish()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(io::Error::other)?;
    pool.install(|| {
        let mut result = Ok(io::sink());
        let allocations = allocation_counter::measure(|| result = work()).count_total;
        result.map(|_| allocations)
    })
}
