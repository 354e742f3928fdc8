//! Putting a file's own text into errors and warnings.

pub(crate) use throng_text::{escaped, quoted, shortened};

/// An element of a list, such as `mesh 3 "Body"`, or `mesh 3` if it has no name.
pub(crate) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {index} {}", quoted(name)) }
}

/// Names in quotes, and few enough to read.
pub(crate) fn listed(names: &[String]) -> String {
    const MOST: usize = 24;
    let shown = names.iter().take(MOST).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    if names.len() > MOST { format!("{shown} and {} more", names.len() - MOST) } else { shown }
}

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
