//! A chart of recent frames in the panel.

use egui::{Color32, Sense, Ui, vec2};

use crate::plot::{Axis, Chart, Pen};
use crate::run::timing::percentile;

const HEIGHT: f32 = 84.0;
const TEXT_SIZE: f32 = 11.0;
/// The room to the left of the chart for its labels.
const LABEL_WIDTH: f32 = 34.0;

/// One line of a chart.
pub struct Series<'a> {
    pub name: &'a str,
    pub color: Color32,
    /// One for each frame, from the oldest.
    pub values: Vec<f64>,
}

/// Shows at least `min_frames`, with the newest at the right. Pointing at a line shows its name and its value there.
pub fn show(ui: &mut Ui, lines: &[Series], min_frames: usize) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let area = response.rect.with_min_x(response.rect.left() + LABEL_WIDTH).shrink2(vec2(0.0, 6.0));
    // A spike, such as the making of a pipeline, goes off the top instead of flattening the rest.
    let top = 1.3 * lines.iter().map(|line| percentile(line.values.iter().copied(), 0.9)).fold(0.01, f64::max);
    let frames = lines.iter().map(|line| line.values.len()).fold(min_frames, usize::max);
    let chart = Chart { area, x: Axis::linear((frames - 1) as f64, 0), y: Axis::linear(top, 2) };
    painter.rect_filled(area, 0.0, ui.visuals().extreme_bg_color);
    chart.draw_grid(
        &mut Pen { painter: &painter, text_size: TEXT_SIZE },
        Color32::from_gray(60),
        ui.visuals().text_color(),
    );

    let painter = painter.with_clip_rect(area);
    let first_frame = |line: &Series| frames - line.values.len();
    for line in lines {
        let points = (first_frame(line)..).zip(&line.values).map(|(frame, ms)| [frame as f64, ms.min(2.0 * top)]);
        chart.draw_line(&mut Pen { painter: &painter, text_size: TEXT_SIZE }, points, 1.5, line.color);
    }
    let Some(pointer) = response.hover_pos() else { return };
    let frame = ((pointer.x - area.left()) / area.width() * (frames - 1) as f32).round() as usize;
    let there =
        lines.iter().filter_map(|line| Some((line.name, *line.values.get(frame.checked_sub(first_frame(line))?)?)));
    let distance = |ms: f64| (chart.position(0.0, ms).y - pointer.y).abs();
    if let Some((name, ms)) = there.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) {
        response.on_hover_text_at_pointer(format!("{name} {ms:.2} ms"));
    }
}
