//! Adds, moves and removes destinations.

use std::mem::offset_of;

use glam::{Vec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::{
    FIELD_NODE_WORDS, FIELD_POLYGON_WORDS, GOAL_STEPS, LevelBox, LevelTables, MAX_DESTINATIONS, NONE, ROUTE_BOXES,
    ROUTE_CHARACTER, ROUTE_POINT, ROUTE_TEAM, Route, RouteSeed,
};

use super::destination::{Destination, Target};
use super::group::Order;
use super::state::DestinationEntry;
use crate::scene::error::{Capacity, HandleKind, SceneError, require, within_capacity};
use crate::scene::handles::{DestinationId, GroupId};
use crate::scene::transforms::check_position;
use crate::scene::{CharacterId, Scene};
use crate::world::navmesh::{NavMesh, Overlap};
use crate::world::zone::Zone;

/// A walker on a destination's floor tries each of its zones.
const MOST_ZONES: usize = 1024;

/// A destination that has passed every check.
#[derive(Default)]
struct Checked {
    kind: u32,
    target: u32,
    point: Vec3,
    seeds: Vec<RouteSeed>,
    boxes: Vec<LevelBox>,
}

fn seed_at(mesh: &NavMesh, polygon: u32, local: Vec2) -> RouteSeed {
    let share = (local / mesh.polygons[polygon as usize].side_m).clamp(Vec2::ZERO, Vec2::ONE);
    let steps = (share * GOAL_STEPS).round().as_uvec2();
    RouteSeed { polygon, goal: steps.x | steps.y << 16 }
}

pub(super) fn check_team(team: u32, least: u32) -> Result<(), SceneError> {
    require((least..32).contains(&team), "team", "from 1 to 31", team)
}

pub(super) fn check_zone(zone: &Zone) -> Result<(), SceneError> {
    require(zone.is_valid(), "a zone", "finite, within 1e7 m, with no negative side", zone)
}

impl Scene {
    /// Adds a destination to the level. Its flow field is solved while any group's order names it.
    pub fn add_destination(&mut self, destination: Destination) -> Result<DestinationId, SceneError> {
        let checked = self.check_destination(&destination)?;
        let navigation = self.navigation()?;
        let params = navigation.level.0.mesh.params;
        let field_words = (FIELD_NODE_WORDS as usize) * params.node_count as usize
            + (FIELD_POLYGON_WORDS as usize) * params.polygon_count as usize;
        let room = (self.limits.per_buffer::<u32>() / field_words).min(MAX_DESTINATIONS as usize);
        let field = navigation.tables.destinations.next_slot();
        within_capacity(Capacity::Destinations, navigation.tables.destinations.count() + 1, room)?;

        let generation = self.tables_mut()?.next_stamp();
        let route = self.actors.arena.add(&[Route { generation, field: field as u32, ..Route::default() }]);
        self.write_route_offset(field, route)?;
        let entry = self.write_route(route, destination, checked)?;
        Ok(DestinationId(self.tables_mut()?.destinations.insert(entry)))
    }

    /// Moves a destination, or makes it another. Walkers keep to their old routes until the new ones are solved.
    pub fn set_destination(&mut self, id: DestinationId, destination: Destination) -> Result<(), SceneError> {
        let route = self.destination_entry(id)?.route;
        let checked = self.check_destination(&destination)?;
        *self.tables_mut()?.destinations.get_mut(id.0, HandleKind::Destination)? =
            self.write_route(route, destination, checked)?;
        // They have to arrive anew.
        self.groups_bound_for(id).into_iter().try_for_each(|group| self.order(group, self.order_of(group)?))
    }

    /// What a destination was last set to.
    pub fn destination(&self, id: DestinationId) -> Result<&Destination, SceneError> {
        Ok(&self.destination_entry(id)?.destination)
    }

    /// Removes a destination. The groups whose orders name it stand.
    pub fn remove_destination(&mut self, id: DestinationId) -> Result<(), SceneError> {
        let route = self.destination_entry(id)?.route;
        self.groups_bound_for(id).into_iter().try_for_each(|group| self.order(group, Order::Stand))?;
        let Route { seeds, boxes, .. } = self.actors.arena.words.read(route as usize);
        [seeds, boxes, route].into_iter().for_each(|block| self.actors.arena.release(block));
        self.write_route_offset(id.0.slot(), 0)?;
        self.tables_mut()?.destinations.remove(id.0, HandleKind::Destination).map(drop)
    }

    /// Whether any floor joins a place to a destination, were every gate open and no obstacle there. It is true of a
    /// destination that moves.
    pub fn can_reach(&self, from: Vec3, id: DestinationId) -> Result<bool, SceneError> {
        let (islands, polygon) = (&self.destination_entry(id)?.islands, self.footing_at(from)?.polygon);
        let island = self.navigation()?.level.0.mesh.polygons[polygon as usize].island;
        Ok(islands.is_empty() || islands.binary_search(&island).is_ok())
    }

    pub(super) fn destination_entry(&self, id: DestinationId) -> Result<&DestinationEntry, SceneError> {
        self.navigation()?.tables.destinations.get(id.0, HandleKind::Destination)
    }

    fn groups_bound_for(&self, id: DestinationId) -> Vec<GroupId> {
        let groups = self.navigation.iter().map(|navigation| &navigation.tables.groups);
        groups
            .flat_map(|groups| groups.handles_where(|entry| entry.order.destinations().contains(&id)))
            .map(GroupId)
            .collect()
    }

    fn write_route_offset(&mut self, field: usize, route: u32) -> Result<(), SceneError> {
        let tables: LevelTables = self.actors.arena.words.read(self.navigation()?.tables.header as usize);
        self.actors.arena.words.write(tables.routes as usize + field, &[route]);
        Ok(())
    }

    /// The floor of a zone. One that holds none, as a thin one against a wall may, is widened by a walker's radius.
    pub(super) fn floor_of_zone(&self, zone: &Zone) -> Result<(Zone, Vec<Overlap>), SceneError> {
        check_zone(zone)?;
        let mesh = &self.navigation()?.level.0.mesh;
        let tries =
            [*zone, zone.widened(1.2 * mesh.params.radius_m)].into_iter().map(|zone| (zone, mesh.overlaps(&zone)));
        let mut found = tries.filter(|(_, overlaps)| !overlaps.is_empty());
        found.next().ok_or_else(|| SceneError::NoFloorIn { zone: *zone, nearest: mesh.nearest(zone.center) })
    }

    fn check_destination(&self, destination: &Destination) -> Result<Checked, SceneError> {
        let mesh = &self.navigation()?.level.0.mesh;
        require((0.0..=1e4).contains(&destination.within_m), "within_m", "from 0 to 10,000", destination.within_m)?;
        Ok(match destination.target {
            Target::Zones(ref zones) => {
                require(
                    (1..=MOST_ZONES).contains(&zones.len()),
                    "the number of boxes",
                    "from 1 to 1,024",
                    zones.len(),
                )?;
                let mut checked = Checked { kind: ROUTE_BOXES, ..Checked::default() };
                for zone in zones.iter().rev() {
                    let (zone, overlaps) = self.floor_of_zone(zone)?;
                    checked.point = zone.center.with_y(mesh.point_of(overlaps[0].polygon, overlaps[0].middle).y);
                    checked.seeds.extend(overlaps.iter().map(|it| seed_at(mesh, it.polygon, it.middle)));
                    checked.boxes.push(zone.packed());
                }
                checked
            }
            Target::Point(point) => {
                check_position("a destination", point)?;
                let footing = self.footing_at(point)?;
                let local = (footing.position - mesh.polygons[footing.polygon as usize].origin).xz();
                let seeds = vec![seed_at(mesh, footing.polygon, local)];
                Checked { kind: ROUTE_POINT, point: footing.position, seeds, ..Checked::default() }
            }
            Target::Character(character) => {
                Checked { kind: ROUTE_CHARACTER, target: self.slot(character)?, ..Checked::default() }
            }
            Target::Team(team) => {
                check_team(team, 1).map(|()| Checked { kind: ROUTE_TEAM, target: team, ..Checked::default() })?
            }
        })
    }

    fn write_route(
        &mut self,
        route: u32,
        destination: Destination,
        checked: Checked,
    ) -> Result<DestinationEntry, SceneError> {
        let polygons = &self.navigation()?.level.0.mesh.polygons;
        let mut islands: Vec<_> = checked.seeds.iter().map(|seed| polygons[seed.polygon as usize].island).collect();
        islands.sort_unstable();
        islands.dedup();
        let arena = &mut self.actors.arena;
        let old: Route = arena.words.read(route as usize);
        arena.release(old.seeds);
        arena.release(old.boxes);
        let Checked { kind, target, point, seeds, boxes } = checked;
        let new = Route {
            kind,
            revision: old.revision.wrapping_add(1),
            seeds: arena.add(&seeds),
            seed_count: seeds.len() as u32,
            boxes: arena.add(&boxes),
            box_count: boxes.len() as u32,
            target,
            point,
            within_m: destination.within_m,
            leaves: destination.leaves.into(),
            ..old
        };
        arena.words.write(route as usize, &[new]);
        Ok(DestinationEntry { destination, route, islands })
    }

    /// Strands those who follow a character that is being despawned.
    pub(in crate::scene) fn lose_destinations_at(&mut self, character: CharacterId) {
        let Some(navigation) = &self.navigation else { return };
        for (_, entry) in navigation.tables.destinations.iter() {
            if entry.destination.target == Target::Character(character) {
                self.actors.arena.words.write_field(entry.route as usize, offset_of!(Route, target), &[NONE]);
            }
        }
    }
}
