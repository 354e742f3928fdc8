//! Block-compressed textures take a quarter of the memory, and look as the plain ones do.

use super::*;
use crate::Preparer;
use crate::model::{Image, Texture};

/// The peak signal-to-noise ratio in decibels, over the pixels that the model covers.
fn psnr_db(plain: &Picture, compressed: &Picture, mask: &[bool]) -> f64 {
    let covered = plain.rgba.chunks(4).zip(compressed.rgba.chunks(4)).zip(mask).filter(|(_, is_covered)| **is_covered);
    let squares =
        covered.flat_map(|((a, b), _)| (0..3).map(|channel| f64::from(a[channel].abs_diff(b[channel])).powi(2)));
    -10.0 * (squares.sum::<f64>() / (3 * count(mask)) as f64 / (255.0 * 255.0)).log10()
}

/// The model at rest from near, so that it fills the picture, and the pixels that it covers.
fn portrait(rig: &mut Rig, prepared: &PreparedModel) -> (Picture, Vec<bool>) {
    let bounds = &prepared.0.clips[0];
    let model = rig.scene.add_model(prepared).unwrap();
    rig.scene
        .spawn(model, Spawn::new(Transform::at(-bounds.center / bounds.radius).with_scale(bounds.radius.recip())))
        .unwrap();
    rig.scene.environment.ground = None;
    rig.host.settings_mut().lod_error_px = 0.0;
    let mask = rig.mask(&Camera::looking_at(vec3(0.9, 0.3, 1.5), Vec3::ZERO));
    assert!(count(&mask) > 1000);
    rig.scene.remove_model(model).unwrap();
    (rig.host.read_picture().unwrap(), mask)
}

fn assert_looks_the_same(rig: &mut Rig, model: &Model) {
    let [plain, compressed] =
        [false, true].map(|compresses| Preparer::new().compress_textures(compresses).prepare(model).unwrap());
    let share = compressed.memory().texture_bytes as f64 / plain.memory().texture_bytes as f64;
    let ((expected, mask), (actual, _)) = (portrait(rig, &plain), portrait(rig, &compressed));
    let psnr_db = psnr_db(&expected, &actual, &mask);
    note(format!("{}: {psnr_db:.1} dB in {share:.4} of the memory", model.name()));
    // Each mip level is padded to whole blocks.
    assert!(share < 0.255 && psnr_db > 40.0);
}

/// A ball with a colour map and a normal map, whose sides are no multiples of a block's.
fn patterned_ball() -> Model {
    const SIZE: [u32; 2] = [510, 258];
    let image = |name, texel: fn(f32, f32) -> Vec3| {
        let at = |index: u32| texel((index % SIZE[0]) as f32, (index / SIZE[0]) as f32).extend(1.0) * 127.5 + 127.5;
        Image::new(
            name,
            SIZE[0],
            SIZE[1],
            (0..SIZE[0] * SIZE[1]).flat_map(|index| at(index).to_array().map(|it| it as u8)).collect(),
        )
    };
    let mut builder = ModelBuilder::new("patterned ball");
    let colors = builder.add_image(image("colours", |x, y| vec3(x / 47.0, y / 31.0, (x + y) / 71.0).map(f32::sin)));
    let normals = builder.add_image(image("normals", |x, y| vec3((x / 17.0).sin(), (y / 13.0).cos(), 1.5).normalize()));
    let material = Material {
        base_color_texture: Some(Texture::new(colors)),
        normal_texture: Some(Texture::new(normals)),
        ..Material::default()
    };
    fixtures::still(&mut builder, [(fixtures::ball(), material)])
}

#[cfg_attr(test, test)]
pub(super) fn colours_and_normals_survive() {
    validated(|rig| assert_looks_the_same(rig, &patterned_ball()));
}

/// On a card, since a software driver gets the blocks decoded.
#[test]
fn blocks_look_the_same_as_they_are_and_take_a_quarter_of_the_device_s_memory() {
    pretending("discrete=1024", |rig| {
        let model = patterned_ball();
        assert_looks_the_same(rig, &model);
        let model = model.with_texture(Image::new("large", 2048, 2048, vec![99; 16 << 20]), None).unwrap();
        let [plain, compressed] = [false, true].map(|compresses| {
            let before = (0..4).map(|_| rig.draw(&head_on()).memory.models).last().unwrap();
            let id =
                rig.scene.add_model(&Preparer::new().compress_textures(compresses).prepare(&model).unwrap()).unwrap();
            let after = (0..4).map(|_| rig.draw(&head_on()).memory.models).last().unwrap();
            rig.scene.remove_model(id).unwrap();
            after - before
        });
        note(format!("{compressed} bytes against {plain}"));
        assert!(plain > 20 << 20 && (0.24..0.26).contains(&(compressed as f64 / plain as f64)));
    });
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_stays_within_40_db() {
    pretending("discrete=1024", |rig| {
        rig.host.resize([720, 720]).unwrap();
        for name in ["CesiumMan.glb", "Fox.glb", "Knight.glb"] {
            assert_looks_the_same(rig, &crate::import::load(fixtures::corpus("gltf").join(name)).unwrap());
        }
    });
}

#[cfg(feature = "ktx2")]
#[test]
fn a_ktx2_image_reaches_the_device_as_its_transcoder_gives_it() {
    use crate::asset::prepare::TexelFormat;
    let file = include_bytes!("../../tests/import/encoded/quadrants-uastc.ktx2");
    let obj = b"mtllib m\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3";
    let side_file = |name: &str| Ok(if name == "m" { b"newmtl a\nmap_Kd q.ktx2".to_vec() } else { file.to_vec() });
    let model = crate::import::Importer::new().load_bytes("card", obj, side_file).unwrap();
    let [plain, compressed] =
        [false, true].map(|compresses| Preparer::new().compress_textures(compresses).prepare(&model).unwrap());
    let first = compressed.0.textures.mip_chains.values().next().unwrap().levels(&model.images()[0]).next().unwrap();
    let blocks = basisu::Transcoder::new(file)
        .unwrap()
        .transcode(0, basisu::TargetFormat::Bc7Rgba, basisu::DecodeFlags::NONE)
        .unwrap();
    assert_eq!((first.format, first.bytes), (TexelFormat::Bc7, &blocks[..]));
    pretending("discrete=1024", |rig| {
        assert!(differing(&portrait(rig, &plain).0, &portrait(rig, &compressed).0, 8) < 20)
    });
}
