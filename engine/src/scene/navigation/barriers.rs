//! What changes in a level while it runs: gates, crossings, the costs of areas, and obstacles.

use std::collections::BTreeSet;
use std::mem::offset_of;

use throng_shaders::layout::{CLOSED, LevelTables, NUDGE};

use super::destinations::check_zone;
use crate::asset::level::COSTS;
use crate::handle::Handle;
use crate::scene::Scene;
use crate::scene::error::{Capacity, HandleKind, SceneError, require, within_capacity};
use crate::scene::handles::ObstacleId;
use crate::text::suggestion;
use crate::world::zone::Zone;

/// Every walker tests those of its block in each tick.
const MOST_OBSTACLES_IN_BLOCK: usize = 64;
/// An obstacle is listed in the blocks within so many of the level's radii, which allows for larger walkers.
const OBSTACLE_REACH: f32 = 4.0;
/// An obstacle that is moved by less than this is taken to be on its way somewhere.
const NUDGE_M: f32 = 1.0;

impl Scene {
    /// Opens or closes one of the level's [gates](super::LevelBuilder::gate). It stops walkers from the next tick, and their
    /// routes follow within two seconds.
    pub fn set_gate(&mut self, name: &str, is_open: bool) -> Result<(), SceneError> {
        self.write_cost(self.cost_offset(name, true)?, if is_open { 1.0 } else { CLOSED })
    }

    /// What [`set_gate`](Self::set_gate) last set.
    pub fn is_gate_open(&self, name: &str) -> Result<bool, SceneError> {
        Ok(self.actors.arena.words.read::<f32>(self.cost_offset(name, true)?) != CLOSED)
    }

    /// Opens or closes all of the level's [crossings](super::LevelBuilder::crossing) that have this name. No route changes.
    pub fn set_crossing(&mut self, name: &str, is_open: bool) -> Result<(), SceneError> {
        let (level, first) = (self.navigation()?.level.clone(), self.level_tables()?.1.area_costs as usize + 1);
        let crossings = || (first..).zip(&level.0.areas).filter(|(_, area)| area.is_crossing);
        if crossings().all(|(_, area)| area.name != name) {
            let advice = suggestion(name, BTreeSet::from_iter(crossings().map(|(_, area)| area.name.as_str())));
            return Err(SceneError::NotInLevel { kind: "crossing", name: name.to_owned(), advice });
        }
        for (offset, area) in crossings().filter(|(_, area)| area.name == name) {
            self.actors.arena.words.write(offset, &[if is_open { area.cost } else { CLOSED - area.cost }]);
        }
        Ok(())
    }

    /// Sets how many metres routes count for each metre in one of the level's [areas](super::LevelBuilder::area).
    pub fn set_area_cost(&mut self, name: &str, cost: f32) -> Result<(), SceneError> {
        require(COSTS.contains(&cost), "cost", "from 0.1 to 1,000", cost)?;
        self.write_cost(self.cost_offset(name, false)?, cost)
    }

    /// Puts a box in walkers' way, anywhere. Routes keep off the floor around it if there is another way, and otherwise
    /// walkers squeeze past or stand blocked. It is not drawn.
    pub fn add_obstacle(&mut self, zone: Zone) -> Result<ObstacleId, SceneError> {
        let blocks = self.blocks_with_room_for(&zone, Handle::FREE)?;
        let handle = self.tables_mut()?.obstacles.insert(zone);
        self.relist_obstacle(handle, Vec::new(), blocks)?;
        self.outdate_routes(1).map(|()| ObstacleId(handle))
    }

    /// Moves an obstacle. It pushes aside those whom it meets. While it keeps moving in steps of under a metre, routes follow
    /// it as they do congestion, at no further cost.
    pub fn set_obstacle(&mut self, id: ObstacleId, zone: Zone) -> Result<(), SceneError> {
        let blocks = self.blocks_with_room_for(&zone, id.0)?;
        let old = std::mem::replace(self.tables_mut()?.obstacles.get_mut(id.0, HandleKind::Obstacle)?, zone);
        if old == zone {
            return Ok(());
        }
        self.relist_obstacle(id.0, self.blocks_near(&old)?, blocks)?;
        self.outdate_routes(if old.center.distance(zone.center) < NUDGE_M { NUDGE } else { 1 })
    }

