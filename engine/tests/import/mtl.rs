//! MTL materials.

use throng::Model;
use throng::glam::{Vec2, Vec3, Vec4};
use throng::import::Importer;
use throng::model::{AlphaMode, Material, Wrap};

use crate::fixture::{Loaded, assert_refused, assert_warns, load_with, png};

fn load(libraries: &str, files: &[(&str, &[u8])]) -> Loaded {
    let obj =
        format!("mtllib {libraries}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl a b\nf 1/1 2/2 3/3");
    load_with(&Importer::new(), obj.as_bytes(), files)
}

fn model(statements: &str, image: &[u8]) -> Model {
    load("lib/a.mtl", &[("lib/a.mtl", format!("newmtl a b\n{statements}").as_bytes()), ("lib/my map 2.png", image)])
        .unwrap()
}

fn material(statements: &str) -> Material {
    model(statements, &png(1, &[[128, 128, 255, 255]])).materials()[0].clone()
}

#[test]
fn colours_and_factors_are_mapped() {
    let it = material("Ka 1 1 1\nKd 0.5 0.25 1\nKs 0.5\nKe 2 0 0\nNs 30\nd 0.5\nTr 0.9");
    assert_eq!((it.base_color, it.emissive), (Vec4::new(0.5, 0.25, 1.0, 0.5), Vec3::X * 2.0));
    assert_eq!((it.roughness, it.metallic, it.alpha_mode), (0.5, 0.0, AlphaMode::Blend));
    assert_eq!(material("Ka 0.25\nTr 0.25").base_color, Vec4::new(0.25, 0.25, 0.25, 0.75));
    assert_eq!(material("Ks 0 0 0\nNs 900").roughness, 1.0);
    assert_eq!(material("Kd 0 0 0\nmap_Kd my map 2.png").base_color, Vec4::ONE);
    assert_eq!((material("Ns 9\nPr 0.125").roughness, material("Pm 1").metallic), (0.125, 1.0));
}

#[test]
fn options_come_before_or_after_a_name_with_spaces() {
    for arguments in [
        "-s 2 4 -o 0.5 -clamp on -blendu off my map 2.png",
        "-mm 0 1 -S 2 4 1 my map 2.png -o 0.5 0 0 -clamp ON",
        "-clamp on -o 0.5 -s 2 4 \".\\my map 2.png\" # a comment",
    ] {
        let texture = material(&format!("map_Kd {arguments}")).base_color_texture.expect(arguments);
        // The image's bottom left corner, and a point that is a quarter of the way up.
        let placed = [Vec2::Y, Vec2::new(1.0, 0.75)].map(|uv| texture.uv_transform.transform_point2(uv));
        assert_eq!((placed, texture.sampler.wrap), ([Vec2::new(0.5, 1.0), Vec2::new(2.5, 0.0)], [Wrap::Clamp; 2]));
    }
}

#[test]
fn a_bump_map_is_a_normal_map_or_heights() {
    let normals = model("map_Bump -bm 3 my map 2.png", &png(1, &[[128, 128, 255, 255]]));
    assert_eq!((&normals.images()[0].rgba[..], normals.materials()[0].normal_scale), (&[128, 128, 255, 255][..], 3.0));
    assert_eq!(normals.meshes()[0].tangents, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
    // Rising to the right and to the top, so the surface leans left and down.
    let slope: Vec<_> = (0..64u8).map(|at| [112 + 16 * (at % 8) - 16 * (at / 8); 4]).collect();
    let heights = model("bump my map 2.png", &png(8, &slope));
    assert_eq!(heights.images()[0].rgba[4 * 27..][..4], [127, 127, 255, 255]);
}

#[test]
fn several_libraries_can_share_a_line() {
    let model =
        load("one lib.mtl Two.MTL", &[("one lib.mtl", b"newmtl c"), ("Two.MTL", b"NEWMTL A B\nKD 0.5")]).unwrap();
    assert_eq!((model.materials()[0].base_color.x, model.warnings()), (0.5, &[][..]));
}

#[test]
fn a_missing_library_or_map_keeps_the_materials_name() {
    let without_library = load("gone.mtl", &[]).unwrap();
    assert_warns(&without_library, "gone.mtl");
    assert_eq!(without_library.materials()[0].name, "a b");
    assert_warns(&model("map_Kd gone.png", &[]), "gone.png");
    assert_eq!(load("gone.mtl", &[("model.mtl", b"newmtl a b\nKd 0.5")]).unwrap().materials()[0].base_color.x, 0.5);
}

#[test]
fn a_map_is_found_beside_its_library_or_the_model() {
    let image = png(1, &[[9; 4]]);
    for path in [r"C:\maps\my map 2.png", "../../../maps/my map 2.png"] {
        assert_eq!(model(&format!("map_Kd {path}"), &image).images()[0].rgba, [9; 4]);
    }
    let moved = load("a.mtl", &[("a.mtl", b"newmtl a b\nmap_Kd maps/a.png"), ("a.png", &image)]).unwrap();
    assert_eq!(moved.images()[0].rgba, [9; 4]);
    assert_warns(&moved, "\"a.png\" beside the model is used");
}

#[test]
fn a_broken_library_is_named_with_its_line() {
    let endless = format!("newmtl a b\nmap_Kd {}", "# ".repeat(10_000));
    assert_refused(load("a.mtl", &[("a.mtl", endless.as_bytes())]), &["line 2", "too long"]);
    assert_refused(
        load("a.mtl", &[("a.mtl", b"newmtl a b\r\nKd 0,5 0,5 0,5")]),
        &["\"a.mtl\", line 2", "decimal comma"],
    );
}

#[test]
fn a_broken_material_that_no_face_has_is_a_warning() {
    let model = model("Kd 0.5\nnewmtl unused\nKa x", &[]);
    assert_eq!(model.materials()[0].base_color.x, 0.5);
    assert_warns(&model, "\"lib/a.mtl\", line 4: \"x\" is not a number");
}

#[test]
fn a_material_that_would_be_invisible_is_opaque() {
    for statement in ["d 0", "Tr 1"] {
        let model = model(statement, &[]);
        assert_eq!((model.materials()[0].base_color.w, model.materials()[0].alpha_mode), (1.0, AlphaMode::Opaque));
        assert_warns(&model, "would make it invisible");
    }
    assert_eq!(model("d 1\nTr 1", &[]).warnings(), [""; 0]);
}

#[test]
fn a_map_that_is_not_read_is_a_warning() {
    for keyword in ["map_Ka", "map_Ks", "map_Ns", "map_Pr", "map_Pm", "disp"] {
        assert_warns(&model(&format!("{keyword} my map 2.png"), &[]), keyword);
    }
    assert_eq!(model("newmtl unused\nmap_Ks a.png", &[]).warnings(), [""; 0]);
}

#[test]
fn a_folder_for_a_map_leaves_the_next_line_alone() {
    assert_eq!(material("map_Kd textures\\\nKd 1 0 0").base_color, Vec4::new(1.0, 0.0, 0.0, 1.0));
}

#[test]
fn without_mtllib_the_models_namesake_is_read() {
    let files: [(&str, &[u8]); 2] = [("model.mtl", b"newmtl a\nKd 0.5\nmap_Kd a.png"), ("a.png", &png(1, &[[9; 4]]))];
    let model = load_with(&Importer::new(), b"v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3", &files).unwrap();
    assert_eq!(model.materials()[0].base_color.x, 0.5);
    assert_warns(&model, "no mtllib statement");
    assert_warns(&model, "has no texture coordinates");
}
