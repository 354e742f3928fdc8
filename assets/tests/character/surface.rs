//! The mesh at rest.

use std::collections::HashMap;

use glam::Vec3;

use crate::file::{File, Vertex, list};

fn place(position: Vec3) -> [u32; 3] {
    position.to_array().map(f32::to_bits)
}

fn for_each_triangle(mut visit: impl FnMut([&Vertex; 3])) {
    let file = File::committed();
    for primitive in file.primitives() {
        let vertices = file.vertices_of(primitive);
        for corners in file.numbers(&primitive["indices"]).as_chunks::<3>().0 {
            visit(corners.map(|corner| &vertices[corner as usize]));
        }
    }
}

#[test]
fn it_stands_on_the_ground_within_its_budget() {
    let vertices = File::committed().vertices();
    let heights = || vertices.iter().map(|vertex| vertex.position.y);
    assert_eq!(heights().fold(f32::MAX, f32::min), 0.0);
    assert!((heights().fold(0.0, f32::max) - 1.75).abs() < 0.025);
    assert!((3000..=5000).contains(&vertices.len()));
    assert!(throng_assets::CHARACTER_GLB.len() < 600_000);
}

#[test]
fn every_edge_joins_two_triangles_that_wind_the_same_way() {
    let mut uses = HashMap::new();
    for_each_triangle(|[a, b, c]| {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *uses.entry((place(from.position), place(to.position))).or_insert(0) += 1;
        }
    });
    for (&(from, to), &count) in &uses {
        assert_eq!((count, uses.get(&(to, from))), (1, Some(&1)), "at {:?}", from.map(f32::from_bits));
    }
}

#[test]
fn triangles_face_outwards_and_agree_with_their_normals() {
    let mut volume_m3 = 0.0;
    for_each_triangle(|[a, b, c]| {
        let facing = (b.position - a.position).cross(c.position - a.position);
        assert!(facing.dot(a.normal + b.normal + c.normal) > 0.0, "at {}", a.position);
        volume_m3 += facing.dot(a.position) / 6.0;
    });
    assert!((0.06..0.1).contains(&volume_m3), "{volume_m3} cubic metres is no adult");
}

#[test]
fn weights_sum_to_one_and_hold_the_seams_together() {
    let vertices = File::committed().vertices();
    let mut first_at = HashMap::new();
    for vertex in &vertices {
        let total: f32 = vertex.influences.iter().map(|influence| influence.1).sum();
        assert!((total - 1.0).abs() < 1e-6, "{total} at {}", vertex.position);
        let first = first_at.entry(place(vertex.position)).or_insert(vertex);
        assert_eq!(vertex.weight_difference(first), 0.0, "at {}", vertex.position);
    }
}

#[test]
fn the_tint_colours_the_clothes_and_spares_the_person() {
    let file = File::committed();
    let tint_weight = |name: &str| {
        let material = list(&file.json["materials"]).iter().find(|material| material["name"] == name).unwrap();
        material["extras"]["tint_weight"].as_f64().unwrap()
    };
    assert_eq!(["Top", "Skin", "Hair", "Eyes"].map(tint_weight), [1.0, 0.0, 0.0, 0.0]);
    assert!((0.1..0.9).contains(&tint_weight("Trousers")));
}
