//! What a model looks like from all round: its outlines, its colours, and which of its surface can be seen.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{Mat4, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::lamps::{self, Lamps};
use super::posing::Frame;
use super::probe::raster::{Camera, Mask, Picture, SIDE, direction, facing, weights_at};
use super::probe::spots::{self, Spot};
use super::probe::{Face, corners, cross, mix};
use super::repertoire::Repertoire;
use super::texels::look_up;
use super::{Encoding, Level, PipelineKey, Vertex};
use crate::model::Texture;
use crate::{Cancelled, Model, Progress};

/// Views of typical poses, to fit to.
const SIGHTS: usize = 224;
/// At most so many further views, one of each extreme pose, that only tell what can be seen.
const GLANCES: usize = 48;
/// How many corners, and how many other points, stand for the surface.
const SPOTS: usize = 8192;
/// A spot this many pixels behind the nearest face still counts as seen.
const DEPTH_SLACK: f32 = 1.0;
/// The side, in pixels, of the cells in which a sight keeps its colours.
pub(super) const CELL: usize = 4;
pub(super) const CELLS: usize = SIDE / CELL;

/// Linear RGB and tint weight; then metallic, roughness, unlit, and a 1 that counts the samples in a sum.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint(pub [Vec4; 2]);

impl Paint {
    pub fn add(&mut self, other: Self, weight: f32) {
        self.0 = [self.0[0] + other.0[0] * weight, self.0[1] + other.0[1] * weight];
    }

    pub fn count(self) -> f32 {
        self.0[1].w
    }

    pub fn mean(self) -> Self {
        Self(self.0.map(|sum| sum / self.count().max(1e-20)))
    }
}

/// A level's triangles as the renderer draws them.
pub(super) struct Surface<'a> {
    model: &'a Model,
    pub level: &'a Level,
    pub faces: Vec<Face>,
    pipeline_keys: Vec<&'a PipelineKey>,
}

impl<'a> Surface<'a> {
    /// `level` has only triangles.
    pub fn new(model: &'a Model, pipeline_keys: &'a [PipelineKey], level: &'a Level) -> Self {
        let pipeline_keys = pipeline_keys
            .iter()
            .zip(&level.indices)
            .flat_map(|(pipeline_key, list)| std::iter::repeat_n(pipeline_key, list.len() / 3));
        Self { model, level, faces: level.faces(), pipeline_keys: pipeline_keys.collect() }
    }

    /// One of the face's pipeline key's textures at a point; white if it has none.
    fn texel(&self, face: usize, weights: Vec3A, (texture, encoding): (Option<Texture>, Encoding)) -> Vec4 {
        let Some(Texture { image, sampler, uv_set, uv_transform }) = texture else { return Vec4::ONE };
        let [a, b, c] = self.faces[face].map(|corner| self.level.vertices[corner as usize].uvs[uv_set]);
        let uv = uv_transform.transform_point2(a * weights.x + b * weights.y + c * weights.z);
        look_up(&self.model.images()[image.index()], encoding, sampler.wrap, uv)
    }

    /// The paint and the alpha at a point of a face.
    pub fn paint(&self, face: usize, weights: Vec3A) -> (Paint, f32) {
        let (mut color, mut factors, pipeline_key) = (Vec4::ZERO, Vec4::ZERO, self.pipeline_keys[face]);
        for (corner, weight) in self.faces[face].into_iter().zip(weights.to_array()) {
            let vertex = &self.level.vertices[corner as usize];
            color += vertex.color * weight;
            factors +=
                Vec4::new(vertex.metallic, vertex.roughness, f32::from(vertex.unlit), vertex.tint_weight) * weight;
        }
        color *= self.texel(face, weights, (pipeline_key.texture, Encoding::Color));
        if let Some(maps) = &pipeline_key.maps {
            let texel = self.texel(face, weights, (maps.metallic_roughness, Encoding::Data));
            factors *= Vec4::new(texel.z, texel.y, 1.0, 1.0);
        }
        (Paint([color.with_w(factors.w), factors.with_w(1.0)]), color.w)
    }

    /// Any corner of a face, for what all three have in common.
    pub fn corner(&self, face: usize) -> &Vertex {
        &self.level.vertices[self.faces[face][0] as usize]
    }

    pub fn glow(&self, face: usize, weights: Vec3A) -> Vec3 {
        let texture = self.pipeline_keys[face].maps.and_then(|maps| maps.emission);
        self.corner(face).glow * self.texel(face, weights, (texture, Encoding::Color)).truncate()
    }

