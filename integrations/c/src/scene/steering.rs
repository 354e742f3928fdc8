//! Steering

use throng::Steering;

use crate::boundary::prelude::*;

/// Where characters want to go. Give exactly one of `goals` and `velocities`, with an element for each character.
#[repr(C)]
pub struct ThrongSteerDesc {
    pub struct_size: usize,
    /// Each walks straight to its place, and stops there. To find a way round walls, it has to join a group.
    pub goals: In<ThrongVec3>,
    /// Each walks at its velocity, whose y is ignored, until it is told otherwise.
    pub velocities: In<ThrongVec3>,
    /// On the way to a goal. Default 1.34.
    pub speed_m_s: f32,
    /// Default 5.
    pub acceleration_m_s2: f32,
    /// Default 5.
    pub turn_rad_s: f32,
    /// The room that each keeps from other steered characters. Default 0.3.
    pub radius_m: f32,
}

/// Hands characters' positions and headings to the device, which walks them the way that their +Z points, and feeds
/// their speed to their graphs. They stay on the scene's level, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn throng_steer(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    desc: In<ThrongSteerDesc>,
) -> ThrongResult {
    call(|| {
        let desc = desc.desc("desc")?;
        let goals = desc.goals.optional_slice(count, "goals")?;
        let velocities = desc.velocities.optional_slice(count, "velocities")?;
        if goals.len() + velocities.len() != count {
            return Err(Error::invalid("give exactly one of goals and velocities"));
        }
        scene.for_each(&characters, count, |scene, id, index| {
            let mut steering = match goals.get(index) {
                Some(&goal) => Steering::goal(goal.into(), desc.speed_m_s.or(1.34)),
                None => Steering::velocity(velocities[index].into()),
            };
            steering = desc.acceleration_m_s2.apply(steering, Steering::acceleration);
            steering = desc.turn_rad_s.apply(steering, Steering::turn_rate);
            scene.steer(id, desc.radius_m.apply(steering, Steering::radius))
        })
    })
}

/// Leaves characters where they are, and takes them out of their groups.
#[unsafe(no_mangle)]
pub extern "C" fn throng_stop_steering(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
) -> ThrongResult {
    call(|| scene.for_each(&characters, count, |scene, id, _| scene.stop_steering(id)))
}
