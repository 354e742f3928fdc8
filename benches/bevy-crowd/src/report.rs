//! Turns measurements into the line of JSON that a run prints.

use bevy::prelude::*;

pub fn differing_pixels(a: &Image, b: &Image) -> usize {
    let (Some(a), Some(b)) = (&a.data, &b.data) else {
        return 0;
    };
    a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| a != b).count()
}

/// Nearest-rank percentile.
pub fn percentile(samples: &mut [f64], fraction: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    let rank = (fraction * samples.len() as f64).ceil() as usize;
    samples.get(rank.max(1) - 1).copied().unwrap_or(0.0)
}

#[derive(Default)]
pub struct JsonLine(Vec<String>);

impl JsonLine {
    /// For booleans, integers, lists of integers and printable strings, whose debug form is JSON.
    pub fn put(&mut self, key: &str, value: impl std::fmt::Debug) {
        self.0.push(format!("\"{key}\":{value:?}"));
    }

    pub fn number(&mut self, key: &str, value: impl Into<Option<f64>>) {
        let text = value.into().map_or("null".into(), |v| format!("{v:.2}"));
        self.0.push(format!("\"{key}\":{text}"));
    }

    pub fn print(&self) {
        println!("{{{}}}", self.0.join(","));
    }
}
