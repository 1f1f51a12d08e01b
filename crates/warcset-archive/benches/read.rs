//! Reading records on one thread: `cargo bench -p warcset-archive`.

use divan::{Bencher, counter::BytesCount};
use flate2::{Compression, write::GzEncoder};
use std::{io::Write, ops::ControlFlow, sync::Arc};
use warcset_archive::{Archive, Record};

const BYTES: usize = 4 << 20;
/// Links to a page: a tiny record, and a typical one.
const LINKS: [usize; 2] = [1, 2000];

fn response(links: usize) -> Vec<u8> {
    let link = |n: usize| format!("<li><a href=\"/news/{:x}\">Item {n}</a>\n", n * n);
    let page: String = (0..links).map(link).collect();
    let block = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{page}");
    let fields = "WARC-Type: response\r\nWARC-Target-URI: http://a.example/";
    format!("WARC/1.1\r\n{fields}\r\nContent-Length: {}\r\n\r\n{block}\r\n\r\n", block.len()).into()
}

fn bench(bencher: Bencher, links: usize, pack: fn(&[u8]) -> Vec<u8>) {
    let record = response(links);
    let count = BYTES / record.len();
    let archive = Archive::open(Arc::new(pack(&record).repeat(count))).unwrap();
    let length = |record: &Record| divan::black_box(record.content().payload_length);
    bencher.counter(BytesCount::new(count * record.len())).bench_local(|| {
        archive.parts()[0].read_from(0, length, |_| ControlFlow::Continue(())).unwrap()
    });
}

#[divan::bench(args = LINKS)]
fn plain(bencher: Bencher, links: usize) {
    bench(bencher, links, <[u8]>::to_vec);
}

#[divan::bench(args = LINKS)]
fn gzip(bencher: Bencher, links: usize) {
    bench(bencher, links, |record| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(record).unwrap();
        encoder.finish().unwrap()
    });
}

#[divan::bench(args = LINKS)]
fn zstandard(bencher: Bencher, links: usize) {
    bench(bencher, links, |record| zstd::encode_all(record, 3).unwrap());
}

fn main() {
    divan::main();
}
