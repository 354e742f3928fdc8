//! The report of `selftest`. It is saved before each step, so that one which crashes or hangs the driver is named in it.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use throng::{DeviceInfo, GpuOptions};

use crate::files;

/// Of the report's format.
const VERSION: u32 = 1;

pub struct Report {
    pub file: PathBuf,
    /// What was tested.
    heading: Value,
    pub checks: Vec<Value>,
    pub benchmarks: Vec<Value>,
}

impl Report {
    pub fn new(device: &DeviceInfo, options: &GpuOptions, file: PathBuf) -> Self {
        let heading = json!({
            "version": VERSION,
            "throng": env!("CARGO_PKG_VERSION"),
            "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            "device": device.name,
            "driver": device.driver,
            "kind": format!("{:?}", device.kind).to_lowercase(),
            "memory_mib": device.memory_bytes >> 20,
            "lacks_optional": device.lacks_optional,
            "validated": options.validate,
            "pretends": (options.pretend != Default::default()).then(|| format!("{:?}", options.pretend)),
        });
        Self { file, heading, checks: Vec::new(), benchmarks: Vec::new() }
    }

    /// Writes what there is so far. `unfinished` is the step that is about to begin.
    pub fn save(&self, unfinished: Option<&str>) -> Result<()> {
        let mut report = self.heading.clone();
        report["unfinished"] = json!(unfinished);
        report["checks"] = json!(self.checks);
        report["benchmarks"] = json!(self.benchmarks);
        files::write(&self.file, &serde_json::to_vec_pretty(&report)?)
    }
}
