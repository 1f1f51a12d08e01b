//! The functions of one value.

use crate::{
    Result,
    capi::{Argument, Body, Scalar, Type},
};
use arrow_array::StructArray;
use std::sync::LazyLock;
use warcset_archive::{Oddity, Record, RecordKind};
use warcset_captures::{Settings, read::Capture};
use warcset_charset::{Charset, repair_text};
use warcset_jobs::find::{Selector, lookup_in};
use warcset_store::Storage;
use warcset_tables::{RecordRow, record_batch};

pub static ALL: [Scalar; 4] = [
    Scalar {
        name: c"warcset_payload",
        parameters: &[Type::Varchar, Type::BigInt],
        required: 2,
        reads_files: true,
        body: Body::Blob(payload),
    },
    Scalar {
        name: c"warcset_detect",
        parameters: &[Type::Blob, Type::Varchar, Type::Varchar],
        required: 1,
        reads_files: false,
        body: Body::Struct(detect),
    },
    Scalar {
        name: c"warcset_decode",
        parameters: &[Type::Blob, Type::Varchar],
        required: 1,
        reads_files: false,
        body: Body::Varchar(decode),
    },
    Scalar {
        name: c"warcset_repair",
        parameters: &[Type::Varchar],
        required: 1,
        reads_files: false,
        body: Body::Varchar(repair),
    },
];

/// The columns of `records` that `warcset_detect` gives.
const DECISION: [&str; 14] = [
    "charset",
    "confidence",
    "charset_source",
    "candidates",
    "browser_charset",
    "browser_source",
    "browser_is_right",
    "verdict",
    "language",
    "content_kind",
    "content_mime_detected",
    "decode_errors",
    "repair",
    "flags",
];

/// One for all rows, so that they share connections.
static STORAGE: LazyLock<Storage> = LazyLock::new(Storage::default);

fn payload(arguments: &[Argument]) -> Result<Option<Vec<u8>>> {
    let (name, offset) = (arguments[0].varchar()?, arguments[1].bigint()?);
    let at = u64::try_from(offset).map_err(|_| format!("{name}: no record at offset {offset}"))?;
    let settings = Settings::default();
    let found = lookup_in(name.as_ref(), None, &STORAGE, &Selector::Offset(at), &settings, true)?;
    if found.record.kind() == RecordKind::Revisit {
        return Ok(None);
    }
    let capture = found.capture(&settings);
    if capture.has(Oddity::PayloadOverLimit) {
        return Err(format!("{name}: the payload at offset {offset} is over the limit").into());
    } else if capture.has(Oddity::RecordDamaged) {
        return Err(format!("{name}: the record at offset {offset} is damaged").into());
    }
    Ok(capture.payload().or(capture.record().map(Record::block)).map(<[u8]>::to_vec))
}

/// The caller holds the bytes already, so only what they unpack to can pass the limit.
fn decide(bytes: &[u8], content_type: Option<&str>, url: Option<&str>) -> Capture {
    let mut settings = Settings::default();
    settings.payload_limit = settings.payload_limit.max(bytes.len());
    Capture::of_bytes(bytes, url, content_type, &settings)
}

fn detect(rows: &[Option<Vec<Argument>>]) -> Result<StructArray> {
    let row = |arguments: &Option<Vec<Argument>>| -> Result<RecordRow> {
        let Some(arguments) = arguments else { return Ok(RecordRow::default()) };
        let hint = |index: usize| arguments.get(index).map(|it| it.varchar()).transpose();
        Ok(decide(arguments[0].blob(), hint(1)?, hint(2)?).into_row())
    };
    let batch = record_batch(&rows.iter().map(row).collect::<Result<Vec<_>>>()?)?;
    let indices = DECISION.iter().map(|name| batch.schema_ref().index_of(name));
    let batch = batch.project(&indices.collect::<Result<Vec<_>, _>>()?)?;
    let (fields, columns, _) = StructArray::from(batch).into_parts();
    Ok(StructArray::try_new(fields, columns, Some(rows.iter().map(Option::is_some).collect()))?)
}

/// NULL where the column `text` would be: for what is not text, or has no decoder.
fn decode(arguments: &[Argument]) -> Result<Option<String>> {
    let bytes = arguments[0].blob();
    let Some(label) = arguments.get(1).map(|it| it.varchar()).transpose()? else {
        return Ok(decide(bytes, None, None).decode(false).map(String::from));
    };
    let charset = Charset::for_label(label).ok_or_else(|| format!("unknown encoding '{label}'"))?;
    Ok(charset.decode(bytes).map(|decoded| decoded.text.into()))
}

fn repair(arguments: &[Argument]) -> Result<Option<String>> {
    Ok(Some(repair_text(arguments[0].varchar()?).into()))
}
