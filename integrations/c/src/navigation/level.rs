//! A scene's level

use crate::assets::level::BuiltLevel;
use crate::boundary::prelude::*;
use crate::scene::state::SceneState;

/// Shows a level's scenery, and keeps every steered character on its floors and out of its walls. The level 0 is none.
/// The old level's destinations, groups, obstacles and sources go with it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_set_level(scene: ThrongScene, level: ThrongLevel) -> ThrongResult {
    call(|| {
        let built = registry::optional::<BuiltLevel>(level.id)?;
        scene.with_state(|SceneState { scene, .. }| {
            scene.set_level(built.as_ref().map(|built| &built.level))?;
            scene.terrain = built.and_then(|built| built.terrain.clone());
            Ok(())
        })
    })
}

/// Opens or closes a gate. It stops walkers from the next tick, and their routes follow within two seconds.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_gate(scene: ThrongScene, name: In<c_char>, open: Raw<bool>) -> ThrongResult {
    call(|| {
        let name = name.text("name")?;
        scene.with(|scene| scene.set_gate(name, open.get()))
    })
}

/// Sets how many metres routes count for each metre in an area.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_area_cost(scene: ThrongScene, name: In<c_char>, cost: f32) -> ThrongResult {
    call(|| {
        let name = name.text("name")?;
        scene.with(|scene| scene.set_area_cost(name, cost))
    })
}

/// Puts a box in walkers' way. Routes keep off the floor around it if there is another way. It is not drawn.
#[unsafe(no_mangle)]
pub extern "C" fn throng_obstacle_add(
    scene: ThrongScene,
    zone: In<ThrongZone>,
    out_obstacle: Out<ThrongObstacle>,
) -> ThrongResult {
    call(|| {
        let (zone, out) = (*zone.one("zone")?, out_obstacle.one("out_obstacle")?);
        out.set(scene.with(|scene| scene.add_obstacle(zone.into()))?.into())
    })
}

/// Moves an obstacle. It pushes aside those whom it meets.
#[unsafe(no_mangle)]
pub extern "C" fn throng_obstacle_set(
    scene: ThrongScene,
    obstacle: ThrongObstacle,
    zone: In<ThrongZone>,
) -> ThrongResult {
    call(|| {
        let zone = *zone.one("zone")?;
        scene.with(|scene| scene.set_obstacle(obstacle.into(), zone.into()))
    })
}

/// Takes an obstacle away.
#[unsafe(no_mangle)]
pub extern "C" fn throng_obstacle_remove(scene: ThrongScene, obstacle: ThrongObstacle) -> ThrongResult {
    call(|| scene.with(|scene| scene.remove_obstacle(obstacle.into())))
}
