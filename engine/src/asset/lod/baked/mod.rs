//! The coarser LODs: each is one untextured, flat-shaded mesh with its materials baked into its vertices.
//!
//! A proxy mesh starts as the welded model (`initial`). For each LOD it loses edges (`collapse`) and is fitted to the
//! posed surface and its silhouettes (`fit`, `area`). It then gets its materials (`materials`), is corrected for its
//! flat shading (`shading`), and is kept if it passes the `error_check`.

mod area;
mod collapse;
mod error_check;
mod fit;
mod initial;
mod materials;
mod part;
mod proxy;
mod shading;
mod silhouette;
mod target;

use glam::Vec3;
use rayon::prelude::*;

use self::collapse::TRIALS;
use self::fit::{FEW_FACES, FitTargets};
use self::proxy::ProxyMesh;
use self::silhouette::TargetCoverage;
use self::target::{Density, PosedTarget};
use super::reference_views::ReferenceViews;
use super::rig::Rig;
use super::sample_poses::SamplePoses;
use super::surface::Surface;
use super::{Lod, prune};
use crate::{Cancelled, Progress};

/// The most faces of the first proxy mesh of the chain, and the fewest of the last.
const INITIAL_FACES: usize = 900;
const MIN_FACES: usize = 8;
/// Under this many faces an LOD saves little more, so the first that fails the error check ends the chain.
const LAST_TRY_FACES: usize = 18;
/// The most faces that any baked LOD has.
const BRIDGE_FACES: usize = 1600;
/// Proxy meshes with more faces than this are close to the surface anyway. They are made in larger steps, are fitted
/// less, and skip the error check.
const MANY_FACES: usize = 110;

/// This many reference views are enough to fit a proxy mesh's materials, and to restore the area of one that has many faces.
const FEW_VIEWS: usize = 96;
/// How many of the extreme poses are used in collapsing and fitting.
const TARGET_POSES: usize = 32;
const DENSITY: Density = Density { probes: 3072, grid: 64.0, field_cells: 12_000.0 };
/// A view in which the model covers fewer pixels says nothing about area.
const LEAST_AREA: f32 = 16.0;
/// Vertex colours blur a border between two colours over about this share of an edge on either side.
const COLOR_BLUR: f32 = 0.3;
/// The most error that such blur counts as. At this error the whole model is only 14 pixels across.
const MAX_BLUR_ERROR: f32 = 0.07;
/// The relative loss of colour at which a model counts as full of such borders.
const PATTERNED: f32 = 0.3;
/// Flat faces show on a smooth surface once their edges are longer than this many errors.
const LONGEST_FACET: f32 = 6.0;

/// Makes the baked LODs of one surface.
pub(super) struct Baker<'a> {
    pub reference_views: &'a ReferenceViews,
    pub rig: &'a Rig,
    pub poses: &'a SamplePoses,
    pub morph_limits: &'a [f32],
    /// Whether the alpha test cuts holes in the surface. Even a proxy mesh of many faces may fill them, so every LOD
    /// then has its error checked.
    pub has_holes: bool,
}

