//! Sources of particles.

use std::f32::consts::{PI, TAU};
use std::ops::{Add, Mul};

use glam::{Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{self, EmitterRecord, LIFE_SAMPLES, NONE, TICKS_PER_S};

use super::Sprite;
use super::ranges::{amount, damping, extents, length, share, signed, vector};
use crate::SceneError;
use crate::scene::error::{direction, require};

/// Each particle takes a value evenly from `least` to `most`. One number, or an array of two, converts into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(from = "IntervalText", into = "IntervalText")]
#[allow(missing_docs, reason = "the fields' names say all")]
pub struct Interval {
    pub least: f32,
    pub most: f32,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, or the least and the most as [1, 2]")]
enum IntervalText {
    One(f32),
    Two([f32; 2]),
}

impl From<IntervalText> for Interval {
    fn from(text: IntervalText) -> Self {
        match text {
            IntervalText::One(value) => value.into(),
            IntervalText::Two(ends) => ends.into(),
        }
    }
}

impl From<Interval> for IntervalText {
    fn from(Interval { least, most }: Interval) -> Self {
        if least == most { Self::One(least) } else { Self::Two([least, most]) }
    }
}

impl From<f32> for Interval {
    fn from(value: f32) -> Self {
        [value; 2].into()
    }
}

impl From<[f32; 2]> for Interval {
    fn from([least, most]: [f32; 2]) -> Self {
        Self { least, most }
    }
}

impl Interval {
    fn pack(
        self,
        field: &'static str,
        check: fn(&'static str, f32) -> Result<(), SceneError>,
    ) -> Result<Vec2, SceneError> {
        let ends = Vec2::new(self.least, self.most);
        check(field, ends.x).and(check(field, ends.y))?;
        require(ends.x <= ends.y, field, "the least and then the most", ends).map(|()| ends)
    }
}

/// Where particles are born, evenly, and the way that they then go.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "super::tagged::ShapeTable")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say all")]
pub enum Shape {
    /// At one point, in all directions.
    Point,
    /// At one point, within an angle of the emitter's direction.
    Cone { angle_rad: f32 },
    /// Within a ball, outwards.
    Sphere { radius_m: f32 },
    /// Within a box whose +Y is the emitter's direction, along that.
    Box { size_m: Vec3 },
    /// On a disc, along the emitter's direction, which is its normal.
    Disc { radius_m: f32 },
    /// On the triangles of the character that it is [anchored](crate::Anchor) to, as posed, along their normals. It is
    /// even by their areas at rest. A static model makes it a mesh's surface.
    Surface,
}

/// A source of particles, with how they move and look. By default, a fountain of sparks.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Emitter {
    /// In the world, or relative to its [`Anchor`](crate::Anchor).
    pub position: Vec3,
    /// In the same space. It need not have unit length.
    pub direction: Vec3,
    /// Where they are born.
    pub shape: Shape,
    /// How far a particle's way may be from the one that a sphere, box, disc or surface gives it, up to pi.
    pub spread_rad: f32,
    /// Fractions carry over from tick to tick.
    pub rate_per_s: f32,
    /// So many at once: when it is added, or at each of its markers.
    pub burst: u32,
    /// The time after which the burst comes again; 0 for never.
    pub burst_every_s: f32,
    /// Whether its rate starts in full flow, as if it had been running for a lifetime. That is cut to 30 s, and to
    /// 1,000 s over the square root of the rate.
    pub prewarm: bool,
    /// At birth.
    pub speed_m_s: Interval,
    /// Up to 1,000.
    pub lifetime_s: Interval,
    /// The width of a particle's square.
    pub size_m: Interval,
    /// On screen, anticlockwise. Unless it is 0, each starts at a random angle.
    pub spin_rad_s: Interval,
    /// Multiplies the scene's gravity. Negative for what rises.
    pub gravity_scale: f32,
    /// In m/s², besides.
    pub acceleration: Vec3,
    /// Speed through the air falls by a factor of e in 1 / this seconds. It is how the wind takes hold.
    pub drag_per_s: f32,
    /// The acceleration of eddies, in m/s².
    pub turbulence: f32,
    /// Their size.
    pub eddy_m: f32,
    /// Multiplies the scene's attractors and vortices.
    pub field_scale: f32,
    /// Whether they collide with the scene's floor.
    pub hits_ground: bool,
    /// The same with its colliders.
    pub hits_colliders: bool,
    /// The same with whatever the camera sees, by the depth buffer.
    pub hits_depth: bool,
    /// Whether they end there instead of bouncing.
    pub dies_on_hit: bool,
    /// The share of the speed into a surface that a bounce leaves.
    pub restitution: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// Linear RGB, which may exceed 1, and alpha, at shares of the life from 0 to 1, in order.
    pub colors: Vec<(f32, Vec4)>,
    /// The same for a factor of the size.
    pub sizes: Vec<(f32, f32)>,
    /// `None` is a soft round spot. In a file, it is the name of a picture beside it.
    #[serde(deserialize_with = "super::sprite::named", serialize_with = "super::sprite::name")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite: Option<Sprite>,
    /// The columns and rows of frames in the sprite, which run across and then down, and are blended.
    pub frames: [u32; 2],
    /// 0 plays them once over a life. Otherwise they loop, from a random one.
    pub frames_per_s: f32,
    /// Each is drawn longer by the way that it goes in this time, and along that.
    pub stretch_s: f32,
    /// It fades out over this distance in front of a surface.
    pub softness_m: f32,
    /// Whether the scene's light falls on them. Otherwise their colour is light, in nits.
    pub lit: bool,
    /// Whether their light is added. Otherwise they hide what is behind them by their alpha, and the pool is sorted.
    pub additive: bool,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            direction: Vec3::Y,
            shape: Shape::Cone { angle_rad: 0.25 },
            spread_rad: 0.0,
            rate_per_s: 500.0,
            burst: 0,
            burst_every_s: 0.0,
            prewarm: false,
            speed_m_s: [6.0, 9.0].into(),
            lifetime_s: [1.3, 2.0].into(),
            size_m: 0.1.into(),
            spin_rad_s: 0.0.into(),
            gravity_scale: 1.0,
            acceleration: Vec3::ZERO,
            drag_per_s: 0.3,
            turbulence: 0.0,
            eddy_m: 1.0,
            field_scale: 1.0,
            hits_ground: false,
            hits_colliders: false,
            hits_depth: false,
            dies_on_hit: false,
            restitution: 0.4,
            friction: 0.3,
            colors: vec![(0.0, Vec4::new(6.0, 3.2, 0.8, 1.0)), (1.0, Vec4::new(3.0, 0.4, 0.05, 0.0))],
            sizes: vec![(0.0, 1.0)],
            sprite: None,
            frames: [1, 1],
            frames_per_s: 0.0,
            stretch_s: 0.0,
            softness_m: 0.0,
            lit: false,
            additive: true,
        }
    }
}

