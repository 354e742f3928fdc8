//! Starts animation graphs on characters, and sets and reads their parameters.

use throng_shaders::layout::{GRAPH_ROOT_MOTION, GraphValue};

use super::actors::SharedTables;
use super::error::{HandleKind, NameKind, Refusal, SceneError, require};
use super::graph_states::GraphStates;
use super::playback::start_playback;
use super::{CharacterId, Scene};
use crate::animation::graph::tables::Kind;
use crate::animation::graph::{Graph, ParameterId};

/// How a call says which parameter it means.
///
/// The public calls come in pairs and are not generic over this, since a generic argument would not coerce from the many
/// types that dereference to a `str`.
#[derive(Clone, Copy)]
enum ParameterKey<'a> {
    Name(&'a str),
    Id(ParameterId),
}

/// Whether a parameter of this `kind` suits a call that `needs` another.
pub(super) fn suits(kind: Kind, needs: NameKind) -> bool {
    match kind {
        Kind::Float | Kind::Speed | Kind::Turn | Kind::EnemyDistance | Kind::EnemyBearing | Kind::Density => {
            matches!(needs, NameKind::Parameter | NameKind::Float)
        }
        Kind::Bool | Kind::Arrived | Kind::Blocked => matches!(needs, NameKind::Parameter | NameKind::BoolOrTrigger),
        Kind::Trigger => matches!(needs, NameKind::Parameter | NameKind::BoolOrTrigger | NameKind::Trigger),
    }
}

/// Where the input of a value is, when the array of values is read as floats.
fn input_among_floats(value_index: usize) -> u32 {
    ((value_index * size_of::<GraphValue>() + std::mem::offset_of!(GraphValue, input_value)) / size_of::<f32>()) as u32
}

#[cold]
fn unknown_parameter(graph: &Graph, needs: NameKind, name: &str) -> SceneError {
    let suitable = graph.0.inputs.iter().filter(|input| suits(input.kind, needs));
    let known = suitable.map(|input| input.name.clone()).collect();
    SceneError::UnknownName { kind: needs, name: name.to_owned(), known }
}

impl Scene {
    /// Runs a graph from its first states, in place of whatever was playing, until [`play`](Self::play) or
    /// [`stop`](Self::stop). States that loop start at `phase`, from 0 to 1.
    pub fn start_graph(&mut self, character: CharacterId, graph: &Graph, phase: f32) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        require(phase.is_finite(), "phase", "finite", phase)?;
        let has_root_motion = graph.0.flags & GRAPH_ROOT_MOTION != 0;
        let (playback, control) = start_playback(self.model_at(slot), None, self.clock_ns)?;

