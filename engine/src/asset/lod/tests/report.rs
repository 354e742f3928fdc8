//! Checks the errors of real models' LODs, and can make a table and a contact sheet of them.

use std::collections::HashSet;
use std::path::Path;

use glam::Vec3A;

use super::audit::{Audit, EYES};
use super::prepare;
use crate::asset::lod::Geometry;
use crate::asset::lod::texels::encode;
use crate::asset::lod::triangles::bounding_box;
use crate::fixtures::corpus;
use crate::model::{Model, Topology};

const TILE: usize = 150;

/// The corpus's models whose figures are in `docs/detail.md`.
const DOCUMENTED: [&str; 3] = ["gltf/Fox.glb", "gltf/Mannequin/Mannequin.gltf", "gltf/Knight.glb"];

/// `THRONG_MODELS`, a list like `PATH`, names other files to hold, and asks for their sheets in the temporary folder.
#[test]
#[ignore = "needs the corpus"]
fn real_models_errors_hold_on_other_poses() {
    let named = std::env::var_os("THRONG_MODELS").map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
    for path in named.clone().unwrap_or_else(|| DOCUMENTED.map(corpus).to_vec()) {
        let model = crate::asset::import::load(&path).unwrap_or_else(|error| panic!("{error}"));
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let start = std::time::Instant::now();
        let geometry = one_thread.install(|| prepare(&model));
        println!("{}: {:.2?} on one thread", path.display(), start.elapsed());
        assert!(geometry.lods.len() > 1, "it has only the exact LOD");
        assert!(
            geometry.pipeline_keys.iter().all(|pipeline_key| pipeline_key.topology == Topology::Triangles),
            "it has lines or points"
        );

        let audit = Audit::new(&model, &geometry, 0..model.clips().len(), 16);
        let distances = audit.distances();
        if named.is_some() {
            table(&audit, &geometry, longest_side(&model, &geometry), &distances);
            let name = Path::new(path.file_name().unwrap()).with_extension("lods.png");
            sheet(&model, &geometry).save(std::env::temp_dir().join(name)).unwrap();
        }
        for (lod, found) in geometry.lods.iter().zip(distances) {
            assert!(found <= lod.error, "{} triangles stray by {found}, not {}", lod.face_count(), lod.error);
        }
    }
}

fn longest_side(model: &Model, geometry: &Geometry) -> f32 {
    let (low, high) = bounding_box(Audit::new(model, geometry, 0..0, 1).frames[0].points(&geometry.lods[0]));
    (high - low).max_element()
}

fn table<'a>(audit: &Audit<'a>, geometry: &'a Geometry, size: f32, distances: &[f32]) {
    let exact = audit.looks(&geometry.lods[0]);
    println!("triangles vertices entries influences  error  pixels  found/error  area (worst of 6 views)  colour  lit");
    for (lod, found) in geometry.lods.iter().zip(distances) {
        let misses: Vec<_> =
            audit.looks(lod).iter().zip(exact).map(|(appearance, exact)| appearance.against(exact)).collect();
        let range = |of: usize| {
            misses.iter().fold((9.0f32, -9.0f32), |(low, high), miss| (low.min(miss[of]), high.max(miss[of])))
        };
        println!(
            "{:9} {:8} {:7} {:10.2} {:5.2}% {:7.1} {:12.2} {:+11.1}% to {:+5.1}% {:8.1}% {:4.1}%",
            lod.face_count(),
            lod.vertices.len(),
            lod.influences.iter().map(|influence| influence.entry).collect::<HashSet<_>>().len(),
            lod.influences.len() as f32 / lod.vertices.len() as f32,
            100.0 * lod.error / size,
            size / lod.error,
            found / lod.error.max(f32::MIN_POSITIVE),
            100.0 * range(0).0,
            100.0 * range(0).1,
            100.0 * range(1).1,
            100.0 * range(2).1,
        );
    }
}

/// A column for each LOD: three large views, then the LOD and the exact one at the size where it is first drawn.
fn sheet(model: &Model, geometry: &Geometry) -> image::RgbaImage {
    let audit = Audit::new(model, geometry, 0..model.clips().len(), 3);
    let mut sheet =
        image::RgbaImage::from_pixel((TILE * geometry.lods.len()) as u32, 5 * TILE as u32, [70, 90, 110, 255].into());
    for (column, lod) in geometry.lods.iter().enumerate() {
        let small = ((1.25 * longest_side(model, geometry) / lod.error) as usize).clamp(2, TILE);
        let tiles = [(lod, 4, TILE), (lod, 1, TILE), (lod, 3, TILE), (lod, 4, small), (&geometry.lods[0], 4, small)];
        for (row, (lod, eye, side)) in tiles.into_iter().enumerate() {
            let frame = &audit.frames[(2 + row % 3 * usize::from(row < 3)) % audit.frames.len()];
            let mut tile: Vec<Option<Vec3A>> = vec![None; side * side];
            for (x, y, _, lit) in audit.draw(lod, frame, audit.camera(frame, EYES[eye], side), side) {
                tile[(side - 1 - y) * side + x] = Some(lit);
            }
            for (x, y) in (0..TILE * TILE).map(|pixel| (pixel % TILE, pixel / TILE)) {
                if let Some(lit) = tile[y * side / TILE * side + x * side / TILE] {
                    sheet.put_pixel(
                        (column * TILE + x) as u32,
                        (row * TILE + y) as u32,
                        encode(lit.extend(1.0)).into(),
                    );
                }
            }
        }
    }
    sheet
}
