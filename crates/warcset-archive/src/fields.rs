//! Named fields, as WARC headers, HTTP heads and `application/warc-fields` blocks hold them.

/// Fields in their written order. Names ignore case, and values are trimmed and unfolded.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    text: Vec<u8>,
    /// Where each field's name starts, its value starts, and its value ends.
    bounds: Vec<[usize; 3]>,
}

impl Fields {
    pub(crate) fn new() -> Self {
        Self { text: Vec::with_capacity(512), bounds: Vec::with_capacity(16) }
    }

    /// Reads `name: value` lines with any line ends. Other lines are passed over.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut fields = Self::new();
        lines(bytes).for_each(|line| fields.push_line(line));
        fields
    }

    /// The first value of the field `name`.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.all(name).next()
    }

    /// Every value of the field `name`.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        self.bounds
            .iter()
            .filter(|[start, value, _]| {
                value - start == name.len()
                    && self.text[*start..*value].eq_ignore_ascii_case(name.as_bytes())
            })
            .map(|&[_, value, end]| &self.text[value..end])
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.bounds.clear();
    }

    pub(crate) fn size(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        str::from_utf8(self.get(name)?).ok()?.parse().ok()
    }

    pub(crate) fn push(&mut self, name: &[u8], value: &[u8]) {
        let start = self.text.len();
        self.text.extend_from_slice(name);
        self.text.extend_from_slice(value.trim_ascii());
        self.bounds.push([start, start + name.len(), self.text.len()]);
    }

    pub(crate) fn push_line(&mut self, line: &[u8]) {
        if let (Some(b' ' | b'\t'), Some([_, value, end])) = (line.first(), self.bounds.last_mut())
        {
            let more = line.trim_ascii();
            if value < end && !more.is_empty() {
                self.text.push(b' ');
            }
            self.text.extend_from_slice(more);
            *end = self.text.len();
        } else if let Some(colon) = memchr::memchr(b':', line) {
            self.push(line[..colon].trim_ascii(), &line[colon + 1..]);
        }
    }
}

/// Lines with their line feeds. The last may lack one.
pub(crate) fn lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1);
        let line;
        (line, bytes) = bytes.split_at(length);
        (length > 0).then_some(line)
    })
}

/// Whether `line` is a line feed after any number of carriage returns.
pub(crate) fn is_blank(line: &[u8]) -> bool {
    line.strip_suffix(b"\n").is_some_and(|rest| rest.iter().all(|&byte| byte == b'\r'))
}

pub(crate) fn starts_with_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}
