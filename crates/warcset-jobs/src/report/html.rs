//! Pieces of the page. Whatever comes from a table goes through [`escape`].

const LONGEST_CELL: usize = 300;

/// Text cut to a length, with the characters that would hide or reorder it spelt out.
pub(super) fn printable(text: &str, longest: usize) -> String {
    let mut safe = String::new();
    for character in text.chars().take(longest) {
        match character.is_control()
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        {
            true => safe.extend(character.escape_default()),
            false => safe.push(character),
        }
    }
    safe.extend(text.chars().nth(longest).map(|_| '…'));
    safe
}

pub(super) fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text, LONGEST_CELL)).into_owned()
}

/// `1,234`.
pub(super) fn number(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

pub(super) fn percent(count: u64, whole: u64) -> String {
    match 100.0 * count as f64 / whole.max(1) as f64 {
        share if count > 0 && share < 0.05 => "<0.1%".into(),
        share => format!("{share:.1}%"),
    }
}

/// A column whose heading starts with `#` holds numbers. Without rows there is no table.
pub(super) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let line = |tag: &str, cells: [&str; N]| {
        let cell = |(cell, heading): (&str, &str)| {
            let class = if heading.starts_with('#') { " class=\"number\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", escape(cell))
        };
        format!("<tr>{}</tr>\n", cells.into_iter().zip(headings).map(cell).collect::<String>())
    };
    let body: String =
        rows.into_iter().map(|row| line("td", row.each_ref().map(String::as_str))).collect();
    if body.is_empty() {
        return body;
    }
    let head = line("th", headings.map(|heading| heading.trim_start_matches('#')));
    format!("<table><thead>{head}</thead><tbody>\n{body}</tbody></table>")
}

pub(super) fn section(id: &str, title: &str, lead: &str, body: &str) -> String {
    let body = if body.is_empty() { "<p class=\"none\">None.</p>" } else { body };
    format!("<section id=\"{id}\"><h2>{title}</h2><p>{}</p>\n{body}</section>\n", escape(lead))
}
