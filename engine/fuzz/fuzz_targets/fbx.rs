//! FBX, with a texture as the side file.

#![no_main]

// For text, the first line settles the format, whatever follows.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let heading: &[u8] = if input.starts_with(b"Kaydara FBX") { b"" } else { b"; FBX 7.4.0 project file\n" };
    throng_fuzz::load(&[heading, input].concat());
});
