//! The one call that libdeflate's safe bindings lack: inflating a member of unknown length.
#![allow(unsafe_code)]

use libdeflate_sys as sys;
use std::{cell::RefCell, ptr::NonNull};

struct Decompressor(NonNull<sys::libdeflate_decompressor>);

impl Drop for Decompressor {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `libdeflate_alloc_decompressor` and is freed once.
        unsafe { sys::libdeflate_free_decompressor(self.0.as_ptr()) }
    }
}

thread_local! {
    // SAFETY: the allocator has no preconditions, and a null result becomes `None`.
    static DECOMPRESSOR: RefCell<Option<Decompressor>> =
        RefCell::new(NonNull::new(unsafe { sys::libdeflate_alloc_decompressor() }).map(Decompressor));
}

/// Why a member was not inflated.
#[derive(PartialEq)]
pub(crate) enum Refusal {
    /// The member is corrupt, or `input` ends before it does.
    BadData,
    /// It inflates to more than `room` bytes.
    TooLarge,
}

/// Appends the first gzip member of `input` to `output`, and returns its compressed length.
pub(crate) fn inflate(input: &[u8], output: &mut Vec<u8>, room: usize) -> Result<usize, Refusal> {
    if output.capacity() - output.len() < room {
        // `reserve` would copy the whole old allocation, most of which was never touched.
        let mut larger = Vec::with_capacity(2 * output.len() + room + room / 8);
        larger.extend_from_slice(output);
        *output = larger;
    }
    DECOMPRESSOR.with_borrow_mut(|decompressor| {
        let decompressor = decompressor.as_mut().ok_or(Refusal::TooLarge)?;
        let (mut read, mut written) = (0, 0);
        // SAFETY: `input` is readable for its length, and `room` bytes are reserved for writing.
        let result = unsafe {
            sys::libdeflate_gzip_decompress_ex(
                decompressor.0.as_ptr(),
                input.as_ptr().cast(),
                input.len(),
                output.spare_capacity_mut().as_mut_ptr().cast(),
                room,
                &mut read,
                &mut written,
            )
        };
        match result {
            sys::libdeflate_result_LIBDEFLATE_SUCCESS => {
                // SAFETY: on success libdeflate has initialised `written <= room` bytes.
                unsafe { output.set_len(output.len() + written) };
                Ok(read)
            }
            sys::libdeflate_result_LIBDEFLATE_INSUFFICIENT_SPACE => Err(Refusal::TooLarge),
            _ => Err(Refusal::BadData),
        }
    })
}
