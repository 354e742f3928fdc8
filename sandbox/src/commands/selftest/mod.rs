//! `selftest`: checks the kernels and the pictures on this device, times the standard scenes, and writes a report.

mod benchmarks;
mod report;

use std::time::Instant;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use report::Report;
use serde_json::{Value, json};
use throng::selftest::{CHECKS, Check, note_failure};
use throng::{DeviceKind, Gpu, GpuOptions, Shaders};

use crate::cli::SelftestArgs;
use crate::files;
use crate::output::{escaped, print, shown};
use crate::run::{check_interrupt, compile_shaders, watch_for_interrupt};

pub fn run(args: &SelftestArgs) -> Result<()> {
    let is_wanted = |name: &str| {
        args.only.is_empty() || args.only.iter().any(|words| name.to_lowercase().contains(&words.to_lowercase()))
    };
    let checks: Vec<_> = CHECKS.iter().filter(|check| is_wanted(check.name)).collect();
    let scenes: Vec<_> = benchmarks::SCENES.iter().filter(|scene| is_wanted(scene.name)).collect();
    let names = || Vec::from_iter(CHECKS.iter().map(|it| it.name).chain(benchmarks::SCENES.iter().map(|it| it.name)));
    ensure!(checks.len() + scenes.len() > 0, "--only matches none of: {}", names().join("; "));

    let output = args.output.clone().unwrap_or_else(|| files::unused_name("selftest", "json"));
    files::claim("--output", &output)?;
    let shaders = args.shaders.as_deref().map_or(Ok(Shaders::default()), compile_shaders)?;
    files::all_inputs_are_noted();
    watch_for_interrupt()?;
    let options = args.device.options();
    let device = Gpu::new(&options)?.info().clone();
    eprintln!("testing {}", escaped(&device.name));
    let mut report = Report::new(&device, &options, output);

    // A check fails by a panic, whose message goes into the report.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(note_failure));
    let checked = checks.into_iter().try_for_each(|check| {
        report.save(Some(check.name))?;
        let run = |uses_optional_features| run_check(check, &options, uses_optional_features, &shaders);
        // A software driver spends its time compiling, on one core. On a GPU, a reset must not be blamed on the other path.
        let entries = if device.kind == DeviceKind::Software {
            std::thread::scope(|scope| {
                let fallback = scope.spawn(|| run(false));
                [run(true), fallback.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
            })
        } else {
            [true, false].map(run)
        };
        entries.into_iter().try_for_each(|entry| entry.map(|entry| report.checks.push(entry)))
    });
    std::panic::set_hook(usual_hook);
    checked?;

    for scene in scenes {
        report.save(Some(scene.name))?;
        match benchmarks::time(scene, &args.device, device.kind, &shaders) {
            Ok(timing) => report.benchmarks.push(timing),
            Err(error) => {
                check_interrupt()?;
                eprintln!("FAILED  {}: {error}", scene.name);
                report.checks.push(json!({ "name": scene.name, "holds": false, "failure": error.to_string() }));
            }
        }
    }
    report.save(None)?;

    let total = report.checks.len();
    let failed = report.checks.iter().filter(|check| check["holds"] == false).count();
    let file = shown(&report.file);
    ensure!(failed == 0, "{failed} of {total} checks failed; please attach {file} to a bug report");
    print(|out| {
        writeln!(out, "{total} checks hold, and {} scenes were timed; the report is in {file}", report.benchmarks.len())
    })
}

fn run_check(check: &Check, options: &GpuOptions, uses_optional_features: bool, shaders: &Shaders) -> Result<Value> {
    check_interrupt()?;
    let name = format!("{}{}", check.name, if uses_optional_features { "" } else { ", without optional features" });
    let started = Instant::now();
    let outcome = check.run(options, uses_optional_features, shaders);
    match &outcome.failure {
        None => eprintln!("holds   {name}"),
        Some(failure) => eprintln!("FAILED  {name}: {}", escaped(failure.lines().next().unwrap_or_default())),
    }
    let picture = outcome.picture.map(|picture| picture.to_png()).transpose()?;
    Ok(json!({
        "name": name,
        "holds": outcome.failure.is_none(),
        "failure": outcome.failure,
        "notes": outcome.notes,
        "picture": picture.map(|png| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))),
        "shaders": outcome.shaders,
        "seconds": started.elapsed().as_secs_f64(),
    }))
}
