//! A clip's memory of the model that it came out of, so that its ids are never taken for another model's.

use std::fmt;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use super::{Clip, Data, Defect, ModelError, Rigging, Track, rebind};
use crate::text::label;

/// It takes no part in comparing or printing clips.
#[derive(Clone, Default)]
pub(super) struct Origin(Option<Arc<Record>>);

struct Record {
    rigging: Arc<Rigging>,
    /// What the tracks drove when the clip was last in that model.
    channels: Vec<Channel>,
}

#[derive(PartialEq)]
struct Channel {
    property: Discriminant<Track>,
    index: usize,
}

impl Channel {
    fn of(track: &Track) -> Self {
        let index = match track {
            Track::Position(joint, _) | Track::Rotation(joint, _) | Track::Scale(joint, _) => joint.index(),
            Track::Morph(morph, _) => morph.index(),
        };
        Self { property: discriminant(track), index }
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl Clip {
    /// Notes that the clip's ids are those of `rigging`.
    pub(crate) fn set_origin(&mut self, rigging: &Arc<Rigging>) {
        let channels = self.tracks.iter().map(Channel::of).collect();
        self.origin = Origin(Some(Arc::new(Record { rigging: rigging.clone(), channels })));
    }

    /// The rigging that its ids belong to. Tracks may have been removed or appended since; any other change of ids is the
    /// application's own binding, and gives `None`.
    fn made_for(&self) -> Option<&Arc<Rigging>> {
        let Record { rigging, channels } = self.origin.0.as_deref()?;
        let current: Vec<_> = self.tracks.iter().map(Channel::of).collect();
        let mut recorded = channels.iter();
        let has_only_lost_tracks = current.iter().all(|channel| recorded.any(|known| known == channel));
        let is_in_range = |(track, channel): (&Track, &Channel)| {
            channel.index < if track.joint().is_some() { rigging.joints.len() } else { rigging.morphs.len() }
        };
        let has_only_gained_tracks = current.starts_with(channels) && self.tracks.iter().zip(&current).all(is_in_range);
        (has_only_lost_tracks || has_only_gained_tracks).then_some(rigging)
    }
}

/// A clip of another model, waiting for the skeleton to be checked.
pub(super) struct ForeignClip {
    index: usize,
    source: Arc<Rigging>,
    tracks: Vec<Track>,
}

/// Empties the clips that came out of other models than the one that `data` was started from.
pub(super) fn take_foreign_clips(data: &mut Data) -> Vec<ForeignClip> {
    let take = |(index, clip): (usize, &mut Clip)| {
        let source = clip.made_for().filter(|source| !Arc::ptr_eq(source, &data.rigging))?.clone();
        Some(ForeignClip { index, source, tracks: std::mem::take(&mut clip.tracks) })
    };
    data.clips.iter_mut().enumerate().filter_map(take).collect()
}

/// Gives those clips their tracks back, with the ids of `data`.
pub(super) fn bind_foreign_clips(data: &mut Data, clips: Vec<ForeignClip>) -> Result<(), ModelError> {
    for ForeignClip { index, source, tracks } in clips {
        let (rebound, clip) = (rebind(&tracks, &source, &data.rigging), &mut data.clips[index]);
        if !rebound.unbound.is_empty() {
            let defect = Defect::Unbound { made_for: source.model_name.clone(), names: rebound.unbound };
            return Err(ModelError { model: data.name.clone(), element: label("clip", index, &clip.name), defect });
        }
        clip.tracks = rebound.tracks;
    }
    Ok(())
}
