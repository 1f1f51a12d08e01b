//! Any bytes as the block of a response.
#![no_main]

use warcset_fuzz::{PAYLOAD_LIMIT, payload};

libfuzzer_sys::fuzz_target!(|block: &[u8]| {
    assert!(payload(block).0.len() <= PAYLOAD_LIMIT);
});
