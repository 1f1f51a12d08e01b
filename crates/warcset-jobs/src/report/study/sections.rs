//! The sections of an evaluation's page.

use super::{
    plot::{Lines, Plot, Point},
    summary::{Detector, Group, Record},
};
use crate::report::html::{number, section, table};
use std::io;

const MOST_CONFUSIONS: usize = 4;
/// How much of a category's width its detectors spread over.
const SPREAD: f64 = 0.6;

pub(super) struct Sections<'a> {
    /// The gate's first.
    pub detectors: Vec<(&'a str, &'a Detector)>,
    pub record: &'a Record,
}

pub(super) fn percent(share: f64) -> String {
    // Rounding must not make a score with a miss look perfect.
    format!("{:.1}%", if share < 1.0 { (100.0 * share).min(99.9) } else { 100.0 })
}

fn point(x: f64, group: &Group) -> Point {
    Point { x, accuracy: group.accuracy, interval: group.interval() }
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}

impl<'a> Sections<'a> {
    pub fn all(&self) -> io::Result<String> {
        let lead = "The share of answers that give the label's text, with 95% intervals by site.";
        let conditions =
            self.categories("condition", Lines::None, |it| it.by_condition.iter().collect());
        let mut sections =
            vec![self.scores(), section("conditions", "By condition", lead, &conditions?)];
        let cut = self.detectors.iter().flat_map(|(_, it)| &it.by_length);
        for condition in distinct(cut.map(|group| group.condition.as_deref())) {
            sections.push(self.lengths(condition, sections.len())?);
        }
        sections.extend([self.calibration()?, self.time()?, self.comparisons(), self.confusions()]);
        Ok(sections.concat() + &self.method())
    }

    fn scores(&self) -> String {
        let rows = self.detectors.iter().map(|&(name, Detector { all, hints, .. })| {
            let (interval, silent) =
                (all.interval().map(percent), all.captures.saturating_sub(all.answered));
            [
                name.into(),
                percent(all.accuracy),
                interval.join("–"),
                number(silent),
                hints.join(", "),
            ]
        });
        let table =
            table(["Detector", "#Accuracy", "#95% interval", "#No answer", "Also had"], rows);
        section("scores", "Detectors", "On whole bodies, in all conditions together.", &table)
    }

