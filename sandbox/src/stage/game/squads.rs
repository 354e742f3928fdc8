//! Carries out the player's orders. Those who are given one leave their groups for a new one, a squad.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use anyhow::Result;
use throng::glam::{Vec3, vec3};
use throng::navigation::{Destination, DestinationId, Formation, Group, GroupId, Order, Zone};
use throng::{Event, EventKind, Scene};

use super::sweep::{Sweep, Unit};
use super::teams::stands;
use crate::desc::PlayerDesc;

/// The most squads that keep a place to go to, since each takes a flow field. Past that, the oldest halts.
const MOST_PLACES: usize = 16;
const JOINS_IN_FRAME: usize = 2048;
/// A formation is this many times as wide as it is deep.
const ASPECT: usize = 3;

#[derive(Clone, Copy)]
pub enum Command {
    Halt,
    /// To a point on a floor, and into formation there.
    GoTo(Vec3),
    /// At a team: by way of a point on a floor, or else at its nearest members.
    Attack(u32, Option<Vec3>),
}

/// What a squad does at the end of its march.
enum Sequel {
    Form(Vec3, Formation),
    Attack(DestinationId),
}

struct Squad {
    group: GroupId,
    place: Option<DestinationId>,
    sequel: Option<Sequel>,
}

/// A squad that is being filled from its front, so that each unit's place in it is near to where it stands.
pub struct Muster {
    group: GroupId,
    facing: Vec3,
    columns: usize,
    /// `None` once every place is known.
    sweep: Option<Sweep>,
    /// How far ahead and how far to the right each unit is, in centimetres, and its index in `units`.
    waiting: BinaryHeap<(i64, i64, usize)>,
    units: Vec<Unit>,
}

impl Muster {
    /// Does a frame's share of it. Returns whether that has finished it.
    pub fn step(&mut self, scene: &mut Scene, selected: &[Unit]) -> Result<bool> {
        if let Some(sweep) = &mut self.sweep {
            let is_known = sweep.step(scene, selected, |_, unit, place| {
                let [ahead, right] =
                    [self.facing, self.facing.cross(Vec3::Y)].map(|way| (100.0 * way.dot(place)) as i64);
                self.waiting.push((ahead, right, self.units.len()));
                self.units.push(unit);
                Ok(())
            })?;
            self.sweep.take_if(|_| is_known);
            return Ok(false);
        }
        for _ in 0..JOINS_IN_FRAME.div_ceil(self.columns) {
            let mut row = Vec::from_iter(std::iter::from_fn(|| self.waiting.pop()).take(self.columns));
            row.sort_unstable_by_key(|&(_, right, index)| (right, index));
            for Unit { character, walking } in row.into_iter().map(|(.., index)| self.units[index]) {
                if stands(character, scene) {
                    scene.join(character, self.group, walking)?;
                }
            }
        }
        Ok(self.waiting.is_empty())
    }
}

pub struct Squads {
    /// What they all are, but for their pace.
    settings: Group,
    spacing_m: f32,
    charge_pace: f32,
    /// From the oldest.
    squads: VecDeque<Squad>,
    /// By the team's number.
    enemies: BTreeMap<u32, DestinationId>,
}

impl Squads {
    pub fn new(desc: &PlayerDesc, settings: Group) -> Self {
        let PlayerDesc { spacing_m, charge_pace, .. } = *desc;
        Self { settings, spacing_m, charge_pace, squads: VecDeque::new(), enemies: BTreeMap::new() }
    }

    /// Makes a squad for `count` units that stand around `middle`, and gives it its order.
    ///
    /// One that is sent to a point marches to a line through it, and so stays abreast. Making for the point would bunch it.
    pub fn start(&mut self, scene: &mut Scene, command: Command, count: usize, middle: Option<Vec3>) -> Result<Muster> {
        self.disband_empty(scene)?;
        let (point, enemy) = match command {
            Command::Halt => (None, None),
            Command::GoTo(point) => (Some(point), None),
            Command::Attack(team, point) => (point, Some(self.enemy(scene, team)?)),
        };
        let facing = point.zip(middle).map_or(Vec3::Z, |(to, from)| (to - from).with_y(0.0).normalize_or(Vec3::Z));
        let columns = (ASPECT * count).isqrt().clamp(1, count.max(1));
        let group = scene.add_group(self.settings.pace(if enemy.is_some() { self.charge_pace } else { 1.0 }))?;
        let mut squad = Squad { group, place: None, sequel: None };
        if let Some(point) = point {
            let line = Zone::around(point, vec3(columns as f32 * self.spacing_m, 2.0, 1.0));
            squad.place = Some(scene.add_destination(Destination::zones([line.turned(facing.x.atan2(facing.z))]))?);
            let formation = Formation::new(columns as u32, self.spacing_m).facing(facing);
            squad.sequel = Some(enemy.map_or(Sequel::Form(point, formation), Sequel::Attack));
        }
        scene.order(group, squad.place.or(enemy).map_or(Order::Stand, Order::GoTo))?;
        self.squads.push_back(squad);
        let sweep = Some(Sweep::default());
        Ok(Muster { group, facing, columns, sweep, waiting: BinaryHeap::new(), units: Vec::new() })
    }

    /// Ends the march of each squad in which someone has arrived, or has met the enemy that it was sent against.
    pub fn follow_up(&mut self, scene: &mut Scene, events: &[Event]) -> Result<()> {
        for event in events {
            let has_arrived = event.kind == EventKind::Arrived;
            if !has_arrived && event.other.is_none() {
                continue;
            }
            let Ok(Some(group)) = scene.group_of(event.character) else { continue };
            let Some(squad) = self.squads.iter_mut().find(|squad| squad.group == group) else { continue };
            let sequel = squad.sequel.take_if(|sequel| has_arrived || matches!(sequel, Sequel::Attack(_)));
            match sequel.zip(squad.place) {
                Some((Sequel::Form(point, formation), place)) => {
                    scene.set_destination(place, Destination::point(point))?;
                    scene.order(group, Order::Form(place, formation))?;
                }
                Some((Sequel::Attack(enemy), place)) => {
                    scene.order(group, Order::GoTo(enemy))?;
                    scene.remove_destination(place)?;
                    squad.place = None;
                }
                None => (),
            }
        }
        Ok(())
    }

    fn enemy(&mut self, scene: &mut Scene, team: u32) -> Result<DestinationId> {
        Ok(match self.enemies.entry(team) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(room) => *room.insert(scene.add_destination(Destination::team(team))?),
        })
    }

    /// Frees what the squads without members hold, and leaves room for one more place.
    fn disband_empty(&mut self, scene: &mut Scene) -> Result<()> {
        let mut places = 0;
        for index in (0..self.squads.len()).rev() {
            let squad = &mut self.squads[index];
            let is_empty = scene.member_count(squad.group)? == 0;
            places += usize::from(squad.place.is_some() && !is_empty);
            if let Some(place) = squad.place.take_if(|_| is_empty || places >= MOST_PLACES) {
                scene.remove_destination(place)?;
            }
            if is_empty {
                scene.remove_group(squad.group)?;
                self.squads.remove(index);
            }
        }
        Ok(())
    }
}
