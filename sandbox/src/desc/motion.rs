//! A model's `motion`: a clip to retarget and clean. It is also `view`'s flags for that.

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};
use throng::motion::Bone;

use crate::values::not_negative;

#[derive(Args, Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Motion capture")]
pub struct MotionDesc {
    /// A BVH or glTF file of the same skeleton or of another humanoid, whose --clip the model is to play
    #[arg(id = "motion", long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Of that file, or else of the model. The command's own --clip sets it.
    #[arg(skip)]
    pub clip: Option<String>,
    /// Overrule the guess for a bone of the model, as in left-hand=wrist.L, or with no joint for none; repeat it for more
    #[arg(long = "joint", value_name = "BONE=JOINT", requires = "motion")]
    pub joints: Vec<JointOverride>,
    /// The same for the motion's skeleton
    #[arg(long = "motion-joint", value_name = "BONE=JOINT", requires = "motion")]
    pub motion_joints: Vec<JointOverride>,
    /// Print the joint map
    #[arg(long, requires = "motion")]
    #[serde(skip)]
    pub print_map: bool,
    /// Keep only these seconds of the clip; either may be left out
    #[arg(long = "trim", value_name = "FROM:TO", value_parser = seconds)]
    pub trim_s: Option<[f32; 2]>,
    /// Take out jitter with a Gaussian of this width, such as 0.02
    #[arg(long = "smooth", value_name = "SECONDS", value_parser = not_negative, allow_negative_numbers = true)]
    pub smooth_s: Option<f32>,
    /// Bend this much of the clip's end to meet its start, such as 0.3
    #[arg(long = "loop", value_name = "SECONDS", value_parser = not_negative, allow_negative_numbers = true)]
    pub loop_s: Option<f32>,
    /// Take out the clip's travel
    #[arg(long)]
    pub in_place: bool,
    /// Drop keys while the skin stays within this distance, in the model's units, such as 0.002
    #[arg(long, value_name = "ERROR", value_parser = not_negative, allow_negative_numbers = true)]
    pub reduce: Option<f32>,
}

impl MotionDesc {
    /// Whether it asks for any change to the clip's keys.
    pub fn cleans(&self) -> bool {
        self.trim_s.is_some() || self.in_place || [self.smooth_s, self.loop_s, self.reduce].iter().any(Option::is_some)
    }
}

/// A bone and its joint, if it has one. It is written `BONE=JOINT`.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct JointOverride(pub Bone, pub Option<String>);

impl std::str::FromStr for JointOverride {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (bone, joint) = text.split_once('=').ok_or("write BONE=JOINT, as in left-hand=wrist.L")?;
        let bone = bone.parse::<Bone>().map_err(|error| error.to_string())?;
        Ok(Self(bone, (!joint.is_empty()).then(|| joint.to_owned())))
    }
}

impl TryFrom<String> for JointOverride {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<JointOverride> for String {
    fn from(JointOverride(bone, joint): JointOverride) -> Self {
        format!("{bone}={}", joint.unwrap_or_default())
    }
}

fn seconds(text: &str) -> Result<[f32; 2], &'static str> {
    let end = |text: &str, open: f32| if text.is_empty() { Some(open) } else { not_negative(text).ok() };
    let parsed = text.split_once(':').and_then(|(from, to)| Some([end(from, 0.0)?, end(to, f32::INFINITY)?]));
    parsed.filter(|[from, to]| from <= to).ok_or("write FROM:TO in seconds and in order, as in 0.5:1.6 or 2:")
}
