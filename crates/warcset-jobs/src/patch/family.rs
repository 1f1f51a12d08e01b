//! The fixes of one payload: its original's and its revisits'. Each body is stored once.

use super::{
    record::{self, Fix, Store},
    request::Request,
    survey::{Need, Wanted},
};
use crate::garbled::{
    Policy, Reason,
    remedy::{Payload, Plan, Remedy, Serving},
};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, io};
use warcset_archive::{Digest, Part, Record, RecordKind, StoredHead, writer as warc};
use warcset_captures::context::originals::is_revisit;
use warcset_tables::RecordRow;

/// What a fix takes from its capture's own record.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Envelope {
    head: Option<Vec<u8>>,
    metadata: Option<Vec<u8>>,
    request: Option<Request>,
}

impl Envelope {
    pub fn of(part: &Part, record: &Record) -> io::Result<Self> {
        Ok(Self {
            head: record.http_head_bytes().map(<[u8]>::to_vec),
            metadata: record.fields().get("WARC-JSON-Metadata").map(<[u8]>::to_vec),
            request: Request::of(part, record)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub wanted: Wanted,
    /// `None` for the original, which is read last.
    pub envelope: Option<Envelope>,
    pub is_hidden: bool,
}

/// What becomes of a member.
#[derive(Default)]
pub(super) struct Outcome {
    pub made: Option<Made>,
    pub left_out: Option<Reason>,
}

pub(super) struct Made {
    pub fix: Vec<u8>,
    pub request: Vec<u8>,
    /// As an index has it.
    pub mime: String,
    pub digest: String,
    pub has_new_body: bool,
}

/// What earlier members leave to later ones.
#[derive(Clone, Default)]
pub(super) struct Legacy {
    /// By the digest of a new body, or `None` for the payload as it is.
    stores: HashMap<Option<String>, Store>,
    /// Whether a revisit's own record no longer leads to the bytes that its head describes.
    has_moved: bool,
}

pub(super) struct Family<'a> {
    pub original: &'a RecordRow,
    pub record: &'a Record<'a>,
    pub envelope: Envelope,
    pub payload: Payload<'a>,
    pub policy: Policy,
    /// Whether its record and HTTP fields tell the truth about its bytes.
    pub is_regular: bool,
    /// Whether revisits that get no fix seek the payload by its digest.
    pub must_keep_digest: bool,
}

impl Family<'_> {
    /// The original comes first, unless `legacy` has seen it.
    pub fn fix(&self, members: &[Member], legacy: &mut Legacy) -> io::Result<Vec<Outcome>> {
        let (mut plans, as_archived) = (HashMap::new(), self.payload.as_archived());
        let outcome = |member: &Member| {
            let Wanted { row, need, is_in_scope } = &member.wanted;
            let is_due = need.is_own() || legacy.has_moved;
            let plan: &Plan = match () {
                () if !is_in_scope => &Plan::default(),
                () if member.is_hidden => &Plan { remedy: None, left_out: Some(Reason::Hidden) },
                () if !is_due || *need == Need::Stay => &Plan::default(),
                () => {
                    let is_sound = !matches!(need, Need::Fix(_)) || legacy.has_moved;
                    let serving = Serving::of(row, self.head_of(member), is_sound, self.policy);
                    plans.entry(serving).or_insert_with_key(|it| self.payload.plan(it))
                }
            };
            let mut left_out = plan.left_out;
            let copy = (legacy.has_moved && !member.is_hidden).then_some(&as_archived);
            let mut remedy = plan.remedy.as_ref().or(copy);
            if !is_revisit(row) {
                let moves = |remedy: &Remedy| self.stored_body(remedy).is_none();
                if self.must_keep_digest
                    && remedy.is_some_and(|it| moves(it) && !self.has_digest(it))
                {
                    (remedy, left_out) = (None, Some(Reason::Revisited));
                }
                // Another WACZ has it, and may get a patch of its own.
                legacy.has_moved = remedy.is_some_and(moves) || (!is_in_scope && need.is_own());
                if remedy.is_none() && !legacy.has_moved && !member.is_hidden {
                    legacy.stores.extend(self.own_store().map(|store| (None, store)));
                }
            }
            let made = remedy.map(|remedy| self.make(member, remedy, legacy)).transpose()?;
            Ok(Outcome { made, left_out: left_out.and_then(|reason| need.listed(reason)) })
        };
        members.iter().map(outcome).collect()
    }

    /// A revisit without a head is served with its original's.
    fn head_of<'s>(&'s self, member: &'s Member) -> Option<&'s [u8]> {
        let own = member.envelope.as_ref().and_then(|envelope| envelope.head.as_deref());
        own.or(self.envelope.head.as_deref())
    }

    fn stored(&self) -> &[u8] {
        &self.record.block()[self.envelope.head.as_ref().map_or(0, Vec::len)..]
    }

    /// The original's payload digest, as indexers take or make it.
    fn recorded_digest(&self) -> String {
        match self.original.content_digest.as_deref() {
            Some(digest) if digest.contains(':') => digest.into(),
            Some(digest) => format!("sha1:{digest}"),
            None => warc::digest(self.stored()),
        }
    }

    /// The original's bytes, if they will do for a remedy and all that describes them is true.
    fn stored_body(&self, remedy: &Remedy) -> Option<&[u8]> {
        let head = StoredHead::parse(self.envelope.head.as_deref());
        let is_true = |digest: Digest| digest.is_of(self.stored());
        let will_do = remedy.body.is_none()
            && head.get("Transfer-Encoding").is_none()
            && self.is_regular
            && Digest::parse(&self.recorded_digest()).is_some_and(is_true);
        will_do.then(|| self.stored())
    }

    /// Whether a remedy's plain body has the original's digest, as one that only loses its chunks does.
    fn has_digest(&self, remedy: &Remedy) -> bool {
        let body = remedy.body.as_deref().unwrap_or(self.payload.resource.body);
        warc::digest(body) == self.recorded_digest()
    }

    /// pywb ignores the head of a resource's revisit, and seeks no payload under a POST's key.
    fn own_store(&self) -> Option<Store> {
        let head = StoredHead::parse(Some(self.envelope.head.as_deref()?));
        let is_fit = self.record.kind() == RecordKind::Response
            && self.envelope.request.is_none()
            && self.payload.resource.as_served.is_none()
            && self.original.fetch_time.is_some();
        is_fit.then(|| Store::of(self.original, self.recorded_digest(), head.framing()))
    }

    fn make(&self, member: &Member, remedy: &Remedy, legacy: &mut Legacy) -> io::Result<Made> {
        let (wanted, envelope) =
            (&member.wanted, member.envelope.as_ref().unwrap_or(&self.envelope));
        let content = remedy.body.as_deref().map(warc::digest);
        let (body, mut store) = match (legacy.stores.get(&content), self.stored_body(remedy)) {
            (Some(store), _) => (None, store.clone()),
            (None, Some(stored)) => {
                let framing = StoredHead::parse(self.envelope.head.as_deref()).framing();
                (Some(stored), Store::of(&wanted.row, self.recorded_digest(), framing))
            }
            (None, None) => {
                let body = remedy.body.as_deref().unwrap_or(self.payload.resource.body);
                let framing = format!("Content-Length: {}\r\n", body.len());
                (Some(body), Store::of(&wanted.row, warc::digest(body), framing.into()))
            }
        };
        let content_type = remedy.content_type.as_deref().or_else(|| {
            // A resource has its type in its record's header.
            let own = self.payload.resource.content_type.filter(|_| self.head_of(member).is_none());
            str::from_utf8(own?).ok()
        });
        let head = StoredHead::parse(self.head_of(member)).with(content_type, &store.framing);
        let metadata = envelope.metadata.as_deref();
        let (id, fix) = Fix { wanted, remedy, head, body, store: &store, metadata }.member()?;
        let request = envelope.request.as_ref().map(|it| record::request(&wanted.row, it, &id));
        let essence = content_type.and_then(|it| it.split([';', ' ']).next());
        let mime = essence.or(wanted.row.content_mime_type.as_deref()).unwrap_or("unk");
        let (mime, digest) = (body.map_or("warc/revisit", |_| mime).into(), store.digest.clone());
        if body.is_some() && request.is_none() {
            store.id = Some(id);
            legacy.stores.insert(content, store);
        }
        let request = request.transpose()?.unwrap_or_default();
        Ok(Made { fix, request, mime, digest, has_new_body: remedy.body.is_some() })
    }
}
