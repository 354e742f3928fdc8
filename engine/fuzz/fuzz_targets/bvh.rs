//! BVH, and with it the recognition of formats and encodings.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| throng_fuzz::load(input));
