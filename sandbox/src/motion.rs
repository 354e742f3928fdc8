//! Retargeting and cleaning a clip, as `view` is asked to.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use throng::Model;
use throng::model::{Clip, ClipId};
use throng::motion::{Bone, JointMap, Motion};

use crate::cli::{FileArgs, not_negative};
use crate::load::{clip_or_first, import};
use crate::output::plain;

#[derive(Args, Clone)]
#[command(next_help_heading = "Motion capture")]
pub struct MotionArgs {
    /// A BVH or glTF file of another humanoid, whose --clip the model is to play
    #[arg(long, value_name = "FILE")]
    motion: Option<PathBuf>,
    /// Overrule the guess for a bone of the model, as in left-hand=wrist.L, or with no joint for none; repeat it for more
    #[arg(long, value_name = "BONE=JOINT", value_parser = choice, requires = "motion")]
    joint: Vec<Choice>,
    /// The same for the motion's skeleton
    #[arg(long, value_name = "BONE=JOINT", value_parser = choice, requires = "motion")]
    motion_joint: Vec<Choice>,
    /// Print the joint map
    #[arg(long, requires = "motion")]
    print_map: bool,
    /// Keep only these seconds of the clip; either may be left out
    #[arg(long, value_name = "FROM:TO", value_parser = seconds)]
    trim: Option<Range<f32>>,
    /// Take out jitter with a Gaussian of this width, such as 0.02
    #[arg(long, value_name = "SECONDS", value_parser = not_negative, allow_negative_numbers = true)]
    smooth: Option<f32>,
    /// Bend this much of the clip's end to meet its start, such as 0.3
    #[arg(long = "loop", value_name = "SECONDS", value_parser = not_negative, allow_negative_numbers = true)]
    close_loop: Option<f32>,
    /// Take out the clip's travel
    #[arg(long)]
    in_place: bool,
    /// Drop keys while the skin stays within this distance, in the model's units, such as 0.002
    #[arg(long, value_name = "ERROR", value_parser = not_negative, allow_negative_numbers = true)]
    reduce: Option<f32>,
}

#[derive(Clone)]
struct Choice(Bone, Option<String>);

fn choice(text: &str) -> Result<Choice, String> {
    let (bone, joint) = text.split_once('=').ok_or("write BONE=JOINT, as in left-hand=wrist.L")?;
    let bone = bone.parse::<Bone>().map_err(|error| error.to_string())?;
    Ok(Choice(bone, (!joint.is_empty()).then(|| joint.to_owned())))
}

fn seconds(text: &str) -> Result<Range<f32>, &'static str> {
    let end = |text: &str, open: f32| if text.is_empty() { Some(open) } else { not_negative(text).ok() };
    let parsed = text.split_once(':').and_then(|(from, to)| Some(end(from, 0.0)?..end(to, f32::INFINITY)?));
    parsed.filter(|range| range.start <= range.end).ok_or("write FROM:TO in seconds and in order, as in 0.5:1.6 or 2:")
}

impl MotionArgs {
    /// Whether there is a clip to make.
    pub fn any(&self) -> bool {
        let numbers = self.smooth.or(self.close_loop).or(self.reduce);
        self.motion.is_some() || self.trim.is_some() || self.in_place || numbers.is_some()
    }

    /// Whether that clip comes from another file.
    pub fn is_retargeted(&self) -> bool {
        self.motion.is_some()
    }

    /// `model` with one more clip: `clip` of the motion's file, or else of the model, cleaned.
    pub fn apply(&self, model: &Model, clip: Option<&str>, files: &FileArgs) -> Result<Model> {
        let motion = match &self.motion {
            Some(path) => {
                let source = import(path, files)?;
                self.map(&source, model)?.retarget(needed_clip(&source, clip)?)?
            }
            None => Motion::new(model, needed_clip(model, clip)?)?,
        };
        Ok(model.with_clip(self.clean(motion)?)?.0)
    }

    fn map(&self, source: &Model, target: &Model) -> Result<JointMap> {
        let mut map = JointMap::guess(source, target);
        self.motion_joint.iter().try_for_each(|Choice(bone, joint)| map.set_source(*bone, joint.as_deref()))?;
        self.joint.iter().try_for_each(|Choice(bone, joint)| map.set_target(*bone, joint.as_deref()))?;
        for bone in Bone::all().filter(|_| self.print_map) {
            let [from, to] = [(source, map.source(bone)), (target, map.target(bone))]
                .map(|(model, joint)| joint.map_or("-".into(), |joint| plain(&model.joints()[joint.index()].name)));
            eprintln!("{bone:16} {from:24} {to}");
        }
        Ok(map)
    }

    fn clean(&self, mut motion: Motion) -> Result<Clip> {
        self.trim.iter().try_for_each(|range_s| motion.trim(range_s.clone()))?;
        self.smooth.iter().try_for_each(|&width_s| motion.smooth(width_s))?;
        self.close_loop.iter().try_for_each(|&blend_s| motion.close_loop(blend_s))?;
        if self.in_place {
            motion.keep_in_place();
        }
        let Some(max_error) = self.reduce else { return Ok(motion.to_clip()) };
        let (reduced, keys) = (motion.reduce(max_error)?, |clip: &Clip| -> usize {
            clip.tracks.iter().map(|track| track.times_s().len()).sum()
        });
        eprintln!("kept {} of {} keys", keys(&reduced), keys(&motion.to_clip()));
        Ok(reduced)
    }
}

fn needed_clip(model: &Model, text: Option<&str>) -> Result<ClipId> {
    clip_or_first(model, text)?.with_context(|| format!("{} has no clip", plain(model.name())))
}