    /// The share of its area that is neither opaque nor cut away.
    pub fn translucent_share(&self) -> f32 {
        let spots = spots::by_area(&self.level.points(), &self.faces, 1024);
        let translucent = |spot: &&Spot| {
            let face = spot.face as usize;
            self.pipeline_keys[face].blended && (0.02..0.9).contains(&self.paint(face, spot.weights).1)
        };
        spots.iter().filter(translucent).count() as f32 / spots.len().max(1) as f32
    }

    pub fn is_cut_out(&self, face: usize) -> bool {
        self.pipeline_keys[face].alpha_cutoff.is_some()
    }

    pub fn is_there(&self, face: usize, weights: impl Fn() -> Vec3A) -> bool {
        self.pipeline_keys[face].alpha_cutoff.is_none_or(|cutoff| self.paint(face, weights()).1 >= cutoff)
    }

    fn shows(&self, face: usize, projected: [Vec3A; 3]) -> bool {
        self.pipeline_keys[face].double_sided || facing(projected) > 0.0
    }

    pub fn picture(&self, projected: &[Vec3A], side: usize) -> Picture {
        let mut picture = Picture::new(side);
        for (index, &face) in self.faces.iter().enumerate() {
            let triangle = corners(projected, face);
            if self.shows(index, triangle) {
                picture.draw(index as u32, triangle, |x, y| self.is_there(index, || weights_at(triangle, x, y)));
            }
        }
        picture
    }
}

/// The lines through the middle of a cube's faces, edges and corners. Views are grouped by the nearest one: from its
/// two ends, the outline is the same.
const LINES: [[i8; 3]; SIDES] = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [1, 1, 0],
    [-1, 1, 0],
    [0, 1, 1],
    [0, 1, -1],
    [1, 0, 1],
    [-1, 0, 1],
    [1, 1, 1],
    [-1, 1, 1],
    [1, 1, -1],
    [-1, 1, -1],
];
pub(super) const SIDES: usize = 13;

fn line(side: usize) -> Vec3A {
    Vec3A::from_array(LINES[side].map(f32::from)).normalize()
}

/// A view's direction. Every ninth is along an axis, where cameras often are and boxes are thinnest.
fn eye(view: usize) -> Vec3A {
    if view % 9 == 8 {
        return Vec3A::AXES[view / 9 % 3] * if view / 27 % 3 == 2 { -1.0 } else { 1.0 };
    }
    direction(view - view / 9)
}

/// One pose from one direction.
pub(super) struct Sight {
    /// A position in [`Repertoire::typical`].
    pub frame: usize,
    pub camera: Camera,
    /// The unit direction towards the camera.
    pub eye: Vec3A,
    /// Which of the [`SIDES`] it looks from.
    pub side: usize,
    /// How much it matters: characters are seldom seen from below, and often along an axis.
    pub weight: f32,
    pub drawn: Mask,
    /// What is drawn, and what only a back face that is not drawn covers.
    pub outline: Mask,
    /// The sum over all that is drawn.
    pub paint: Paint,
    /// The mean shading normal of all that is drawn, in the camera's space.
    pub normal: Vec3A,
    pub lamps: Lamps,
    /// The mean [`lamps::look`] of all that is drawn.
    pub look: Mat4,
    /// The mean of each square of pixels, row by row. An empty one has that of its surroundings.
    pub cells: Vec<Paint>,
}

pub(super) struct Study {
    pub sights: Vec<Sight>,
    /// The spots that some view sees: corners first, then points spread by area.
    pub seen: Vec<Spot>,
}

