//! What each script draws in another order than Unicode stores it.

use std::ops::RangeInclusive;

#[derive(Default)]
pub(super) struct Syllable {
    pub has_reph: bool,
    /// The letters, with their viramas.
    pub cluster: String,
    pub has_pre_base_subjoined: bool,
    /// As they were typed.
    pub signs: Vec<char>,
    /// Where the cluster's last full-size letter starts.
    pub last_letter: usize,
    /// Where the virama of an open half form starts.
    pub half: Option<usize>,
}

pub(super) struct Script {
    /// Consonants and independent vowels.
    pub letters: &'static [RangeInclusive<char>],
    pub virama: char,
    /// Whether a letter after a bare virama belongs to the same cluster.
    pub has_half_forms: bool,
    /// The vowel sign that is also the stem which makes a half form a full letter.
    pub stem: Option<char>,
    /// Whether a sign that is typed twice is drawn once, so that typists never saw the slip.
    pub hides_repeats: bool,
    /// Signs that are drawn before their cluster.
    pub pre_base: &'static str,
    /// The consonant whose subjoined form is drawn before its cluster.
    pub pre_base_subjoined: Option<char>,
    /// The dependent signs, in groups, in Unicode's order.
    pub signs: &'static [&'static str],
    /// Triples of two characters and the one that they draw, besides those of NFC.
    pub pairs: &'static [[char; 3]],
    /// What a reph, or Myanmar's kinzi, stands for.
    pub reph: &'static str,
    /// The script's own rules, given a syllable as it was typed and the text before it.
    pub adjust: fn(&mut Syllable, &mut String),
}

impl Script {
    /// By ISO 15924 code.
    pub fn named(code: &str) -> Option<&'static Self> {
        Some(match code {
            "Deva" => &DEVANAGARI,
            "Beng" => &BENGALI,
            "Guru" => &GURMUKHI,
            "Taml" => &TAMIL,
            "Knda" => &KANNADA,
            "Mlym" => &MALAYALAM,
            "Sinh" => &SINHALA,
            "Khmr" => &KHMER,
            "Mymr" => &MYANMAR,
            "Grek" => &GREEK,
            "Zsym" => &PLAIN,
            _ => return None,
        })
    }

    pub fn is_letter(&self, character: char) -> bool {
        self.letters.iter().any(|range| range.contains(&character))
    }

    pub fn rank(&self, sign: char) -> Option<u8> {
        self.signs.iter().position(|group| group.contains(sign)).map(|group| group as u8)
    }

    pub fn compose(&self, first: char, second: char) -> Option<char> {
        let own = self.pairs.iter().find(|pair| pair[..2] == [first, second]);
        own.map(|pair| pair[2]).or_else(|| unicode_normalization::char::compose(first, second))
    }
}

const PLAIN: Script = Script {
    letters: &[],
    virama: '\0',
    has_half_forms: false,
    stem: None,
    hides_repeats: false,
    pre_base: "",
    pre_base_subjoined: None,
    signs: &[],
    pairs: &[],
    reph: "",
    adjust: |_, _| {},
};

static GREEK: Script = Script {
    letters: &['Α'..='ϡ'],
    // Breathings, the diaeresis, accents and the iota below.
    signs: &["\u{313}\u{314}", "\u{308}", "\u{300}\u{301}\u{342}", "\u{345}"],
    ..PLAIN
};

static DEVANAGARI: Script = Script {
    letters: &['ऄ'..='ह', 'ॠ'..='ॡ'],
    virama: '्',
    has_half_forms: true,
    stem: Some('ा'),
    hides_repeats: true,
    pre_base: "ि",
    signs: &["ा", "िीुूृॄॅेै", "ँंः"],
    pairs: &[
        ['ा', 'े', 'ो'],
        ['ा', 'ै', 'ौ'],
        ['ा', 'ॅ', 'ॉ'],
        ['अ', 'ा', 'आ'],
        ['आ', 'े', 'ओ'],
        ['आ', 'ै', 'औ'],
        ['आ', 'ॅ', 'ऑ'],
        ['ए', 'े', 'ऐ'],
        ['ए', 'ॅ', 'ऍ'],
    ],
    reph: "र्",
    adjust: |syllable, _| {
        // The long i is drawn as the short one with a reph.
        if syllable.has_reph && syllable.cluster == "इ" {
            (syllable.has_reph, syllable.cluster) = (false, "ई".into());
        }
    },
    ..PLAIN
};

