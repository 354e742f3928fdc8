//! Particle emitters.

use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use glam::{DQuat, DVec3, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{self, EmitterRecord, LIFE_SAMPLES, NONE, TICKS_PER_S};

use super::interval::Interval;
use super::physics::damping_per_tick;
use super::ranges::{amount, divisor, fraction, signed, vector};
use super::shape::Shape;
use super::sprite::Sprite;
use crate::scene::error::{SceneError, direction, require};

/// A source of particles, with how they move and look. By default, a fountain of sparks.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Emitter {
    /// Where it is: in the world, or relative to its [`Anchor`](crate::Anchor).
    pub position: Vec3,
    /// The way that it points, in the same space. It need not have unit length.
    pub direction: Vec3,
    /// Where its particles are born.
    pub shape: Shape,
    /// How far a particle's direction may stray from the one that a sphere, box, disc or surface gives it, up to pi.
    pub spread_rad: f32,
    /// The particles that it emits in a second. Fractions carry over from tick to tick.
    pub rate_per_s: f32,
    /// The particles that it emits at once: when it is added, or at each of its markers.
    pub burst: u32,
    /// The time after which the burst comes again; 0 for never.
    pub burst_every_s: f32,
    /// Whether it starts as if it had been emitting for a lifetime already. That time is cut to 30 s, and to 1,000 s
    /// divided by the square root of the rate.
    pub prewarm: bool,
    /// A particle's speed at birth.
    pub speed_m_s: Interval,
    /// How long a particle lives, up to 1,000 s.
    pub lifetime_s: Interval,
    /// The width of a particle's billboard.
    pub size_m: Interval,
    /// How fast a particle turns on screen, anticlockwise. Unless it is 0, each starts at a random angle.
    pub spin_rad_s: Interval,
    /// Multiplies the scene's gravity. It is negative for what rises, such as smoke.
    pub gravity_scale: f32,
    /// A constant acceleration on top of gravity, in m/s².
    pub acceleration: Vec3,
    /// Linear drag: a particle's speed relative to the wind falls by a factor of e in 1 / this seconds.
    pub drag_per_s: f32,
    /// The acceleration by turbulent eddies, in m/s².
    pub turbulence: f32,
    /// The size of those eddies.
    pub eddy_m: f32,
    /// Multiplies the scene's attractors and vortices.
    pub field_scale: f32,
    /// Whether particles collide with the scene's floor.
    pub hits_ground: bool,
    /// Whether they collide with the scene's colliders.
    pub hits_colliders: bool,
    /// Whether they collide with whatever the camera sees, by the depth buffer.
    pub hits_depth: bool,
    /// Whether they die at a collision instead of bouncing.
    pub dies_on_hit: bool,
    /// The share of the speed into a surface that a bounce leaves.
    pub restitution: f32,
    /// The coefficient of Coulomb friction at a collision.
    pub friction: f32,
    /// Colour over life, as keys in order: a share of the life from 0 to 1, and linear RGB, which may exceed 1, with alpha.
    pub colors: Vec<(f32, Vec4)>,
    /// Size over life, as keys in order: a share of the life, and a factor of [`size_m`](Self::size_m).
    pub sizes: Vec<(f32, f32)>,
    /// The particles' texture; `None` for a soft round spot. In a file, it is the name of a picture beside that file.
    #[serde(deserialize_with = "super::sprite::deserialize_name", serialize_with = "super::sprite::serialize_name")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite: Option<Sprite>,
    /// The columns and rows of frames in a flip-book sprite, which run across and then down, and are blended.
    pub frames: [u32; 2],
    /// The flip-book's rate. At 0 it plays once over a life; otherwise it loops, from a random frame.
    pub frames_per_s: f32,
    /// Stretches each particle along its velocity, by the distance that it travels in this time.
    pub stretch_s: f32,
    /// Soft particles: each fades out over this distance in front of a surface.
    pub softness_m: f32,
    /// Whether the scene's lights shade the particles. Otherwise their colour is emitted light, in nits.
    pub lit: bool,
    /// Whether they are blended additively. Otherwise they are alpha-blended, and the whole pool is sorted by depth.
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

/// Samples a curve of `(time, value)` keys at even steps over a particle's life. The curve is linear between its keys, and
/// constant before the first and after the last.
fn sample_over_life<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(
    field: &'static str,
    keys: &[(f32, T)],
) -> Result<[T; LIFE_SAMPLES as usize], SceneError> {
    let times: Vec<_> = keys.iter().map(|&(time, _)| time).collect();
    let in_order = !times.is_empty() && times.is_sorted() && times.iter().all(|time| (0.0..=1.0).contains(time));
    require(in_order, field, "at least one key, at times in order from 0 to 1", format_args!("at {times:?}"))?;
    Ok(std::array::from_fn(|sample| {
        let time = sample as f32 / (LIFE_SAMPLES - 1) as f32;
        let next = times.partition_point(|&key_time| key_time <= time);
        let (from_time, from) = keys[next.saturating_sub(1)];
        let (to_time, to) = keys[next.min(keys.len() - 1)];
        let weight = if to_time > from_time { (time - from_time) / (to_time - from_time) } else { 0.0 };
        from * (1.0 - weight) + to * weight
    }))
}

impl Emitter {
    /// The default emitter, at `position`.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Checks the fields that [`pack`](Self::pack) does not check as it converts them.
    fn check_numbers(&self) -> Result<(), SceneError> {
        vector("position", self.position)?;
        vector("acceleration", self.acceleration)?;
        direction("direction", self.direction)?;
        require((0.0..=1e9).contains(&self.rate_per_s), "rate_per_s", "from 0 to 1e9", self.rate_per_s)?;
        require(self.burst <= 1 << 24, "burst", "at most 16,777,216", self.burst)?;
        let frames_fit = self.frames.iter().all(|count| (1..=64).contains(count));
        require(frames_fit, "frames", "from 1 to 64 each way", format_args!("{:?}", self.frames))?;
        signed("gravity_scale", self.gravity_scale)?;
        signed("field_scale", self.field_scale)?;
        divisor("eddy_m", self.eddy_m)?;
        fraction("restitution", self.restitution)?;
        amount("burst_every_s", self.burst_every_s)?;
        amount("drag_per_s", self.drag_per_s)?;
        amount("turbulence", self.turbulence)?;
        amount("friction", self.friction)?;
        amount("frames_per_s", self.frames_per_s)?;
        amount("stretch_s", self.stretch_s)?;
        amount("softness_m", self.softness_m)?;
        for channel in self.colors.iter().flat_map(|(_, color)| color.truncate().to_array()) {
            amount("colors", channel)?;
        }
        for &(_, size) in &self.sizes {
            amount("sizes", size)?;
        }
        for (_, color) in &self.colors {
            fraction("an alpha of colors", color.w)?;
        }
        Ok(())
    }

    fn flags(&self) -> u32 {
        let flag = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        flag(self.hits_ground, layout::HITS_GROUND)
            | flag(self.hits_colliders, layout::HITS_COLLIDERS)
            | flag(self.hits_depth, layout::HITS_DEPTH)
            | flag(self.dies_on_hit, layout::DIES_ON_HIT)
            | flag(self.lit, layout::PARTICLES_LIT)
            | flag(!self.additive, layout::PARTICLES_COVER)
    }

    /// Checks it, and packs it for the kernels. The scene fills in the record's character and its sprite's layer.
    pub(crate) fn pack(&self) -> Result<EmitterRecord, SceneError> {
        self.check_numbers()?;
        let shape = self.shape.pack(self.spread_rad)?;
        let lifetime = |field, value| require((0.0..=1000.0).contains(&value), field, "from 0 to 1,000", value);
        Ok(EmitterRecord {
            position: self.position,
            shape: shape.kind,
            rotation: rotation_from_up(self.direction.normalize()).into(),
            half_m: shape.half_size_m,
            cos_spread: shape.spread_rad.cos(),
            speed_m_s: self.speed_m_s.pack("speed_m_s", amount)?,
            lifetime_ticks: self.lifetime_s.pack("lifetime_s", lifetime)? * TICKS_PER_S as f32,
            size_m: self.size_m.pack("size_m", amount)?,
            spin_rad_s: self.spin_rad_s.pack("spin_rad_s", signed)?,
            acceleration: self.acceleration,
            gravity_scale: self.gravity_scale,
            damping: damping_per_tick(self.drag_per_s),
            turbulence: self.turbulence,
            // An eddy spans half a wavelength of the noise.
            turbulence_frequency: TAU / (2.0 * self.eddy_m),
            field_scale: self.field_scale,
            restitution: self.restitution,
            friction: self.friction,
            flags: self.flags(),
            stretch_s: self.stretch_s,
            frames: self.frames.into(),
            frames_per_s: self.frames_per_s,
            softness_m: self.softness_m,
            character: NONE,
            burst: self.burst,
            sprite: NONE,
            pad: 0,
            colors: sample_over_life("colors", &self.colors)?,
            sizes: sample_over_life("sizes", &self.sizes)?,
        })
    }
}

/// The shortest rotation from +Y to `direction`. It is computed in doubles, since floats would round a direction that is nearly
/// down to straight down.
fn rotation_from_up(direction: Vec3) -> Quat {
    DQuat::from_rotation_arc(DVec3::Y, direction.as_dvec3().normalize()).as_quat()
}
