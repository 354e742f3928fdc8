//! The egui panel: controls on the left, and measurements on the right.

mod cast;
mod effects;
mod keys;
mod look;
mod paint;
mod profile;
mod transport;
mod widgets;

use std::time::Duration;

use anyhow::Result;
use egui::{Color32, Order, Rect, ScrollArea, Ui};
use paint::Painter;
use profile::History;
use throng::Renderer;
use widgets::section;
use winit::event::WindowEvent;
use winit::keyboard::{Key, KeyCode, NamedKey};
use winit::window::Window;

use super::controls::Controls;
use super::follow::Followed;
use super::workbench::Workbench;

/// Of each side, in points.
const WIDTH: f32 = 290.0;
/// A narrower window starts without the panel, and has the measurements under the controls.
const WIDE: f32 = 2.0 * WIDTH + 200.0;

/// What the panel and the keys ask of the window.
pub struct Switches {
    pub vsync: bool,
    /// Of the next frame.
    pub capture: bool,
    pub freeze_culling: bool,
}

/// What the panel shows and edits.
pub struct Subject<'a> {
    pub bench: &'a mut Workbench,
    pub renderer: &'a Renderer,
    pub switches: &'a mut Switches,
    pub followed: &'a mut Option<Followed>,
}

pub struct Panel {
    pub is_open: bool,
    pub shows_keys: bool,
    input: egui_winit::State,
    painter: Painter,
    history: History,
    /// The file to open.
    path: String,
    /// Where its sides were in the last frame.
    sides: Vec<Rect>,
}

impl Panel {
    pub fn new(window: &Window, is_open: Option<bool>) -> Self {
        let (context, scale) = (egui::Context::default(), window.scale_factor() as f32);
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            (style.spacing.slider_width, style.spacing.combo_width, style.interaction.selectable_labels) =
                (96.0, 110.0, false);
            (style.visuals.panel_fill, style.animation_time) = (Color32::from_rgba_unmultiplied(22, 24, 28, 240), 0.0);
            style.spacing.scroll = egui::style::ScrollStyle::thin();
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        });
        Self {
            is_open: is_open.unwrap_or(window.inner_size().width as f32 >= WIDE * scale),
            shows_keys: false,
            input: egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, Some(4096)),
            painter: Painter::default(),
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
        let floats = |at| context.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background);
        let is_over = cursor.is_some_and(|at| floats(at) || self.sides.iter().any(|side| side.contains(at)));
        let takes = match event {
            WindowEvent::KeyboardInput { event, .. } => {
                let closes = event.physical_key == KeyCode::Escape && egui::Popup::is_any_open(&context);
                if !closes && !context.text_edit_focused() {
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

    /// Lays it out, and puts it in the scene's overlay.
    pub fn run(&mut self, window: &Window, mut subject: Subject, elapsed: Duration) -> Result<()> {
        let _span = tracing::trace_span!("panel").entered();
        self.history.note(subject.renderer.stats(), elapsed);
        let (context, mut input) = (self.input.egui_ctx().clone(), self.input.take_egui_input(window));
        // A slider misses a click that begins and ends in one slow frame, so what follows a press waits for the next.
        let press =
            input.events.iter().position(|event| matches!(event, egui::Event::PointerButton { pressed: true, .. }));
        self.input.egui_input_mut().events =
            input.events.split_off(press.map_or(input.events.len(), |press| press + 1));
        let output = context.run_ui(input, |ui| self.lay_out(ui, &mut subject));
        self.input.handle_platform_output(window, output.platform_output);
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.paint(
            &mut subject.bench.stage.scene.overlay,
            output.textures_delta,
            shapes,
            output.pixels_per_point,
        )
    }

    fn lay_out(&mut self, ui: &mut Ui, subject: &mut Subject) {
        self.sides.clear();
        subject.followed.iter().for_each(|followed| cast::mark(ui, &subject.bench.stage, followed));
        let is_wide = ui.available_width() >= WIDE;
        let side = |panel: egui::Panel, ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
            let scrolling = |ui: &mut Ui| ScrollArea::vertical().auto_shrink(false).show(ui, contents);
            panel.resizable(false).exact_size(WIDTH).show(ui, scrolling).response.rect
        };
        if self.is_open {
            let left = side(egui::Panel::left("controls"), ui, &mut |ui| {
                self.controls(ui, subject);
                if !is_wide {
                    profile::show(ui, &self.history, subject);
                }
            });
            let right = is_wide
                .then(|| side(egui::Panel::right("profile"), ui, &mut |ui| profile::show(ui, &self.history, subject)));
            self.sides.extend([left].into_iter().chain(right));
        }
        keys::show(ui, &mut self.shows_keys);
        transport::notices(ui, subject.bench);
    }

    fn controls(&mut self, ui: &mut Ui, subject: &mut Subject) {
        transport::files(ui, subject.bench, &mut self.path);
        ui.separator();
        transport::time(ui, subject.bench);
        ui.separator();
        if subject.bench.file.desc.script.is_some() {
            section(ui, "Demo", true, |ui| {
                subject.bench.stage.directors.iter_mut().for_each(|director| director.controls(ui))
            });
        }
        cast::crowds(ui, subject.bench);
        section(ui, "Selected", true, |ui| cast::selected(ui, &mut subject.bench.stage, subject.followed));
        section(ui, "Detail and quality", true, |ui| look::quality(ui, subject));
        section(ui, "Debug views", false, |ui| look::debug(ui, subject));
        section(ui, "Light", false, |ui| look::light(ui, subject.bench));
        section(ui, "Emitters and physics", false, |ui| effects::show(ui, subject.bench));
        section(ui, "Camera", false, |ui| look::camera(ui, subject.bench));
        self.shows_keys ^= ui.button("Keys (F1)").clicked();
    }
}
