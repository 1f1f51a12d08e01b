//! Hides what URLs in a message may hold: a user, a password, a signature.

const HIDDEN: &str = "***";
/// A number up to this long tells one file from another, as in `download?id=12`.
const LONGEST_NUMBER: usize = 10;
/// Under a name with one of these, even a number is hidden.
const SECRET_NAMES: [&str; 9] =
    ["auth", "code", "key", "pass", "pin", "pw", "secret", "sig", "token"];

/// The message without the user, password and query values of any URL in it.
pub fn hide(message: &str) -> String {
    message.split_inclusive(char::is_whitespace).map(in_word).collect()
}

/// A URL that was taken for a path may have lost one of its slashes.
fn in_word(word: &str) -> String {
    let Some(colon) = word.find(":/") else { return word.into() };
    let start = word.len() - word[colon + 1..].trim_start_matches('/').len();
    let end = word.trim_end().trim_end_matches([':', ';', ',', '.', '\'', '"', '`', ')']).len();
    let Some(url) = word.get(start..end) else { return word.into() };
    let (login, rest) = match login_length(url) {
        Some(length) => (HIDDEN, &url[length..]),
        None => ("", url),
    };
    let (path, query) = rest.split_at(rest.find('?').map_or(rest.len(), |at| at + 1));
    // A Wayback URL, or a list of URLs, has another in its path.
    let path = path.split_inclusive(":/").enumerate().map(|(at, part)| {
        let slashes = part.len() - part.trim_start_matches('/').len();
        match login_length(&part[slashes..]).filter(|_| at > 0) {
            Some(length) => [&part[..slashes], HIDDEN, &part[slashes + length..]].concat(),
            None => part.into(),
        }
    });
    let query = Vec::from_iter(query.split('&').map(parameter)).join("&");
    [&word[..start], login, &String::from_iter(path), &query, &word[end..]].concat()
}

/// What stands before the host's `@`. A password may hold a `/`, `?` or `#` that was not encoded.
fn login_length(url: &str) -> Option<usize> {
    let authority = url.split(['/', '?', '#']).next().unwrap_or(url);
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let has_password = !authority.starts_with('[')
        && authority.split_once(':').is_some_and(|(_, rest)| !is_port(rest));
    authority.rfind('@').or_else(|| url.rfind('@').filter(|_| has_password))
}

fn parameter(parameter: &str) -> String {
    let is_number = |value: &str| {
        value.len() <= LONGEST_NUMBER && value.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_secret =
        |name: &str| SECRET_NAMES.iter().any(|it| name.to_ascii_lowercase().contains(it));
    match parameter.split_once('=') {
        Some((name, value)) if is_number(value) && !is_secret(name) => parameter.into(),
        // Base 64 ends so.
        Some((name, value)) if !value.trim_matches('=').is_empty() => format!("{name}={HIDDEN}"),
        None if is_number(parameter) => parameter.into(),
        _ => HIDDEN.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::hide;

    #[test]
    fn logins_and_query_values_are_hidden() {
        for (message, shown) in [
            ("http://u:hush@h:80/a.csv: no such file", "http://***@h:80/a.csv: no such file"),
            ("/tmp/http:/hush@h/a", "/tmp/http:/***@h/a"),
            ("'--a=https://u:hu/s?h@h/a'", "'--a=https://***@h/a'"),
            (
                "s3://b/a?X-Amz-Signature=hush&id=12&pin=12",
                "s3://b/a?X-Amz-Signature=***&id=12&pin=***",
            ),
            ("http://h/a?hush, http://h/b?hush==.", "http://h/a?***, http://h/b?***."),
            ("http://h/2004/ftp://u:hush@g/", "http://h/2004/ftp://***@g/"),
        ] {
            assert_eq!(hide(message), shown);
        }
    }

    #[test]
    fn all_else_stays() {
        for message in [
            "a@b.csv: is it cut?",
            "http://h:80/@a#b",
            "use s3:// or http://[::1]/@",
            ":/",
            "é:/:.",
        ] {
            assert_eq!(hide(message), message);
        }
    }
}
