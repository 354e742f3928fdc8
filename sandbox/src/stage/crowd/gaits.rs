//! Makes the crowd's graph from whatever clips a model has.

use anyhow::Result;
use throng::curve::Easing;
use throng::glam::{Vec3, Vec3Swizzles};
use throng::graph::{Alternative, Graph, GraphDesc, Layer, Parameter, ParameterId, State, Transition};
use throng::model::ClipId;
use throng::{CharacterId, Model};

use super::model::{CrowdModel, all_clips, clip_about, variants_of};

/// The parameters that the crowd feeds, in a user's graph too.
const SPEED: &str = "speed";
const WAVE: &str = "wave";

const MOVING_STATE: &str = "move";
/// A clip that is measured outside this range, at human size, is no gait.
const GAITS_M_S: std::ops::Range<f32> = 0.2..12.0;
/// A character turns about its origin, which must be this near to its feet.
const FARTHEST_ORIGIN_M: f32 = 0.6;

/// What a character is doing in the first frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartState {
    Moving,
    Waiting,
    Waving,
}

/// Natural speeds, in model units a second.
#[derive(Clone, Copy)]
pub struct Paces {
    pub walk: f32,
    /// The same as `walk` if the model has no run.
    pub run: f32,
}

/// A graph, with the ids of those of the crowd's parameters that it has.
#[derive(Clone)]
pub struct CrowdGraph {
    pub graph: Graph,
    pub speed: Option<ParameterId>,
    pub wave: Option<ParameterId>,
}

impl CrowdGraph {
    fn new(model: &Model, desc: &GraphDesc) -> Result<Self> {
        let graph = Graph::new(model, desc)?;
        Ok(Self { speed: graph.parameter(SPEED).ok(), wave: graph.parameter(WAVE).ok(), graph })
    }
}

/// The characters of one model that run a graph.
pub struct AnimatedGroup {
    pub locomotion: Locomotion,
    pub characters: Vec<CharacterId>,
}

/// The graph of one model, and what its characters can do with it.
pub struct Locomotion {
    /// One for each `StartState`, since a graph always starts in its first state.
    graphs: [CrowdGraph; 3],
    /// `None` if the model has no walk.
    pub paces: Option<Paces>,
    /// The natural speed of each alternative to its walk.
    other_walks: Vec<f32>,
    /// Whether the graph has a state for standing still.
    pub can_wait: bool,
    /// The room that a character keeps from others.
    pub radius_m: f32,
}

/// Whether the lowest point of the skin mostly slides towards -Z, as it must for a character that is steered along +Z.
fn walks_forward(model: &Model, clip: ClipId) -> bool {
    const SAMPLES: u8 = 12;
    let skin = |phase: f32| -> Vec<Vec3> {
        let pose = model.pose(clip, phase * model.clips()[clip.index()].duration_s());
        pose.into_iter().flat_map(|pose| pose.parts).flat_map(|part| part.positions).collect()
    };
    let slides_back = |sample: &u8| {
        let phase = f32::from(*sample) / f32::from(SAMPLES);
        let lowest = skin(phase).into_iter().zip(skin(phase + 0.02)).min_by(|a, b| a.0.y.total_cmp(&b.0.y));
        lowest.is_some_and(|(from, to)| from.z - to.z > (from.x - to.x).abs())
    };
    2 * (0..SAMPLES).filter(slides_back).count() > SAMPLES.into()
}

/// Those `among` a model's clips that may be its gaits, from the slowest. Without a walk, a lone clip may be one, and so may
/// a run that was asked for.
pub fn gait_candidates(member: &CrowdModel, among: &[ClipId]) -> Vec<ClipId> {
    let about = |word: &str| clip_about(member.model, among, word);
    let faster = ["jog", "run", "sprint"].into_iter().filter_map(about);
    match about("walk").or((among.len() == 1).then(|| among[0])) {
        Some(walk) => [walk].into_iter().chain(faster).collect(),
        None => faster.filter(|clip| member.added_clips.contains(clip)).collect(),
    }
}

/// The clips that a crowd chooses its gaits from: those that were added to the model, if any were.
pub fn preferred_clips(member: &CrowdModel) -> Vec<ClipId> {
    if member.added_clips.is_empty() { all_clips(member.model) } else { member.added_clips.clone() }
}

