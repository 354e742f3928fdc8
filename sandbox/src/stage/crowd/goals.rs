//! The IK goals of a crowd in a level.

use anyhow::{Result, anyhow};
use throng::Model;
use throng::glam::Vec3;
use throng::ik::{Goal, Ik};
use throng::motion::{Bone, JointMap, Side};

use crate::desc::{At, CrowdDesc};

/// The name of the goal that turns the head.
pub const GAZE: &str = "gaze";
const MOST_GAZE_RAD: f32 = 1.2;

/// `None` if the crowd asks for none.
pub fn of(model: &Model, desc: &CrowdDesc) -> Result<Option<Ik>> {
    let (plants_feet, watches_enemy) = (desc.plants_feet == Some(true), desc.watches_enemy == Some(true));
    if !plants_feet && !watches_enemy {
        return Ok(None);
    }
    let map = JointMap::guess(model, model);
    let joint = |bone: Bone, key: &str| {
        let name = map.target(bone).map(|joint| model.joints()[joint.index()].name.as_str());
        name.ok_or_else(|| anyhow!("this is for humanoids, and no joint of {} is its {bone}", model.name())).at(&[key])
    };
    let mut goals = Vec::new();
    if plants_feet {
        let joint = |bone| joint(bone, "plants_feet");
        let leg = |side| -> Result<_> {
            Ok([joint(Bone::UpperLeg(side))?, joint(Bone::LowerLeg(side))?, joint(Bone::Foot(side))?])
        };
        goals.push(("feet", Goal::feet(joint(Bone::Hips)?, &[leg(Side::Left)?, leg(Side::Right)?])));
    }
    if watches_enemy {
        goals.push((GAZE, Goal::look_at(joint(Bone::Head, "watches_enemy")?, Vec3::Z, MOST_GAZE_RAD)));
    }
    Ok(Some(Ik::new(model, goals)?))
}
