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

/// The model whose `colour.png` and `mask.png` are these rows of pixels.
fn with_mask(statements: &str, color: &[[u8; 4]], mask: &[[u8; 4]]) -> Model {
    let library = format!("newmtl a b\n{statements}");
    let [color, mask] = [color, mask].map(|row| png(row.len() as u32, row));
    load("a.mtl", &[("a.mtl", library.as_bytes()), ("colour.png", &color), ("mask.png", &mask)]).unwrap()
}

fn base_texels(model: &Model) -> &[[u8; 4]] {
    model.images()[model.materials()[0].base_color_texture.unwrap().image.index()].rgba.as_chunks().0
}

const ORANGE: [u8; 4] = [200, 100, 50, 255];
const BLACK_AND_WHITE: [[u8; 4]; 2] = [[0, 0, 0, 255], [255; 4]];

#[test]
fn a_separate_opacity_map_becomes_the_base_colours_alpha() {
    let model = with_mask("map_Kd colour.png\nmap_d mask.png", &[ORANGE], &BLACK_AND_WHITE);
    assert_eq!(base_texels(&model), [[200, 100, 50, 0], ORANGE]);
    assert_eq!((model.materials()[0].alpha_mode, model.warnings()), (AlphaMode::Mask(0.5), &[][..]));

    let alone = with_mask("Kd 0.5\nd 0.5\nmap_d mask.png", &[ORANGE], &BLACK_AND_WHITE);
    assert_eq!(base_texels(&alone), [[255, 255, 255, 0], [255; 4]]);
    assert_eq!(
        (alone.materials()[0].base_color, alone.materials()[0].alpha_mode),
        (Vec4::splat(0.5), AlphaMode::Blend)
    );
}

#[test]
fn an_opacity_map_is_read_from_its_alpha_its_brightness_or_the_channel_that_it_names() {
    for (options, texel, expected) in [
        ("", [77, 77, 77, 255], 77),
        ("", [255, 255, 255, 40], 40),
        ("-imfchan g", [10, 20, 30, 40], 20),
        ("-imfchan l", [90, 90, 90, 40], 90),
        ("-mm 1 -1", [55, 55, 55, 255], 200),
    ] {
        let model = with_mask(&format!("map_Kd colour.png\nmap_d {options} mask.png"), &[ORANGE], &[texel]);
        assert_eq!((base_texels(&model)[0][3], model.materials()[0].alpha_mode), (expected, AlphaMode::Blend));
    }
}

#[test]
fn the_colours_own_file_as_an_opacity_map_means_its_alpha() {
    for color in [ORANGE, [200, 100, 50, 99]] {
        let model = with_mask("map_Kd colour.png\nmap_d ./colour.png", &[color], &[ORANGE]);
        assert_eq!((base_texels(&model), model.materials()[0].alpha_mode), (&[color][..], AlphaMode::Blend));
    }
}

#[test]
fn a_colour_and_an_opacity_map_are_each_placed_by_their_own_options() {
    let model = with_mask("map_Kd colour.png\nmap_d -s 2 1 mask.png", &[ORANGE], &BLACK_AND_WHITE);
    assert_eq!(base_texels(&model).iter().map(|texel| texel[3]).collect::<Vec<_>>(), [0, 255, 0, 255]);

    let model = with_mask("map_Kd -s 2 1 colour.png\nmap_d -s 2 1 mask.png", &[ORANGE], &BLACK_AND_WHITE);
    let placed = model.materials()[0].base_color_texture.unwrap().uv_transform.transform_vector2(Vec2::ONE);
    assert_eq!((base_texels(&model).len(), placed), (2, Vec2::new(2.0, 1.0)));
}

#[test]
fn a_missing_opacity_map_leaves_the_colour_opaque() {
    let model = with_mask("map_Kd colour.png\nmap_d gone.png", &[ORANGE], &[ORANGE]);
    assert_eq!((base_texels(&model), model.materials()[0].alpha_mode), (&[ORANGE][..], AlphaMode::Opaque));
    assert_warns(&model, "gone.png");
}
