//! Dropping the bones, influences and morph offsets that move a level by little.

use std::cmp::Reverse;

use glam::Vec3A;

use super::posing::Frame;
use super::rig::Rig;
use super::{MorphOffset, PaletteInfluence};

/// Sums the weights of each entry, keeps the `most` strongest, strongest first, and scales them to a sum of 1.
pub(super) fn tidy(pulls: &mut Vec<PaletteInfluence>, most: usize) {
    pulls.sort_by_key(|pull| pull.entry);
    pulls.dedup_by(|next, kept| (next.entry == kept.entry).then(|| kept.weight += next.weight).is_some());
    pulls.retain(|pull| pull.weight > 0.0);
    pulls.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    pulls.truncate(most);
    let sum: f32 = pulls.iter().map(|pull| pull.weight).sum();
    pulls.iter_mut().for_each(|pull| pull.weight /= sum);
}

/// Simplifies the influences on each of `points`, moving none by more than `tolerance` in any of `frames`.
pub(super) fn influences(
    rig: &Rig,
    frames: &[Frame],
    points: &[Vec3A],
    pulls: &mut [Vec<PaletteInfluence>],
    tolerance: f32,
) {
    // Without poses to go by, nothing says that a joint is not needed.
    if frames.iter().all(|frame| frame.model_from_bind == frames[0].model_from_bind) {
        return;
    }
    let mut left = vec![tolerance; points.len()];
    merge_bones(rig, frames, points, pulls, &mut left);
    for ((&point, pulls), left) in points.iter().zip(pulls).zip(left) {
        let fewer = (1..pulls.len()).map(|count| {
            let mut fewer = pulls.clone();
            tidy(&mut fewer, count);
            fewer
        });
        let place = |frame: &Frame, pulls: &[PaletteInfluence]| frame.place(pulls, point);
        let close =
            |fewer: &Vec<_>| frames.iter().all(|frame| place(frame, fewer).distance(place(frame, pulls)) <= left);
        if let Some(fewer) = fewer.into_iter().find(close) {
            *pulls = fewer;
        }
    }
}

/// Hands each bone's vertices to its parent, from the leaves up, if all of them have enough tolerance `left`.
fn merge_bones(rig: &Rig, frames: &[Frame], points: &[Vec3A], pulls: &mut [Vec<PaletteInfluence>], left: &mut [f32]) {
    let mut users = vec![Vec::new(); rig.bones.len()];
    for (vertex, pulls) in pulls.iter().enumerate() {
        pulls.iter().for_each(|pull| users[pull.entry as usize].push(vertex));
    }
    let mut order: Vec<usize> = (0..rig.bones.len()).collect();
    order.sort_by_key(|&bone| Reverse((rig.bones[bone].joint, bone)));
    for bone in order {
        let Some(parent) = rig.bones[bone].parent else { continue };
        let shift = |&vertex: &usize| {
            let weight: f32 =
                pulls[vertex].iter().filter(|pull| pull.entry as usize == bone).map(|pull| pull.weight).sum();
            let gaps = frames.iter().map(|frame| {
                let place = |bone: usize| frame.model_from_bind[bone].transform_point3a(points[vertex]);
                place(bone).distance_squared(place(parent as usize))
            });
            Some(weight * gaps.fold(0.0, f32::max).sqrt()).filter(|&shift| shift <= left[vertex])
        };
        let Some(shifts) = users[bone].iter().map(shift).collect::<Option<Vec<f32>>>() else { continue };
        for (vertex, shift) in std::mem::take(&mut users[bone]).into_iter().zip(shifts) {
            left[vertex] -= shift;
            if pulls[vertex].iter().all(|pull| pull.entry != parent) {
                users[parent as usize].push(vertex);
            }
            pulls[vertex].iter_mut().filter(|pull| pull.entry as usize == bone).for_each(|pull| pull.entry = parent);
            tidy(&mut pulls[vertex], usize::MAX);
        }
    }
}

/// `offsets` without the smallest, which add up to no more than `tolerance` at each morph's largest weight.
pub(super) fn morphs(offsets: &[MorphOffset], limits: &[f32], mut tolerance: f32) -> Vec<MorphOffset> {
    let reach = |offset: &MorphOffset| offset.position.length() * limits[offset.morph.index()];
    let mut kept = offsets.to_vec();
    kept.sort_by(|a, b| reach(a).total_cmp(&reach(b)));
    kept.retain(|offset| {
        tolerance -= reach(offset);
        tolerance < 0.0
    });
    kept.sort_by_key(|offset| offset.morph);
    kept
}
