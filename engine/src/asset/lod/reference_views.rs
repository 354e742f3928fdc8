//! Renders the reference views: the source mesh's silhouettes and colours from all round, which baked LODs are fitted
//! to, and which of its surface can be seen at all.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{Mat4, Vec3A, Vec4};
use rayon::prelude::*;

use super::daylight::{self, Suns};
use super::posing::PalettePose;
use super::sample_poses::SamplePoses;
use super::surface::{MaterialSample, Surface};
use super::triangles::raster::{
    Camera, CoverageMask, RESOLUTION, VisibilityBuffer, barycentrics_at, direction, signed_area,
};
use super::triangles::samples::{self, SurfaceSample};
use super::triangles::{area_normal, corners, interpolate};
use crate::{Cancelled, Progress};

/// How thoroughly a surface is looked at.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// How many reference views there are. Each shows one of the typical poses.
    views: usize,
    /// The most further views, one of each extreme pose, which serve only to find the visible surface.
    visibility_views: usize,
    /// How many vertices, and how many other points, are tested for visibility.
    samples: usize,
}

impl Survey {
    pub const WHOLE_MODEL: Self = Self { views: 224, visibility_views: 48, samples: 8192 };
    /// A part's shape is simpler, and a model may have dozens.
    pub const ONE_PART: Self = Self { views: 45, visibility_views: 8, samples: 1024 };
}

/// A sample that is this many pixels behind the nearest face still counts as visible.
const DEPTH_SLACK: f32 = 1.0;
/// The side, in pixels, of the cells over which a view averages its materials.
const CELL: usize = 4;
const CELLS: usize = RESOLUTION / CELL;

