//! Bytes and strings that are in no archive.

use crate::convert;
use pyo3::{
    exceptions::{PyLookupError, PyValueError},
    prelude::*,
    types::PyString,
};
use std::borrow::Cow;
use warcset_archive::{Content, Oddity};
use warcset_captures::{Settings, read::Capture};
use warcset_charset::{Charset, Imposed, Resource, analyze, repair_text};

/// Gives the columns of `records`.
#[pyfunction]
pub fn detect(
    py: Python,
    data: &[u8],
    content_type: Option<&str>,
    url: Option<&str>,
) -> PyResult<Py<PyAny>> {
    let decide = || Capture::of_bytes(data, url, content_type, &Settings::default()).into_row();
    convert::to_python(py, &py.detach(decide))
}

#[pyfunction]
pub fn decode(
    py: Python,
    data: &[u8],
    content_type: Option<&str>,
    url: Option<&str>,
    charset: Option<&str>,
    repair: bool,
) -> PyResult<String> {
    let charset = charset.map(named).transpose()?;
    let mut settings = Settings::default();
    // The caller holds it all already, so only what it unpacks to can pass the limit.
    settings.payload_limit = settings.payload_limit.max(data.len());
    py.detach(|| {
        let Some(charset) = charset else {
            return decode_as_decided(
                &Capture::of_bytes(data, url, content_type, &settings),
                repair,
            );
        };
        let content = Content::of_body(data, url, content_type, settings.payload_limit);
        refuse_if_cut(content.oddities.contains(&Oddity::PayloadOverLimit))?;
        let payload = content.payload.unwrap_or_default();
        Ok(decode_by(charset, &payload, content_type, repair)?.into_owned())
    })
}

fn refuse_if_cut(is_cut: bool) -> PyResult<()> {
    match is_cut {
        true => Err(PyValueError::new_err("the data unpacks to more than the payload limit")),
        false => Ok(()),
    }
}

fn decode_as_decided(capture: &Capture, repair: bool) -> PyResult<String> {
    refuse_if_cut(capture.has(Oddity::PayloadOverLimit))?;
    let Some(charset) = capture.charset() else {
        let sniffed = capture.analysis().map_or("binary", |analysis| &analysis.sniffed_type);
        let sniffed = warcset::printable(sniffed);
        return Err(PyValueError::new_err(format!("the data is {sniffed}, not text")));
    };
    Ok(capture.decode(repair).ok_or_else(|| no_decoder(charset))?.into_owned())
}

fn decode_by<'a>(
    charset: Charset,
    data: &'a [u8],
    content_type: Option<&'a str>,
    repair: bool,
) -> PyResult<Cow<'a, str>> {
    let plain = || Ok(charset.decode(data).ok_or_else(|| no_decoder(charset))?.text);
    if !repair {
        return plain();
    }
    // A repair must know the markup, so as to leave it alone.
    let mut resource = Resource::new(data);
    resource.content_type = content_type.map(str::as_bytes);
    resource.imposed = Some(Imposed::new(charset, false));
    let text = analyze(&resource, &Default::default()).text;
    (text.filter(|text| text.decision.charset == charset))
        .and_then(|text| warcset_charset::repair(&resource, &text))
        .map_or_else(|| Ok(repair_text(&plain()?).into_owned().into()), Ok)
}

/// Gives the text, and how many sequences were malformed.
#[pyfunction]
pub fn decode_as(py: Python, data: &[u8], charset: &str) -> PyResult<(String, u64)> {
    let charset = named(charset)?;
    let decoded = py.detach(|| charset.decode(data)).ok_or_else(|| no_decoder(charset))?;
    Ok((decoded.text.into_owned(), decoded.errors))
}

/// Sound text comes back as the same object.
#[pyfunction]
pub fn repair<'py>(text: Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
    let (py, before) = (text.py(), text.to_str()?);
    Ok(match py.detach(|| repair_text(before)) {
        Cow::Borrowed(after) if after.len() == before.len() => text.clone(),
        after => PyString::new(py, &after),
    })
}

/// The names of the encodings that have a decoder.
#[pyfunction]
pub fn charsets() -> Vec<&'static str> {
    Charset::all().map(Charset::name).collect()
}

fn named(label: &str) -> PyResult<Charset> {
    let unknown = || PyLookupError::new_err(format!("unknown encoding: {label:?}"));
    Charset::for_label(label).ok_or_else(unknown)
}

fn no_decoder(charset: Charset) -> PyErr {
    PyLookupError::new_err(format!("there is no decoder for {charset}"))
}
