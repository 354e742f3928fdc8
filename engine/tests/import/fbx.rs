//! FBX. The corpus holds pivots, axes and inherit modes against references; these are the cases that can be worked by hand.

use throng::Model;
use throng::glam::{Vec2, Vec3, Vec4, vec3};
use throng::import::{ImportError, Importer, Limits};
use throng::model::{AlphaMode, ClipId};

use crate::fixture::{assert_refused, assert_warns, base64, content, load, load_with, png};

const ARM: &str = include_str!("../inputs/fbx-arm/arm.fbx");

/// The arm with further objects and connections.
fn arm_with(objects: &str, connections: &str) -> String {
    let (body, _) = ARM.rsplit_once('}').unwrap();
    format!("{}{connections}\n}}\n", body.replace("Objects: {", &format!("Objects: {{\n{objects}")))
}

/// A node with one triangle. The geometry's id is the next after the node's.
fn triangle(id: u32, name: &str, properties: &str, parent: u32) -> (String, String) {
    let geometry = id + 1;
    let objects = format!(
        "Model: {id}, \"Model::{name}\", \"Mesh\" {{\nProperties70: {{\n{properties}\n}}\n}}\n\
         Geometry: {geometry}, \"Geometry::\", \"Mesh\" {{\nVertices: *9 {{\na: 0,0,0,10,0,0,0,200,0\n}}\n\
         PolygonVertexIndex: *3 {{\na: 0,1,-3\n}}\n}}\n"
    );
    (objects, format!("C: \"OO\",{id},{parent}\nC: \"OO\",{geometry},{id}\n"))
}

fn with_weave(text: &str, picture: &[u8]) -> Model {
    load_with(&Importer::new(), text.as_bytes(), &[("weave.png", picture)]).unwrap()
}

#[track_caller]
fn assert_has_point(model: &Model, time_s: f32, point: Vec3) {
    let pose = model.pose(ClipId::new(1), time_s).unwrap();
    let points: Vec<_> = pose.parts.iter().flat_map(|part| &part.positions).collect();
    assert!(points.iter().any(|it| it.distance(point) < 1e-4), "{point} at {time_s} s: {points:?}");
}

#[test]
fn a_take_is_in_metres_and_starts_at_zero() {
    let model = load(ARM).unwrap();
    let clips: Vec<_> = model.clips().iter().map(|clip| (clip.name.as_str(), clip.duration_s())).collect();
    assert_eq!(clips, [("Take 001", 0.0), ("bend", 1.0)]);
    assert!(model.joints().iter().all(|joint| joint.rest.scale == Vec3::ONE));
    assert_has_point(&model, 0.0, vec3(0.0, 2.0, 0.0));
    assert_has_point(&model, 1.0, vec3(-1.0, 1.0, 0.0));
    // Half of this one follows the elbow, although the file gives both joints a weight of 1.
    assert_has_point(&model, 1.0, vec3(0.05, 1.05, 0.0));
}

#[test]
fn a_point_without_weight_follows_its_node() {
    let moved = "\"Mesh\" {\nProperties70: {\nP: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,300\n}";
    let model = load(ARM.replacen("\"Mesh\" {", moved, 1)).unwrap();
    assert_has_point(&model, 0.0, vec3(0.0, 0.0, 3.0));
    assert_has_point(&model, 0.0, vec3(0.1, 0.0, 0.0));
}

#[test]
fn a_morph_passes_through_its_in_between_shape() {
    let model = load(ARM).unwrap();
    assert_eq!(model.morph("bulge").unwrap().index(), 1);
    for (time_s, offset) in
        [(0.25, vec3(0.05, 0.0, 0.0)), (0.5, vec3(0.1, 0.0, 0.0)), (0.75, vec3(0.05, 0.0, 0.1)), (1.0, Vec3::Z * 0.2)]
    {
        assert_has_point(&model, time_s, Vec3::X * 0.1 + offset);
    }
    // Only the part that it moves has targets, and those list one vertex.
    let listed =
        |mesh: usize| Vec::from_iter(model.meshes()[mesh].morph_targets.iter().map(|target| target.vertices.len()));
    assert_eq!([listed(0), listed(1)], [vec![1, 1], vec![]]);
}

#[test]
fn materials_keep_their_colour_opacity_and_texture() {
    let model = with_weave(ARM, &png(1, &[[9, 9, 9, 255]]));
    let [cloth, lace] = model.materials() else { panic!("{:?}", model.materials()) };
    assert_eq!((cloth.base_color, cloth.roughness, cloth.base_color_texture.is_some()), (Vec4::ONE, 0.5, true));
    assert_eq!((lace.base_color, lace.alpha_mode), (Vec4::new(0.5, 0.25, 0.0, 0.25), AlphaMode::Blend));
    assert!(cloth.double_sided, "the strip is open");
    assert!(model.meshes()[0].uvs[0].contains(&Vec2::new(1.0, 0.75)));
    assert_eq!(model.warnings(), [""; 0]);
}

