//! The egui panel: controls on the left, and measurements on the right.

mod context;
mod crowds;
mod effects;
mod keys;
mod layout_log;
mod look;
mod plot;
mod profile;
mod toolbar;
mod wardrobe;
mod widgets;

use std::time::Duration;

use anyhow::Result;
pub use context::{PanelContext, Toggles};
use egui::{Color32, Order, Rect, ScrollArea, SidePanel, Ui};
use layout_log::Named;
use profile::History;
use widgets::section;
use winit::event::WindowEvent;
use winit::keyboard::{Key, KeyCode, NamedKey};
use winit::window::Window;

use super::controls::Controls;
use crate::plot::OverlayPainter;

/// The width of each side, in points.
const WIDTH: f32 = 290.0;
/// A narrower window starts without the panel, and has the measurements under the controls.
const WIDE: f32 = 2.0 * WIDTH + 200.0;

pub struct Panel {
    pub is_open: bool,
    pub shows_keys: bool,
    input: egui_winit::State,
    painter: OverlayPainter,
    history: History,
    /// The path in the field for opening a file.
    path: String,
    /// Where its sides were in the last frame.
    sides: Vec<Rect>,
}

impl Panel {
    pub fn new(window: &Window, is_open: Option<bool>) -> Self {
        let scale = window.scale_factor() as f32;
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.spacing.slider_width = 96.0;
            style.spacing.combo_width = 110.0;
            style.interaction.selectable_labels = false;
            style.visuals.panel_fill = Color32::from_rgba_unmultiplied(22, 24, 28, 240);
            style.animation_time = 0.0;
            style.spacing.scroll = egui::style::ScrollStyle::thin();
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        });
        Self {
            is_open: is_open.unwrap_or(window.inner_size().width as f32 >= WIDE * scale),
            shows_keys: false,
            input: egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, Some(4096)),
            painter: OverlayPainter::default(),
            history: History::default(),
            path: String::new(),
            sides: Vec::new(),
        }
    }

    pub fn frame_ms(&self) -> f64 {
        self.history.recent(|sample| sample.frame_ms)
    }

    /// Whether the event is the panel's alone. A release never is, so that nothing stays held.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent, controls: &Controls) -> bool {
        let context = self.input.egui_ctx().clone();
        // egui knows where the pointer was in the last frame, which on a slow device is long ago.
        let cursor = controls.cursor.map(|at| egui::pos2(at.x, at.y) / context.pixels_per_point());
        let is_over_popup = |at| context.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background);
        let is_over = cursor.is_some_and(|at| is_over_popup(at) || self.sides.iter().any(|side| side.contains(at)));
        let takes = match event {
            WindowEvent::KeyboardInput { event, .. } => {
                let closes = event.physical_key == KeyCode::Escape && egui::Popup::is_any_open(&context);
                if !closes && !context.wants_keyboard_input() {
                    return false;
                }
                let is_command = matches!(
                    event.logical_key,
                    Key::Named(NamedKey::Control | NamedKey::Super | NamedKey::F1 | NamedKey::F12)
                );
                event.state.is_pressed()
                    && !is_command
                    && !(event.physical_key == KeyCode::KeyS && controls.is_commanding())
            }
            WindowEvent::MouseInput { state, .. } => is_over && state.is_pressed(),
            WindowEvent::MouseWheel { .. } => is_over,
            _ => false,
        };
        let _ = self.input.on_window_event(window, event);
        takes
    }

    /// Lays the panel out, and puts its triangles in the scene's overlay.
    pub fn run(&mut self, window: &Window, mut context: PanelContext, elapsed: Duration) -> Result<()> {
        let _span = tracing::trace_span!("panel").entered();
        self.history.note(context.renderer.stats(), elapsed);
        let mut input = self.input.take_egui_input(window);
        // A slider misses a click that begins and ends in one slow frame, so what follows a press waits for the next.
        let is_press = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed: true, .. });
        if let Some(press) = input.events.iter().position(is_press) {
            self.input.egui_input_mut().events = input.events.split_off(press + 1);
        }
        let egui = self.input.egui_ctx().clone();
        let output = egui.run(input, |egui| self.lay_out(egui, &mut context));
        self.input.handle_platform_output(window, output.platform_output);
        let shapes = egui.tessellate(output.shapes, output.pixels_per_point);
        let overlay = &mut context.editor.stage.scene.overlay;
        self.painter.paint(overlay, output.textures_delta, shapes, output.pixels_per_point)
    }

    fn lay_out(&mut self, egui: &egui::Context, context: &mut PanelContext) {
        self.sides.clear();
        if let Some(selection) = context.selection {
            crowds::mark(egui, &context.editor.stage, selection);
        }
        let is_wide = egui.content_rect().width() >= WIDE;
        let show_side = |panel: SidePanel, contents: &mut dyn FnMut(&mut Ui)| {
            let scrolling = |ui: &mut Ui| ScrollArea::vertical().auto_shrink(false).show(ui, contents);
            panel.resizable(false).exact_width(WIDTH).show(egui, scrolling).response.rect
        };
        if self.is_open {
            let left = show_side(SidePanel::left("controls"), &mut |ui| {
                self.controls(ui, context);
                if !is_wide {
                    profile::show(ui, &self.history, context);
                }
            });
            self.sides.push(left);
        }
        if self.is_open && is_wide {
            let right = show_side(SidePanel::right("profile"), &mut |ui| profile::show(ui, &self.history, context));
            self.sides.push(right);
        }
        let between_sides = egui.layer_painter(egui::LayerId::background()).with_clip_rect(egui.available_rect());
        context.editor.stage.figures().for_each(|figure| figure.draw(&between_sides));
        keys::show(egui, &mut self.shows_keys);
        toolbar::notices(egui, context.editor);
    }

    fn controls(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        toolbar::files(ui, context.editor, &mut self.path);
        ui.separator();
        toolbar::time(ui, context.editor);
        ui.separator();
        let desc = &mut context.editor.file.desc;
        ui.checkbox(&mut desc.background.night, "night (N)").named("night");
        if desc.script.is_some() || desc.player.is_some() || desc.obstacles.values().any(|obstacle| obstacle.draggable)
        {
            section(ui, "Demo", true, |ui| {
                for controller in &mut context.editor.stage.controllers {
                    controller.controls(ui);
                }
            });
        }
        toolbar::cues(ui, context.editor);
        crowds::crowds(ui, context.editor);
        section(ui, "Selected", true, |ui| crowds::selected(ui, &mut context.editor.stage, context.selection));
        section(ui, "LOD and quality", true, |ui| look::quality(ui, context));
        section(ui, "Debug views", false, |ui| look::debug(ui, context));
        section(ui, "Light", false, |ui| look::light(ui, context.editor));
        section(ui, "Emitters and physics", false, |ui| effects::show(ui, context.editor));
        section(ui, "Camera", false, |ui| look::camera(ui, context.editor));
        self.shows_keys ^= ui.button("Keys (F1)").clicked();
    }
}
