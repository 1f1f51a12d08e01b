//! The page's sections.

use super::{
    chart::{Bar, COLOURS, bars},
    html::{escape, number, percent, section, table},
    survey::{Revisits, Survey, Troubled},
};
use plotters::style::RGBColor;
use std::{cmp::Reverse, collections::BTreeMap, hash::Hash, io};
use warcset_captures::flag_meaning;
use warcset_tables::{Counter, Text};

const MOST_YEARS: usize = 40;
const MOST_ROWS: usize = 14;

pub(super) fn all(survey: &Survey) -> io::Result<String> {
    let unknown = || "unknown".to_owned();
    let years = stacked(survey, &survey.years, MOST_YEARS, true, |year| {
        year.map_or_else(unknown, |it| it.to_string())
    });
    let tlds = stacked(survey, &survey.tlds, MOST_ROWS, false, |tld| {
        tld.as_ref().map_or("none".into(), |it| format!(".{it}"))
    });
    let sections = [
        section("years", "Encodings by year", "Shares of each year's pages of text.", &years?),
        section(
            "tlds",
            "Encodings by TLD",
            &lead("The TLDs with the most pages of text.", &survey.tlds),
            &tlds?,
        ),
        section(
            "encodings",
            "The commonest encodings",
            "What gives the text that the author meant.",
            &shares(&survey.charsets)?,
        ),
        section(
            "labels",
            "Declared against actual",
            "The verdicts on declarations, and the commonest false ones.",
            &(shares(&survey.verdicts)? + &contradictions(survey)),
        ),
        section(
            "sources",
            "How warcset decided",
            "The strongest evidence for each text's encoding.",
            &shares(&survey.sources)?,
        ),
        section(
            "browser",
            "How a browser decides",
            "The step at which a browser has its answer.",
            &shares(&survey.browser_sources)?,
        ),
        section(
            "mojibake",
            "Where a browser shows mojibake",
            "Text that a browser reads in another encoding than its own, or that needs repair in any.",
            &mojibake(survey),
        ),
        section(
            "sites",
            "The worst sites",
            &lead("The hosts with the most mojibake.", &survey.sites),
            &sites(survey),
        ),
        section(
            "modes",
            "What TLD modes changed",
            "chardetng's guesses that the TLD changed. It helped where only the new guess agrees with warcset, and hurt where only the old one did.",
            &modes(survey),
        ),
        repairs(survey),
        revisits(&survey.revisits),
        section("findings", "Findings", "The flags on pages and revisits.", &findings(survey)),
        other_roles(survey),
        damage(survey),
    ];
    Ok(sections.concat())
}

fn lead<K: Hash + Ord>(text: &str, counter: &Counter<K>) -> String {
    let caveat = " There were too many to count them all, so these counts are lower bounds.";
    format!("{text}{}", if counter.is_exact() { "" } else { caveat })
}

fn shares(counter: &Counter<Text>) -> io::Result<String> {
    let bar = |(label, count): (&str, u64)| Bar {
        label: label.into(),
        parts: vec![count],
        whole: counter.total(),
    };
    let mut rows: Vec<_> = counter.top(MOST_ROWS).into_iter().map(|it| (&**it.0, it.1)).collect();
    let rest = counter.total() - rows.iter().map(|row| row.1).sum::<u64>();
    rows.extend((rest > 0).then_some(("others", rest)));
    if rows.is_empty() {
        Ok(String::new())
    } else {
        bars(&Vec::from_iter(rows.into_iter().map(bar)))
    }
}

/// A bar for each of the largest groups, split by encoding, and the same counts as a table.
fn stacked<K: Hash + Ord>(
    survey: &Survey,
    counter: &Counter<(K, Text)>,
    most: usize,
    in_key_order: bool,
    label: impl Fn(&K) -> String,
) -> io::Result<String> {
    let rest = COLOURS.len() - 1;
    let mut series: Vec<&str> = survey.charsets.top(rest).into_iter().map(|it| &**it.0).collect();
    let counts = counter.top(usize::MAX);
    let mut groups: BTreeMap<&K, Vec<u64>> = BTreeMap::new();
    for &((key, charset), count) in &counts {
        let part = series.iter().position(|name| name == charset).unwrap_or(rest);
        groups.entry(key).or_insert_with(|| vec![0; COLOURS.len()])[part] += count;
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|group| Reverse(group.1.iter().sum::<u64>()));
    groups.truncate(most);
    if groups.is_empty() {
        return Ok(String::new());
    } else if in_key_order {
        groups.sort();
    }
    series.extend(groups.iter().any(|group| group.1[rest] > 0).then_some("others"));
    let key = |(name, RGBColor(r, g, b))| {
        format!("<li><i style=\"background:rgb({r},{g},{b})\"></i>{}</li>", escape(name))
    };
    let legend: String = series.into_iter().zip(COLOURS).map(key).collect();
    let rows =
        groups.iter().flat_map(|&(group, _)| counts.iter().filter(move |it| it.0.0 == *group));
    let rows =
        rows.map(|&((key, charset), count)| [label(key), charset.to_string(), number(count)]);
    let numbers = table(["", "Encoding", "#Captures"], rows);
    let bar =
        |(key, parts): (&K, Vec<u64>)| Bar { label: label(key), whole: parts.iter().sum(), parts };
    let chart = bars(&Vec::from_iter(groups.into_iter().map(bar)))?;
    Ok(format!(
        "<ul class=\"legend\">{legend}</ul>{chart}<details><summary>As a table</summary>{numbers}</details>"
    ))
}

