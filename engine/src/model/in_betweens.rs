//! Makes the correctives of a morph's in-between shapes follow that morph, at rest and in every clip.

use std::collections::{BTreeMap, BTreeSet};

use super::{Data, Interpolation, Keys, Morph, MorphId, Track};

/// Gives each clip that drives such a morph a track for each corrective that it has none for. The data has passed its checks.
pub(super) fn follow(data: &mut Data) {
    let at_rest: Vec<_> = data.morphs.iter().flat_map(|morph| morph.corrective_weights(morph.rest_weight)).collect();
    if at_rest.is_empty() {
        return;
    }
    at_rest.into_iter().for_each(|(corrective, weight)| data.morphs[corrective.index()].rest_weight = weight);
    for clip in &mut data.clips {
        let of_morph = |track| if let &Track::Morph(morph, ref keys) = track { Some((morph, keys)) } else { None };
        let driven: BTreeMap<MorphId, &Keys<f32>> = clip.tracks.iter().filter_map(of_morph).collect();
        let mut covered: BTreeSet<_> = driven.keys().copied().collect();
        let mut added = Vec::new();
        for (id, keys) in driven {
            let morph = &data.morphs[id.index()];
            let correctives = morph.stops.iter().enumerate().filter_map(|(at, stop)| Some((at, stop.corrective?)));
            for (stop, corrective) in correctives.filter(|&(_, corrective)| covered.insert(corrective)) {
                added.push(Track::Morph(corrective, corrective_keys(morph, stop, keys)));
            }
        }
        clip.tracks.extend(added);
    }
}

/// A corrective's weight bends where the morph passes its stop or a neighbour, so it gets a key at each such moment too. A spline is
/// followed only at its keys.
fn corrective_keys(morph: &Morph, stop: usize, keys: &Keys<f32>) -> Keys<f32> {
    let is_stepped = keys.interpolation == Interpolation::Step;
    let bends = &morph.stops[stop.saturating_sub(1)..morph.stops.len().min(stop + 2)];
    let mut points: Vec<(f32, f32)> = Vec::new();
    for (&time_s, weight) in keys.times_s.iter().zip(keys.key_values()) {
        if let Some(&(from_s, from)) = points.last().filter(|_| !is_stepped) {
            let mut passed: Vec<_> =
                bends.iter().map(|bend| ((bend.weight - from) / (weight - from), bend.weight)).collect();
            passed.retain(|&(along, _)| 0.0 < along && along < 1.0);
            passed.sort_by(|a, b| a.0.total_cmp(&b.0));
            points.extend(
                passed.into_iter().map(|(along, weight)| ((from_s + along * (time_s - from_s)).min(time_s), weight)),
            );
        }
        points.push((time_s, weight));
    }
    let (times_s, values) =
        points.into_iter().map(|(time_s, weight)| (time_s, morph.share_of_stop(stop, weight))).unzip();
    Keys::new(if is_stepped { Interpolation::Step } else { Interpolation::Linear }, times_s, values)
}
