//! A table and a contact sheet of any model's levels.

use std::collections::HashSet;
use std::path::Path;

use glam::Vec3A;

use super::audit::{Audit, EYES};
use crate::Progress;
use crate::detail::Geometry;
use crate::detail::probe::extent;
use crate::detail::texels::encode;
use crate::model::{Model, Topology};

const TILE: usize = 150;

/// Reads the files in `THRONG_MODELS`, a list like `PATH`, and leaves the sheets in the temporary folder.
#[test]
#[ignore = "a report on the files in THRONG_MODELS"]
fn levels() {
    for path in std::env::split_paths(&std::env::var_os("THRONG_MODELS").expect("THRONG_MODELS is not set")) {
        let model = crate::import::load(&path).unwrap();
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let start = std::time::Instant::now();
        let geometry = one_thread.install(|| Geometry::new(&model, &Progress::default())).unwrap();
        println!("{}: {:.2?} on one thread", path.display(), start.elapsed());
        if geometry.levels.len() == 1 || geometry.styles.iter().any(|style| style.topology != Topology::Triangles) {
            continue;
        }
        table(&model, &geometry);
        let name = Path::new(path.file_name().unwrap()).with_extension("levels.png");
        sheet(&model, &geometry).save(std::env::temp_dir().join(name)).unwrap();
    }
}

fn longest_side(model: &Model, geometry: &Geometry) -> f32 {
    let (low, high) = extent(Audit::new(model, geometry, 0..0, 1).frames[0].points(&geometry.levels[0]));
    (high - low).max_element()
}

fn table(model: &Model, geometry: &Geometry) {
    let audit = Audit::new(model, geometry, 0..model.clips().len(), 16);
    let (exact, size) = (audit.looks(&geometry.levels[0]), longest_side(model, geometry));
    println!("triangles vertices entries influences  error  pixels  found/error  area (worst of 6 views)  colour  lit");
    for (level, found) in geometry.levels.iter().zip(audit.distances()) {
        let misses: Vec<_> = audit.looks(level).iter().zip(exact).map(|(look, exact)| look.against(exact)).collect();
        let range = |of: usize| {
            misses.iter().fold((9.0f32, -9.0f32), |(low, high), miss| (low.min(miss[of]), high.max(miss[of])))
        };
        println!(
            "{:9} {:8} {:7} {:10.2} {:5.2}% {:7.1} {:12.2} {:+11.1}% to {:+5.1}% {:8.1}% {:4.1}%",
            level.face_count(),
            level.vertices.len(),
            level.influences.iter().map(|pull| pull.entry).collect::<HashSet<_>>().len(),
            level.influences.len() as f32 / level.vertices.len() as f32,
            100.0 * level.error / size,
            size / level.error,
            found / level.error.max(f32::MIN_POSITIVE),
            100.0 * range(0).0,
            100.0 * range(0).1,
            100.0 * range(1).1,
            100.0 * range(2).1,
        );
    }
}

/// A column for each level: three large views, then the level and the exact one at the size where it is first drawn.
fn sheet(model: &Model, geometry: &Geometry) -> image::RgbaImage {
    let audit = Audit::new(model, geometry, 0..model.clips().len(), 3);
    let mut sheet =
        image::RgbaImage::from_pixel((TILE * geometry.levels.len()) as u32, 5 * TILE as u32, [70, 90, 110, 255].into());
    for (column, level) in geometry.levels.iter().enumerate() {
        let small = ((1.25 * longest_side(model, geometry) / level.error) as usize).clamp(2, TILE);
        let tiles =
            [(level, 4, TILE), (level, 1, TILE), (level, 3, TILE), (level, 4, small), (&geometry.levels[0], 4, small)];
        for (row, (level, eye, side)) in tiles.into_iter().enumerate() {
            let frame = &audit.frames[(2 + row % 3 * usize::from(row < 3)) % audit.frames.len()];
            let mut tile: Vec<Option<Vec3A>> = vec![None; side * side];
            for (x, y, _, lit) in audit.draw(level, frame, audit.camera(frame, EYES[eye], side), side) {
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
