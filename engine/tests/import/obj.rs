//! OBJ geometry.

use throng::glam::{Vec2, Vec3, Vec4};
use throng::model::{Mesh, Topology};

use crate::fixture::{assert_refused, assert_warns, load};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn mesh(text: &str) -> Mesh {
    load(text).unwrap().meshes()[0].clone()
}

#[test]
fn all_four_face_forms_and_negative_indices_are_read() {
    let face = |corners: &str| mesh(&format!("{SQUARE}vt 0.5 0.25\nvn 0 0 2\nf {corners}"));
    let (uvs, normals) = (vec![Vec2::new(0.5, 0.75); 3], vec![Vec3::Z; 3]);
    for (corners, uvs, normals) in [
        ("2 3 4 # a comment", &vec![], &vec![]),
        ("2/1 3/1 4/1", &uvs, &vec![]),
        ("2//1 \\\n 3//1\t4/0/1", &vec![], &normals),
        ("-3/-1/-1 -2/-1/-1 -1/-1/-1", &uvs, &normals),
    ] {
        let mesh = face(corners);
        assert_eq!((&mesh.uvs[0], &mesh.normals), (uvs, normals), "{corners}");
        assert_eq!(mesh.positions, [Vec3::X, Vec3::X + Vec3::Y, Vec3::Y]);
    }
}

#[test]
fn equal_corners_share_a_vertex() {
    let faces = |second| mesh(&format!("{SQUARE}vt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf {second}")).indices;
    assert_eq!(faces("1/1 3/1 4/1"), [0, 1, 2, 0, 2, 3]);
    assert_eq!(faces("1/2 3/1 1/2"), [0, 1, 2, 3, 2, 3]);
}

#[test]
fn concave_faces_keep_their_area_and_side_from_any_first_corner() {
    let dart = [[0, 0], [4, 0], [1, 1], [0, 4]];
    let comb = [[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [3, 1], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    for (outline, area) in [(&dart[..], 4.0), (&comb, 11.0)] {
        for (start, side) in (0..outline.len()).flat_map(|start| [(start, 1), (start, -1)]) {
            let points: String = outline.iter().map(|[y, z]| format!("v 7 {y} {}\n", z * side)).collect();
            let corners: String =
                (0..outline.len()).map(|at| format!(" {}", (start + at) % outline.len() + 1)).collect();
            let mesh = mesh(&format!("{points}f{corners}"));
            let corners = mesh.indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| mesh.positions[at as usize]));
            let areas: Vec<_> = corners.map(|[a, b, c]| (b - a).cross(c - a).x * side as f32 / 2.0).collect();
            assert!(areas.iter().all(|&it| it >= 0.0) && areas.iter().sum::<f32>() == area, "{start}: {areas:?}");
        }
    }
}