impl Study {
    pub fn new(surface: &Surface, poses: &Repertoire, progress: &Progress) -> Result<Self, Cancelled> {
        let points = surface.level.points();
        let mut spots = spots::thinned(&spots::at_corners(&points, &surface.faces), SPOTS);
        spots.extend(spots::by_area(&points, &surface.faces, SPOTS));
        spots.retain(|spot| surface.is_there(spot.face as usize, || spot.weights));
        let seen: Vec<_> = spots.iter().map(|_| AtomicBool::new(false)).collect();
        let draw = |points: &[Vec3A], view: usize| {
            progress.report(0.0)?;
            let camera = Camera::framing(points, eye(view), SIDE);
            let projected = camera.project(points);
            let picture = surface.picture(&projected, SIDE);
            for (spot, seen) in spots.iter().zip(&seen).filter(|(_, seen)| !seen.load(Relaxed)) {
                let (face, at) = (spot.face as usize, spot.on(&projected, &surface.faces));
                let shows = || surface.shows(face, corners(&projected, surface.faces[face]));
                if at.z + DEPTH_SLACK >= picture.depth_at(at) && shows() {
                    seen.store(true, Relaxed);
                }
            }
            Ok(Drawing { view, camera, projected, picture })
        };
        let frames = poses.typical.len();
        let posed: Vec<_> =
            poses.typical.par_iter().map(|frame| (frame.points(surface.level), frame.normals(surface.level))).collect();
        let sight = |view: usize| {
            let (points, normals) = &posed[view % frames];
            Ok(Sight::new(surface, points, normals, view % frames, &draw(points, view)?))
        };
        let sights = (0..SIGHTS).into_par_iter().map(sight).collect::<Result<_, _>>()?;
        let glance = |(index, frame): (usize, &Frame)| draw(&frame.points(surface.level), SIGHTS + index).map(drop);
        poses.extreme.par_iter().take(GLANCES).enumerate().try_for_each(glance)?;
        let seen = spots.iter().zip(&seen).filter(|(_, seen)| seen.load(Relaxed)).map(|(&spot, _)| spot).collect();
        Ok(Self { sights, seen })
    }
}

struct Drawing {
    view: usize,
    camera: Camera,
    projected: Vec<Vec3A>,
    picture: Picture,
}

impl Sight {
    /// `points` and `normals` are those of the surface in `frame`.
    fn new(surface: &Surface, points: &[Vec3A], normals: &[Vec3A], frame: usize, drawing: &Drawing) -> Self {
        let &Drawing { view, camera, ref projected, ref picture } = drawing;
        let (mut drawn, mut cells) = (Mask::EMPTY, vec![Paint::default(); CELLS * CELLS]);
        let (lamps, mut look, mut normals_sum) = (Lamps::new(view), Mat4::ZERO, Vec3A::ZERO);
        for (x, y, index) in picture.covered() {
            drawn.set(x, y);
            // Half the pixels are enough for colours.
            if (x + y).is_multiple_of(2) {
                let face = surface.faces[index];
                let weights = weights_at(corners(projected, face), x, y);
                let (paint, _) = surface.paint(index, weights);
                cells[y / CELL * CELLS + x / CELL].add(paint, 1.0);
                let smooth = mix(corners(normals, face), weights).try_normalize();
                let normal = smooth.unwrap_or_else(|| cross(corners(points, face)).normalize_or_zero());
                let normal = normal * facing(corners(projected, face)).signum();
                let light = lamps.light(normal);
                normals_sum += normal;
                look += lamps::look(Vec3A::from_vec4(paint.0[0]), light.lerp(Vec4::ONE, paint.0[1].z));
            }
        }
        let mut outline = drawn.clone();
        for (index, &face) in surface.faces.iter().enumerate() {
            let triangle = corners(projected, face);
            if !surface.shows(index, triangle) && !surface.is_cut_out(index) {
                outline.fill(triangle);
            }
        }
        let mut paint = Paint::default();
        cells.iter().for_each(|&cell| paint.add(cell, 1.0));
        let eye = eye(view);
        let nearness = |side: usize| line(side).dot(eye).abs();
        let side = (0..SIDES).max_by(|&a, &b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0);
        let weight = if eye.y < -0.25 {
            0.3
        } else if eye.abs().max_element() == 1.0 {
            2.0
        } else {
            1.0
        };
        let (look, cells) = (look / paint.count().max(1.0), filled(&cells, CELLS));
        let turn = camera.0.matrix3;
        let normal = turn * normals_sum / (turn.x_axis.length() * paint.count().max(1.0));
        Self { frame, camera, eye, side, weight, drawn, outline, paint, normal, lamps, look, cells }
    }
}

/// The means of a square of sums, where each empty one takes the mean of the smallest aligned block that is not empty.
fn filled(sums: &[Paint], side: usize) -> Vec<Paint> {
    if side == 1 {
        return vec![sums[0].mean()];
    }
    let above = |cell: usize| cell / side / 2 * (side / 2) + cell % side / 2;
    let mut halved = vec![Paint::default(); sums.len() / 4];
    sums.iter().enumerate().for_each(|(cell, &sum)| halved[above(cell)].add(sum, 1.0));
    let halved = filled(&halved, side / 2);
    sums.iter()
        .enumerate()
        .map(|(cell, sum)| if sum.count() > 0.0 { sum.mean() } else { halved[above(cell)] })
        .collect()
}
