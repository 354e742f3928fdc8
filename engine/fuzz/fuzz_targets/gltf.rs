//! glTF and GLB, with their images and compressed data.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"{") || input.starts_with(b"glTF") {
        throng_fuzz::load(input);
    }
});
