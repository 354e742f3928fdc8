//! Prunes the bones, influences and morph offsets that move an LOD by little, so that it is cheaper to pose and to skin.

use std::cmp::Reverse;

use glam::Vec3A;

use super::posing::PalettePose;
use super::rig::Rig;
use super::{MorphOffset, PaletteInfluence};

/// Sums the weights of each entry, keeps the `max_count` strongest, strongest first, and scales them to a sum of 1.
pub(super) fn keep_strongest(influences: &mut Vec<PaletteInfluence>, max_count: usize) {
    influences.sort_by_key(|influence| influence.entry);
    influences.dedup_by(|next, kept| {
        let is_same_entry = next.entry == kept.entry;
        if is_same_entry {
            kept.weight += next.weight;
        }
        is_same_entry
    });
    influences.retain(|influence| influence.weight > 0.0);
    influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    influences.truncate(max_count);
    let sum: f32 = influences.iter().map(|influence| influence.weight).sum();
    influences.iter_mut().for_each(|influence| influence.weight /= sum);
}

/// Simplifies the influences on each of `points`, moving none by more than `tolerance` in any of `frames`.
pub(super) fn influences(
    rig: &Rig,
    frames: &[PalettePose],
    points: &[Vec3A],
    influences: &mut [Vec<PaletteInfluence>],
    tolerance: f32,
) {
    // Without poses to go by, nothing says that a joint is not needed.
    if frames.iter().all(|frame| frame.model_from_bind == frames[0].model_from_bind) {
        return;
    }
    let mut tolerance_left = vec![tolerance; points.len()];
    merge_bones(rig, frames, points, influences, &mut tolerance_left);
    for ((&point, influences), tolerance_left) in points.iter().zip(influences).zip(tolerance_left) {
        let fewer = (1..influences.len()).map(|count| {
            let mut fewer = influences.clone();
            keep_strongest(&mut fewer, count);
            fewer
        });
        let skinned = |frame: &PalettePose, influences: &[PaletteInfluence]| frame.skin_point(influences, point);
        let is_close = |fewer: &Vec<_>| {
            frames.iter().all(|frame| skinned(frame, fewer).distance(skinned(frame, influences)) <= tolerance_left)
        };
        if let Some(fewer) = fewer.into_iter().find(is_close) {
            *influences = fewer;
        }
    }
}

/// Merges each bone into its parent, from the leaves up, if every one of its vertices has enough tolerance
/// `tolerance_left` for that.
fn merge_bones(
    rig: &Rig,
    frames: &[PalettePose],
    points: &[Vec3A],
    influences: &mut [Vec<PaletteInfluence>],
    tolerance_left: &mut [f32],
) {
    let mut users = vec![Vec::new(); rig.bones.len()];
    for (vertex, influences) in influences.iter().enumerate() {
        influences.iter().for_each(|influence| users[influence.entry as usize].push(vertex));
    }
    let mut order: Vec<usize> = (0..rig.bones.len()).collect();
    order.sort_by_key(|&bone| Reverse((rig.bones[bone].joint, bone)));
    for bone in order {
        let Some(parent) = rig.bones[bone].parent else { continue };
        let shift = |&vertex: &usize| {
            let weight: f32 = influences[vertex]
                .iter()
                .filter(|influence| influence.entry as usize == bone)
                .map(|influence| influence.weight)
                .sum();
            let gaps = frames.iter().map(|frame| {
                let skinned = |bone: usize| frame.model_from_bind[bone].transform_point3a(points[vertex]);
                skinned(bone).distance_squared(skinned(parent as usize))
            });
            Some(weight * gaps.fold(0.0, f32::max).sqrt()).filter(|&shift| shift <= tolerance_left[vertex])
        };
        let Some(shifts) = users[bone].iter().map(shift).collect::<Option<Vec<f32>>>() else { continue };
        for (vertex, shift) in std::mem::take(&mut users[bone]).into_iter().zip(shifts) {
            tolerance_left[vertex] -= shift;
            if influences[vertex].iter().all(|influence| influence.entry != parent) {
                users[parent as usize].push(vertex);
            }
            influences[vertex]
                .iter_mut()
                .filter(|influence| influence.entry as usize == bone)
                .for_each(|influence| influence.entry = parent);
            keep_strongest(&mut influences[vertex], usize::MAX);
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
