//! OBJ, with an MTL file as the side file.

#![no_main]

// The first line settles the format, whatever follows.
libfuzzer_sys::fuzz_target!(|input: &[u8]| throng_fuzz::load(&[b"mtllib side.mtl\n", input].concat()));
