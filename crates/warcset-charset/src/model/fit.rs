//! How well some words fit the best of the languages.

use super::{
    Cost, NAT, UNLIMITED,
    language::{Known, LANGUAGES, Language},
    ngrams,
    token::Word,
    weights::Weight,
};

/// This many characters settle a language. By judgement: two or three lines.
const SAMPLE: usize = 200;
/// This many show its script.
const FIRST_LETTERS: usize = 3;

/// The language that some words fit best.
pub(crate) struct Fit {
    pub language: &'static Language,
    pub nats_per_letter: f32,
}

impl Fit {
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Option<Self> {
        Self::within(words, None)
    }

    /// The same if it is plausible. Noise is given up on early.
    pub fn if_plausible(text: &str) -> Option<Self> {
        let words = words(text).filter(|word| !word.is_ascii());
        Self::within(words, Some(Weight::Plausible.cost())).filter(Self::is_plausible)
    }

    /// No language is followed far past `each` for a letter.
    fn within<'a>(words: impl Iterator<Item = &'a str>, each: Option<Cost>) -> Option<Self> {
        let (mut sample, mut letters) = (Vec::new(), 0);
        for text in words {
            let text = &text[..text.floor_char_boundary(SAMPLE)];
            let mut word = Word::default();
            word.read(text.chars(), false);
            sample.push((word, Known::default()));
            letters += 1 + text.chars().map(|c| if c < '\u{2E80}' { 1 } else { 2 }).sum::<usize>();
            if letters >= SAMPLE {
                break;
            }
        }
        let extra: Cost = sample.iter().map(|(word, _)| word.extra).sum();
        let rarest = || LANGUAGES.iter().map(|language| language.prior).max().unwrap_or(0);
        let bound = each.map(|each| each * letters as Cost - extra + rarest() + NAT);
        let (mut best, mut least) = (None, bound.unwrap_or(UNLIMITED));
        // The sooner the best is found, the sooner the others are given up on.
        let letters_of = || sample.iter().flat_map(|(word, _)| &word.letters).take(FIRST_LETTERS);
        let at_first = |language: &&Language| {
            language.prior + letters_of().map(|&it| language.character_cost(it)).sum::<Cost>()
        };
        let likeliest = LANGUAGES.iter().min_by_key(at_first);
        for language in likeliest.into_iter().chain(LANGUAGES.iter()) {
            let total = sample.iter_mut().try_fold(language.prior, |total, (word, known)| {
                (total < least)
                    .then(|| total + language.cost_of(&word.letters, least - total, known))
            });
            if let Some(total) = total.filter(|&total| total < least) {
                (best, least) = (Some(language), total);
            }
        }
        let language = best.filter(|_| letters > 0)?;
        let total = least - language.prior + extra;
        Some(Self { language, nats_per_letter: total as f32 / (letters as Cost * NAT) as f32 })
    }

    /// The fit of the words that hold a non-ASCII character.
    pub fn of_non_ascii(text: &str) -> Option<Self> {
        Self::of(words(text).filter(|word| !word.is_ascii()))
    }

    pub fn is_plausible(&self) -> bool {
        self.nats_per_letter <= Weight::Plausible.value()
    }
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic() && c != '\'')
        .filter(|word| !word.is_empty())
}

/// Whether some language uses this letter more than rarely.
pub(crate) fn is_common(character: char) -> bool {
    let is_known = |letter| ngrams::any_letter_cost(letter) < Weight::UnknownLetter.cost();
    character.to_lowercase().next().is_some_and(is_known)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(text: &str) -> Fit {
        Fit::of_non_ascii(text).unwrap()
    }

    #[test]
    fn brahmic_text_fits_its_language_far_better_than_its_reverse() {
        for (tag, text) in [
            ("hi", "हमारे शहर का पुस्तकालय हर दिन खुला रहता है।"),
            ("mr", "आमच्या शहरातील ग्रंथालय दररोज उघडे असते."),
            ("ne", "हाम्रो सहरको पुस्तकालय हरेक दिन खुला हुन्छ।"),
            ("bn", "আমাদের শহরের গ্রন্থাগার প্রতিদিন খোলা থাকে।"),
            ("as", "আমাৰ চহৰৰ পুথিভঁৰাল প্ৰতিদিনে খোলা থাকে।"),
            ("pa", "ਸਾਡੇ ਸ਼ਹਿਰ ਦੀ ਲਾਇਬ੍ਰੇਰੀ ਹਰ ਰੋਜ਼ ਖੁੱਲ੍ਹੀ ਰਹਿੰਦੀ ਹੈ।"),
            ("gu", "અમારા શહેરનું પુસ્તકાલય દરરોજ ખુલ્લું રહે છે."),
            ("or", "ଆମ ସହରର ପାଠାଗାର ପ୍ରତିଦିନ ଖୋଲା ରହେ।"),
            ("ta", "எங்கள் நகர நூலகம் தினமும் திறந்திருக்கும்."),
            ("te", "మా నగర గ్రంథాలయం ప్రతిరోజూ తెరిచి ఉంటుంది."),
            ("kn", "ನಮ್ಮ ನಗರದ ಗ್ರಂಥಾಲಯ ಪ್ರತಿದಿನ ತೆರೆದಿರುತ್ತದೆ."),
            ("ml", "ഞങ്ങളുടെ നഗരത്തിലെ വായനശാല എല്ലാ ദിവസവും തുറക്കും."),
            ("si", "අපේ නගරයේ පුස්තකාලය සෑම දිනකම විවෘතව ඇත."),
            ("lo", "ຫ້ອງສະໝຸດຂອງເມືອງເປີດທຸກມື້"),
            ("my", "ကျွန်ုပ်တို့မြို့၏ စာကြည့်တိုက်သည် နေ့တိုင်း ဖွင့်ပါသည်။"),
            ("km", "បណ្ណាល័យនៃទីក្រុងរបស់យើងបើករាល់ថ្ងៃ។"),
        ] {
            let (forward, reverse) = (fit(text), fit(&text.chars().rev().collect::<String>()));
            assert_eq!(forward.language.tag(), Some(tag));
            assert!(forward.nats_per_letter < 3.5, "{tag}: {}", forward.nats_per_letter);
            let gap = reverse.nats_per_letter - forward.nats_per_letter;
            assert!(gap > 1.0, "{tag}: {gap}");
        }
    }

    #[test]
    fn the_spellings_of_a_brahmic_word_have_the_same_letters() {
        let letters = |text: &str| {
            let mut word = Word::default();
            word.read(text.chars(), false);
            word.letters
        };
        for (one, other) in [
            ("ශ්\u{200D}රී", "ශ්රී"),
            ("ఆన్\u{200C}లైన్", "ఆన్లైన్"),
            ("រាល់\u{200B}ថ្ងៃ", "រាល់ថ្ងៃ"),
            ("সম\u{9DF}", "সম\u{9AF}\u{9BC}"),
            ("க\u{BC6}\u{BBE}டி", "க\u{BCA}டி"),
        ] {
            assert_eq!(letters(one), letters(other));
        }
    }
}
