//! Groups and orders

use throng::navigation::{Formation, Group, Order, Walking};

use crate::boundary::prelude::*;

/// What the members of a group have in common.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongGroupDesc {
    pub struct_size: usize,
    /// From 1 to 31, or 0 for none. Members of different teams are enemies.
    pub team: u32,
    /// How far they look for the nearest enemy, up to 50. Default 8.
    pub sight_m: f32,
    /// Multiplies their speeds. Default 1.
    pub pace: f32,
}

/// How a member of a group walks.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongWalkingDesc {
    pub struct_size: usize,
    /// Where nothing holds it up. Default 1.34.
    pub speed_m_s: f32,
    /// The room that it keeps from others. Default: the level's.
    pub radius_m: f32,
    /// How far it keeps behind the one ahead. Less gives a denser and quicker flow. Default 0.8.
    pub time_gap_s: f32,
    /// Default 3.
    pub acceleration_m_s2: f32,
    /// Default 6.
    pub turn_rad_s: f32,
}

/// What a whole group does.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongOrder {
    /// Stay, and turn to the nearest enemy.
    Stand,
    /// Go to `destination`. They follow a character, and attack a team.
    GoTo,
    /// Get away from `destination`, until the way to it is `distance_m` long.
    Flee,
    /// Stand in rows behind `destination`, which is a point or a character, and keep up with it.
    Form,
    /// Stay, and turn to `point`.
    Face,
}

/// An order, with what it needs.
#[repr(C)]
pub struct ThrongOrderDesc {
    pub struct_size: usize,
    pub order: Raw<ThrongOrder>,
    pub destination: ThrongDestination,
    pub point: ThrongVec3,
    /// Default 30.
    pub distance_m: f32,
    /// How many form up abreast. Default: a square of the present members.
    pub columns: u32,
    /// Between them. Default 1.2.
    pub spacing_m: f32,
    /// The way that they face. Default: as their leader does, and at a point towards +Z.
    pub facing: ThrongVec3,
}

impl ThrongGroupDesc {
    fn get(&self) -> Group {
        self.pace.apply(self.sight_m.apply(Group::new().team(self.team), Group::sight), Group::pace)
    }
}

impl ThrongWalkingDesc {
    pub(super) fn at(&self, speed_m_s: Option<f32>) -> Walking {
        let mut walking = Walking::at(speed_m_s.unwrap_or(self.speed_m_s.or(1.34)));
        walking = self.radius_m.apply(walking, Walking::radius);
        walking = self.time_gap_s.apply(walking, Walking::time_gap);
        walking = self.acceleration_m_s2.apply(walking, Walking::acceleration);
        self.turn_rad_s.apply(walking, Walking::turn_rate)
    }
}

/// Adds a group to the scene's level. It has no members, and its order is to stand. `desc` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_group_add(
    scene: ThrongScene,
    desc: In<ThrongGroupDesc>,
    out_group: Out<ThrongGroup>,
) -> ThrongResult {
    call(|| {
        let (group, out) = (desc.desc_or_zero("desc")?.get(), out_group.one("out_group")?);
        out.set(scene.with(|scene| scene.add_group(group))?.into())
    })
}

/// Changes a group's team, sight and pace.
#[unsafe(no_mangle)]
pub extern "C" fn throng_group_set(scene: ThrongScene, group: ThrongGroup, desc: In<ThrongGroupDesc>) -> ThrongResult {
    call(|| {
        let changed = desc.desc("desc")?.get();
        scene.with(|scene| scene.set_group(group.into(), changed))
    })
}

/// Removes a group and its sources. Its members stand where they are.
#[unsafe(no_mangle)]
pub extern "C" fn throng_group_remove(scene: ThrongScene, group: ThrongGroup) -> ThrongResult {
    call(|| scene.with(|scene| scene.remove_group(group.into())))
}

/// How many members a group has, with those that have left and are not yet despawned.
#[unsafe(no_mangle)]
pub extern "C" fn throng_group_get_count(
    scene: ThrongScene,
    group: ThrongGroup,
    out_count: Out<usize>,
) -> ThrongResult {
    call(|| out_count.one("out_count")?.set(scene.with(|scene| scene.member_count(group.into()))?))
}

/// Hands characters to the device, to follow a group's orders. Each has to be on a floor of the level. `walking` may be
/// null. `speeds_m_s` has a speed for each in place of that one's, or is null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_join(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    group: ThrongGroup,
    walking: In<ThrongWalkingDesc>,
    speeds_m_s: In<f32>,
) -> ThrongResult {
    call(|| {
        let (walking, speeds_m_s) = (walking.desc_or_zero("walking")?, speeds_m_s.optional_slice(count, "speeds_m_s")?);
        scene.for_each(&characters, count, |scene, id, index| {
            scene.join(id, group.into(), walking.at(speeds_m_s.get(index).copied()))
        })
    })
}

/// Tells a whole group what to do. It costs the host the same however many members there are.
#[unsafe(no_mangle)]
pub extern "C" fn throng_order(scene: ThrongScene, group: ThrongGroup, desc: In<ThrongOrderDesc>) -> ThrongResult {
    call(|| {
        use ThrongOrder::*;
        let desc = desc.desc("desc")?;
        let (kind, destination) =
            (desc.order.among("order", [Stand, GoTo, Flee, Form, Face])?, desc.destination.into());
        scene.with(|scene| {
            let order = match kind {
                Stand => Order::Stand,
                GoTo => Order::GoTo(destination),
                Flee => Order::Flee(destination, desc.distance_m.or(30.0)),
                Form => {
                    let square = (scene.member_count(group.into())? as f32).sqrt().ceil().max(1.0) as u32;
                    let formation = Formation::new(desc.columns.or(square), desc.spacing_m.or(1.2));
                    Order::Form(destination, desc.facing.apply(formation, Formation::facing))
                }
                Face => Order::Face(desc.point.into()),
            };
            scene.order(group.into(), order)
        })
    })
}
