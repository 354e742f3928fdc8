//! The size and the heights of the battlefield. It is a pass along z, with the wall across it and the armies meeting at z = 0.

use throng::glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3};

use crate::random::Rng;

/// The capacity that a scene file's places are for, as are the other constants here.
pub const PLAIN_CAPACITY: usize = 7360;
const HALF_WIDTH_M: f32 = 110.0;
const BACK_Z: f32 = -120.0;
const FRONT_Z: f32 = 100.0;
const WALL_Z: f32 = -64.0;
/// The ground is level at this height from the wall back.
pub const WALL_Y: f32 = 5.0;

/// The ranges of z in which the armies stand. Only they get deeper, so the armies meet at the same time in any field.
const RANKS_Z: [[f32; 2]; 3] = [[-1e6, -76.0], [-56.0, -18.0], [22.0, 1e6]];

/// Rises smoothly from 0 at `from` to 1 at `to`; either may be the greater.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A number from 0 to 1 for each cell.
pub fn chance_of(cell: IVec2) -> f32 {
    Rng::new((i64::from(cell.x) * 1_000_003 + i64::from(cell.y)) as u64).unit()
}

/// Value noise from 0 to 1, which repeats after `period` cells.
pub fn tiled_noise(at: Vec2, period: i32) -> f32 {
    let within = at.fract_gl().map(|share| ramp(0.0, 1.0, share));
    let corner = |offset: IVec2| {
        let weight = (1.0 - offset.as_vec2() - within).abs().element_product();
        weight * chance_of((at.floor().as_ivec2() + offset).rem_euclid(IVec2::splat(period)))
    };
    [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)].into_iter().map(corner).sum()
}

/// Two octaves, from 0 to 1, whose larger features are about `size_m` across.
pub fn noise(at: Vec2, size_m: f32) -> f32 {
    let turned = Vec2::from_angle(0.6).rotate(at) / size_m;
    0.68 * tiled_noise(turned, 1 << 16) + 0.32 * tiled_noise(2.3 * turned.perp() + 17.0, 1 << 16)
}

#[derive(Clone, Copy)]
pub struct Field {
    /// How many times as wide it is as the plain one.
    pub across: f32,
    /// How many times as deep the armies stand. It is a whole number, since companies stand in whole rows.
    pub deep: f32,
}

impl Field {
    pub const PLAIN: Self = Self { across: 1.0, deep: 1.0 };

    pub fn holding(capacity: usize) -> Self {
        let ratio = capacity as f32 / PLAIN_CAPACITY as f32;
        let deep = ratio.powf(0.4).round().max(1.0);
        Self { across: ratio / deep, deep }
    }

    /// Where the x and z of a point of the plain field are in this one.
    pub fn stretched(&self, plain: Vec2) -> Vec2 {
        let among_ranks_m: f32 = RANKS_Z.iter().map(|&[from, to]| plain.y.clamp(from, to) - 0f32.clamp(from, to)).sum();
        vec2(plain.x * self.across, plain.y + (self.deep - 1.0) * among_ranks_m)
    }

    /// Where a point of the plain field is in this one, at the same height above the ground.
    pub fn at(&self, plain: Vec3) -> Vec3 {
        let place = self.stretched(plain.xz());
        vec3(place.x, plain.y - Self::PLAIN.height(plain.xz()) + self.height(place), place.y)
    }

    /// The least and the greatest x and z that can be walked on.
    pub fn bounds(&self) -> [Vec2; 2] {
        [vec2(-HALF_WIDTH_M, BACK_Z), vec2(HALF_WIDTH_M, FRONT_Z)].map(|corner| self.stretched(corner))
    }

    pub fn wall_z(&self) -> f32 {
        self.stretched(vec2(0.0, WALL_Z)).y
    }

    /// How far a place is beyond the bounds, along x and along z.
    pub fn outside_m(&self, at: Vec2) -> Vec2 {
        let [low, high] = self.bounds();
        (at - at.clamp(low, high)).abs()
    }

    pub fn height(&self, at: Vec2) -> f32 {
        let before_wall = self.wall_z() + 7.0;
        let hollow = 3.2 * ramp(before_wall, -5.0, at.y) - 4.5 * ramp(10.0, self.bounds()[1].y, at.y);
        let swell = 2.4 * (noise(at, 38.0) - 0.5) * ramp(before_wall, before_wall + 25.0, at.y);
        // The pass goes on for a way at both ends, before the hills close it.
        let outside_m = self.outside_m(at);
        let in_hills_m = (outside_m - vec2(2.0, 110.0)).max(Vec2::ZERO).length();
        let foothills = ramp(0.0, 60.0, in_hills_m) * (14.0 + 22.0 * noise(at, 70.0) + 3.0 * noise(at, 16.0));
        let mountains = ramp(60.0, 700.0, in_hills_m) * 260.0 * noise(at, 420.0).powi(2);
        WALL_Y - hollow + swell + foothills + mountains
    }
}
