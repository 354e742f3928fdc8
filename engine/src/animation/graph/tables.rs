//! A checked graph, as the device reads it.

use std::sync::Arc;

use bytemuck::cast_slice;
use throng_shaders::layout::{
    GraphCell, GraphCondition, GraphHeader, GraphLayer, GraphMarker, GraphNode, GraphParameter, GraphState, GraphTrack,
    GraphTransition, GraphValue, LAYER_WORDS, STATE_LOOPS,
};

use super::Parameter;
pub(crate) use super::desc::Kind;
use crate::Model;
use crate::block::Block;

pub(crate) struct Tables {
    /// Tells the ids of these parameters from those of every other graph.
    pub serial: u64,
    pub model: Model,
    pub flags: u32,
    pub inputs: Vec<Parameter>,
    /// The names of the states, and then those of the markers.
    pub names: Vec<Arc<str>>,
    /// For each layer, a transition into its first state.
    pub entries: Vec<u32>,
    pub parameters: Vec<GraphParameter>,
    pub layers: Vec<GraphLayer>,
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

    /// A track for each layer's first state. One that loops starts at `phase`.
    pub fn first_tracks(&self, phase: f32) -> impl Iterator<Item = GraphTrack> {
        self.entries.iter().map(move |&entry| {
            let loops = self.states[self.transitions[entry as usize].to as usize].flags & STATE_LOOPS != 0;
            GraphTrack { entry, phase: if loops { fixed(phase.rem_euclid(1.0)) } else { 0 }, step: 0 }
        })
    }

    pub fn first_values(&self) -> impl Iterator<Item = GraphValue> {
        self.inputs.iter().map(|&Parameter { initial, .. }| GraphValue {
            input_value: initial,
            value: initial,
            previous: initial,
        })
    }

    /// The state of a character that starts the graph, as the device stores it: each layer's tracks, then the parameters.
    pub fn first_machine(&self, phase: f32) -> Vec<u32> {
        let mut words = Vec::with_capacity(self.value_offset(self.inputs.len()));
        for GraphTrack { entry, phase, step } in self.first_tracks(phase) {
            words.extend([1, entry, phase, step]);
            words.resize(words.len().next_multiple_of(LAYER_WORDS as usize), 0);
        }
        self.first_values().for_each(|value| words.extend_from_slice(cast_slice(&[value])));
        words
    }

    /// The name of each layer's newest state, read from a character's state.
    pub fn states_in(&self, machine: &[u32]) -> Option<Vec<Arc<str>>> {
        let state =
            |layer: &[u32]| self.names.get(self.transitions.get(layer[1] as usize & 0xffff)?.to as usize).cloned();
        machine.chunks_exact(LAYER_WORDS as usize).take(self.layers.len()).map(state).collect()
    }

    /// The offset of a parameter's input in a character's state, in words.
    pub fn value_offset(&self, parameter: usize) -> usize {
        self.layers.len() * LAYER_WORDS as usize + parameter * size_of::<GraphValue>() / 4
    }
}
