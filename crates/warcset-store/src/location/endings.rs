//! What a file's name says of it.

const FORMATS: [&str; 5] = ["warc", "arc", "wacz", "wet", "wat"];
const COMPRESSIONS: [&str; 2] = ["gz", "zst"];
/// What crawlers add to a file that they have not finished, or not rightly.
const STATES: [&str; 3] = ["open", "bad", "invalid"];
/// The endings of files that are about an archive, and carry its name.
const SIDECARS: [&str; 20] = [
    "asc", "cdx", "cdxj", "crc", "csv", "idx", "json", "jsonl", "log", "md5", "parquet", "paths",
    "sha1", "sha256", "sha512", "sig", "torrent", "tsv", "txt", "xml",
];

fn is_one_of(ending: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// The endings after the last that names a format.
fn endings(name: &str) -> Option<Vec<&str>> {
    let all = Vec::from_iter(name.rsplit('/').next()?.split('.').skip(1));
    Some(all[all.iter().rposition(|ending| is_one_of(ending, &FORMATS))? + 1..].to_vec())
}

/// Whether a folder search takes a file of this name, in any letter case, for an archive.
pub fn is_archive_name(name: &str) -> bool {
    // wget and logrotate number the files of one name.
    let is_number =
        |it: &str| (1..=3).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_digit());
    let is_known =
        |it: &&str| is_one_of(it, &COMPRESSIONS) || is_one_of(it, &STATES) || is_number(it);
    endings(name).is_some_and(|endings| endings.iter().all(is_known))
}

/// Whether a file that is not taken may still be an archive, such as `a.warc.xz` or `a.warc.gz.bak`.
pub fn is_lookalike(name: &str) -> bool {
    endings(name).is_some_and(|endings| !endings.iter().any(|it| is_one_of(it, &SIDECARS)))
}
