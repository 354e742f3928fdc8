//! Loads a Radiance `.hdr` file with the `image` crate, within limits on its header and its size.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use image::codecs::hdr::HdrDecoder;
use image::{ImageDecoder, ImageError};

use super::error::HdrError;

const MAX_SIZE: [u32; 2] = [16384, 8192];
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub(super) struct Picture {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue for each texel, row by row from the top.
    channels: Vec<f32>,
}

impl Picture {
    pub fn radiance(&self, index: usize) -> Vec3 {
        Vec3::from_slice(&self.channels[3 * index..])
    }
}

pub(super) fn read(path: &Path) -> Result<Picture, HdrError> {
    let mut input = BufReader::new(File::open(path)?);
    let header = read_header(&mut input)?;
    // The strict decoder refuses the signature `#?RGBE`, which many programs write.
    let decoder = HdrDecoder::new_nonstrict(header.as_slice().chain(input)).map_err(decoder_error)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_SIZE[0]).contains(&width) || !(1..=MAX_SIZE[1]).contains(&height) {
        return Err(HdrError::Size { size: [width, height], limit: MAX_SIZE });
    }
    // Zeroed pages cost nothing until they are written, so a file that is cut short takes only what its rows need.
    let mut channels = vec![0.0; 3 * width as usize * height as usize];
    // Where overflow is checked, a long chain of repeat markers makes the decoder panic.
    catch_unwind(AssertUnwindSafe(|| decoder.read_image(bytemuck::cast_slice_mut(&mut channels))))
        .map_err(|_| HdrError::Damaged(Arc::from(Box::from("its decoder failed"))))?
        .map_err(decoder_error)?;
    Ok(Picture { width: width as usize, height: height as usize, channels })
}

/// Takes the header from `input`, up to and including the size line that follows its blank line, with LF line ends. The
/// decoder sets no limit on a header, and does not take CR LF.
fn read_header(input: &mut impl BufRead) -> Result<Vec<u8>, HdrError> {
    match input.fill_buf()? {
        [] => return Err(HdrError::Empty),
        [b'#'] | [b'#', b'?', ..] => {}
        _ => return Err(HdrError::Signature),
    }
    let mut input = input.take(MAX_HEADER_BYTES);
    let mut header = Vec::new();
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            return Err(if input.limit() == 0 { HdrError::LongHeader(MAX_HEADER_BYTES) } else { HdrError::Truncated });
        }
        let is_size_line = header.ends_with(b"\n\n");
        header.extend(line.trim_ascii());
        header.push(b'\n');
        if is_size_line {
            return Ok(header);
        }
    }
}

fn decoder_error(error: ImageError) -> HdrError {
    match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Unsupported(error) => HdrError::Unsupported(Arc::new(error)),
        error => HdrError::Damaged(Arc::new(error)),
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Sky, SkyError};
    use super::*;

    const HEADER: &[u8] = b"#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n";
    const RUNS: &[u8] = &[2, 2, 0, 8, 136, 128, 2, 64, 64, 134, 64, 136, 32, 136, 129];
    const TEXEL: [u8; 4] = [128, 64, 32, 129];

    fn valid_files() -> [Vec<u8>; 3] {
        let repeats = [b"#?RGBE\r\n\r\n-Y 1 +X 8\r\n".as_slice(), &TEXEL, &[1, 1, 1, 7]].concat();
        [[HEADER, RUNS].concat(), [HEADER, &TEXEL.repeat(8)].concat(), repeats]
    }

    fn with_file<T>(bytes: &[u8], act: impl Fn(&Path) -> T) -> T {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("dusk.hdr");
        std::fs::write(&path, bytes).unwrap();
        act(&path)
    }

    fn message(bytes: &[u8]) -> String {
        with_file(bytes, |path| Sky::load(path).unwrap_err().to_string())
    }

    #[test]
    fn every_kind_of_row_is_read() {
        for file in valid_files() {
            let picture = with_file(&file, read).unwrap();
            assert_eq!((picture.width, picture.height), (8, 1));
            assert!((0..8).all(|at| picture.radiance(at) == Vec3::new(1.0, 0.5, 0.25)));
        }
        assert_eq!(with_file(&valid_files()[0], |path| Sky::load(path).unwrap().size()), 256);
    }

    #[test]
    fn a_file_cut_anywhere_says_so() {
        for file in valid_files() {
            for len in 1..file.len() {
                assert!(message(&file[..len]).ends_with("dusk.hdr: the file ends too soon"), "{len} bytes");
            }
        }
    }

    #[test]
    fn no_changed_byte_causes_a_panic() {
        for file in valid_files() {
            for (at, byte) in (0..file.len()).flat_map(|at| [0, 1, b'9', 128, 255].map(|byte| (at, byte))) {
                let changed = [&file[..at], &[byte], &file[at + 1..]].concat();
                assert!(with_file(&changed, read).ok().is_none_or(|picture| picture.radiance(0).is_finite()));
            }
        }
    }

    #[test]
    fn each_defect_has_its_cause_and_its_message() {
        let cause = |bytes: &[u8], words: &str| {
            let error = with_file(bytes, |path| Sky::load(path).unwrap_err());
            assert!(error.to_string().contains(words), "{error}");
            let SkyError::File { cause, .. } = error else { panic!("{error:?}") };
            cause
        };
        assert!(matches!(cause(b"", "is empty"), HdrError::Empty));
        assert!(matches!(cause(b"\x89PNG", "not a Radiance"), HdrError::Signature));
        assert!(matches!(cause(&b"#?".repeat(1 << 20), "header is longer"), HdrError::LongHeader(_)));
        let xyz = b"#?RGBE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 8\n";
        assert!(matches!(cause(xyz, "32-bit_rle_xyze"), HdrError::Unsupported(_)));
        assert!(matches!(cause(b"#?RGBE\n\n+X 8 -Y 1\n", "+X -Y"), HdrError::Unsupported(_)));
        assert!(matches!(cause(b"#?RGBE\n\n-Y 99999 +X 99999\n", "is 99999 x 99999"), HdrError::Size { .. }));
        assert!(matches!(cause(b"#?RGBE\n\n-Y 0 +X 8\n", "is 8 x 0"), HdrError::Size { size: [8, 0], .. }));
        assert!(matches!(cause(b"#?RGBE\n\n-Y 8192 +X 16384\n", "ends too soon"), HdrError::Truncated));
        let long_run = [HEADER, &[2, 2, 0, 8, 137, 0]].concat();
        assert!(matches!(cause(&long_run, "got 9, expected 8"), HdrError::Damaged(_)));
        let endless_repeats = [HEADER, &TEXEL, &[1, 1, 1, 0].repeat(7), &[1, 1, 1, 1]].concat();
        assert!(matches!(cause(&endless_repeats, "is damaged"), HdrError::Damaged(_)));
        let missing = with_file(b"", |path| Sky::load(path.with_file_name("absent.hdr")).unwrap_err().to_string());
        assert!(missing.contains("absent.hdr: cannot be read"));
    }
}
