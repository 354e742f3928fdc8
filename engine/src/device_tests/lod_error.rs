//! Checks that what the device really draws stays within `lod_error_px`, and that LODs keep their colours and shadows.

use std::path::Path;

use glam::{Quat, Vec3Swizzles};
use throng_shaders::layout::{SET_EARLY, SET_LATE};

use super::*;
use crate::PosedModel;
use crate::fixtures::worse;
use crate::model::Topology;

/// The distance from a point to a triangle.
fn distance(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |&(from, to): &(Vec3, Vec3)| {
        let along = ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        point.distance(from.lerp(to, along))
    };
    edges.iter().map(to_edge).fold(f32::MAX, f32::min)
}

/// How far a spread of the corners and middles of one drawn character's triangles are from its exact surface.
fn stray(prepared: &PreparedModel, pose: &PosedModel, lod: usize, vertex: impl Fn(u32) -> Vec3) -> f32 {
    let (model, surface) = (prepared.model(), &prepared.0.surface);
    let meshes = model.parts().iter().map(|part| &model.meshes()[part.mesh.index()]).zip(&pose.parts);
    let exact = meshes.filter(|(mesh, _)| mesh.topology == Topology::Triangles).flat_map(|(mesh, posed)| {
        mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| posed.positions[at as usize]))
    });
    let exact: Vec<_> = exact.map(|[a, b, c]| (a.min(b).min(c), a.max(b).max(c), [a, b, c])).collect();
    let ranges = surface.ranges.iter().flatten().filter(|range| range.lod as usize == lod && range.triangle_count > 0);
    let drawn = ranges.flat_map(|range| {
        surface.indices[range.first_index as usize..][..range.index_count as usize].as_chunks::<3>().0
    });
    let drawn: Vec<_> = drawn.map(|corners| corners.map(&vertex)).collect();
    assert!(!drawn.is_empty() && drawn.as_flattened().iter().all(|corner| corner.is_finite()), "LOD {lod}");
    let points = drawn.iter().step_by(drawn.len() / 40 + 1).flat_map(|&[a, b, c]| [a, (a + b + c) / 3.0]);
    let nearest = |point: Vec3| {
        exact.iter().fold(f32::MAX, |best, &(low, high, triangle)| {
            if point.distance(point.clamp(low, high)) < best { best.min(distance(point, triangle)) } else { best }
        })
    };
    points.map(nearest).fold(0.0, worse)
}

/// The worst error in pixels among characters from 200 pixels across down to 2, at random clips and phases.
fn worst_error_px(rig: &mut Rig, prepared: &PreparedModel) -> f32 {
    let (model, dice) = (rig.scene.add_model(prepared).unwrap(), &mut Dice(11));
    let (focal_px, scale) = (90.0 / 30f32.to_radians().tan(), 1.0 / prepared.0.clips[0].radius);
    let spawn = |at: usize| {
        let clip = ClipId::new((dice.roll() * prepared.model().clips().len() as f32) as usize);
        let position = (dice.vector().xy() * 0.3).extend(-1.0) * 2.0 * focal_px / (200.0 * 0.86f32.powi(at as i32));
        let transform =
            Transform::at(position).with_rotation(Quat::from_rotation_y(6.3 * dice.roll())).with_scale(scale);
        Spawn::new(transform).playing(Play::new(clip).phase(dice.roll()))
    };
    let characters = rig.scene.spawn_many(model, (0..32).map(spawn)).unwrap();
    rig.host.settings_mut().occlusion_culling = false;
    let stats = rig.draw(&Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z));
    assert!(stats.visible - stats.between_pixels > 24, "{stats:?}");

    let worst = worst_stray_px(rig, |scene, slot| scene.pose(characters[slot]).unwrap());
    rig.scene.remove_model(model).unwrap();
    worst
}

