//! What makes one payload readable, as one capture serves it.

use super::{
    inert::{self, Reading},
    row::{self, Fate, Fault, Policy, Reason},
};
use encoding_rs::Encoding;
use std::{borrow::Cow, cell::OnceCell};
use warcset_archive::{Oddity, Record, StoredHead};
use warcset_captures::{
    Settings,
    declarations::{declare, declare_utf8},
    read::Capture,
};
use warcset_charset::{Analysis, Charset, Kind, Resource, Text, analyze, declarations};
use warcset_tables::RecordRow;

/// The most of a body that a browser sniffs.
const SNIFFED: usize = 1445;

/// Why a patch would leave a capture garbled, going by its row and its record. The row is not a
/// revisit's, and `settings` say whether to repair.
pub fn left_out(
    row: &RecordRow,
    record: &Record,
    settings: &Settings,
    min_confidence: f32,
) -> Option<Reason> {
    let policy = Policy { min_confidence, repair: settings.charset.repair };
    match row::fate(row, policy) {
        Fate::Sound => None,
        Fate::LeftOut(reason) => Some(reason),
        Fate::Fix(_) => {
            let capture = Capture::of_row(record, row, settings);
            let Some(payload) = Payload::of(&capture, policy) else {
                return Some(Reason::NoDecoder);
            };
            payload.plan(&Serving::of(row, record.http_head_bytes(), false, policy)).left_out
        }
    }
}

/// All that a plan takes from a capture's row and head, so that like revisits share one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Serving {
    /// The stored Content-Type, if there is a head.
    content_type: Option<Option<Vec<u8>>>,
    /// Its media type as it is spelt, if that says anything.
    essence: Option<String>,
    /// What a browser reads the payload as.
    shown: Option<Charset>,
    in_replay: Option<Fault>,
    /// Whether it reads right today, and needs a fix only as another capture gets one.
    is_sound: bool,
    is_sure: bool,
    is_repair_sure: Option<bool>,
    inherits: bool,
    is_run: bool,
    may_be_module: bool,
}

impl Serving {
    pub fn of(row: &RecordRow, head: Option<&[u8]>, is_sound: bool, policy: Policy) -> Self {
        let stored = StoredHead::parse(head);
        let essence = row.content_mime_type.as_deref().filter(|it| !it.ends_with("/unknown"));
        let inherits = row.referrer_url.is_some();
        Self {
            content_type: head.map(|_| stored.get("Content-Type")),
            essence: essence.map(|it| stored.spelling_of(it).unwrap_or(it).into()),
            shown: row.browser_charset.as_deref().and_then(Charset::for_label),
            in_replay: row::replay_fault(row),
            is_sound,
            is_sure: row::is_sure(row, policy),
            is_repair_sure: row.repair_confidence.map(|it| it >= policy.min_confidence),
            inherits,
            is_run: inherits && row.open_to.iter().flatten().any(|it| it == "script"),
            may_be_module: row.content_kind.as_deref() == Some("js")
                && row.referrer_charset.as_deref() == Some("UTF-8"),
        }
    }
}

/// What a fix serves.
pub(crate) struct Remedy {
    pub content_type: Option<String>,
    /// `None` is the payload as it is.
    pub body: Option<Vec<u8>>,
    pub steps: Vec<String>,
}

/// With neither, the capture is sound after all. With both, the remedy keeps it as garbled as it
/// was, since its page's fix would bring its script to life.
#[derive(Default)]
pub(crate) struct Plan {
    pub remedy: Option<Remedy>,
    pub left_out: Option<Reason>,
}

/// A capture's text.
pub(crate) struct Payload<'a> {
    capture: &'a Capture,
    analysis: &'a Analysis,
    text: &'a Text,
    pub resource: Resource<'a>,
    decoded: Cow<'a, str>,
    repaired: OnceCell<Option<Cow<'a, str>>>,
    policy: Policy,
}

impl<'a> Payload<'a> {
    pub fn of(capture: &'a Capture, policy: Policy) -> Option<Self> {
        Some(Self {
            capture,
            analysis: capture.analysis()?,
            text: capture.text()?,
            resource: capture.resource()?,
            decoded: capture.decode(false)?,
            repaired: OnceCell::new(),
            policy,
        })
    }

    fn repaired(&self) -> Option<&str> {
        let repair = || self.policy.repair.then(|| self.capture.decode(true))?;
        self.repaired.get_or_init(|| repair().filter(|text| *text != self.decoded)).as_deref()
    }

