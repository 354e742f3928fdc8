//! `plot`: the frame's time and the host's against the count, from several runs of `bench`.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use egui::{Align2, Color32, Rect, pos2, vec2};
use serde::Deserialize;
use throng::text::{decode, without_type_names};

use crate::cli::PlotArgs;
use crate::output::{escaped, print, shown};
use crate::plot::{Axis, Canvas, Chart, Svg};

/// The fields of one line of `bench` that are plotted.
#[derive(Deserialize)]
struct Run {
    device: String,
    driver: String,
    count: u64,
    frame_ms_median: f64,
    host_ms: f64,
}

pub fn run(args: &PlotArgs) -> Result<()> {
    let runs = load(&args.file).map_err(|error| anyhow!("{}: {}", shown(&args.file), escaped(&error.to_string())))?;
    print(|out| out.write_all(svg(&runs).as_bytes()))
}

/// Returns at least one run. They are sorted by count.
fn load(path: &Path) -> Result<Vec<Run>> {
    let bytes = std::fs::read(path)?;
    let text = decode(&bytes);
    let runs: Result<Vec<Run>, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
    let mut runs =
        runs.map_err(|error| anyhow!("it is not what `bench` prints: {}", without_type_names(&error.to_string())))?;
    ensure!(!runs.is_empty(), "it holds no run of `bench`");
    for (number, run) in (1..).zip(&runs) {
        let is_plottable =
            run.count > 0 && [run.frame_ms_median, run.host_ms].iter().all(|ms| (1e-9..1e9).contains(ms));
        ensure!(
            is_plottable,
            "the axes are logarithmic, so run {number} needs a count above 0 and times from 1e-9 to 1e9 ms"
        );
    }
    runs.sort_by_key(|run| run.count);
    Ok(runs)
}

fn axis_for(values: impl Iterator<Item = f64> + Clone) -> Axis {
    Axis::logarithmic(values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max))
}

fn svg(runs: &[Run]) -> String {
    let area = Rect::from_min_max(pos2(64.0, 56.0), pos2(580.0, 330.0));
    let x = axis_for(runs.iter().map(|run| run.count as f64));
    let y = axis_for(runs.iter().flat_map(|run| [run.frame_ms_median, run.host_ms]));
    let chart = Chart { area, x, y };

    let mut svg = Svg::new(650, 380);
    let device = format!("{}, {}", runs[0].device, runs[0].driver);
    svg.text(pos2(area.left(), 12.0), Align2::LEFT_TOP, Svg::GREY, &device);
    svg.text(pos2(area.left(), 32.0), Align2::LEFT_TOP, Color32::BLACK, "Median time in ms");
    svg.text(area.center_bottom() + vec2(0.0, 26.0), Align2::CENTER_TOP, Color32::BLACK, "characters");
    chart.draw_grid(&mut svg, Svg::GRID, Color32::BLACK);
    let mut draw_series = |name: &str, color: Color32, time_ms: fn(&Run) -> f64| {
        chart.draw_line(&mut svg, runs.iter().map(|run| [run.count as f64, time_ms(run)]), 2.0, color);
        let mut last = area.center();
        for run in runs {
            last = chart.position(run.count as f64, time_ms(run));
            svg.dot(last, color);
        }
        svg.text(last + vec2(10.0, 0.0), Align2::LEFT_CENTER, color, name);
    };
    draw_series("frame", Svg::BLUE, |run| run.frame_ms_median);
    draw_series("host", Svg::RED, |run| run.host_ms);
    svg.finish()
}
