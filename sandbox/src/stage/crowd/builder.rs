//! Spawns the characters of one crowd, and starts them moving.

use anyhow::{Result, anyhow, bail};
use throng::glam::{Vec2, Vec3, Vec3Swizzles};
use throng::graph::GraphDesc;
use throng::navigation::{GroupId, Level};
use throng::{CharacterId, ModelId, PreparedModel, Scene, SceneError};

use super::area::Area;
use super::enlist::{Recruits, enlist};
use super::formation::{Layout, Place};
use super::gaits::{AnimatedGroup, Locomotion, StartState, gait_candidates, gaits, preferred_clips};
use super::laps::Laps;
use super::model::{CrowdModel, Travel};
use super::wander::Wander;
use super::{goals, showcase, start};
use crate::desc::{At, BoxDesc, CrowdDesc, Formation, WeaponDesc, default_count, find, require};
use crate::library::PlaceRow;
use crate::random::Rng;
use crate::stage::orbit::Orbit;
use crate::stage::sources::Sources;
use crate::stage::{Stage, spawn, tints};

/// An emitter that stands lower than this is a fountain, which crowds keep clear of.
const FOUNTAIN_HEIGHT_M: f32 = 2.0;

/// The characters of a crowd that share one model.
pub struct Group<'a> {
    pub member: CrowdModel<'a>,
    pub model: ModelId,
    pub characters: Vec<CharacterId>,
}

/// A crowd whose characters are in the scene, playing their clips on the spot.
pub struct Spawned<'a> {
    pub groups: Vec<Group<'a>>,
    /// Every character in the order of the places, with the speed that its row gives it.
    pub members: Vec<(CharacterId, Option<f32>)>,
    pub area: Area,
    /// The camera that frames it, if its formation is a showcase.
    pub showcase: Option<Orbit>,
}

pub struct CrowdBuilder<'a> {
    pub sources: &'a Sources<'a>,
    pub desc: &'a CrowdDesc,
    /// The contents of the file that `desc.graph` names.
    pub graph: Option<GraphDesc>,
    pub seed: u64,
    /// The contents of the file that `desc.places` names.
    rows: Option<Vec<PlaceRow>>,
}

/// Adds a model under `name` unless it is there, so that the scene has it once however many crowds use it.
pub fn add_model_once(stage: &mut Stage, name: &str, prepared: &PreparedModel) -> Result<ModelId> {
    if !stage.models.contains_key(name) {
        let id = stage.scene.add_model(prepared)?;
        stage.models.insert(name.to_owned(), id);
    }
    Ok(stage.models[name])
}

fn check(desc: &CrowdDesc) -> Result<()> {
    let CrowdDesc { clips, graph, laps_m_s, body, position, facing_rad, tint, .. } = desc;
    if !clips.is_empty() && (graph.is_some() || !laps_m_s.is_empty()) {
        bail!("a crowd with `clips` stays on the spot, so it takes neither `graph` nor `laps_m_s`");
    }
    if body.is_some() && !laps_m_s.is_empty() {
        bail!("a crowd of bodies cannot be steered, so it takes no `laps_m_s`");
    }
    require(position.abs().cmple(Vec3::splat(1e7)).all(), "position", "finite, within 1e7", position.to_array())?;
    if let Some(facing_rad) = facing_rad {
        require(facing_rad.is_finite(), "facing_rad", "finite", facing_rad)?;
    }
    if let Some(tint) = tint {
        require(tint.clamp(Vec3::ZERO, Vec3::ONE) == *tint, "tint", "from 0 to 1", tint.to_array())?;
    }
    require(laps_m_s.iter().all(|speed| speed.abs() <= 100.0), "laps_m_s", "from -100 to 100", laps_m_s)
}

impl<'a> CrowdBuilder<'a> {
    /// Checks the crowd's values and reads its graph and its places.
    pub fn new(sources: &'a Sources<'a>, name: &str, desc: &'a CrowdDesc) -> Result<Self> {
        check(desc)?;
        let graph = desc.graph.as_ref().map(|path| sources.library.graph(path)).transpose().at(&["graph"])?;
        // The seed comes from the name, so that adding a crowd changes no other.
        let seed =
            name.bytes().fold(u64::from(sources.desc.seed), |seed, byte| seed.wrapping_mul(131) ^ u64::from(byte));
        let rows = desc.places.as_ref().map(|path| sources.places(path, desc.count)).transpose().at(&["places"])?;
        Ok(Self { sources, desc, graph, seed, rows })
    }

