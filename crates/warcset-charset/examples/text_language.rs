//! Prints the language of each line of its input, or `-`.

use std::io::{self, Write};
use warcset_charset::{Kind, text_language};

fn main() -> io::Result<()> {
    let mut output = io::stdout().lock();
    for line in io::stdin().lines() {
        writeln!(output, "{}", text_language(&line?, Kind::Text).unwrap_or("-"))?;
    }
    Ok(())
}