    /// Takes an obstacle away.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), SceneError> {
        let old = self.tables_mut()?.obstacles.remove(id.0, HandleKind::Obstacle)?;
        self.relist_obstacle(id.0, self.blocks_near(&old)?, Vec::new())?;
        self.outdate_routes(1)
    }

    fn level_tables(&self) -> Result<(usize, LevelTables), SceneError> {
        let header = self.navigation()?.tables.header as usize;
        Ok((header, self.actors.arena.words.read(header)))
    }

    fn cost_offset(&self, name: &str, is_gate: bool) -> Result<usize, SceneError> {
        let of_kind = || {
            Ok::<_, SceneError>(
                (1..)
                    .zip(&self.navigation()?.level.0.areas)
                    .filter(|(_, it)| it.area.is_gate == is_gate && !it.is_crossing),
            )
        };
        match of_kind()?.find(|(_, area)| area.name == name) {
            Some((number, _)) => Ok(self.level_tables()?.1.area_costs as usize + number),
            None => Err(SceneError::NotInLevel {
                kind: if is_gate { "gate" } else { "area" },
                name: name.to_owned(),
                advice: suggestion(name, of_kind()?.map(|(_, area)| area.name.as_str())),
            }),
        }
    }

    fn write_cost(&mut self, offset: usize, cost: f32) -> Result<(), SceneError> {
        if self.actors.arena.words.read::<f32>(offset) == cost {
            return Ok(());
        }
        self.actors.arena.words.write(offset, &[cost]);
        self.outdate_routes(1)
    }

    fn outdate_routes(&mut self, change: u32) -> Result<(), SceneError> {
        let (header, tables) = self.level_tables()?;
        self.actors.arena.words.write_field(
            header,
            offset_of!(LevelTables, revision),
            &[tables.revision.wrapping_add(change)],
        );
        Ok(())
    }

    fn blocks_near(&self, zone: &Zone) -> Result<Vec<usize>, SceneError> {
        let mesh = &self.navigation()?.level.0.mesh;
        Ok(mesh.blocks_within(zone.widened(OBSTACLE_REACH * mesh.params.radius_m).footprint()).collect())
    }

    fn blocks_with_room_for(&self, zone: &Zone, own: Handle) -> Result<Vec<usize>, SceneError> {
        check_zone(zone)?;
        let blocks = self.blocks_near(zone)?;
        let listed = &self.navigation()?.tables.obstacles_by_block;
        let others = |block| listed.get(block).into_iter().flatten().filter(|&&handle| handle != own).count();
        within_capacity(
            Capacity::Obstacles,
            blocks.iter().map(others).max().unwrap_or(0) + 1,
            MOST_OBSTACLES_IN_BLOCK,
        )?;
        Ok(blocks)
    }

    /// Takes an obstacle off the lists of the `old` blocks, and puts it on those of the `new`.
    fn relist_obstacle(&mut self, handle: Handle, old: Vec<usize>, new: Vec<usize>) -> Result<(), SceneError> {
        let (header, LevelTables { obstacles: mut grid, .. }) = self.level_tables()?;
        let (Some(navigation), arena) = (&mut self.navigation, &mut self.actors.arena) else { return Ok(()) };
        if grid == 0 {
            grid = arena.add(&vec![0u32; navigation.level.0.mesh.params.blocks.element_product() as usize]);
            arena.words.write_field(header, offset_of!(LevelTables, obstacles), &[grid]);
        }
        let tables = &mut navigation.tables;
        old.iter()
            .for_each(|block| tables.obstacles_by_block.entry(*block).or_default().retain(|&other| other != handle));
        new.iter().for_each(|block| tables.obstacles_by_block.entry(*block).or_default().push(handle));
        for block in BTreeSet::from_iter(old.into_iter().chain(new)) {
            let zones = tables.obstacles_by_block[&block]
                .iter()
                .filter_map(|&it| tables.obstacles.get(it, HandleKind::Obstacle).ok());
            let boxes: Vec<_> = zones.map(Zone::packed).collect();
            arena.release(arena.words.get(grid as usize + block));
            let mut list = 0;
            if boxes.is_empty() {
                tables.obstacles_by_block.remove(&block);
            } else {
                list = arena.add(&[&[boxes.len() as u32], bytemuck::cast_slice(&boxes)].concat());
            }
            arena.words.write(grid as usize + block, &[list]);
        }
        Ok(())
    }
}
