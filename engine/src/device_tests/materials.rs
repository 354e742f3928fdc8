//! Each of a material's textures, through both rasterisers, by the debug views of the G-buffer.

use glam::{Affine2, Affine3A, Quat, Vec2, Vec4, vec2};

use super::*;
use crate::DebugView;
use crate::model::{AlphaMode, Binding, Image, Influence, Joint, Morph, MorphTarget, Part, Skin, Texture};

fn texture(builder: &mut ModelBuilder, width: u32, texels: &[[u8; 4]]) -> Texture {
    Texture::new(builder.add_image(Image::new("texels", width, texels.len() as u32 / width, texels.concat())))
}

impl Rig {
    pub(super) fn debug_picture(&mut self, view: DebugView, camera: &Camera) -> Picture {
        self.host.settings_mut().debug.view = Some(view);
        let picture = self.picture(camera);
        self.host.settings_mut().debug.view = None;
        picture
    }

    #[track_caller]
    fn assert_normal(&mut self, camera: &Camera, expected: Vec3) {
        let bytes = pixel(&self.debug_picture(DebugView::Normal, camera), 160, 90);
        assert_close(Vec3::from_array(bytes.map(f32::from)) / 127.5 - 1.0, expected.normalize(), 0.025);
    }
}

#[test]
fn each_texture_has_its_channels_colour_space_and_coordinates() {
    let mut builder = ModelBuilder::new("maps");
    let mut mesh = fixtures::square(32);
    // The second set has the first's axes swapped.
    mesh.uvs[1] = mesh.uvs[0].iter().map(|uv| vec2(uv.y, uv.x)).collect();
    let halves = [[[40, 100, 200, 0]; 8], [[255; 4]; 8]].concat();
    let (left, shifted) = (texture(&mut builder, 16, &halves), Affine2::from_translation(Vec2::X * 0.5));
    let top = Texture { uv_set: 1, ..left };
    let material = Material {
        base_color_texture: Some(Texture { uv_transform: shifted, ..left }),
        metallic_roughness_texture: Some(left),
        occlusion_texture: Some(top),
        emissive_texture: Some(Texture { uv_transform: shifted, ..top }),
        metallic: 1.0,
        roughness: 0.5,
        occlusion_strength: 0.5,
        emissive: Vec3::splat(8.0),
        ..Material::default()
    };
    let model = fixtures::still(&mut builder, [(mesh, material)]);
    validated(|rig| {
        rig.darken();
        let model = rig.add(&model);
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        rig.scene.environment.exposure = 0.125;
        // Each view's pixel in the one quarter or half that is not white, and in the opposite quarter.
        let (texel, white) = ([40, 100, 200], [255; 3]);
        rig.with_both_rasterisers(|rig| {
            for (view, [x, y], marked, other) in [
                (DebugView::BaseColor, [200, 50], texel, white),
                (DebugView::Metallic, [120, 130], [200; 3], white),
                (DebugView::Roughness, [120, 130], [50; 3], [128; 3]),
                (DebugView::Occlusion, [200, 50], [148; 3], white),
                (DebugView::Emission, [120, 130], texel, white),
            ] {
                let picture = rig.debug_picture(view, &head_on());
                for (found, expected) in [(pixel(&picture, x, y), marked), (pixel(&picture, 320 - x, 180 - y), other)] {
                    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{view:?}: {found:?}");
                }
            }
        });
        assert_close(rig.radiance(&head_on()).at(120, 130), vec3(0.0212, 0.1274, 0.5776), 0.005);
    });
}

/// A skinned square whose normal map leans right and up, with a morph that turns its tangents a quarter to the left.
fn bumpy(has_tangents: bool, pose: Transform) -> Model {
    let mut builder = ModelBuilder::new("bumpy");
    let normal_texture = Some(texture(&mut builder, 1, &[[191, 159, 238, 255]]));
    let material = Material { normal_texture, normal_scale: 2.0, double_sided: true, ..Material::default() };
    let mut mesh = Mesh { material: Some(builder.add_material(material)), ..fixtures::square(32) };
    let count = mesh.positions.len();
    mesh.influences = vec![Influence { joint: 0, weight: 1.0 }; count];
    mesh.tangents = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); count * usize::from(has_tangents)];
    mesh.morph_targets = vec![MorphTarget { tangents: vec![vec3(-1.0, 1.0, 0.0); count], ..MorphTarget::default() }];
    let joint = builder.add_joint(Joint::new("root", None, pose));
    let (skin, morphs) =
        (builder.add_skin(Skin::new([(joint, Affine3A::IDENTITY)])), vec![builder.add_morph(Morph::new("turn", 0.0))]);
    let mesh = builder.add_mesh(mesh);
    builder.add_part(Part { morphs, ..Part::new(mesh, Binding::Skinned(skin)) });
    builder.build().unwrap()
}

