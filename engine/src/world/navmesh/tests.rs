//! Bakes levels whose walkable surface is known.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use throng_shaders::layout::{EDGE_LEDGE, EDGE_WALL};

use super::NavMesh;
use crate::fixtures::levels::{self, Block, floor, wall};
use crate::fixtures::{Dice, hills};
use crate::navigation::{Level, LevelBuilder, LevelError, Misplaced, WalkerShape, Zone};
use crate::{Preparer, Transform};

const RADIUS_M: f32 = 0.25;

fn placed(blocks: &[Block], transform: Transform) -> Level {
    LevelBuilder::new().collider(&levels::model_of(blocks), transform).build().unwrap()
}

fn island_at(level: &Level, point: Vec3) -> u32 {
    level.0.mesh.polygons[level.footing(point).unwrap().polygon as usize].island
}

/// Every polygon is convex, and every open edge has one that leads back between the same two nodes.
fn assert_watertight(mesh: &NavMesh) {
    for (index, polygon) in (0..).zip(&mesh.polygons) {
        let corners = mesh.corners_of(polygon);
        assert!(corners.len() >= 3 && polygon.area_m2 > 0.0, "{polygon:?}");
        for (from, to) in super::outline::edges(corners) {
            assert!(corners.iter().all(|other| from.normal.dot(other.position - from.position) < 1e-4), "{corners:?}");
            if from.neighbour < EDGE_LEDGE {
                let mut back = super::outline::edges(mesh.corners_of(&mesh.polygons[from.neighbour as usize]));
                assert!(
                    back.any(|(start, end)| (start.neighbour, start.node, end.node) == (index, to.node, from.node))
                );
            }
        }
    }
}

#[test]
fn walls_are_a_radius_away_and_a_door_is_as_wide_whichever_way_the_level_is_turned() {
    let blocks = levels::two_doors();
    for turn_rad in [0.0, 0.1, 0.55, std::f32::consts::FRAC_PI_4, 2.0] {
        let transform = Transform::at(vec3(31.3, 1.7, -17.9)).with_rotation(Quat::from_rotation_y(turn_rad));
        let mesh = &placed(&blocks, transform).0.mesh;
        assert_watertight(mesh);
        let mut floor_m2 = 0.0;
        for (index, polygon) in (0..).zip(&mesh.polygons) {
            floor_m2 += polygon.area_m2;
            for corner in mesh.corners_of(polygon).iter().filter(|corner| corner.neighbour >= EDGE_LEDGE) {
                let middle = mesh.point_of(index, corner.position + corner.normal.perp() * 0.5 * corner.length_m);
                let place = (transform.rotation.inverse() * (middle - transform.position)).xz();
                let to_walls = blocks[1..].iter().map(|[low, high]| place.distance(place.clamp(low.xz(), high.xz())));
                let (wall_m, ledge_m) =
                    (to_walls.fold(f32::MAX, f32::min), (Vec2::new(12.0, 10.0) - place.abs()).min_element());
                assert!(
                    (wall_m.min(ledge_m) - RADIUS_M).abs() < 0.07,
                    "{wall_m} and {ledge_m} at {place}, turned {turn_rad}"
                );
                assert!((wall_m - ledge_m).abs() < 0.3 || (corner.neighbour == EDGE_WALL) == (wall_m < ledge_m));
            }
        }
        // Two rooms of 11.4 by 19.5 m, and two doors of 0.7 by 0.7 m with rounded jambs. Their 125 m of edge may be 3 cm out.
        assert!((floor_m2 - 445.7f32).abs() < 125.0 * 0.03, "{floor_m2} square metres, turned {turn_rad}");
    }
}

#[test]
fn a_passage_of_three_radii_is_always_open_and_one_of_two_never() {
    let dice = &mut Dice(2);
    for (width_m, is_open) in [(3.0 * RADIUS_M, true), (1.8 * RADIUS_M, false)].repeat(8) {
        let blocks = [floor(4.0, 3.0), wall([-0.5, -3.0], [0.5, 0.0]), wall([-0.5, width_m], [0.5, 3.0])];
        let transform = Transform::at(dice.vector()).with_rotation(Quat::from_rotation_y(6.0 * dice.roll()));
        let level = placed(&blocks, transform);
        let [west, east] =
            [-2.0, 2.0].map(|x| island_at(&level, transform.position + transform.rotation * Vec3::X * x));
        assert_eq!(west == east, is_open, "{width_m} m at {transform:?}");
    }
}

