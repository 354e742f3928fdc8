//! Animation graphs: state machines, blend trees and layers, which the device runs for each character.
//!
//! ```
//! use throng::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
//! # let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
//! # let model = throng::import::Importer::new().load_bytes("character", throng_assets::CHARACTER_GLB, no_files)?;
//!
//! let body = Layer::new("body")
//!     .state(State::clip("idle", "Idle"))
//!     .state(State::blend_1d("move", "speed", [("Walk", 1.3), ("Run", 3.2)]).paced_by("speed"))
//!     .transition(Transition::new("idle", "move").when("speed > 0.1"))
//!     .transition(Transition::new("move", "idle").when("speed < 0.05"));
//! let graph = Graph::new(&model, &GraphDesc::new().parameter(Parameter::speed("speed")).layer(body))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Scene::start_graph`](crate::Scene::start_graph) then runs it.

mod blend_space;
mod compile;
mod conditions;
mod defect;
mod desc;
mod deserialize;
mod error;
mod file;
#[cfg(any(test, feature = "selftest"))]
pub(crate) mod machine;
mod mask;
mod parameter_id;
mod source;
mod state;
pub(crate) mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use conditions::check_condition;
pub use defect::GraphDefect;
pub use desc::{GraphDesc, Layer, Parameter};
pub use error::GraphError;
pub use parameter_id::ParameterId;
pub use state::{Alternative, State, Transition};

use crate::Model;

/// A checked graph for one model. Any number of its characters can run it, and clones share their data.
#[derive(Clone)]
pub struct Graph(pub(crate) Arc<tables::Tables>);

impl Graph {
    /// Checks `desc` against `model`, and measures the clips that it blends.
    pub fn new(model: &Model, desc: &GraphDesc) -> Result<Self, GraphError> {
        compile::compile(model, desc).map(|tables| Self(Arc::new(tables))).map_err(|error| desc.source.locate(error))
    }

    /// What a character with this [seed](crate::Scene::seed) plays in the first state of this name: 0 for the state's own clips, and
    /// from 1 its [alternatives](State::or). `None` if there is no such state.
    pub fn alternative(&self, state: &str, seed: u32) -> Option<usize> {
        let state = self.0.names[..self.0.named_states].iter().position(|name| **name == *state)?;
        Some(self.0.rows_until_chosen(state as u32, seed).count() - 1)
    }
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Graph").field("model", &self.0.model.name()).field("names", &self.0.names).finish()
    }
}
