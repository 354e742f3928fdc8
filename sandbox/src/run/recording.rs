//! Where `--record` puts the frames.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use throng::Picture;

use crate::files;
use crate::film::{self, Film};
use crate::flags::{RecordTo, ShowArgs};
use crate::output::shown;

pub enum Recording {
    /// Numbered PNGs.
    Folder(PathBuf),
    Film(Film),
}

impl Recording {
    /// Fails if the recording that the flags ask for could not be made.
    pub fn claim(args: &ShowArgs) -> Result<()> {
        match &args.record {
            None => Ok(()),
            Some(RecordTo::Folder(folder)) => files::claim_recording("--record", folder),
            Some(RecordTo::Film(path, format)) => film::claim("--record", path, *format),
        }
    }

    /// `None` if the flags ask for none.
    pub fn start(args: &ShowArgs) -> Result<Option<Self>> {
        Ok(Some(match &args.record {
            None => return Ok(None),
            Some(RecordTo::Folder(folder)) => {
                std::fs::create_dir_all(folder).map_err(|error| anyhow!("{}: {error}", shown(folder)))?;
                Self::Folder(folder.clone())
            }
            Some(RecordTo::Film(path, format)) => Self::Film(Film::start(path, *format, args.draw.size, args.rate())?),
        }))
    }

    pub fn add(&mut self, frame: u32, picture: &Picture) -> Result<()> {
        match self {
            Self::Folder(folder) => files::write(&folder.join(files::frame_name(frame)), &picture.to_png()?),
            Self::Film(film) => film.add(&picture.rgba, picture.size),
        }
    }

    /// Ends it after the drawing has had this `outcome`, which is passed on unless the film has failed too.
    pub fn end(self, outcome: Result<()>) -> Result<()> {
        match self {
            Self::Folder(_) => outcome,
            Self::Film(film) if outcome.is_ok() => film.finish(),
            Self::Film(film) => film.keep_unfinished().and(outcome),
        }
    }
}
