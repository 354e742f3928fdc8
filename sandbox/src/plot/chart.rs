//! Axes, and the lines and labels that they turn data into.

use egui::{Align2, Color32, Pos2, Rect, lerp, pos2, vec2};

use crate::output::grouped;

/// Something that a chart can be drawn on. Its y points down.
pub trait Canvas {
    fn line(&mut self, points: Vec<Pos2>, width: f32, color: Color32);

    /// `anchor` is the point of the text's box that is put `at` the position.
    fn text(&mut self, at: Pos2, anchor: Align2, color: Color32, text: &str);
}

pub struct Axis {
    /// The values at its two ends.
    range: [f64; 2],
    /// Gives each value a number that is proportional to its distance along the axis.
    scale: fn(f64) -> f64,
    /// The values that get a grid line and a label.
    ticks: Vec<f64>,
}

impl Axis {
    /// From 0 to `max`, with round ticks that divide it into at least `steps`. With 0 steps it has no ticks.
    pub fn linear(max: f64, steps: u32) -> Self {
        Self::between(0.0, max, steps)
    }

    /// The same from `min`, which is the first tick.
    pub fn between(min: f64, max: f64, steps: u32) -> Self {
        // Rounding must not lose a step, or the tick, that the range has just room for.
        let span = (max - min) * (1.0 + 1e-9);
        let step = round_step(span / f64::from(steps.max(1)));
        let offsets = (0..3 * steps).map(|index| f64::from(index) * step).take_while(|&offset| offset <= span);
        Self { range: [min, max], scale: |value| value, ticks: offsets.map(|offset| min + offset).collect() }
    }

    /// From the power of ten below `min` to the one above `max`, with a tick at each. Both must be positive.
    pub fn logarithmic(min: f64, max: f64) -> Self {
        let first = min.log10().floor() as i32;
        let last = (max.log10().ceil() as i32).max(first + 1);
        let ticks = (first..=last).map(|power| 10f64.powi(power)).collect();
        Self { range: [10f64.powi(first), 10f64.powi(last)], scale: f64::ln, ticks }
    }

    /// Logarithmic up to `max`, but with room for a count of 0 at its start.
    pub fn counts(max: f64) -> Self {
        let powers = (1..10).map(|power| 10f64.powi(power)).take_while(|&count| count <= max);
        Self { range: [0.0, max], scale: f64::ln_1p, ticks: [0.0].into_iter().chain(powers).collect() }
    }

    /// 0 at the start of the axis, and 1 at its end.
    fn fraction(&self, value: f64) -> f32 {
        let [start, end] = self.range.map(self.scale);
        (((self.scale)(value) - start) / (end - start)) as f32
    }
}

/// The largest of 1, 2, 5, 10 and so on, or of their tenths, that is not over `max`.
fn round_step(max: f64) -> f64 {
    let power = 10f64.powf(max.log10().floor());
    [5.0 * power, 2.0 * power].into_iter().find(|&step| step <= max).unwrap_or(power)
}

fn tick_label(value: f64) -> String {
    // Going through f32 hides the rounding of a multiple such as 3 x 0.1.
    if value >= 1000.0 { grouped(value as u64) } else { (value as f32).to_string() }
}

pub struct Chart {
    /// Where the data goes. The axes' labels are to the left of it and below it.
    pub area: Rect,
    pub x: Axis,
    pub y: Axis,
}

impl Chart {
    /// Where a data point is on the canvas.
    pub fn position(&self, x: f64, y: f64) -> Pos2 {
        let area = self.area;
        pos2(lerp(area.left()..=area.right(), self.x.fraction(x)), lerp(area.bottom()..=area.top(), self.y.fraction(y)))
    }

    /// Draws a line and a label for each tick of both axes.
    pub fn draw_grid(&self, canvas: &mut dyn Canvas, line_color: Color32, label_color: Color32) {
        for &y in &self.y.ticks {
            let [left, right] = self.x.range.map(|x| self.position(x, y));
            canvas.line(vec![left, right], 1.0, line_color);
            canvas.text(left - vec2(6.0, 0.0), Align2::RIGHT_CENTER, label_color, &tick_label(y));
        }
        for &x in &self.x.ticks {
            let [bottom, top] = self.y.range.map(|y| self.position(x, y));
            canvas.line(vec![bottom, top], 1.0, line_color);
            canvas.text(bottom + vec2(0.0, 6.0), Align2::CENTER_TOP, label_color, &tick_label(x));
        }
    }

    /// Joins these data points, each of which is an x and a y.
    pub fn draw_line(
        &self,
        canvas: &mut dyn Canvas,
        points: impl Iterator<Item = [f64; 2]>,
        width: f32,
        color: Color32,
    ) {
        canvas.line(points.map(|[x, y]| self.position(x, y)).collect(), width, color);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_have_round_ticks_and_put_values_in_their_places() {
        assert_eq!(Axis::linear(23.0, 4).ticks, [0.0, 5.0, 10.0, 15.0, 20.0]);
        assert_eq!(Vec::from_iter(Axis::between(0.9, 1.0, 2).ticks.into_iter().map(tick_label)), ["0.9", "0.95", "1"]);
        assert_eq!(Axis::counts(250.0).ticks, [0.0, 10.0, 100.0]);
        let area = Rect::from_min_max(pos2(10.0, 0.0), pos2(310.0, 100.0));
        let chart = Chart { area, x: Axis::logarithmic(0.3, 70.0), y: Axis::linear(8.0, 2) };
        assert_eq!(Vec::from_iter(chart.x.ticks.iter().map(|&tick| tick_label(tick))), ["0.1", "1", "10", "100"]);
        assert!(chart.position(10.0, 2.0).distance(pos2(210.0, 75.0)) < 1e-3);
    }
}
