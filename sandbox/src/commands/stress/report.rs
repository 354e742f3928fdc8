//! What a stress test measured, as JSON and as CSV.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use throng::text::without_type_names;

use crate::output::{as_cell, escaped, grouped, mib, shown};
use crate::run::timing::{Timed, percentile};

pub const VERSION: u64 = 1;

#[derive(Deserialize, Serialize)]
pub struct Report {
    pub version: u64,
    pub scene: String,
    pub device: String,
    pub driver: String,
    pub size: [u32; 2],
    /// The scene's `[look]`, with the flags that overruled it.
    pub look: serde_json::Value,
    pub budget_ms: f64,
    pub percentile: u8,
    pub stopped_by: Stop,
    /// The largest count that held the budget, if any did.
    pub largest: Option<usize>,
    /// The pass, or `host`, that took the longest in the largest crowd, or else in the empty scene.
    pub limiting_pass: Option<String>,
    /// Sorted by count.
    pub trials: Vec<Trial>,
    /// The rest of the scene and of the flags. A report may lack it.
    pub conditions: Option<serde_json::Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Budget,
    Memory,
    /// Its level or its places have no room for more.
    Scene,
    Most,
    /// The search did not end: it was interrupted, or an error came.
    Unfinished,
}

#[derive(Deserialize, Serialize)]
pub struct Trial {
    pub count: usize,
    pub holds: bool,
    /// The number of frames that were timed.
    pub frames: usize,
    pub frame_ms: Percentiles,
    pub host_ms: Percentiles,
    pub passes: Vec<Pass>,
    /// This and the fields after it are from the last frame.
    pub visible: u32,
    pub degraded: u32,
    pub triangles: u64,
    pub device_memory_mib: f64,
}

#[derive(Deserialize, Serialize)]
pub struct Pass {
    pub name: String,
    pub ms: Percentiles,
}

/// Percentiles of a time, in milliseconds.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Percentiles {
    pub p10: f64,
    pub p50: f64,
    pub p90: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

impl Percentiles {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let at = |share| (percentile(values.clone(), share) * 1e4).round() / 1e4;
        Self { p10: at(0.1), p50: at(0.5), p90: at(0.9), p95: at(0.95), p99: at(0.99), max: at(1.0) }
    }
}

impl Trial {
    /// `timed` must have at least one frame.
    pub fn of(count: usize, holds: bool, timed: &[Timed]) -> Self {
        let last = &timed[timed.len() - 1].stats;
        let pass = |name: &str| {
            let times = timed.iter().flat_map(|frame| &frame.stats.passes).filter(|pass| pass.name == name);
            Pass { name: name.to_owned(), ms: Percentiles::of(times.map(|pass| pass.ms)) }
        };
        Self {
            count,
            holds,
            frames: timed.len(),
            frame_ms: Percentiles::of(timed.iter().map(|frame| frame.frame_ms)),
            host_ms: Percentiles::of(timed.iter().map(|frame| frame.host_ms)),
            passes: last.passes.iter().map(|time| pass(time.name)).collect(),
            visible: last.visible,
            degraded: last.degraded,
            triangles: last.triangles,
            device_memory_mib: mib(last.device_memory_bytes),
        }
    }

    /// The host's time, and then each pass's.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Percentiles)> + Clone {
        [("host", self.host_ms)].into_iter().chain(self.passes.iter().map(|pass| (pass.name.as_str(), pass.ms)))
    }

    pub fn part(&self, name: &str) -> Option<Percentiles> {
        self.parts().find(|(known, _)| *known == name).map(|(_, ms)| ms)
    }

    /// The part with the longest median.
    pub fn longest(&self) -> (&str, f64) {
        self.parts().map(|(name, ms)| (name, ms.p50)).fold(("host", 0.0), |a, b| if b.1 > a.1 { b } else { a })
    }
}

impl Report {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            let text = throng::text::decode(&bytes);
            let json: serde_json::Value = serde_json::from_str(&text)
                .map_err(|error| anyhow!("it is not the JSON that `stress` writes: {error}"))?;
            match json["version"].as_u64() {
                // Only the text's reader knows lines.
                Some(VERSION) => {
                    serde_json::from_str(&text).map_err(|error| anyhow!(without_type_names(&error.to_string())))
                }
                Some(other) => bail!("it is of version {other}, and this Throng reads version {VERSION}"),
                None if json["version"].is_null() => bail!("it has no `version`, so it is not a report of `stress`"),
                None => bail!("its `version` must be the whole number {VERSION}"),
            }
        };
        read().map_err(|error: anyhow::Error| anyhow!("{}: {}", shown(path), escaped(&error.to_string())))
    }

    pub fn add(&mut self, trial: Trial) {
        self.trials.insert(self.trials.partition_point(|known| known.count < trial.count), trial);
        self.largest = self.trials.iter().rfind(|trial| trial.holds).map(|trial| trial.count);
        self.limiting_pass = self.headline().map(|trial| trial.longest().0.to_owned());
    }

    /// The largest crowd's trial, or else the first.
    pub fn headline(&self) -> Option<&Trial> {
        self.trials.iter().rfind(|trial| trial.holds).or(self.trials.first())
    }

    /// The answer, in a sentence.
    pub fn summary(&self) -> String {
        let budget = format!("{} ms in {}% of frames", self.budget_ms, self.percentile);
        match (self.largest.map(crowd_that_holds), self.stopped_by) {
            (None, Stop::Unfinished) => "Nothing was found before the search was stopped".to_owned(),
            (None, Stop::Memory) => "The scene does not fit the memory even without its crowd".to_owned(),
            (None, _) => format!("Even without its crowd, the scene does not hold {budget}"),
            (Some(holds), Stop::Budget) => format!("{holds} {budget}"),
            (Some(holds), Stop::Memory) => format!("{holds} {budget}, and more do not fit the memory"),
            (Some(holds), Stop::Scene) => format!("{holds} {budget}, and the scene has no room for more"),
            (Some(holds), Stop::Most | Stop::Unfinished) => format!("At least {holds} {budget}"),
        }
    }

    /// The names of all trials' parts, each once.
    pub fn part_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (name, _) in self.trials.iter().rev().flat_map(Trial::parts) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        let parts = self.part_names();
        let fixed = "scene device count holds frames visible degraded triangles device_memory_mib p10_ms p50_ms p90_ms p95_ms p99_ms max_ms";
        table.write_record(
            fixed.split(' ').map(str::to_owned).chain(parts.iter().map(|name| name.replace([' ', '-'], "_") + "_ms")),
        )?;
        for trial @ Trial {
            count, holds, frames, visible, degraded, triangles, device_memory_mib, frame_ms: ms, ..
        } in &self.trials
        {
            let counts: [&dyn ToString; 7] = [count, holds, frames, visible, degraded, triangles, device_memory_mib];
            let times = [ms.p10, ms.p50, ms.p90, ms.p95, ms.p99, ms.max].map(Some).into_iter();
            let times = times.chain(parts.iter().map(|name| Some(trial.part(name)?.p50)));
            let numbers = counts
                .map(ToString::to_string)
                .into_iter()
                .chain(times.map(|ms| ms.map(|ms| ms.to_string()).unwrap_or_default()));
            table.write_record([as_cell(&self.scene), as_cell(&self.device)].into_iter().chain(numbers))?;
        }
        Ok(table.into_inner()?)
    }
}

fn crowd_that_holds(count: usize) -> String {
    if count == 1 { "1 character holds".to_owned() } else { format!("{} characters hold", grouped(count)) }
}