    fn count(&self, scene: &Scene) -> Result<usize> {
        let row_count = self.rows.as_ref().map(Vec::len);
        if let Some((count, rows)) = self.desc.count.zip(row_count) {
            require(count <= rows, "count", &format!("at most the {rows} rows of `places`"), count)?;
        }
        let count = self.desc.count.or(row_count).unwrap_or(match self.sources.target.device {
            _ if self.desc.source.is_some() => 0,
            // A level may have little room.
            _ if self.desc.takes_orders() || self.desc.within.is_some() => 100,
            device => default_count(device),
        });
        let wanted = count.saturating_add(scene.character_count());
        let limit = scene.character_limit();
        if wanted > limit { Err(SceneError::Full { wanted, limit }).at(&["count"]) } else { Ok(count) }
    }

    fn may_walk(&self) -> bool {
        self.desc.body.is_none() && self.desc.formation != Formation::Showcase {}
    }

    /// Adds one of the crowd's models to the scene, as a group without characters.
    ///
    /// The model gets root motion if the graph asks for that, or if it is to wander by a walk that travels.
    fn add_group(&self, stage: &mut Stage, name: &str) -> Result<Group<'a>> {
        let source = self.sources.model(name).at(&["models"])?;
        let member_with = |travel| CrowdModel::new(name, &source.loaded, travel, source.desc, self.desc);
        let needs_root_motion = self.graph.as_ref().is_some_and(GraphDesc::has_root_motion);
        let mut member = member_with(if needs_root_motion { Travel::AsRootMotion } else { Travel::InClips })?;
        if self.graph.is_none() && self.may_walk() && !member.has_chosen_clips {
            let clips = preferred_clips(&member);
            if gait_candidates(&member, &clips).into_iter().any(|clip| member.model.travels(clip)) {
                let rooted = member_with(Travel::AsRootMotion)?;
                if !gaits(&rooted, &clips).is_empty() {
                    member = rooted;
                }
            }
        }
        let model = match member.travel {
            Travel::InClips => add_model_once(stage, name, &source.loaded.prepared),
            Travel::AsRootMotion => {
                add_model_once(stage, &format!("{name} with root motion"), source.loaded.rooted_and_prepared()?)
            }
        };
        Ok(Group { member, model: model.at(&["models"])?, characters: Vec::new() })
    }

    /// The x and z of each fountain in the scene.
    fn fountains(&self) -> Vec<Vec2> {
        let positions = self.sources.desc.standing_emitters().map(|(_, emitter)| emitter.position);
        positions.filter(|position| position.y < FOUNTAIN_HEIGHT_M).map(|position| position.xz()).collect()
    }

    /// They leave out floor from which the crowd's first destination is out of reach, as is the ground inside a building that is
    /// only a shell, unless there is too little room without it.
    fn places_within(
        &self,
        zone: &BoxDesc,
        count: usize,
        level: &Level,
        scene: &mut Scene,
    ) -> Result<Vec<(Place, Rng)>> {
        let mut names = self
            .desc
            .go_to
            .iter()
            .chain(self.desc.orders.iter().flat_map(|order| order.go_to.iter().chain(order.tour.iter().flatten())));
        let first = names.next().and_then(|name| self.sources.desc.destinations.get(name)?.fixed());
        // A mistake in it is reported when it is added for good.
        if let Some(id) = first.and_then(|destination| scene.add_destination(destination).ok()) {
            let places =
                start::within(zone, count, self.desc, level, self.seed, |spot| scene.can_reach(spot, id) == Ok(true));
            scene.remove_destination(id)?;
            if places.is_ok() {
                return places;
            }
        }
        start::within(zone, count, self.desc, level, self.seed, |_| true)
    }

    pub fn spawn(&self, stage: &mut Stage) -> Result<Spawned<'a>> {
        let desc = self.desc;
        let count = self.count(&stage.scene)?;
        let mut groups = desc.models.iter().map(|name| self.add_group(stage, name)).collect::<Result<Vec<_>>>()?;
        let fountains = self.fountains();
        let size_m = groups.iter().map(|group| group.member.size_m).fold(Vec3::ZERO, Vec3::max);
        let layout = Layout { desc, count, size_m, fountains: &fountains, seed: self.seed };

        let mut spawns = vec![Vec::new(); groups.len()];
        let mut area = Area { low: desc.position.xz(), high: desc.position.xz(), fountains: fountains.clone() };
        let places: Box<dyn Iterator<Item = _>> = match (&self.rows, desc.within.zip(stage.scene.level().cloned())) {
            (Some(rows), _) => {
                Box::new(start::of_rows(&rows[..count], desc, &stage.scene, self.seed).at(&["places"])?.into_iter())
            }
            (None, Some((zone, level))) => {
                Box::new(self.places_within(&zone, count, &level, &mut stage.scene).at(&["within"])?.into_iter())
            }
            (None, None) => Box::new(layout.places().at(&["formation"])?),
        };
        let mut positions_in_groups = Vec::new();
        for (number, (mut place, mut rng)) in places.enumerate() {
            if self.rows.is_none() && desc.within.is_none() {
                place.position = start::above_terrain(place.position, &stage.scene);
            }
            // The first few characters take the models in turn, so that every model shows in a small crowd.
            let group = if number < groups.len() { number } else { (rng.unit() * groups.len() as f32) as usize };
            positions_in_groups.push((group, spawns[group].len()));
            let has_own_facing = self.rows.as_ref().is_some_and(|rows| rows[number].facing_rad.is_some());
            spawns[group].push(groups[group].member.spawn(place, has_own_facing, desc, &mut rng));
            area.low = area.low.min(place.position.xz());
            area.high = area.high.max(place.position.xz());
        }
        for (group, spawns) in groups.iter_mut().zip(spawns) {
            group.characters = spawn(&mut stage.scene, group.model, spawns)?;
            group.member.scale_lights(&mut stage.scene, &group.characters)?;
            if desc.vary && group.member.model.wardrobe().is_none() {
                tints::vary(&mut stage.scene, group.member.model, &group.characters, self.seed)?;
            }
        }
        let whole_m = size_m + (area.high - area.low).extend(0.0).xzy();
        let is_showcase = desc.formation == Formation::Showcase {};
        let showcase = is_showcase.then(|| showcase::frame(whole_m, desc.position, self.sources.target.aspect));
        // The area reaches half a place's width past the outermost columns.
        area.low.x -= layout.default_spacing_m() / 2.0;
        area.high.x += layout.default_spacing_m() / 2.0;
        let speed_of = |number: usize| self.rows.as_ref().and_then(|rows| rows[number].speed_m_s);
        let members = positions_in_groups
            .iter()
            .enumerate()
            .map(|(number, &(group, index))| (groups[group].characters[index], speed_of(number)));
        Ok(Spawned { members: members.collect(), groups, area, showcase })
    }

    fn locomotion_of(&self, member: &CrowdModel) -> Result<Option<Locomotion>> {
        match &self.graph {
            Some(graph) => Ok(Some(Locomotion::given(member, graph, self.may_walk()).at(&["graph"])?)),
            None if member.has_chosen_clips || !self.may_walk() => Ok(None),
            None => Locomotion::guess(member),
        }
    }

    /// Makes the characters a group of the level, and starts their graphs.
    pub fn enlist(&self, scene: &mut Scene, spawned: Spawned) -> Result<GroupId> {
        let recruits = |Group { member, model, characters }| {
            let (locomotion, ik) = (self.locomotion_of(&member)?, goals::of(member.model, self.desc)?);
            Ok(Recruits { model, scale: member.scale, locomotion, ik, characters })
        };
        let recruits = spawned.groups.into_iter().map(recruits).collect::<Result<Vec<_>>>()?;
        // A source's characters come later, so their graph is checked here, and not by the first blow.
        let fights = self.desc.team.is_some() && !self.sources.desc.weapons.is_empty();
        for locomotion in recruits.iter().filter(|_| fights).filter_map(|recruits| recruits.locomotion.as_ref()) {
            let graph = &locomotion.graph(StartState::Waiting).graph;
            if WeaponDesc::NEEDED_PARAMETERS.iter().any(|name| graph.parameter(name).is_err()) {
                return Err(anyhow!(WeaponDesc::GRAPH_ADVICE)).at(&["graph"]);
            }
        }
        enlist(scene, self.desc, &recruits, &spawned.members, &mut Rng::stream(self.seed, 3))
    }

    /// Makes bodies of the characters, or starts their graphs. Returns their controller if they wander.
    pub fn animate(&self, stage: &mut Stage, spawned: Spawned) -> Result<Option<Wander>> {
        if let Some(name) = &self.desc.body {
            let body = *find(&self.sources.desc.bodies, "body", name).at(&["body"])?;
            for &character in spawned.groups.iter().flat_map(|group| &group.characters) {
                stage.scene.add_body(character, body).at_top(&["bodies", name])?;
            }
        }
        let mut animated = Vec::new();
        for Group { member, characters, .. } in spawned.groups {
            if let Some(locomotion) = self.locomotion_of(&member)? {
                animated.push(AnimatedGroup { locomotion, characters });
            }
        }
        if !self.desc.laps_m_s.is_empty() {
            let laps = Laps::start(&mut stage.scene, self.desc, &animated, &mut Rng::stream(self.seed, 7))?;
            stage.controllers.push(Box::new(laps));
            return Ok(None);
        }
        let mut wander = Wander::new(spawned.area, Rng::stream(self.seed, 1));
        match wander.start(&mut stage.scene, &animated) {
            Err(error @ SceneError::NoRoomToAnimate { .. }) => stage.lack_of_room = Some(error),
            other => other?,
        }
        Ok(wander.has_walkers().then_some(wander))
    }
}