    pub fn plan(&self, serving: &Serving) -> Plan {
        let mend = |remedy| Plan { remedy: Some(remedy), left_out: None };
        let leave = |reason| Plan { remedy: None, left_out: Some(reason) };
        if self.capture.has(Oddity::PayloadOverLimit) {
            return leave(Reason::OverLimit);
        }
        // Tables of format versions 1 and 2 have no confidence for a repair.
        let is_sure = || self.text.repair_confidence >= Some(self.policy.min_confidence);
        let lacking = match self.repaired() {
            Some(_) if !serving.is_repair_sure.unwrap_or_else(is_sure) => {
                Some(Reason::UnsureRepair)
            }
            Some(text) if self.adds_markup(serving, text) => Some(Reason::AddsMarkup),
            Some(text) => return mend(self.in_utf8(serving, text, &self.text.repair)),
            None if !self.text.repair.is_empty() => Some(Reason::NeedsRepair),
            // It is in a font without a table.
            None if serving.in_replay.is_none() => Some(Reason::NoDecoder),
            None => None,
        };
        let (charset, Resource { body, as_served, .. }) =
            (self.text.decision.charset, &self.resource);
        let shown = serving.shown.filter(|_| as_served.is_none());
        let shown_right = shown.filter(|it| it.gives_same_text(charset, body));
        let is_spoilt = serving.in_replay.is_some_and(|fault| fault != Fault::FalseMeta)
            || (serving.in_replay.is_some() && self.has_charset_attribute());
        if shown_right.is_some() && !is_spoilt && !serving.is_sound {
            Plan { remedy: None, left_out: lacking }
        } else if !serving.is_sure {
            leave(Reason::Unsure)
        } else if self.adds_markup(serving, &self.decoded) {
            let pin = shown.filter(|_| serving.inherits).map(|it| self.declaring(serving, it));
            Plan { remedy: pin, left_out: Some(Reason::AddsMarkup) }
        } else {
            let named = shown_right.or(Some(charset).filter(|_| !serving.may_be_module));
            mend(match named.filter(|&it| self.header_would_do(serving, it)) {
                Some(named) => self.declaring(serving, named),
                None => self.in_utf8(serving, &self.decoded, &[]),
            })
        }
    }

    /// Under a header, a meta with `http-equiv` does no harm.
    fn has_charset_attribute(&self) -> bool {
        let body = self.resource.body;
        declarations(body, self.analysis).into_iter().any(|(_, range)| {
            let written = String::from_utf8_lossy(&body[range]).to_ascii_lowercase();
            written.starts_with("<meta") && !written.contains("http-equiv")
        })
    }

    fn essence<'s>(&'s self, serving: &'s Serving) -> &'s str {
        serving.essence.as_deref().unwrap_or(&self.analysis.sniffed_type)
    }

    fn content_type(&self, serving: &Serving, charset: Charset) -> String {
        format!("{}; charset={}", self.essence(serving), charset.name())
    }

    /// A rewriter must find ASCII as ASCII. A BOM, JSON or a module can make a browser deaf to the
    /// header, so it is asked.
    fn header_would_do(&self, serving: &Serving, charset: Charset) -> bool {
        let (header, mut asked) = (self.content_type(serving, charset), self.resource.clone());
        (asked.content_type, asked.as_served) = (Some(header.as_bytes()), None);
        let choice = || analyze(&asked, &Default::default()).text.and_then(|text| text.browser);
        Encoding::for_label(charset.name().as_bytes()).is_some_and(Encoding::is_ascii_compatible)
            && choice().is_some_and(|choice| choice.charset == charset)
    }

    /// Whether a browser would find in this text what it does not in the capture.
    fn adds_markup(&self, serving: &Serving, text: &str) -> bool {
        let served = self.resource.as_served.unwrap_or(self.resource.body);
        // Replay sends the stored type, and not one that the head has under a prefix.
        let stored = serving.content_type.as_ref().map(Option::as_deref);
        let archived = serving.shown.and_then(|shown| shown.decode(served)).map(|it| it.text);
        let before = self.kind(serving, served, stored.unwrap_or(self.resource.content_type));
        let after = self.kind(serving, text.as_bytes(), Some(self.essence(serving).as_bytes()));
        inert::adds_markup(
            Reading { kind: before, text: &archived.unwrap_or_default() },
            Reading { kind: after, text },
        )
    }

    /// What a browser takes a body for.
    fn kind(&self, serving: &Serving, body: &[u8], content_type: Option<&[u8]>) -> Kind {
        let mut start = Resource::new(&body[..body.len().min(SNIFFED)]);
        (start.content_type, start.nosniff) = (content_type, self.resource.nosniff);
        let Analysis { kind, declared_type, .. } = analyze(&start, &Default::default());
        let is_text = |it: &[u8]| it.to_ascii_lowercase().starts_with(b"text/");
        match kind {
            // Firefox shows as plain text what is malformed only after `text/`.
            _ if declared_type.is_none() && content_type.is_some_and(is_text) => Kind::Text,
            Kind::Text | Kind::Json if serving.is_run => Kind::Js,
            kind => kind,
        }
    }

    /// The text keeps its bytes, so that links and forms keep their meaning.
    fn declaring(&self, serving: &Serving, charset: Charset) -> Remedy {
        let body = declare(self.resource.body, self.analysis, charset);
        let steps = self.steps(body.as_ref().map(|_| "relabel".into()), charset);
        Remedy { content_type: Some(self.content_type(serving, charset)), body, steps }
    }

    fn in_utf8(&self, serving: &Serving, text: &str, repairs: &[String]) -> Remedy {
        let decode = format!("decode {}", self.text.decision.charset.name());
        let repairs = repairs.iter().map(|step| format!("repair {step}"));
        Remedy {
            content_type: Some(self.content_type(serving, Charset::UTF_8)),
            body: Some(declare_utf8(text.into(), self.analysis).into_owned().into_bytes()),
            steps: self.steps([decode].into_iter().chain(repairs), Charset::UTF_8),
        }
    }

    fn steps(&self, own: impl IntoIterator<Item = String>, declared: Charset) -> Vec<String> {
        let unwrap = self.resource.as_served.map(|_| "unwrap".into());
        unwrap.into_iter().chain(own).chain([format!("declare {}", declared.name())]).collect()
    }

    /// What replays as the capture does today.
    pub fn as_archived(&self) -> Remedy {
        let body = self.resource.as_served.map(<[u8]>::to_vec);
        Remedy { content_type: None, body, steps: vec!["copy".into()] }
    }
}