#[test]
fn the_ledges_of_a_long_plank_are_straight_though_its_diagonal_runs_beside_them() {
    for half_width_m in [0.4, 0.44, 0.48, 0.52] {
        let mesh = &placed(&[floor(7.0, half_width_m)], Transform::IDENTITY).0.mesh;
        assert_watertight(mesh);
        for (index, polygon) in (0..).zip(&mesh.polygons) {
            for corner in mesh.corners_of(polygon).iter().filter(|corner| corner.neighbour >= EDGE_LEDGE) {
                let place = mesh.point_of(index, corner.position);
                let miss_m = (half_width_m - place.z.abs() - RADIUS_M).abs();
                assert!(place.x.abs() > 6.4 || miss_m < 0.015, "{miss_m} m at {place}, on a plank of {half_width_m}");
            }
        }
    }
}

#[test]
fn a_stair_joins_two_floors_that_lie_above_each_other() {
    let level = placed(&levels::stair_and_deck(), Transform::IDENTITY);
    assert_watertight(&level.0.mesh);
    let heights = [0.4, 3.5].map(|y| level.stand_at(vec3(3.0, y, 0.0)).unwrap().y);
    assert!(heights[0].abs() < 1e-3 && (heights[1] - 3.06).abs() < 1e-3, "{heights:?}");
    assert_eq!(island_at(&level, vec3(3.0, 0.0, 0.0)), island_at(&level, vec3(3.0, 3.0, 0.0)));
    for step in (0..18u8).map(f32::from) {
        let tread = vec3(-6.0 + 0.29 * (step + 0.5), 0.17 * (step + 1.0), 0.3);
        assert!(level.stand_at(tread).unwrap().abs_diff_eq(tread, 0.03), "{tread}");
    }
    let shape = WalkerShape { step_m: 0.1, slope_rad: 0.3, ..WalkerShape::default() };
    let on_wheels = levels::of(&levels::stair_and_deck()).walkers(shape).build().unwrap();
    assert_ne!(island_at(&on_wheels, vec3(3.0, 0.0, 0.0)), island_at(&on_wheels, vec3(3.0, 3.0, 0.0)));
}

#[test]
fn a_low_beam_a_thin_pole_and_a_sheet_are_in_the_way_and_a_crack_is_not() {
    let beam = [vec3(-4.0, 1.5, -3.0), vec3(-3.9, 1.6, 3.0)];
    let planks = [[vec3(-6.0, -0.1, -3.0), vec3(0.0, 0.0, 3.0)], [vec3(0.15, -0.1, -3.0), vec3(6.0, 0.0, 3.0)]];
    let pole = wall([2.0, 0.0], [2.01, 0.01]);
    for shift in [0.0, 0.05, 0.1] {
        let sheet = wall([4.0, -3.0], [4.0, 3.0]);
        let level = placed(
            &[planks[0], planks[1], beam, pole, sheet, wall([-6.0 - shift, 0.0], [-6.0, 0.1])],
            Transform::IDENTITY,
        );
        let [behind_beam, west, east, behind_sheet] =
            [-5.0, -1.0, 1.0, 5.0].map(|x| island_at(&level, vec3(x, 0.0, 1.0)));
        assert!(west == east && behind_beam != west && behind_sheet != east);
        assert!(level.stand_at(vec3(2.05, 0.0, 0.0)).unwrap().distance(vec3(2.0, 0.0, 0.0)) > 0.75 * RADIUS_M);
    }
}

