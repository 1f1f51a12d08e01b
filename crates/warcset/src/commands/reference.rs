//! `warcset encodings`, `locales` and `columns`: what the program knows.

use crate::{Exit, terminal};
use anyhow::Result;
use clap::Args;
use std::io::{self, Write};
use warcset_archive::Oddity;
use warcset_captures::SCOPE_FLAGS;
use warcset_charset::{Charset, Finding, LocaleTable};
use warcset_jobs::scan::problem_kinds;
use warcset_tables::{Column, InputRow, ProblemRow, RecordRow, Row, StatsRow, TextRow};

/// List the encodings that are decoded, and whether each is detected or must be declared
#[derive(Args)]
#[command(after_help = "Example:\n  warcset encodings | grep detected")]
pub struct Encodings {}

impl Encodings {
    pub fn run(self) -> Result<Exit> {
        let mut charsets: Vec<Charset> = Charset::all().collect();
        charsets.sort_by_key(|charset| charset.name().to_ascii_lowercase());
        let row = |charset: Charset| {
            vec![
                charset.name(),
                charset.support().name(),
                if charset.is_standard() { "yes" } else { "no" },
            ]
        };
        let header = vec!["encoding", "chosen when", "in the Encoding Standard"];
        terminal::table(
            &mut io::stdout().lock(),
            &Vec::from_iter([header].into_iter().chain(charsets.into_iter().map(row))),
        )?;
        Ok(Exit::Success)
    }
}

/// Print the tables of default encodings by locale, side by side
#[derive(Args)]
#[command(after_help = "Example:\n  warcset locales | grep -E '^(locale|cs) '")]
pub struct Locales {}

impl Locales {
    pub fn run(self) -> Result<Exit> {
        let row = |first, cell: &dyn Fn(LocaleTable) -> &'static str| {
            Vec::from_iter(
                [first].into_iter().chain(LocaleTable::ALL.iter().map(|&table| cell(table))),
            )
        };
        let mut rows = vec![row("locale", &LocaleTable::name)];
        rows.extend(
            LocaleTable::locales()
                .map(|locale| row(locale, &|table| table.cell(locale).unwrap_or("-"))),
        );
        terminal::table(&mut io::stdout().lock(), &rows)?;
        Ok(Exit::Success)
    }
}

/// Describe every column, flag and kind of problem, in Markdown
#[derive(Args)]
#[command(after_help = "Example:\n  warcset columns | grep verdict")]
pub struct Columns {}

impl Columns {
    pub fn run(self) -> Result<Exit> {
        let mut out = io::stdout().lock();
        writeln!(
            out,
            "# Columns, flags and problems\n\n`warcset columns` prints this page from the definitions in the code."
        )?;
        let tables: [(&str, &[Column]); 5] = [
            (RecordRow::TABLE, RecordRow::COLUMNS),
            (StatsRow::TABLE, StatsRow::COLUMNS),
            (ProblemRow::TABLE, ProblemRow::COLUMNS),
            (InputRow::TABLE, InputRow::COLUMNS),
            (TextRow::TABLE, TextRow::COLUMNS),
        ];
        for (table, columns) in tables {
            writeln!(out, "\n## `{table}`\n\n| Column | Type | Meaning |\n|---|---|---|")?;
            for Column { name, sql_type, meaning, .. } in columns {
                writeln!(out, "| `{name}` | {sql_type} | {meaning} |")?;
            }
        }
        let findings = Finding::ALL.iter().map(|finding| (finding.name(), finding.description()));
        codes(&mut out, "Flags: findings", "Meaning, and what an author should do", findings)?;
        let oddities = Oddity::ALL
            .iter()
            .map(|oddity| (oddity.name(), oddity.description().trim().replace('\n', " ")));
        codes(
            &mut out,
            "Flags: tolerated oddities",
            "Meaning",
            oddities.chain(SCOPE_FLAGS.iter().map(|&(name, meaning)| (name, meaning.into()))),
        )?;
        codes(&mut out, "Kinds of problem", "Meaning", problem_kinds())?;
        Ok(Exit::Success)
    }
}

fn codes(
    out: &mut impl Write,
    title: &str,
    heading: &str,
    mut codes: impl Iterator<Item = (&'static str, impl std::fmt::Display)>,
) -> io::Result<()> {
    writeln!(out, "\n## {title}\n\n| Name | {heading} |\n|---|---|")?;
    codes.try_for_each(|(name, meaning)| writeln!(out, "| `{name}` | {meaning} |"))
}