/// Evenly over a life. It is level before the first key and after the last.
fn sampled<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(
    field: &'static str,
    keys: &[(f32, T)],
) -> Result<[T; LIFE_SAMPLES as usize], SceneError> {
    let times: Vec<_> = keys.iter().map(|key| key.0).collect();
    let in_order = !times.is_empty() && times.is_sorted() && times.iter().all(|time| (0.0..=1.0).contains(time));
    require(in_order, field, "at least one key, at times in order from 0 to 1", format_args!("at {times:?}"))?;
    Ok(std::array::from_fn(|sample| {
        let time = sample as f32 / (LIFE_SAMPLES - 1) as f32;
        let next = times.partition_point(|&at| at <= time);
        let (from, to) = (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
        let share = if to.0 > from.0 { (time - from.0) / (to.0 - from.0) } else { 0.0 };
        from.1 * (1.0 - share) + to.1 * share
    }))
}

impl Emitter {
    /// The default one, here.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// The shape's constant, half its size, and the angle of the cone around each particle's way.
    fn pack_shape(&self) -> Result<(u32, Vec3, f32), SceneError> {
        let angle =
            |field, value| require((0.0..=PI + 1e-3).contains(&value), field, "from 0 to pi", value).map(|()| value);
        let (spread_rad, round) =
            (angle("spread_rad", self.spread_rad)?, |radius_m| amount("shape.radius_m", radius_m));
        Ok(match self.shape {
            Shape::Point => (layout::SHAPE_POINT, Vec3::ZERO, PI),
            Shape::Cone { angle_rad } => (layout::SHAPE_POINT, Vec3::ZERO, angle("shape.angle_rad", angle_rad)?),
            Shape::Sphere { radius_m } => {
                round(radius_m).map(|()| (layout::SHAPE_SPHERE, Vec3::splat(radius_m), spread_rad))?
            }
            Shape::Box { size_m } => {
                extents("shape.size_m", size_m).map(|()| (layout::SHAPE_BOX, size_m / 2.0, spread_rad))?
            }
            Shape::Disc { radius_m } => {
                round(radius_m).map(|()| (layout::SHAPE_DISC, Vec3::splat(radius_m), spread_rad))?
            }
            Shape::Surface => (layout::SHAPE_SURFACE, Vec3::ZERO, spread_rad),
        })
    }

    fn check_numbers(&self) -> Result<(), SceneError> {
        vector("position", self.position)
            .and(vector("acceleration", self.acceleration))
            .and(direction("direction", self.direction))?;
        require((0.0..=1e9).contains(&self.rate_per_s), "rate_per_s", "from 0 to 1e9", self.rate_per_s)?;
        require(self.burst <= 1 << 24, "burst", "at most 16,777,216", self.burst)?;
        require(
            self.frames.iter().all(|count| (1..=64).contains(count)),
            "frames",
            "from 1 to 64 each way",
            format_args!("{:?}", self.frames),
        )?;
        signed("gravity_scale", self.gravity_scale).and(signed("field_scale", self.field_scale))?;
        length("eddy_m", self.eddy_m).and(share("restitution", self.restitution))?;
        let amounts = [
            ("burst_every_s", self.burst_every_s),
            ("drag_per_s", self.drag_per_s),
            ("turbulence", self.turbulence),
            ("friction", self.friction),
            ("frames_per_s", self.frames_per_s),
            ("stretch_s", self.stretch_s),
            ("softness_m", self.softness_m),
        ];
        let colors =
            self.colors.iter().flat_map(|(_, color)| color.truncate().to_array()).map(|value| ("colors", value));
        let mut all = amounts.into_iter().chain(colors).chain(self.sizes.iter().map(|&(_, size)| ("sizes", size)));
        all.try_for_each(|(field, value)| amount(field, value))?;
        self.colors.iter().try_for_each(|(_, color)| share("an alpha of colors", color.w))
    }

    /// Checked, and without its character and its sprite's layer.
    pub(crate) fn pack(&self) -> Result<EmitterRecord, SceneError> {
        let (shape, half_m, spread_rad) = self.check_numbers().and(self.pack_shape())?;
        let flags = [
            (self.hits_ground, layout::HITS_GROUND),
            (self.hits_colliders, layout::HITS_COLLIDERS),
            (self.hits_depth, layout::HITS_DEPTH),
            (self.dies_on_hit, layout::DIES_ON_HIT),
            (self.lit, layout::PARTICLES_LIT),
            (!self.additive, layout::PARTICLES_COVER),
        ];
        let lifetime = |field, value| require((0.0..=1000.0).contains(&value), field, "from 0 to 1,000", value);
        Ok(EmitterRecord {
            position: self.position,
            shape,
            rotation: turn_up_to(self.direction.normalize()).into(),
            half_m,
            cos_spread: spread_rad.cos(),
            speed_m_s: self.speed_m_s.pack("speed_m_s", amount)?,
            lifetime_ticks: self.lifetime_s.pack("lifetime_s", lifetime)? * TICKS_PER_S as f32,
            size_m: self.size_m.pack("size_m", amount)?,
            spin_rad_s: self.spin_rad_s.pack("spin_rad_s", signed)?,
            acceleration: self.acceleration,
            gravity_scale: self.gravity_scale,
            damping: damping(self.drag_per_s),
            turbulence: self.turbulence,
            // An eddy is half a wave.
            turbulence_frequency: TAU / (2.0 * self.eddy_m),
            field_scale: self.field_scale,
            restitution: self.restitution,
            friction: self.friction,
            flags: flags.iter().filter(|(on, _)| *on).map(|(_, flag)| flag).sum(),
            stretch_s: self.stretch_s,
            frames: self.frames.into(),
            frames_per_s: self.frames_per_s,
            softness_m: self.softness_m,
            character: NONE,
            burst: self.burst,
            sprite: NONE,
            pad: 0,
            colors: sampled("colors", &self.colors)?,
            sizes: sampled("sizes", &self.sizes)?,
        })
    }
}

/// From +Y. In doubles, since the shortest arc of floats rounds a way that is nearly down to straight down.
fn turn_up_to(way: Vec3) -> Quat {
    glam::DQuat::from_rotation_arc(glam::DVec3::Y, way.as_dvec3().normalize()).as_quat()
}
