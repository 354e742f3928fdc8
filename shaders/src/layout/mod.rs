//! The structs and constants that Rust and GLSL share. Shaders get them from `#include "layout.glsl"`.

mod actor;
mod character;
mod cloth;
mod define;
mod ground;
mod light;
mod model;
mod particle;
mod physics;
mod software;
pub mod spec;
mod stored;
mod view;
mod work;

pub use actor::*;
pub use character::*;
pub use cloth::*;
pub use define::{FieldLayout, StructLayout};
pub use ground::*;
pub use light::*;
pub use model::*;
pub use particle::*;
pub use physics::*;
pub use software::*;
pub use stored::*;
pub use view::*;
pub use work::*;

/// Every struct that buffers hold as such, each after those that it holds.
pub fn structs() -> Vec<StructLayout> {
    let modules = [
        character::layouts,
        software::layouts,
        ground::layouts,
        light::layouts,
        model::layouts,
        actor::layouts,
        particle::layouts,
        cloth::layouts,
        physics::layouts,
        view::layouts,
        work::layouts,
    ];
    modules.iter().flat_map(|list| list()).collect()
}

/// The GLSL declarations of everything here.
pub fn glsl() -> String {
    let modules = [
        character::constants,
        software::constants,
        ground::constants,
        light::constants,
        model::constants,
        actor::constants,
        particle::constants,
        cloth::constants,
        physics::constants,
        view::constants,
        work::constants,
    ];
    let mut text = String::from("// Emitted from shaders/src/layout.\n#ifndef LAYOUT_GLSL\n#define LAYOUT_GLSL\n");
    text.extend(modules.iter().flat_map(|list| list()));
    text.extend(structs().iter().map(declaration));
    text + "#endif\n"
}

/// The same for what is stored in words, with the macros that read it. Shaders get it from `#include "stored.glsl"`.
pub fn stored_glsl() -> String {
    let mut text = String::from("// Emitted from shaders/src/layout/stored.rs.\n") + &stored::constants().concat();
    for shared in stored::layouts() {
        let (name, fields) = (shared.name, shared.fields.iter().map(reader).collect::<Vec<_>>().join(", "));
        text += &declaration(&shared);
        text += &format!("const uint {name}_WORDS = {}u;\n", shared.size / 4);
        text += &format!("#define READ_{name}(at) {name}({fields})\n");
    }
    text + "#define ROW(Name, at, index) READ_##Name((at) + (index) * Name##_WORDS)\n"
}

fn declaration(shared: &StructLayout) -> String {
    let fields = shared.fields.iter().map(|field| format!("    {} {};\n", field.glsl_type, field.name));
    format!("struct {} {{\n{}}};\n", shared.name, fields.collect::<String>())
}

/// The expression for a field of a struct that starts at `arena[at]`.
fn reader(field: &FieldLayout) -> String {
    let (kind, first) = (&field.glsl_type, field.offset / 4);
    let count = kind.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1) as usize;
    let conversion = if kind.starts_with('u') { "" } else { "uintBitsToFloat" };
    let words: Vec<_> = (first..first + count).map(|word| format!("{conversion}(arena[(at) + {word}u])")).collect();
    format!("{kind}({})", words.join(", "))
}
