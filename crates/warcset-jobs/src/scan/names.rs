//! Keeps a folder's names and archives one to one.

use crate::inputs::{Input, first_holdings};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use warcset_captures::Settings;
use warcset_store::{Error, Output, Result, output::Inventory};

/// Where more inputs share a base name, reading the row of each would cost their number squared.
const MOST_NAMESAKES: usize = 16;

fn readable_part(stem: &str) -> &str {
    stem.rsplit_once('-').map_or(stem, |parts| parts.0)
}

/// Gives each input that the output has under another name that name.
pub(super) fn adopt(inputs: &mut Vec<Input>, output: &Output, inventory: &Inventory) -> Result<()> {
    let own: HashSet<String> = inputs.iter().map(|input| Output::stem(&input.name)).collect();
    let mut namesakes: HashMap<&str, Vec<&String>> = HashMap::new();
    for stem in inventory.stems.iter().filter(|stem| !own.contains(*stem)) {
        namesakes.entry(readable_part(stem)).or_default().push(stem);
    }
    if namesakes.is_empty() {
        return Ok(());
    }
    inputs.par_iter_mut().try_for_each(|input| {
        let stem = Output::stem(&input.name);
        if inventory.has(&stem) {
            return Ok(());
        }
        let mut stems =
            Vec::from_iter(input.location.other_names().iter().map(|it| Output::stem(it)));
        stems.retain(|stem| inventory.has(stem) && !own.contains(stem));
        let few = namesakes.get(readable_part(&stem)).filter(|all| all.len() <= MOST_NAMESAKES);
        for stem in stems.iter().chain(few.into_iter().flatten().copied()) {
            if let Some(row) = output.input_row(stem)?
                && row.location.as_deref().is_some_and(|place| input.location.is_at(place))
            {
                input.name = row.warc_filename;
                break;
            }
        }
        Ok(())
    })?;
    inputs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(())
}

/// For an input whose name was scanned at another place: whether it starts as that archive did.
/// False if that cannot be told now. Another archive is refused.
pub(super) fn confirm(
    input: &Input,
    place: &str,
    output: &Output,
    settings: &Settings,
) -> Result<bool> {
    let Some(held) = output.holdings(&Output::stem(&input.name))? else { return Ok(false) };
    match first_holdings(input, settings) {
        Ok(opening) if opening.are_related_to(&held) => Ok(true),
        Ok(_) => Err(Error::Usage(format!(
            "{} has another archive named {}, from {place}; name {} by a longer path or under a \
             shorter --base, or first remove the other with `warcset prune --input`",
            output.location(),
            input.name,
            input.location.absolute(),
        ))),
        Err(_) => Ok(false),
    }
}
