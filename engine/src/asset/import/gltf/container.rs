//! The chunks of a GLB file. The `gltf` crate's reader overflows on a short length and refuses unknown chunks.

use crate::asset::import::error::{Fault, InvalidKind, Result, invalid};

const HEADER_BYTES: usize = 12;

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

/// The JSON chunk, and the binary chunk if there is one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let (Some(version), Some(length)) = (word(bytes, 4), word(bytes, 8)) else {
        invalid!(Truncated, "the file is truncated: it ends inside the GLB header");
    };
    if version != 2 {
        return Err(super::document::wrong_version(&format!("{version}.0")));
    }
    if length > bytes.len() {
        invalid!(
            Truncated,
            "the file is truncated: its GLB header gives {length} bytes, but there are {}",
            bytes.len()
        );
    }
    let mut json = None;
    let mut binary = None;
    let mut offset = HEADER_BYTES;
    while offset < length && (json.is_none() || binary.is_none()) {
        let Some(header) = bytes.get(offset..offset + 8) else { break };
        let size = word(header, 0).unwrap_or_default();
        let Some(content) = bytes[offset + 8..].get(..size) else {
            invalid!(
                Truncated,
                "the file is truncated or damaged: the GLB chunk of {size} bytes at {offset} runs past its end"
            );
        };
        match &header[4..] {
            b"JSON" => json = json.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        offset += 8 + size;
    }
    Ok((json.ok_or_else(|| Fault::invalid(InvalidKind::Schema, "the GLB file has no JSON chunk"))?, binary))
}
