//! The ZIP members that a later one of the same name hides. Appending to a ZIP file makes them, and
//! the `zip` crate lists only the last of each name. The layouts are those of APPNOTE 4.3.

use crate::bytes::source::{Source, Window};
use std::{collections::HashSet, io, sync::Arc};

const DIRECTORY_HEADER: usize = 46;
const LOCAL_HEADER: usize = 30;
const ZIP64_FIELD: u64 = 1;

pub(crate) struct Twin {
    pub name: String,
    pub method: u16,
    pub start: u64,
    pub size: u64,
    pub crc: u32,
}

/// Where a ZIP file's directory is, and which of its headers are known.
pub(crate) struct Directory {
    pub start: u64,
    /// The bytes before the ZIP file proper, which its offsets leave out.
    pub prefix: u64,
    pub listed: HashSet<u64>,
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub(crate) fn find(source: &Arc<dyn Source>, directory: &Directory) -> io::Result<Vec<Twin>> {
    let (mut window, mut twins, mut at) =
        (Window::new(source.clone()), Vec::new(), directory.start);
    while at < source.size() {
        let header = window.exactly(at, DIRECTORY_HEADER)?.to_vec();
        if header.len() < DIRECTORY_HEADER || !header.starts_with(b"PK\x01\x02") {
            break;
        }
        let [name, extra, comment] = [28, 30, 32].map(|at| number(&header[at..at + 2]));
        let is_listed = directory.listed.contains(&at);
        let rest = at + DIRECTORY_HEADER as u64;
        at = rest + name + extra + comment;
        if is_listed {
            continue;
        }
        let name_text = String::from_utf8_lossy(window.exactly(rest, name as usize)?).into_owned();
        let mut wide = zip64_numbers(window.exactly(rest + name, extra as usize)?).into_iter();
        let [_, size, offset] = [24, 20, 42].map(|at| match number(&header[at..at + 4]) {
            0xFFFF_FFFF => wide.next().unwrap_or(u64::MAX),
            narrow => narrow,
        });
        let local = offset.saturating_add(directory.prefix).min(source.size());
        let mut lengths = [0; 4];
        let after = local + LOCAL_HEADER as u64;
        if after <= source.size() {
            source.read_exact_at(&mut lengths, after - 4)?;
        }
        twins.push(Twin {
            name: name_text,
            method: number(&header[10..12]) as u16,
            start: after + number(&lengths[..2]) + number(&lengths[2..]),
            size,
            crc: number(&header[16..20]) as u32,
        });
    }
    Ok(twins)
}

/// The numbers that did not fit their header's fields, in the order of those.
fn zip64_numbers(mut extra: &[u8]) -> Vec<u64> {
    while let Some((head, rest)) = extra.split_at_checked(4) {
        let (data, rest) = rest.split_at(rest.len().min(number(&head[2..]) as usize));
        if number(&head[..2]) == ZIP64_FIELD {
            return data.chunks_exact(8).map(number).collect();
        }
        extra = rest;
    }
    Vec::new()
}
