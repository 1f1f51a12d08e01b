//! model.bin, which is checked as the crate compiles and read in place. scripts/model/packing.py
//! writes it and describes its layout.

#[repr(align(64))]
struct Aligned<T: ?Sized>(T);

static MODEL: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/model.bin"));
pub(super) const LANGUAGES_TSV: &str = include_str!("../../data/languages.tsv");

const MAGIC: [u8; 8] = *b"warcsetM";
const FORMAT_VERSION: u32 = 1;
/// The magic, the version and the hash come before the list of sections.
const HEADER_WORDS: usize = 4;
const LANGUAGE_COUNT: usize = summarize(LANGUAGES_TSV).0;

const _: () = match check(&MODEL.0, LANGUAGES_TSV) {
    Ok(()) => (),
    Err(message) => panic!("{}", message),
};

/// The parts of the file.
#[derive(Clone, Copy)]
pub(super) enum Section {
    /// The n-grams of a row of languages.tsv.
    Language(usize),
    AnyLanguage,
    AsciiTrigrams,
    LatinProfiles,
    OtherProfiles,
}

impl Section {
    const fn index(self, languages: usize) -> usize {
        match self {
            Self::Language(row) => row,
            Self::AnyLanguage => languages,
            Self::AsciiTrigrams => languages + 1,
            Self::LatinProfiles => languages + 2,
            Self::OtherProfiles => languages + 3,
        }
    }

    pub const fn bytes(self) -> &'static [u8] {
        section(&MODEL.0, self.index(LANGUAGE_COUNT)).expect("a section of model.bin")
    }
}

const fn word(file: &[u8], index: usize) -> Option<u32> {
    let words = file.as_chunks().0;
    if index < words.len() { Some(u32::from_le_bytes(words[index])) } else { None }
}

const fn section(file: &[u8], index: usize) -> Option<&[u8]> {
    let at = HEADER_WORDS + 2 * index;
    match (word(file, at), word(file, at + 1)) {
        (Some(start), Some(size)) if start as usize + size as usize <= file.len() => {
            Some(file.split_at(start as usize).1.split_at(size as usize).0)
        }
        _ => None,
    }
}

/// The number of rows below the header, and FNV-1a of their tags and scripts.
const fn summarize(languages: &str) -> (usize, u32) {
    let (mut rows, mut hash, mut cell) = (0, 0x811C_9DC5_u32, usize::MAX);
    let mut rest = languages.as_bytes();
    while let [byte, after @ ..] = rest {
        match *byte {
            b'\n' => (rows, cell) = (rows + !after.is_empty() as usize, 0),
            b'\t' => cell = cell.saturating_add(1),
            byte if cell < 2 => hash = (hash ^ byte as u32).wrapping_mul(0x0100_0193),
            _ => (),
        }
        rest = after;
    }
    (rows, hash)
}

const fn check(file: &[u8], languages: &str) -> Result<(), &'static str> {
    let (rows, hash) = summarize(languages);
    if !matches!(file.first_chunk(), Some(&MAGIC)) {
        Err("data/model.bin is not a language model. Run scripts/model/train-model.")
    } else if !matches!(word(file, 2), Some(FORMAT_VERSION)) {
        Err("data/model.bin has another format version. Run scripts/model/train-model.")
    } else if !matches!(word(file, 3), Some(trained) if trained == hash) {
        Err(
            "data/model.bin has other languages than data/languages.tsv. Run scripts/model/train-model.",
        )
    } else if section(file, Section::OtherProfiles.index(rows)).is_none() {
        Err("data/model.bin is cut short. Run scripts/model/train-model.")
    } else {
        Ok(())
    }
}

/// Spreads a key over a table's rows.
#[inline(always)]
pub(super) fn mix(key: u64) -> u64 {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    (product ^ product >> 64) as u64
}

/// The key of an n-gram, from that of all but its last character.
#[inline(always)]
pub(super) fn key(context: u64, next: char) -> u64 {
    context << 21 | u64::from(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_does_not_match_is_refused_with_its_cause() {
        let changed = |at: usize| {
            let mut file = MODEL.0.to_vec();
            file[at] ^= 2;
            check(&file, LANGUAGES_TSV).unwrap_err()
        };
        assert!(changed(0).contains("not a language model"));
        assert!(changed(8).contains("format version"));
        let swapped = LANGUAGES_TSV.replace("\nde\t", "\nlb\t");
        assert!(check(&MODEL.0, &swapped).unwrap_err().contains("other languages"));
        let cut = &MODEL.0[..MODEL.0.len() - 1];
        assert!(check(cut, LANGUAGES_TSV).unwrap_err().contains("cut short"));
    }

    #[test]
    fn line_ends_and_encodings_may_change_without_training() {
        let edited = LANGUAGES_TSV.replace('\n', "\r\n").replace("KOI8-R:", "KOI8-U:");
        assert_eq!(check(&MODEL.0, &edited), Ok(()));
        assert_eq!(summarize(&edited).0, LANGUAGES_TSV.lines().count() - 1);
    }
}
