//! Small crates in memory, which show that each rule can fail and that no way of writing a path escapes it.

use std::path::Path;

use super::order::Layers;
use super::resolve::{self, Import};
use super::{circles, module_tree};

const LAYERS: Layers = Layers {
    without_vulkan: &["text", "scene"],
    device: "gpu",
    device_may_import: &["text"],
    above_device: &["renderer"],
};

const ROOT: &str = "
    mod text { pub fn quoted() {} }
    mod scene;
    mod gpu;
    mod renderer { pub use crate::text::quoted; pub struct Renderer; }
    pub use ash;
    pub use gpu::Gpu as Device;
    pub use scene::Scene;";

/// The imports of a crate of these files, each a name and a text.
fn imports(files: &[(&str, &str)]) -> Vec<Import> {
    let text_of =
        |file: &Path| files.iter().find(|(name, _)| file == Path::new(name)).map(|&(_, text)| text.to_owned());
    resolve::imports(&module_tree::read(Path::new("lib.rs"), &text_of))
}

/// What is wrong with the crate of [`ROOT`], given more code for two of its layers.
fn violations(scene: &str, gpu: &str) -> Vec<String> {
    let scene = format!("{scene}\npub struct Scene;");
    let gpu = format!("{gpu}\nmod context; pub use context::Gpu;");
    let files = [("lib.rs", ROOT), ("scene.rs", &scene), ("gpu/mod.rs", &gpu), ("gpu/context.rs", "pub struct Gpu;")];
    LAYERS.violations(&imports(&files))
}

#[track_caller]
fn assert_scene_breaks(rule: &str, code: &str) {
    let found = violations(code, "");
    assert!(!found.is_empty() && found.iter().all(|message| message.contains(rule)), "{code}: {found:?}");
}

fn circles_of(root: &str) -> Vec<String> {
    circles::find(&imports(&[("lib.rs", root)]))
}

#[test]
fn imports_down_the_layers_pass() {
    assert_eq!(violations("use crate::text::quoted;", "use ash::vk; use crate::text;"), [""; 0]);
}

#[test]
fn a_violation_names_its_file_its_line_and_its_rule() {
    let expected = "scene.rs:2: `crate::gpu::Gpu`: scene may not import gpu, which is above it";
    assert_eq!(violations("use std::fmt;\nuse crate::gpu::Gpu;", ""), [expected]);
}

#[test]
fn an_import_of_a_higher_layer_fails_however_it_is_written() {
    for code in [
        "use crate::gpu;",
        "use crate::{text::quoted, gpu::{self as device}};",
        "use crate::gpu::*;",
        "use super::gpu::Gpu;",
        "mod inner { use super::super::gpu::Gpu; }",
        "use crate::Device;",
        "use crate::*; fn draw(_: Device) {}",
        "use crate as root; fn draw(_: root::Device) {}",
        "fn draw() { use crate::Device; }",
        "fn draw() { crate::gpu::Gpu::new(); }",
        "struct Devices(Vec<Option<crate::Device>>);",
        "fn draw() { vec![(1, crate::Device::new())]; }",
        "fn draw() { vec![crate::Device::<u8>::new()]; }",
        "macro_rules! device { () => { $crate::Device }; }",
        "macro_rules! device { () => { use crate::{text, gpu::Gpu}; }; }",
        "#[serde(from = \"crate::Device\")] struct Settings;",
        "#[cfg(not(test))] use crate::Device;",
        "#[cfg(any(test, feature = \"window\"))] use crate::Device;",
    ] {
        assert_scene_breaks("scene may not import gpu", code);
    }
    assert_scene_breaks("scene may not import renderer", "use crate::renderer::quoted;");
}

#[test]
fn a_layer_without_vulkan_may_not_name_ash() {
    for code in ["use ash::vk;", "use ash as vulkan;", "use crate::ash::vk;", "fn format() -> ::ash::vk::Format {}"] {
        assert_scene_breaks("may not name ash", code);
    }
}

#[test]
fn the_device_s_layer_imports_only_what_it_is_allowed() {
    let expected = "gpu/mod.rs:1: `crate::Scene`: gpu only wraps Vulkan, and may not import scene";
    assert_eq!(violations("", "use crate::Scene;"), [expected]);
}

#[test]
fn a_new_top_level_module_needs_a_layer() {
    let found = LAYERS.violations(&imports(&[("lib.rs", "mod audio { use std::fmt; }")]));
    assert_eq!(found, ["audio has no layer; add it to the list of layers"]);
}

#[test]
fn tests_comments_strings_and_variables_are_no_imports() {
    for code in [
        "#[cfg(test)] use crate::Device;",
        "#[cfg(test)] mod tests;",
        "#[cfg(all(test, unix))] mod tests { use ash::vk; }",
        "impl Scene { #[cfg(test)] fn draw(_: crate::Device) {} }",
        "fn draw() { #[cfg(test)] crate::Device::check(); }",
        "/// See [`crate::Device`].\nfn draw() { println!(\"ash::vk\"); }",
        "use crate::*; fn burn(ash: u8, gpu: u8) { assert!(ash < gpu); }",
    ] {
        assert_eq!(violations(code, ""), [""; 0], "{code}");
    }
}

#[test]
fn a_circle_between_siblings_is_listed_with_its_imports() {
    let root = "mod a { use crate::b; }\nmod b { use crate::c; }\nmod c { use crate::a; }\nmod d { use crate::a; }";
    let expected = "import circle: a -> b -> c -> a
    lib.rs:1: `crate::b`
    lib.rs:2: `crate::c`
    lib.rs:3: `crate::a`";
    assert_eq!(circles_of(root), [expected]);
}

#[test]
fn a_circle_is_found_through_a_parent_s_re_exports_and_from_deep_inside_a_sibling() {
    let root = "mod stage {
        pub use build::Builder;
        mod build { pub struct Builder(super::crowd::gaits::Gait); }
        mod crowd { pub mod gaits { pub struct Gait(crate::stage::Builder); } }
    }";
    let found = circles_of(root);
    assert!(matches!(&found[..], [only] if only.contains("stage::build -> stage::crowd -> stage::build")), "{found:?}");
}

#[test]
fn a_parent_with_its_children_a_diamond_and_a_test_make_no_circle() {
    let root = "mod scene {
        pub struct Scene(a::A, b::B);
        mod a { use super::{Scene, b::B, c::C}; pub struct A; }
        mod b { use super::*; pub struct B(c::C); }
        mod c { pub struct C; #[cfg(test)] use super::a::A; }
    }";
    assert_eq!(circles_of(root), [""; 0]);
}
