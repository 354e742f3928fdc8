//! Ground whose height and colour vary from place to place.

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::{Paint, Pattern, Scenery, Shape};

impl Scenery {
    /// Draws a height field with a corner wherever the `lines` of x and those of z cross. Both are in rising order. `color` is
    /// given a place and the normal there, and multiplies the pattern.
    pub fn draw_land(
        &mut self,
        lines: &[Vec<f32>; 2],
        pattern: &'static Pattern,
        height: impl Fn(Vec2) -> f32,
        color: impl Fn(Vec2, Vec3) -> Vec3,
    ) {
        let Some(drawn) = &mut self.drawn else { return };
        let [xs, zs] = lines;
        let places = Vec::from_iter(zs.iter().flat_map(|&z| xs.iter().map(move |&x| vec2(x, z))));
        let mut shape = Shape::default();
        shape.positions.extend(places.iter().map(|&at| vec3(at.x, height(at), at.y)));
        shape.normals.resize(places.len(), Vec3::ZERO);
        for first in (0..places.len() - xs.len()).filter(|first| (first + 1) % xs.len() != 0) {
            let [a, b, c, d] = [first, first + 1, first + xs.len(), first + xs.len() + 1];
            let normal = (shape.positions[d] - shape.positions[a]).cross(shape.positions[b] - shape.positions[c]);
            [a, b, c, d].into_iter().for_each(|corner| shape.normals[corner] += normal);
            shape.indices.extend([a, c, b, b, c, d].map(|corner| corner as u32));
        }
        shape.normals.iter_mut().for_each(|normal| *normal = normal.normalize());
        let colors = Vec::from_iter(places.iter().zip(&shape.normals).map(|(&at, &normal)| color(at, normal)));

        let paint = Paint::of(Vec3::ONE).rough(1.0).patterned(pattern);
        let mesh = drawn.add(shape, paint, self.world_from_local);
        let first = mesh.positions.len() - places.len();
        for (index, (at, color)) in (first..).zip(places.into_iter().zip(colors)) {
            // From above, so that the pattern does not swim with the slope.
            mesh.uvs[0][index] = at / pattern.size_m;
            mesh.colors[index] = color.min(Vec3::ONE).extend(1.0);
        }
    }
}
