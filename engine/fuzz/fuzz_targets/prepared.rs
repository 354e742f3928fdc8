//! A prepared file. Its header is made right again, or the checksum would stop every mutation.

#![no_main]

const HEADER_BYTES: usize = 32;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((header, body)) = input.split_first_chunk::<HEADER_BYTES>() else { return };
    let first_length = u64::from_le_bytes(header.as_chunks().0[2]).min(body.len() as u64);
    let second_length = body.len() as u64 - first_length;
    let checked = [&1u32.to_le_bytes()[..], &first_length.to_le_bytes(), &second_length.to_le_bytes(), body].concat();
    throng_fuzz::unpack(&[b"\x89THRONG\n", &crc32fast::hash(&checked).to_le_bytes()[..], &checked].concat());
});
