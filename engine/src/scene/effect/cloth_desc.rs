//! The description of a cloth, as a program or a file gives it.

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{MAX_CAPSULES, MAX_CLOTH_POINTS};

use super::ranges::{amount, divisor, vector};
use crate::scene::error::{SceneError, require};

/// A sheet of points in rows. By default, a flag of 1.5 x 1 m that is held along its left edge.
///
/// Lengths are in its model's space, which for one that is worn is that of its wearer at rest.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ClothDesc {
    /// Its corners at rest: top left, top right, bottom left and bottom right, as its texture has them.
    pub corners: [Vec3; 4],
    /// Moves the middle of each row, and its ends not at all, so that a cape curves around a back.
    pub bow: Vec3,
    /// The number of points in a row. There are at least 2 each way, and at most 512 in all.
    pub columns: u32,
    /// The number of points in a column.
    pub rows: u32,
    /// The points that are held, and what holds them.
    pub pins: Vec<Pin>,
    /// The wearer's joint that it follows as a whole while it is not simulated. A cloth needs one to be worn.
    pub joint: Option<String>,
    /// The parts of its wearer that it stays out of; at most 12.
    pub capsules: Vec<Capsule>,
    /// How far it stays from those and from the ground.
    pub thickness: f32,
    /// XPBD's compliance of its rows and columns, in metres a newton for points of 1 kg. 0, the default, does not stretch.
    pub stretch_compliance: f32,
    /// The compliance of bending; shearing has a tenth of it. Default 0.01.
    pub bend_compliance: f32,
    /// The drag of the air on it; lighter cloth has more. Default 1.
    pub drag_per_s: f32,
    /// The solver's substeps in each tick, from 1 to 64. More rows between a pin and a free edge need more. Default 32.
    pub substeps: u32,
    /// It is not simulated farther from the camera than this. Default 60.
    pub range_m: f32,
}

/// Points that are held.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pin {
    /// Which points are held.
    pub at: Place,
    /// The wearer's joint that they follow. With `None`, they stay where the cloth's own transform puts them.
    #[serde(default)]
    pub joint: Option<String>,
}

/// Some of a cloth's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say all")]
pub enum Place {
    Top,
    Bottom,
    Left,
    Right,
    /// A column and a row, from 0.
    Point([u32; 2]),
}

/// A collision capsule: all the points within a radius of the line between two of the wearer's joints.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say all")]
pub struct Capsule {
    pub from: String,
    pub to: String,
    pub radius: f32,
}

impl Pin {
    /// Pins points to the cloth's own transform, as a flag is pinned to the world.
    pub fn new(at: Place) -> Self {
        Self { at, joint: None }
    }

    /// Pins points to a joint of the cloth's wearer.
    pub fn to_joint(at: Place, joint: impl Into<String>) -> Self {
        Self { at, joint: Some(joint.into()) }
    }
}

impl Capsule {
    /// A capsule between the joints of these names.
    pub fn new(from: impl Into<String>, to: impl Into<String>, radius: f32) -> Self {
        Self { from: from.into(), to: to.into(), radius }
    }

    pub(super) fn check(&self) -> Result<(), SceneError> {
        amount("a capsule's radius", self.radius)
    }
}

impl Default for ClothDesc {
    fn default() -> Self {
        Self {
            corners: [Vec3::Y, vec3(1.5, 1.0, 0.0), Vec3::ZERO, Vec3::X * 1.5],
            bow: Vec3::ZERO,
            columns: 18,
            rows: 12,
            pins: vec![Pin::new(Place::Left)],
            joint: None,
            capsules: Vec::new(),
            thickness: 0.02,
            stretch_compliance: 0.0,
            bend_compliance: 0.01,
            drag_per_s: 1.0,
            substeps: 32,
            range_m: 60.0,
        }
    }
}

impl ClothDesc {
    pub(super) fn check(&self) -> Result<(), SceneError> {
        let Self { columns, rows, .. } = *self;
        require((2..=MAX_CLOTH_POINTS / 2).contains(&columns), "columns", "from 2 to 256", columns)?;
        let fits = rows >= 2 && columns.saturating_mul(rows) <= MAX_CLOTH_POINTS;
        require(fits, "rows", "at least 2, for at most 512 points", format_args!("{rows}, of {columns} columns"))?;
        for corner in self.corners {
            vector("corners", corner)?;
        }
        vector("bow", self.bow)?;
        let [top_left, top_right, bottom_left, bottom_right] = self.corners;
        let twice_the_area = (bottom_right - top_left).cross(bottom_left - top_right).length();
        require(
            twice_the_area.is_normal() && twice_the_area > 1e-8,
            "corners",
            "around some area",
            format_args!("{top_left}, {top_right}, {bottom_left} and {bottom_right}"),
        )?;
        for pin in &self.pins {
            self.check_pin(pin)?;
        }
        let capsule_count = self.capsules.len();
        require(capsule_count <= MAX_CAPSULES as usize, "the number of capsules", "at most 12", capsule_count)?;
        for capsule in &self.capsules {
            capsule.check()?;
        }
        amount("thickness", self.thickness)?;
        amount("drag_per_s", self.drag_per_s)?;
        divisor("range_m", self.range_m)?;
        amount("stretch_compliance", self.stretch_compliance)?;
        amount("bend_compliance", self.bend_compliance)?;
        require((1..=64).contains(&self.substeps), "substeps", "from 1 to 64", self.substeps)
    }

    pub(super) fn check_pin(&self, pin: &Pin) -> Result<(), SceneError> {
        let Place::Point(point @ [column, row]) = pin.at else { return Ok(()) };
        let is_inside = column < self.columns && row < self.rows;
        require(is_inside, "a pin's at.point", "within the columns and rows", format_args!("{point:?}"))
    }

    /// The pin that holds a point. Of several, the last one counts.
    pub(super) fn pin_at(&self, column: u32, row: u32) -> Option<&Pin> {
        self.pins.iter().rfind(|pin| match pin.at {
            Place::Top => row == 0,
            Place::Bottom => row + 1 == self.rows,
            Place::Left => column == 0,
            Place::Right => column + 1 == self.columns,
            Place::Point(at) => at == [column, row],
        })
    }
}
