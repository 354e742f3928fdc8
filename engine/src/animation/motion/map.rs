//! [`JointMap`]: which joint of one model moves which of another, and whether a clip is bound by name or retargeted.

use std::str::FromStr;

use super::frames::find_clip;
use super::guess;
use super::humanoid::{Armatures, Humanoid};
use super::{Bone, Motion, MotionError, retarget};
use crate::model::{Clip, ClipId, JointId, Model, Rebound, Track, rebind};

/// The joints of a source, whose clips are to be played, and of a target, for each [`Bone`].
#[derive(Clone, Debug)]
pub struct JointMap {
    source: Armatures,
    target: Armatures,
}

impl FromStr for Bone {
    type Err = MotionError;

    fn from_str(name: &str) -> Result<Self, MotionError> {
        Self::all().find(|bone| bone.to_string() == name).ok_or_else(|| MotionError::UnknownBone(name.to_owned()))
    }
}

/// A clip of the source, converted for the target.
pub(super) enum Transfer {
    /// It keeps its own keys. `left_out` names what it moves and the target lacks.
    ByName {
        clip: Clip,
        left_out: Vec<String>,
    },
    Retargeted(Motion),
}

impl JointMap {
    /// Guesses both models' bones from a VRM file's own table, or else from their joints' names and places. It knows the
    /// namings of Mixamo, CMU, Unreal, Rigify, Biped, VRM, Unity and KayKit, whatever their prefixes, suffixes and case.
    pub fn guess(source: &Model, target: &Model) -> Self {
        Self { source: Armatures::guess(source), target: Armatures::guess(target) }
    }

    /// Says which joint of the source is `bone`, or that none is. The bones that were not set are guessed again. Clips are
    /// then retargeted through the map even if the skeletons are the same.
    pub fn set_source(&mut self, bone: Bone, joint: Option<&str>) -> Result<(), MotionError> {
        self.source.set(bone, joint)
    }

    /// The same for the target. A bone that either model lacks keeps its bind pose relative to its parent.
    pub fn set_target(&mut self, bone: Bone, joint: Option<&str>) -> Result<(), MotionError> {
        self.target.set(bone, joint)
    }

    /// The source's joint for `bone`. Of several armatures, it is in the one that the clips move most.
    pub fn source(&self, bone: Bone) -> Option<JointId> {
        self.source.moved_by(self.source.model().clips()).bones.get(&bone).copied().map(JointId::new)
    }

    /// The target's joint for `bone`. Of several armatures, it is in the first that has a mesh.
    pub fn target(&self, bone: Bone) -> Option<JointId> {
        self.target.shown()[0].bones.get(&bone).copied().map(JointId::new)
    }

    /// The source's `clip` as the target would perform it, in the target's own axes and units, ready to be cleaned.
    ///
    /// On the same skeleton, humanoid or not, it is bound by name and plays as it is. On another humanoid, limbs point
    /// where the source's do. Travel is scaled by the length of the legs and goes into the hips, and the legs bend to keep
    /// the soles at the source's height and planted feet still. A source with a mesh keeps its place and heading relative
    /// to its bind pose; a bare skeleton starts where the target stands, facing as the target does.
    pub fn retarget(&self, clip: ClipId) -> Result<Motion, MotionError> {
        match self.transfer(clip)? {
            Transfer::ByName { clip, .. } => Motion::of_clip(self.target.model(), clip),
            Transfer::Retargeted(motion) => Ok(motion),
        }
    }

    /// The same as a clip for [`Model::with_clip`]. On the same skeleton it keeps its own keys, which a [`Motion`] does not.
    pub fn clip(&self, clip: ClipId) -> Result<Clip, MotionError> {
        Ok(match self.transfer(clip)? {
            Transfer::ByName { clip, .. } => clip,
            Transfer::Retargeted(motion) => motion.to_clip(),
        })
    }

