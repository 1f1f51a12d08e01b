//! Repairs documents for `scripts/repair/`, without the cost of a process for each.
//!
//! With `files`, standard input has a path, a tab and a Content-Type on each line. For each file
//! that a repair changes, it prints the path, the confidence, whether a default scan notices, the
//! steps, and the first spans before and after.
//!
//! Otherwise it has texts that end at a NUL, and it prints them repaired. Given a number, it repairs
//! them that many times over and prints nothing, so that it can be timed.

use std::{
    error::Error,
    fs,
    hint::black_box,
    io::{self, Write},
};
use warcset_charset::{Resource, Settings, analyze, repair_text, repairs};

const SHOWN_SPANS: usize = 4;
const SHOWN_CHARACTERS: usize = 60;

fn report(output: &mut impl Write, path: &str, content_type: &str) -> io::Result<()> {
    let body = fs::read(path)?;
    let mut resource = Resource::new(&body);
    resource.content_type = Some(content_type.as_bytes());
    let Some(text) = analyze(&resource, &Settings::default()).text else { return Ok(()) };
    let found = repairs(&resource, &text);
    let Some(confidence) = found.confidence else { return Ok(()) };
    let (is_noticed, steps) = (!text.repair.is_empty(), found.spans[0].steps.join(" "));
    write!(output, "{path}\t{confidence:.3}\t{is_noticed}\t{steps}\t{}", found.spans.len())?;
    for span in found.spans.iter().take(SHOWN_SPANS) {
        let pairs = span.before.chars().zip(span.after.chars());
        let same = pairs.take_while(|pair| pair.0 == pair.1).count().saturating_sub(12);
        let shown = |text: &str| String::from_iter(text.chars().skip(same).take(SHOWN_CHARACTERS));
        write!(output, "\t{:?} > {:?}", shown(&span.before), shown(&span.after))?;
    }
    writeln!(output)
}

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let mut output = io::BufWriter::new(io::stdout().lock());
    match std::env::args().nth(1).as_deref() {
        Some("files") => {
            for (path, content_type) in input.lines().filter_map(|line| line.split_once('\t')) {
                report(&mut output, path, content_type)?;
            }
        }
        Some(times) => {
            for _ in 0..times.parse::<u32>()? {
                input.split('\0').for_each(|document| drop(black_box(repair_text(document))));
            }
        }
        None => input.split('\0').try_for_each(|text| write!(output, "{}\0", repair_text(text)))?,
    }
    Ok(output.flush()?)
}
