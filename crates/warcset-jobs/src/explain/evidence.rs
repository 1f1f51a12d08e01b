//! The evidence for both answers, and the browser's steps, in words.

use super::explanation::{BrowserStep, Clue};
use warcset_captures::read::Capture;
use warcset_charset::{Choice, Label, Resource, Source, Step, Text};

pub(super) fn clues(capture: &Capture, resource: &Resource, text: &Text) -> Vec<Clue> {
    let evidence = &text.evidence;
    let clue =
        |source, found: Option<String>, charset| Clue { source, found, charset, offset: None };
    let label = |absent, label: &Option<Label>| match label {
        Some(label) => Clue {
            offset: label.range.as_ref().map(|range| range.start),
            ..clue(label.source.name(), Some(label.text.to_string()), label.charset.or(label.meant))
        },
        None => clue(absent, None, None),
    };
    let bytes = match (evidence.non_ascii_bytes, evidence.is_utf8) {
        (0, _) => "all 7-bit".into(),
        (count, true) => format!("{count} non-ASCII, valid UTF-8"),
        (count, false) => format!("{count} non-ASCII, not UTF-8"),
    };
    let mode = format!("{} mode", evidence.tld_mode);
    let tld = resource.tld.map(|tld| format!(".{tld}, {mode}"));
    let bom = evidence.bom.map(|_| "a byte order mark".into());
    let mut clues = vec![
        clue("bytes", Some(bytes), None),
        Clue { offset: evidence.bom.map(|_| 0), ..clue("bom", bom, evidence.bom) },
        label("http", &evidence.http),
        label("document", &evidence.document),
        clue("tld", tld, None),
    ];
    clues.extend(
        evidence.language.as_ref().map(|tag| clue("language", Some(tag.to_string()), None)),
    );
    if let Some(font) = &evidence.font {
        clues.push(clue("font", Some(font.face.clone()), Some(font.encoding)));
    }
    if let Some(referrer) = resource.referrer {
        clues.push(clue("referrer", capture.referrer_url().map(Into::into), Some(referrer.lent)));
    }
    for &(charset, pages) in resource.site {
        clues.push(clue("site", Some(format!("{pages} of its other pages")), Some(charset)));
    }
    if text.decision.source == Source::Override {
        let rule = Some("a rule of the curator's".into());
        clues.push(clue("override", rule, Some(text.decision.charset)));
    }
    if let Some(detection) = text.detection {
        clues.push(clue("chardetng", Some(mode), Some(detection.with_tld)));
        clues.push(clue("chardetng", Some("without the TLD".into()), Some(detection.generic)));
    }
    clues
}

pub(super) fn browser_steps(choice: &Choice, text: &Text) -> Vec<BrowserStep> {
    let passed = choice.passed.iter().map(|&step| {
        let mut labels = text.evidence.http.iter().chain(&text.evidence.document);
        let note = match labels.find(|label| label.source.name() == step.name()) {
            Some(label) if !label.is_seen => Some("a browser never reaches the declaration"),
            Some(label) if label.charset.is_none() => Some("a browser does not know the label"),
            _ => (step == Step::Detector).then_some("turned off, or nothing to go on"),
        };
        BrowserStep { step: step.name(), charset: None, note }
    });
    let note = (choice.source == Source::Tld).then_some("the detector saw only ASCII");
    let last = BrowserStep { step: choice.source.name(), charset: Some(choice.charset), note };
    passed.chain([last]).collect()
}
