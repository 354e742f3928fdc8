//! Names a graph's parameter without a string.

use super::error::find;
use super::{Graph, GraphError};
use crate::handle::{Handle, public_handle};

public_handle! {
    /// A parameter of one [`Graph`] and its clones, for [`Scene::set_float_by_id`](crate::Scene::set_float_by_id) and its
    /// like. It is an error for a character that runs any other graph, even one that was built from the same description.
    ParameterId
}

impl Graph {
    /// The parameter of this name. The error lists the names that there are.
    pub fn parameter(&self, name: &str) -> Result<ParameterId, GraphError> {
        let index = find("parameter", name, self.0.inputs.iter().map(|input| &input.name))?;
        Ok(ParameterId(Handle::new(index as usize, self.0.serial)))
    }

    /// The parameter's index among the graph's inputs, if it is one of this graph's.
    pub(crate) fn index_of(&self, id: ParameterId) -> Option<usize> {
        id.0.slot_among(self.0.serial, self.0.inputs.len())
    }
}