static BENGALI: Script = Script {
    letters: &['অ'..='হ', 'ৎ'..='ৎ'],
    virama: '্',
    has_half_forms: true,
    hides_repeats: true,
    pre_base: "িেৈ",
    signs: &["িেৈ", "াীুূৃৗ", "ঁ", "ংঃ"],
    pairs: &[['অ', 'া', 'আ']],
    reph: "র্",
    ..PLAIN
};

static GURMUKHI: Script = Script {
    letters: &['ਅ'..='ਹ', '\u{A59}'..='\u{A5E}', 'ੲ'..='ੳ'],
    virama: '੍',
    pre_base: "ਿ",
    signs: &["ੑੵ", "ਿ", "ੇੈੋੌ", "ੁੂ", "ਾੀ", "ੱਂੰਃ"],
    pairs: &[
        ['ਅ', 'ਾ', 'ਆ'],
        ['ਅ', 'ੈ', 'ਐ'],
        ['ਅ', 'ੌ', 'ਔ'],
        ['ੲ', 'ਿ', 'ਇ'],
        ['ੲ', 'ੀ', 'ਈ'],
        ['ੲ', 'ੇ', 'ਏ'],
        ['ੳ', 'ੁ', 'ਉ'],
        ['ੳ', 'ੂ', 'ਊ'],
        ['ੳ', 'ੋ', 'ਓ'],
    ],
    ..PLAIN
};

static TAMIL: Script = Script {
    letters: &['ஃ'..='ஹ'],
    virama: '்',
    pre_base: "ெேை",
    signs: &["ெேை", "ாிீுூௗ்"],
    pairs: &[['ு', 'ா', 'ூ'], ['ு', 'ூ', 'ூ']],
    adjust: |syllable, before| {
        // The right part of au has the glyph of the letter lla.
        if syllable.cluster == "ள" && syllable.signs.is_empty() && before.ends_with(['ெ', 'ஒ'])
        {
            syllable.cluster = "ௗ".into();
        }
    },
    ..PLAIN
};

static KANNADA: Script = Script {
    letters: &['ಅ'..='ಹ', 'ೞ'..='ೠ'],
    virama: '್',
    signs: &["ಿೆೊ", "ಾುೂೃೌ್", "ೕೖ", "ಂಃ"],
    reph: "ರ್",
    adjust: |syllable, _| match syllable.signs.as_mut_slice() {
        // A length mark without its first part stands for the whole sign.
        [sign @ 'ೕ', ..] => *sign = 'ೀ',
        [sign @ 'ೖ', ..] => *sign = 'ೈ',
        _ => {}
    },
    ..PLAIN
};

static MALAYALAM: Script = Script {
    letters: &['അ'..='ഹ', 'ൺ'..='ൿ'],
    virama: '്',
    has_half_forms: true,
    pre_base: "െേ",
    pre_base_subjoined: Some('ര'),
    signs: &["െേൊോൌ", "ാിീുൂൃൗ", "ംഃ"],
    pairs: &[
        ['െ', 'െ', 'ൈ'],
        ['ൃ', 'ൗ', 'ൄ'],
        ['ഇ', 'ൗ', 'ഈ'],
        ['ഉ', 'ൗ', 'ഊ'],
        ['ഋ', 'ൗ', 'ൠ'],
        ['എ', 'െ', 'ഐ'],
        ['ഒ', 'ാ', 'ഓ'],
        ['ഒ', 'ൗ', 'ഔ'],
    ],
    adjust: |syllable, _| {
        // The ra sign comes before a ya sign, and before a closing virama.
        let stem = syllable.cluster.trim_end_matches('്').trim_end_matches("്യ");
        let at = stem.len();
        if std::mem::take(&mut syllable.has_pre_base_subjoined) {
            syllable.cluster.insert_str(at, "്ര");
        }
    },
    ..PLAIN
};

