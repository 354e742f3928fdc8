//! Puts a description's crowds on a stage.

mod carry;
mod errands;
mod floor;
mod formation;
mod gaits;
mod laps;
mod role;
mod showcase;
mod square;

use anyhow::{Result, bail};
use errands::Errands;
use formation::Ground;
use gaits::{Repertoire, gait_candidates, gaits, preferred_clips};
use laps::Laps;
use role::{Role, Travel};
use square::Square;
use throng::glam::{Vec2, Vec3, Vec3Swizzles};
use throng::graph::GraphDesc;
use throng::text::quoted;
use throng::{CharacterId, DeviceKind, ModelId, PreparedModel, Scene, SceneError};

use super::build::Sources;
use super::{Orbit, Stage, spawn, time_of, wardrobe};
use crate::desc::{At, CrowdDesc, Formation, ModelDesc, find, require};
use crate::dice::Dice;
use crate::library::Loaded;

/// An emitter that stands lower than this is a fountain, which crowds keep clear of.
const FOUNTAIN_HEIGHT_M: f32 = 2.0;

/// Around all crowds, in x and z.
#[derive(Default)]
pub(super) struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
    /// The camera that frames a showcase.
    pub showcase: Option<Orbit>,
}

/// One model's part in a crowd.
struct Cast<'a> {
    role: Role<'a>,
    model: ModelId,
    characters: Vec<CharacterId>,
}

/// One crowd on its way to the stage.
#[derive(Clone, Copy)]
struct Crowd<'a> {
    sources: &'a Sources<'a>,
    desc: &'a CrowdDesc,
    seed: u64,
}

pub(super) fn add_all(stage: &mut Stage, sources: &Sources) -> Result<Bounds> {
    let (mut bounds, mut errands, mut all) = (None::<Bounds>, Vec::new(), Vec::new());
    for (name, desc) in &sources.desc.crowds {
        // By name, so that adding a crowd changes no other.
        let seed =
            name.bytes().fold(u64::from(sources.desc.seed), |seed, byte| seed.wrapping_mul(131) ^ u64::from(byte));
        let crowd = Crowd { sources, desc, seed };
        let (casts, square, showcase) = crowd.spawn(stage).at(&["crowds", name])?;
        stage.counts.insert(name.clone(), casts.iter().map(|cast| cast.characters.len()).sum());
        let Bounds { low, high, showcase: first } =
            bounds.unwrap_or(Bounds { low: square.low, high: square.high, showcase });
        bounds = Some(Bounds { low: low.min(square.low), high: high.max(square.high), showcase: first.or(showcase) });
        carry::equip(stage, &crowd, &casts).at(&["crowds", name])?;
        all.push((name, crowd, casts, square));
    }
    // Last, since these take what room is left.
    for (name, crowd, casts, square) in all {
        errands.extend(crowd.animate(stage, casts, square).at(&["crowds", name])?);
    }
    // One tick brings them up to speed, so that the first frame already shows them under way.
    if !errands.is_empty() {
        stage.scene.advance(time_of(1));
    }
    for errands in errands {
        errands.settle(&mut stage.scene)?;
        stage.directors.push(Box::new(errands));
    }
    Ok(bounds.unwrap_or_default())
}

/// A model is in the scene once, however many use it.
fn model_id(stage: &mut Stage, sources: &Sources, name: &str) -> Result<ModelId> {
    add_once(stage, name, &find_model(sources, name)?.1.prepared)
}

fn add_once(stage: &mut Stage, name: &str, prepared: &PreparedModel) -> Result<ModelId> {
    if !stage.models.contains_key(name) {
        let id = stage.scene.add_model(prepared)?;
        stage.models.insert(name.to_owned(), id);
    }
    Ok(stage.models[name])
}

fn find_model<'a>(sources: &'a Sources, name: &str) -> Result<&'a (&'a ModelDesc, Loaded)> {
    if !sources.models.contains_key(name) && name.contains(['.', ':']) {
        bail!("{} is no model's name; make it the `file` of a table [models.NAME], and name that", quoted(name));
    }
    find(&sources.models, "model", name)
}

impl<'a> Crowd<'a> {
    fn count(&self, scene: &Scene) -> Result<usize> {
        let count = self.desc.count.unwrap_or(match self.sources.venue.device {
            DeviceKind::Discrete => 100_000,
            DeviceKind::Software => 2_000,
            _ => 20_000,
        });
        let (wanted, limit) = (count.saturating_add(scene.character_count()), scene.character_limit());
        if wanted > limit { Err(SceneError::Full { wanted, limit }).at(&["count"]) } else { Ok(count) }
    }

    fn check(&self) -> Result<()> {
        let CrowdDesc { clips, graph, laps_m_s, body, position, facing_rad, tint, .. } = self.desc;
        if !clips.is_empty() && (graph.is_some() || !laps_m_s.is_empty()) {
            bail!("a crowd with `clips` stays on the spot, so it takes neither `graph` nor `laps_m_s`");
        }
        if body.is_some() && !laps_m_s.is_empty() {
            bail!("a crowd of bodies cannot be steered, so it takes no `laps_m_s`");
        }
        require(position.abs().cmple(Vec3::splat(1e7)).all(), "position", "finite, within 1e7", position.to_array())?;
        facing_rad.iter().try_for_each(|facing| require(facing.is_finite(), "facing_rad", "finite", facing))?;
        tint.iter()
            .try_for_each(|it| require(it.clamp(Vec3::ZERO, Vec3::ONE) == *it, "tint", "from 0 to 1", it.to_array()))?;
        require(laps_m_s.iter().all(|speed| speed.abs() <= 100.0), "laps_m_s", "from -100 to 100", laps_m_s)
    }