#[test]
fn a_terrain_is_followed_where_it_is_gentle_enough_and_across_tiles() {
    let terrain = hills();
    let level = LevelBuilder::new()
        .terrain(&terrain)
        .walkers(WalkerShape { radius_m: 0.12, ..Default::default() })
        .build()
        .unwrap();
    assert_watertight(&level.0.mesh);
    let dice = &mut Dice(3);
    for point in (0..300).map(|_| dice.vector() * 12.0) {
        let point = point.with_y(terrain.height_at(point));
        assert!(level.stand_at(point).unwrap().abs_diff_eq(point, 0.02), "{point}");
        assert_eq!(island_at(&level, point), island_at(&level, Vec3::Y * terrain.height_at(Vec3::ZERO)));
    }
    let shape = WalkerShape { slope_rad: 0.2, ..Default::default() };
    let area_of = |level: &Level| level.0.mesh.polygons.iter().map(|polygon| polygon.area_m2).sum::<f32>();
    assert!(area_of(&LevelBuilder::new().terrain(&terrain).walkers(shape).build().unwrap()) < 0.6 * area_of(&level));
}

#[test]
fn a_heap_of_random_boxes_gives_a_watertight_mesh() {
    let dice = &mut Dice(5);
    let mut builder = levels::of(&[floor(25.0, 25.0)]);
    let unit = levels::model_of(&[[Vec3::splat(-0.5), Vec3::splat(0.5)]]);
    for _ in 0..150 {
        let position = dice.vector() * vec3(24.0, 2.0, 24.0);
        builder = builder
            .collider(&unit, Transform { position, rotation: dice.rotation(), scale: 0.1 + 5.0 * dice.vector().abs() });
    }
    assert_watertight(&builder.build().unwrap().0.mesh);
}

#[test]
fn a_place_in_a_wall_is_told_from_one_beside_it_and_from_one_in_the_air() {
    let level =
        placed(&[floor(8.0, 8.0), wall([0.0, -3.0], [0.2, 3.0]), wall([3.0, -2.0], [7.0, 2.0])], Transform::IDENTITY);
    assert!(level.stand_at(vec3(-0.02, 0.0, 0.0)).unwrap().abs_diff_eq(vec3(-RADIUS_M, 0.0, 0.0), 0.03));
    let causes = [vec3(0.1, 0.0, 0.0), vec3(5.0, 0.0, 0.0), vec3(-3.0, 1.5, 0.0), vec3(-20.0, 0.0, 0.0)]
        .map(|at| level.stand_at(at).unwrap_err());
    assert_eq!(causes, [Misplaced::InWall, Misplaced::InWall, Misplaced::NoFloor, Misplaced::NoFloor]);
    assert_eq!(level.cast_ray(vec3(-2.0, 1.0, 0.0), Vec3::X * 3.0, 10.0), Some(2.0));
}

#[test]
fn a_level_that_cannot_be_walked_says_why_and_where() {
    let message = |builder: LevelBuilder| builder.build().unwrap_err().to_string();
    assert!(matches!(LevelBuilder::new().build(), Err(LevelError::Empty)));
    assert!(
        message(levels::of(&[wall([1.0, 0.0], [1.2, 9.0])]))
            .contains("no floor between [1.00, 0.00, 0.00] and [1.20, 2.80, 9.00]")
    );
    assert!(message(levels::of(&[floor(5000.0, 4000.0)])).contains("10000 by 8000 m"));
    let aloft = Zone::around(Vec3::Y * 9.0, Vec3::ONE);
    assert!(message(levels::of(&[floor(4.0, 4.0)]).gate("north", aloft)).contains("\"north\" covers no floor"));
    assert!(
        message(levels::of(&[floor(4.0, 4.0)]).gate("a", aloft).area("a", aloft, 2.0)).contains("two gates or areas")
    );
    assert!(
        message(levels::of(&[floor(4.0, 4.0)]).walkers(WalkerShape { step_m: 1.0, ..Default::default() }))
            .contains("step_m")
    );
}

#[test]
fn the_cache_gives_the_same_mesh_and_follows_the_triangles() {
    let folder = tempfile::tempdir().unwrap();
    let preparer = Preparer::new().cache(folder.path(), 1 << 30);
    let bytes = |blocks: &[Block]| levels::of(blocks).preparer(preparer.clone()).build().unwrap().0.mesh.to_bytes();
    let first = bytes(&levels::two_doors());
    assert_eq!(first, bytes(&levels::two_doors()));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert_ne!(first, bytes(&levels::two_doors()[..3]));
}
