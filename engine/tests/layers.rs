//! Holds the source to its architecture: imports run down the layers, and never in a circle between sibling modules.
//!
//! It reads the source as text and needs no device. Code that is compiled only for tests is exempt. It sees every path that
//! is written out, but not a method call or a type that is only inferred, and it does not follow `#[path]` attributes.

mod layers {
    pub mod circles;
    mod examples;
    pub mod module_tree;
    pub mod order;
    mod paths;
    pub mod resolve;
}

use std::path::Path;
use std::sync::LazyLock;

use layers::order::Layers;
use layers::resolve::{self, Import};
use layers::{circles, module_tree};

/// The engine's top-level modules, from the lowest. Each may import only those before it.
const ENGINE: Layers = Layers {
    without_vulkan: &[
        "block",
        "disjoint_sets",
        "handle",
        "progress",
        "rgb9e5",
        "srgb",
        "text",
        "transform",
        "model",
        "world",
        "animation",
        "asset",
        "scene",
    ],
    device: "gpu",
    device_may_import: &[],
    above_device: &["gpu_scene", "passes", "renderer", "embed", "host", "benchmarks", "fixtures", "device_tests"],
};

static ENGINE_IMPORTS: LazyLock<Vec<Import>> = LazyLock::new(|| imports_of("engine/src/lib.rs"));

/// The imports of the crate whose root file is at `root`, from the workspace's folder.
fn imports_of(root: &str) -> Vec<Import> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let tree = module_tree::read(Path::new(root), &|file| std::fs::read_to_string(workspace.join(file)).ok());
    let imports = resolve::imports(&tree);
    assert!(imports.len() > 100, "only {} imports were found under {root}", imports.len());
    imports
}

#[track_caller]
fn assert_none(violations: &[String]) {
    assert!(violations.is_empty(), "\n{}\n", violations.join("\n"));
}

#[test]
fn the_engine_s_imports_run_down_its_layers() {
    assert_none(&ENGINE.violations(&ENGINE_IMPORTS));
}

#[test]
fn the_engine_has_no_import_circles() {
    assert_none(&circles::find(&ENGINE_IMPORTS));
}

#[test]
fn the_sandbox_has_no_import_circles() {
    assert_none(&circles::find(&imports_of("sandbox/src/main.rs")));
}
