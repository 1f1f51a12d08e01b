//! Prints the hypotheses of each page on standard input as a line of JSON, for scripts/priors/fit-priors.
//!
//! A page is a line of four cells: its TLD, its Content-Type, its true encoding, and its body in hex.

use std::{
    collections::HashMap,
    error::Error,
    io::{self, BufWriter, Write},
};
use warcset_charset::{Charset, Resource, Settings, analyze, fit};

fn main() -> Result<(), Box<dyn Error>> {
    let mut output = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        let line = line?;
        let [tld, content_type, truth, hex] = Vec::from_iter(line.split('\t'))[..] else {
            return Err("a page must have four cells".into());
        };
        let truth = Charset::for_label(truth).ok_or_else(|| format!("unknown encoding {truth}"))?;
        let body = data_encoding::HEXLOWER.decode(hex.as_bytes())?;
        let mut page = Resource::new(&body);
        (page.tld, page.content_type) = (Some(tld), Some(content_type.as_bytes()));
        writeln!(output, "{}", describe(&page, truth).ok_or("a page must be text")?)?;
    }
    Ok(output.flush()?)
}

fn describe(page: &Resource, truth: Charset) -> Option<String> {
    let text = analyze(page, &Settings::default()).text?;
    let mut known = HashMap::new();
    let mut is_right = |charset: Charset| {
        *known.entry(charset).or_insert_with(|| charset.gives_same_text(truth, page.body))
    };
    let weighings = fit::weighings(page, &text, &Settings::default()).into_iter().map(|it| {
        let terms = it.terms.iter().map(|(name, times)| format!(r#"["{name}",{times}]"#));
        format!(
            r#"["{}","{}",{},{},[{}]]"#,
            it.charset.map_or("", Charset::name),
            it.language.unwrap_or_default(),
            it.charset.is_some_and(&mut is_right),
            it.fixed_nats,
            Vec::from_iter(terms).join(",")
        )
    });
    let weighings = Vec::from_iter(weighings).join(",");
    let (charset, confidence) = (text.decision.charset, text.decision.confidence);
    Some(format!(r#"["{charset}",{},{confidence},[{weighings}]]"#, is_right(charset)))
}
