//! `demo easing`: a plot of every easing and of every other kind of span, each with a ball that follows it.

use anyhow::Result;
use egui::{Align2, Color32, Painter, Rect, vec2};
use throng::Scene;
use throng::curve::{Curve, Easing, Key, Span};
use throng::glam::Vec3;

use super::setup::Started;
use crate::plot::{Axis, Chart, Figure, Pen};
use crate::stage::{Controller, FrameInput, Orbit};

const SAMPLES: usize = 241;
/// The balls cross their plots in this time, and then wait for `WAIT_S`.
const CROSSING_S: f64 = 2.0;
const WAIT_S: f64 = 0.5;
/// The keys of the spans' plots.
const KEYS: [(f32, f32); 4] = [(0.0, 0.0), (0.3, 0.8), (0.65, 0.3), (1.0, 1.0)];
/// How far past 0 and 1 a plot reaches, for the elastic easings.
const OVERSHOOT: f64 = 0.4;

const EASING: Color32 = Color32::from_rgb(70, 170, 255);
const SPAN: Color32 = Color32::from_rgb(80, 220, 100);
const BALL: Color32 = Color32::from_rgb(255, 100, 40);
/// These two are in points.
const HEADING_HEIGHT: f32 = 56.0;
const GAP: f32 = 8.0;

/// A curve that runs from 0 to 1 in a second.
struct Plot {
    name: String,
    curve: Curve<f32>,
    color: Color32,
    /// The keys to mark, each as a time and a value.
    keys: &'static [(f32, f32)],
}

fn plots() -> Result<Vec<Plot>> {
    const ENDS: [(f32, f32); 2] = [(0.0, 0.0), (1.0, 1.0)];
    let mut plots = Vec::new();
    for &easing in Easing::ALL.iter() {
        let curve = Curve::through(ENDS, Span::Eased(easing))?;
        plots.push(Plot { name: easing.to_string(), curve, color: EASING, keys: &[] });
    }
    let spans = [
        ("step keys", Span::Step),
        ("linear keys", Span::Linear),
        ("Catmull-Rom keys", Span::CatmullRom),
        ("Hermite keys", Span::Hermite { leaving: 4.0, arriving: 4.0 }),
    ];
    for (name, span) in spans {
        plots.push(Plot { name: name.to_owned(), curve: Curve::through(KEYS, span)?, color: SPAN, keys: &KEYS });
    }
    let handles = Span::Bezier { leaving: (0.9, 0.0), arriving: (0.1, 1.0) };
    let curve = Curve::new([Key::new(0.0, 0.0, handles), Key::new(1.0, 1.0, Span::Step)])?;
    plots.push(Plot { name: "Bézier handles".to_owned(), curve, color: SPAN, keys: &ENDS });
    Ok(plots)
}

pub fn build() -> Result<Started> {
    Ok(Started::new(Orbit::new(Vec3::Z, Vec3::ZERO), Plots { plots: plots()?, time_s: 0.0 }))
}

impl Plot {
    fn draw(&self, pen: Pen, card: Rect, time_s: f32) {
        let area = Rect::from_min_max(card.min + vec2(24.0, 26.0), card.max - vec2(16.0, 6.0));
        if !area.is_positive() {
            return;
        }
        pen.painter.rect_filled(card, 6.0, Pen::CARD);
        let name_pen = pen.sized((card.width() / 9.0).floor().clamp(11.0, 17.0));
        name_pen.write(card.center_top() + vec2(0.0, 6.0), Align2::CENTER_TOP, Pen::TITLE, &self.name);

        // The grid is the unit square, which the curve may leave.
        let area = area.shrink2(vec2(0.0, area.height() * (OVERSHOOT / (1.0 + 2.0 * OVERSHOOT)) as f32));
        let chart = Chart { area, x: Axis::linear(1.0, 1), y: Axis::linear(1.0, 1) };
        chart.draw_grid(&mut pen.sized(12.0), Pen::GRID, Pen::LABEL);
        let point = |(at, value): (usize, f32)| [at as f64 / (SAMPLES - 1) as f64, value.into()];
        chart.draw_line(&mut { pen }, self.curve.bake(SAMPLES).into_iter().enumerate().map(point), 2.5, self.color);
        for &(time_s, value) in self.keys {
            pen.painter.circle(chart.position(time_s.into(), value.into()), 3.5, Pen::CARD, (1.5, self.color));
        }
        pen.painter.circle_filled(chart.position(time_s.into(), self.curve.sample(time_s).into()), 5.5, BALL);
    }
}

struct Plots {
    plots: Vec<Plot>,
    /// How far along their curves the balls are.
    time_s: f32,
}

impl Figure for Plots {
    fn draw(&self, painter: &Painter) {
        let (pen, page) = (Pen { painter, text_size: 14.0 }, painter.clip_rect().shrink(GAP));
        pen.sized(20.0).write(
            page.min + vec2(GAP, 0.0),
            Align2::LEFT_TOP,
            Pen::TITLE,
            "Curves: value (up) against time (across)",
        );
        let mut at = page.min + vec2(GAP, 37.0);
        for (color, meaning) in [(EASING, "An easing"), (SPAN, "Spans between keys")] {
            painter.line_segment([at, at + vec2(22.0, 0.0)], (2.5, color));
            at.x = pen.write(at + vec2(28.0, 0.0), Align2::LEFT_CENTER, Pen::LABEL, meaning).right() + 24.0;
        }

        let grid = page.with_min_y(page.top() + HEADING_HEIGHT - GAP / 2.0);
        let count = self.plots.len();
        let cell_with = |columns: usize| grid.size() / vec2(columns as f32, count.div_ceil(columns) as f32);
        let columns =
            (1..=count).max_by(|&a, &b| cell_with(a).min_elem().total_cmp(&cell_with(b).min_elem())).unwrap_or(1);
        for (index, plot) in self.plots.iter().enumerate() {
            let offset = cell_with(columns) * vec2((index % columns) as f32, (index / columns) as f32);
            let cell = Rect::from_min_size(grid.min + offset, cell_with(columns));
            plot.draw(pen, cell.shrink(GAP / 2.0), self.time_s);
        }
    }
}

impl Controller for Plots {
    fn update(&mut self, _: &mut Scene, input: FrameInput) -> Result<()> {
        self.time_s = (input.time.as_secs_f64() % (CROSSING_S + WAIT_S) / CROSSING_S).min(1.0) as f32;
        Ok(())
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        ui.label("Each ball follows its curve. P hides the panel, which leaves the plots more room.");
    }

    fn figure(&self) -> Option<&dyn Figure> {
        Some(self)
    }
}
