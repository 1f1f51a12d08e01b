//! No changed bit passes unnoticed.

use std::{fs::File, io, os::unix::fs::FileExt};
use warcset_tables::{Footer, TextRow, Writer};

/// A file of texts that hardly compress.
fn file(rows: u64) -> File {
    let mut writer = Writer::new(tempfile::tempfile().unwrap()).unwrap();
    for number in 0..rows {
        let mut row = TextRow::default();
        let word = |at: u64| (number * 4 + at).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes();
        row.text = String::from_iter((0..4).map(|at| format!("{:x}", word(at)))).into();
        writer.push(row).unwrap();
    }
    writer.finish().unwrap()
}

fn flip(file: &File, at: u64, bit: u64) {
    let mut byte = [0];
    file.read_exact_at(&mut byte, at).unwrap();
    file.write_all_at(&[byte[0] ^ 1 << bit], at).unwrap();
}

fn read(file: &File) -> io::Result<Vec<TextRow>> {
    Footer::read(file.try_clone()?)?.rows()?.collect()
}

fn verify(file: &File) -> io::Result<()> {
    Footer::read(file.try_clone()?)?.verify::<TextRow>()
}

#[test]
fn every_bit_of_a_small_file_is_covered() {
    let file = file(2);
    for bit in 0..8 * file.metadata().unwrap().len() {
        flip(&file, bit / 8, bit % 8);
        assert!(read(&file).is_err(), "bit {bit}");
        flip(&file, bit / 8, bit % 8);
    }
    assert_eq!(read(&file).unwrap().len(), 2);
}

#[test]
fn every_block_of_a_large_file_is_covered() {
    let file = file(20_000);
    let size = file.metadata().unwrap().len();
    assert!(size > 512 << 10, "{size}");
    for at in (0..size).step_by(100_003) {
        flip(&file, at, at % 8);
        assert!(verify(&file).is_err() && read(&file).is_err(), "byte {at}");
        flip(&file, at, at % 8);
    }
    verify(&file).unwrap();
    assert_eq!(read(&file).unwrap().len(), 20_000);
}
