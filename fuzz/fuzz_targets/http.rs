//! Any bytes as the block of a response.
#![no_main]

use warcset_fuzz::{PAYLOAD_LIMIT, served};

libfuzzer_sys::fuzz_target!(|block: &[u8]| {
    assert!(served(block).0.len() <= PAYLOAD_LIMIT);
});
