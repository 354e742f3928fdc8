//! Records which model a clip came out of, so that its ids are never mistaken for another model's.

use std::fmt;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use super::{Rigging, Track};

/// The model that a clip's ids belong to. It takes no part in comparing or printing clips.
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

impl Origin {
    /// Records that the ids in `tracks` are those of `rigging`.
    pub fn new(rigging: &Arc<Rigging>, tracks: &[Track]) -> Self {
        let channels = tracks.iter().map(Channel::of).collect();
        Self(Some(Arc::new(Record { rigging: rigging.clone(), channels })))
    }

    /// The rigging that the ids in `tracks` belong to. Tracks may have been removed or appended since it was recorded; any
    /// other change of ids is the application's own binding, and gives `None`.
    pub fn rigging_of(&self, tracks: &[Track]) -> Option<&Arc<Rigging>> {
        let Record { rigging, channels } = self.0.as_deref()?;
        let current: Vec<_> = tracks.iter().map(Channel::of).collect();
        let mut recorded = channels.iter();
        let has_only_lost_tracks = current.iter().all(|channel| recorded.any(|known| known == channel));
        let is_in_range = |(track, channel): (&Track, &Channel)| {
            channel.index < if track.joint().is_some() { rigging.joints.len() } else { rigging.morphs.len() }
        };
        let has_only_gained_tracks = current.starts_with(channels) && tracks.iter().zip(&current).all(is_in_range);
        (has_only_lost_tracks || has_only_gained_tracks).then_some(rigging)
    }
}
