//! The coarser levels: one untextured mesh, collapsed and fitted to the posed surface, with its look in its vertices.

mod cage;
mod collapse;
mod fit;
mod outline;
mod paint;
mod seed;
mod target;

use self::cage::Cage;
use self::fit::Goal;
use self::outline::Wanted;
use self::target::Target;
use super::repertoire::Repertoire;
use super::rig::Rig;
use super::study::{Study, Surface};
use super::{Level, thin};
use crate::{Cancelled, Progress};

/// The faces of the first cage.
const SEED_FACES: usize = 900;
const FEWEST_FACES: usize = 8;
/// The poses in which distances are kept small.
const TARGET_POSES: usize = 16;
/// A view in which the model covers fewer pixels says nothing about area.
const LEAST_AREA: f32 = 16.0;

/// Levels in unit space, from fine to coarse, whose triangles are all in their only list. Each one's `error` is the
/// least that its colours allow.
pub(super) fn levels(
    surface: &Surface,
    study: &Study,
    rig: &Rig,
    poses: &Repertoire,
    morph_limits: &[f32],
    progress: &Progress,
) -> Result<Vec<Level>, Cancelled> {
    let wanted: Vec<_> = study.sights.iter().map(Wanted::new).filter(|wanted| wanted.area >= LEAST_AREA).collect();
    let mut cage = seed::seed(surface, SEED_FACES);
    if wanted.is_empty() || study.seen.is_empty() || cage.faces.is_empty() {
        return Ok(Vec::new());
    }
    let targets = Target::all(surface, &study.seen, &poses.extreme[..poses.extreme.len().min(TARGET_POSES)]);
    let goal = Goal { targets: &targets, wanted: &wanted, frames: &poses.typical };
    let (mut levels, mut strays) = (Vec::new(), 0.0);
    let first = cage.faces.len() as f32;
    loop {
        let before = cage.faces.len();
        progress.report(1.0 - (before as f32).ln() / first.ln())?;
        let count = (before as f32 * if before > 200 { 0.55 } else { 0.7 }) as usize;
        cage = collapse::collapse(cage, count.max(FEWEST_FACES), &targets);
        thin_influences(&mut cage, rig, poses, 0.4 * strays);
        strays = fit::fit(&mut cage, &goal, (64.0 * if before > 200 { 0.5 } else { 1.0 }) as usize);
        thin_influences(&mut cage, rig, poses, 0.1 * strays);
        fit::restore_area(&mut cage, &goal, strays);
        levels.push(finish(&cage, study, poses, morph_limits, 0.5 * strays));
        if cage.faces.len() <= FEWEST_FACES || cage.faces.len() == before {
            return Ok(levels);
        }
    }
}

fn thin_influences(cage: &mut Cage, rig: &Rig, poses: &Repertoire, tolerance: f32) {
    let mut pulls: Vec<_> = cage.nodes.iter().map(|node| node.pulls()).collect();
    thin::influences(rig, &poses.extreme, &cage.points(), &mut pulls, tolerance);
    cage.nodes.iter_mut().zip(pulls).for_each(|(node, pulls)| *node = node.with_pulls(pulls));
}

fn finish(cage: &Cage, study: &Study, poses: &Repertoire, morph_limits: &[f32], tolerance: f32) -> Level {
    let painted = paint::paint(cage, &study.sights, &poses.typical);
    let mut level = Level { error: (painted.lost_color / 0.15).min(1.0) / 40.0, ..Level::default() };
    let mut places = vec![None; cage.nodes.len()];
    let mut place = |&index: &u32| {
        *places[index as usize].get_or_insert_with(|| {
            let node = &cage.nodes[index as usize];
            let mut morphs = thin::morphs(node.morphs, morph_limits, tolerance);
            morphs.iter_mut().for_each(|offset| offset.normal = glam::Vec3::ZERO);
            level.push(painted.paints[index as usize].vertex(node.position.into()), &node.pulls(), &morphs)
        })
    };
    let indices = vec![painted.faces.as_flattened().iter().map(&mut place).collect()];
    Level { indices, ..level }
}
