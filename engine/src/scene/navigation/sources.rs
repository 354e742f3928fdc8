//! Spawns what sources owe, and despawns those who have left.

use std::mem::offset_of;

use glam::Quat;
use throng_shaders::layout::{TICKS_PER_S, WALKER_ENTERING, Walker};

use super::group::Walking;
use super::source::Source;
use super::state::{FloorTriangle, SourceEntry};
use crate::Transform;
use crate::handle::Handle;
use crate::model::hash;
use crate::scene::error::{HandleKind, SceneError, require, same_model};
use crate::scene::handles::SourceId;
use crate::scene::readback::Passage;
use crate::scene::{CharacterId, Scene, Spawn};

/// The host acts on a walker's entering or leaving this long afterwards. By then the frame that reported it has finished, so a
/// run does not depend on just when that was.
const PASSAGE_TICKS: u64 = TICKS_PER_S as u64;

impl Scene {
    /// Adds a source to the level. It spawns as the clock [advances](Self::advance).
    pub fn add_source(&mut self, source: Source) -> Result<SourceId, SceneError> {
        self.group_entry(source.group)?;
        let model = self.model(source.model)?.model();
        source.graph.iter().try_for_each(|graph| same_model(&graph.0.model, model))?;
        source.ik.iter().try_for_each(|ik| same_model(&ik.0.model, model))?;
        for (goal, height_m) in &source.aims_at_enemy {
            let is_known = source.ik.iter().flat_map(|ik| ik.0.names.iter().take(32)).any(|name| name == goal);
            require(is_known, "a goal that aims at an enemy", "one of the first 32 of the source's", goal)?;
            require(height_m.abs() <= 1e4, "height_m", "from -10,000 to 10,000", height_m)?;
        }
        source.walking.check()?;
        check_rate(source.per_s)?;
        require(
            (0.0..=1.0).contains(&source.speed_spread),
            "the spread of speeds",
            "from 0 to 1",
            source.speed_spread,
        )?;
        require((1e-6..=1e6).contains(&source.scale), "scale", "from 1e-6 to 1e6", source.scale)?;
        let mut floor: Vec<FloorTriangle> = Vec::new();
        for overlap in self.floor_of_zone(&source.zone)?.1 {
            for pair in overlap.outline[1..].windows(2) {
                let corners @ [a, b, c] = [overlap.outline[0], pair[0], pair[1]];
                let area_so_far_m2 =
                    floor.last().map_or(0.0, |last| last.area_so_far_m2) + 0.5 * (b - a).perp_dot(c - a).abs();
                floor.push(FloorTriangle { polygon: overlap.polygon, corners, area_so_far_m2 });
            }
        }
        let entry = SourceEntry { source, owed: 0.0, spawned: 0, waiting: Default::default(), floor };
        Ok(SourceId(self.tables_mut()?.sources.insert(entry)))
    }

    /// Changes how many a source spawns in a second. At 0 it rests.
    pub fn set_source_rate(&mut self, id: SourceId, per_s: f32) -> Result<(), SceneError> {
        check_rate(per_s)?;
        self.tables_mut()?.sources.get_mut(id.0, HandleKind::Source)?.source.per_s = per_s;
        Ok(())
    }

    /// How many characters a source has spawned.
    pub fn spawned_by(&self, id: SourceId) -> Result<u64, SceneError> {
        Ok(self.navigation()?.tables.sources.get(id.0, HandleKind::Source)?.spawned)
    }

    /// Removes a source. Those that it has spawned stay.
    pub fn remove_source(&mut self, id: SourceId) -> Result<(), SceneError> {
        self.tables_mut()?.sources.remove(id.0, HandleKind::Source).map(drop)
    }

    pub(in crate::scene) fn remove_sources_where(&mut self, holds: impl Fn(&Source) -> bool) {
        let Ok(tables) = self.tables_mut() else { return };
        for handle in tables.sources.handles_where(|entry| holds(&entry.source)) {
            tables.sources.remove(handle, HandleKind::Source).ok();
        }
    }

    /// Takes in what finished frames have reported. Returns whether the host has work of its own to do in coming ticks.
    pub(in crate::scene) fn has_traffic(&mut self) -> bool {
        let passages = self.readback.inbox.take_passages();
        let Some(navigation) = &mut self.navigation else { return false };
        navigation.passages.extend(passages);
        !navigation.passages.is_empty() || navigation.tables.sources.count() > 0
    }

