//! Why heights do not make a terrain.

use glam::Vec2;

/// Why heights do not make a [`Terrain`](super::Terrain).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// The heights do not fill whole rows, or there are too few or too many.
    #[error(
        "a terrain needs whole rows, at least 2 x 2 and at most 25 million heights, but has {count} in rows of {columns}"
    )]
    #[non_exhaustive]
    Size {
        /// How many heights there are.
        count: usize,
        /// The length of a row.
        columns: usize,
    },
    /// The origin is not finite, or the spacing is not a positive number.
    #[error("a terrain needs a finite origin and a positive spacing, but has {origin} and {spacing_m}")]
    #[non_exhaustive]
    Placement {
        /// The origin that was given.
        origin: Vec2,
        /// The spacing that was given.
        spacing_m: f32,
    },
    /// A height is not a number, or is further than 1e12 from 0.
    #[error("a terrain needs finite heights, but height {index} is {height}")]
    #[non_exhaustive]
    Height {
        /// Its position in the list.
        index: usize,
        /// Its value.
        height: f32,
    },
}
