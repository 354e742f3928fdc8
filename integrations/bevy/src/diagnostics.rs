//! Throng's entries in Bevy's `DiagnosticsStore`, which `LogDiagnosticsPlugin` prints. [`ThrongStats`] has more.

use std::collections::BTreeMap;

use bevy::diagnostic::{Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore, RegisterDiagnostic};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::scene::{ThrongScene, ThrongStats};

/// The milliseconds of CPU time that recording a frame took.
pub const HOST_TIME: DiagnosticPath = DiagnosticPath::const_new("throng/host_time");
/// The milliseconds that all passes took on the device, if it has timestamps. Each is also under `throng/pass/NAME`.
pub const DEVICE_TIME: DiagnosticPath = DiagnosticPath::const_new("throng/device_time");
/// The characters in the scene.
pub const CHARACTERS: DiagnosticPath = DiagnosticPath::const_new("throng/characters");
/// Those that the first camera sees.
pub const VISIBLE: DiagnosticPath = DiagnosticPath::const_new("throng/visible");
/// The mebibytes that Throng has taken from the driver.
pub const MEMORY: DiagnosticPath = DiagnosticPath::const_new("throng/memory");

pub(crate) fn register(app: &mut App) {
    for (path, unit) in [(HOST_TIME, "ms"), (DEVICE_TIME, "ms"), (CHARACTERS, ""), (VISIBLE, ""), (MEMORY, " MiB")] {
        app.register_diagnostic(Diagnostic::new(path).with_suffix(unit));
    }
}

pub(crate) fn measure(stats: Res<ThrongStats>, scene: Res<ThrongScene>, mut store: ResMut<DiagnosticsStore>) {
    if !stats.is_changed() || stats.is_added() {
        return;
    }
    // A pass runs once for each view.
    let mut passes = BTreeMap::<_, f64>::new();
    for pass in &stats.passes {
        *passes.entry(pass.name).or_default() += pass.ms;
    }
    let mut values = vec![
        (HOST_TIME, stats.host_ms),
        (CHARACTERS, scene.character_count() as f64),
        (VISIBLE, stats.visible.into()),
        (MEMORY, stats.device_memory_bytes as f64 / f64::from(1 << 20)),
    ];
    values.extend((!passes.is_empty()).then(|| (DEVICE_TIME, passes.values().sum())));
    for (name, ms) in passes {
        let path = DiagnosticPath::from_components(["throng", "pass", name]);
        if store.get(&path).is_none() {
            store.add(Diagnostic::new(path.clone()).with_suffix("ms"));
        }
        values.push((path, ms));
    }
    let time = Instant::now();
    for (path, value) in values {
        if let Some(diagnostic) = store.get_mut(&path).filter(|diagnostic| diagnostic.is_enabled) {
            diagnostic.add_measurement(DiagnosticMeasurement { time, value });
        }
    }
}