    /// Does that work for the next tick.
    pub(in crate::scene) fn run_traffic(&mut self) {
        let now = self.ticks();
        while let Some(navigation) = &mut self.navigation
            && navigation.passages.first().is_some_and(|passage| passage.tick + PASSAGE_TICKS <= now)
            && let Some(Passage { character, has_left, .. }) = navigation.passages.pop_first()
        {
            navigation.tables.sources.iter_mut().for_each(|(_, entry)| _ = entry.waiting.remove(&character));
            if has_left {
                // The application may have despawned it already.
                self.despawn(character).ok();
            }
        }
        let sources = self.navigation.iter().flat_map(|navigation| navigation.tables.sources.iter());
        for handle in Vec::from_iter(sources.map(|(handle, _)| handle)) {
            // A scene that is full refuses, and the source tries again when the next is due.
            self.run_source(handle).ok();
        }
    }

    fn run_source(&mut self, handle: Handle) -> Result<(), SceneError> {
        let (Some(navigation), characters) = (&mut self.navigation, &self.characters) else { return Ok(()) };
        let entry = navigation.tables.sources.get_mut(handle, HandleKind::Source)?;
        entry.owed += entry.source.per_s / TICKS_PER_S as f32;
        // The margin keeps rounding from holding one back for a tick.
        let due = (entry.owed + 1e-4).floor();
        entry.owed -= due;
        let most_waiting = (1.5 * entry.source.per_s) as usize + 4;
        if due > 0.0 && entry.waiting.len() >= most_waiting {
            entry.waiting.retain(|&character| characters.slot(character).is_ok());
        }
        let room = most_waiting.saturating_sub(entry.waiting.len()) as u64;
        for _ in 0..(due as u64).min(room).min(entry.source.total - entry.spawned) {
            let character = self.spawn_from(handle)?;
            let entry = self.tables_mut()?.sources.get_mut(handle, HandleKind::Source)?;
            entry.spawned += 1;
            entry.waiting.insert(character);
        }
        Ok(())
    }

    fn spawn_from(&mut self, handle: Handle) -> Result<CharacterId, SceneError> {
        let navigation = self.navigation()?;
        let SourceEntry { source, spawned, floor, .. } = navigation.tables.sources.get(handle, HandleKind::Source)?;
        let seed = hash(hash(hash(source.seed) ^ handle.slot() as u32).wrapping_add(*spawned as u32));
        let random = |stream: u32| (hash(seed ^ hash(stream)) >> 8) as f32 / (1 << 24) as f32;
        let area_m2 = random(0) * floor.last().map_or(0.0, |last| last.area_so_far_m2);
        let triangle = &floor[floor.partition_point(|it| it.area_so_far_m2 < area_m2).min(floor.len() - 1)];
        let [a, b, c] = triangle.corners;
        let place = navigation.level.0.mesh.point_of(triangle.polygon, a.lerp(b.lerp(c, random(1)), random(2).sqrt()));
        let transform = Transform::at(place)
            .with_scale(source.scale)
            .with_rotation(Quat::from_rotation_y(std::f32::consts::TAU * random(3)));
        let speed_m_s = (source.walking.speed_m_s * (1.0 + source.speed_spread * (2.0 * random(4) - 1.0))).min(100.0);
        let (source, walking) = (source.clone(), Walking { speed_m_s, ..source.walking });

        let character = self.spawn(source.model, Spawn::new(transform).seeded(seed))?;
        let mut start = || {
            source.graph.iter().try_for_each(|graph| self.start_graph(character, graph, random(5)))?;
            self.set_ik(character, source.ik.as_ref())?;
            self.join(character, source.group, walking)?;
            source.aims_at_enemy.iter().try_for_each(|(goal, height_m)| self.aim_at_enemy(character, goal, *height_m))
        };
        if let Err(error) = start() {
            return self.despawn(character).and(Err(error));
        }
        let index = self.ensure_agent(character.0.slot());
        self.actors.walkers.write_field(index, offset_of!(Walker, flags), &[WALKER_ENTERING]);
        Ok(character)
    }
}

fn check_rate(per_s: f32) -> Result<(), SceneError> {
    require((0.0..=1e5).contains(&per_s), "per_s", "from 0 to 100,000", per_s)
}
