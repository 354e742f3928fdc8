//! Motion capture: moving a clip from one humanoid to another, and cleaning it.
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
mod clean;
mod error;
mod frames;
mod guess;
mod map;
mod names;
mod reduce;
mod retarget;
mod shell;
#[cfg(test)]
mod tests;
mod tree;

pub use bone::{Bone, Side};
pub use error::MotionError;
pub use frames::Motion;
pub use map::JointMap;

use crate::model::{Clip, ClipId, Model, ModelBuilder, ModelError};

impl Model {
    /// A copy of the model with `clip` after its own clips, and that clip's id. The model's other ids stay valid. To add
    /// many clips with one copy, start a [`ModelBuilder`] from the model.
    pub fn with_clip(&self, clip: Clip) -> Result<(Self, ClipId), ModelError> {
        let mut builder = ModelBuilder::from(self);
        let clip = builder.add_clip(clip);
        Ok((builder.build()?, clip))
    }
}
