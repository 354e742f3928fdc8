//! Makes groups, gives them members and orders them about.

use std::mem::offset_of;

use glam::{Vec2, Vec3Swizzles};
use throng_shaders::layout::{
    Agent, MOVE_IN_GROUP, ORDER_FACE, ORDER_FLEE, ORDER_FORM, ORDER_GO_TO, ORDER_SHUFFLED_TOUR, ORDER_STAND,
    ORDER_TOUR, Route, WalkGroup, Walker,
};

use super::destination::Target;
use super::destinations::check_team;
use super::group::{Group, Order, Walking};
use super::state::GroupEntry;
use super::tour::MOST_STOPS;
use crate::scene::error::{HandleKind, SceneError, require};
use crate::scene::handles::GroupId;
use crate::scene::transforms::check_position;
use crate::scene::{CharacterId, Scene, Steering};

impl Group {
    fn check(&self) -> Result<(), SceneError> {
        check_team(self.team, 0)?;
        require((0.0..=50.0).contains(&self.sight_m), "sight_m", "from 0 to 50", self.sight_m)?;
        require((0.0..=10.0).contains(&self.pace), "pace", "from 0 to 10", self.pace)
    }
}

impl Walking {
    pub(super) fn check(&self) -> Result<(), SceneError> {
        let radius_m = self.radius_m.unwrap_or(0.0);
        require((0.0..=100.0).contains(&self.speed_m_s), "speed_m_s", "from 0 to 100", self.speed_m_s)?;
        require((0.0..=100.0).contains(&radius_m), "radius_m", "from 0 to 100", radius_m)?;
        require((0.05..=10.0).contains(&self.time_gap_s), "time_gap_s", "from 0.05 to 10", self.time_gap_s)?;
        require(
            (0.01..=1e5).contains(&self.acceleration_m_s2),
            "the acceleration",
            "from 0.01 to 1e5",
            self.acceleration_m_s2,
        )?;
        require((0.0..=1e5).contains(&self.turn_rad_s), "the turn rate", "from 0 to 1e5", self.turn_rad_s)
    }
}

impl Scene {
    /// Adds a group to the level. It has no members, and its order is to stand.
    pub fn add_group(&mut self, group: Group) -> Result<GroupId, SceneError> {
        self.navigation()?;
        group.check()?;
        self.check_actor_room(size_of::<WalkGroup>())?;
        let record = self.actors.arena.add(&[WalkGroup::default()]);
        let tables = self.tables_mut()?;
        let entry = GroupEntry { group, order: Order::Stand, record, rank_end: 0, free_ranks: Default::default() };
        let id = GroupId(tables.groups.insert(entry));
        tables.groups_by_record.insert(record, id.0);
        self.order(id, Order::Stand).map(|()| id)
    }

    /// Changes a group's team, sight or pace.
    pub fn set_group(&mut self, id: GroupId, group: Group) -> Result<(), SceneError> {
        group.check()?;
        let entry = self.tables_mut()?.groups.get_mut(id.0, HandleKind::Group)?;
        entry.group = group;
        let order = entry.order;
        self.order(id, order)
    }

    /// Removes a group and its sources. Its members stand where they are. This looks at every steered character.
    pub fn remove_group(&mut self, id: GroupId) -> Result<(), SceneError> {
        self.order(id, Order::Stand)?;
        let record = self.group_entry(id)?.record;
        let has_members = self.member_count(id)? > 0;
        for index in (0..self.actors.agents.len()).take_while(|_| has_members) {
            if self.actors.walkers.get(index).group == record {
                self.stand_alone(index);
            }
        }
        self.remove_sources_where(|source| source.group == id);
        self.actors.arena.release(record);
        let tables = self.tables_mut()?;
        tables.groups_by_record.remove(&record);
        tables.groups.remove(id.0, HandleKind::Group).map(drop)
    }

    /// Tells a whole group what to do. It costs the host the same however many members there are, and they act on it within
    /// six ticks. The first order to a destination waits for its flow field, which takes up to a second in a large level.
    pub fn order(&mut self, id: GroupId, order: Order) -> Result<(), SceneError> {
        let GroupEntry { group, record, order: old_order, .. } = *self.group_entry(id)?;
        let (old_routes, routes) = (self.routes_of(&old_order)?, self.routes_of(&order)?);
        let mut new = self.pack_order(order)?;
        if matches!(old_order, Order::Tour(_)) {
            self.actors.arena.release(self.actors.arena.words.read::<WalkGroup>(record as usize).route);
        }
        if matches!(order, Order::Tour(_)) {
            new.route = self.actors.arena.add(&routes);
        }
        let tables = self.tables_mut()?;
        tables.has_teams |= group.team != 0;
        tables.groups.get_mut(id.0, HandleKind::Group)?.order = order;
        new = WalkGroup {
            revision: tables.next_stamp(),
            team: group.team,
            sight_m: group.sight_m,
            pace: group.pace,
            ..new
        };
        let words = &mut self.actors.arena.words;
        for (routes, change) in [(old_routes, -1), (routes, 1)] {
            for route in routes {
                let users = words.read::<Route>(route as usize).users.wrapping_add_signed(change);
                words.write_field(route as usize, offset_of!(Route, users), &[users]);
            }
        }
        words.write(record as usize, &[new]);
        Ok(())
    }

