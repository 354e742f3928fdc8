//! Throng's shaders: their SPIR-V, what each one binds, and the data layouts that they share with Rust.
//!
//! This crate is a part of `throng` and changes with it. It is not an interface of its own.

#[cfg(feature = "compile")]
pub mod compile;
#[cfg(feature = "compile")]
mod emit;
pub mod layout;
mod paging;
#[cfg(feature = "compile")]
mod preprocess;
mod reflect;
#[cfg(feature = "compile")]
mod sources;

use std::sync::OnceLock;

pub use paging::{Paging, paged};
pub use reflect::{Binding, BindingKind, Interface, MOST_STORAGE_BUFFERS, MOST_TEXTURES, MOST_UNIFORM_BUFFERS};

/// What an application includes to read skinned vertices.
pub const VERTEX_GLSL: &str = include_str!("../glsl/embed/throng_vertex.glsl");

/// Changes whenever a shader does.
pub const FINGERPRINT: &str = include_str!("../spirv/fingerprint");

/// A compiled shader, with its names and GLSL source inside for debuggers.
pub struct Shader {
    /// The path of its source from `glsl/`.
    pub name: &'static str,
    spirv: &'static [u8],
    /// Its place in [`ALL`].
    index: usize,
}

impl std::fmt::Debug for Shader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Shader {}

impl std::hash::Hash for Shader {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl Shader {
    /// The SPIR-V.
    pub fn words(&self) -> Vec<u32> {
        self.spirv.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    /// What it binds, read from the SPIR-V.
    pub fn interface(&self) -> &'static Interface {
        static INTERFACES: [OnceLock<Interface>; COUNT] = [const { OnceLock::new() }; COUNT];
        INTERFACES[self.index].get_or_init(|| reflect::Module::parse(&self.words()).interface())
    }
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
