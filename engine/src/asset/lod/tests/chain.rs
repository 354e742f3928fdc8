//! What the coarser LODs promise.

use std::collections::HashSet;

use glam::Vec3;

use super::audit::{Audit, EYES};
use super::fixtures::{self, ball, grid, on_a_joint, still};
use super::{character, prepare};
use crate::asset::lod::triangles::raster::direction;
use crate::asset::lod::{Geometry, Lod};
use crate::model::{Mesh, Model, Topology};
use crate::{Cancelled, Progress, Transform};

fn audit<'a>(model: &'a Model, geometry: &'a Geometry) -> Audit<'a> {
    Audit::new(model, geometry, 0..model.clips().len(), 12)
}

fn assert_errors_hold(model: &Model, geometry: &Geometry) {
    for (lod, found) in geometry.lods.iter().zip(audit(model, geometry).distances()) {
        assert!(found <= lod.error, "{} triangles stray by {found}, not {}", lod.face_count(), lod.error);
    }
}

/// Holds the area and the mean colour from `eyes` to 5% in LODs of over 40 triangles, and to 15% in the rest.
fn assert_looks_hold(model: &Model, geometry: &Geometry, eyes: &[usize]) {
    let audit = audit(model, geometry);
    let exact = audit.looks(&geometry.lods[0]);
    for lod in &geometry.lods[1..] {
        let (looks, limit) = (audit.looks(lod), if lod.face_count() > 40 { 0.05 } else { 0.15 });
        for &eye in eyes {
            let [area, color, _] = looks[eye].against(exact[eye]);
            let what = format!("{} triangles from {}", lod.face_count(), EYES[eye]);
            assert!(area.abs() <= limit && color <= limit, "{what}: area {area}, colour {color}");
        }
    }
}

fn coarsest(geometry: &Geometry) -> &Lod {
    geometry.lods.last().unwrap()
}

#[test]
fn the_characters_errors_hold_on_other_poses() {
    let (model, geometry) = character();
    assert_errors_hold(model, geometry);
}

#[test]
fn the_character_keeps_its_area_and_colour_from_every_side() {
    let (model, geometry) = character();
    assert_looks_hold(model, geometry, &[0, 1, 2, 3, 4, 5]);
}

#[test]
fn the_coarsest_lods_keep_their_area_from_directions_that_were_not_fitted() {
    let (model, geometry) = character();
    let audit = audit(model, geometry);
    for eye in (2000..2024).map(direction) {
        let exact = audit.appearance(&geometry.lods[0], eye, 96);
        for lod in geometry.lods.iter().rev().take(3) {
            let [area, ..] = audit.appearance(lod, eye, 96).against(exact);
            assert!(area.abs() <= 0.1, "{} triangles from {eye}: {area}", lod.face_count());
        }
    }
}

#[test]
fn the_character_gets_cheap_with_distance() {
    let (_, geometry) = character();
    let at = |pixels_tall: f32| geometry.lods.iter().rfind(|lod| lod.error <= 1.75 / pixels_tall).unwrap();
    for (pixels_tall, triangles) in [(30.0, 500), (10.0, 70), (3.0, 24)] {
        assert!(at(pixels_tall).face_count() <= triangles, "{} at {pixels_tall} pixels", at(pixels_tall).face_count());
    }
    let entries = |lod: &Lod| lod.influences.iter().map(|influence| influence.entry).collect::<HashSet<_>>().len();
    assert!(3 * entries(coarsest(geometry)) <= 2 * entries(&geometry.lods[0]));
    assert!(coarsest(geometry).vertices.iter().all(|vertex| vertex.influences.len() <= 2));
    assert_eq!(geometry.palette.len(), entries(&geometry.lods[0]), "one skin needs no new entries");
}

#[test]
fn props_morphs_and_units_make_no_difference() {
    for unit in [1.0, 1e-4, 1e5] {
        let model = fixtures::limb(unit);
        let geometry = prepare(&model);
        assert_errors_hold(&model, &geometry);
        assert_looks_hold(&model, &geometry, &[0, 1, 4, 5]);
        let useful = geometry.lods.iter().rfind(|lod| lod.error < 0.15 * unit).unwrap();
        assert!(useful.face_count() < 300, "{} triangles in units of {unit}", useful.face_count());
        assert_eq!(useful.morphs.iter().map(|offset| offset.morph.index()).collect::<HashSet<_>>(), [0].into());
    }
}

#[test]
fn a_cut_out_sheet_keeps_both_sides_and_its_shape() {
    let model = fixtures::flag(true);
    let geometry = prepare(&model);
    assert!(coarsest(&geometry).face_count() <= 24);
    assert_errors_hold(&model, &geometry);
    assert_looks_hold(&model, &geometry, &[0, 3, 4]);
}