/// The axes through the middles of a cube's faces, edges and corners. Views are grouped by the nearest one: from its
/// two ends, the silhouette is the same.
const VIEW_AXES: [[i8; 3]; VIEW_AXIS_COUNT] = [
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
pub(super) const VIEW_AXIS_COUNT: usize = 13;

fn axis_direction(axis: usize) -> Vec3A {
    Vec3A::from_array(VIEW_AXES[axis].map(f32::from)).normalize()
}

/// The unit direction towards a view's camera. Every ninth is along X, Y or Z, where cameras often are and boxes are
/// thinnest.
fn eye(view_index: usize) -> Vec3A {
    if view_index % 9 == 8 {
        return Vec3A::AXES[view_index / 9 % 3] * if view_index / 27 % 3 == 2 { -1.0 } else { 1.0 };
    }
    direction(view_index - view_index / 9)
}

/// The source mesh in one pose, as seen from one direction.
pub(super) struct ReferenceView {
    /// An index into [`SamplePoses::typical`].
    pub frame: usize,
    pub camera: Camera,
    /// The unit direction towards the camera.
    pub eye: Vec3A,
    /// The index of the nearest of the [`VIEW_AXIS_COUNT`] axes that views are grouped by.
    pub axis: usize,
    /// How much it matters: characters are seldom seen from below, and often along an axis.
    pub weight: f32,
    /// The pixels that are drawn.
    pub drawn: CoverageMask,
    /// The pixels that are drawn, and those that only culled back faces cover.
    pub silhouette: CoverageMask,
    /// The sum of the materials over the drawn pixels.
    pub material: MaterialSample,
    /// The mean shading normal of all that is drawn, in the camera's space.
    pub normal: Vec3A,
    pub suns: Suns,
    /// The mean [`daylight::lit_colors`] of the drawn pixels.
    pub lit_colors: Mat4,
    /// The mean material of each cell, row by row. An empty cell has that of its surroundings.
    cells: Vec<MaterialSample>,
}

pub(super) struct ReferenceViews {
    pub views: Vec<ReferenceView>,
    /// The samples that are visible in at least one view: vertices first, then points spread by area.
    pub visible: Vec<SurfaceSample>,
}

impl ReferenceViews {
    pub fn new(surface: &Surface, poses: &SamplePoses, survey: Survey, progress: &Progress) -> Result<Self, Cancelled> {
        let points = surface.lod.points();
        let mut samples = samples::subsample(&samples::at_corners(&points, &surface.faces), survey.samples);
        samples.extend(samples::by_area(&points, &surface.faces, survey.samples));
        samples.retain(|sample| surface.passes_alpha_test(sample.face as usize, || sample.barycentrics));
        let visible: Vec<_> = samples.iter().map(|_| AtomicBool::new(false)).collect();
        let draw = |points: &[Vec3A], view_index: usize| {
            progress.report(0.0)?;
            let camera = Camera::framing(points, eye(view_index), RESOLUTION);
            let projected = camera.project(points);
            let visibility = surface.rasterise(&projected, RESOLUTION);
            for (sample, visible) in samples.iter().zip(&visible).filter(|(_, visible)| !visible.load(Relaxed)) {
                let (face, at) = (sample.face as usize, sample.on(&projected, &surface.faces));
                let is_front_or_two_sided =
                    || surface.is_front_or_two_sided(face, corners(&projected, surface.faces[face]));
                if at.z + DEPTH_SLACK >= visibility.depth_at(at) && is_front_or_two_sided() {
                    visible.store(true, Relaxed);
                }
            }
            Ok(Rendering { view_index, camera, projected, visibility })
        };
        let frames = poses.typical.len();
        let posed: Vec<_> =
            poses.typical.par_iter().map(|frame| (frame.points(surface.lod), frame.normals(surface.lod))).collect();
        let view = |view_index: usize| {
            let (points, normals) = &posed[view_index % frames];
            Ok(ReferenceView::new(surface, points, normals, view_index % frames, &draw(points, view_index)?))
        };
        let views = (0..survey.views).into_par_iter().map(view).collect::<Result<_, _>>()?;
        let test_visibility =
            |(index, frame): (usize, &PalettePose)| draw(&frame.points(surface.lod), survey.views + index).map(drop);
        poses.extreme.par_iter().take(survey.visibility_views).enumerate().try_for_each(test_visibility)?;
        let visible = samples
            .iter()
            .zip(&visible)
            .filter(|(_, visible)| visible.load(Relaxed))
            .map(|(&sample, _)| sample)
            .collect();
        Ok(Self { views, visible })
    }
}

/// One rasterised view.
struct Rendering {
    view_index: usize,
    camera: Camera,
    projected: Vec<Vec3A>,
    visibility: VisibilityBuffer,
}

impl ReferenceView {
    /// The mean material of the cell that has this pixel.
    pub fn material_at(&self, x: usize, y: usize) -> MaterialSample {
        self.cells[y / CELL * CELLS + x / CELL]
    }
    /// `points` and `normals` are those of the surface in `frame`.
    fn new(surface: &Surface, points: &[Vec3A], normals: &[Vec3A], frame: usize, rendering: &Rendering) -> Self {
        let &Rendering { view_index, camera, ref projected, ref visibility } = rendering;
        let (mut drawn, mut cells) = (CoverageMask::EMPTY, vec![MaterialSample::default(); CELLS * CELLS]);
        let (suns, mut lit_colors, mut normals_sum) = (Suns::new(view_index), Mat4::ZERO, Vec3A::ZERO);
        for (x, y, index) in visibility.covered() {
            drawn.set(x, y);
            // Half the pixels are enough for colours.
            if (x + y).is_multiple_of(2) {
                let face = surface.faces[index];
                let barycentrics = barycentrics_at(corners(projected, face), x, y);
                let (material, _) = surface.material(index, barycentrics);
                cells[y / CELL * CELLS + x / CELL].add(material, 1.0);
                let smooth = interpolate(corners(normals, face), barycentrics).try_normalize();
                let normal = smooth.unwrap_or_else(|| area_normal(corners(points, face)).normalize_or_zero());
                let normal = normal * signed_area(corners(projected, face)).signum();
                let light = suns.light(normal);
                normals_sum += normal;
                lit_colors += daylight::lit_colors(material.rgb(), light.lerp(Vec4::ONE, material.factors.z));
            }
        }
        let mut silhouette = drawn.clone();
        for (index, &face) in surface.faces.iter().enumerate() {
            let triangle = corners(projected, face);
            if !surface.is_front_or_two_sided(index, triangle) && !surface.is_cut_out(index) {
                silhouette.fill(triangle);
            }
        }
        let mut material = MaterialSample::default();
        cells.iter().for_each(|&cell| material.add(cell, 1.0));
        let eye = eye(view_index);
        let nearness = |axis: usize| axis_direction(axis).dot(eye).abs();
        let axis = (0..VIEW_AXIS_COUNT).max_by(|&a, &b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0);
        let weight = if eye.y < -0.25 {
            0.3
        } else if eye.abs().max_element() == 1.0 {
            2.0
        } else {
            1.0
        };
        let (lit_colors, cells) = (lit_colors / material.count().max(1.0), push_pull(&cells, CELLS));
        let turn = camera.0.matrix3;
        let normal = turn * normals_sum / (turn.x_axis.length() * material.count().max(1.0));
        Self { frame, camera, eye, axis, weight, drawn, silhouette, material, normal, suns, lit_colors, cells }
    }
}

/// Turns a square of sums into means by push-pull: an empty cell takes the mean of the smallest aligned block around it
/// that is not empty.
fn push_pull(sums: &[MaterialSample], side: usize) -> Vec<MaterialSample> {
    if side == 1 {
        return vec![sums[0].mean()];
    }
    let above = |cell: usize| cell / side / 2 * (side / 2) + cell % side / 2;
    let mut halved = vec![MaterialSample::default(); sums.len() / 4];
    sums.iter().enumerate().for_each(|(cell, &sum)| halved[above(cell)].add(sum, 1.0));
    let halved = push_pull(&halved, side / 2);
    sums.iter()
        .enumerate()
        .map(|(cell, sum)| if sum.count() > 0.0 { sum.mean() } else { halved[above(cell)] })
        .collect()
}
