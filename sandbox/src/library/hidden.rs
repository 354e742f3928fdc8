//! Takes out the parts that a scene hides.

use anyhow::{Result, anyhow};
use throng::Model;
use throng::text::{quoted, suggestion};

use crate::desc::At;
use crate::output::escaped;

/// `model` without the parts that have any of these names.
pub(super) fn without(model: Model, names: &[String]) -> Result<Model> {
    if names.is_empty() {
        return Ok(model);
    }
    let mut hidden = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let unknown = |_| {
            let advice = suggestion(name, model.part_names());
            anyhow!("{} has no mesh or node named {}; {advice}", escaped(model.name()), quoted(name))
        };
        hidden.extend(model.parts_named(name).map_err(unknown).at(&[&index.to_string()])?);
    }
    let without = model.without_parts(&hidden);
    super::import::warn(&without, &without.warnings()[model.warnings().len()..]);
    Ok(without)
}
