//! Lists of inputs, one to a line.

use flate2::read::MultiGzDecoder;
use std::{
    ffi::OsString,
    io::{self, Read},
};

/// Ten million paths fit.
const LARGEST: u64 = 1 << 30;

/// The entries, less blank lines, `#` comments, and the quotes and empty cells of a spreadsheet.
pub(crate) fn entries(list: impl Read) -> io::Result<Vec<OsString>> {
    let mut bytes = read(list)?;
    if bytes.starts_with(b"\x1F\x8B") {
        bytes = read(MultiGzDecoder::new(&*bytes))?;
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed
        || text.contains('\0')
        || text.starts_with("WARC/")
        || text.starts_with("filedesc:")
    {
        return Err(io::Error::other("not a list of inputs in UTF-8"));
    }
    let entry = |line: &'_ str| -> OsString {
        let line = line.trim().trim_end_matches([',', ';']).trim_end();
        let unquoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unquoted.map_or(line.into(), |quoted| quoted.replace("\"\"", "\"").into())
    };
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
    Ok(lines.map(entry).filter(|entry| !entry.is_empty()).collect())
}

fn read(list: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match list.take(LARGEST).read_to_end(&mut bytes)? as u64 {
        LARGEST => Err(io::Error::other("the list is over 1 GiB")),
        _ => Ok(bytes),
    }
}
