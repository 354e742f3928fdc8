//! A report as an SVG picture: frame time against the count, and where the largest crowd's time goes.

use std::fmt::{self, Write};

use super::report::{Report, Spread, Trial};
use crate::output::{grouped, plain, round_step};

/// The left, the right, the top and the bottom of the curve's box.
const BOX: [f64; 4] = [64.0, 600.0, 96.0, 420.0];
const BARS_X: f64 = 750.0;
const MOST_BARS: usize = 13;

fn text(svg: &mut String, [x, y]: [f64; 2], style: &str, words: &str) -> fmt::Result {
    // XML has no way to write the last two characters.
    let words = plain(words)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    writeln!(svg, r#"<text x="{x:.1}" y="{y:.1}" {style}>{words}</text>"#)
}

fn curve(svg: &mut String, report: &Report) -> fmt::Result {
    let [left, right, top, bottom] = BOX;
    let most_count = report.trials.last().map_or(0, |trial| trial.count).max(16) as f64;
    let most_ms = 1.08 * report.trials.iter().map(|trial| trial.frame_ms.p95).fold(report.budget_ms, f64::max);
    // Counts grow by factors, so the axis does too. The empty scene stands at its start.
    let x = |count: f64| left + (right - left) * (count + 1.0).ln() / (1.1 * most_count).ln();
    let y = |ms: f64| bottom - (bottom - top) * ms / most_ms;
    for ms in (0..).map(|at| f64::from(at) * round_step(most_ms / 4.0)).take_while(|&ms| ms <= most_ms).take(12) {
        writeln!(svg, r##"<path d="M{left} {:.1}H{right}" stroke="#ddd"/>"##, y(ms))?;
        text(svg, [left - 8.0, y(ms) + 4.0], r#"text-anchor="end""#, &(ms as f32).to_string())?;
    }
    for count in
        [0].into_iter().chain((1..10).map(|power| 10u64.pow(power))).take_while(|&count| count as f64 <= most_count)
    {
        writeln!(svg, r##"<path d="M{:.1} {top}V{bottom}" stroke="#ddd"/>"##, x(count as f64))?;
        text(svg, [x(count as f64), bottom + 18.0], r#"text-anchor="middle""#, &grouped(count))?;
    }
    text(svg, [left.midpoint(right), bottom + 38.0], r#"text-anchor="middle""#, "characters")?;
    text(svg, [left, top - 10.0], "", "Frame time in ms: the median, in a band from the 10th to the 95th percentile")?;

    let point =
        |trial: &Trial, of: fn(Spread) -> f64| format!("{:.1},{:.1} ", x(trial.count as f64), y(of(trial.frame_ms)));
    let (lows, highs) =
        (report.trials.iter().map(|it| point(it, |ms| ms.p10)), report.trials.iter().map(|it| point(it, |ms| ms.p95)));
    writeln!(
        svg,
        r##"<polygon points="{}" fill="#2563eb" opacity="0.18"/>"##,
        String::from_iter(lows.chain(highs.rev()))
    )?;
    let medians = String::from_iter(report.trials.iter().map(|trial| point(trial, |ms| ms.p50)));
    writeln!(svg, r##"<polyline points="{medians}" fill="none" stroke="#2563eb" stroke-width="2"/>"##)?;
    for Trial { count, holds, frame_ms, .. } in &report.trials {
        let color = if *holds { "#2563eb" } else { "#dc2626" };
        writeln!(svg, r#"<circle cx="{:.1}" cy="{:.1}" r="3.5" fill="{color}"/>"#, x(*count as f64), y(frame_ms.p50))?;
    }
    writeln!(
        svg,
        r##"<path d="M{left} {:.1}H{right}" stroke="#dc2626" stroke-dasharray="6 4"/>"##,
        y(report.budget_ms)
    )?;
    text(svg, [left + 6.0, y(report.budget_ms) - 6.0], r##"fill="#dc2626""##, "budget")
}

fn bars(svg: &mut String, trial: &Trial) -> fmt::Result {
    let mut parts: Vec<_> = trial.parts().map(|(name, ms)| (name, ms.p50)).collect();
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    text(svg, [BARS_X - 110.0, BOX[2] - 10.0], "", &format!("Median ms in a crowd of {}", grouped(trial.count)))?;
    for (row, &(name, ms)) in parts.iter().take(MOST_BARS).enumerate() {
        let (y, width) = (BOX[2] + 4.0 + 25.0 * row as f64, 150.0 * ms / parts[0].1.max(1e-9));
        text(svg, [BARS_X - 8.0, y + 13.0], r#"text-anchor="end""#, name)?;
        writeln!(svg, r##"<rect x="{BARS_X}" y="{y}" width="{width:.1}" height="18" fill="#2563eb"/>"##)?;
        text(svg, [BARS_X + width + 6.0, y + 13.0], "", &format!("{ms:.2}"))?;
    }
    Ok(())
}

pub fn svg(report: &Report) -> Result<String, fmt::Error> {
    let mut svg =
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="960" height="470" font-family="sans-serif" font-size="12">"#
            .to_owned();
    svg += "\n<rect width=\"960\" height=\"470\" fill=\"white\"/>\n";
    text(&mut svg, [BOX[0], 32.0], r#"font-size="18""#, &report.verdict())?;
    let [width, height] = report.size;
    text(
        &mut svg,
        [BOX[0], 54.0],
        r##"fill="#555""##,
        &format!("{}, {width}x{height}, on {}", report.scene, report.device),
    )?;
    curve(&mut svg, report)?;
    report.headline().into_iter().try_for_each(|trial| bars(&mut svg, trial))?;
    Ok(svg + "</svg>\n")
}