    pub(super) fn transfer(&self, clip: ClipId) -> Result<Transfer, MotionError> {
        let (source, target) = (self.source.model(), self.target.model());
        let clip = find_clip(source, clip)?;
        let mut rebound = rebind(&clip.tracks, source.rigging(), target.rigging());
        let is_mapped_by_hand = self.source.has_choices() || self.target.has_choices();
        if !is_mapped_by_hand && !rebound.unbound.is_empty() {
            rebound = self.bound_by_bones(clip).unwrap_or(rebound);
        }
        if is_mapped_by_hand || !self.plays_as_it_is(clip, &rebound) {
            match self.as_humanoid(clip) {
                Ok(mut motion) => {
                    let morphs = rebound.tracks.into_iter().filter(|track| track.joint().is_none());
                    motion.add_tracks(morphs);
                    return Ok(Transfer::Retargeted(motion));
                }
                Err(error) if is_mapped_by_hand || matches!(error, MotionError::TooLong { .. }) => return Err(error),
                Err(reason) if !rebound.unbound.is_empty() => {
                    return Err(MotionError::Unbound {
                        clip: clip.name.clone(),
                        made_for: source.name().to_owned(),
                        model: target.name().to_owned(),
                        names: rebound.unbound,
                        reason: Box::new(reason),
                    });
                }
                // It is no humanoid, but every joint has a namesake, which keeps its own proportions.
                Err(_) => {}
            }
        }
        let mut bound = Clip::new(&clip.name, rebound.tracks);
        bound.set_origin(target.rigging());
        Ok(Transfer::ByName { clip: bound, left_out: rebound.unbound })
    }

    /// Binds the clip through the bones, for a humanoid that has the source's skeleton under other names.
    fn bound_by_bones(&self, clip: &Clip) -> Option<Rebound> {
        let (source, targets) = (self.source.moved_by(std::slice::from_ref(clip)), self.target.shown());
        let &[target] = &targets[..] else { return None };
        let rebound = rebind(&clip.tracks, source.model.rigging(), &target.named_as(source));
        let is_whole = rebound.unbound.is_empty() && self.plays_as_it_is(clip, &rebound);
        (is_whole && source.check_bones().is_ok() && retarget::stands(target)).then_some(rebound)
    }

    /// Whether the clip can keep its keys. Two humanoids have the same skeleton only if their limbs are bound, since a shared
    /// `head` proves nothing. One may then lack the other's fingers or cape, which retargeting would leave out too.
    fn plays_as_it_is(&self, clip: &Clip, rebound: &Rebound) -> bool {
        let source = self.source.moved_by(std::slice::from_ref(clip));
        let moves_joints = clip.tracks.iter().any(|track| track.joint().is_some());
        if !(moves_joints && guess::missing(&source.bones).is_empty() && retarget::stands(self.target.shown()[0])) {
            return rebound.is_same_skeleton && rebound.unbound.is_empty();
        }
        let mut required = source.bones.iter().filter(|(bone, _)| bone.is_required());
        rebound.is_same_skeleton && required.all(|(_, &joint)| rebound.has_namesake[joint])
    }

    /// Retargets from the armature that `clip` moves to each of the target's that has a mesh.
    pub(super) fn as_humanoid(&self, clip: &Clip) -> Result<Motion, MotionError> {
        let (source, targets) = (self.source.moved_by(std::slice::from_ref(clip)), self.target.shown());
        let mut motion = retarget::run(source, clip, targets[0])?;
        for other in &targets[1..] {
            let tracks = match copied(&motion.clip.tracks, targets[0], other) {
                Some(tracks) => tracks,
                None => retarget::run(source, clip, other)?.clip.tracks,
            };
            motion.add_tracks(tracks);
        }
        Ok(motion)
    }
}

/// Copies the tracks of one armature to another of the same model, if that is a duplicate of it. Clothes often bring such a
/// duplicate, and would part from the body if they were retargeted by their own proportions.
fn copied(tracks: &[Track], from: &Humanoid, to: &Humanoid) -> Option<Vec<Track>> {
    let joints = from.model.joints();
    let members = |humanoid: &Humanoid| -> Vec<usize> {
        let (is_in, in_skin) = (guess::armature(&humanoid.model, &humanoid.bones), &from.model.rigging().in_skin);
        (0..joints.len()).filter(|&joint| is_in[joint] && in_skin[joint]).collect()
    };
    let (originals, copies) = (members(from), members(to));
    let is_copy = |(&original, &copy): (&usize, &usize)| {
        let (original, copy) = (joints[original].rest.to_affine(), joints[copy].rest.to_affine());
        original.abs_diff_eq(copy, 1e-3 * original.translation.length().max(1.0))
    };
    if originals.is_empty() || originals.len() != copies.len() || !originals.iter().zip(&copies).all(is_copy) {
        return None;
    }
    let copy = |track: &Track| {
        let place = originals.binary_search(&track.joint()?.index()).ok()?;
        let mut track = track.clone();
        if let Track::Position(joint, _) | Track::Rotation(joint, _) | Track::Scale(joint, _) = &mut track {
            *joint = JointId::new(copies[place]);
        }
        Some(track)
    };
    Some(tracks.iter().filter_map(copy).collect())
}
