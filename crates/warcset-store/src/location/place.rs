//! Where an input lies, however its path or URL is written.

use super::{
    Location, Target,
    text::{REDACTED, text},
};
use crate::access::Address;
use std::path::{Component, Path, PathBuf};
use twox_hash::XxHash3_64;

/// In lower case: how the parameters of signed URLs start, at S3, CloudFront, Google and Swift.
const SIGNING_PREFIXES: [&str; 3] = ["x-amz-", "x-goog-", "temp_url_"];
/// Their other parameters, those of Azure's shared access signatures, and the usual tokens.
const SIGNING_NAMES: &str = "awsaccesskeyid googleaccessid signature expires policy key-pair-id \
    sig se st sp spr sr sv ss srt si sip skoid sktid skt ske sks skv \
    token access_token auth apikey api_key password";

fn is_signing(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SIGNING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SIGNING_NAMES.split(' ').any(|known| known == name)
}

fn text_of(path: &Path) -> String {
    text(path.as_os_str().as_encoded_bytes())
}

/// Without links or `..`, as far as the path exists.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let real =
            |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
        path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.clone())
    })
}

/// The [`place`](Location::place) of an `inputs.location`.
pub fn place_of(recorded: &str) -> String {
    match recorded.starts_with('/') {
        true => text_of(&resolved(recorded.as_ref())),
        false => recorded.trim_end_matches(REDACTED).to_owned(),
    }
}

impl Location {
    /// Stands for the part of a URL's query that may choose the file. That may be secret too.
    pub(super) fn query_hash(&self) -> Option<String> {
        let Address::Web(url) = self.address()? else { return None };
        let mut pairs = Vec::from_iter(url.query_pairs().filter(|pair| !is_signing(&pair.0)));
        pairs.sort();
        let query =
            String::from_iter(pairs.iter().map(|(name, value)| format!("{name}\0{value}\0")));
        (!query.is_empty()).then(|| format!("{:016x}", XxHash3_64::oneshot(query.as_bytes())))
    }

    /// The form that stays true from any working directory.
    pub fn absolute(&self) -> String {
        match &self.target {
            Target::Local(own) => text_of(std::path::absolute(own).as_ref().unwrap_or(own)),
            Target::Remote(own) if own.address().has_secret() => {
                let query = self.query_hash().map(|hash| format!("~{hash}")).unwrap_or_default();
                format!("{self}{query}{REDACTED}")
            }
            Target::Remote(_) => self.to_string(),
        }
    }

    /// The same for every way to one file: without links, `..` or a signature.
    pub fn place(&self) -> String {
        match self.path() {
            Some(path) => text_of(&resolved(path)),
            None => self.absolute().trim_end_matches(REDACTED).to_owned(),
        }
    }

    /// `inputs.location`. A link may later lead to another archive, so a file's are resolved.
    pub fn recorded(&self) -> String {
        if self.path().is_some_and(Path::is_file) { self.place() } else { self.absolute() }
    }

    /// Whether this is where an `inputs.location` leads.
    pub fn is_at(&self, recorded: &str) -> bool {
        recorded == self.absolute() || place_of(recorded) == self.place()
    }

    /// The names that this gets from other working directories, or under other bases.
    pub fn other_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        let shown = match self.path() {
            Some(path) if path.components().any(|part| part == Component::ParentDir) => {
                self.place()
            }
            Some(_) => self.absolute(),
            None => self.to_string(),
        };
        for whole in [shown, self.place()] {
            names.extend(whole.match_indices('/').map(|(at, _)| whole[at + 1..].to_owned()));
            names.push(whole);
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}
