//! An orthographic rasteriser, which samples at pixel centres into a coverage mask or a visibility buffer.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Vec3A};

use super::{Face, bounding_box, corners, r2_sequence};

/// The width and the height of a [`CoverageMask`].
pub const RESOLUTION: usize = 128;

/// A low-discrepancy sequence of directions over the sphere.
pub fn direction(index: usize) -> Vec3A {
    let [height, turn] = r2_sequence(index);
    let (y, (sin, cos)) = (2.0 * height - 1.0, (turn * std::f32::consts::TAU).sin_cos());
    (Vec3A::new(sin, 0.0, cos) * (1.0 - y * y).sqrt()).with_y(y)
}

/// Takes points to pixels, with +Y up and +Z towards the eye.
#[derive(Clone, Copy)]
pub struct Camera(pub Affine3A);

impl Camera {
    /// Looks from `eye`, a unit direction, at `points`, with room around them in a picture of `side` pixels.
    pub fn framing(points: &[Vec3A], eye: Vec3A, side: usize) -> Self {
        let right = Vec3A::Y.cross(eye).normalize_or(Vec3A::X);
        let rotation = Mat3A::from_cols(right, eye.cross(right), eye).transpose();
        let (low, high) = bounding_box(points.iter().map(|&point| rotation * point));
        let scale = 0.8 * side as f32 / (high - low).truncate().max_element().max(1e-3);
        Self(Affine3A { matrix3: rotation * scale, translation: side as f32 / 2.0 - (low + high) / 2.0 * scale })
    }

    pub fn project(&self, points: &[Vec3A]) -> Vec<Vec3A> {
        points.iter().map(|&point| self.0.transform_point3a(point)).collect()
    }
}

/// Twice the area of a projected triangle; positive from the front.
pub fn signed_area([a, b, c]: [Vec3A; 3]) -> f32 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// The barycentric coordinates at the centre of a pixel.
pub fn barycentrics_at([a, b, c]: [Vec3A; 3], x: usize, y: usize) -> Vec3A {
    let p = Vec3A::new(x as f32 + 0.5, y as f32 + 0.5, 0.0);
    let areas = Vec3A::new(signed_area([p, b, c]), signed_area([a, p, c]), signed_area([a, b, p]))
        .abs()
        .max(Vec3A::splat(1e-20));
    areas / areas.element_sum()
}

/// Calls `row` with each row that a triangle covers, and its columns.
#[inline]
fn spans([mut a, mut b, mut c]: [Vec3A; 3], side: usize, mut row: impl FnMut(usize, Range<usize>)) {
    let pixel = |edge: f32| ((edge + 0.5) as i32).clamp(0, side as i32) as usize;
    let rows = pixel(a.min(b).min(c).y)..pixel(a.max(b).max(c).y);
    if rows.is_empty() {
        return;
    }
    sort_by_height(&mut a, &mut b);
    sort_by_height(&mut b, &mut c);
    sort_by_height(&mut a, &mut b);
    let slope = |from: Vec3A, to: Vec3A| (to.x - from.x) / (to.y - from.y).max(1e-12);
    let (long, lower, upper) = (slope(a, c), slope(a, b), slope(b, c));
    for y in rows {
        let height = y as f32 + 0.5;
        let one = pixel(a.x + long * (height - a.y));
        let other = pixel(if height < b.y { a.x + lower * (height - a.y) } else { b.x + upper * (height - b.y) });
        if one != other {
            row(y, one.min(other)..one.max(other));
        }
    }
}

#[inline]
fn sort_by_height(low: &mut Vec3A, high: &mut Vec3A) {
    (*low, *high) = if low.y <= high.y { (*low, *high) } else { (*high, *low) };
}

/// One bit for each pixel, which is set where a triangle covers it.
#[derive(Clone)]
pub struct CoverageMask([u128; RESOLUTION]);

/// The side, in pixels, of what [`CoverageMask::blocks`] counts.
pub const BLOCK: usize = 8;
pub const BLOCKS: usize = RESOLUTION / BLOCK;

impl CoverageMask {
    pub const EMPTY: Self = Self([0; RESOLUTION]);

    /// The pixels that `faces` cover, without back-face culling.
    pub fn of(projected: &[Vec3A], faces: &[Face]) -> Self {
        let mut mask = Self::EMPTY;
        faces.iter().for_each(|&face| mask.fill(corners(projected, face)));
        mask
    }

    pub fn fill(&mut self, triangle: [Vec3A; 3]) {
        spans(triangle, RESOLUTION, |y, columns| {
            self.0[y] |= u128::MAX >> (RESOLUTION - columns.len()) << columns.start
        });
    }

    pub fn set(&mut self, x: usize, y: usize) {
        self.0[y] |= 1 << x;
    }

