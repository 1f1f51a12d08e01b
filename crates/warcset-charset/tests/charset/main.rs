//! The crate as its users see it.

mod agreement;
mod author;
mod browser;
mod confidence;
mod decoders;
mod findings;
mod fonts;
mod labels;
mod links;
mod locales;
mod overrides;
mod properties;
mod texts;
mod twins;
mod unusual_text;
mod variants;
mod wrong_types;

use warcset_charset::{Charset, Resource, Settings, Text, analyze};

const HTML: &str = "text/html";

fn charset(label: &str) -> Charset {
    Charset::for_label(label).unwrap_or_else(|| panic!("{label} is known"))
}

fn resource<'a>(content_type: &'a str, body: &'a [u8]) -> Resource<'a> {
    let mut resource = Resource::new(body);
    resource.content_type = Some(content_type.as_bytes());
    resource
}

fn judge_with(resource: &Resource, settings: &Settings) -> Text {
    analyze(resource, settings).text.expect("the resource is text")
}

fn judge(content_type: &str, body: impl AsRef<[u8]>) -> Text {
    judge_with(&resource(content_type, body.as_ref()), &Settings::default())
}

/// Encodes through the Encoding Standard, or by longest match in the encoding's table.
fn encode(text: &str, name: &str) -> Vec<u8> {
    if let Some(encoding) = encoding_rs::Encoding::for_label(name.as_bytes()) {
        let (bytes, _, is_lossy) = encoding.encode(text);
        assert!(!is_lossy, "{name} holds {text}");
        return bytes.into();
    }
    let path = format!("{}/data/tables/{name}.tsv", env!("CARGO_MANIFEST_DIR"));
    let file = std::fs::read_to_string(path).unwrap();
    let entry = |line: &str| {
        let (key, points) = line.split_once('\t').unwrap();
        let character = |hex| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap();
        (
            points.split(' ').map(character).collect::<String>(),
            data_encoding::HEXUPPER.decode(key.as_bytes()).unwrap(),
        )
    };
    let is_ebcdic = file.contains("40\t0020");
    let table: Vec<_> = file
        .lines()
        .map(entry)
        .filter(|entry| text.contains(&entry.0) && (is_ebcdic || !entry.0.is_ascii()))
        .collect();
    let (mut bytes, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let longest = table
            .iter()
            .rev()
            .filter(|entry| rest.starts_with(&entry.0))
            .max_by_key(|entry| entry.0.len());
        assert!(longest.is_some() || rest.as_bytes()[0].is_ascii(), "{name} holds {rest}");
        bytes.extend(longest.map_or(&rest.as_bytes()[..1], |entry| &entry.1));
        rest = &rest[longest.map_or(1, |entry| entry.0.len())..];
    }
    bytes
}

fn utf16le(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
