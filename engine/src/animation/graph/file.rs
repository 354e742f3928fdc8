//! Reads a graph from TOML.

use std::path::Path;

use super::defect::GraphDefect;
use super::desc::{GraphDesc, VERSION};
use super::error::{GraphError, Result};
use crate::text::escaped;
use crate::text::toml_file::{self, TomlError};

impl GraphDesc {
    /// Reads a TOML file in any usual encoding. `docs/animation.md` has the format.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let file = escaped(&path.as_ref().to_string_lossy());
        let text = toml_file::read(path.as_ref(), "a graph").map_err(file_error);
        let mut desc = text.and_then(|text| Self::from_toml(&text)).map_err(|error| error.within(&file))?;
        desc.source.file = file;
        Ok(desc)
    }

    /// Reads a description from TOML text.
    pub fn from_toml(text: &str) -> Result<Self> {
        let mut desc: Self = toml_file::parse(text, "a graph", VERSION).map_err(file_error)?;
        desc.source.text = toml_file::tidied(text);
        Ok(desc)
    }
}

fn file_error(cause: TomlError) -> GraphError {
    GraphDefect::File(cause).into()
}
