//! Saying which settings a run has taken from its folder.

use crate::terminal;
use serde_json::Value;
use std::io::{self, Write};
use warcset_jobs::inputs::Memory;

/// The flags by which what is `in_force` differs from what was `given`.
pub fn flags(in_force: &Memory, given: &Memory) -> Vec<String> {
    let json = |memory: &Memory| serde_json::to_value(&memory.settings).unwrap_or_default();
    let (all, own) = (json(in_force), json(given));
    let flag = |(key, value): (&String, &Value)| {
        let flag = format!("--{}", key.replace('_', "-"));
        match (&**key, value) {
            ("overrides", _) if in_force.settings.overrides.file().is_empty() => flag,
            ("overrides", _) => format!("{flag}={}", in_force.settings.overrides.file()),
            ("payload_limit", _) => format!("{flag}={}", in_force.settings.payload_limit >> 20),
            (_, Value::Array(all)) => {
                format!("{flag}={}", Vec::from_iter(all.iter().filter_map(Value::as_str)).join(","))
            }
            (_, Value::String(text)) => format!("{flag}={text}"),
            _ => flag,
        }
    };
    let kept = all.as_object().into_iter().flatten().filter(|(key, value)| own[key] != **value);
    let base = in_force.base.as_ref().filter(|_| given.base.is_none());
    base.map(|base| format!("--base={base}")).into_iter().chain(kept.map(flag)).collect()
}

pub fn print(out: &mut impl Write, flags: &[String]) -> io::Result<()> {
    match flags {
        [] => Ok(()),
        _ => writeln!(out, "Kept the folder's {}.", terminal::line(&flags.join(" "))),
    }
}