    /// Each detector's groups, side by side under their names.
    fn categories(
        &self,
        x_title: &str,
        lines: Lines,
        groups: impl Fn(&'a Detector) -> Vec<&'a Group>,
    ) -> io::Result<String> {
        let names =
            distinct(self.detectors.iter().flat_map(|(_, it)| groups(it)).map(|it| &it.name));
        let count = self.detectors.len() as f64;
        let series = self.detectors.iter().enumerate().map(|(place, &(name, detector))| {
            let shift = SPREAD * ((place as f64 + 0.5) / count - 0.5);
            let place = |group: &Group| {
                Some(point(names.iter().position(|it| **it == group.name)? as f64 + shift, group))
            };
            (name, groups(detector).into_iter().filter_map(place).collect())
        });
        let ticks =
            names.iter().enumerate().map(|(at, name)| (at as f64, name.to_string())).collect();
        Plot { x: -0.5..names.len() as f64 - 0.5, x_title, ticks, lines, series: series.collect() }
            .html()
    }

    fn lengths(&self, condition: Option<&str>, serial: usize) -> io::Result<String> {
        let plot = self.categories("bytes kept", Lines::Joined, |detector| {
            let cut = detector.by_length.iter().filter(|it| it.condition.as_deref() == condition);
            cut.chain(detector.by_condition.iter().filter(|it| Some(&*it.name) == condition))
                .collect()
        })?;
        let lead = match condition {
            Some(condition) => format!("In the condition {condition}. The last column is uncut."),
            None => "Counted from the first byte that is not plain ASCII.".into(),
        };
        Ok(section(&format!("lengths-{serial}"), "By length", &lead, &plot))
    }

    fn calibration(&self) -> io::Result<String> {
        let series = self.detectors.iter().map(|&(name, detector)| {
            let bands = detector.calibration.iter();
            (name, bands.filter_map(|band| Some(point(band.mean_confidence?, band))).collect())
        });
        let ticks =
            (0..=5).map(|fifth| (f64::from(fifth) / 5.0, format!("{}%", 20 * fifth))).collect();
        let (x_title, lines) = ("mean confidence", Lines::Calibration);
        let plot = Plot { x: 0.0..1.0, x_title, ticks, lines, series: series.collect() }.html()?;
        let rows = self.detectors.iter().filter_map(|&(name, it)| {
            Some([
                name.into(),
                format!("{:.4}", it.brier_score?),
                format!("{:.4}", it.calibration_error?),
            ])
        });
        let table = table(["Detector", "#Brier score", "#Calibration error"], rows);
        let lead =
            "Accuracy in each band of confidence. Below the diagonal, a detector is too sure.";
        Ok(section("calibration", "Calibration", lead, &(plot + &table)))
    }

    fn time(&self) -> io::Result<String> {
        // Powers of ten of a millisecond, from a microsecond to a quarter of an hour.
        let power = |it: &Detector| Some((1000.0 * it.mean_seconds?).clamp(1e-3, 1e6).log10());
        let powers = || self.detectors.iter().filter_map(|(_, it)| power(it));
        let low = powers().map(|it| it.floor() as i32).min().unwrap_or(0);
        let high = powers().map(|it| it.floor() as i32 + 1).max().unwrap_or(1);
        let ticks = (low..=high).map(|it| (it.into(), 10_f64.powi(it).to_string())).collect();
        let series = (self.detectors.iter())
            .map(|&(name, it)| (name, Vec::from_iter(power(it).map(|x| point(x, &it.all)))));
        let (x, x_title) = (low.into()..high.into(), "milliseconds for a body");
        let plot =
            Plot { x, x_title, ticks, lines: Lines::None, series: series.collect() }.html()?;
        let lead = "Mean time by the clock. A command's includes starting its process.";
        Ok(section("time", "Accuracy against time", lead, &plot))
    }

    fn comparisons(&self) -> String {
        let rows = self.detectors.iter().flat_map(|&(name, detector)| {
            detector.against_gate.iter().map(move |it| {
                let [p, site_p] = [it.p_value, it.site_p_value].map(p_value);
                [name.into(), it.condition.clone(), number(it.fixed), number(it.broken), p, site_p]
            })
        });
        let table = table(["Detector", "Condition", "#Wins", "#Losses", "#p", "#p by site"], rows);
        let gate = self.detectors.first().map_or("", |it| it.0);
        let lead = format!("Against {gate}: the cases that only one of the two has right.");
        section("comparisons", "Paired tests", &lead, &table)
    }

    fn confusions(&self) -> String {
        let rows = self.detectors.iter().flat_map(|&(name, detector)| {
            detector.confusions.iter().take(MOST_CONFUSIONS).map(move |it| {
                let answer = it.answer.as_deref().unwrap_or("none");
                [name.into(), it.label.clone(), answer.into(), number(it.captures)]
            })
        });
        let table = table(["Detector", "Label", "Answer", "#Cases"], rows);
        section("confusions", "Confusions", "Each detector's commonest wrong answers.", &table)
    }

    fn method(&self) -> String {
        let Record { versions, commands, seed, labels_digest, failed_gates, warnings, .. } =
            self.record;
        let rows = (versions.iter().map(|(name, it)| [format!("Version of {name}"), it.clone()]))
            .chain(commands.iter().map(|(name, it)| [format!("Command of {name}"), it.clone()]))
            .chain(seed.map(|it| ["Seed".into(), it.to_string()]))
            .chain(labels_digest.clone().map(|it| ["Digest of the labels".into(), it]))
            .chain(failed_gates.iter().map(|it| ["Failed gate".into(), it.clone()]))
            .chain(warnings.iter().map(|it| ["Warning".into(), it.clone()]));
        section("method", "The run", "As summary.json records it.", &table(["What", "Value"], rows))
    }
}

/// In the order in which they first come.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}
