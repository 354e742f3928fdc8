//! Reads Radiance pictures (Ward 1991, "Real Pixels").

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use glam::Vec3;

const MOST_COLUMNS: usize = 16384;
const MOST_ROWS: usize = 8192;
const MOST_HEADER_BYTES: u64 = 1 << 20;

type Rgbe = [u8; 4];

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("the file ends too soon")]
    Truncated,
    #[error("not a Radiance .hdr file, which starts with #?RADIANCE or #?RGBE")]
    Signature,
    #[error("the header is longer than {MOST_HEADER_BYTES} bytes")]
    LongHeader,
    #[error("the format is {0:.40}; save it as 32-bit_rle_rgbe")]
    Format(String),
    #[error("the size is given as '{0:.40}', but must be '-Y <height> +X <width>'")]
    Layout(String),
    #[error("the picture is {0} x {1}, but must be from 1 x 1 to {MOST_COLUMNS} x {MOST_ROWS}")]
    Size(usize, usize),
    #[error("the runs of row {0} do not add up to the picture's width")]
    Runs(usize),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Unreadable(error) }
    }
}

pub(super) struct Picture {
    pub width: usize,
    pub height: usize,
    texels: Vec<Rgbe>,
}

impl Picture {
    pub fn radiance(&self, index: usize) -> Vec3 {
        let [red, green, blue, exponent] = self.texels[index];
        // 2^(exponent - 136), or zero where that is not a normal number.
        let step = f32::from_bits(u32::from(exponent.saturating_sub(9)) << 23);
        Vec3::from_array([red, green, blue].map(f32::from)) * step
    }
}

pub(super) fn read(path: &Path) -> Result<Picture, Fault> {
    let mut input = BufReader::new(File::open(path)?);
    let (width, height) = read_header(&mut input)?;
    // Memory grows with the rows that are there, not with those that the header promises.
    let mut texels = Vec::new();
    for row in 0..height {
        texels.resize((row + 1) * width, [0; 4]);
        if !read_row(&mut input, &mut texels[row * width..])? {
            return Err(Fault::Runs(row));
        }
    }
    Ok(Picture { width, height, texels })
}

/// The width and the height.
fn read_header(input: &mut impl BufRead) -> Result<(usize, usize), Fault> {
    match input.fill_buf()? {
        [] => return Err(Fault::Empty),
        [b'#'] | [b'#', b'?', ..] => {}
        _ => return Err(Fault::Signature),
    }
    let mut header = input.take(MOST_HEADER_BYTES);
    loop {
        let line = read_line(&mut header)?;
        if line.is_empty() {
            return parse_size(&read_line(&mut header)?);
        }
        if let Some(format) = line.strip_prefix("FORMAT=").filter(|format| format.trim() != "32-bit_rle_rgbe") {
            return Err(Fault::Format(format.to_owned()));
        }
    }
}

fn read_line(header: &mut io::Take<impl BufRead>) -> Result<String, Fault> {
    let mut line = Vec::new();
    header.read_until(b'\n', &mut line)?;
    match line.last() {
        Some(b'\n') => Ok(String::from_utf8_lossy(&line).trim().to_owned()),
        _ if header.limit() == 0 => Err(Fault::LongHeader),
        _ => Err(Fault::Truncated),
    }
}

fn parse_size(line: &str) -> Result<(usize, usize), Fault> {
    let size = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["-Y", height, "+X", width] => width.parse().ok().zip(height.parse().ok()),
        _ => None,
    };
    match size.ok_or_else(|| Fault::Layout(line.to_owned()))? {
        size @ (1..=MOST_COLUMNS, 1..=MOST_ROWS) => Ok(size),
        (width, height) => Err(Fault::Size(width, height)),
    }
}

fn read_bytes<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

/// Whether the row's runs fit it, as for the two readers below.
fn read_row(input: &mut impl Read, row: &mut [Rgbe]) -> io::Result<bool> {
    match read_bytes(input)? {
        [2, 2, high @ ..128, low] => {
            Ok(usize::from(u16::from_be_bytes([high, low])) == row.len() && read_channels(input, row)?)
        }
        first => read_texels(&mut first.as_slice().chain(input), row),
    }
}

/// One channel after another, in runs of one byte repeated or of bytes as they are.
fn read_channels(input: &mut impl Read, row: &mut [Rgbe]) -> io::Result<bool> {
    let mut bytes = [0; 128];
    for channel in 0..4 {
        let mut at = 0;
        while at < row.len() {
            let [code] = read_bytes(input)?;
            let count = usize::from(if code > 128 { code - 128 } else { code });
            let Some(run) = row.get_mut(at..at + count).filter(|_| count > 0) else { return Ok(false) };
            if code > 128 {
                bytes[..count].fill(read_bytes::<1>(input)?[0]);
            } else {
                input.read_exact(&mut bytes[..count])?;
            }
            run.iter_mut().zip(&bytes).for_each(|(texel, &byte)| texel[channel] = byte);
            at += count;
        }
    }
    Ok(true)
}

/// Whole texels. A colour of (1, 1, 1) repeats the one before, and a second such mark gives the count's high byte.
fn read_texels(input: &mut impl Read, row: &mut [Rgbe]) -> io::Result<bool> {
    let (mut at, mut shift) = (0, 0);
    while at < row.len() {
        let (texel, count);
        (texel, count, shift) = match read_bytes(input)? {
            [1, 1, 1, count] if at > 0 && shift <= 8 => (row[at - 1], usize::from(count) << shift, shift + 8),
            texel => (texel, 1, 0),
        };
        let Some(run) = row.get_mut(at..at + count) else { return Ok(false) };
        run.fill(texel);
        at += count;
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::super::Sky;
    use super::*;

    const HEADER: &[u8] = b"#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n";
    const RUNS: &[u8] = &[2, 2, 0, 8, 136, 128, 2, 64, 64, 134, 64, 136, 32, 136, 129];
    const TEXEL: Rgbe = [128, 64, 32, 129];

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
    fn faults_are_named() {
        assert!(message(b"").contains("is empty"));
        assert!(message(b"\x89PNG").contains("not a Radiance"));
        assert!(message(&b"#?".repeat(1 << 20)).contains("header is longer"));
        assert!(message(b"#?RGBE\nFORMAT=32-bit_rle_xyze\n").contains("is 32-bit_rle_xyze"));
        assert!(message(b"#?RGBE\n\n+X 8 -Y 1\n").contains("'+X 8 -Y 1'"));
        assert!(message(b"#?RGBE\n\n-Y 99999 +X 99999\n").contains("is 99999 x 99999"));
        assert!(message(b"#?RGBE\n\n-Y 0 +X 8\n").contains("is 8 x 0"));
        assert!(message(&[HEADER, &[2, 2, 0, 8, 137, 0]].concat()).contains("runs of row 0"));
        let missing = with_file(b"", |path| Sky::load(path.with_file_name("absent.hdr")).unwrap_err().to_string());
        assert!(missing.contains("absent.hdr: cannot be read"));
    }
}
