//! How a file's rows are grouped, compressed and indexed. No choice here changes a row or a type.

use parquet::{
    basic::{Compression, ZstdLevel},
    file::properties::{EnabledStatistics, WriterProperties},
    schema::types::SchemaDescriptor,
};

/// The column whose values are whole documents.
pub(crate) const DOCUMENTS: &str = "text";
/// Columns whose values seldom repeat, where a dictionary would only cost time.
const DISTINCT: [&str; 12] = [
    "warc_record_index",
    "warc_record_offset",
    "warc_record_length",
    "warc_record_urn",
    "url",
    "warc_refers_to_urn",
    "warc_refers_to_url",
    "content_digest",
    "payload_bytes",
    "text_hash",
    "original_record_index",
    DOCUMENTS,
];
/// Columns that are in order, or nearly so, in a scan. Only there can a reader skip rows by their
/// least and greatest values.
const SCAN_ORDER: [&str; 4] =
    ["warc_filename", "warc_record_index", "warc_record_offset", "fetch_time"];
/// The same when rows are sorted by site.
const SITE_ORDER: [&str; 3] = ["url_host_registered_domain", "url_host_name", "url"];

/// What a file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// A table whose rows come in the archive's order.
    #[default]
    Scan,
    /// A table sorted by site. Its row groups are small and have statistics of the registered
    /// domain, the host and the URL, so that a query for one site skips the others.
    BySite,
}

pub(crate) fn repeats(column: &str) -> bool {
    !DISTINCT.contains(&column)
}

impl Layout {
    /// DuckDB's own row groups have 122,880 rows. A smaller one is less to read for one site, but
    /// takes 6 KB of the footer, which every query reads.
    pub(crate) fn group_rows(self) -> usize {
        match self {
            Self::BySite => 32 << 10,
            Self::Scan => 128 << 10,
        }
    }

    /// A file of a few rows gains nothing from dictionaries or compression, and setting them up
    /// would be most of its cost.
    pub(crate) fn properties(self, schema: &SchemaDescriptor, is_tiny: bool) -> WriterProperties {
        let mut properties = WriterProperties::builder()
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true)
            .set_dictionary_enabled(!is_tiny);
        if !is_tiny {
            properties = properties.set_compression(Compression::ZSTD(ZstdLevel::default()));
        }
        for column in schema.columns() {
            let (name, path) = (column.name(), || column.path().clone());
            if SCAN_ORDER.contains(&name) || self == Self::BySite && SITE_ORDER.contains(&name) {
                properties =
                    properties.set_column_statistics_enabled(path(), EnabledStatistics::Chunk);
            }
            if !is_tiny && !repeats(name) {
                properties = properties.set_column_dictionary_enabled(path(), false);
            }
        }
        properties.build()
    }
}