#[test]
fn a_normal_map_follows_skinned_morphed_and_mirrored_tangents() {
    let (leaning, turn) = (vec3(0.996, 0.494, 0.867), Quat::from_euler(glam::EulerRot::ZYX, 1.0, 0.4, -0.3));
    let behind = Camera::looking_at(Vec3::Z * -2.0, Vec3::ZERO);
    validated(|rig| {
        rig.darken();
        for (has_tangents, mirror) in
            [(true, Vec3::ONE), (true, vec3(-1.0, 1.0, 1.0)), (false, Vec3::ONE), (false, vec3(1.0, -1.0, 1.0))]
        {
            let model =
                rig.add(&bumpy(has_tangents, Transform { position: Vec3::ZERO, rotation: turn, scale: mirror }));
            let spin = Quat::from_rotation_z(2.0);
            let character = rig.scene.spawn(model, Spawn::new(Transform::IDENTITY.with_rotation(spin))).unwrap();
            let in_world = |normal: Vec3| spin * turn * (normal * mirror);
            rig.with_both_rasterisers(|rig| {
                rig.assert_normal(&head_on(), in_world(leaning));
                rig.assert_normal(&behind, -in_world(leaning));
            });
            if has_tangents {
                rig.scene.set_morph(character, crate::model::MorphId::new(0), Some(1.0)).unwrap();
                rig.assert_normal(&head_on(), in_world(vec3(-leaning.y, leaning.x, leaning.z)));
            }
            rig.scene.remove_model(model).unwrap();
        }
    });
}

#[test]
fn a_glowing_model_glows_as_much_when_it_is_baked() {
    validated(|rig| {
        rig.darken();
        let mut builder = ModelBuilder::new("lantern");
        let emissive_texture = Some(texture(&mut builder, 2, &[[255; 4], [0; 4], [0; 4], [255; 4]]));
        let material = Material { emissive: vec3(4.0, 2.0, 0.0), emissive_texture, ..Material::default() };
        let model = rig.add(&fixtures::still(&mut builder, [(fixtures::ball(), material)]));
        let dice = &mut Dice(1);
        let spawn = |at: usize| {
            Spawn::new(
                Transform::at(vec3((at % 30) as f32 - 14.5, (at / 30) as f32 - 8.0, 0.0) * 2.13)
                    .with_rotation(dice.rotation()),
            )
        };
        rig.scene.spawn_many(model, (0..510).map(spawn)).unwrap();
        let camera = Camera::looking_at(Vec3::Z * 90.0, Vec3::ZERO);
        let (exact, triangles) = (rig.radiance(&camera).mean(), rig.host.renderer().stats().triangles);
        rig.host.settings_mut().lod_error_px = 1.0;
        assert_close(rig.radiance(&camera).mean(), exact, 0.1);
        assert!(rig.host.renderer().stats().triangles < triangles / 10 && exact.x > 0.05);
    });
}

#[test]
fn a_very_bright_emission_keeps_its_hue() {
    validated(|rig| {
        rig.darken();
        rig.scene.environment.exposure = 1e-6;
        rig.place(fixtures::square(1), Material { emissive: vec3(1e6, 4e5, 1e5), ..Material::default() });
        assert_close(rig.radiance(&head_on()).middle(), vec3(1.0, 0.4, 0.1), 0.02);
    });
}

#[test]
fn anisotropy_keeps_a_slanted_texture_sharp() {
    validated(|rig| {
        let mut builder = ModelBuilder::new("stripes");
        let stripes: Vec<_> = (0..64 * 64).map(|at| [if at % 8 < 4 { 0 } else { 255 }; 4]).collect();
        let base_color_texture = Some(texture(&mut builder, 64, &stripes));
        let material = Material { base_color_texture, ..fixtures::unlit(Vec3::ONE) };
        let model = rig.add(&fixtures::still(&mut builder, [(fixtures::square(1), material)]));
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let [blurred, sharp] = [1, 16].map(|anisotropy| {
            rig.host.settings_mut().anisotropy = anisotropy;
            let light = rig.radiance(&Camera::looking_at(vec3(0.0, -5.0, 0.2), Vec3::ZERO).orthographic(2.0));
            (100..220).map(|x| (light.at(x, 90).x - 0.5).abs()).sum::<f32>() / 120.0
        });
        assert!(blurred < 0.1 && sharp > 0.3, "{blurred} and {sharp}");
    });
}