/// The largest distance, in pixels, of the last frame's characters from their `exact` poses. They must be of one model,
/// and seen down -Z from z = 0.
pub(super) fn worst_stray_px(rig: &mut Rig, exact: impl Fn(&Scene, usize) -> PosedModel) -> f32 {
    let (instances, skinned) =
        (rig.download(|all| &all.shared.work.instances), rig.download(|all| &all.shared.work.skinned));
    let first_vertex = rig.download(|all| &all.scene.gpu.models.lods.buffer)[0].first_vertex;
    let (focal_px, mut strays_px) = (90.0 / 30f32.to_radians().tan(), Vec::new());
    for (lod, work) in rig.download(|all| &all.shared.work.lods).iter().enumerate() {
        let [first, end] = [SET_EARLY, SET_LATE].map(|set| work.first_instance[set as usize][0] as usize);
        for instance in &instances[first..end] {
            let (slot, vertex) = (instance.character as usize, |at| {
                skinned[instance.skinned_offset.wrapping_add(first_vertex + at) as usize].position
            });
            let (units, transform) = (
                stray(rig.scene.model_at(slot), &exact(&rig.scene, slot), lod, vertex),
                rig.scene.characters.transforms[slot],
            );
            strays_px.push(units * transform.scale.x * focal_px / -transform.position.z);
        }
    }
    strays_px.into_iter().reduce(worse).expect("no character was drawn")
}

static CORPUS: std::sync::LazyLock<Vec<PreparedModel>> = std::sync::LazyLock::new(corpus_characters);

/// The corpus's animated characters: whatever has a skin, a clip and enough triangles to simplify.
fn corpus_characters() -> Vec<PreparedModel> {
    let list = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let entries = list(&fixtures::corpus("gltf")).into_iter();
    let files = entries.flat_map(|path| if path.is_dir() { list(&path) } else { vec![path] });
    let models = files.filter(|path| path.extension().is_some_and(|ending| ending == "glb" || ending == "gltf"));
    let load = |path| crate::asset::import::load(path).unwrap_or_else(|error| panic!("{error}"));
    let characters = models.map(load).filter(|model| {
        let vertices: usize = model.meshes().iter().map(|mesh| mesh.positions.len()).sum();
        !model.skins().is_empty() && !model.clips().is_empty() && vertices > 300
    });
    let prepared: Vec<_> = characters.map(|model| PreparedModel::new(&model).unwrap()).collect();
    assert!(prepared.len() >= 12, "the corpus has only {} characters", prepared.len());
    prepared
}

/// The size of a character in the pictures that compare looks, and the sizes whose LODs it is drawn with. Raising the
/// allowed error instead of moving away picks the same LODs and poses, and keeps sampling noise out of the comparison.
const SHOWN_PX: f32 = 40.0;
const SIZES_PX: [f32; 5] = [40.0, 20.0, 10.0, 5.0, 2.0];

/// 60 characters a metre in radius, at random headings, clips and phases, around `middle`.
fn parade(rig: &mut Rig, prepared: &PreparedModel, middle: Vec3) -> ModelId {
    let (model, dice) = (rig.scene.add_model(prepared).unwrap(), &mut Dice(12));
    let spawn = |at: usize| {
        let clip = ClipId::new((dice.roll() * prepared.model().clips().len() as f32) as usize);
        let transform = Transform::at(middle + vec3((at % 10) as f32 - 4.5, 0.0, (at / 10) as f32 - 2.5) * 2.4);
        let transform = transform
            .with_rotation(Quat::from_rotation_y(2.4 * at as f32))
            .with_scale(1.0 / prepared.0.clips[0].radius);
        Spawn::new(transform).playing(Play::new(clip).phase(dice.roll()))
    };
    rig.scene.spawn_many(model, (0..60).map(spawn)).unwrap();
    model
}

/// The largest difference over all sizes from what `measure` gives for the exact characters, as a share of that.
fn worst_difference(
    rig: &mut Rig,
    prepared: &PreparedModel,
    middle: Vec3,
    camera: &Camera,
    measure: fn(&Picture, &[bool]) -> Vec3,
) -> f32 {
    rig.host.resize(SIZE.map(|side| 2 * side)).unwrap();
    let model = parade(rig, prepared, middle);
    let mut at = |error_px| {
        rig.host.settings_mut().lod_error_px = error_px;
        let mask = rig.mask(camera);
        measure(&rig.host.read_picture().unwrap(), &mask)
    };
    let exact = at(0.0);
    let differences = SIZES_PX.map(|size_px| at(SHOWN_PX / size_px).distance(exact) / exact.length());
    rig.scene.remove_model(model).unwrap();
    differences.into_iter().fold(0.0, worse)
}

/// The distance at which a character of the parade is [`SHOWN_PX`] across.
const DISTANCE_M: f32 = 15.6;

/// `measure` must be above 0, or nothing coarser was drawn, and at most `limit`.
fn assert_for_each(models: &[PreparedModel], limit: f32, measure: fn(&mut Rig, &PreparedModel) -> f32) {
    validated(|rig| {
        let results: Vec<_> = models.iter().map(|prepared| (measure(rig, prepared), prepared.model().name())).collect();
        results.iter().for_each(|(value, name)| note(format!("{value:.3} {name}")));
        assert!(results.iter().all(|&(value, _)| value > 0.0 && value <= limit));
    });
}

