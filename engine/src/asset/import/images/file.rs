//! Loads a picture file by itself, outside any model.

use std::io;
use std::path::Path;

use super::codec;
use crate::asset::import::error::Fault;
use crate::model::Image;

/// Why a picture file did not load. The message does not name the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageFileError {
    /// The file system refused.
    #[error("{0}")]
    Unreadable(io::ErrorKind),
    /// It is a folder or a device, or has more bytes than any picture within the limit.
    #[error("it is not a file, or is too large for a picture")]
    NotAPictureFile,
    /// It has too many pixels.
    #[error("it is {width} x {height}, and the limit is {limit} a side")]
    TooLarge {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
        /// For either side.
        limit: u32,
    },
    /// The decoder refused the file, for this reason.
    #[error("{0}")]
    Undecodable(String),
}

/// Loads a picture of at most `limit` pixels a side.
pub(crate) fn load(path: &Path, limit: u32) -> Result<Image, ImageFileError> {
    let unreadable = |error: io::Error| ImageFileError::Unreadable(error.kind());
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > 8 * u64::from(limit).pow(2) {
        return Err(ImageFileError::NotAPictureFile);
    }
    let bytes = std::fs::read(path).map_err(unreadable)?;
    let (width, height) = codec::size(&bytes).map_err(undecodable)?;
    if width.max(height) > limit {
        return Err(ImageFileError::TooLarge { width, height, limit });
    }
    codec::decode(path.to_string_lossy().into_owned(), &bytes).map_err(undecodable)
}

fn undecodable(fault: Fault) -> ImageFileError {
    ImageFileError::Undecodable(fault.into_warning().unwrap_or_else(|_| "it is too large".to_owned()))
}
