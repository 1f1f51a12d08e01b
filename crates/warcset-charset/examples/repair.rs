//! Repairs the text on standard input, for `scripts/repair/`. Documents are divided by NUL.
//!
//! With `--time` it prints the CPU-bound seconds that the repairs took, and not the text.

use std::{
    hint::black_box,
    io::{self, Write},
    time::Instant,
};
use warcset_charset::repair_text;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut output = io::BufWriter::new(io::stdout().lock());
    if std::env::args().any(|argument| argument == "--time") {
        // The least of several runs leaves out the building of tables, and other programs' turns.
        let seconds = |document: &[&str]| {
            let run = |_| {
                let start = Instant::now();
                document.iter().for_each(|text| drop(black_box(repair_text(text))));
                start.elapsed().as_secs_f64()
            };
            (0..3).map(run).fold(f64::INFINITY, f64::min)
        };
        let documents: Vec<&str> = input.split('\0').collect();
        writeln!(output, "{}", documents.chunks(8).map(seconds).sum::<f64>())?;
    } else {
        for document in input.split('\0') {
            write!(output, "{}\0", repair_text(document))?;
        }
    }
    output.flush()
}
