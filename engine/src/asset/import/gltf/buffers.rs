//! A document together with its bytes: buffers and views, each fetched when it is first needed.

use std::cell::OnceCell;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::Root;
use percent_encoding::percent_decode_str;

use super::document::{at, extension, size};
use super::meshopt::Compressed;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Fault, InvalidKind, Result, Within, invalid};
use crate::text::quoted;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(super) struct File<'a> {
    pub context: &'a Context<'a>,
    pub root: &'a Root,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// For each view, its decoded bytes if it is compressed.
    views: Vec<OnceCell<Option<Vec<u8>>>>,
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl<'a> File<'a> {
    pub fn new(context: &'a Context<'a>, root: &'a Root, binary: Option<&'a [u8]>) -> Self {
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        Self { context, root, binary, buffers, views: vec![OnceCell::new(); root.buffer_views.len()] }
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = at(&self.root.buffer_views, index, "buffer view")?;
        let read = || match cached(&self.views[index], || self.decompress(view))? {
            Some(decoded) => Ok(decoded.as_slice()),
            None => self.range(view.buffer.value(), size(view.byte_offset), size(view.byte_length)),
        };
        read().within(|| format!("buffer view {index}"))
    }

    fn decompress(&self, view: &gltf::json::buffer::View) -> Result<Option<Vec<u8>>> {
        for name in ["KHR_meshopt_compression", "EXT_meshopt_compression"] {
            if let Some(compressed) = extension::<Compressed>(&view.extensions, name)? {
                let bytes = self.range(compressed.buffer, compressed.byte_offset, compressed.byte_length);
                return bytes.and_then(|bytes| compressed.decode(self.context, bytes)).map(Some).within(|| name);
            }
        }
        Ok(None)
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let json = at(&self.root.buffers, buffer, "buffer")?;
        let bytes = self.buffer(buffer, json).within(|| format!("buffer {buffer}"))?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let has = bytes.len();
            Fault::invalid(
                InvalidKind::OutOfRange,
                format!("{length} bytes at {offset} are out of range: buffer {buffer} has {has}"),
            )
        })
    }

    fn buffer(&self, index: usize, json: &gltf::json::Buffer) -> Result<&[u8]> {
        let uri = json.uri.as_deref().filter(|uri| !uri.is_empty());
        let bytes = match (uri, self.binary) {
            (Some(uri), _) => {
                cached(&self.buffers[index], || if is_data(uri) { data_of(uri) } else { self.context.side_file(uri) })?
            }
            (None, Some(binary)) if index == 0 => binary,
            (None, _) => {
                invalid!(Schema, "its data is missing: it has no uri, and is not the binary chunk of a GLB file")
            }
        };
        let (length, found) = (size(json.byte_length), bytes.len());
        // Some exporters count padding that they do not write.
        if found.next_multiple_of(4) < length {
            let what = uri.filter(|uri| !is_data(uri)).map_or("its data".into(), quoted);
            invalid!(Truncated, "{what} is truncated: it has {found} bytes, but the byteLength is {length}");
        }
        Ok(bytes)
    }
}

pub(super) fn is_data(uri: &str) -> bool {
    uri.trim_start().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// What a data URI holds.
pub(super) fn data_of(uri: &str) -> Result<Vec<u8>> {
    let Some((media_type, data)) = uri.split_once(',') else { invalid!(Syntax, "its data URI has no comma") };
    if !media_type.to_ascii_lowercase().trim_end().ends_with("base64") {
        return Ok(percent_decode_str(data).collect());
    }
    // Some exporters write the URL-safe alphabet, percent escapes or line breaks.
    let respelt = || -> Vec<u8> {
        let standard = |byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        };
        percent_decode_str(data).filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect()
    };
    let decoded = BASE64.decode(data).or_else(|_| BASE64.decode(respelt()));
    decoded
        .map_err(|error| Fault::invalid(InvalidKind::Undecodable, format!("its data URI is not valid base64: {error}")))
}
