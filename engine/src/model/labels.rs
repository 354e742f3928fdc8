//! What messages call a model's pieces. An imported piece is called what its file calls it.

use std::collections::BTreeMap;

use super::Light;
use crate::text::{label, quoted};

/// The labels that an importer gave, by the kind of piece and its position in the model's list.
#[derive(Clone, Debug, Default)]
pub(super) struct Labels(BTreeMap<(&'static str, usize), String>);

impl Labels {
    pub fn set(&mut self, kind: &'static str, index: usize, label: String) {
        self.0.insert((kind, index), label);
    }

    pub fn of(&self, kind: &'static str, index: usize, name: &str) -> String {
        self.0.get(&(kind, index)).cloned().unwrap_or_else(|| label(kind, index, name))
    }

    pub fn light(&self, index: usize, light: &Light) -> String {
        match self.0.get(&("joint", light.joint.index())) {
            Some(node) if light.name.is_empty() => format!("{node}, its light"),
            Some(node) => format!("{node}, light {}", quoted(&light.name)),
            None => label("light", index, &light.name),
        }
    }
}
