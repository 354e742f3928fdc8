//! A scene's control of the characters that run graphs.

use throng_shaders::layout::{Agent, GRAPH_ROOT_MOTION};

use super::actors::Tables;
use super::error::{SceneError, require};
use super::{CharacterId, Scene, playing};
use crate::animation::graph::Graph;
use crate::animation::graph::tables::Kind;

impl Scene {
    /// Runs a graph from its first states, in place of whatever was playing, until [`play`](Self::play) or
    /// [`stop`](Self::stop). Those that loop start at `phase`, from 0 to 1.
    pub fn start_graph(&mut self, character: CharacterId, graph: &Graph, phase: f32) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        require(phase.is_finite(), "phase", "finite", phase)?;
        let (machine, moves) = (graph.0.first_machine(phase), graph.0.flags & GRAPH_ROOT_MOTION != 0);
        let (playback, control) = playing::begin(self.model_at(slot), None, self.clock_ns)?;
        let bytes = size_of_val(&machine[..]) + if moves { 2 * size_of::<Agent>() } else { 0 };
        let pack = |scene: &mut Self, base| graph.0.words(base, scene.readback.first_name(&graph.0.names));
        let at = self.share(slot, Tables::Graph(graph.clone()), bytes, pack)?;
        let machine = self.actors.arena.add(&machine);
        self.recast(slot, |actor| (actor.graph, actor.machine, actor.fades) = (at, machine, 0));
        self.actors.has_graphs = true;
        self.characters.playbacks.set(slot, playback);
        self.characters.controls[slot] = control;
        if moves && self.actors.attachments.of(slot).is_none() {
            self.agent(slot);
        }
        Ok(())
    }

    /// Sets a float of the character's graph, from -1e6 to 1e6. Like every input, it counts from the next tick.
    pub fn set_float(&mut self, character: CharacterId, name: &str, value: f32) -> Result<(), SceneError> {
        require(value.abs() <= 1e6, "a parameter", "from -1e6 to 1e6", value)?;
        self.set_parameter(character, ("float", &[Kind::Float, Kind::Speed, Kind::Turn]), name, value)
    }

    /// Sets a bool of the character's graph. False also withdraws a trigger that no transition has used.
    pub fn set_bool(&mut self, character: CharacterId, name: &str, value: bool) -> Result<(), SceneError> {
        self.set_parameter(character, ("bool or trigger", &[Kind::Bool, Kind::Trigger]), name, value.into())
    }

    /// Sets a trigger of the character's graph, until a transition uses it.
    pub fn trigger(&mut self, character: CharacterId, name: &str) -> Result<(), SceneError> {
        self.set_parameter(character, ("trigger", &[Kind::Trigger]), name, 1.0)
    }

    /// The index of any parameter of the character's graph among the floats of the
    /// [buffer](crate::embed::CharacterBuffers::parameters) that an application's shaders write. It holds until the character
    /// starts or stops a graph.
    pub fn parameter_index(&self, character: CharacterId, name: &str) -> Result<u32, SceneError> {
        let kinds = [Kind::Float, Kind::Speed, Kind::Turn, Kind::Bool, Kind::Trigger];
        self.find_parameter(character, ("parameter", &kinds), name).map(|at| at as u32)
    }

    pub(super) fn has_root_motion(&self, slot: usize) -> bool {
        let graph = self.actors.tables(self.actor(slot).graph);
        matches!(graph, Some(Tables::Graph(graph)) if graph.0.flags & GRAPH_ROOT_MOTION != 0)
    }

    /// The character's graph, and where its own words for that start.
    pub(crate) fn machine_of(&self, character: CharacterId) -> Result<(&Graph, usize), SceneError> {
        let actor = self.actor(self.characters.slot(character)?);
        match self.actors.tables(actor.graph) {
            Some(Tables::Graph(graph)) => Ok((graph, actor.machine as usize)),
            _ => Err(SceneError::Refused { reason: "this character runs no graph; call start_graph first" }),
        }
    }

    fn set_parameter(
        &mut self,
        character: CharacterId,
        kinds: (&'static str, &[Kind]),
        name: &str,
        value: f32,
    ) -> Result<(), SceneError> {
        self.find_parameter(character, kinds, name).map(|at| self.actors.arena.words.write(at, &[value]))
    }

    fn find_parameter(
        &self,
        character: CharacterId,
        (kind, kinds): (&'static str, &[Kind]),
        name: &str,
    ) -> Result<usize, SceneError> {
        let (Graph(graph), machine) = self.machine_of(character)?;
        let suitable = || graph.inputs.iter().enumerate().filter(|(_, input)| kinds.contains(&input.kind));
        let (index, _) = suitable().find(|(_, input)| input.name == name).ok_or_else(|| SceneError::UnknownName {
            kind,
            name: name.to_owned(),
            known: suitable().map(|(_, input)| input.name.clone()).collect(),
        })?;
        Ok(machine + graph.value_offset(index))
    }
}