impl Baker<'_> {
    /// LODs in unit space, from fine to coarse, each with one index list. Each one's `error` is only a lower bound,
    /// from its blurred colours and its flat faces; its distance from the surface is not measured yet.
    pub fn lods(&self, surface: &Surface, progress: &Progress) -> Result<Vec<Lod>, Cancelled> {
        let coverage = self.coverage();
        let seed = initial::build(surface, INITIAL_FACES);
        if coverage.is_empty() || self.reference_views.visible.is_empty() || seed.faces.is_empty() {
            return Ok(Vec::new());
        }
        let extreme = &self.poses.extreme;
        let mut targets = PosedTarget::all(
            surface,
            &self.reference_views.visible,
            &extreme[..extreme.len().min(TARGET_POSES)],
            DENSITY,
        );
        let first = seed.faces.len().min(next_face_count(surface.faces.len()));
        let mut lods = Vec::new();
        // One LOD that the rest are not made from, which bridges the gap to the textured ones.
        let bridge = BRIDGE_FACES.min(surface.faces.len() * 7 / 10);
        if 3 * bridge > 4 * first {
            let finer = initial::build(surface, bridge.max(INITIAL_FACES));
            if finer.faces.len() > first {
                lods.extend(self.bake(&finer, bridge, &mut targets, &coverage).1);
            }
        }
        let (mut previous, mut count) = (seed, first);
        loop {
            progress.report(1.0 - (count as f32).ln() / (first as f32).ln())?;
            let (proxy, lod) = self.bake(&previous, count, &mut targets, &coverage);
            let faces = proxy.faces.len();
            if lod.is_none() && count < LAST_TRY_FACES {
                // Fewer faces will do no better, but a few more may.
                if count + 2 < previous.faces.len() {
                    lods.extend(self.bake(&previous, count + 2, &mut targets, &coverage).1);
                }
                return Ok(lods);
            }
            lods.extend(lod);
            if faces <= MIN_FACES || faces > count {
                return Ok(lods);
            }
            count = next_face_count(faces);
            previous = proxy;
        }
    }

    /// Collapses `previous` to `count` faces and fits it. Returns that proxy mesh, and its LOD if that passes the error
    /// check.
    fn bake<'a>(
        &self,
        previous: &ProxyMesh<'a>,
        count: usize,
        targets: &mut [PosedTarget],
        coverage: &[TargetCoverage],
    ) -> (ProxyMesh<'a>, Option<Lod>) {
        let (frames, has_many_faces) = (&self.poses.typical, count > MANY_FACES);
        let rough_steps = if has_many_faces { 6 } else { 24 };
        let rounds = if has_many_faces { 1 } else { 2 };
        let steps = if has_many_faces { 10 } else { 29 };
        let (mut proxy, mut distance) =
            collapse_and_fit(previous, count, &FitTargets { targets, coverage, frames }, rough_steps);
        self.prune_influences(&mut proxy, 0.3 * distance);
        for rate in [0.1, 0.08].into_iter().take(rounds) {
            target::focus(targets, &proxy);
            distance = fit::fit(&mut proxy, &FitTargets { targets, coverage, frames }, steps, rate);
        }
        self.prune_influences(&mut proxy, 0.05 * distance);
        let coverage = if has_many_faces { &coverage[..coverage.len().min(FEW_VIEWS)] } else { coverage };
        // Long steps add to the error. But a mesh of many faces lacks much area only where whole components were lost,
        // and then it needs them.
        let limit = |miss: f32| if has_many_faces && miss > 0.03 { distance } else { 0.3 * distance };
        area::restore(&mut proxy, &FitTargets { targets, coverage, frames }, limit);
        let mut lod = self.finish(&proxy, 0.5 * distance);
        let is_trusted = has_many_faces && !self.has_holes;
        let is_accepted =
            is_trusted || error_check::passes(&shading::correct(&mut lod, &self.reference_views.views, frames));
        (proxy, is_accepted.then_some(lod))
    }

    fn coverage(&self) -> Vec<TargetCoverage<'_>> {
        let all = self.reference_views.views.iter().map(TargetCoverage::new);
        all.filter(|coverage| coverage.area >= LEAST_AREA).collect()
    }

    fn prune_influences(&self, proxy: &mut ProxyMesh, tolerance: f32) {
        let mut influences: Vec<_> = proxy.vertices.iter().map(|vertex| vertex.influences()).collect();
        prune::influences(self.rig, &self.poses.extreme, &proxy.points(), &mut influences, tolerance);
        proxy
            .vertices
            .iter_mut()
            .zip(influences)
            .for_each(|(vertex, influences)| *vertex = vertex.with_influences(influences));
    }

    /// The LOD of `proxy`, without morph offsets that are within `tolerance`.
    fn finish(&self, proxy: &ProxyMesh, tolerance: f32) -> Lod {
        let views = &self.reference_views.views;
        let fitted = materials::bake(proxy, &views[..views.len().min(FEW_VIEWS)], &self.poses.typical);
        let edge =
            |&[a, b, _]: &[u32; 3]| proxy.vertices[a as usize].position.distance(proxy.vertices[b as usize].position);
        let mean_edge = proxy.faces.iter().map(edge).sum::<f32>() / proxy.faces.len() as f32;
        let blur = (COLOR_BLUR * mean_edge).min(MAX_BLUR_ERROR) * (fitted.lost_color / PATTERNED).min(1.0);
        let error = blur.max(mean_edge / LONGEST_FACET);
        let (mut lod, mut remap) = (Lod { error, ..Lod::default() }, vec![None; proxy.vertices.len()]);
        let mut place = |&index: &u32| {
            *remap[index as usize].get_or_insert_with(|| {
                let vertex = &proxy.vertices[index as usize];
                let mut morphs = prune::morphs(vertex.morphs, self.morph_limits, tolerance);
                morphs.iter_mut().for_each(|offset| (offset.normal, offset.tangent) = (Vec3::ZERO, Vec3::ZERO));
                lod.push(fitted.materials[index as usize].vertex(vertex.position.into()), &vertex.influences(), &morphs)
            })
        };
        let indices = vec![fitted.faces.as_flattened().iter().map(&mut place).collect()];
        Lod { indices, ..lod }
    }
}

/// The number of faces of the next proxy mesh in the chain, after one that has `faces`.
fn next_face_count(faces: usize) -> usize {
    ((faces as f32 * if faces > MANY_FACES { 0.48 } else { 0.7 }).round() as usize).max(MIN_FACES)
}

/// Collapses `proxy` to `count` faces and fits it roughly. Returns the result, and about how far that is from the surface.
fn collapse_and_fit<'a>(proxy: &ProxyMesh<'a>, count: usize, goal: &FitTargets, steps: usize) -> (ProxyMesh<'a>, f32) {
    let attempt = |&trial| {
        let mut proxy = collapse::collapse(proxy.clone(), count, goal.targets, trial);
        let distance = fit::fit(&mut proxy, goal, steps, 0.25);
        (proxy, distance)
    };
    if count > FEW_FACES {
        return attempt(&TRIALS[0]);
    }
    let mut tried: Vec<_> = TRIALS.par_iter().map(attempt).map(|made| (fit::loss(&made.0, goal), made)).collect();
    tried.sort_by(|a, b| a.0.total_cmp(&b.0));
    tried.swap_remove(0).1
}
