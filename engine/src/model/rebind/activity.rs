//! What a clip does to each joint of its own model.

use crate::Transform;
use crate::model::track::{is_same_rotation, is_same_vector};
use crate::model::{Rigging, Track};

/// Each list has an entry for every joint.
pub(super) struct Activity {
    /// Whether the joint has a track.
    pub is_driven: Vec<bool>,
    /// Whether a key takes the joint out of its rest pose.
    pub is_posed: Vec<bool>,
    /// Whether the clip is meant for the joint. That is so if the joint varies or, in a clip that only holds a pose, if it is
    /// posed. If no joint is posed either, all that have a track count.
    pub moves: Vec<bool>,
    /// Whether the joint has a position track.
    pub is_placed: Vec<bool>,
    /// Whether that position track varies.
    pub slides: Vec<bool>,
    /// The joint's local transform at the clip's first keys.
    pub opening: Vec<Transform>,
}

impl Activity {
    pub fn of(tracks: &[Track], rigging: &Rigging) -> Self {
        let none = || vec![false; rigging.joints.len()];
        let mut activity = Self {
            is_driven: none(),
            is_posed: none(),
            moves: none(),
            is_placed: none(),
            slides: none(),
            opening: rigging.joints.iter().map(|joint| joint.rest).collect(),
        };
        tracks.iter().for_each(|track| activity.add(track));
        for (index, (joint, opening)) in rigging.joints.iter().zip(&activity.opening).enumerate() {
            let opens_at_rest = is_same_vector(joint.rest.position, opening.position)
                && is_same_rotation(joint.rest.rotation, opening.rotation)
                && is_same_vector(joint.rest.scale, opening.scale);
            activity.is_posed[index] = activity.moves[index] || !opens_at_rest;
        }
        if !tracks.iter().any(Track::varies) {
            let marks = if activity.is_posed.contains(&true) { &activity.is_posed } else { &activity.is_driven };
            activity.moves = marks.clone();
        }
        activity
    }

    fn add(&mut self, track: &Track) {
        let Some(joint) = track.joint().map(|joint| joint.index()) else { return };
        let varies = track.varies();
        let opening = &mut self.opening[joint];
        self.is_driven[joint] = true;
        self.moves[joint] |= varies;
        match track {
            Track::Position(_, keys) => {
                opening.position = keys.key_values().next().unwrap_or(opening.position);
                self.is_placed[joint] = true;
                self.slides[joint] = varies;
            }
            Track::Rotation(_, keys) => opening.rotation = keys.key_values().next().unwrap_or(opening.rotation),
            Track::Scale(_, keys) => opening.scale = keys.key_values().next().unwrap_or(opening.scale),
            Track::Morph(..) => {}
        }
    }
}
