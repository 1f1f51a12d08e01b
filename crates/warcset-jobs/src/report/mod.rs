//! One self-contained HTML page about an output.

mod chart;
mod document;
mod html;
mod sections;
mod study;
mod survey;

pub use study::write_study;

use document::document;
use html::{number, percent};
use std::{
    io,
    path::{Path, PathBuf},
};
use survey::Survey;
use warcset_store::{
    Error, Output, Result,
    file::{AtomicFile, Content, Guard},
};

/// Writes the report, and gives the number of captures that it covers.
pub fn write(output: &Output, path: &Path) -> Result<u64> {
    write_sparing(output, path, &[])
}

/// As [`write()`], but never over one of the files that the caller has read.
pub fn write_sparing(output: &Output, path: &Path, other_inputs: &[PathBuf]) -> Result<u64> {
    output.check_whole()?;
    let file = AtomicFile::create(path, &Guard::new(Content::Text, other_inputs))?;
    let survey = Survey::of(output)?;
    let page = page(&survey, &output.location().to_string());
    file.commit_with(page.map_err(Error::output(path.display()))?.as_bytes())?;
    Ok(survey.captures)
}

fn page(survey: &Survey, location: &str) -> io::Result<String> {
    let texts = survey.charsets.total();
    let unicode = ["UTF-8", "US-ASCII"].map(|name| survey.charsets.get(&name.into())).iter().sum();
    let [false_labels, true_labels] =
        ["contradicted", "consistent"].map(|it| survey.verdicts.get(&it.into()));
    let figures = [
        ("Captures", number(survey.captures)),
        ("Pages of text", number(texts)),
        ("Revisits", number(survey.revisits.all)),
        ("UTF-8 or ASCII", percent(unicode, texts)),
        ("False labels, of testable", percent(false_labels, false_labels + true_labels)),
        ("Mojibake in a browser", percent(survey.mojibake.total(), texts)),
    ];
    let versions: Vec<&str> = survey.versions.top(5).into_iter().map(|it| &**it.0).collect();
    let inputs =
        format!("{} input{}", number(survey.inputs), if survey.inputs == 1 { "" } else { "s" });
    let lead = format!("{inputs}, scanned by warcset {}", versions.join(", "));
    Ok(document(&format!("Encodings in {location}"), &lead, &figures, &sections::all(survey)?))
}
