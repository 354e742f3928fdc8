//! glTF materials and textures.

use serde_json::{Value, json};
use throng::glam::{Vec2, Vec3, Vec4};
use throng::model::{AlphaMode, Filter, Model, Texture, Wrap};

use crate::fixture::{Gltf, assert_warns, png};

const RED: [u8; 4] = [255, 0, 0, 255];

/// A triangle of `material`, with one texture for each row of pixels.
fn textured(material: Value, rows: &[&[[u8; 4]]]) -> Gltf {
    let mut gltf = Gltf::triangle();
    for row in rows {
        gltf.texture(&png(row.len() as u32, row));
    }
    gltf.material(material);
    gltf
}

fn pixels(model: &Model, texture: Option<Texture>) -> &[[u8; 4]] {
    model.images()[texture.unwrap().image.index()].rgba.as_chunks().0
}

#[test]
fn every_field_is_read() {
    let material = json!({
        "name": "Shirt",
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6,
            "baseColorTexture": {"index": 4}, "metallicRoughnessTexture": {"index": 3},
        },
        "normalTexture": {"index": 2, "scale": 2}, "occlusionTexture": {"index": 1, "strength": 0.7, "texCoord": 1},
        "emissiveTexture": {"index": 0}, "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}},
        "extras": {"tint_weight": 0.125},
    });
    let model = textured(material, &[&[[0; 4]], &[[1; 4]], &[[2; 4]], &[[3; 4]], &[[4; 4]]]).model();
    let it = &model.materials()[0];
    assert_eq!(
        (&*it.name, it.base_color, it.emissive),
        ("Shirt", Vec4::new(0.1, 0.2, 0.3, 0.4), Vec3::new(4.0, 2.0, 0.0))
    );
    assert_eq!(
        [it.metallic, it.roughness, it.normal_scale, it.occlusion_strength, it.tint_weight],
        [0.5, 0.6, 2.0, 0.7, 0.125]
    );
    assert_eq!((it.alpha_mode, it.double_sided, it.unlit), (AlphaMode::Mask(0.25), true, true));
    let textures = [
        it.emissive_texture,
        it.occlusion_texture,
        it.normal_texture,
        it.metallic_roughness_texture,
        it.base_color_texture,
    ];
    assert_eq!(textures.map(|texture| pixels(&model, texture)[0][0]), [0, 1, 2, 3, 4]);
    assert_eq!(textures.map(|texture| texture.unwrap().uv_set), [0, 1, 0, 0, 0]);
}

#[test]
fn samplers_and_transforms_are_read() {
    let transform =
        json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 2], "texCoord": 1});
    let info = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let gltf = textured(json!({"emissiveTexture": info, "occlusionTexture": info}), &[&[RED]])
        .with("/samplers", json!([{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}]));
    let model = gltf.with("/textures/0/sampler", json!(0)).model();
    let texture = model.materials()[0].emissive_texture.unwrap();
    assert_eq!(model.materials()[0].occlusion_texture, Some(texture));
    let sampler = texture.sampler;
    assert_eq!(
        (sampler.magnify, sampler.minify, sampler.mipmap),
        (Filter::Nearest, Filter::Linear, Some(Filter::Nearest))
    );
    assert_eq!((sampler.wrap, texture.uv_set), ([Wrap::Clamp, Wrap::Mirror], 1));
    // A quarter turn takes +U up the image, and +V to the right.
    assert!(texture.uv_transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(2.0, 0.5), 1e-6));
}

#[test]
fn a_higher_set_of_coordinates_takes_a_free_place() {
    let mut gltf =
        textured(json!({"emissiveTexture": {"index": 0, "texCoord": 3}, "normalTexture": {"index": 0}}), &[&[RED]]);
    gltf.attribute("TEXCOORD_3", "VEC2", &[0.5f32; 6]);
    let model = gltf.model();
    assert_eq!(model.materials()[0].emissive_texture.unwrap().uv_set, 1);
    assert_eq!(model.meshes()[0].uvs[1], [Vec2::splat(0.5); 3]);
    assert_warns(
        &gltf.with("/materials/0/occlusionTexture", json!({"index": 0, "texCoord": 1})).model(),
        "a third set",
    );
}

