//! What a repair did, and how sure it is.

pub(super) const SPLIT_MIXED: &str = "split-mixed";

#[derive(Clone)]
pub(crate) struct Steps {
    /// Each once, in the order of first use.
    pub names: Vec<String>,
    /// The probability that they all make the text better.
    pub confidence: f32,
}

impl Default for Steps {
    fn default() -> Self {
        Self { names: Vec::new(), confidence: 1.0 }
    }
}

impl Steps {
    /// Steps that the bytes' structure leaves no doubt of.
    pub(super) fn sure<const N: usize>(names: [&str; N]) -> Self {
        Self { names: names.map(String::from).into(), confidence: 1.0 }
    }

    pub(super) fn add(
        &mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
        confidence: f32,
    ) {
        self.confidence *= confidence;
        for name in names {
            if !self.has(name.as_ref()) {
                self.names.push(name.as_ref().into());
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }
}
