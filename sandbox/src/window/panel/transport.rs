//! Files, time, and what the workbench has to say.

use std::time::Duration;

use egui::{Align2, Area, Button, Color32, Frame, Key, ProgressBar, Slider, TextEdit, Ui};

use super::widgets::slider;
use crate::values::typed_path;
use crate::window::workbench::{Notice, Workbench};

/// A field for a path. Returns whether Enter was pressed in it.
fn field(ui: &mut Ui, text: &mut String, hint: &str) -> bool {
    let field = ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(170.0));
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

pub fn files(ui: &mut Ui, bench: &mut Workbench, path: &mut String) {
    ui.horizontal(|ui| {
        let opens = field(ui, path, "Drop a file, or name one")
            | ui.button("Open").on_hover_text("A model, a scene or a sky").clicked();
        let joins = ui.button("Add").on_hover_text("One more model for the largest crowd").clicked();
        if (opens || joins) && !path.trim().is_empty() {
            bench.open(&[typed_path(path)], joins);
        }
    });
    ui.horizontal(|ui| {
        let label = if bench.file.is_edited() { "Save scene *" } else { "Save scene" };
        if field(ui, &mut bench.save_as, "scene.toml") | ui.button(label).clicked() {
            bench.save();
        }
    });
}

pub fn time(ui: &mut Ui, Workbench { clock, stage, .. }: &mut Workbench) {
    ui.horizontal(|ui| {
        clock.paused ^= ui.add_sized([48.0, 18.0], Button::new(if clock.paused { "Play" } else { "Pause" })).clicked();
        ui.button("Step").clicked().then(|| clock.step(stage.scene.time()));
        ui.spacing_mut().slider_width = 60.0;
        slider(ui, "speed", &mut clock.speed, 0.0..=4.0);
    });
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = 195.0;
        let mut time_s = clock.seek.unwrap_or(stage.scene.time()).as_secs_f32();
        let line =
            Slider::new(&mut time_s, 0.0..=clock.end_s).clamping(egui::SliderClamping::Never).trailing_fill(true);
        let line = ui.add(line.fixed_decimals(2).update_while_editing(false).suffix(" s"));
        // A number that moved would undo the typing.
        clock.paused |= line.has_focus();
        if line.changed() && time_s <= 1e5 {
            (clock.seek, clock.paused) = (Some(Duration::from_secs_f32(time_s.max(0.0))), true);
        }
    });
}

/// They show without the panel too.
pub fn notices(ui: &Ui, bench: &mut Workbench) {
    if bench.notice.is_none() && bench.progress().is_none() {
        return;
    }
    let width = ui.available_width().clamp(120.0, 560.0) - 30.0;
    Area::new(ui.make_persistent_id("notices")).anchor(Align2::CENTER_BOTTOM, [0.0, -8.0]).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(width);
            bench
                .progress()
                .into_iter()
                .for_each(|done| drop(ui.add(ProgressBar::new(done).desired_width(200.0).text("building the scene"))));
            bench.notice.take_if(|Notice { text, is_error, .. }| {
                ui.colored_label(if *is_error { Color32::LIGHT_RED } else { Color32::LIGHT_GRAY }, &*text);
                ui.small_button("Dismiss").clicked()
            });
        })
    });
}
