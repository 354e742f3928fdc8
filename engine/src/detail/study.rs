//! What a model looks like from all round: its outlines, its colours, and which of its surface can be seen.

use glam::{Vec2, Vec3A, Vec4};
use rayon::prelude::*;

use super::posing::Frame;
use super::probe::raster::{Camera, Mask, Picture, SIDE, direction, facing, facing_normal, weights_at};
use super::probe::spots::{self, Spot};
use super::probe::{Face, corners};
use super::repertoire::Repertoire;
use super::texels::look_up;
use super::{Level, Style};
use crate::{Cancelled, Model, Progress};

/// Views of typical poses, to fit to.
const SIGHTS: usize = 96;
/// Further views, of extreme poses, that only tell what can be seen.
const GLANCES: usize = 24;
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
    styles: Vec<&'a Style>,
}

impl<'a> Surface<'a> {
    /// `level` has only triangles.
    pub fn new(model: &'a Model, styles: &'a [Style], level: &'a Level) -> Self {
        let styles =
            styles.iter().zip(&level.indices).flat_map(|(style, list)| std::iter::repeat_n(style, list.len() / 3));
        Self { model, level, faces: level.faces(), styles: styles.collect() }
    }

    /// The paint and the alpha at a point of a face.
    pub fn paint(&self, face: usize, weights: Vec3A) -> (Paint, f32) {
        let (mut color, mut factors, mut uv) = (Vec4::ZERO, Vec4::ZERO, Vec2::ZERO);
        for (corner, weight) in self.faces[face].into_iter().zip(weights.to_array()) {
            let vertex = &self.level.vertices[corner as usize];
            color += vertex.color * weight;
            factors +=
                Vec4::new(vertex.metallic, vertex.roughness, f32::from(vertex.unlit), vertex.tint_weight) * weight;
            uv += vertex.uv * weight;
        }
        if let Some(texture) = self.styles[face].texture {
            color *= look_up(&self.model.images()[texture.image.index()], texture.sampler.wrap, uv);
        }
        (Paint([color.with_w(factors.w), factors.with_w(1.0)]), color.w)
    }

    pub fn is_cut_out(&self, face: usize) -> bool {
        self.styles[face].alpha_cutoff.is_some()
    }

    pub fn is_there(&self, face: usize, weights: impl Fn() -> Vec3A) -> bool {
        self.styles[face].alpha_cutoff.is_none_or(|cutoff| self.paint(face, weights()).1 >= cutoff)
    }

    fn shows(&self, face: usize, projected: [Vec3A; 3]) -> bool {
        self.styles[face].double_sided || facing(projected) > 0.0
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

/// The groups of directions: along each axis, and around each axis.
pub(super) const SIDES: usize = 6;

/// A view's direction and its group. Every fifth is along an axis, where cameras often are and boxes are thinnest.
fn eye(view: usize) -> (Vec3A, usize) {
    if view % 5 == 4 {
        let (axis, sign) = (view / 5 % 3, if view / 15 % 3 == 2 { -1.0 } else { 1.0 });
        return (Vec3A::AXES[axis] * sign, axis);
    }
    let eye = direction(view - view / 5);
    (eye, 3 + eye.abs().max_position())
}

/// One pose from one direction.
pub(super) struct Sight {
    /// A position in [`Repertoire::typical`].
    pub frame: usize,
    pub camera: Camera,
    /// Which of the [`SIDES`] it looks from.
    pub side: usize,
    /// How much it matters: characters are seldom seen from below, and often along an axis.
    pub weight: f32,
    pub drawn: Mask,
    /// What is drawn, and what only a back face that is not drawn covers.
    pub outline: Mask,
    /// The sum over all that is drawn.
    pub paint: Paint,
    /// The mean normal of all that is drawn, in the camera's space.
    pub normal: Vec3A,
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
        let look = |frame: &Frame, view: usize| {
            progress.report(0.0)?;
            let points = frame.points(surface.level);
            let camera = Camera::framing(&points, eye(view).0, SIDE);
            let projected = camera.project(&points);
            let picture = surface.picture(&projected, SIDE);
            let sees = |spot: &Spot| {
                let (face, at) = (spot.face as usize, spot.on(&projected, &surface.faces));
                at.z + DEPTH_SLACK >= picture.depth_at(at)
                    && surface.shows(face, corners(&projected, surface.faces[face]))
            };
            let seen: Vec<bool> = spots.iter().map(sees).collect();
            let sight = (view < SIGHTS)
                .then(|| Sight::new(surface, &projected, &picture, camera, view % poses.typical.len(), view));
            Ok((sight, seen))
        };
        let frames = poses.typical.iter().cycle().take(SIGHTS).chain(poses.extreme.iter().cycle().take(GLANCES));
        let views: Vec<_> = frames
            .collect::<Vec<_>>()
            .into_par_iter()
            .enumerate()
            .map(|(view, frame)| look(frame, view))
            .collect::<Result<_, _>>()?;
        let seen =
            (0..spots.len()).filter(|&spot| views.iter().any(|(_, seen)| seen[spot])).map(|spot| spots[spot]).collect();
        Ok(Self { sights: views.into_iter().filter_map(|(sight, _)| sight).collect(), seen })
    }
}

impl Sight {
    fn new(
        surface: &Surface,
        projected: &[Vec3A],
        picture: &Picture,
        camera: Camera,
        frame: usize,
        view: usize,
    ) -> Self {
        let (mut drawn, mut cells) = (Mask::EMPTY, vec![Paint::default(); CELLS * CELLS]);
        let mut normal = Vec3A::ZERO;
        for (x, y, face) in picture.covered() {
            drawn.set(x, y);
            let triangle = corners(projected, surface.faces[face]);
            let (paint, _) = surface.paint(face, weights_at(triangle, x, y));
            cells[y / CELL * CELLS + x / CELL].add(paint, 1.0);
            normal += facing_normal(triangle);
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
        let (eye, side) = eye(view);
        let weight = if eye.y < -0.25 {
            0.3
        } else if side < 3 {
            2.0
        } else {
            1.0
        };
        Self {
            frame,
            camera,
            side,
            weight,
            drawn,
            outline,
            paint,
            normal: normal / paint.count().max(1.0),
            cells: filled(&cells, CELLS),
        }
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
