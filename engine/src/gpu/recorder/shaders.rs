//! The SPIR-V that pipelines are made from.

use std::collections::HashMap;
use std::sync::Arc;

use throng_shaders::Shader;

/// The shaders to draw with. By default, those that the engine was built with. Clones share their data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shaders(Option<Arc<HashMap<&'static Shader, Vec<u32>>>>);

/// Why GLSL could not be hot-reloaded. The message names the file and the line.
#[cfg(feature = "hot-reload")]
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ShaderError(String);

impl Shaders {
    /// Compiles those shaders in a copy of the engine's `shaders/glsl` that differ from the built ones. Each must bind what
    /// it did. This is a tool for development: a kernel that leaves its buffers can lose the device, or crash a software one.
    #[cfg(feature = "hot-reload")]
    pub fn compile(glsl: impl AsRef<std::path::Path>) -> Result<Self, ShaderError> {
        let changed =
            throng_shaders::compile::changed(glsl.as_ref()).map_err(|error| ShaderError(error.to_string()))?;
        Ok(Self((!changed.is_empty()).then(|| Arc::new(changed.into_iter().collect()))))
    }

    pub(super) fn replacement(&self, shader: &'static Shader) -> Option<&Vec<u32>> {
        self.0.as_ref()?.get(shader)
    }

    pub(super) fn words(&self, shader: &'static Shader) -> Vec<u32> {
        self.replacement(shader).cloned().unwrap_or_else(|| shader.words())
    }
}
