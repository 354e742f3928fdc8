//! Groups, their orders, and how each member walks.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::tour::Tour;
use crate::scene::handles::DestinationId;

/// What the members of a group have in common, beside their [`Order`].
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[must_use]
pub struct Group {
    pub(super) team: u32,
    pub(super) sight_m: f32,
    pub(super) pace: f32,
}

impl Default for Group {
    fn default() -> Self {
        Self { team: 0, sight_m: 8.0, pace: 1.0 }
    }
}

impl Group {
    /// A group of no team.
    pub fn new() -> Self {
        Self::default()
    }

    /// From 1 to 31, or 0 for none. Members of different teams are enemies.
    pub fn team(self, team: u32) -> Self {
        Self { team, ..self }
    }

    /// How far its members look for the nearest enemy, up to 50 m. Default 8.
    pub fn sight(self, sight_m: f32) -> Self {
        Self { sight_m, ..self }
    }

    /// Multiplies its members' speeds, as for a charge or a flight. Default 1.
    pub fn pace(self, pace: f32) -> Self {
        Self { pace, ..self }
    }
}

/// What a whole group does. It starts with [`Stand`](Self::Stand).
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum Order {
    /// Stay, and turn to the nearest enemy if there is one.
    Stand,
    /// Go to a destination. If that is a character this follows it, and if it is a team this attacks it.
    GoTo(DestinationId),
    /// Get away from a destination, until the way to it is this many metres long.
    Flee(DestinationId, f32),
    /// Stand in rows behind a point or a character, and keep up with the character.
    Form(DestinationId, Formation),
    /// Stay, and turn to a point.
    Face(Vec3),
    /// Go from one destination to another for ever, each member in its own time.
    Tour(Tour),
}

impl Order {
    pub(super) fn destinations(&self) -> &[DestinationId] {
        match self {
            Self::GoTo(destination) | Self::Flee(destination, _) | Self::Form(destination, _) => {
                std::slice::from_ref(destination)
            }
            Self::Tour(tour) => tour.stops(),
            Self::Stand | Self::Face(_) => &[],
        }
    }
}

/// Rows, which members fill from the left of the front in the order in which they joined. A newcomer takes the first gap.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[must_use]
pub struct Formation {
    pub(super) columns: u32,
    pub(super) spacing_m: f32,
    pub(super) facing: Vec3,
}

impl Formation {
    /// So many abreast, and so far apart. It faces as its leader does, and at a point towards +Z.
    pub fn new(columns: u32, spacing_m: f32) -> Self {
        Self { columns, spacing_m, facing: Vec3::ZERO }
    }

    /// Faces along this direction instead, whose y is ignored.
    pub fn facing(self, facing: Vec3) -> Self {
        Self { facing, ..self }
    }
}

/// How one member of a group walks.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[must_use]
pub struct Walking {
    pub(super) speed_m_s: f32,
    /// `None` for the level's.
    pub(super) radius_m: Option<f32>,
    pub(super) time_gap_s: f32,
    pub(super) acceleration_m_s2: f32,
    pub(super) turn_rad_s: f32,
}

impl Walking {
    /// At this speed where nothing holds it up. People's mean is 1.34.
    pub fn at(speed_m_s: f32) -> Self {
        Self { speed_m_s, radius_m: None, time_gap_s: 0.8, acceleration_m_s2: 3.0, turn_rad_s: 6.0 }
    }

    /// The room that it keeps from others. At 0 it passes through them. By default it is the radius that the level was made
    /// for, which is also what it keeps from walls.
    pub fn radius(self, radius_m: f32) -> Self {
        Self { radius_m: Some(radius_m), ..self }
    }

    /// How many seconds it keeps behind the one ahead. Less gives a denser and quicker flow. Default 0.8.
    pub fn time_gap(self, time_gap_s: f32) -> Self {
        Self { time_gap_s, ..self }
    }

    /// How fast it gains speed. Default 3.
    pub fn acceleration(self, acceleration_m_s2: f32) -> Self {
        Self { acceleration_m_s2, ..self }
    }

    /// How fast it can turn. Default 6.
    pub fn turn_rate(self, turn_rad_s: f32) -> Self {
        Self { turn_rad_s, ..self }
    }
}
