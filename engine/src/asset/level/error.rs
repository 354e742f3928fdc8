//! Why a level cannot be built.

use glam::Vec3;

use crate::text::quoted;
use crate::{Cancelled, PrepareError};

/// Why [`LevelBuilder::build`](crate::navigation::LevelBuilder::build) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LevelError {
    /// A value is out of range, or not finite.
    #[error("{field} must be {rule}, but is {value}")]
    Invalid {
        /// The name of the field or argument.
        field: &'static str,
        /// The values that it may have.
        rule: &'static str,
        /// The value that it was given.
        value: String,
    },
    /// Nothing was added that could be walked on.
    #[error("the level has no triangles to walk on")]
    Empty,
    /// It has triangles, but no place to stand.
    #[error(
        "the level has no floor between {low:.2} and {high:.2}: nothing there is level enough and over {width_m:.2} m wide. \
         Check that it is in metres, and that +Y is up"
    )]
    NoFloor {
        /// The least corner of the box around it.
        low: Vec3,
        /// The greatest.
        high: Vec3,
        /// What a walker needs.
        width_m: f32,
    },
    /// It covers too much ground.
    #[error(
        "the level is {:.0} by {:.0} m, and may cover {:.1} square km for walkers of this radius. If it is not in metres, \
         scale it; if a backdrop makes it so large, add that as scenery only", .size_m.x, .size_m.z, .most_m2 / 1e6
    )]
    TooLarge {
        /// The sides of the box around it.
        size_m: Vec3,
        /// The most ground that it may cover.
        most_m2: f32,
    },
    /// Two gates or areas have one name.
    #[error("there are two gates or areas named {}", quoted(.0))]
    RepeatedName(String),
    /// A gate or an area has no floor of its own.
    #[error("{} covers no floor, or only floor that another gate or a later area has: it is {zone}, and the nearest floor is at {nearest:.2}", quoted(.name))]
    Adrift {
        /// Its name.
        name: String,
        /// Where it is.
        zone: crate::world::zone::Zone,
        /// The nearest place to stand.
        nearest: Vec3,
    },
    /// Its scenery could not be prepared, or the work was cancelled.
    #[error(transparent)]
    Prepare(#[from] PrepareError),
}

impl From<Cancelled> for LevelError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Prepare(cancelled.into())
    }
}

pub(super) fn require(
    holds: bool,
    field: &'static str,
    rule: &'static str,
    value: impl ToString,
) -> Result<(), LevelError> {
    if holds { Ok(()) } else { Err(LevelError::Invalid { field, rule, value: value.to_string() }) }
}
