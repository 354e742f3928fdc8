//! Draws charts and their words with egui.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape};

use super::chart::Canvas;

/// Plots and words that lie over the picture, in a window and in a headless run alike.
pub trait Figure {
    /// The painter's clip rectangle is the part of the picture that the panel leaves free.
    fn draw(&self, painter: &Painter);
}

/// A painter with a size of text.
#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub painter: &'a Painter,
    /// In points.
    pub text_size: f32,
}

impl Pen<'_> {
    /// The colours of a figure.
    pub const CARD: Color32 = Color32::from_rgb(26, 29, 35);
    pub const GRID: Color32 = Color32::from_gray(72);
    pub const LABEL: Color32 = Color32::from_gray(185);
    pub const TITLE: Color32 = Color32::WHITE;

    pub fn sized(self, text_size: f32) -> Self {
        Self { text_size, ..self }
    }

    /// `anchor` is the point of the text's box that is put `at` the position. Returns that box.
    pub fn write(self, at: Pos2, anchor: Align2, color: Color32, text: &str) -> Rect {
        self.painter.text(at, anchor, text, FontId::proportional(self.text_size), color)
    }
}

impl Canvas for Pen<'_> {
    fn line(&mut self, points: Vec<Pos2>, width: f32, color: Color32) {
        self.painter.add(match points[..] {
            // egui puts a level or an upright segment on whole pixels, which keeps a grid sharp and even.
            [from, to] => Shape::line_segment([from, to], (width, color)),
            _ => Shape::line(points, (width, color)),
        });
    }

    fn text(&mut self, at: Pos2, anchor: Align2, color: Color32, text: &str) {
        self.write(at, anchor, color, text);
    }
}
