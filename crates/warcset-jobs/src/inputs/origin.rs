//! What an input's first captures tell of its identity, before it is read whole.

use crate::inputs::Input;
use std::fmt;
use twox_hash::XxHash3_64;
use warcset_captures::{
    Settings,
    read::{Captures, Item, Keep},
};
use warcset_store::{
    Error, Result,
    identity::{Holdings, key_of},
};
use warcset_tables::RecordRow;

/// So many captures tell an archive from another of its name before it is read. A judgement.
const OPENING_CAPTURES: usize = 64;

/// The first few captures of an archive. A fault is an [`Error::Read`].
pub(crate) fn first_holdings(input: &Input, settings: &Settings) -> Result<Holdings> {
    Holdings::of(opening(input, settings)?.take(OPENING_CAPTURES))
}

fn opening(
    input: &Input,
    settings: &Settings,
) -> Result<impl Iterator<Item = Result<RecordRow>> + use<>> {
    let archive = input.open(settings).map_err(Error::read(&input.name))?;
    Ok(Captures::new(&archive, &input.name, settings, Keep::Nothing).filter_map(
        |item| match item {
            Ok(Item::Capture(capture)) => Some(Ok(capture.into_row())),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        },
    ))
}

/// An input's identity in brief, for a folder that has no `records` to go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    place: u64,
    /// The key of the first capture, or 0.
    first: u64,
    /// How many captures it had.
    pub captures: u64,
}

impl Origin {
    /// Reads the input's first capture, and leaves the count at 0.
    pub fn of(input: &Input, settings: &Settings) -> Result<Self> {
        let first = opening(input, settings)?.next().transpose()?;
        let first = first.map_or(0, |row| key_of(&row));
        Ok(Self { place: Self::place_of(input), first, captures: 0 })
    }

    fn place_of(input: &Input) -> u64 {
        XxHash3_64::oneshot_with_seed(0, input.location.place().as_bytes())
    }

    /// Whether the input lies where this did.
    pub fn is_at(&self, input: &Input) -> bool {
        self.place == Self::place_of(input)
    }

    /// Whether the two start with the same capture.
    pub(crate) fn starts_as(&self, other: &Self) -> bool {
        self.first == other.first
    }

    /// Reads what [`Display`](fmt::Display) wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split('.').map(|digits| u64::from_str_radix(digits, 16).ok());
        Some(Self { place: numbers.next()??, first: numbers.next()??, captures: numbers.next()?? })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}.{:x}.{:x}", self.place, self.first, self.captures)
    }
}
