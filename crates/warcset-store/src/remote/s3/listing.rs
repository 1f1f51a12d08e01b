//! One page of ListObjectsV2. object_store's listing ends at the first key with `//`.

use super::connection::{Connection, encode};
use crate::remote::{
    fault::{Fault, Result},
    transfer::Version,
};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Page {
    #[serde(default)]
    pub contents: Vec<Entry>,
    pub next_continuation_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Entry {
    pub key: String,
    size: u64,
    last_modified: String,
    e_tag: Option<String>,
}

impl Entry {
    pub fn version(&self) -> Version {
        let modified = self.last_modified.parse::<jiff::Timestamp>().ok();
        let modified = modified.map(|time| time.as_second().to_string());
        let tag = Version::tag(self.e_tag.as_deref(), modified.as_deref());
        Version { size: self.size, tag, has_ranges: true }
    }
}

pub async fn page(connection: &Connection, prefix: &str, token: Option<&str>) -> Result<Page> {
    let mut query = "?list-type=2".to_owned();
    if !prefix.is_empty() {
        query += &format!("&prefix={}", encode(prefix));
    }
    query.extend(token.map(|token| format!("&continuation-token={}", encode(token))));
    let body = connection.get(&query, None).await?.bytes().await?;
    quick_xml::de::from_reader(&*body)
        .map_err(|_| Fault::fatal("the server's answer is not a listing of S3"))
}
