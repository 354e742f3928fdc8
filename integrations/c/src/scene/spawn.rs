//! Spawning

use throng::graph::Graph;
use throng::{CharacterId, ModelId, Scene, Spawn};

use super::playback::{Phases, ThrongPlay};
use super::state::alive;
use crate::boundary::prelude::*;

/// Any number of characters of one model. Each array has `count` elements, and all but `transforms` may be null.
#[repr(C)]
pub struct ThrongSpawnDesc {
    pub struct_size: usize,
    pub model: ThrongModel,
    pub count: usize,
    pub transforms: In<ThrongTransform>,
    /// From 0 to 1. They multiply the base colours. Default white.
    pub tints: In<ThrongVec3>,
    /// A seed decides a character's look in its wardrobe. By default, characters are numbered in the order of spawning.
    pub seeds: In<u32>,
    /// The clip that they play. Without that or a graph, they are in the rest pose.
    pub play: ThrongPlay,
    /// The graph that they run instead.
    pub graph: ThrongGraph,
    /// Where each starts in its clip, or in its graph's states that loop, from 0 to 1. Default 0.
    pub phases: In<f32>,
    pub hidden: Raw<bool>,
}

/// Adds all of the characters, or none. `out_characters` has room for `desc->count`, or is null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_spawn(
    scene: ThrongScene,
    desc: In<ThrongSpawnDesc>,
    out_characters: Out<ThrongCharacter>,
) -> ThrongResult {
    call(|| {
        let desc = desc.desc("desc")?;
        let out = out_characters.optional_array(desc.count, "out_characters")?;
        let spawned =
            scene.with_state(|state| state.with_model(desc.model, |scene, model| desc.spawn(scene, model)))?;
        out.fill(spawned.into_iter().map(Into::into));
        Ok(())
    })
}

/// Removes characters, with all that is attached to them.
#[unsafe(no_mangle)]
pub extern "C" fn throng_despawn(scene: ThrongScene, characters: In<ThrongCharacter>, count: usize) -> ThrongResult {
    call(|| scene.with(|scene| despawn(scene, alive(scene, &characters, count)?)))
}

fn despawn(scene: &mut Scene, characters: Vec<CharacterId>) -> Result {
    for character in characters {
        // It may have gone with its parent, or be listed twice.
        if scene.contains(character) {
            scene.despawn(character)?;
        }
    }
    Ok(())
}

impl ThrongSpawnDesc {
    fn spawn(&self, scene: &mut Scene, model: ModelId) -> Result<Vec<CharacterId>> {
        let transforms = self.transforms.slice(self.count, "transforms")?;
        let tints = self.tints.optional_slice(self.count, "tints")?;
        let seeds = self.seeds.optional_slice(self.count, "seeds")?;
        let phases = Phases(self.phases.optional_slice(self.count, "phases")?);
        let graph = registry::optional::<Graph>(self.graph.id)?;
        let play = (!self.play.clip.is_null()).then(|| self.play.of(scene.model(model)?.model())).transpose()?;
        if graph.is_some() && play.is_some() {
            return Err(Error::invalid("give either a clip to play or a graph, but not both"));
        }
        let spawns = transforms.iter().enumerate().map(|(index, &transform)| {
            let mut spawn = Spawn::new(transform.into());
            spawn = tints.get(index).map_or(spawn, |&tint| spawn.tinted(tint.into()));
            spawn = seeds.get(index).map_or(spawn, |&seed| spawn.seeded(seed));
            spawn = play.map_or(spawn, |play| spawn.playing(phases.apply(play, index)));
            if self.hidden.get() { spawn.hidden() } else { spawn }
        });
        let spawned = scene.spawn_many(model, spawns)?;
        let Some(graph) = graph else { return Ok(spawned) };
        match spawned.iter().enumerate().try_for_each(|(index, &id)| scene.start_graph(id, &graph, phases.at(index))) {
            Ok(()) => Ok(spawned),
            Err(error) => despawn(scene, spawned).and(Err(error.into())),
        }
    }
}
