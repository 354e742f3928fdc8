//! The frame of a prepared file, and of an entry of the cache: a header, and two sections.
//!
//! | Bytes | Holds, in little-endian order |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 4 | The CRC-32 of all that follows it |
//! | 4 | The version of the format |
//! | 8, 8 | The lengths of the sections |
//!
//! The first section is the whole model, and the second only what was made from it. So a later version that draws from other
//! data can still open the file, by preparing its model again.

/// As in PNG, a transfer that drops the top bit or changes line ends spoils it.
pub(crate) const MAGIC: &[u8; 8] = b"\x89THRONG\n";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;
/// Where the bytes start that the checksum covers.
const CHECKED_FROM: usize = 12;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum ContainerError {
    #[error("the prepared model is truncated: it has {found} bytes of {expected}; copy or prepare it again")]
    Truncated { found: usize, expected: u64 },
    #[error("the prepared model is damaged: its checksum does not match; copy or prepare it again")]
    Damaged,
    #[error(
        "the prepared model is of version {0}, and this Throng reads version {VERSION}; upgrade, or prepare it again"
    )]
    Version(u32),
}

/// Snapshots use the same frame, with a signature and a version of their own.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub magic: &'static [u8; 8],
    pub version: u32,
}

const PREPARED: Format = Format { magic: MAGIC, version: VERSION };

pub(crate) fn write(sections: [&[u8]; 2]) -> Vec<u8> {
    write_as(PREPARED, sections)
}

pub(crate) fn read(bytes: &[u8]) -> Result<[&[u8]; 2], ContainerError> {
    read_as(PREPARED, bytes)
}

pub(crate) fn write_as(format: Format, sections: [&[u8]; 2]) -> Vec<u8> {
    let [first_length, second_length] = sections.map(|section| (section.len() as u64).to_le_bytes());
    let mut bytes = [
        format.magic,
        &[0; 4][..],
        &format.version.to_le_bytes(),
        &first_length,
        &second_length,
        sections[0],
        sections[1],
    ]
    .concat();
    let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
    bytes[MAGIC.len()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub(crate) fn read_as(format: Format, bytes: &[u8]) -> Result<[&[u8]; 2], ContainerError> {
    let truncated = |expected| ContainerError::Truncated { found: bytes.len(), expected };
    let (header, body) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(truncated(HEADER_BYTES as u64))?;
    let (words, longs) = (header.as_chunks::<4>().0, header.as_chunks::<8>().0);
    let [checksum, version] = [words[2], words[3]].map(u32::from_le_bytes);
    let [first_length, second_length] = [longs[2], longs[3]].map(u64::from_le_bytes);
    let length = first_length.saturating_add(second_length);
    if length > body.len() as u64 {
        return Err(truncated(length.saturating_add(HEADER_BYTES as u64)));
    }
    if !header.starts_with(format.magic)
        || length < body.len() as u64
        || crc32fast::hash(&bytes[CHECKED_FROM..]) != checksum
    {
        return Err(ContainerError::Damaged);
    }
    if version != format.version {
        return Err(ContainerError::Version(version));
    }
    Ok(body.split_at(first_length as usize).into())
}
