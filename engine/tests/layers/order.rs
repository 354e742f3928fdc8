//! The rules of which layer may import which.

use std::collections::BTreeSet;

use super::resolve::{Import, Target};

/// The crates that expose Vulkan.
const VULKAN_CRATES: [&str; 3] = ["ash", "ash_window", "gpu_allocator"];

/// A crate's top-level modules, from the lowest.
pub struct Layers {
    /// These may not name Vulkan, so they work and are tested without a device.
    pub without_vulkan: &'static [&'static str],
    /// The wrapper around Vulkan. It knows nothing of what it draws.
    pub device: &'static str,
    /// The only lower layers that `device` may import.
    pub device_may_import: &'static [&'static str],
    pub above_device: &'static [&'static str],
}

impl Layers {
    /// A message for each import that breaks a rule, and for each top-level module that has no layer.
    pub fn violations(&self, imports: &[Import]) -> Vec<String> {
        let mut violations = Vec::new();
        let mut unlisted = BTreeSet::new();
        // The root belongs to no layer: it re-exports them all.
        for import in imports {
            let Some(layer) = import.from.first() else { continue };
            if self.height(layer).is_none() {
                unlisted.insert(layer);
            } else if let Some(rule) = self.broken_rule(layer, &import.target) {
                violations.push(format!("{import}: {rule}"));
            }
            if let Target::Module(module) = &import.target {
                unlisted.extend(module.first().filter(|imported| self.height(imported).is_none()));
            }
        }
        violations.dedup();
        violations.extend(unlisted.iter().map(|module| format!("{module} has no layer; add it to the list of layers")));
        violations
    }

    fn height(&self, layer: &str) -> Option<usize> {
        self.without_vulkan.iter().chain([&self.device]).chain(self.above_device).position(|&known| known == layer)
    }

    fn broken_rule(&self, layer: &str, target: &Target) -> Option<String> {
        match target {
            Target::Crate(name) => {
                let is_broken = self.without_vulkan.contains(&layer) && VULKAN_CRATES.contains(&name.as_str());
                is_broken.then(|| format!("{layer} is without Vulkan, and may not name {name}"))
            }
            Target::Module(module) => {
                let imported = module.first()?.as_str();
                if self.height(imported)? > self.height(layer)? {
                    return Some(format!("{layer} may not import {imported}, which is above it"));
                }
                let is_broken =
                    layer == self.device && imported != layer && !self.device_may_import.contains(&imported);
                is_broken.then(|| format!("{layer} only wraps Vulkan, and may not import {imported}"))
            }
        }
    }
}
