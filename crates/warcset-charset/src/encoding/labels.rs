//! Labels: what a browser reads them as, and what their authors meant.

use super::{
    Charset,
    registry::{IANA, REGISTRY, UNOFFICIAL},
};
use crate::{Rules, data};
use compact_str::CompactString;
use encoding_rs::Encoding;
use std::{collections::HashMap, sync::LazyLock};

const LONGEST: usize = 64;

/// The preferred name for each of IANA's names and aliases, in lower case.
static REGISTERED: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let names = |[name, aliases]: [&'static str; 2]| {
        aliases
            .split_whitespace()
            .chain([name])
            .map(move |alias| (alias.to_ascii_lowercase(), name))
    };
    data::rows(IANA).flat_map(names).collect()
});

/// Names, aliases and unofficial labels, by their letters and digits.
static KNOWN: LazyLock<HashMap<String, Charset>> = LazyLock::new(|| {
    let names =
        (0..REGISTRY.len() as u16).rev().map(|index| (Charset(index).name(), Charset(index)));
    let labels = data::rows(UNOFFICIAL).filter_map(|[label, name]| Some((label, named(name)?)));
    let aliases = data::rows(IANA).flat_map(|[name, aliases]| {
        let standard = Encoding::for_label_no_replacement(name.as_bytes()).map(of_standard);
        aliases.split_whitespace().filter_map(move |alias| Some((alias, standard?)))
    });
    aliases
        .chain(names)
        .chain(labels)
        .map(|(label, charset)| (letters_and_digits(label), charset))
        .collect()
});

fn letters_and_digits(label: &str) -> String {
    label.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// The encoding with exactly this name.
pub(crate) fn named(name: &str) -> Option<Charset> {
    // A bare UTF-32 without a BOM is big-endian.
    let name = if name == "UTF-32" { "UTF-32BE" } else { name };
    REGISTRY
        .iter()
        .position(|definition| definition.name == name)
        .map(|index| Charset(index as u16))
}

pub(crate) fn of_standard(encoding: &'static Encoding) -> Charset {
    static STANDARD: LazyLock<Vec<(&Encoding, Charset)>> =
        LazyLock::new(|| Charset::all().filter_map(|it| Some((it.standard()?, it))).collect());
    let found = STANDARD.iter().find(|standard| standard.0 == encoding);
    found.expect("the registry has the whole Encoding Standard").1
}

fn registered(label: &str) -> Option<&'static str> {
    REGISTERED.get(&*CompactString::new(label.trim_ascii()).to_ascii_lowercase()).copied()
}

/// Nine labels in ten are this one, and need no search.
fn is_utf8(label: &str) -> bool {
    label.eq_ignore_ascii_case("utf-8")
}

pub(crate) fn is_registered(label: &str) -> bool {
    is_utf8(label) || registered(label).is_some()
}

pub(super) fn is_registered_as_ebcdic(charset: Charset) -> bool {
    let names = |alias: &str| alias.contains("ebcdic");
    REGISTERED.iter().any(|(alias, &name)| name == charset.name() && names(alias))
}

/// What a browser reads `label` as.
pub(crate) fn for_browser(label: &str, rules: Rules) -> Option<Charset> {
    if is_utf8(label) {
        return Some(Charset::UTF_8);
    }
    let standard = Encoding::for_label(label.as_bytes()).map(of_standard);
    match rules {
        Rules::Current => standard,
        Rules::Of2009 if !is_registered(label) => None,
        // There was no replacement encoding yet, and no closed list.
        Rules::Of2009 => {
            standard.filter(|&charset| charset != Charset::REPLACEMENT).or_else(|| {
                let is_unicode_form =
                    |c: Charset| c.is_wide() || matches!(c, Charset::UTF_7 | Charset::CESU_8);
                meant(label).filter(|&c| c.has_decoder() && !c.is_ebcdic() && !is_unicode_form(c))
            })
        }
    }
}

/// What the author of `label` meant.
pub(super) fn meant(label: &str) -> Option<Charset> {
    if is_utf8(label) {
        return Some(Charset::UTF_8);
    }
    let label = label.trim_matches(|c: char| c.is_whitespace() || "'\";,/\\".contains(c));
    if label.len() > LONGEST {
        return None;
    }
    let standard =
        |label: &str| Encoding::for_label_no_replacement(label.as_bytes()).map(of_standard);
    let known = |label: &str| KNOWN.get(&letters_and_digits(label)).copied();

    standard(label)
        .or_else(|| known(label).filter(|charset| charset.has_decoder()))
        .or_else(|| registered(label).and_then(|name| standard(name).or_else(|| known(name))))
        .or_else(|| known(label))
        .or_else(|| standard(&letters_and_digits(label)))
        .or_else(|| letters_and_digits(label).strip_prefix('x').and_then(known))
}