fn shadow_area_difference(rig: &mut Rig, prepared: &PreparedModel) -> f32 {
    let environment = &mut rig.scene.environment;
    (environment.shadow_distance_m, environment.ground) = (Some(1.2 * DISTANCE_M), Some(crate::Ground::new(100.0)));
    // The casters are out of view, towards the sun.
    let sunwards = -environment.sun_direction * 60.0;
    rig.host.settings_mut().shadow_map_size = 1024;
    worst_difference(rig, prepared, sunwards, &Camera::looking_at(Vec3::Y * DISTANCE_M, Vec3::ZERO), |picture, _| {
        let reds = || picture.rgba.iter().step_by(4).copied();
        let (dark, lit) = (reds().min().unwrap(), reds().max().unwrap());
        assert!(dark + 40 < lit, "there is no shadow");
        Vec3::X * reds().filter(|&red| red < dark.midpoint(lit)).count() as f32
    })
}

fn mean_color_difference(rig: &mut Rig, prepared: &PreparedModel) -> f32 {
    let camera = Camera::looking_at(vec3(0.0, 0.5, 0.87) * 1.3 * DISTANCE_M, Vec3::ZERO);
    worst_difference(rig, prepared, Vec3::ZERO, &camera, mean_color)
}

/// How far the hue of the coarsest LOD is from the exact one, seen from low above a dense crowd, where little but heads
/// shows.
fn hue_shift(rig: &mut Rig, prepared: &PreparedModel) -> f32 {
    let (model, dice) = (rig.scene.add_model(prepared).unwrap(), &mut Dice(13));
    let clips = prepared.model().clips();
    let walk = ClipId::new(clips.iter().position(|clip| clip.name.to_lowercase().contains("walk")).unwrap_or(0));
    let spawn = |at: usize| {
        let place = vec3((at % 10) as f32 - 4.5, 0.0, -((at / 10) as f32)) * 1.2 + dice.vector().with_y(0.0) * 0.3;
        let transform = Transform::at(place).with_rotation(Quat::from_rotation_y(2.4 * at as f32));
        Spawn::new(transform.with_scale(1.0 / prepared.0.clips[0].radius)).playing(Play::new(walk).phase(dice.roll()))
    };
    rig.scene.spawn_many(model, (0..120).map(spawn)).unwrap();
    let mut camera = Camera::looking_at(vec3(0.0, 7.0, 22.0), vec3(0.0, 1.0, -8.0));
    camera.fov_y_rad = 0.1;
    let [exact, coarsest] = [0.0, 1e4].map(|error_px| {
        rig.host.settings_mut().lod_error_px = error_px;
        let mask = rig.mask(&camera);
        mean_color(&rig.host.read_picture().unwrap(), &mask).normalize()
    });
    rig.scene.remove_model(model).unwrap();
    exact.distance(coarsest)
}

fn built_in() -> &'static [PreparedModel] {
    std::slice::from_ref(fixtures::character())
}

#[test]
fn what_is_drawn_lies_within_a_pixel_of_the_exact_surface() {
    assert_for_each(built_in(), 1.0, worst_error_px);
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_is_drawn_within_a_pixel_of_its_exact_surfaces() {
    assert_for_each(&CORPUS, 1.0, worst_error_px);
}

#[test]
fn shadows_keep_their_area() {
    assert_for_each(built_in(), 0.1, shadow_area_difference);
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_keeps_the_area_of_its_shadows() {
    assert_for_each(&CORPUS, 0.1, shadow_area_difference);
}

#[test]
fn characters_keep_their_mean_colour() {
    assert_for_each(built_in(), 0.1, mean_color_difference);
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_keeps_its_mean_colours() {
    assert_for_each(&CORPUS, 0.1, mean_color_difference);
}

#[test]
fn a_crowd_of_heads_keeps_its_hue() {
    assert_for_each(built_in(), 0.02, hue_shift);
}

#[test]
#[ignore = "needs the corpus"]
fn a_red_cape_does_not_tint_a_crowd_of_grey_helmets() {
    let knight = CORPUS.iter().find(|prepared| prepared.model().name().ends_with("Knight.glb"));
    assert_for_each(std::slice::from_ref(knight.expect("the corpus has no Knight")), 0.02, hue_shift);
}
