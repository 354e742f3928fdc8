//! A report as an SVG picture: frame time against the count, and where the largest crowd's time goes.

use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};

use super::report::{Percentiles, Report, Trial};
use crate::output::grouped;
use crate::plot::{Axis, Canvas, Chart, Svg};

const CURVE_AREA: Rect = Rect::from_min_max(pos2(64.0, 96.0), pos2(600.0, 420.0));
/// The top left corner of the first bar.
const BARS_ORIGIN: Pos2 = pos2(750.0, 100.0);
const MAX_BARS: usize = 13;

pub fn svg(report: &Report) -> String {
    let mut svg = Svg::new(960, 470);
    svg.heading(pos2(CURVE_AREA.left(), 32.0), &report.summary());
    let [width, height] = report.size;
    let about = format!("{}, {width}x{height}, on {}", report.scene, report.device);
    svg.text(pos2(CURVE_AREA.left(), 56.0), Align2::LEFT_BOTTOM, Svg::GREY, &about);
    draw_curve(&mut svg, report);
    if let Some(trial) = report.headline() {
        draw_bars(&mut svg, trial);
    }
    svg.finish()
}

fn draw_curve(svg: &mut Svg, report: &Report) {
    let max_count = 1.1 * report.trials.last().map_or(0, |trial| trial.count).max(16) as f64;
    let max_ms = 1.08 * report.trials.iter().map(|trial| trial.frame_ms.p95).fold(report.budget_ms, f64::max);
    let chart = Chart { area: CURVE_AREA, x: Axis::counts(max_count), y: Axis::linear(max_ms, 4) };
    chart.draw_grid(svg, Svg::GRID, Color32::BLACK);
    let title = "Frame time in ms: the median, in a band from the 10th to the 95th percentile";
    svg.text(CURVE_AREA.left_top() - vec2(0.0, 8.0), Align2::LEFT_BOTTOM, Color32::BLACK, title);
    svg.text(CURVE_AREA.center_bottom() + vec2(0.0, 26.0), Align2::CENTER_TOP, Color32::BLACK, "characters");

    let curve_of = |percentile: fn(Percentiles) -> f64| {
        Vec::from_iter(report.trials.iter().map(|trial| chart.position(trial.count as f64, percentile(trial.frame_ms))))
    };
    let mut band = curve_of(|ms| ms.p10);
    band.extend(curve_of(|ms| ms.p95).into_iter().rev());
    svg.band(&band, Svg::BLUE);
    let medians = curve_of(|ms| ms.p50);
    svg.line(medians.clone(), 2.0, Svg::BLUE);
    for (trial, median) in report.trials.iter().zip(medians) {
        svg.dot(median, if trial.holds { Svg::BLUE } else { Svg::RED });
    }
    let budget = [0.0, max_count].map(|count| chart.position(count, report.budget_ms));
    svg.dashed_line(budget, Svg::RED);
    svg.text(budget[0] + vec2(6.0, -4.0), Align2::LEFT_BOTTOM, Svg::RED, "budget");
}

/// The median times of the host and of the passes, from the longest.
fn draw_bars(svg: &mut Svg, trial: &Trial) {
    let mut parts: Vec<_> = trial.parts().map(|(name, ms)| (name, ms.p50)).collect();
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    let longest_ms = parts[0].1.max(1e-9);
    let title = format!("Median ms in a crowd of {}", grouped(trial.count));
    svg.text(BARS_ORIGIN - vec2(110.0, 12.0), Align2::LEFT_BOTTOM, Color32::BLACK, &title);
    for (row, &(name, ms)) in parts.iter().take(MAX_BARS).enumerate() {
        let size = vec2(150.0 * (ms / longest_ms) as f32, 18.0);
        let bar = Rect::from_min_size(BARS_ORIGIN + vec2(0.0, 25.0 * row as f32), size);
        svg.text(bar.left_center() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, Color32::BLACK, name);
        svg.bar(bar, Svg::BLUE);
        svg.text(bar.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, Color32::BLACK, &format!("{ms:.2}"));
    }
}