static SINHALA: Script = Script {
    letters: &['අ'..='ෆ'],
    virama: '්',
    pre_base: "ෙ",
    signs: &["ෙ", "ාැෑිීුූෘෟ", "්", "ංඃ"],
    pairs: &[
        ['ෙ', 'ෙ', 'ෛ'],
        ['ෘ', 'ෘ', 'ෲ'],
        ['අ', 'ා', 'ආ'],
        ['අ', 'ැ', 'ඇ'],
        ['අ', 'ෑ', 'ඈ'],
        ['උ', 'ෟ', 'ඌ'],
        ['ඍ', 'ෘ', 'ඎ'],
        ['එ', '්', 'ඒ'],
        ['එ', 'ෙ', 'ඓ'],
        ['ඔ', '්', 'ඕ'],
        ['ඔ', 'ෟ', 'ඖ'],
    ],
    reph: "ර්\u{200D}",
    ..PLAIN
};

static KHMER: Script = Script {
    letters: &['ក'..='ឳ'],
    virama: '្',
    pre_base: "េែៃ",
    pre_base_subjoined: Some('រ'),
    signs: &["៌៉៊", "េែៃ", "ាិីឹឺុូួឿៀៅ", "ំ់៍៎៏័", "ះៈ៖"],
    pairs: &[['េ', 'ា', 'ោ'], ['េ', 'ី', 'ើ'], ['េ', 'ឿ', 'ឿ'], ['េ', 'ៀ', 'ៀ'], ['េ', 'ៅ', 'ៅ']],
    adjust: |syllable, _| {
        // One glyph is both a vowel, which only follows a bare cluster, and the colon.
        if let [_, .., last @ 'ៈ'] = syllable.signs.as_mut_slice() {
            *last = '៖';
        }
        // Under a sign above, a register shifter is drawn as the vowel u.
        let has = |signs: &str| syllable.signs.iter().any(|&sign| signs.contains(sign));
        if has("ិីឹឺ័") || (has("ា") && has("ំ")) {
            let shifter =
                if syllable.cluster.starts_with(['ស', 'ហ', 'អ']) { '៊' } else { '៉' };
            syllable.signs.iter_mut().filter(|sign| **sign == 'ុ').for_each(|sign| *sign = shifter);
        }
    },
    ..PLAIN
};

static MYANMAR: Script = Script {
    // The digits zero and seven are typed for the letters wa and ra, which look the same.
    letters: &['က'..='ဪ', 'ဿ'..='၀', '၇'..='၇', '၎'..='၎'],
    virama: '္',
    hides_repeats: true,
    pre_base: "ေြ",
    signs: &["ျ", "ြ", "ွ", "ှ", "ေ", "ိီဲ", "ုူ", "ါာ", "ံ", "့", "်", "း"],
    pairs: &[['စ', 'ျ', 'ဈ']],
    reph: "င်္",
    adjust: adjust_myanmar,
    ..PLAIN
};

fn adjust_myanmar(syllable: &mut Syllable, before: &mut String) {
    let is_digit = |character: char| ('၀'..='၉').contains(&character);
    let is_in_word = |character: char| ('က'..='ဿ').contains(&character);
    let has = |sign: char| syllable.signs.contains(&sign);
    let (has_aa, has_asat, has_signs) = (has('ာ') || has('ါ'), has('်'), !syllable.signs.is_empty());
    match syllable.cluster.as_str() {
        "၀" if has_signs => syllable.cluster = "ဝ".into(),
        "၇" if has_signs => syllable.cluster = "ရ".into(),
        "ဥ" if has_aa || has_asat => syllable.cluster = "ဉ".into(),
        _ => {}
    }
    // A zero that is no part of a number, before a letter.
    if syllable.cluster.starts_with(is_in_word)
        && before.strip_suffix('၀').is_some_and(|rest| !rest.ends_with(is_digit))
    {
        before.pop();
        before.push('ဝ');
    }
    // Asat belongs to the consonant, unless it was typed after aa.
    let asat = syllable.signs.iter().position(|&sign| sign == '်');
    if let Some(at) = asat.filter(|&at| !syllable.signs[..at].iter().any(|s| "ာါ".contains(*s)))
    {
        syllable.cluster.push(syllable.signs.remove(at));
    }
}
