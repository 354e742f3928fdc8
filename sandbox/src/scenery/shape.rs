//! The solids and faces that scenery is made of.

use std::f32::consts::{PI, TAU};

use throng::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

/// Triangles with their normals. Every solid is closed, so the ground under it is no floor.
#[derive(Clone, Default)]
pub struct Shape {
    pub(super) positions: Vec<Vec3>,
    pub(super) normals: Vec<Vec3>,
    pub(super) indices: Vec<u32>,
}

impl Shape {
    /// A flat face whose corners go counter-clockwise from its front. The first corner must see all the others.
    pub fn face(corners: &[Vec3]) -> Self {
        let mut shape = Self::default();
        shape.add_face(corners.iter().copied());
        shape
    }

    /// A rectangle at the height `y` that faces up, from its least x and z to its greatest.
    pub fn floor(low: Vec2, high: Vec2, y: f32) -> Self {
        Self::face(&[low, vec2(low.x, high.y), high, vec2(high.x, low.y)].map(|at| vec3(at.x, y, at.y)))
    }

    /// A rectangle at `z` that faces +Z, from its least x and y to its greatest.
    pub fn panel(low: Vec2, high: Vec2, z: f32) -> Self {
        Self::face(&[low, vec2(high.x, low.y), high, vec2(low.x, high.y)].map(|at| at.extend(z)))
    }

    /// The box along the axes between two opposite corners.
    pub fn block(corner: Vec3, opposite: Vec3) -> Self {
        let (low, high) = (corner.min(opposite), corner.max(opposite));
        let outline = [low, low.with_x(high.x), high.with_z(low.z), low.with_y(high.y)];
        Self::prism(&outline, Vec3::Z * (high.z - low.z))
    }

    /// A box of this size that stands on the origin.
    pub fn standing(size_m: Vec3) -> Self {
        Self::block(size_m * vec3(-0.5, 0.0, -0.5), size_m * vec3(0.5, 1.0, 0.5))
    }

    /// A bar between two points, with a width that is level and a depth.
    pub fn beam(from: Vec3, to: Vec3, section_m: Vec2) -> Self {
        let right = Vec3::Y.cross(to - from).normalize_or(Vec3::X);
        let up = (to - from).cross(right).normalize_or(Vec3::Z);
        let [right, up] = [right * section_m.x / 2.0, up * section_m.y / 2.0];
        Self::prism(&[-right - up, right - up, right + up, up - right].map(|corner| from + corner), to - from)
    }