#[test]
fn a_missing_or_damaged_image_costs_only_its_texture() {
    let material = json!({"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1}});
    let gltf = textured(material, &[&[[9; 4]; 64], &[RED]]);
    let cases = [
        ("/images/0", json!({"uri": "gone.png"}), "gone.png"),
        ("/images/0/bufferView", json!(0), "image 0: is not a PNG"),
        ("/bufferViews/1/byteLength", json!(45), "image 0: the image cannot be decoded"),
        ("/textures/0", json!({}), "no image"),
    ];
    for (pointer, value, warning) in cases {
        let model = gltf.with(pointer, value).model();
        assert_warns(&model, warning);
        assert_eq!((model.materials()[0].normal_texture, model.images().len()), (None, 1));
        assert_eq!(pixels(&model, model.materials()[0].emissive_texture), [RED]);
    }
}

fn specular(extension: Value, rows: &[&[[u8; 4]]]) -> Model {
    textured(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": extension}}), rows).model()
}

#[test]
fn specular_factors_convert_back_to_the_material_that_they_came_from() {
    for metallic in [0.0, 0.3, 0.8, 1.0] {
        let base = Vec3::splat(0.6);
        let reflected = Vec3::splat(0.04).lerp(base, metallic);
        let diffuse = (base * 0.96 * (1.0 - metallic) / (1.0 - reflected.x)).extend(0.5).to_array();
        let model = specular(
            json!({"diffuseFactor": diffuse, "specularFactor": reflected.to_array(), "glossinessFactor": 0.75}),
            &[],
        );
        let it = &model.materials()[0];
        assert!(it.base_color.abs_diff_eq(base.extend(0.5), 1e-4) && (it.metallic - metallic).abs() < 1e-4, "{it:?}");
        assert_eq!(it.roughness, 0.25);
    }
}

#[test]
fn specular_textures_convert_texel_by_texel() {
    let extension = json!({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}});
    // Red plastic, then gold. 56 is the sRGB of a dielectric's 4%.
    let model = specular(extension, &[&[[200, 0, 0, 77], [0, 0, 0, 255]], &[[56, 56, 56, 55], [255, 200, 80, 255]]]);
    let it = &model.materials()[0];
    assert_eq!(pixels(&model, it.base_color_texture), [[200, 0, 0, 77], [255, 200, 80, 255]]);
    assert_eq!(pixels(&model, it.metallic_roughness_texture), [[255, 200, 0, 255], [255, 0, 255, 255]]);
    assert_eq!((it.base_color, it.metallic, it.roughness, model.images().len()), (Vec4::ONE, 1.0, 1.0, 2));
}

#[test]
fn specular_materials_on_one_atlas_share_its_conversion() {
    let material =
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"specularGlossinessTexture": {"index": 0}}}});
    let mut gltf = textured(material.clone(), &[&[RED]]);
    gltf.material(material);
    assert_eq!(gltf.model().images().len(), 2);
}

#[test]
fn a_lost_specular_texture_leaves_no_mirror() {
    let material =
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"specularGlossinessTexture": {"index": 0}}}});
    let model = textured(material, &[&[[9; 4]; 64]]).with("/bufferViews/1/byteLength", json!(45)).model();
    assert!(model.materials()[0].metallic < 1e-3 && model.materials()[0].roughness == 0.5, "{:?}", model.materials());
}

#[test]
fn only_vrms_own_shaders_ignore_vertex_colours() {
    let mut gltf = textured(json!({"extensions": {"KHR_materials_unlit": {}}}), &[]);
    gltf.attribute("COLOR_0", "VEC4", &[0.0f32; 12]);
    let has_colors = |pointer: &str, value: Value| !gltf.with(pointer, value).model().meshes()[0].colors.is_empty();
    assert!(!has_colors("/materials/0/extensions/VRMC_materials_mtoon", json!({"specVersion": "1.0"})));
    assert!(has_colors("/extensions/VRMC_vrm", json!({"specVersion": "1.0"})));
    for (shader, expected) in [("VRM/MToon", false), ("VRM/UnlitCutout", false), ("VRM_USE_GLTFSHADER", true)] {
        let properties = json!([{"shader": shader}, {"shader": "VRM/MToon"}]);
        assert_eq!(has_colors("/extensions/VRM/materialProperties", properties), expected, "{shader}");
    }
    assert!(has_colors("/extensions/VRM", json!("not what VRM defines")));
}