#[test]
fn a_texture_is_found_wherever_packs_put_it() {
    let picture = png(1, &[[1, 2, 3, 255]]);
    for place in [
        "weave.psd",
        "weave.png",
        "maps/weave.tga",
        "Hero/maps/weave.png",
        "model.fbm/weave.png",
        "../textures/weave.jpg",
    ] {
        let model = load_with(&Importer::new(), ARM.as_bytes(), &[(place, &picture)]).unwrap();
        let images: Vec<_> = model.images().iter().map(|image| (image.name.as_str(), &image.rgba[..])).collect();
        assert_eq!(images, [("weave.psd", &[1, 2, 3, 255][..])], "{place}");
    }
    let video = format!("Video: 23, \"Video::weave\", \"Clip\" {{\nContent: , \"{}\"\n}}\n", base64(&picture));
    assert_eq!(load(arm_with(&video, "C: \"OO\",23,22")).unwrap().images()[0].rgba, [1, 2, 3, 255]);

    let bare = load(ARM).unwrap();
    assert_warns(&bare, "weave.psd");
    assert_eq!(bare.materials()[0].base_color, Vec4::new(0.5, 0.5, 0.5, 1.0));
}

#[test]
fn a_texture_outside_the_asset_root_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let (outside, file) = (folder.path().join("private.png"), folder.path().join("pack/models/arm.fbx"));
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&outside, png(1, &[[0; 4]])).unwrap();
    std::fs::write(&file, ARM.replace(r"..\..\..\Work\Hero\maps\weave.psd", "../../private.png")).unwrap();
    let model = Importer::new().load(&file).unwrap();
    assert!(model.images().is_empty());
    assert_warns(&model, "not at its path inside the asset root");
    assert_eq!(Importer::new().asset_root(folder.path()).load(&file).unwrap().images().len(), 1);
}

#[test]
fn a_transparency_map_is_a_cut_out_unless_it_is_mostly_translucent() {
    let text = arm_with("", "C: \"OP\",22,20, \"TransparentColor\"");
    for (alphas, mode) in [
        ([255, 255, 255], AlphaMode::Opaque),
        ([0, 100, 255], AlphaMode::Mask(0.5)),
        ([90, 100, 255], AlphaMode::Blend),
    ] {
        let model = with_weave(&text, &png(3, &alphas.map(|alpha| [9, 9, 9, alpha])));
        assert_eq!(model.materials()[0].alpha_mode, mode);
    }
}

#[test]
fn a_gloss_map_becomes_roughness() {
    let model = with_weave(&arm_with("", "C: \"OP\",22,20, \"ShininessExponent\""), &png(1, &[[55, 55, 55, 255]]));
    let cloth = &model.materials()[0];
    let image = &model.images()[cloth.metallic_roughness_texture.unwrap().image.index()];
    assert_eq!((cloth.roughness, cloth.metallic, image.rgba[1]), (1.0, 0.0, 200));
}