        let own_bytes = GraphStates::bytes_for(graph) + if has_root_motion { self.agent_bytes() } else { 0 };
        let pack = |scene: &mut Self, base| graph.0.words(base, scene.readback.intern_names(&graph.0.names));
        let tables_offset = self.share_tables(slot, SharedTables::Graph(graph.clone()), own_bytes, pack)?;
        let machine = self.actors.graph_states.start(graph, phase, self.characters.seeds[slot]);
        self.edit_actor(slot, |actor| {
            actor.graph = tables_offset;
            actor.machine = machine;
            actor.fades = 0;
        });
        self.actors.has_graphs = true;
        self.characters.playbacks.set(slot, playback);
        self.characters.controls[slot] = control;
        if has_root_motion && self.actors.attachments.of(slot).is_none() {
            self.ensure_agent(slot);
        }
        Ok(())
    }

    /// The graph that the character runs, if it runs one.
    pub fn graph(&self, character: CharacterId) -> Result<Option<&Graph>, SceneError> {
        let slot = self.characters.slot(character)?;
        Ok(self.actors.graph_at(self.actor(slot).graph))
    }

    /// Sets a float of the character's graph, from -1e6 to 1e6. Like every input, it counts from the next tick.
    pub fn set_float(&mut self, character: CharacterId, name: &str, value: f32) -> Result<(), SceneError> {
        self.write_parameter(character, NameKind::Float, ParameterKey::Name(name), value)
    }

    /// As [`set_float`](Self::set_float), without looking up a name.
    pub fn set_float_by_id(&mut self, character: CharacterId, id: ParameterId, value: f32) -> Result<(), SceneError> {
        self.write_parameter(character, NameKind::Float, ParameterKey::Id(id), value)
    }

    /// Sets a bool of the character's graph. False also withdraws a trigger that no transition has used.
    pub fn set_bool(&mut self, character: CharacterId, name: &str, value: bool) -> Result<(), SceneError> {
        self.write_parameter(character, NameKind::BoolOrTrigger, ParameterKey::Name(name), value.into())
    }

    /// As [`set_bool`](Self::set_bool), without looking up a name.
    pub fn set_bool_by_id(&mut self, character: CharacterId, id: ParameterId, value: bool) -> Result<(), SceneError> {
        self.write_parameter(character, NameKind::BoolOrTrigger, ParameterKey::Id(id), value.into())
    }

    /// Sets a trigger of the character's graph, until a transition uses it.
    pub fn trigger(&mut self, character: CharacterId, name: &str) -> Result<(), SceneError> {
        self.write_parameter(character, NameKind::Trigger, ParameterKey::Name(name), 1.0)
    }

    /// As [`trigger`](Self::trigger), without looking up a name.
    pub fn trigger_by_id(&mut self, character: CharacterId, id: ParameterId) -> Result<(), SceneError> {
        self.write_parameter(character, NameKind::Trigger, ParameterKey::Id(id), 1.0)
    }

    /// A float of the character's graph as the host last set it, or else its initial value. What the device makes of it by
    /// smoothing, by steering or in an application's shader does not show here.
    pub fn float(&self, character: CharacterId, name: &str) -> Result<f32, SceneError> {
        self.read_parameter(character, NameKind::Float, ParameterKey::Name(name))
    }

    /// As [`float`](Self::float), without looking up a name.
    pub fn float_by_id(&self, character: CharacterId, id: ParameterId) -> Result<f32, SceneError> {
        self.read_parameter(character, NameKind::Float, ParameterKey::Id(id))
    }

    /// A bool or a trigger of the character's graph as the host last set it, or else its initial value. A trigger reads true
    /// even after a transition on the device has used it.
    pub fn bool(&self, character: CharacterId, name: &str) -> Result<bool, SceneError> {
        Ok(self.read_parameter(character, NameKind::BoolOrTrigger, ParameterKey::Name(name))? != 0.0)
    }

    /// As [`bool`](Self::bool), without looking up a name.
    pub fn bool_by_id(&self, character: CharacterId, id: ParameterId) -> Result<bool, SceneError> {
        Ok(self.read_parameter(character, NameKind::BoolOrTrigger, ParameterKey::Id(id))? != 0.0)
    }

    /// The index of any parameter of the character's graph among the floats of the
    /// [buffer](crate::embed::CharacterBuffers::parameters) that an application's shaders write. It holds until the character
    /// starts or stops a graph.
    pub fn parameter_index(&self, character: CharacterId, name: &str) -> Result<u32, SceneError> {
        self.value_index(character, NameKind::Parameter, ParameterKey::Name(name)).map(input_among_floats)
    }

    /// As [`parameter_index`](Self::parameter_index), without looking up a name.
    pub fn parameter_index_by_id(&self, character: CharacterId, id: ParameterId) -> Result<u32, SceneError> {
        self.value_index(character, NameKind::Parameter, ParameterKey::Id(id)).map(input_among_floats)
    }

    pub(super) fn has_root_motion(&self, slot: usize) -> bool {
        self.actors.graph_at(self.actor(slot).graph).is_some_and(|graph| graph.0.flags & GRAPH_ROOT_MOTION != 0)
    }

    /// The character's graph, and the index of the first layer of its state machine.
    pub(crate) fn machine_of(&self, character: CharacterId) -> Result<(&Graph, usize), SceneError> {
        let actor = self.actor(self.characters.slot(character)?);
        let graph = self.actors.graph_at(actor.graph).ok_or(Refusal::NoGraph)?;
        Ok((graph, actor.machine as usize))
    }

    fn write_parameter(
        &mut self,
        character: CharacterId,
        needs: NameKind,
        key: ParameterKey,
        value: f32,
    ) -> Result<(), SceneError> {
        require(value.abs() <= 1e6, "a parameter", "from -1e6 to 1e6", value)?;
        let index = self.value_index(character, needs, key)?;
        self.actors.graph_states.set_input(index, value);
        Ok(())
    }

    fn read_parameter(&self, character: CharacterId, needs: NameKind, key: ParameterKey) -> Result<f32, SceneError> {
        Ok(self.actors.graph_states.input(self.value_index(character, needs, key)?))
    }

    /// The index of the character's value of a parameter, among those of all characters.
    fn value_index(&self, character: CharacterId, needs: NameKind, key: ParameterKey) -> Result<usize, SceneError> {
        let (graph, machine) = self.machine_of(character)?;
        let inputs = &graph.0.inputs;
        let index = match key {
            ParameterKey::Name(name) => {
                let found = inputs.iter().position(|input| input.name == name);
                found.ok_or_else(|| unknown_parameter(graph, needs, name))?
            }
            ParameterKey::Id(id) => {
                graph.index_of(id).ok_or(SceneError::StaleHandle { kind: HandleKind::Parameter })?
            }
        };
        if !suits(inputs[index].kind, needs) {
            return Err(unknown_parameter(graph, needs, &inputs[index].name));
        }
        Ok(self.actors.graph_states.value_index(machine as u32, index))
    }
}
