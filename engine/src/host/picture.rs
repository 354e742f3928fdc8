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
    /// The contents of a PNG file.
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let [width, height] = self.size;
        if self.rgba.len() as u64 != 4 * u64::from(width) * u64::from(height) {
            return Err(io::Error::other("the picture's size does not match its pixels"));
        }
        let mut png = Vec::new();
        let encoded = PngEncoder::new(&mut png).write_image(&self.rgba, width, height, image::ExtendedColorType::Rgba8);
        encoded.map_err(io::Error::other)?;
        Ok(png)
    }

    /// Writes a PNG file. An error names the file.
    pub fn save_png(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let saved = self.to_png().and_then(|png| std::fs::write(path, png));
        saved.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.size[0], self.size[1])
    }
}
