//! Collects the warnings about one file.

use super::quote::escaped;

/// Warnings in the order they arose, without repeats, and few enough to read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(Vec<String>);

impl Warnings {
    const MOST: usize = 200;

    pub fn push(&mut self, warning: &str) {
        if self.0.len() > Self::MOST {
            return;
        }
        let warning = escaped(warning);
        if !self.0.contains(&warning) {
            self.0.push(if self.0.len() == Self::MOST { "further warnings are left out".into() } else { warning });
        }
    }

    pub fn as_slice(&self) -> &[String] {
        &self.0
    }
}
