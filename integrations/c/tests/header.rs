//! Makes `include/throng.h` with cbindgen, and checks that the committed one is current. `THRONG_UPDATE_GOLDEN=1`
//! writes it.
//!
//! Each source file becomes a section, under its module's comment, so that types stand beside the functions that take
//! them.

use std::fs;
use std::path::{Path, PathBuf};

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, Style};

/// In the header's order. A type is defined before any section that uses it.
const PLAIN_SECTIONS: &str = "
    boundary/result boundary/math boundary/handles assets/model assets/model_info assets/graph assets/level assets/sky
    scene/scenes scene/playback scene/spawn scene/characters scene/attachments scene/looks scene/graphs scene/steering
    navigation/level navigation/destinations navigation/groups navigation/sources
    scene/events scene/regions scene/queries scene/answers scene/lights scene/marks scene/environment
    render/camera render/renderers render/settings render/stats render/headless";
const VULKAN_SECTIONS: &str = "
    vulkan/allocator vulkan/device vulkan/view vulkan/frame vulkan/picture
    vulkan/shadows vulkan/lighting vulkan/compose vulkan/material vulkan/skin vulkan/warm_up";

/// The crate's transparent wrappers, and the types of the same layout that cbindgen knows.
const WRAPPERS: [(&str, &str); 4] =
    [(" In<", " Option<&"), ("[In<", "[Option<&"), (" Out<", " Option<&mut "), (" Raw<", " MaybeUninit<")];

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn config(source: &str) -> Config {
    let mut config = Config {
        language: Language::C,
        style: Style::Type,
        no_includes: true,
        usize_is_size_t: true,
        documentation_style: DocumentationStyle::C99,
        line_length: 120,
        tab_width: 4,
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    // Otherwise it leaves out the types that only other sections' functions take.
    let words = source.split(|letter: char| !letter.is_alphanumeric());
    config.export.include = words.filter(|word| word.starts_with("Throng")).map(str::to_owned).collect();
    config
}

fn section(name: &str) -> String {
    let source = fs::read_to_string(in_crate(&format!("src/{name}.rs"))).unwrap();
    let unwrapped = WRAPPERS.iter().fold(source.clone(), |text, (ours, known)| text.replace(ours, known));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("header_section.rs");
    fs::write(&path, unwrapped).unwrap();
    let mut bytes = Vec::new();
    Builder::new().with_config(config(&source)).with_src(path).generate().unwrap().write(&mut bytes);

    let declarations = with_enum_macro(&String::from_utf8(bytes).unwrap()).replace("1e-30", "1e-30f");
    let comment: String =
        source.lines().map_while(|line| line.strip_prefix("//!")).map(|line| format!("//{line}\n")).collect();
    let rule = format!("// {}\n", "-".repeat(117));
    format!("\n{rule}{comment}{rule}\n{}\n", declarations.trim())
}

/// cbindgen gives an enum its size with conditional lines on both sides. The preamble's macro does that in one.
fn with_enum_macro(declarations: &str) -> String {
    let mut is_conditional = false;
    let mut text = String::new();
    for line in declarations.lines() {
        is_conditional |= line.starts_with("#if");
        if let Some(name) = line.strip_prefix("enum ") {
            text += &format!("THRONG_ENUM({name}) {{\n");
        } else if !is_conditional && line != " {" {
            text += &format!("{line}\n");
        }
        is_conditional &= !line.starts_with("#endif");
    }
    text
}

fn with_c_linkage(sections: &str) -> String {
    let sections: String = sections.split_whitespace().map(section).collect();
    format!("\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n{sections}\n#ifdef __cplusplus\n}}\n#endif\n")
}

fn header() -> String {
    let (plain, vulkan) = (with_c_linkage(PLAIN_SECTIONS), with_c_linkage(VULKAN_SECTIONS));
    let vulkan_guard = "#if defined(VK_VERSION_1_3) && !defined(THRONG_VULKAN_H)\n#define THRONG_VULKAN_H\n";
    let preamble = include_str!("preamble.h");
    format!("{preamble}{plain}\n#endif // THRONG_H\n\n{vulkan_guard}{vulkan}\n#endif // THRONG_VULKAN_H\n")
}

#[test]
fn the_header_is_current() {
    let (path, header) = (in_crate("include/throng.h"), header());
    if std::env::var_os("THRONG_UPDATE_GOLDEN").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == header,
        "include/throng.h is out of date: run THRONG_UPDATE_GOLDEN=1 scripts/test the_header_is_current"
    );
}
