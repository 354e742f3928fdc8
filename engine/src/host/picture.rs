//! A picture on the host.

use std::io;
use std::path::Path;

use image::ImageEncoder;
use image::codecs::png::PngEncoder;

/// Pixels of 8-bit sRGB with alpha, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// In pixels.
    pub size: [u32; 2],
    /// Four bytes a pixel.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// Writes a PNG file. An error names the file.
    pub fn save_png(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let (path, [width, height], mut png) = (path.as_ref(), self.size, Vec::new());
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        if self.rgba.len() as u64 != 4 * u64::from(width) * u64::from(height) {
            return Err(named(io::Error::other("the picture's size does not match its pixels")));
        }
        let encoded = PngEncoder::new(&mut png).write_image(&self.rgba, width, height, image::ExtendedColorType::Rgba8);
        encoded.map_err(io::Error::other).and_then(|()| std::fs::write(path, png)).map_err(named)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.size[0], self.size[1])
    }
}
