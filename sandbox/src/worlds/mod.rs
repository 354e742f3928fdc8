//! The levels that a scene file names as `builtin:NAME`. Each is generated to suit the number of its characters.

mod battle;
mod stadium;
mod town;
mod world;

use anyhow::{Result, anyhow};
use throng::navigation::LevelBuilder;
use throng::text::{quoted, suggestion};
use throng::{DeviceKind, Model, Terrain, Transform};
pub use world::{Prop, Start, World};

use crate::desc::{At, LevelDesc, SceneDesc, built_in_name, default_count, require};
use crate::scenery::Scenery;

const WORLDS: [(&str, &dyn World); 3] =
    [("town", &town::Town), ("battle", &battle::Battle), ("stadium", &stadium::Stadium)];

/// The most characters that a level is generated for.
const MOST: usize = 2_000_000;

/// A world at one size.
#[derive(Clone, Copy)]
pub struct Generated {
    name: &'static str,
    world: &'static dyn World,
    capacity: usize,
}

impl Generated {
    /// `None` unless the level's `file` names a world.
    pub fn of(level: &LevelDesc) -> Option<Self> {
        let wanted = built_in_name(level.file.as_ref()?)?;
        let (name, world) = WORLDS.into_iter().find(|&(name, _)| name == wanted)?;
        Some(Self { name, world, capacity: level.capacity.unwrap_or(1) })
    }

    /// Adds its collider, and its scenery if the level `is_drawn`.
    pub fn add_to(&self, level: LevelBuilder, is_drawn: bool) -> Result<LevelBuilder> {
        let mut scenery = Scenery::new(is_drawn);
        self.world.build(self.capacity, &mut scenery);
        let (drawn, collider) = (scenery.take_placed_models(self.name)?, scenery.take_collider(self.name)?);
        let level = drawn.iter().fold(level, |level, (model, place)| level.scenery(model, *place));
        Ok(collider.iter().fold(level, |level, model| level.collider(model, Transform::IDENTITY)))
    }

    pub fn terrain(&self) -> Result<Option<Terrain>> {
        self.world.terrain(self.capacity)
    }

    pub fn places(&self, name: &str, count: usize) -> Result<Vec<Start>> {
        let known = self.world.place_names();
        if !known.contains(&name) {
            let hint = suggestion(name, known.iter().copied());
            return Err(anyhow!("the {} has no places named {}; {hint}", self.name, quoted(name)));
        }
        Ok(self.world.places(self.capacity, name, count))
    }
}

/// If the scene's level is a world, settles its counts and its capacity, and adds what the world brings.
pub fn furnish(scene: &mut SceneDesc, device: DeviceKind) -> Result<()> {
    let Some(level) = &mut scene.level else { return Ok(()) };
    let Some(Generated { world, .. }) = Generated::of(level) else {
        if let Some(name) = level.file.as_deref().and_then(built_in_name) {
            let hint = suggestion(name, WORLDS.map(|(name, _)| name));
            return Err(anyhow!("there is no built-in level named {}; {hint}", quoted(name))).at(&["level", "file"]);
        }
        return match level.capacity {
            Some(_) => Err(anyhow!("this is for a level whose `file` is built in")).at(&["level", "capacity"]),
            None => Ok(()),
        };
    };
    if level.scale.is_some() {
        return Err(anyhow!("a built-in level takes its size from `capacity`")).at(&["level", "scale"]);
    }
    for crowd in scene.crowds.values_mut().filter(|crowd| crowd.source.is_none() && !crowd.fixed_count) {
        let grows = |path| built_in_name(path).is_some_and(|name| world.growing_place_names().contains(&name));
        if crowd.places.as_deref().is_none_or(grows) {
            crowd.count.get_or_insert(default_count(device));
        }
    }
    let everyone = scene.crowds.values().filter_map(|crowd| crowd.count).fold(0, usize::saturating_add);
    let wanted = level.capacity.unwrap_or(everyone).max(1);
    if level.capacity.is_none() && wanted > MOST {
        let error = anyhow!(
            "the crowds add up to {wanted}, with those of a fixed count, and a built-in level holds at most 2,000,000"
        );
        return Err(error).at(&["level"]);
    }
    let rule = "at most 2,000,000, which is the most that a built-in level holds";
    require(wanted <= MOST, "capacity", rule, wanted).at(&["level"])?;
    let capacity = *level.capacity.insert(world.capacity_for(wanted));
    world.furnish(capacity, scene)
}

pub fn prop_names() -> impl Iterator<Item = &'static str> {
    props().map(|(name, _)| name)
}

/// The model of this name, if a world has one.
pub fn prop(name: &str) -> Result<Option<Model>> {
    let mut scenery = Scenery::new(true);
    props().filter(|&(own, _)| own == name).for_each(|(_, draw)| draw(&mut scenery));
    scenery.take_model(name)
}

fn props() -> impl Iterator<Item = Prop> {
    WORLDS.into_iter().flat_map(|(_, world)| world.props().iter().copied())
}
