//! Rewrites or hides the declarations inside a document.

use encoding_rs::Encoding;
use std::borrow::Cow;
use warcset_charset::{Analysis, Charset, Source, declarations};

/// The body with spaces in place of its declarations.
pub fn hide(body: &[u8], analysis: &Analysis) -> Vec<u8> {
    let mut hidden = body.to_vec();
    declarations(body, analysis).into_iter().for_each(|(_, range)| hidden[range].fill(b' '));
    hidden
}

/// Decoded text whose declarations all say UTF-8.
pub fn declare_utf8<'a>(text: Cow<'a, str>, analysis: &Analysis) -> Cow<'a, str> {
    let rewritten = declare(text.as_bytes(), analysis, Charset::UTF_8);
    rewritten.and_then(|bytes| String::from_utf8(bytes).ok()).map_or(text, Cow::Owned)
}

/// A body whose declarations all name `charset`, which keeps ASCII as it is. `None` if they do already.
pub fn declare(body: &[u8], analysis: &Analysis, charset: Charset) -> Option<Vec<u8>> {
    let label = charset.name().to_ascii_lowercase();
    let (mut rewritten, mut done) = (Vec::new(), 0);
    for (source, range) in declarations(body, analysis) {
        // A meta in the midst of a broken XML declaration lies in a range that is done.
        let Some(before) = body.get(done..range.start) else { continue };
        let old = String::from_utf8_lossy(&body[range.clone()]);
        let new = match source {
            Source::CssCharset if old.split('"').nth(1).is_some_and(|it| names(it, &label)) => {
                continue;
            }
            Source::CssCharset => format!(r#"@charset "{label}";"#),
            Source::XmlDeclaration => {
                relabelled(&old, "encoding", &label).unwrap_or_else(|| old.to_string())
            }
            _ => relabelled(&old, "charset", &label)
                .unwrap_or_else(|| format!(r#"<meta charset="{label}"/>"#)),
        };
        if new != old {
            rewritten.extend([before, new.as_bytes()].concat());
            done = range.end;
        }
    }
    (done > 0).then(|| [&rewritten, &body[done..]].concat())
}

/// Whether a browser takes `written` for `label`. XML parsers know UTF-8 by its own name alone.
fn names(written: &str, label: &str) -> bool {
    let [own, wanted] = [written, label].map(|it| Encoding::for_label(it.as_bytes()));
    written.eq_ignore_ascii_case(label) || (own.is_some() && own == wanted && label != "utf-8")
}

/// The declaration with `wanted` after each `name=`. `None` if character references hide that.
fn relabelled(declaration: &str, name: &str, wanted: &str) -> Option<String> {
    if name == "charset" && declaration.contains('&') {
        return None;
    }
    let (mut rewritten, mut done) = (String::new(), 0);
    for (at, _) in declaration.to_ascii_lowercase().match_indices(name) {
        let after = declaration[at + name.len()..].trim_ascii_start().strip_prefix('=');
        let Some(value) = after.filter(|_| at >= done).map(str::trim_ascii_start) else { continue };
        let (value, ends): (_, &[char]) = match value.as_bytes().first() {
            Some(b'"') => (&value[1..], &['"', '>']),
            Some(b'\'') => (&value[1..], &['\'', '>']),
            _ => (value, &['"', '\'', ';', '>', ' ', '\t', '\r', '\n']),
        };
        let label = &value[..value.find(ends).unwrap_or(value.len())];
        let start = declaration.len() - value.len();
        let label_now = if names(label, wanted) { label } else { wanted };
        rewritten.extend([&declaration[done..start], label_now]);
        done = start + label.len();
    }
    (done > 0).then(|| rewritten + &declaration[done..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use warcset_charset::{Resource, Settings, analyze};

    #[track_caller]
    fn check(content_type: &str, text: &str, expected: &str) {
        let mut resource = Resource::new(text.as_bytes());
        resource.content_type = Some(content_type.as_bytes());
        assert_eq!(declare_utf8(text.into(), &analyze(&resource, &Settings::default())), expected);
    }

    #[test]
    fn only_the_label_changes() {
        check(
            "text/html",
            "<title>Ж</title><META CharSet = koi8-r>",
            "<title>Ж</title><META CharSet = utf-8>",
        );
        check(
            "text/html",
            "<meta http-equiv=Content-Type content='text/html; charset=win-1251' />",
            "<meta http-equiv=Content-Type content='text/html; charset=utf-8' />",
        );
        check("text/css", "@charset \"gbk\"; a{}", "@charset \"utf-8\"; a{}");
        check(
            "text/xml",
            "<?xml version='1.0' encoding='UTF-16'?><a/>",
            "<?xml version='1.0' encoding='utf-8'?><a/>",
        );
    }

    #[test]
    fn every_declaration_changes() {
        for content_type in ["text/html", "application/xhtml+xml"] {
            check(
                content_type,
                "<?xml version='1.0' encoding='gbk'?><meta charset='no such'/><meta charset='big5'/><p><meta charset='gbk'/>",
                "<?xml version='1.0' encoding='utf-8'?><meta charset='utf-8'/><meta charset='utf-8'/><p><meta charset='utf-8'/>",
            );
        }
        check("text/html", &"<meta charset=gbk>".repeat(40), &"<meta charset=utf-8>".repeat(40));
        check("text/html", "<meta charset='&#103;bk'>", "<meta charset=\"utf-8\"/>");
    }

    #[test]
    fn a_legacy_body_changes_only_where_it_names_another_encoding() {
        let declared = |body: &[u8]| {
            let analysis = analyze(&Resource::new(body), &Settings::default());
            declare(body, &analysis, Charset::WINDOWS_1252)
        };
        assert_eq!(declared(b"<html><meta charset=Latin1>\xE9"), None);
        assert_eq!(
            declared(b"<html>\xE9<meta charset=utf-8>").unwrap(),
            b"<html>\xE9<meta charset=windows-1252>"
        );
    }

    #[test]
    fn what_declares_nothing_stays() {
        for (content_type, text) in [
            ("text/html", "<meta charset=\"UTF-8\"><!-- <meta charset=gbk> --><p>charset=gbk"),
            ("text/html", "<textarea><meta charset=gbk></textarea>"),
            ("text/plain", "<meta charset=gbk>"),
        ] {
            check(content_type, text, text);
        }
    }
}
