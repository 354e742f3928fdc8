//! Playing one model's clips on another, and cleaning motion capture.
//!
//! [`Model::with_clips_from`](crate::Model::with_clips_from) takes all the clips of other files. A [`JointMap`] takes one,
//! lets you correct which joint is which, and gives a [`Motion`] to clean:
//!
//! ```no_run
//! use throng::motion::JointMap;
//!
//! let (capture, knight) = (throng::import::load("walk.bvh")?, throng::import::load("Knight.glb")?);
//! let mut walk = JointMap::guess(&capture, &knight).retarget(throng::model::ClipId::new(0))?;
//! walk.trim(0.5..1.6)?;
//! walk.smooth(0.02)?;
//! walk.close_loop(0.3)?;
//! let (knight, clip) = knight.with_clip(walk.reduce(0.002)?)?;
//! let prepared = throng::PreparedModel::new(&knight)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// Evaluates `$body` with `$keys` bound to a track's keys, whatever they hold.
macro_rules! with_keys {
    ($track:expr, $keys:ident => $body:expr) => {
        match $track {
            Track::Position(_, $keys) | Track::Scale(_, $keys) => $body,
            Track::Rotation(_, $keys) => $body,
            Track::Morph(_, $keys) => $body,
        }
    };
}

mod bone;
mod borrow;
mod clean;
mod error;
mod frames;
mod guess;
mod humanoid;
mod map;
mod names;
mod reduce;
mod retarget;
mod skin_bounds;
#[cfg(test)]
mod tests;
mod tree;

pub use bone::{Bone, Side};
pub use error::{AllowedRange, JointDefect, MotionError};
pub use frames::Motion;
pub use map::JointMap;