    fn graph(&self) -> Result<Option<GraphDesc>> {
        self.desc.graph.as_ref().map(|path| self.sources.library.graph(path)).transpose().at(&["graph"])
    }

    fn may_walk(&self) -> bool {
        self.desc.body.is_none() && self.desc.formation != Formation::Showcase {}
    }

    /// A model takes part with root motion if its graph asks for that, or if it is to wander by a walk that travels.
    fn cast(&self, stage: &mut Stage, name: &str, graph: Option<&GraphDesc>) -> Result<Cast<'a>> {
        let (own, loaded) = find_model(self.sources, name).at(&["models"])?;
        let role_with = |travel| Role::new(name, loaded, travel, own, self.desc);
        let needs_root_motion = graph.is_some_and(GraphDesc::has_root_motion);
        let mut role = role_with(if needs_root_motion { Travel::AsRootMotion } else { Travel::InClips })?;
        if graph.is_none() && self.may_walk() && !role.has_chosen_clips {
            let among = preferred_clips(&role);
            if gait_candidates(&role, &among).into_iter().any(|clip| role.model.travels(clip)) {
                role =
                    Some(role_with(Travel::AsRootMotion)?).filter(|it| !gaits(it, &among).is_empty()).unwrap_or(role);
            }
        }
        let model = match role.travel {
            Travel::InClips => add_once(stage, name, &loaded.prepared),
            Travel::AsRootMotion => add_once(stage, &format!("{name} with root motion"), loaded.rooted_and_prepared()?),
        };
        Ok(Cast { role, model: model.at(&["models"])?, characters: Vec::new() })
    }

    fn spawn(&self, stage: &mut Stage) -> Result<(Vec<Cast<'a>>, Square, Option<Orbit>)> {
        let (Self { sources, desc, seed }, count) = (*self, self.check().and(self.count(&stage.scene))?);
        let graph = self.graph()?;
        let cast = |name: &String| self.cast(stage, name, graph.as_ref());
        let mut casts = desc.models.iter().map(cast).collect::<Result<Vec<_>>>()?;
        let low = |(_, it): &(_, &throng::effect::Emitter)| it.position.y < FOUNTAIN_HEIGHT_M;
        let fountains: Vec<_> = sources.desc.standing_emitters().filter(low).map(|(_, it)| it.position.xz()).collect();
        let size_m = casts.iter().map(|cast| cast.role.size_m).fold(Vec3::ZERO, Vec3::max);
        let ground = Ground { desc, count, size_m, fountains: &fountains, seed };

        let (mut spawns, middle) = (vec![Vec::new(); casts.len()], desc.position.xz());
        let mut square = Square { low: middle, high: middle, fountains: fountains.clone() };
        for (number, (place, mut dice)) in ground.places().at(&["formation"])?.enumerate() {
            // The first few take turns, so that every model shows in a small crowd.
            let at = if number < casts.len() { number } else { (dice.roll() * casts.len() as f32) as usize };
            spawns[at].push(casts[at].role.spawn(place, desc, &mut dice));
            (square.low, square.high) = (square.low.min(place.position.xz()), square.high.max(place.position.xz()));
        }
        for (cast, spawns) in casts.iter_mut().zip(spawns) {
            cast.characters = spawn(&mut stage.scene, cast.model, spawns)?;
            cast.role.dress(&mut stage.scene, &cast.characters)?;
            if desc.vary {
                wardrobe::vary(&mut stage.scene, cast.role.model, &cast.characters, seed)?;
            }
        }
        let whole_m = size_m + (square.high - square.low).extend(0.0).xzy();
        let framed = || showcase::frame(whole_m, desc.position, sources.venue.aspect);
        let showcase = (desc.formation == Formation::Showcase {}).then(framed);
        // Half a place's width beside the outermost.
        (square.low.x, square.high.x) =
            (square.low.x - ground.usual_spacing_m() / 2.0, square.high.x + ground.usual_spacing_m() / 2.0);
        Ok((casts, square, showcase))
    }

    /// Makes bodies of them, or starts their graphs. Returns those that wander.
    fn animate(&self, stage: &mut Stage, casts: Vec<Cast>, square: Square) -> Result<Option<Errands>> {
        let Self { sources, desc, seed } = *self;
        if let Some(name) = &desc.body {
            let body = *find(&sources.desc.bodies, "body", name).at(&["body"])?;
            let mut all = casts.iter().flat_map(|cast| &cast.characters);
            all.try_for_each(|&character| stage.scene.add_body(character, body)).at_top(&["bodies", name])?;
        }
        let (graph, may_walk) = (self.graph()?, self.may_walk());
        let mut troupes = Vec::new();
        for Cast { role, characters, .. } in casts {
            let repertoire = match &graph {
                Some(graph) => Some(Repertoire::given(&role, graph, may_walk).at(&["graph"])?),
                None if role.has_chosen_clips || !may_walk => None,
                None => Repertoire::guess(&role)?,
            };
            troupes.extend(repertoire.map(|repertoire| (repertoire, characters)));
        }
        if !desc.laps_m_s.is_empty() {
            let laps = Laps::start(&mut stage.scene, desc, &troupes, &mut Dice::of(seed, 7))?;
            stage.directors.push(Box::new(laps));
            return Ok(None);
        }
        let (errands, lack_of_room) = Errands::start(&mut stage.scene, square, &troupes, Dice::of(seed, 1))?;
        stage.lack_of_room = lack_of_room.or(stage.lack_of_room.take());
        Ok(errands.has_walkers().then_some(errands))
    }
}
