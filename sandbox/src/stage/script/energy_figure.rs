//! The figure of `demo bodies`: each spring as it swings, over two charts of their energies.

use egui::{Align2, Color32, Painter, Rect, lerp, pos2, vec2};

use super::energy::{INTEGRATORS, Sample, Springs};
use crate::plot::{Axis, Canvas, Chart, Pen};

/// One for each integrator.
const COLORS: [Color32; 3] =
    [Color32::from_rgb(255, 90, 70), Color32::from_rgb(80, 220, 100), Color32::from_rgb(70, 170, 255)];
/// The second line is wider than the third, which would otherwise hide it.
const WIDTHS: [f32; 3] = [2.5, 4.0, 2.0];
/// The card's largest size, in points.
const SIZE: egui::Vec2 = vec2(960.0, 290.0);
const MARGIN: f32 = 14.0;
/// Explicit Euler multiplies the energy by 1 + (4/60)² in each tick, and so by 11 in a round. The swing grows by the root of that.
const MAX_ENERGY: f64 = 12.0;
const MAX_SWING: f32 = 3.5;
const COILS: usize = 14;

/// The charts have `span_s` seconds across.
pub fn draw(painter: &Painter, springs: &Springs, span_s: f64) {
    let (pen, free) = (Pen { painter, text_size: 14.0 }, painter.clip_rect().shrink(10.0));
    let size = SIZE.min(free.size());
    if size.min_elem() < 200.0 {
        return;
    }
    let card = Align2::CENTER_TOP.align_size_within_rect(size, free);
    painter.rect_filled(card, 8.0, Pen::CARD);
    let inside = card.shrink(MARGIN);
    let title = "One undamped spring, three integrators: its energy should stay at 1";
    pen.sized((size.x / 36.0).floor().min(19.0)).write(inside.center_top(), Align2::CENTER_TOP, Pen::TITLE, title);

    let column = |index: usize, count: usize, top: f32, bottom: f32| {
        let [left, right] = [index, index + 1].map(|edge| lerp(inside.x_range(), edge as f32 / count as f32));
        Rect::from_x_y_ranges(left..=right, top..=bottom).shrink2(vec2(MARGIN / 2.0, 0.0))
    };
    for spring in 0..INTEGRATORS.len() {
        draw_spring(pen, column(spring, 3, inside.top() + 30.0, inside.top() + 72.0), spring, springs.latest());
    }
    let charts =
        [("Energy / first energy", Axis::linear(MAX_ENERGY, 2)), ("The same, magnified", Axis::between(0.95, 1.05, 2))];
    for (index, (title, y)) in charts.into_iter().enumerate() {
        let room = column(index, 2, inside.top() + 82.0, inside.bottom());
        let area = Rect::from_min_max(room.min + vec2(36.0, 24.0), room.max - vec2(10.0, 34.0));
        pen.write(pos2(area.center().x, room.top()), Align2::CENTER_TOP, Pen::TITLE, title);
        pen.write(pos2(area.center().x, room.bottom() + 6.0), Align2::CENTER_BOTTOM, Pen::LABEL, "time (s)");
        let chart = Chart { area, x: Axis::linear(span_s, 9), y };
        chart.draw_grid(&mut pen.sized(13.0), Pen::GRID, Pen::LABEL);
        let clipped = painter.with_clip_rect(area);
        for (spring, color) in COLORS.into_iter().enumerate() {
            let points = springs.samples.iter().map(|sample| [sample.time_s, sample.energies[spring]].map(f64::from));
            chart.draw_line(&mut Pen { painter: &clipped, ..pen }, points, WIDTHS[spring], color);
        }
    }
}

/// One entry of the legend: the integrator's name and energy, over its spring.
fn draw_spring(mut pen: Pen, room: Rect, spring: usize, now: Sample) {
    let (color, (name, _)) = (COLORS[spring], INTEGRATORS[spring]);
    let words = format!("{name}: {:.2}", now.energies[spring]);
    pen.sized((room.width() / 12.0).floor().min(16.0)).write(room.left_top(), Align2::LEFT_TOP, color, &words);
    let wall = pos2(room.left(), room.bottom() - 10.0);
    let length = lerp(12.0..=room.width() - 8.0, 0.5 + 0.5 * (now.swings[spring] / MAX_SWING).clamp(-1.0, 1.0));
    let corner = |at: usize| {
        let aside = if at == 0 || at == COILS { 0.0 } else { [5.0, -5.0][at % 2] };
        wall + vec2(length * at as f32 / COILS as f32, aside)
    };
    pen.line(vec![wall - vec2(0.0, 9.0), wall + vec2(0.0, 9.0)], 2.0, Pen::LABEL);
    // As one line, its sharp corners would grow long spikes.
    (0..COILS).for_each(|at| pen.line(vec![corner(at), corner(at + 1)], 1.2, Pen::LABEL));
    pen.painter.circle_filled(corner(COILS), 8.0, color);
}
