//! The coarser levels: one untextured mesh, collapsed and fitted to the posed surface, with its look in its vertices.

mod area;
mod cage;
mod collapse;
mod fit;
mod outline;
mod paint;
mod seed;
mod shade;
mod target;
mod verdict;

use rayon::prelude::*;

use self::cage::Cage;
use self::collapse::TRIALS;
use self::fit::Goal;
use self::outline::Wanted;
use self::target::Target;
use super::repertoire::Repertoire;
use super::rig::Rig;
use super::study::{Study, Surface};
use super::{Level, thin};
use crate::{Cancelled, Progress};

/// The most faces of the first cage of the series, and the fewest of the last.
const SEED_FACES: usize = 900;
const FEWEST_FACES: usize = 8;
/// The most faces that any baked level has.
const BRIDGE_FACES: usize = 1600;
/// Cages with more faces than this are made in longer strides, fitted less and not judged: they are close anyway.
const MANY_FACES: usize = 110;
/// Cages with no more faces than this draw most of a crowd, so each is the best of several trials.
const FEW_FACES: usize = 32;
/// Levels with fewer faces than this save little more. They must be closer to the surface's area, and the first that is
/// refused ends the series.
const SPARE_FACES: usize = 18;
/// So many sights are enough to paint a cage, and to restore the area of one that has many faces.
const FEW_SIGHTS: usize = 96;
/// The poses in which distances are kept small.
const TARGET_POSES: usize = 32;
/// A view in which the model covers fewer pixels says nothing about area.
const LEAST_AREA: f32 = 16.0;
/// Colours at vertices smear a border between two colours over about this share of an edge on either side.
const SMEAR: f32 = 0.3;
/// Colour detail stops counting at this error, since the whole model is then only 14 errors across.
const LARGEST_SMEAR: f32 = 0.07;
/// The relative loss of colour at which a model counts as full of such borders.
const PATTERNED: f32 = 0.3;
/// Flat faces show on a smooth surface once their edges are longer than this many errors.
const LONGEST_FACET: f32 = 6.0;

/// Makes the levels of one surface.
pub(super) struct Baker<'a> {
    pub study: &'a Study,
    pub rig: &'a Rig,
    pub poses: &'a Repertoire,
    pub morph_limits: &'a [f32],
    /// Whether alpha cuts holes in the surface. A cage of many faces may fill them, so every level is then judged.
    pub has_holes: bool,
}

