//! Puts a stage's figures over the picture of a headless run. In a window, the panel does that.

use anyhow::Result;
use egui::{LayerId, Pos2, RawInput, Rect, vec2};

use crate::plot::OverlayPainter;
use crate::stage::Stage;

/// A picture is this many points across its shorter side, so that a larger one shows the same, only sharper.
const SIDE_POINTS: f32 = 720.0;
/// In pixels to a point. Below the first, text could not be read; above the second, it might not fit the fonts' atlas.
const SCALES: (f32, f32) = (0.75, 6.0);

#[derive(Default)]
pub struct Figures {
    context: egui::Context,
    painter: OverlayPainter,
}

impl Figures {
    /// Fills the scene's overlay, for a picture of this size.
    pub fn paint(&mut self, stage: &mut Stage, [width, height]: [u32; 2]) -> Result<()> {
        if stage.figures().next().is_none() {
            return Ok(());
        }
        let size = vec2(width as f32, height as f32);
        let scale = (size.min_elem() / SIDE_POINTS).clamp(SCALES.0, SCALES.1);
        let screen = Rect::from_min_size(Pos2::ZERO, size / scale);
        let mut input = RawInput { screen_rect: Some(screen), ..RawInput::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let output = self.context.run(input, |context| {
            let painter = context.layer_painter(LayerId::background());
            stage.figures().for_each(|figure| figure.draw(&painter));
        });
        let shapes = self.context.tessellate(output.shapes, scale);
        self.painter.paint(&mut stage.scene.overlay, output.textures_delta, shapes, scale)
    }
}
