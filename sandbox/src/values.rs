//! Readers of the values that a user types.

use std::path::PathBuf;

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let parsed =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    let in_range = |size: &[u32; 2]| size.iter().all(|side| (1..=32_767).contains(side));
    parsed.filter(in_range).ok_or("write a width and a height from 1 to 32767, as in 1280x720")
}

pub fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let parsed = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    parsed.ok_or("write a column and a row from the top left, as in 640,360")
}

pub fn share(text: &str) -> Result<f32, &'static str> {
    not_negative(text).ok().filter(|&share| share <= 1.0).ok_or("write a number from 0 to 1")
}

pub fn not_negative(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value: &f32| value.is_finite() && *value >= 0.0).ok_or("write a number that is 0 or more")
}

/// A parser for an output's path. It refuses an ending that promises another format than the `wanted` one.
pub fn ending(wanted: &'static str) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let path = PathBuf::from(text);
        let fits = path.extension().is_none_or(|found| found.eq_ignore_ascii_case(wanted));
        if fits { Ok(path) } else { Err(format!("this writes a .{wanted} file")) }
    }
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite() && *value > 0.0).ok_or("write a number that is above 0")
}

pub fn tenths(text: &str) -> Result<f64, &'static str> {
    let is_whole =
        |seconds: &f64| (0.05..=1e6).contains(seconds) && (seconds * 10.0 - (seconds * 10.0).round()).abs() < 1e-6;
    text.parse().ok().filter(is_whole).ok_or("write a multiple of 0.1 seconds, from 0.1 to 1,000,000")
}

/// A path that was typed in the panel, with its quotes and its `~` treated as a shell would.
pub fn typed_path(text: &str) -> PathBuf {
    let path = PathBuf::from(text.trim().trim_matches('"'));
    path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest)).unwrap_or(path)
}