#[test]
fn hidden_meshes_and_collision_shapes_are_left_out_by_name() {
    let hidden = triangle(60, "Spare", "P: \"Visibility\", \"Visibility\", \"\", \"A\",0", 0);
    let collision = triangle(62, "UCX_Sleeve", "", 0);
    let model = load(arm_with(&(hidden.0 + &collision.0), &(hidden.1 + &collision.1))).unwrap();
    assert_eq!(model.part_names(), ["Sleeve"]);
    assert_warns(&model, r#""Spare", "UCX_Sleeve""#);
}

#[test]
fn the_children_of_an_lod_group_are_its_levels() {
    let group =
        "Model: 70, \"Model::Shield\", \"LodGroup\" {\n}\nNodeAttribute: 71, \"NodeAttribute::\", \"LodGroup\" {\n}\n";
    let near = triangle(60, "Near", "", 70);
    let far = triangle(62, "Far", "P: \"Visibility\", \"Visibility\", \"\", \"A\",0", 70);
    let connections = format!("C: \"OO\",70,0\nC: \"OO\",71,70\n{}{}", near.1, far.1);
    let model = load(arm_with(&format!("{group}{}{}", near.0, far.0), &connections)).unwrap();
    assert_eq!(model.part_names(), ["Near", "Sleeve"]);
    let [lod] = model.authored_lods() else { panic!("{:?}", model.authored_lods()) };
    assert_eq!(lod.replaces, model.parts_named("Near").unwrap());
    assert_eq!(model.meshes()[lod.parts[0].mesh.index()].name, "Far");
}

#[test]
fn a_file_with_only_a_clip_lends_it_under_its_own_name() {
    let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let clip = Importer::new()
        .load_bytes("clips/wave.fbx", ARM.replace("\tC: \"OO\",10,1\n", "").as_bytes(), no_files)
        .unwrap();
    assert!(clip.parts().is_empty());
    let model = load(ARM.replace("\tC: \"OO\",52,51\n", "")).unwrap().with_clips_from([&clip]).unwrap();
    let tip = model.pose(model.clip("wave").unwrap(), 1.0).unwrap().parts[1].positions.clone();
    assert!(tip.iter().any(|point| point.distance(vec3(-1.0, 1.0, 0.0)) < 1e-4), "{tip:?}");
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let expected = content(&load(ARM).unwrap());
    let utf16 = format!("\u{feff}{ARM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let respelt = [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        format!("\u{feff}\n\n{ARM}\n\n"),
        format!("; mine\n{ARM}"),
    ];
    for bytes in respelt.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(content(&load(bytes).unwrap()), expected);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for length in (5..ARM.trim_end().len()).step_by(7) {
        assert_refused(load(&ARM[..length]), &["truncated"]);
    }
    assert_refused(load(b"Kaydara FBX Binary  \0\x1a\0"), &["truncated"]);
}

#[test]
fn the_limits_hold() {
    type Lower = fn(&mut Limits);
    let cases: [(&str, Lower); 6] = [
        ("vertices", |limits| limits.vertices = 7),
        ("joints", |limits| limits.joints = 2),
        ("parts", |limits| limits.parts = 1),
        ("influences", |limits| limits.influences = 1),
        ("morph_targets", |limits| limits.morph_targets = 1),
        ("decoded_bytes", |limits| limits.decoded_bytes = 20_000),
    ];
    for (name, lower) in cases {
        let mut limits = Limits::default();
        lower(&mut limits);
        let loaded = load_with(&Importer::new().limits(limits), ARM.as_bytes(), &[]);
        assert!(matches!(loaded, Err(ImportError::TooLarge { limit, .. }) if limit == name), "{name}: {loaded:?}");
    }
}

#[test]
fn a_clip_may_scale_a_joint_that_its_child_does_not_inherit_from() {
    let still = ARM.replace("\"enum\", \"\", \"\",1", "\"enum\", \"\", \"\",2");
    // The shoulder's width goes from 1 to 3 within the take.
    let swelling = still
        .replace("53,3, \"Lcl Rotation\"", "53,2, \"Lcl Scaling\"")
        .replace("d|Z", "d|X")
        .replace("a: 0,180", "a: 1,5");
    let others = "::R\", \"\" {\nProperties70: {\nP: \"d|Y\", \"Number\", \"\", \"A\",1\nP: \"d|Z\", \"Number\", \"\", \"A\",1\n}";
    let source = load(swelling.replace("::R\", \"\" {", others)).unwrap();
    let model = load(still).unwrap().with_clips_from([&source]).unwrap();
    let expected = source.pose(ClipId::new(1), 1.0).unwrap();
    let actual = model.pose(model.clip("model").unwrap(), 1.0).unwrap();
    let points = |pose: throng::PosedModel| Vec::from_iter(pose.parts.into_iter().flat_map(|part| part.positions));
    let (expected, actual) = (points(expected), points(actual));
    assert!(expected.iter().any(|point| point.distance(vec3(0.3, 0.0, 0.2)) < 1e-4), "{expected:?}");
    assert!(expected.iter().zip(&actual).all(|(a, b)| a.distance(*b) < 1e-4), "{expected:?} {actual:?}");
}

#[test]
fn a_thing_is_hidden_only_if_all_its_levels_are() {
    const HIDDEN: &str = "P: \"Visibility\", \"Visibility\", \"\", \"A\",0";
    let nodes = [(60, "Hat", HIDDEN), (62, "Hat_LOD1", ""), (64, "Helmet_LOD0", HIDDEN), (66, "Helmet_LOD1", HIDDEN)];
    let (objects, connections): (String, String) =
        nodes.into_iter().map(|(id, name, properties)| triangle(id, name, properties, 0)).unzip();
    let model = load(arm_with(&objects, &connections)).unwrap();
    assert_eq!((model.part_names(), model.authored_lods().len()), (vec!["Hat", "Sleeve"], 1));
}
