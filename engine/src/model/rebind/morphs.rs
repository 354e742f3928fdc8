//! Binds morph tracks by name.

use std::collections::HashMap;

use crate::model::{MorphId, Rigging, Track};

/// The morph tracks with the target's ids. Adds to `unbound` the names of the morphs that vary and that it lacks.
pub(super) fn tracks(tracks: &[Track], source: &Rigging, target: &Rigging, unbound: &mut Vec<String>) -> Vec<Track> {
    let followers = followers(source, target);
    let mut bound = Vec::new();
    for track in tracks {
        let Track::Morph(morph, keys) = track else { continue };
        let followers = &followers[morph.index()];
        bound.extend(followers.iter().map(|&follower| Track::Morph(MorphId::new(follower), keys.clone())));
        if followers.is_empty() && track.varies() {
            unbound.push(source.morphs[morph.index()].morph.clone());
        }
    }
    bound
}

/// For each of the source's morphs, those of the target that follow it. A morph follows its namesake on a mesh of the same
/// name, or else the first of its name on any mesh.
fn followers(source: &Rigging, target: &Rigging) -> Vec<Vec<usize>> {
    let mut on_same_mesh = HashMap::<_, Vec<usize>>::new();
    let mut on_any_mesh = HashMap::<_, Vec<usize>>::new();
    for (index, name) in source.morphs.iter().enumerate() {
        on_same_mesh.entry(name).or_default().push(index);
        on_any_mesh.entry(&name.morph).or_default().push(index);
    }
    let mut namesakes = HashMap::<_, usize>::new();
    target.morphs.iter().for_each(|name| *namesakes.entry(&name.morph).or_default() += 1);

    let mut followers = vec![Vec::new(); source.morphs.len()];
    let mut seen = HashMap::<_, usize>::new();
    for (index, name) in target.morphs.iter().enumerate() {
        let earlier = seen.entry(name).or_default();
        let exact = on_same_mesh.get(name).and_then(|morphs| morphs.get(*earlier));
        *earlier += 1;
        // A morph that its file does not name has only a number, which means something else on each mesh.
        let is_telling = |morphs: &&Vec<usize>| {
            !name.morph.starts_with("target_") || (morphs.len() == 1 && namesakes[&name.morph] == 1)
        };
        if let Some(&morph) = exact.or_else(|| on_any_mesh.get(&name.morph).filter(is_telling)?.first()) {
            followers[morph].push(index);
        }
    }
    followers
}
