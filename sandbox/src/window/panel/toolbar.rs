//! Opening and saving, the time line, and the editor's notices.

use std::time::Duration;

use egui::{Align2, Area, Button, Color32, Frame, Id, Key, ProgressBar, Slider, TextEdit, Ui};

use super::layout_log::Named;
use super::widgets::slider;
use crate::output::escaped;
use crate::values::typed_path;
use crate::window::editor::{Editor, Notice};

/// A field for a path. Returns whether Enter was pressed in it.
fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> bool {
    let field = ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(170.0)).named(name);
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

pub fn files(ui: &mut Ui, editor: &mut Editor, path: &mut String) {
    ui.horizontal(|ui| {
        let opens = field(ui, "file to open", path, "Drop a file, or name one")
            | ui.button("Open").named("Open").on_hover_text("A model, a scene or a sky").clicked();
        let joins = ui.button("Add").named("Add").on_hover_text("One more model for the largest crowd").clicked();
        if (opens || joins) && !path.trim().is_empty() {
            editor.open(&[typed_path(path)], joins);
        }
    });
    ui.horizontal(|ui| {
        let label = if editor.file.is_edited() { "Save scene *" } else { "Save scene" };
        if field(ui, "file to save", &mut editor.save_as, "scene.toml") | ui.button(label).named("Save scene").clicked()
        {
            editor.save();
        }
    });
}

pub fn time(ui: &mut Ui, Editor { clock, stage, .. }: &mut Editor) {
    ui.horizontal(|ui| {
        clock.paused ^= ui
            .add_sized([48.0, 18.0], Button::new(if clock.paused { "Play" } else { "Pause" }))
            .named("Pause")
            .clicked();
        if ui.button("Step").named("Step").clicked() {
            clock.step(stage.scene.time());
        }
        ui.spacing_mut().slider_width = 60.0;
        slider(ui, "speed", &mut clock.speed, 0.0..=4.0);
    });
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = 195.0;
        let mut time_s = clock.seek.unwrap_or(stage.scene.time()).as_secs_f32();
        let line =
            Slider::new(&mut time_s, 0.0..=clock.end_s).clamping(egui::SliderClamping::Never).trailing_fill(true);
        let line = ui.add(line.fixed_decimals(2).update_while_editing(false).suffix(" s")).named("time");
        // A number that moved would undo the typing.
        clock.paused |= line.has_focus();
        if line.changed() && time_s <= 1e5 {
            clock.seek = Some(Duration::from_secs_f32(time_s.max(0.0)));
            clock.paused = true;
        }
    });
}

/// The progress of a build and the editor's last message, which show even while the panel is closed.
pub fn notices(egui: &egui::Context, editor: &mut Editor) {
    if editor.notice.is_none() && editor.progress().is_none() {
        return;
    }
    let width = egui.available_rect().width().clamp(120.0, 560.0) - 30.0;
    Area::new(Id::new("notices")).anchor(Align2::CENTER_BOTTOM, [0.0, -8.0]).show(egui, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(width);
            if let Some(done) = editor.progress() {
                ui.add(ProgressBar::new(done).desired_width(200.0).text("building the scene"));
            }
            if let Some(Notice { text, is_error, .. }) = &editor.notice {
                ui.colored_label(if *is_error { Color32::LIGHT_RED } else { Color32::LIGHT_GRAY }, text);
                if ui.small_button("Dismiss").clicked() {
                    editor.notice = None;
                }
            }
        })
    });
}

/// A button for each of the scene's cues.
pub fn cues(ui: &mut Ui, editor: &mut Editor) {
    let cues = &mut editor.stage.timeline.cues;
    let list = cues.list();
    if list.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for (name, key) in list {
            let label = key.map_or_else(|| escaped(&name), |key| format!("{} ({key})", escaped(&name)));
            if ui.button(label).named("cue").clicked() {
                cues.give(name);
            }
        }
    });
    ui.separator();
}