    /// The solid that a flat outline sweeps out. The outline may go either way round, and its first corner must see all the
    /// others.
    pub fn prism(outline: &[Vec3], along: Vec3) -> Self {
        let mut outline = outline.to_vec();
        if area_vector(&outline).dot(along) < 0.0 {
            outline[1..].reverse();
        }
        let mut shape = Self::default();
        shape.add_face(outline.iter().map(|&corner| corner + along));
        shape.add_face(outline[..1].iter().chain(outline[1..].iter().rev()).copied());
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            shape.add_face([from, to, to + along, from + along]);
        }
        shape
    }

    /// A gabled roof that stands on the origin, with its ridge along x.
    pub fn gable(size_m: Vec3) -> Self {
        let outline = [vec3(-0.5, 0.0, -0.5), vec3(-0.5, 0.0, 0.5), vec3(-0.5, 1.0, 0.0)];
        Self::prism(&outline.map(|corner| corner * size_m), Vec3::X * size_m.x)
    }

    /// A flight that starts at the origin and climbs towards +Z: `size_m` is its width, its rise and its run.
    pub fn stairs(size_m: Vec3, steps: u32) -> Self {
        let corner = |risen: u32, gone: u32| vec3(-0.5, risen as f32 / steps as f32, gone as f32 / steps as f32);
        let noses = (0..steps).flat_map(|step| [corner(step, step), corner(step + 1, step)]);
        let outline = [corner(0, steps)].into_iter().chain(noses).chain([corner(steps, steps)]);
        Self::prism(&Vec::from_iter(outline.map(|corner| corner * size_m)), Vec3::X * size_m.x)
    }

    /// What a profile of radii and heights, from the bottom up, sweeps out around the y axis. It is smooth all round, has
    /// an edge at each point of the profile, and is closed if that starts and ends at radius 0.
    pub fn lathe(profile: &[Vec2], sides: u32) -> Self {
        let mut shape = Self::default();
        for pair in profile.windows(2) {
            let outwards = -(pair[1] - pair[0]).perp().normalize_or(Vec2::Y);
            let first = shape.positions.len() as u32;
            for around in (0..sides).map(|side| Vec2::from_angle((side as f32 + 0.5) / sides as f32 * TAU)) {
                let swept = |point: Vec2| vec3(point.x * around.y, point.y, point.x * around.x);
                shape.positions.extend([swept(pair[0]), swept(pair[1])]);
                shape.normals.extend([swept(outwards); 2]);
            }
            for [a, b] in (0..sides).map(|side| [side, (side + 1) % sides].map(|side| first + 2 * side)) {
                shape.indices.extend([a, b, b + 1].iter().filter(|_| pair[0].x > 0.0));
                shape.indices.extend([a, b + 1, a + 1].iter().filter(|_| pair[1].x > 0.0));
            }
        }
        shape
    }

    /// A cylinder that stands on the origin.
    pub fn cylinder(radius_m: f32, height_m: f32, sides: u32) -> Self {
        Self::lathe(&[Vec2::ZERO, vec2(radius_m, 0.0), vec2(radius_m, height_m), vec2(0.0, height_m)], sides)
    }

    /// A cone that stands on the origin.
    pub fn cone(radius_m: f32, height_m: f32, sides: u32) -> Self {
        Self::lathe(&[Vec2::ZERO, vec2(radius_m, 0.0), vec2(0.0, height_m)], sides)
    }

    /// A smooth ball around the origin.
    pub fn ball(radius_m: f32, sides: u32) -> Self {
        let bands = sides.div_ceil(2);
        let point = |band: u32| {
            let (sine, cosine) = (band as f32 / bands as f32 * PI).sin_cos();
            vec2(if band == bands { 0.0 } else { sine }, -cosine) * radius_m
        };
        let shape = Self::lathe(&Vec::from_iter((0..=bands).map(point)), sides);
        Self { normals: shape.positions.iter().map(|&position| position / radius_m).collect(), ..shape }
    }

    /// The same shape with each triangle flat.
    pub fn faceted(self) -> Self {
        let mut shape = Self::default();
        for triangle in self.indices.chunks(3) {
            shape.add_face(triangle.iter().map(|&index| self.positions[index as usize]));
        }
        shape
    }

    /// Moved by `offset`.
    pub fn at(mut self, offset: Vec3) -> Self {
        self.positions.iter_mut().for_each(|position| *position += offset);
        self
    }

    /// Turned about the y axis, from +Z towards +X.
    pub fn turned(self, turn_rad: f32) -> Self {
        self.rotated(Quat::from_rotation_y(turn_rad))
    }

    pub fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    /// Stretched from the origin, by positive factors.
    pub fn scaled(self, factors: Vec3) -> Self {
        self.transformed(Affine3A::from_scale(factors))
    }

    pub(super) fn transformed(mut self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        self.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or(Vec3::Y));
        self
    }

    fn add_face(&mut self, corners: impl IntoIterator<Item = Vec3>) {
        let first = self.positions.len();
        self.positions.extend(corners);
        self.normals.resize(self.positions.len(), area_vector(&self.positions[first..]).normalize_or(Vec3::Y));
        for third in first + 2..self.positions.len() {
            self.indices.extend([first, third - 1, third].map(|index| index as u32));
        }
    }
}

/// Points out of the front of a flat outline, and is twice as long as its area is large.
fn area_vector(outline: &[Vec3]) -> Vec3 {
    outline.windows(2).map(|edge| (edge[0] - outline[0]).cross(edge[1] - outline[0])).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The divergence theorem gives the volume only of a closed surface that faces outwards.
    #[test]
    fn solids_are_closed_and_face_outwards() {
        let size_m = vec3(2.0, 3.0, 4.0);
        let solids = [
            (Shape::block(size_m, Vec3::ZERO), 24.0),
            (Shape::gable(size_m).turned(1.0), 12.0),
            (Shape::stairs(size_m, 4), 15.0),
            (Shape::beam(Vec3::ZERO, vec3(0.0, 3.0, -4.0), vec2(1.0, 2.0)), 10.0),
            (Shape::cylinder(1.0, 3.0, 4).scaled(size_m), 144.0),
            (Shape::cone(1.0, 3.0, 4).faceted(), 2.0),
            (Shape::ball(1.0, 4), 4.0 / 3.0),
        ];
        for (shape, expected) in solids {
            let shape = shape.at(Vec3::splat(5.0));
            let mut volume = 0.0;
            for triangle in shape.indices.chunks(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| shape.positions[triangle[corner] as usize]);
                volume += a.dot(b.cross(c)) / 6.0;
                assert!((b - a).cross(c - a).dot(shape.normals[triangle[0] as usize]) > 0.0, "{expected}");
            }
            assert!((volume - expected).abs() < 1e-3 * expected, "{volume} is not {expected}");
        }
    }
}
