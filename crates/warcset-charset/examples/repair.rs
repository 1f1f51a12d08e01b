//! Repairs the text on standard input, for `scripts/repair/`. Documents end at a NUL.
//!
//! Given a number, it repairs them that many times over and prints nothing, so that it can be timed.

use std::{
    error::Error,
    hint::black_box,
    io::{self, Write},
};
use warcset_charset::repair_text;

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let documents: Vec<&str> = input.split('\0').collect();
    if let Some(times) = std::env::args().nth(1) {
        for _ in 0..times.parse::<u32>()? {
            documents.iter().for_each(|document| drop(black_box(repair_text(document))));
        }
        return Ok(());
    }
    let mut output = io::BufWriter::new(io::stdout().lock());
    for document in documents {
        write!(output, "{}\0", repair_text(document))?;
    }
    Ok(output.flush()?)
}
