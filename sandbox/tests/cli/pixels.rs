//! Finding things in screenshots by their colours.

use image::RgbImage;
use tempfile::TempDir;
use throng::glam::{Vec2, vec2};

use super::{sandbox, succeed};

pub type Color = fn([f32; 3]) -> bool;

pub const RED: Color = |[r, g, b]| r > 70.0 && r > 2.0 * g.max(b);
pub const GREEN: Color = |[r, g, b]| g > 70.0 && g > 2.0 * r.max(b);
pub const BLUE: Color = |[r, g, b]| b > 70.0 && b > 2.0 * r.max(g);
pub const YELLOW: Color = |[r, g, b]| r > 200.0 && g > 160.0 && b < 110.0;
pub const PURPLE: Color = |[r, g, b]| r > 1.4 * g && b > 1.7 * g;
pub const SKIN: Color = |[r, g, b]| r > 90.0 && (1.15 * g..1.7 * g).contains(&r) && (1.08 * b..1.7 * b).contains(&g);

/// Runs a command under validation, and returns its last frame and its messages.
#[track_caller]
pub fn shoot(folder: &TempDir, arguments: &str) -> (RgbImage, String) {
    let output = succeed(sandbox(folder, &format!("{arguments} --headless --validate --screenshot shot.png")));
    (image::open(folder.path().join("shot.png")).unwrap().to_rgb8(), String::from_utf8(output.stderr).unwrap())
}

/// The pixels of a colour, row by row from the top. There must be one.
#[track_caller]
pub fn find(picture: &RgbImage, color: Color) -> Vec<Vec2> {
    let found = picture.enumerate_pixels().filter(|(.., pixel)| color(pixel.0.map(f32::from)));
    let places: Vec<_> = found.map(|(x, y, _)| vec2(x as f32, y as f32)).collect();
    assert!(!places.is_empty(), "no pixel has the colour");
    places
}

pub fn middle(places: &[Vec2]) -> Vec2 {
    places.iter().sum::<Vec2>() / places.len() as f32
}

/// From a point to the nearest of `places`.
pub fn gap(point: Vec2, places: &[Vec2]) -> f32 {
    places.iter().map(|place| place.distance(point)).fold(f32::MAX, f32::min)
}
