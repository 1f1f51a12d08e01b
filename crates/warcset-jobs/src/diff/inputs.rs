//! Compares two outputs' rows of `inputs`.

use super::result::{Diff, Setting};
use serde_json::Map;
use std::collections::{BTreeMap, BTreeSet};
use warcset_tables::InputRow;

const MOST_LISTED: usize = 20;

#[derive(Default)]
pub(super) struct InputComparison {
    /// The first few that only A has, and those that only B has.
    unpaired: [Vec<String>; 2],
    settings: BTreeMap<[String; 3], Setting>,
}

impl InputComparison {
    /// Takes one input, as A has it and as B does.
    pub fn add(&mut self, sides: [Option<&InputRow>; 2]) {
        if let [Some(a), Some(b)] = sides {
            return self.compare(a, b);
        }
        for (names, input) in self.unpaired.iter_mut().zip(sides) {
            let input = input.filter(|_| names.len() < MOST_LISTED);
            names.extend(input.map(|input| input.warc_filename.to_string()));
        }
    }

    pub fn finish(self, rows: Diff) -> Diff {
        let [inputs_only_in_a, inputs_only_in_b] = self.unpaired;
        let settings = self.settings.into_values().collect();
        Diff { inputs_only_in_a, inputs_only_in_b, settings, ..rows }
    }

    fn compare(&mut self, a: &InputRow, b: &InputRow) {
        let [a, b] = [a, b].map(|input| {
            let mut facts: Map<_, _> = serde_json::from_str(&input.settings).unwrap_or_default();
            facts.insert("tool_version".into(), (*input.tool_version).into());
            facts.insert("schema_version".into(), input.schema_version.into());
            facts.insert("status".into(), (*input.status).into());
            facts
        });
        for name in BTreeSet::from_iter(a.keys().chain(b.keys())) {
            let [a, b] = [&a, &b].map(|facts| facts.get(name).cloned().unwrap_or_default());
            if a != b {
                let key = [name.clone(), a.to_string(), b.to_string()];
                let setting = Setting { name: name.clone(), a, b, inputs: 0 };
                self.settings.entry(key).or_insert(setting).inputs += 1;
            }
        }
    }
}