#[test]
fn smoothing_groups_make_normals_across_materials() {
    let normals = |first: &str, second: &str| {
        let model = load(format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n{first}\nf 1 2 3\n{second}\nf 1 4 2")).unwrap();
        model.meshes()[0].normals.clone()
    };
    let edge = Vec3::new(0.0, 1.0, 1.0) * std::f32::consts::FRAC_1_SQRT_2;
    assert_eq!(normals("s 1", ""), [edge, edge, Vec3::Z, Vec3::Y]);
    assert_eq!(normals("s on", "usemtl other"), [edge, edge, Vec3::Z]);
    assert_eq!(normals("s 1", "s 2"), [[Vec3::Z; 3], [Vec3::Y; 3]].concat());
    assert_eq!(normals("s 1", "s off"), [[Vec3::Z; 3], [Vec3::Y; 3]].concat());
    assert_eq!(normals("s 0", ""), []);
}

#[test]
fn groups_and_materials_divide_the_meshes() {
    let text = "o A #1\nusemtl  red wood \nf 1 2 3\nusemtl unused\ng B\nusemtl\nf 1 2 3\nl 1 2 3\np 4\no A #1\nusemtl red wood\nf 1 3 4";
    let model = load(format!("{SQUARE}{text}")).unwrap();
    let meshes: Vec<_> =
        model.meshes().iter().map(|it| (&*it.name, it.material.is_some(), it.topology, it.indices.len())).collect();
    use Topology::*;
    assert_eq!(
        meshes,
        [("A #1", true, Triangles, 6), ("B", true, Triangles, 3), ("B", false, Lines, 4), ("B", false, Points, 1)]
    );
    assert_eq!(model.materials().iter().map(|it| &it.name).collect::<Vec<_>>(), ["red wood", ""]);
    assert_warns(&model, "\"red wood\" is in no MTL file");
}

#[test]
fn vertex_colours_are_srgb_in_either_range() {
    for color in ["1 0.2 0", "255 51 0"] {
        let colors = mesh(&format!("v 0 0 0 1\nv 1 0 0 {color}\nv 0 1 0\nf 1 2 3")).colors;
        assert!(colors[1].abs_diff_eq(Vec4::new(1.0, 0.0331, 0.0, 1.0), 1e-4) && colors[2] == Vec4::ONE, "{colors:?}");
    }
}

#[test]
fn what_exporters_get_wrong_is_a_warning() {
    for (text, warning) in [
        ("f 1/1/1 2/2/2 3/3/3", "no such list"),
        ("f 1 2\nf 1 2 3", "too few corners"),
        ("f 1 2 3\nf 1 2\n", "too few corners"),
        ("f 1 2 3\nl 1\r\n# end", "too few corners"),
        ("vn -1.#IND00 -1.#IND00 nan\nf 1//1 2//1 3//1", "not finite"),
        ("curv 0 1 1 2\nf 1 2 3", "\"curv\""),
        ("", "no faces"),
    ] {
        assert_warns(&load(format!("{SQUARE}{text}")).unwrap(), warning);
    }
    assert_eq!(mesh(&format!("# C:\\models\\\nf 1 2 3\n{SQUARE}")).indices, [0, 1, 2]);
}

#[test]
fn a_broken_statement_names_its_line() {
    for (text, words) in [
        ("f 1 2 5", "vertex index 5 is out of range: there are 4"),
        ("f 0 1 2", "vertex index 0"),
        ("f -5 1 2", "vertex index -5"),
        ("f 1 2 9223372036854775807", "out of range"),
        ("f 1/2 2/1 3/1\nvt 0 0", "texture coordinate index 2"),
        ("f 1 2 x", "\"x\" is not a corner"),
        ("f 1 2", "truncated"),
        ("v 1 2", "needs 3 numbers"),
        ("v 0,5 1 2", "\"0,5\" has a decimal comma"),
        ("v 1 nan 2", "\"nan\" is not a finite number"),
        ("v 1 2 1.#INF", "not a finite number"),
        ("v 1 2 1e39", "not a finite number"),
    ] {
        assert_refused(load(format!("{SQUARE}{text}")), &["line 5: ", words]);
    }
}

#[test]
fn a_stray_zero_byte_does_not_make_a_file_binary() {
    assert_eq!(mesh(&format!("# a\0b\no Body\0\n{SQUARE}f 1 2 3")).name, "Body");
}

#[test]
fn only_a_closed_surface_is_one_sided() {
    let sides = |last_face: &str| {
        let three = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv -0 0.0 1\nf 1 3 2\nusemtl a\nf 1 2 4\ng b\nf 1 4 3\nl 1 2\n";
        let model = load(format!("{three}{last_face}")).unwrap();
        let faces = model.meshes().iter().filter(|mesh| mesh.topology == Topology::Triangles);
        faces.map(|mesh| mesh.material.map(|it| model.materials()[it.index()].double_sided)).collect::<Vec<_>>()
    };
    for closed in ["f 2 3 4", "f 5 2 3"] {
        assert_eq!(sides(closed), [None, Some(false), Some(false)], "{closed}");
    }
    for open in ["", "f 2 4 3", "f 2 3 4\nf 2 3 4"] {
        assert_eq!(sides(open), [Some(true); 3], "{open}");
    }
    assert_eq!(load(format!("{SQUARE}f 1 2 3 4")).unwrap().warnings(), [""; 0]);
}

#[test]
fn a_backslash_continues_a_line_unless_a_statement_follows() {
    for (start, name) in
        [("g C:\\dir\\", "C:\\dir\\"), ("o a\\\n", "a\\"), ("g a \\\nb", "a b"), ("v 0 0 0 # C:\\", "")]
    {
        let mesh = mesh(&format!("{SQUARE}{start}\nF 1 2 3\nf 1 3 4"));
        assert_eq!((&*mesh.name, mesh.indices.len()), (name, 6));
    }
}
