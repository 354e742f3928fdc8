//! The structs and constants that Rust and GLSL share. Shaders get them from `#include "layout.glsl"`.

mod character;
mod define;
mod far;
mod model;
mod particle;
mod view;
mod work;

pub use character::*;
pub use define::{FieldLayout, StructLayout};
pub use far::*;
pub use model::*;
pub use particle::*;
pub use view::*;
pub use work::*;

/// Every shared struct, each after those that it holds.
pub fn structs() -> Vec<StructLayout> {
    let modules = [character::layouts, far::layouts, model::layouts, particle::layouts, view::layouts, work::layouts];
    modules.iter().flat_map(|list| list()).collect()
}

/// The GLSL declarations of everything here.
pub fn glsl() -> String {
    let modules =
        [character::constants, far::constants, model::constants, particle::constants, view::constants, work::constants];
    let mut text = String::from("// Emitted from shaders/src/layout.\n#ifndef LAYOUT_GLSL\n#define LAYOUT_GLSL\n");
    text.extend(modules.iter().flat_map(|list| list()));
    for shared in structs() {
        text += &format!("struct {} {{\n", shared.name);
        text.extend(shared.fields.iter().map(|field| format!("    {} {};\n", field.glsl_type, field.name)));
        text += "};\n";
    }
    text + "#endif\n"
}
