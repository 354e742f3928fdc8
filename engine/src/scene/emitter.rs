//! Sources of particles.

use glam::{Vec3, Vec4};

use super::error::{SceneError, direction, light, not_negative, positive, require};

/// A point that sprays glowing particles into a cone. Their light adds to the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// The tip of the cone.
    pub position: Vec3,
    /// Its axis. It need not have unit length.
    pub direction: Vec3,
    /// The angle from the axis to its side, up to pi for all directions.
    pub spread_rad: f32,
    /// Fractions carry over from tick to tick.
    pub rate_per_s: f32,
    /// At birth, at most.
    pub speed_m_s: f32,
    /// At most; up to 1,000 s.
    pub lifetime_s: f32,
    /// Each particle's speed and lifetime are less by a random share up to this, from 0 to 1.
    pub variance: f32,
    /// Gravity and the like, in m/s².
    pub acceleration: Vec3,
    /// Velocity falls by a factor of e in 1 / this seconds.
    pub drag_per_s: f32,
    /// A particle's diameter.
    pub size_m: f32,
    /// Linear RGB at birth, which may exceed 1, times alpha.
    pub start_color: Vec4,
    /// The same at death.
    pub end_color: Vec4,
    /// Whether it starts in full flow, as if it had been running for a lifetime.
    pub prewarm: bool,
}

impl Emitter {
    /// A fountain of sparks.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            direction: Vec3::Y,
            spread_rad: 0.25,
            rate_per_s: 500.0,
            speed_m_s: 9.0,
            lifetime_s: 2.0,
            variance: 0.35,
            acceleration: Vec3::new(0.0, -9.81, 0.0),
            drag_per_s: 0.3,
            size_m: 0.1,
            start_color: Vec4::new(6.0, 3.2, 0.8, 1.0),
            end_color: Vec4::new(3.0, 0.4, 0.05, 0.0),
            prewarm: false,
        }
    }

    pub(super) fn check(&self) -> Result<(), SceneError> {
        let within = |field, rule, value: f32, most: f32| require((0.0..=most).contains(&value), field, rule, value);
        require(self.position.is_finite(), "position", "finite", self.position)?;
        require(self.acceleration.is_finite(), "acceleration", "finite", self.acceleration)?;
        direction("direction", self.direction)?;
        within("spread_rad", "from 0 to pi", self.spread_rad, std::f32::consts::PI)?;
        within("rate_per_s", "from 0 to 1e9", self.rate_per_s, 1e9)?;
        within("lifetime_s", "from 0 to 1,000", self.lifetime_s, 1000.0)?;
        within("variance", "from 0 to 1", self.variance, 1.0)?;
        not_negative("speed_m_s", self.speed_m_s)?;
        not_negative("drag_per_s", self.drag_per_s)?;
        positive("size_m", self.size_m)?;
        [("start_color", self.start_color), ("end_color", self.end_color)]
            .into_iter()
            .try_for_each(|(field, color)| light(field, color.truncate()).and(not_negative(field, color.w)))
    }
}