    /// Where the routes of an order's destinations are in the arena.
    fn routes_of(&self, order: &Order) -> Result<Vec<u32>, SceneError> {
        order.destinations().iter().map(|&id| Ok(self.destination_entry(id)?.route)).collect()
    }

    fn pack_order(&self, order: Order) -> Result<WalkGroup, SceneError> {
        let destination = order.destinations().first().map(|&id| self.destination_entry(id)).transpose()?;
        let common = WalkGroup { route: destination.map_or(0, |entry| entry.route), ..WalkGroup::default() };
        Ok(match order {
            Order::Stand => WalkGroup { order: ORDER_STAND, ..common },
            Order::GoTo(_) => WalkGroup { order: ORDER_GO_TO, ..common },
            Order::Flee(_, distance_m) => {
                require((0.0..=1e6).contains(&distance_m), "the distance to flee", "from 0 to 1e6", distance_m)?;
                WalkGroup { order: ORDER_FLEE, distance_m, ..common }
            }
            Order::Form(_, formation) => {
                let is_team = destination.is_some_and(|entry| matches!(entry.destination.target, Target::Team(_)));
                require(!is_team, "a formation's destination", "a place or a character", "a team")?;
                require((1..=65_536).contains(&formation.columns), "columns", "from 1 to 65,536", formation.columns)?;
                require(
                    (0.01..=1e3).contains(&formation.spacing_m),
                    "spacing_m",
                    "from 0.01 to 1,000",
                    formation.spacing_m,
                )?;
                check_position("a formation's facing", formation.facing)?;
                let facing = formation.facing.xz().normalize_or(Vec2::ZERO);
                WalkGroup {
                    order: ORDER_FORM,
                    distance_m: formation.spacing_m,
                    columns: formation.columns,
                    facing,
                    ..common
                }
            }
            Order::Tour(tour) => {
                require((1..=MOST_STOPS).contains(&tour.count), "the number of stops", "from 1 to 16", tour.count)?;
                require((0.0..=1e6).contains(&tour.stay_s), "stay_s", "from 0 to 1e6", tour.stay_s)?;
                let order = if tour.is_shuffled { ORDER_SHUFFLED_TOUR } else { ORDER_TOUR };
                WalkGroup { order, distance_m: tour.stay_s, columns: tour.count as u32, ..common }
            }
            Order::Face(point) => {
                check_position("a point to face", point).map(|()| WalkGroup { order: ORDER_FACE, point, ..common })?
            }
        })
    }

    /// A group's latest order.
    pub fn order_of(&self, id: GroupId) -> Result<Order, SceneError> {
        Ok(self.group_entry(id)?.order)
    }

    /// How many members a group has, with those that have left and are not yet despawned.
    pub fn member_count(&self, id: GroupId) -> Result<usize, SceneError> {
        self.group_entry(id).map(|entry| entry.rank_end as usize - entry.free_ranks.len())
    }

    /// Hands a character's position and heading to the device, as [`steer`](Self::steer) does, to follow a group's orders. It
    /// has to be on a floor of the level. It leaves the group when it joins another, is steered, or
    /// [stops](Self::stop_steering).
    pub fn join(&mut self, character: CharacterId, id: GroupId, walking: Walking) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let record = self.group_entry(id)?.record;
        walking.check()?;
        if self.agent_index(slot).is_none() && self.actors.attachments.of(slot).is_none() {
            self.footing_at(self.position(character)?)?;
        }
        let radius_m = walking.radius_m.unwrap_or(self.navigation()?.level.0.shape.radius_m);
        let steering = Steering::goal(glam::Vec3::ZERO, walking.speed_m_s).radius(radius_m);
        self.steer(character, steering.acceleration(walking.acceleration_m_s2).turn_rate(walking.turn_rad_s))?;

        let entry = self.tables_mut()?.groups.get_mut(id.0, HandleKind::Group)?;
        let rank = entry.free_ranks.pop_first().unwrap_or(entry.rank_end);
        entry.rank_end = entry.rank_end.max(rank + 1);
        let index = self.ensure_agent(slot);
        self.actors.agents.write_field(index, offset_of!(Agent, mode), &[MOVE_IN_GROUP]);
        self.actors.walkers.write_field(index, offset_of!(Walker, group), &[record]);
        self.actors.walkers.write_field(index, offset_of!(Walker, rank), &[rank]);
        self.actors.walkers.write_field(index, offset_of!(Walker, time_gap_s), &[walking.time_gap_s]);
        Ok(())
    }

    /// The group that a character is in, if any.
    pub fn group_of(&self, character: CharacterId) -> Result<Option<GroupId>, SceneError> {
        let (index, navigation) = (self.agent_index(self.characters.slot(character)?), self.navigation.as_ref());
        let handle = index
            .zip(navigation)
            .and_then(|(index, it)| it.tables.groups_by_record.get(&self.actors.walkers.get(index).group));
        Ok(handle.copied().map(GroupId))
    }

    pub(super) fn group_entry(&self, id: GroupId) -> Result<&GroupEntry, SceneError> {
        self.navigation()?.tables.groups.get(id.0, HandleKind::Group)
    }
}
