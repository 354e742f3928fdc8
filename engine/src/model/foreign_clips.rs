//! Binds the clips that a builder was given from other models to its own skeleton.

use std::sync::Arc;

use super::{Clip, Data, Defect, ModelError, Rigging, Track, rebind};
use crate::text::label;

/// A clip of another model, waiting for the skeleton to be checked.
pub(super) struct ForeignClip {
    index: usize,
    source: Arc<Rigging>,
    tracks: Vec<Track>,
}

/// Empties the clips that came out of other models than the one that `data` was started from.
pub(super) fn take(data: &mut Data) -> Vec<ForeignClip> {
    let take = |(index, clip): (usize, &mut Clip)| {
        let source = clip.made_for().filter(|source| !Arc::ptr_eq(source, &data.rigging))?.clone();
        Some(ForeignClip { index, source, tracks: std::mem::take(&mut clip.tracks) })
    };
    data.clips.iter_mut().enumerate().filter_map(take).collect()
}

/// Gives those clips their tracks back, with the ids of `data`.
pub(super) fn bind(data: &mut Data, clips: Vec<ForeignClip>) -> Result<(), ModelError> {
    for ForeignClip { index, source, tracks } in clips {
        let rebound = rebind(&tracks, &source, &data.rigging);
        let clip = &mut data.clips[index];
        if !rebound.unbound.is_empty() {
            let defect = Defect::Unbound { made_for: source.model_name.clone(), names: rebound.unbound };
            return Err(ModelError { model: data.name.clone(), element: label("clip", index, &clip.name), defect });
        }
        clip.tracks = rebound.tracks;
    }
    Ok(())
}
