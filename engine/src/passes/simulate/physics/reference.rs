//! The CPU reference of `simulate/physics.glsl`: the ground, colliders, force fields and turbulence.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, Vec3Swizzles, vec3};
use throng_shaders::layout::{SWIRL_TICKS, TICKS_PER_S, World};

use crate::{Scene, Terrain};

pub(crate) const TICK_S: f32 = 1.0 / TICKS_PER_S as f32;

/// A sphere's penetration into something, along `normal`. They do not touch unless `depth` is positive.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub normal: Vec3,
    pub depth: f32,
}

impl Contact {
    /// The move that ends the penetration, or zero if there is none.
    pub fn way_out(self) -> Vec3 {
        self.normal * self.depth.max(0.0)
    }

    /// The speed with which the sphere met the surface: its speed now, less what it has gained while sinking in.
    pub fn speed(self, velocity: Vec3, acceleration: Vec3) -> f32 {
        (velocity.dot(self.normal).powi(2) + 2.0 * acceleration.dot(self.normal).min(0.0) * self.depth).max(0.0).sqrt()
    }
}

/// What a scene's particles, bodies and cloth move in.
pub(crate) struct Place {
    pub world: World,
    terrain: Option<Terrain>,
}

impl Place {
    pub fn of(scene: &Scene) -> Self {
        Self { world: scene.physics.pack().unwrap(), terrain: scene.terrain.clone() }
    }

    pub fn ground(&self, center: Vec3, radius: f32) -> Contact {
        let (height, slope) = self.terrain.as_ref().map(|terrain| terrain.at(center.xz())).unwrap_or_default();
        let normal = vec3(-slope.x, 1.0, -slope.y).normalize();
        let depth = radius - (center.y - height) * normal.y;
        Contact { normal, depth: if self.world.has_floor != 0 { depth } else { -1.0 } }
    }

    pub fn obstacle(&self, index: u32, center: Vec3, radius: f32) -> Contact {
        let obstacle = self.world.obstacles[index as usize];
        let turn = Quat::from_vec4(obstacle.rotation);
        let within = turn.inverse() * (center - obstacle.center);
        let beyond = within.abs() - obstacle.half_m;
        let (way, distance) = match beyond.max_element() {
            inside @ ..=0.0 => (Vec3::AXES[beyond.max_position()], inside),
            _ => beyond.max(Vec3::ZERO).normalize_and_length(),
        };
        let depth = radius + obstacle.radius_m - distance;
        Contact { normal: turn * way.copysign(within), depth }
    }

    pub fn field_at(&self, position: Vec3) -> Vec3 {
        let each = self.world.fields[..self.world.field_count as usize].iter().map(|field| {
            let offset = field.center - position;
            let inwards = (offset - field.axis * offset.dot(field.axis)).normalize_or_zero();
            let fade = (1.0 - offset.length() / field.radius_m).max(0.0);
            (inwards * field.pull + inwards.cross(field.axis) * field.whirl) * fade
        });
        each.sum()
    }
}

/// The turbulent flow at a point, whose coordinates are given as angles.
pub(crate) fn swirl_at(angles: Vec3, tick: u32) -> Vec3 {
    let turns = TAU * (tick % SWIRL_TICKS) as f32 / SWIRL_TICKS as f32;
    let wide = angles + turns * vec3(11.0, 13.0, 17.0) - PI;
    let fine = 2.31 * angles - turns * vec3(29.0, 23.0, 31.0) - PI;
    0.5 * (wide.zxy().map(f32::sin) + wide.yzx().map(f32::cos))
        + 0.3 * (fine.yzx().map(f32::sin) + fine.zxy().map(f32::cos))
}
