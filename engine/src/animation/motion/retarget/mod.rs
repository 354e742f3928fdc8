//! Retargeting: plays one humanoid's clip on another.
//!
//! Both are brought into *upright space*, with +Y up and +Z ahead, and each bone is given axes that mean the same in any
//! body: along a limb and towards its bend, say. The target's bones then take the source's axes, whatever the joints'
//! own axes and rest poses are.
//!
//! [`run`] lists the steps. A `Posture` is one frame in these terms, and a `Stance` is the reference pose that defines
//! each bone's axes.

mod bind;
mod capture;
mod clearance;
mod contacts;
mod feet;
mod leg_ik;
mod neutral;
mod posture;
mod rig;
mod source;
mod stance;
mod target;

use glam::Vec3;

use super::frames::Timing;
use super::humanoid::Humanoid;
use super::{Motion, MotionError};
use crate::model::Clip;
use source::SourceMotion;
use stance::Stance;
use target::TargetBody;

/// Whether the armature has a humanoid's bones and also stands upright. Some animals have the bones.
pub(super) fn stands(humanoid: &Humanoid) -> bool {
    humanoid.check_bones().is_ok() && neutral::target_rig(humanoid).is_ok_and(|rig| Stance::at_rest(&rig).is_some())
}

/// Retargets `clip`, which is one of the source's, to the target.
pub(super) fn run(source: &Humanoid, clip: &Clip, target: &Humanoid) -> Result<Motion, MotionError> {
    source.check_bones()?;
    target.check_bones()?;
    let timing = Timing::of(clip, source.model.joints().len().max(target.model.joints().len()))?;
    let source = SourceMotion::new(neutral::source_rig(source, clip)?, clip, timing);
    let target = TargetBody::new(neutral::target_rig(target)?, &source.rig)?;

    let mut postures: Vec<_> = source.postures.iter().map(|posture| target.copy_pose(posture)).collect();
    clearance::spread_arms(&source, &target, &mut postures);
    clearance::ease_long_feet(&source, &target, &mut postures);
    feet::plant(&source, &target, &mut postures);
    for posture in &mut postures {
        target.spread_roll(posture);
    }

    Ok(Motion {
        model: target.rig.model.clone(),
        clip: Clip::new(&clip.name, target.tracks(&postures, timing)),
        timing,
        up: target.stance.upright_from_model.inverse() * Vec3::Y,
    })
}
