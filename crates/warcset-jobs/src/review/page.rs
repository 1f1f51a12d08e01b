//! The file: markup, style, script and data, within the limit on its size.

use super::{
    group::Group,
    request::{Review, Summary},
    rules,
    survey::Found,
};
use crate::find::Collection;
use data_encoding::BASE64;
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use warcset_captures::Overrides;
use warcset_charset::{Charset, Support};
use warcset_store::Result;

const SCRIPT: &str = include_str!("review.js");
/// With the script and the encodings, under 10 MB.
const MOST_DATA_BYTES: usize = 9_500_000;
/// The groups get this much, however many rules there are to carry on.
const LEAST_GROUP_BYTES: usize = 1_000_000;
const MOST_SITES_NAMED: usize = 5;

pub(super) struct Page<'a> {
    pub review: &'a Review,
    pub collection: &'a Collection,
    pub overrides: &'a Overrides,
}

impl Page<'_> {
    pub fn write(&self, mut found: Found) -> Result<(String, Summary)> {
        let rules = rules::of(self.overrides)?;
        fit(&mut found, MOST_DATA_BYTES.saturating_sub(embed(&rules).len()).max(LEAST_GROUP_BYTES));
        let Found { mut groups, others, summary } = found;
        // Each site stands where its largest group would, and what is settled stands last.
        let mut places = HashMap::new();
        for (at, group) in groups.iter().enumerate() {
            places.entry((group.settled.is_some(), group.site.clone())).or_insert(at);
        }
        groups.sort_by_cached_key(|it| places[&(it.settled.is_some(), it.site.clone())]);

        let location = self.collection.tables().location().absolute();
        let name = location.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let (title, lead) = match self.review.sample {
            Some(_) => (
                format!("A sample of {name}"),
                "Choose the text that reads right on each capture. The readings are in random order, \
                 and nothing says which program gave which. Download gives your labels.",
            ),
            None => (
                format!("Review of {name}"),
                "Choose the text that reads right. The differences are marked, and the questions that \
                 settle most come first. This browser keeps your choices, and Download gives them \
                 as a file for the archive.",
            ),
        };
        let data = json!({
            "id": self.id(&location),
            "title": title,
            "lead": lead,
            "leftOut": summary.left_out(),
            "isSample": self.review.sample.is_some(),
            "replayPrefix": self.review.replay_prefix,
            "encodings": encodings(),
            "rules": rules,
            "others": others,
            "groups": groups,
        });
        Ok((html(&data), summary))
    }

    /// Names the browser's store of choices. Pages for other sites of the collection share it, and
    /// one after a merge with other rules starts afresh.
    fn id(&self, location: &str) -> String {
        let inputs =
            self.collection.inputs().map(|it| (&it.warc_filename, &it.digest, it.captures));
        let sample = self.review.sample.map(|_| self.review.seed);
        hash(&embed(&(location, Vec::from_iter(inputs), self.overrides, sample)))
    }
}

/// Keeps the first groups that have room, and counts them as shown.
fn fit(Found { groups, others, summary }: &mut Found, mut room: usize) {
    let mut hosts = BTreeSet::new();
    let fitting = groups.iter().take(Review::MOST_GROUPS).take_while(|group| {
        let others = hosts.insert(&group.host).then(|| others.get(&group.host));
        let size = embed(&(group, others)).len();
        room.checked_sub(size).inspect(|&left| room = left).is_some()
    });
    let fitting = fitting.count();
    let rest = groups.split_off(fitting);
    let mut kept =
        BTreeMap::from_iter(groups.iter().filter_map(|it| others.remove_entry(&it.host)));
    for Group { settled, count, .. } in groups.iter() {
        if settled.is_some() {
            summary.settled += 1;
        } else {
            (summary.questions, summary.captures) =
                (summary.questions + 1, summary.captures + count);
        }
    }
    summary.questions_left_out = summary.questions_left_out.saturating_sub(summary.questions);
    summary.captures_left_out = summary.captures_left_out.saturating_sub(summary.captures);
    summary.settled_left_out = summary.settled_left_out.saturating_sub(summary.settled);
    for group in rest {
        let sites = &mut summary.sites_left_out;
        if group.settled.is_none() && sites.len() < MOST_SITES_NAMED && !sites.contains(&group.site)
        {
            sites.push(group.site.clone());
        }
        if groups.iter().any(|it| it.host == group.host) {
            kept.entry(group.host.clone()).or_default().push(group.into_bystanders());
        }
    }
    *others = kept;
}

/// What a rule may name. A browser decodes the standard ones, and gets a table for those in which
/// each byte stands alone.
fn encodings() -> Vec<Value> {
    let table = |charset: Charset| {
        let decode = |bytes: &[u8]| Some(charset.decode(bytes)?.text.into_owned());
        let all: Vec<_> = (0..=u8::MAX).map(|byte| decode(&[byte])).collect::<Option<_>>()?;
        let pairs =
            (b' '..=u8::MAX).step_by(5).flat_map(|a| (0x80..=u8::MAX).flat_map(move |b| [a, b]));
        let pairs = Vec::from_iter(pairs);
        let alone = String::from_iter(pairs.iter().map(|&byte| &*all[usize::from(byte)]));
        let keeps_ascii = (b' '..=b'~').all(|byte| all[usize::from(byte)].as_bytes() == [byte]);
        (keeps_ascii && decode(&pairs)? == alone).then(|| all[0x80..].to_vec())
    };
    let nameable = |it: &Charset| {
        it.support() != Support::Unsupported && Charset::for_label(it.name()) == Some(*it)
    };
    let mut all = Vec::from_iter(Charset::all().filter(nameable));
    all.sort_by_key(|it| it.name().to_ascii_lowercase());
    let entry = |it: Charset| match it.is_standard() {
        true => json!({ "name": it.name(), "isStandard": true }),
        false => json!({ "name": it.name(), "table": table(it) }),
    };
    all.into_iter().map(entry).collect()
}

/// JSON in which no `<` can end its element, or start a comment.
fn embed(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}

fn hash(text: &str) -> String {
    BASE64.encode(&Sha256::digest(text))
}

fn html(data: &Value) -> String {
    let style = [include_str!("../report/style.css"), include_str!("review.css")].concat();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         script-src 'sha256-{}'; style-src 'sha256-{}'; base-uri 'none'; form-action 'none'; \
         require-trusted-types-for 'script'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Review</title>\n<style>{style}</style></head>\n<body>\n{}\
         <script type=\"application/json\" id=\"data\">{}</script>\n\
         <script type=\"module\">{SCRIPT}</script></body></html>\n",
        hash(SCRIPT),
        hash(&style),
        include_str!("body.html"),
        embed(data),
    )
}
