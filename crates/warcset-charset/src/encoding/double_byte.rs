//! Whole bodies in the Encoding Standard's double-byte encodings.
//!
//! encoding_rs says what each pair of bytes is, once. After that it takes one lookup and no branch.

use super::{Output, standard};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16};
use std::{
    hint::select_unpredictable,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

const STRIDE: usize = 16;
/// More than the characters of a stride take.
const ROOM: usize = 2 * STRIDE;
const PIECE: usize = 1024;

/// For each pair, and for each ASCII byte: up to three bytes of UTF-8, and then their number.
/// 0 until it has been seen.
pub(super) struct DoubleBytes([AtomicU32; 1 << 16]);

impl DoubleBytes {
    pub fn of(encoding: &'static Encoding) -> Option<&'static Self> {
        static TABLES: [DoubleBytes; 6] =
            [const { DoubleBytes([const { AtomicU32::new(0) }; _]) }; _];
        let encodings = [BIG5, EUC_JP, EUC_KR, GB18030, GBK, SHIFT_JIS];
        Some(&TABLES[encodings.iter().position(|&known| known == encoding)?])
    }

    pub fn decode(&self, encoding: &'static Encoding, mut bytes: &[u8], output: &mut Output) {
        let mut buffer = [0; 3 * PIECE];
        while !bytes.is_empty() {
            let (mut read, written) =
                dispatch!(Level::new(), simd => self.write_known(simd, bytes, &mut buffer));
            output
                .text
                .push_str(simdutf8::basic::from_utf8(&buffer[..written]).unwrap_or_default());
            if read == 0 && !self.learn(encoding, bytes) {
                // Errors, and characters of other lengths. No character goes on past a byte below 30.
                let end = bytes.iter().skip(PIECE / 8).position(|&byte| byte < 0x30);
                read = end.map_or(bytes.len(), |end| PIECE / 8 + end + 1);
                standard::decode(encoding, &bytes[..read], output);
            }
            bytes = &bytes[read..];
        }
    }

    /// Says how many bytes were read and written.
    #[inline(always)]
    fn write_known<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        buffer: &mut [u8; 3 * PIECE],
    ) -> (usize, usize) {
        let (mut read, mut written) = (0, 0);
        while let Some(stride) = bytes[read..].first_chunk::<STRIDE>()
            && let Some(room) = buffer[written..].first_chunk_mut::<{ ROOM + 4 }>()
        {
            let (mut at, mut length) = (0, 0);
            // In a register, the leads give the next position sooner than the bytes would.
            let leads = u8x16::from_slice(simd, stride).simd_ge(0x80).to_bitmask() as usize;
            if leads == 0 {
                room[..STRIDE].copy_from_slice(stride);
                (at, length) = (STRIDE, STRIDE);
            } else {
                for _ in 0..STRIDE / 2 {
                    let [lead, trail] = [at, at + 1].map(|at| stride[at % STRIDE]);
                    let utf8 = self.entry(lead, trail).load(Relaxed);
                    if utf8 == 0 {
                        return (read + at, written + length);
                    }
                    room[length % ROOM..][..4].copy_from_slice(&utf8.to_le_bytes());
                    at += 1 + (leads >> at & 1);
                    length += (utf8 >> 24) as usize;
                }
            }
            (read, written) = (read + at, written + length);
        }
        (read, written)
    }

    #[inline(always)]
    fn entry(&self, lead: u8, trail: u8) -> &AtomicU32 {
        let pair = u16::from_be_bytes([lead, trail]);
        &self.0[usize::from(select_unpredictable(lead.is_ascii(), lead.into(), pair))]
    }

    /// Enters the character that `bytes` start with, if it is one that the table can hold.
    fn learn(&self, encoding: &'static Encoding, bytes: &[u8]) -> bool {
        let Some(stride) = bytes.first_chunk::<STRIDE>() else { return false };
        let sequence = &stride[..if stride[0].is_ascii() { 1 } else { 2 }];
        let text = encoding.decode_without_bom_handling_and_without_replacement(sequence);
        let Some(text) = text.filter(|text| text.len() < 4 && text.chars().count() == 1) else {
            return false;
        };
        let mut utf8 = [0, 0, 0, text.len() as u8];
        utf8[..text.len()].copy_from_slice(text.as_bytes());
        self.entry(stride[0], stride[1]).store(u32::from_le_bytes(utf8), Relaxed);
        true
    }
}
