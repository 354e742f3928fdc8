//! Playing one humanoid's clip on another.
//!
//! Both are brought into *upright space*, with +Y up and +Z ahead, and each bone is given axes that mean the same in any
//! body: along a limb and towards its bend, say. The target's bones then take the source's axes, whatever the joints'
//! own axes and rest poses are.

mod bind;
mod bulk;
mod capture;
mod feet;
mod neutral;
mod outline;
mod posture;
mod puppet;
mod reach;
mod rig;
mod stance;
mod take;

use glam::Vec3;

use super::frames::Timing;
use super::humanoid::Humanoid;
use super::{Motion, MotionError};
use crate::model::Clip;
use puppet::Puppet;
use stance::Stance;
use take::Take;

/// Whether it has a humanoid's bones and stands as one does. Some animals have the bones.
pub(super) fn stands(humanoid: &Humanoid) -> bool {
    humanoid.check_bones().is_ok() && neutral::target_rig(humanoid).is_ok_and(|rig| Stance::at_rest(&rig).is_some())
}

/// `clip` is one of the source's.
pub(super) fn run(source: &Humanoid, clip: &Clip, target: &Humanoid) -> Result<Motion, MotionError> {
    source.check_bones().and(target.check_bones())?;
    let timing = Timing::of(clip, source.model.joints().len().max(target.model.joints().len()))?;
    let take = Take::new(neutral::source_rig(source, clip)?, clip, timing);
    let puppet = Puppet::new(neutral::target_rig(target)?, &take.rig)?;

    let mut postures: Vec<_> = take.postures.iter().map(|posture| puppet.mimic(posture)).collect();
    bulk::spread_arms(&take, &puppet, &mut postures);
    bulk::ease_long_feet(&take, &puppet, &mut postures);
    feet::plant(&take, &puppet, &mut postures);
    postures.iter_mut().for_each(|posture| puppet.spread_roll(posture));

    let clip = Clip::new(&clip.name, puppet.tracks(&postures, timing));
    Ok(Motion { model: target.model.clone(), clip, timing, up: puppet.stance.upright_from_model.inverse() * Vec3::Y })
}
