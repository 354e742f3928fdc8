//! Why there is no sky.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;

use crate::text::escaped;

/// Why a file, a panorama or an atmosphere does not make a [`Sky`](super::Sky).
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SkyError {
    /// A Radiance `.hdr` file could not be loaded.
    #[error("{}: {cause}", .path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: HdrError,
    },
    /// A panorama is empty, or its texels do not fill its size.
    #[error("a sky needs width x height texels, at least 1, but has {count} for {width} x {height}")]
    #[non_exhaustive]
    PanoramaSize {
        /// The width that was given.
        width: u32,
        /// The height that was given.
        height: u32,
        /// How many texels there are.
        count: usize,
    },
    /// A texel of a panorama is negative or not finite.
    #[error("a sky needs finite radiance that is not negative, but column {column} of row {row} is {radiance}")]
    #[non_exhaustive]
    Radiance {
        /// The texel's column.
        column: usize,
        /// The texel's row, from the top.
        row: usize,
        /// The texel's value.
        radiance: Vec3,
    },
    /// An atmosphere's `sun_direction` is zero or not finite.
    #[error("a sky needs a finite sun_direction that is not zero, but has {0}")]
    SunDirection(Vec3),
    /// A field of an atmosphere is outside its range, which starts at 0.
    #[error("a sky needs {field} from 0 to {max}, but has {value}")]
    #[non_exhaustive]
    OutOfRange {
        /// The field's name.
        field: &'static str,
        /// Its value.
        value: f32,
        /// The largest value that it may have.
        max: f32,
    },
}

/// What is wrong with a Radiance `.hdr` file.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HdrError {
    /// The system could not open or read the file.
    #[error("cannot be read: {0}")]
    Unreadable(Arc<io::Error>),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file ends inside its header or its texels.
    #[error("the file ends too soon")]
    Truncated,
    /// The file is of another format.
    #[error("not a Radiance .hdr file, which starts with #?RADIANCE or #?RGBE")]
    Signature,
    /// The header is longer than this many bytes.
    #[error("the header is longer than {0} bytes")]
    LongHeader(u64),
    /// The picture is empty, or past the limit on its size.
    #[error("the picture is {} x {}, but must be from 1 x 1 to {} x {}", .size[0], .size[1], .limit[0], .limit[1])]
    #[non_exhaustive]
    Size {
        /// Its width and height.
        size: [u32; 2],
        /// The largest width and height.
        limit: [u32; 2],
    },
    /// The picture has a colour space or an order of rows that the decoder does not read.
    #[error("{}; save it as 32-bit_rle_rgbe, with the size given as '-Y <height> +X <width>'", escaped(&.0.to_string()))]
    Unsupported(Arc<dyn std::error::Error + Send + Sync>),
    /// The decoder found the size line or the run-length encoding to be wrong.
    #[error("the file is damaged: {}", escaped(&.0.to_string()))]
    Damaged(Arc<dyn std::error::Error + Send + Sync>),
}

impl From<io::Error> for HdrError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Unreadable(Arc::new(error)) }
    }
}
