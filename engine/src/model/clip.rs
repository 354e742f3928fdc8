//! Keyframed animation.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::origin::Origin;
use super::{Rigging, Track};

/// An animation. What it has no track for stays at rest.
///
/// A clip that comes out of a model remembers what its ids stand for there, so that another model can bind it by name.
/// The ids of one from [`Clip::new`], or of one whose ids you have rewritten, are those of the model that it is added to.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Clip {
    /// Its name, which need not be unique.
    pub name: String,
    /// Where two tracks drive the same thing, the later one counts.
    pub tracks: Vec<Track>,
    #[serde(skip)]
    origin: Origin,
}

impl Clip {
    /// A clip of these tracks.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), tracks, origin: Origin::default() }
    }

    /// The time of the last key. A clip starts at 0, wherever its first key is.
    pub fn duration_s(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times_s().last().copied()).fold(0.0, f32::max)
    }

    /// Whether anything changes during the clip. One that only holds a pose does not move.
    pub fn moves(&self) -> bool {
        self.tracks.iter().any(Track::varies)
    }

    /// Records that the clip's ids are those of `rigging`.
    pub(crate) fn set_origin(&mut self, rigging: &Arc<Rigging>) {
        self.origin = Origin::new(rigging, &self.tracks);
    }

    /// The skeleton that the clip's ids belong to, if that is known.
    pub(super) fn made_for(&self) -> Option<&Arc<Rigging>> {
        self.origin.rigging_of(&self.tracks)
    }
}