#[test]
fn a_one_sided_sheet_stays_unseen_from_behind() {
    let model = fixtures::flag(false);
    let geometry = prepare(&model);
    assert_looks_hold(&model, &geometry, &[0, 4]);
    let looks = audit(&model, &geometry).looks(coarsest(&geometry));
    assert!(looks[3].area < 0.02 * looks[0].area);
}

#[test]
fn hundreds_of_pieces_do_not_thin_out() {
    let model = fixtures::gravel();
    let geometry = prepare(&model);
    assert!(coarsest(&geometry).face_count() <= 24);
    assert_errors_hold(&model, &geometry);
    assert_looks_hold(&model, &geometry, &[4, 5]);
}

#[test]
fn a_large_mesh_is_reduced_before_its_reference_views() {
    let model = still([ball(180, Vec3::ZERO, Vec3::new(1.0, 2.0, 0.5))]);
    let geometry = prepare(&model);
    assert!(coarsest(&geometry).face_count() <= 24);
    assert_errors_hold(&model, &geometry);
}

#[test]
fn lines_and_points_stay_in_every_lod() {
    let loose = |topology| Mesh { topology, ..Mesh::triangles("", vec![Vec3::X * 3.0, Vec3::Y * 3.0], vec![0, 1]) };
    let geometry = prepare(&still([loose(Topology::Lines), ball(8, Vec3::ZERO, Vec3::ONE), loose(Topology::Points)]));
    assert!(geometry.lods.len() > 2);
    assert!(geometry.lods.iter().all(|lod| [lod.indices[0].len(), lod.indices[2].len()] == [2, 2]));
}

#[test]
fn degenerate_models_get_sound_lods() {
    let round = || ball(6, Vec3::ZERO, Vec3::ONE);
    let scaled = |scale: Vec3| on_a_joint(Transform { scale, ..Transform::IDENTITY }, [round()]).0.build().unwrap();
    let repeated = Mesh::triangles("", Vec3::AXES.to_vec(), [0, 1, 2].repeat(50));
    for meshes in
        [vec![], vec![grid(5, |_| Vec3::ONE)], vec![grid(5, |uv| Vec3::X * uv.x)], vec![repeated], vec![round(); 3]]
    {
        prepare(&still(meshes));
    }
    for scale in [Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0), Vec3::splat(1e-30), Vec3::splat(1e30), Vec3::MAX] {
        prepare(&scaled(scale));
    }
    prepare(&still([round(), ball(6, Vec3::X * 1e7, Vec3::ONE)]));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| prepare(&fixtures::limb(1.0))))
    };
    assert!(on(1) == on(3));
}

#[test]
fn cancelling_stops_the_work_part_way() {
    let (model, progress) = (fixtures::gravel(), Progress::default());
    std::thread::scope(|scope| {
        let work = scope.spawn(|| Geometry::new(&model, &progress));
        while progress.fraction() < 0.3 && !work.is_finished() {
            std::thread::yield_now();
        }
        progress.cancel();
        assert_eq!(work.join().unwrap().unwrap_err(), Cancelled);
    });
    assert!(progress.fraction() < 1.0);
}

#[test]
fn a_smooth_shape_s_flat_faces_are_small_when_they_come_into_use() {
    let geometry = prepare(&crate::fixtures::still(
        &mut crate::model::ModelBuilder::new("ball"),
        [(crate::fixtures::ball(), Default::default())],
    ));
    let baked: Vec<_> = geometry.lods.iter().filter(|lod| lod.merged).collect();
    assert!(baked.len() > 3);
    for lod in baked {
        let corner = |index: u32| lod.vertices[index as usize].position;
        let edges = lod.indices.concat().chunks(3).map(|face| corner(face[0]).distance(corner(face[1]))).sum::<f32>();
        assert!(edges / lod.face_count() as f32 <= 6.1 * lod.error, "{} triangles", lod.face_count());
    }
}

#[test]
fn fine_strands_cover_as_much_in_every_lod() {
    let mut builder = crate::model::ModelBuilder::new("hair");
    let hair = crate::fixtures::strands(&mut builder, [0, 255], 0.5);
    let model = crate::fixtures::still(&mut builder, [(grid(24, |uv| uv.extend(0.1 * (uv.y * 5.0).sin())), hair)]);
    let geometry = prepare(&model);
    assert!(coarsest(&geometry).face_count() < 100);
    assert_looks_hold(&model, &geometry, &[0, 4]);
}
