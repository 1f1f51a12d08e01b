//! The chunked transfer coding.

/// The longest chunk-size line, extensions included.
const SIZE_LINE: usize = 1024;

/// The joined chunks of `body`, and whether the last chunk was reached.
/// `None` if the body is not chunked, as most that claim to be are not.
pub(crate) fn decode(body: &[u8]) -> Option<(Vec<u8>, bool)> {
    let (mut size, mut rest) = size_line(body)?;
    let first_line_is_exact = body[..body.len() - rest.len()].ends_with(b"\r\n");
    let mut joined = Vec::with_capacity(rest.len());
    loop {
        let is_first = joined.is_empty();
        if size == 0 {
            // Only trailer fields may follow. Anything else is a text that starts with a zero.
            let is_trailer = |line: &[u8]| line.trim_ascii().is_empty() || line.contains(&b':');
            let ends_well = rest.is_empty() || rest.ends_with(b"\r\n");
            let plausible = ends_well && crate::fields::lines(rest).all(is_trailer);
            return (!is_first || plausible).then_some((joined, true));
        }
        let Some((data, after)) = rest.split_at_checked(size) else {
            joined.extend_from_slice(rest);
            return (!is_first || (first_line_is_exact && !rest.is_empty()))
                .then_some((joined, false));
        };
        joined.extend_from_slice(data);
        let next = after.strip_prefix(b"\r\n").or(after.strip_prefix(b"\n"));
        match next.and_then(size_line) {
            Some(line) => (size, rest) = line,
            None if is_first && next.is_none() && after.len() > 1 => return None,
            None => {
                let tail = next.unwrap_or(after).trim_ascii();
                let is_cut_size_line = tail.len() <= 16 && tail.iter().all(u8::is_ascii_hexdigit);
                if !is_cut_size_line {
                    joined.extend_from_slice(next.unwrap_or(after));
                }
                return Some((joined, tail == b"0"));
            }
        }
    }
}

fn size_line(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let end = memchr::memchr(b'\n', &bytes[..bytes.len().min(SIZE_LINE)])?;
    let digits = bytes[..end].split(|&byte| byte == b';').next()?.trim_ascii();
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    Some((usize::from_str_radix(digits, 16).ok()?, &bytes[end + 1..]))
}