fn contradictions(survey: &Survey) -> String {
    let rows = survey.contradictions.top(MOST_ROWS / 2).into_iter();
    let rows = rows.map(|((declared, actual), count)| {
        [declared.to_string(), actual.to_string(), number(count)]
    });
    table(["Declared", "Actual", "#Captures"], rows)
}

fn mojibake(survey: &Survey) -> String {
    let rows = survey.mojibake.top(MOST_ROWS).into_iter().map(|(names, count)| {
        let [actual, shown, source, cause] = names.each_ref().map(Text::to_string);
        [actual, shown, source, cause, number(count)]
    });
    table(["Actual", "Shown as", "Chosen by", "Cause", "#Captures"], rows)
}

fn sites(survey: &Survey) -> String {
    let rows = survey.sites.top(MOST_ROWS).into_iter();
    let rows = rows.map(|(host, count)| {
        [host.to_string(), number(count), percent(count, survey.sites.total())]
    });
    table(["Host", "#Captures", "#Of all mojibake"], rows)
}

fn modes(survey: &Survey) -> String {
    let mut modes = Vec::from_iter(survey.modes.iter().filter(|mode| mode.1.changed > 0));
    modes.sort_by_key(|mode| Reverse(mode.1.changed));
    let rows = modes.into_iter().map(|(name, mode)| {
        [
            name.to_string(),
            number(mode.guesses),
            number(mode.changed),
            number(mode.helped),
            number(mode.hurt),
        ]
    });
    table(["Mode", "#Guesses", "#Changed", "#Helped", "#Hurt"], rows)
}

fn repairs(survey: &Survey) -> String {
    let steps = survey.repair_steps.top(MOST_ROWS).into_iter();
    let rows = table(["Step", "#Captures"], steps.map(|it| [it.0.to_string(), number(it.1)]));
    let lead = format!(
        "--repair would change {} of the pages. These are its commonest steps.",
        number(survey.repaired_pages)
    );
    section("repairs", "Repairs", &lead, &rows)
}

fn revisits(&Revisits { all, resolved, mojibake }: &Revisits) -> String {
    let rows = [
        ("With an original", resolved),
        ("Mojibake in a browser", mojibake),
        ("Without an original", all - resolved),
    ];
    let rows = rows.into_iter().filter(|_| all > 0).map(|it| [it.0.into(), number(it.1)]);
    let lead = "A merge finds each revisit's original. Only then does it count as a page, with the answers that its own headers give.";
    section("revisits", "Revisits", lead, &table(["Revisits", "#Captures"], rows))
}

fn other_roles(survey: &Survey) -> String {
    let roles = survey.other_roles.top(MOST_ROWS).into_iter();
    let rows =
        table(["Role or kind", "#Captures"], roles.map(|it| [it.0.to_string(), number(it.1)]));
    let lead = "Style sheets, scripts, JSON, empty bodies, text extracts and crawlers' own records are in none of the shares.";
    section("roles", "Captures that are not pages", lead, &rows)
}

fn findings(survey: &Survey) -> String {
    let rows = survey.flags.top(usize::MAX).into_iter();
    table(
        ["Flag", "#Captures", "Meaning"],
        rows.map(|(flag, count)| {
            [flag.to_string(), number(count), flag_meaning(flag).replace('`', "")]
        }),
    )
}

fn damage(survey: &Survey) -> String {
    let row = |Troubled { input, problems, skipped_bytes, first_message }: &Troubled| {
        [
            input.warc_filename.to_string(),
            input.status.to_string(),
            number(*problems),
            number(*skipped_bytes),
            first_message.to_string(),
        ]
    };
    let rows = table(
        ["Input", "Status", "#Problems", "#Bytes skipped", "First problem"],
        survey.troubled.iter().map(row),
    );
    let mut lead = format!(
        "{} of {} could not be read whole.",
        number(survey.troubled_inputs),
        number(survey.inputs)
    );
    if survey.troubled_inputs > survey.troubled.len() as u64 {
        lead += &format!(
            " The first {} are listed; the problems table has them all.",
            survey.troubled.len()
        );
    }
    section("damage", "Damaged inputs", &lead, &rows)
}