impl Baker<'_> {
    /// Levels in unit space, from fine to coarse, whose triangles are all in their only list. Each one's `error` is
    /// the least that its colours and flat faces allow.
    pub fn levels(&self, surface: &Surface, progress: &Progress) -> Result<Vec<Level>, Cancelled> {
        let wanted: Vec<_> =
            self.study.sights.iter().map(Wanted::new).filter(|wanted| wanted.area >= LEAST_AREA).collect();
        let seed = seed::seed(surface, SEED_FACES);
        if wanted.is_empty() || self.study.seen.is_empty() || seed.faces.is_empty() {
            return Ok(Vec::new());
        }
        let extreme = &self.poses.extreme;
        let mut targets = Target::all(surface, &self.study.seen, &extreme[..extreme.len().min(TARGET_POSES)]);
        let first = seed.faces.len().min(stride(surface.faces.len()));
        let mut levels = Vec::new();
        // One level outside the series, which bridges the gap to the textured ones.
        let bridge = BRIDGE_FACES.min(surface.faces.len() * 7 / 10);
        if 3 * bridge > 4 * first {
            let finer = seed::seed(surface, bridge.max(SEED_FACES));
            if finer.faces.len() > first {
                levels.extend(self.make(&finer, bridge, &mut targets, &wanted).1);
            }
        }
        let (mut above, mut count) = (seed, first);
        loop {
            progress.report(1.0 - (count as f32).ln() / (first as f32).ln())?;
            let (cage, level) = self.make(&above, count, &mut targets, &wanted);
            let faces = cage.faces.len();
            if level.is_none() && count < SPARE_FACES {
                // Fewer faces will do no better, but a few more may.
                if count + 2 < above.faces.len() {
                    levels.extend(self.make(&above, count + 2, &mut targets, &wanted).1);
                }
                return Ok(levels);
            }
            levels.extend(level);
            if faces <= FEWEST_FACES || faces > count {
                return Ok(levels);
            }
            count = stride(faces);
            above = cage;
        }
    }

    /// `above` at `count` faces, fitted, and its level if that is faithful.
    fn make<'a>(
        &self,
        above: &Cage<'a>,
        count: usize,
        targets: &mut [Target],
        wanted: &[Wanted],
    ) -> (Cage<'a>, Option<Level>) {
        let (frames, many) = (&self.poses.typical, count > MANY_FACES);
        let [rough_steps, rounds, steps] = if many { [6, 1, 10] } else { [24, 2, 29] };
        let (mut cage, mut strays) = collapse_and_fit(above, count, &Goal { targets, wanted, frames }, rough_steps);
        self.thin_influences(&mut cage, 0.3 * strays);
        for rate in [0.1, 0.08].into_iter().take(rounds) {
            target::focus(targets, &cage);
            strays = fit::fit(&mut cage, &Goal { targets, wanted, frames }, steps, rate);
        }
        self.thin_influences(&mut cage, 0.05 * strays);
        let wanted = if many { &wanted[..wanted.len().min(FEW_SIGHTS)] } else { wanted };
        // Long steps add to the error. Many faces are far off only where whole pieces were lost, and then need them.
        let limit = |miss: f32| if many && miss > 0.03 { strays } else { 0.3 * strays };
        area::restore(&mut cage, &Goal { targets, wanted, frames }, limit);
        let mut level = self.finish(&cage, 0.5 * strays);
        let is_trusted = many && !self.has_holes;
        let faithful = is_trusted || verdict::is_faithful(&shade::shade(&mut level, &self.study.sights, frames), count);
        (cage, faithful.then_some(level))
    }

    fn thin_influences(&self, cage: &mut Cage, tolerance: f32) {
        let mut pulls: Vec<_> = cage.nodes.iter().map(|node| node.pulls()).collect();
        thin::influences(self.rig, &self.poses.extreme, &cage.points(), &mut pulls, tolerance);
        cage.nodes.iter_mut().zip(pulls).for_each(|(node, pulls)| *node = node.with_pulls(pulls));
    }

    /// The level of `cage`, without morph offsets that are within `tolerance`.
    fn finish(&self, cage: &Cage, tolerance: f32) -> Level {
        let painted = paint::paint(cage, &self.study.sights[..FEW_SIGHTS], &self.poses.typical);
        let edge = |&[a, b, _]: &[u32; 3]| cage.nodes[a as usize].position.distance(cage.nodes[b as usize].position);
        let mean_edge = cage.faces.iter().map(edge).sum::<f32>() / cage.faces.len() as f32;
        let smear = (SMEAR * mean_edge).min(LARGEST_SMEAR) * (painted.lost_color / PATTERNED).min(1.0);
        let error = smear.max(mean_edge / LONGEST_FACET);
        let (mut level, mut places) = (Level { error, ..Level::default() }, vec![None; cage.nodes.len()]);
        let mut place = |&index: &u32| {
            *places[index as usize].get_or_insert_with(|| {
                let node = &cage.nodes[index as usize];
                let mut morphs = thin::morphs(node.morphs, self.morph_limits, tolerance);
                morphs.iter_mut().for_each(|offset| (offset.normal, offset.tangent) = Default::default());
                level.push(painted.paints[index as usize].vertex(node.position.into()), &node.pulls(), &morphs)
            })
        };
        let indices = vec![painted.faces.as_flattened().iter().map(&mut place).collect()];
        Level { indices, ..level }
    }
}

/// The faces of the cage after one of `faces`.
fn stride(faces: usize) -> usize {
    ((faces as f32 * if faces > MANY_FACES { 0.48 } else { 0.7 }).round() as usize).max(FEWEST_FACES)
}

/// `cage` at `count` faces and roughly fitted, and about how far it strays.
fn collapse_and_fit<'a>(cage: &Cage<'a>, count: usize, goal: &Goal, steps: usize) -> (Cage<'a>, f32) {
    let attempt = |&trial| {
        let mut cage = collapse::collapse(cage.clone(), count, goal.targets, trial);
        let strays = fit::fit(&mut cage, goal, steps, 0.25);
        (cage, strays)
    };
    if count > FEW_FACES {
        return attempt(&TRIALS[0]);
    }
    let mut tried: Vec<_> = TRIALS.par_iter().map(attempt).map(|made| (fit::loss(&made.0, goal), made)).collect();
    tried.sort_by(|a, b| a.0.total_cmp(&b.0));
    tried.swap_remove(0).1
}
