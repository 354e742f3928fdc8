//! Writes pictures as a film, through ffmpeg.

mod ffmpeg;
mod format;
mod rate;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use ffmpeg::Encoder;
pub use format::Format;
pub use rate::FrameRate;

use crate::files::{self, Draft};
use crate::output::{grouped, shown};

/// Claims the file, and fails if such a film could not be written, so that this shows before the work starts.
pub fn claim(flag: &'static str, path: &Path, format: Format) -> Result<()> {
    files::claim_for_draft(flag, path)?;
    ffmpeg::check(format).map_err(|error| anyhow!("{flag} {}: {error}", shown(path)))
}

/// A film that is being written.
pub struct Film {
    path: PathBuf,
    draft: Draft,
    encoder: Encoder,
    /// In pixels. It may be one more than the pictures'.
    size: [u32; 2],
    rate: FrameRate,
    frames: u32,
    has_lost_a_frame: bool,
}

impl Film {
    pub fn start(path: &Path, format: Format, picture_size: [u32; 2], rate: FrameRate) -> Result<Self> {
        let draft = Draft::new(path, format.ending())?;
        let size = format.size_for(picture_size);
        let encoder = Encoder::start(draft.path(), format, size, rate)?;
        Ok(Self { path: path.to_owned(), draft, encoder, size, rate, frames: 0, has_lost_a_frame: false })
    }

    /// Adds a picture of 8-bit sRGB with alpha, which is ignored.
    pub fn add(&mut self, rgba: &[u8], picture_size: [u32; 2]) -> Result<()> {
        let written = self.encoder.write(&padded(rgba, picture_size, self.size));
        self.has_lost_a_frame |= written.is_err();
        self.frames += 1;
        Ok(written?)
    }

    /// Puts the film in its place.
    pub fn finish(self) -> Result<()> {
        self.end(|draft| draft.finish())
    }

    /// Keeps the frames that there are under another name, and leaves any earlier film as it is.
    pub fn keep_unfinished(self) -> Result<()> {
        if self.frames == 0 {
            // With nothing to encode, ffmpeg may complain. It must only have let go of the draft.
            self.encoder.finish().ok();
            return Ok(());
        }
        self.end(|draft| Ok(draft.keep()))
    }

    /// `place` returns where the draft has gone.
    fn end(self, place: impl FnOnce(Draft) -> Result<PathBuf>) -> Result<()> {
        let Self { path, draft, encoder, size: [width, height], rate, frames, has_lost_a_frame } = self;
        encoder.finish().map_err(|error| anyhow!("{}: {error}", shown(&path)))?;
        let is_empty = draft.path().metadata().is_ok_and(|file| file.len() == 0);
        ensure!(!has_lost_a_frame && !is_empty, "{}: ffmpeg ended before it had written every frame", shown(&path));
        let saved = shown(&place(draft)?);
        let seconds = rate.time_of(frames).as_secs_f64();
        eprintln!("saved {saved}: {} frame(s) of {width}x{height}, {seconds:.2} s at {rate} a second", grouped(frames));
        Ok(())
    }
}

/// Grows a picture to `size` by repeating its last column and its last row.
fn padded(rgba: &[u8], [width, height]: [u32; 2], size: [u32; 2]) -> Cow<'_, [u8]> {
    if [width, height] == size {
        return rgba.into();
    }
    let mut grown = Vec::with_capacity(4 * size[0] as usize * size[1] as usize);
    for y in 0..size[1] {
        let row = &rgba[4 * width as usize * y.min(height - 1) as usize..][..4 * width as usize];
        grown.extend_from_slice(row);
        (width..size[0]).for_each(|_| grown.extend_from_slice(&row[row.len() - 4..]));
    }
    grown.into()
}