/// A clip's name and speed, if that can be a gait's.
fn measured<'a>(member: &CrowdModel<'a>, clip: ClipId) -> Option<(&'a str, f32)> {
    let speed = member.model.ground_speed(clip).filter(|speed| GAITS_M_S.contains(&(speed * member.scale)))?;
    Some((member.model.clips()[clip.index()].name.as_str(), speed))
}

/// The clips to travel by with their speeds, from the walk to the fastest. Empty if there is no walk to steer by.
pub fn gaits<'a>(member: &CrowdModel<'a>, among: &[ClipId]) -> Vec<(&'a str, f32)> {
    let model = member.model;
    let candidates = gait_candidates(member, among);
    let measure = |clip: &ClipId| measured(member, *clip);
    let is_centred = member.foot.xz().length() * member.scale < FARTHEST_ORIGIN_M;
    let walk = candidates.first().filter(|&&walk| is_centred && walks_forward(model, walk));
    let mut gaits = Vec::from_iter(walk.and_then(measure));
    for gait in candidates.iter().skip(1).filter_map(measure) {
        if gaits.last().is_some_and(|&(_, slower)| gait.1 > 1.2 * slower) {
            gaits.push(gait);
        }
    }
    gaits
}

fn radius_m(member: &CrowdModel) -> f32 {
    (0.33 * member.size_m.xz().max_element()).max(0.28)
}

fn paces(gaits: &[(&str, f32)]) -> Option<Paces> {
    gaits.first().map(|&(_, walk)| Paces { walk, run: gaits.get(1).map_or(walk, |run| run.1) })
}