    /// False outside the picture.
    pub fn get(&self, x: usize, y: usize) -> bool {
        x < RESOLUTION && y < RESOLUTION && self.0[y] >> x & 1 == 1
    }

    pub fn area(&self) -> f32 {
        self.0.iter().map(|row| row.count_ones()).sum::<u32>() as f32
    }

    /// The number of covered pixels in each block, row by row.
    pub fn blocks(&self) -> [[u8; BLOCKS]; BLOCKS] {
        // A population count within each byte of a row, which is one block wide.
        let count_bytes = |row: &u128| {
            let pairs = row - ((row >> 1) & (u128::MAX / 3));
            let nibbles = (pairs & (u128::MAX / 5)) + ((pairs >> 2) & (u128::MAX / 5));
            (nibbles + (nibbles >> 4)) & (u128::MAX / 17)
        };
        std::array::from_fn(|y| self.0[y * BLOCK..][..BLOCK].iter().map(count_bytes).sum::<u128>().to_le_bytes())
    }
}

/// The depth and the index of the nearest face at each pixel.
pub struct VisibilityBuffer {
    side: usize,
    /// Each pixel's depth, which rises towards the eye, and its face.
    pixels: Vec<(f32, u32)>,
}

impl VisibilityBuffer {
    const BACKGROUND: (f32, u32) = (f32::NEG_INFINITY, u32::MAX);

    pub fn new(side: usize) -> Self {
        Self { side, pixels: vec![Self::BACKGROUND; side * side] }
    }

    /// Draws a projected triangle without culling, at the pixels for which `passes_alpha_test` holds.
    pub fn draw(&mut self, face: u32, triangle: [Vec3A; 3], passes_alpha_test: impl Fn(usize, usize) -> bool) {
        spans(triangle, self.side, |y, columns| {
            let (normal, a) = (super::area_normal(triangle), triangle[0]);
            let slope = -normal / normal.z;
            let start = a.z + slope.y * (y as f32 + 0.5 - a.y) + slope.x * (0.5 - a.x);
            for (pixel, x) in self.pixels[y * self.side..][columns.clone()].iter_mut().zip(columns) {
                let depth = start + slope.x * x as f32;
                if depth > pixel.0 && passes_alpha_test(x, y) {
                    *pixel = (depth, face);
                }
            }
        });
    }

    /// The depth of the nearest face at the pixel under a projected point.
    pub fn depth_at(&self, point: Vec3A) -> f32 {
        let [x, y] = [point.x, point.y].map(|at| (at as usize).min(self.side - 1));
        self.pixels[y * self.side + x].0
    }

    /// The face at a pixel, if it has one. There is none outside the picture.
    pub fn face_at(&self, x: usize, y: usize) -> Option<usize> {
        let pixel = (x < self.side && y < self.side).then(|| self.pixels[y * self.side + x])?;
        (pixel.1 != Self::BACKGROUND.1).then_some(pixel.1 as usize)
    }

    /// Each covered pixel's column, row and face.
    pub fn covered(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.pixels.chunks_exact(self.side).enumerate().flat_map(|(y, row)| {
            let covered = row.iter().enumerate().filter(|(_, pixel)| pixel.1 != Self::BACKGROUND.1);
            covered.map(move |(x, pixel)| (x, y, pixel.1 as usize))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_triangles_share_the_pixels_of_a_rectangle_exactly() {
        let points = [(2.0, 4.0), (18.0, 4.0), (18.0, 13.0), (2.0, 13.0)].map(|(x, y)| Vec3A::new(x, y, 0.0));
        let faces = [[0, 1, 2], [0, 2, 3]];
        let whole = CoverageMask::of(&points, &faces);
        assert_eq!(whole.area(), 144.0);
        assert_eq!(
            CoverageMask::of(&points, &faces[..1]).area() + CoverageMask::of(&points, &faces[1..]).area(),
            144.0
        );
        assert_eq!([&whole.blocks()[0][..4], &whole.blocks()[1][..4]], [[24, 32, 8, 0], [30, 40, 10, 0]]);
    }

    #[test]
    fn the_nearer_face_wins_and_the_buffer_clips() {
        let huge = |z: f32| [(-900.0, -900.0), (900.0, -900.0), (0.0, 900.0)].map(|(x, y)| Vec3A::new(x, y, z));
        let mut visibility = VisibilityBuffer::new(4);
        visibility.draw(0, huge(2.0), |x, _| x < 1);
        visibility.draw(1, huge(1.0), |_, _| true);
        assert_eq!(visibility.covered().map(|(_, _, face)| face).collect::<Vec<_>>(), [0, 1, 1, 1].repeat(4));
    }
}
