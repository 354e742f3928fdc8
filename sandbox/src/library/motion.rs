//! Retargets and cleans the clip that a model's `motion` asks for.

use anyhow::{Context, Result};
use throng::Model;
use throng::model::{Clip, ClipId};
use throng::motion::{Bone, JointMap, Motion};

use super::import::clip_or_first;
use crate::desc::{At, JointOverride, MotionDesc};
use crate::output::escaped;

/// `model` with one more clip: one of `source`, or else of the model, cleaned.
pub(super) fn apply(desc: &MotionDesc, model: &Model, source: Option<&Model>) -> Result<Model> {
    let clip = needed_clip(source.unwrap_or(model), desc.clip.as_deref()).at(&["clip"])?;
    let made = match source {
        Some(source) if !desc.cleans() => map(desc, source, model)?.clip(clip)?,
        Some(source) => clean(desc, map(desc, source, model)?.retarget(clip)?)?,
        None => clean(desc, Motion::new(model, clip)?)?,
    };
    Ok(model.with_clip(made)?.0)
}

fn map(desc: &MotionDesc, source: &Model, target: &Model) -> Result<JointMap> {
    let mut map = JointMap::guess(source, target);
    desc.motion_joints.iter().try_for_each(|JointOverride(bone, joint)| map.set_source(*bone, joint.as_deref()))?;
    desc.joints.iter().try_for_each(|JointOverride(bone, joint)| map.set_target(*bone, joint.as_deref()))?;
    for bone in Bone::all().filter(|_| desc.print_map) {
        let [from, to] = [(source, map.source(bone)), (target, map.target(bone))]
            .map(|(model, joint)| joint.map_or("-".into(), |joint| escaped(&model.joints()[joint.index()].name)));
        eprintln!("{bone:16} {from:24} {to}");
    }
    Ok(map)
}

fn clean(desc: &MotionDesc, mut motion: Motion) -> Result<Clip> {
    if let Some([from_s, to_s]) = desc.trim_s {
        motion.trim(from_s..to_s)?;
    }
    if let Some(width_s) = desc.smooth_s {
        motion.smooth(width_s)?;
    }
    if let Some(blend_s) = desc.loop_s {
        motion.close_loop(blend_s)?;
    }
    if desc.in_place {
        motion.keep_in_place();
    }
    let Some(max_error) = desc.reduce else { return Ok(motion.to_clip()) };
    let reduced = motion.reduce(max_error)?;
    let keys = |clip: &Clip| clip.tracks.iter().map(|track| track.times_s().len()).sum::<usize>();
    eprintln!("kept {} of {} keys", keys(&reduced), keys(&motion.to_clip()));
    Ok(reduced)
}

fn needed_clip(model: &Model, text: Option<&str>) -> Result<ClipId> {
    // Some files of clips begin with a still T-pose.
    let first_moving = model.clips().iter().position(Clip::moves).filter(|_| text.is_none()).map(ClipId::new);
    first_moving.or(clip_or_first(model, text)?).with_context(|| format!("{} has no clip", escaped(model.name())))
}