/// The clips of a crowd's graph.
struct GraphClips<'a> {
    gaits: Vec<(&'a str, f32)>,
    /// What some characters play in place of the first gait.
    other_walks: Vec<(&'a str, f32)>,
    /// The first is the usual one.
    idles: Vec<&'a str>,
    wave: Option<&'a str>,
}

/// The graph for these clips. One layer and two parameters keep a character's state small.
fn describe(GraphClips { gaits, other_walks, idles, wave }: &GraphClips, start: StartState) -> GraphDesc {
    let change = |from: &str, to: &str| Transition::new(from, to).fade(0.25, Easing::QuadInOut);
    let going = format!("{SPEED} > {}", 0.15 * gaits[0].1);
    let stopped = format!("{SPEED} < {}", 0.08 * gaits[0].1);
    let with_walk = |walk| Alternative::blend_1d([walk].into_iter().chain(gaits[1..].iter().copied()));
    let moving = State::blend_1d(MOVING_STATE, SPEED, gaits.iter().copied()).paced_by(SPEED);
    let mut states = vec![other_walks.iter().copied().map(with_walk).fold(moving, State::or)];
    let mut transitions = Vec::new();
    if let Some((&idle, others)) = idles.split_first() {
        states.push(others.iter().copied().map(Alternative::clip).fold(State::clip("idle", idle), State::or));
        transitions
            .extend([Transition::from_any(MOVING_STATE).when(going), change(MOVING_STATE, "idle").when(stopped)]);
        if let Some(wave) = *wave {
            // It loops, so that the characters that open with it do so at their own phases.
            states.push(State::clip("wave", wave));
            transitions.extend([change("idle", "wave").when(WAVE), change("wave", "idle").at_exit(0.95)]);
        }
    }
    let first = (start as usize).min(states.len() - 1);
    states.swap(0, first);
    let body = states.into_iter().fold(Layer::new("body"), Layer::state);
    let body = transitions.into_iter().fold(body, Layer::transition);
    let parameters = GraphDesc::new().parameter(Parameter::speed(SPEED)).parameter(Parameter::trigger(WAVE));
    parameters.layer(body).without_state_events()
}

impl Locomotion {
    /// Makes a graph from the names of the clips. `None` if the model has no walk to steer by.
    pub fn guess(member: &CrowdModel) -> Result<Option<Self>> {
        let model = member.model;
        let gaits = gaits(member, &preferred_clips(member));
        let Some(paces) = paces(&gaits) else { return Ok(None) };
        let named = |words: &[&str]| {
            let found = |among: &[ClipId]| words.iter().find_map(|word| clip_about(model, among, word));
            found(&member.added_clips)
                .or_else(|| found(&all_clips(model)))
                .map(|clip| model.clips()[clip.index()].name.as_str())
        };
        let idle = named(&["idle"]);
        let wave = named(&["wave", "cheer", "dance"]);
        let variants = |name: &str| variants_of(model, &preferred_clips(member), name).into_iter();
        let is_walk = |&(_, speed): &(&str, f32)| gaits.get(1).is_none_or(|&(_, faster)| faster > 1.2 * speed);
        let other_walks = variants(gaits[0].0).filter(|&clip| walks_forward(model, clip));
        let other_walks = other_walks.filter_map(|clip| measured(member, clip)).filter(is_walk).collect();
        let other_idles = idle.into_iter().flat_map(variants).map(|clip| model.clips()[clip.index()].name.as_str());
        let clips = GraphClips { other_walks, idles: idle.into_iter().chain(other_idles).collect(), wave, gaits };
        let graph = |start| CrowdGraph::new(model, &describe(&clips, start));
        let graphs = [graph(StartState::Moving)?, graph(StartState::Waiting)?, graph(StartState::Waving)?];
        let other_walks = clips.other_walks.iter().map(|&(_, speed)| speed).collect();
        Ok(Some(Self { graphs, paces: Some(paces), other_walks, can_wait: idle.is_some(), radius_m: radius_m(member) }))
    }

    /// Uses the graph that the user gave.
    pub fn given(member: &CrowdModel, desc: &GraphDesc, may_walk: bool) -> Result<Self> {
        let graph = CrowdGraph::new(member.model, &desc.clone().without_state_events())?;
        let pace_of = |among: &[ClipId]| paces(&gaits(member, among));
        Ok(Self {
            graphs: std::array::from_fn(|_| graph.clone()),
            paces: pace_of(&member.added_clips).or_else(|| pace_of(&all_clips(member.model))).filter(|_| may_walk),
            other_walks: Vec::new(),
            can_wait: true,
            radius_m: radius_m(member),
        })
    }

    /// The natural speeds of a character that has this seed, and starts so.
    pub fn paces_of(&self, seed: u32, start: StartState) -> Option<Paces> {
        let alternative =
            self.graph(start).graph.alternative(MOVING_STATE, seed).and_then(|number| number.checked_sub(1));
        let walk = alternative.and_then(|index| self.other_walks.get(index));
        self.paces.map(|paces| Paces { walk: walk.copied().unwrap_or(paces.walk), ..paces })
    }

    pub fn graph(&self, start: StartState) -> &CrowdGraph {
        &self.graphs[start as usize]
    }
}

#[cfg(test)]
mod tests {
    use throng::glam::Quat;
    use throng::model::Track;

    use super::*;
    use crate::desc::{CrowdDesc, ModelDesc, PERSON};
    use crate::library::{Library, Loaded};
    use crate::stage::crowd::model::Travel;

    fn member(loaded: &Loaded) -> CrowdModel<'_> {
        CrowdModel::new("", loaded, Travel::InClips, &ModelDesc::of(PERSON), &CrowdDesc::default()).unwrap()
    }

    #[test]
    fn gaits_are_found_at_the_speeds_that_they_were_made_for() {
        let loaded = Library::default().model(&ModelDesc::of(PERSON)).unwrap();
        let (names, speeds): (Vec<_>, Vec<_>) = gaits(&member(&loaded), &all_clips(loaded.model())).into_iter().unzip();
        assert_eq!(names, ["Walk", "Run", "Sprint"]);
        assert!(Vec3::from_slice(&speeds).abs_diff_eq(Vec3::new(1.3, 3.2, 6.0), 0.15), "{speeds:?}");
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn a_recorded_walk_that_travels_is_a_gait_once_it_has_root_motion() {
        let walk = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/bvh/cmu_walk.bvh");
        let desc = ModelDesc { clips: vec![walk], ..ModelDesc::of(PERSON) };
        let loaded = Library::default().model(&desc).unwrap();
        let member = CrowdModel::new("", &loaded, Travel::AsRootMotion, &desc, &CrowdDesc::default()).unwrap();
        let found = gaits(&member, &preferred_clips(&member));
        assert!(matches!(found[..], [("cmu_walk", 0.9..1.6)]), "{found:?}");
    }

    #[test]
    fn a_walk_that_faces_another_way_is_not_steered() {
        let model = crate::library::built_in::person().unwrap();
        let mut clip = model.clips()[model.clip("Walk").unwrap().index()].clone();
        let hips = model.joint("Hips").unwrap();
        for track in &mut clip.tracks {
            if let Track::Rotation(joint, keys) = track
                && *joint == hips
            {
                keys.values.iter_mut().for_each(|key| *key = Quat::from_rotation_y(3.0) * *key);
            }
        }
        let (turned, clip) = model.with_clip(clip).unwrap();
        assert!(!walks_forward(&turned, clip));
    }
}
