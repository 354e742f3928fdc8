//! The characters' state machines, in two arrays that both the host and the device write.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Pod;
use throng_shaders::layout::{GraphLayerState, GraphValue};

use super::timed::Timed;
use crate::animation::graph::Graph;

/// Runs of elements in one array. A released run is reused for one of the same length. None starts at index 0, which
/// therefore means "none".
#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
#[serde(bound = "")]
pub(crate) struct Runs<T> {
    pub array: Timed<T>,
    /// The starts of released runs, by their length.
    free: HashMap<usize, Vec<u32>>,
}

impl<T: Pod> Runs<T> {
    /// Copies `values` into a new run, and returns its start.
    fn add(&mut self, values: &[T]) -> u32 {
        if values.is_empty() {
            return 0;
        }
        if self.array.len() == 0 {
            self.array.write(0, &[T::zeroed()]);
        }
        let first = self.free.get_mut(&values.len()).and_then(Vec::pop).unwrap_or(self.array.len() as u32);
        self.array.write(first as usize, values);
        first
    }

    fn release(&mut self, first: u32, len: usize) {
        if first != 0 {
            self.free.entry(len).or_default().push(first);
        }
    }
}

/// A state machine is known by the index of its first layer.
#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
pub(crate) struct GraphStates {
    pub layers: Runs<GraphLayerState>,
    pub values: Runs<GraphValue>,
}

impl GraphStates {
    /// What one character's state machine in this graph takes.
    pub(super) fn bytes_for(graph: &Graph) -> usize {
        graph.0.layers.len() * size_of::<GraphLayerState>() + graph.0.inputs.len() * size_of::<GraphValue>()
    }

    pub(super) fn bytes(&self) -> usize {
        self.layers.array.bytes() + self.values.array.bytes()
    }

    /// Adds a state machine in the graph's first states, of which those that loop are at `phase`.
    pub(super) fn start(&mut self, graph: &Graph, phase: f32, seed: u32) -> u32 {
        let first_value = self.values.add(&Vec::from_iter(graph.0.first_values()));
        self.layers.add(&Vec::from_iter(graph.0.first_layers(phase, first_value, seed)))
    }

    pub(super) fn set_seed(&mut self, layers: Range<usize>, seed: u32) {
        layers.for_each(|layer| {
            self.layers.array.write_field(layer, std::mem::offset_of!(GraphLayerState, seed), &[seed])
        });
    }

    pub(super) fn release(&mut self, machine: u32, graph: &Graph) {
        self.values.release(self.value_index(machine, 0) as u32, graph.0.inputs.len());
        self.layers.release(machine, graph.0.layers.len());
    }

    /// Where a state machine has one of its parameters in `values`.
    pub(super) fn value_index(&self, machine: u32, parameter: usize) -> usize {
        self.layers.array.get(machine as usize).first_value as usize + parameter
    }

    /// What the host last set a value to.
    pub(super) fn input(&self, value_index: usize) -> f32 {
        self.values.array.get(value_index).input_value
    }

    pub(super) fn set_input(&mut self, value_index: usize, input: f32) {
        self.values.array.write_field(value_index, std::mem::offset_of!(GraphValue, input_value), &[input]);
    }
}