#[test]
fn generated_tangents_follow_a_turned_or_mirrored_normal_map() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inputs/normal-map-turned");
    let quarter_turn = r#"{"rotation": 1.5707963267948966}"#;
    // The image's normal leans to its right.
    let cases = [
        (quarter_turn, vec3(0.0, -0.6, 0.8)),
        (r#"{"rotation": -0.5, "offset": [7, 3]}"#, vec3(0.6 * 0.5f32.cos(), 0.6 * 0.5f32.sin(), 0.8)),
        (r#"{"scale": [-2, 1]}"#, vec3(-0.6, 0.0, 0.8)),
    ];
    validated(|rig| {
        for name in ["with normals.gltf", "without normals.gltf"] {
            let text = std::fs::read_to_string(format!("{path}/{name}")).unwrap();
            for (transform, expected) in cases {
                let model = rig.add(&fixtures::import(name, text.replace(quarter_turn, transform).as_bytes()).unwrap());
                rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
                rig.assert_normal(&head_on(), expected);
                rig.scene.remove_model(model).unwrap();
            }
        }
    });
}

/// The share of a [`fixtures::square`] that is drawn, when it is about `side_px` across.
fn coverage(rig: &mut Rig, side_px: f32) -> f32 {
    let camera = head_on().orthographic(2.0 * SIZE[1] as f32 / side_px);
    count(&rig.mask(&camera)) as f32 / (side_px * side_px.min(SIZE[1] as f32))
}

#[test]
fn masked_strands_cover_as_much_at_every_size() {
    validated(|rig| {
        // Hard strands; soft ones, whose mean alpha passes; and those that only just pass under a faint material.
        for (alphas, cutoff, factor) in [([0, 255], 0.5, 1.0), ([60, 255], 0.3, 1.0), ([150, 170], 0.5, 0.8)] {
            let mut builder = ModelBuilder::new("hair");
            let mut hair =
                Material { base_color: Vec4::splat(factor), ..fixtures::strands(&mut builder, alphas, cutoff) };
            // Another map takes the base colour through the shader's other path.
            hair.metallic_roughness_texture = hair.base_color_texture.filter(|_| factor < 1.0);
            let model = rig.add(&fixtures::still(&mut builder, [(fixtures::square(1), hair)]));
            rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
            for anisotropy in [1, 16] {
                rig.host.settings_mut().anisotropy = anisotropy;
                for side_px in [300.0, 250.0, 180.0, 90.0, 64.0, 46.0, 32.0, 22.0, 16.0] {
                    let found = coverage(rig, side_px);
                    assert!((found - 0.3).abs() < 0.03, "{alphas:?}: {found} at {side_px} pixels, {anisotropy}x");
                }
            }
            rig.scene.remove_model(model).unwrap();
        }
    });
}

#[test]
fn layers_of_masked_strands_add_up_at_a_distance() {
    validated(|rig| {
        let mut builder = ModelBuilder::new("hair");
        let hair = fixtures::strands(&mut builder, [0, 255], 0.5);
        let model = rig.add(&fixtures::still(&mut builder, [(fixtures::square(1), hair)]));
        for turns in [0.0, 0.25] {
            let across = Quat::from_rotation_z(turns * std::f32::consts::TAU);
            rig.scene.spawn(model, Spawn::new(Transform::at(Vec3::Z * turns).with_rotation(across))).unwrap();
        }
        // Each leaves 70% open.
        let found = coverage(rig, 32.0);
        assert!((found - 0.51).abs() < 0.04, "{found}");
    });
}

#[test]
fn the_software_rasteriser_cuts_the_holes_that_the_hardware_would() {
    validated(|rig| {
        rig.darken();
        let mut builder = ModelBuilder::new("lace");
        let alpha = |at: usize| if (at % 64 / 11 + at / 64 / 7).is_multiple_of(3) { 255 } else { 0 };
        let texels = (0..64 * 64).flat_map(|at| [255, 255, 255, alpha(at)]).collect();
        let lace = Material {
            base_color_texture: Some(Texture::new(builder.add_image(Image::new("lace", 64, 64, texels)))),
            alpha_mode: AlphaMode::Mask(0.5),
            ..Material::default()
        };
        let model = rig.add(&fixtures::still(&mut builder, [(fixtures::square(12), lace)]));
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let mut masks = Vec::new();
        rig.with_both_rasterisers(|rig| masks.push(rig.mask(&head_on().orthographic(3.6))));
        let [hardware, software] = [0, 1].map(|at| count(&masks[at]) as f32);
        let apart = masks[0].iter().zip(&masks[1]).filter(|(a, b)| a != b).count() as f32;
        assert!((hardware / 1e4 - 1.0 / 3.0).abs() < 0.03 && (software / hardware - 1.0).abs() < 0.05, "{software}");
        assert!(apart < 0.2 * hardware, "{apart} of {hardware}");
    });
}

#[test]
fn a_far_crowd_of_masked_strands_covers_as_much_as_a_near_one() {
    validated(|rig| {
        let mut builder = ModelBuilder::new("hair");
        let hair = fixtures::strands(&mut builder, [0, 255], 0.5);
        let model = rig.add(&fixtures::still(&mut builder, [(fixtures::square(12), hair)]));
        // A metre is a pixel. The spacing's fraction is the golden ratio's, so the grid does not beat against the pixels.
        let place = |at: usize| Spawn::at(vec3((at % 20) as f32 - 9.5, (at / 20) as f32 - 9.5, 0.0) * 8.618);
        let cards = rig.scene.spawn_many(model, (0..400).map(place)).unwrap();
        let camera = Camera::looking_at(Vec3::Z * 20.0, Vec3::ZERO).orthographic(SIZE[1] as f32);
        for side_px in [8.0, 5.0, 3.0, 1.5] {
            cards.iter().for_each(|&card| rig.scene.set_scale(card, Vec3::splat(side_px / 2.0)).unwrap());
            let found = count(&rig.mask(&camera)) as f32 / (400.0 * side_px * side_px);
            assert!((found - 0.3).abs() < 0.04, "{found} at {side_px} pixels");
        }
    });
}
