//! Writes the GLSL of the shared layouts. A shader gets only what it mentions, so a change to the layouts rewrites the SPIR-V
//! of no shader but those that use what changed.

use std::collections::HashSet;

use crate::layout::{self, Constant, FieldLayout, StructLayout, spec};

/// Every identifier in the sources of one shader.
pub(crate) type Mentioned<'a> = HashSet<&'a str>;

/// The text of the generated include of this name, or `None` if there is no such include.
pub(crate) fn generated(name: &str, mentioned: &Mentioned) -> Option<String> {
    let (guard, declarations) = match name {
        "layout.glsl" => ("LAYOUT_GLSL", shared(mentioned)),
        "stored.glsl" => ("STORED_GLSL", stored(mentioned)),
        "spec_constants.glsl" => ("SPEC_CONSTANTS_GLSL", spec_constants(mentioned)),
        _ => return None,
    };
    Some(format!("// Emitted from shaders/src/layout.\n#ifndef {guard}\n#define {guard}\n{declarations}#endif\n"))
}

fn shared(mentioned: &Mentioned) -> String {
    let mut used: Vec<StructLayout> = Vec::new();
    // From the last, so that a struct is seen after every struct that could hold it.
    for candidate in layout::structs().into_iter().rev() {
        let holds_it = |field: &FieldLayout| field.glsl_type.split('[').next() == Some(candidate.name);
        if mentioned.contains(candidate.name) || used.iter().flat_map(|holder| &holder.fields).any(holds_it) {
            used.push(candidate);
        }
    }
    constants(layout::constants(), mentioned) + &used.iter().rev().map(declaration).collect::<String>()
}

/// The structs of the actors' arena, each with its length in words and a macro that reads it.
fn stored(mentioned: &Mentioned) -> String {
    let mut text = constants(layout::stored_constants(), mentioned);
    for stored in layout::stored_structs() {
        let name = stored.name;
        let spellings = [name, &format!("{name}_WORDS"), &format!("READ_{name}")];
        if spellings.iter().any(|spelling| mentioned.contains(spelling)) {
            let fields = stored.fields.iter().map(field_reader).collect::<Vec<_>>().join(", ");
            text += &declaration(&stored);
            text += &format!("const uint {name}_WORDS = {}u;\n", stored.size / size_of::<u32>());
            text += &format!("#define READ_{name}(at) {name}({fields})\n");
        }
    }
    text + "#define ROW(Name, at, index) READ_##Name((at) + (index) * Name##_WORDS)\n"
}

fn spec_constants(mentioned: &Mentioned) -> String {
    let used = spec::NAMES.iter().enumerate().filter(|(_, name)| mentioned.contains(*name));
    used.map(|(id, name)| format!("layout(constant_id = {id}) const bool {name} = false;\n")).collect()
}

fn constants(all: Vec<Constant>, mentioned: &Mentioned) -> String {
    let used = all.into_iter().filter(|constant| mentioned.contains(constant.name));
    used.map(|Constant { name, glsl_type, literal }| format!("const {glsl_type} {name} = {literal};\n")).collect()
}

fn declaration(shared: &StructLayout) -> String {
    let fields = shared.fields.iter().map(|field| format!("    {} {};\n", field.glsl_type, field.name));
    format!("struct {} {{\n{}}};\n", shared.name, fields.collect::<String>())
}

/// The expression for a field of a struct that starts at `arena[at]`.
fn field_reader(field: &FieldLayout) -> String {
    let glsl_type = &field.glsl_type;
    let first = field.offset / size_of::<u32>();
    let components = glsl_type.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1) as usize;
    let conversion = if glsl_type.starts_with('u') { "" } else { "uintBitsToFloat" };
    let words = (first..first + components).map(|word| format!("{conversion}(arena[(at) + {word}u])"));
    format!("{glsl_type}({})", words.collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shader_gets_what_it_mentions_with_the_structs_inside_that_and_nothing_else() {
        let mentioned = Mentioned::from(["Attachment", "NONE", "FOG", "READ_Fade"]);
        let names = |include: &str, keyword: &str| {
            let text = generated(include, &mentioned).unwrap();
            let declared = text.lines().filter_map(|line| line.split_once(keyword)?.1.split(' ').next());
            declared.map(str::to_owned).collect::<Vec<_>>()
        };
        assert_eq!(names("layout.glsl", "struct "), ["Affine", "Attachment"]);
        assert_eq!(names("layout.glsl", "const uint "), ["NONE"]);
        assert_eq!(names("stored.glsl", "struct "), ["Fade"]);
        assert_eq!(names("spec_constants.glsl", "const bool "), ["FOG"]);
    }
}
