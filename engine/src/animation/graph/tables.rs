//! A checked graph, as the device reads it.

use std::sync::Arc;

use throng_shaders::layout::{
    GraphCell, GraphCondition, GraphHeader, GraphLayer, GraphLayerState, GraphMarker, GraphNode, GraphParameter,
    GraphState, GraphTrack, GraphTransition, GraphValue, NO_ENEMY_M, STATE_LOOPS,
};

use super::Parameter;
pub(crate) use super::desc::Kind;
use crate::Model;
use crate::block::Block;
use crate::model::hash;

pub(crate) struct Tables {
    /// Tells the ids of these parameters from those of every other graph.
    pub serial: u64,
    pub model: Model,
    pub flags: u32,
    pub inputs: Vec<Parameter>,
    /// The names of the states, and then those of the markers.
    pub names: Vec<Arc<str>>,
    /// How many of those are of states.
    pub named_states: usize,
    /// For each layer, a transition into its first state.
    pub entries: Vec<u32>,
    pub parameters: Vec<GraphParameter>,
    pub layers: Vec<GraphLayer>,
    /// Those that have names, and then their alternatives.
    pub states: Vec<GraphState>,
    pub nodes: Vec<GraphNode>,
    pub cells: Vec<GraphCell>,
    pub transitions: Vec<GraphTransition>,
    pub conditions: Vec<GraphCondition>,
    pub markers: Vec<GraphMarker>,
    pub floats: Vec<f32>,
}

/// Converts a phase from 0 to 1 to 32-bit fixed point. 1 becomes the largest value.
pub(super) fn fixed(phase: f32) -> u32 {
    (f64::from(phase) * 4_294_967_296.0) as u32
}

impl Tables {
    /// The tables as a block of words that starts at `base`.
    pub fn words(&self, base: u32, first_name: u32) -> Vec<u32> {
        let mut block = Block::new::<GraphHeader>(base);
        let header = GraphHeader {
            parameter_count: self.parameters.len() as u32,
            layer_count: self.layers.len() as u32,
            flags: self.flags,
            first_name,
            parameters: block.add(&self.parameters),
            layers: block.add(&self.layers),
            states: block.add(&self.states),
            nodes: block.add(&self.nodes),
            cells: block.add(&self.cells),
            transitions: block.add(&self.transitions),
            conditions: block.add(&self.conditions),
            markers: block.add(&self.markers),
            floats: block.add(&self.floats),
        };
        block.finish(header)
    }

    /// The row of a state, and then those of its alternatives up to the one that `seed` chooses.
    pub fn rows_until_chosen(&self, state: u32, seed: u32) -> impl Iterator<Item = &GraphState> {
        let choice = hash(hash(seed) ^ (state + 1).wrapping_mul(2_654_435_769));
        let next = move |row: &&GraphState| (choice > row.threshold).then(|| &self.states[row.alternative as usize]);
        std::iter::successors(Some(&self.states[state as usize]), next)
    }

    /// A track for each layer's first state. One that loops starts at `phase`.
    pub fn first_tracks(&self, phase: f32) -> impl Iterator<Item = GraphTrack> {
        self.entries.iter().map(move |&entry| {
            let loops = self.states[self.transitions[entry as usize].to as usize].flags & STATE_LOOPS != 0;
            GraphTrack { entry, phase: if loops { fixed(phase.rem_euclid(1.0)) } else { 0 }, step: 0 }
        })
    }

    pub fn first_values(&self) -> impl Iterator<Item = GraphValue> {
        self.inputs.iter().map(|&Parameter { kind, initial, .. }| {
            let value = if kind == Kind::EnemyDistance && initial == 0.0 { NO_ENEMY_M } else { initial };
            GraphValue { input_value: value, value, previous: value }
        })
    }

    /// The layers of a character that starts the graph, whose parameters the device keeps from `first_value` on.
    pub fn first_layers(&self, phase: f32, first_value: u32, seed: u32) -> impl Iterator<Item = GraphLayerState> {
        self.first_tracks(phase).map(move |track| {
            let mut layer = GraphLayerState { track_count: 1, first_value, seed, ..GraphLayerState::default() };
            layer.tracks[0] = track;
            layer
        })
    }

    /// The name of the newest state of each of a character's layers.
    pub fn states_in(&self, layers: &[GraphLayerState]) -> Option<Vec<Arc<str>>> {
        let state = |layer: &GraphLayerState| {
            let entered_by = self.transitions.get(layer.tracks[0].entry as usize & 0xffff)?;
            self.names.get(entered_by.to as usize).cloned()
        };
        layers.iter().map(state).collect()
    }
}
