//! Binds one model's clip to another's joints and morphs by their names, and keeps every key.

mod activity;
mod fit;
mod morphs;
mod names;
mod pairs;
mod transfer;

use std::collections::HashMap;

use super::{Rigging, Track};
use activity::Activity;
use fit::Fit;
use pairs::Pairs;

/// A clip's tracks with another model's ids, and how well they suit that model.
pub(crate) struct Rebound {
    /// The tracks that could be bound.
    pub tracks: Vec<Track>,
    /// The names of the joints and morphs that the clip moves, but that could not be bound.
    pub unbound: Vec<String>,
    /// For each of the source's joints, whether the target has one of its name.
    pub has_namesake: Vec<bool>,
    /// Whether the joints that were bound make one skeleton in both models, apart from its size, and lose no motion of
    /// the joints above them. If not, the target keeps its own proportions.
    pub is_same_skeleton: bool,
}

/// For each joint of `source`, the first of `target` that has its name, in the spelling that finds most of those `wanted`.
pub(super) fn namesakes(source: &Rigging, target: &Rigging, wanted: &[bool]) -> Vec<Option<usize>> {
    let spellings = names::Spellings::best(source, target, wanted);
    // A bone comes before the node of a mesh that has the same name.
    let mut order: Vec<_> = (0..target.joints.len()).rev().collect();
    order.sort_by_key(|&joint| target.in_skin[joint]);
    let by_name: HashMap<_, _> = order.into_iter().map(|joint| (&spellings.target[joint], joint)).collect();
    spellings.source.iter().map(|name| by_name.get(name).copied()).collect()
}

/// Binds `tracks` to `target`. Their ids must be in range for `source`, but their keys need not have been checked.
pub(crate) fn rebind(tracks: &[Track], source: &Rigging, target: &Rigging) -> Rebound {
    if source.is_like(target) {
        let has_namesake = vec![true; source.joints.len()];
        return Rebound { tracks: tracks.to_vec(), unbound: Vec::new(), has_namesake, is_same_skeleton: true };
    }
    let activity = Activity::of(tracks, source);
    let pairs = Pairs::find(source, target, &activity);
    let fit = Fit::measure(source, target, &activity, &pairs);
    let mut is_followed = vec![false; source.joints.len()];
    pairs.bones().for_each(|pair| is_followed[pair.source] = true);

    let carries_followed = source.with_ancestors(is_followed);
    let loses_a_carrier = pairs.unbound.iter().any(|&joint| carries_followed[joint]);
    let unbound_joints = pairs.unbound.iter().chain(&fit.misfits);
    let mut unbound: Vec<_> = unbound_joints.map(|&joint| source.joints[joint].name.clone()).collect();
    let mut bound = transfer::joint_tracks(tracks, target, &pairs, &fit);
    bound.extend(morphs::tracks(tracks, source, target, &mut unbound));
    let is_same_skeleton = fit.is_same_skeleton && !loses_a_carrier && !pairs.has_other_parents;
    Rebound { tracks: bound, unbound, has_namesake: pairs.has_namesake, is_same_skeleton }
}
