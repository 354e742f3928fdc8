//! Where the time and the memory go.

use std::collections::VecDeque;
use std::time::Duration;

use egui::ecolor::Hsva;
use egui::{Color32, Grid, ProgressBar, Ui};
use throng::{FrameStats, PassTime};

use super::context::PanelContext;
use super::plot::{self, Series};
use super::widgets::section;
use crate::output::{escaped, grouped, mib};
use crate::run::shortfalls;
use crate::run::timing::percentile;
use crate::stage::Stage;

/// The number of frames that are plotted.
const FRAMES: usize = 180;
/// A time that is shown as a number is the median of this many frames.
const RECENT: usize = 15;

/// The times of one frame.
pub struct Sample {
    pub frame_ms: f64,
    host_ms: f64,
    passes: Vec<PassTime>,
}

impl Sample {
    /// The total of the passes with this name, or of all passes.
    fn pass_ms(&self, name: Option<&str>) -> f64 {
        let passes = self.passes.iter().filter(|pass| name.is_none_or(|name| pass.name == name));
        // An empty sum is -0, which would be shown with its sign.
        passes.map(|pass| pass.ms).sum::<f64>().abs()
    }
}

#[derive(Default)]
pub struct History {
    samples: VecDeque<Sample>,
    /// The number of the frame that the newest sample is of.
    frame: u64,
}

impl History {
    /// Adds a sample, unless `stats` are still those of the last one.
    pub fn note(&mut self, stats: &FrameStats, elapsed: Duration) {
        if std::mem::replace(&mut self.frame, stats.frame) != stats.frame {
            self.samples.drain(..self.samples.len().saturating_sub(FRAMES - 1));
            let frame_ms = elapsed.as_secs_f64() * 1e3;
            self.samples.push_back(Sample { frame_ms, host_ms: stats.host_ms, passes: stats.passes.clone() });
        }
    }

    /// The median over the newest frames.
    pub fn recent(&self, value_of: impl Fn(&Sample) -> f64) -> f64 {
        percentile(self.samples.iter().rev().take(RECENT).map(value_of), 0.5)
    }

    fn series<'a>(&self, name: &'a str, color: Color32, value_of: impl Fn(&Sample) -> f64) -> Series<'a> {
        Series { name, color, values: self.samples.iter().map(value_of).collect() }
    }
}

fn recent_median(series: &Series) -> f64 {
    percentile(series.values.iter().rev().take(RECENT).copied(), 0.5)
}

/// Steps of the golden ratio keep neighbours' hues apart.
fn color_of(pass: usize) -> Color32 {
    Hsva::new((pass as f32 * 0.618).fract(), 0.85, 0.9, 1.0).into()
}

struct Bar {
    name: String,
    value: f64,
    color: Color32,
}

/// One row for each, with its name, a bar that is scaled to the largest, and its value as `format` writes it.
fn bars(ui: &mut Ui, bars: &[Bar], format: fn(f64) -> String) {
    let largest = bars.iter().map(|bar| bar.value).fold(1e-9, f64::max);
    ui.spacing_mut().interact_size.y = 12.0;
    Grid::new(ui.next_auto_id()).min_col_width(40.0).spacing([6.0, 1.0]).show(ui, |ui| {
        for Bar { name, value, color } in bars {
            ui.label(name);
            let bar = ProgressBar::new((value / largest) as f32).desired_width(96.0).desired_height(8.0);
            ui.add(bar.corner_radius(0).fill(*color));
            ui.label(format(*value));
            ui.end_row();
        }
    });
}

pub fn show(ui: &mut Ui, history: &History, PanelContext { renderer, editor, .. }: &PanelContext) {
    let stats = renderer.stats();
    ui.add(egui::Label::new(escaped(&renderer.gpu().info().name)).truncate());
    let lines = [
        history.series("frame", Color32::WHITE, |sample| sample.frame_ms),
        history.series("device", Color32::LIGHT_BLUE, |sample| sample.pass_ms(None)),
        history.series("host", Color32::ORANGE, |sample| sample.host_ms),
    ];
    ui.horizontal(|ui| {
        ui.label("ms:");
        for line in &lines {
            ui.colored_label(line.color, format!("{} {:.2}", line.name, recent_median(line)));
        }
    });
    plot::show(ui, &lines, RECENT);
    let used_mib = mib(stats.memory.on_device());
    let budget_mib = stats.memory_budget_bytes >> 20;
    let text = format!("device memory: {used_mib:.0} of {budget_mib} MiB");
    ui.add(ProgressBar::new(used_mib as f32 / budget_mib.max(1) as f32).corner_radius(0).text(text));
    section(ui, "Passes, ms on the device", true, |ui| passes(ui, history, stats));
    section(ui, "Characters by LOD", true, |ui| lods(ui, stats, &editor.stage));
    section(ui, "Memory, MiB", true, |ui| memory(ui, stats));
    section(ui, "Work", false, |ui| work(ui, stats));
}

fn passes(ui: &mut Ui, history: &History, stats: &FrameStats) {
    let mut lines = Vec::new();
    for (index, pass) in stats.passes.iter().enumerate() {
        lines.push(history.series(pass.name, color_of(index), |sample| sample.pass_ms(Some(pass.name))));
    }
    plot::show(ui, &lines, RECENT);
    let rows =
        lines.iter().map(|line| Bar { name: line.name.to_owned(), value: recent_median(line), color: line.color });
    bars(ui, &Vec::from_iter(rows), |ms| format!("{ms:.2}"));
}

fn lods(ui: &mut Ui, stats: &FrameStats, stage: &Stage) {
    ui.label(format!("{} of {} visible", grouped(stats.visible), grouped(stage.scene.character_count())));
    ui.label(format!("{} occluded, {} degraded", grouped(stats.occluded), grouped(stats.degraded)));
    for shortfall in shortfalls(stats, stage) {
        ui.colored_label(ui.visuals().warn_fg_color, shortfall);
    }
    for (model, counts) in &stats.levels {
        let Ok(prepared) = stage.scene.model(*model) else { continue };
        let mut rows = Vec::new();
        for (index, (lod, &count)) in prepared.levels().iter().zip(counts).enumerate() {
            if count > 0 {
                let name = format!("LOD {index}: {} tris", grouped(lod.triangles));
                rows.push(Bar { name, value: count.into(), color: Color32::GRAY });
            }
        }
        if !rows.is_empty() {
            ui.strong(stage.name_of(*model));
            bars(ui, &rows, |count| grouped(count as u64));
        }
    }
    if stats.between_pixels > 0 {
        ui.label(format!("{} between pixels", grouped(stats.between_pixels)));
    }
}

fn memory(ui: &mut Ui, FrameStats { memory: used, device_memory_bytes, .. }: &FrameStats) {
    let budgeted = ui.visuals().selection.bg_fill;
    let bar = |name: &str, bytes, color| Bar { name: name.to_owned(), value: mib(bytes), color };
    let rows = [
        bar("characters", used.characters, budgeted),
        bar("poses", used.poses, budgeted),
        bar("models", used.models, Color32::GRAY),
        bar("physics", used.physics, Color32::GRAY),
        bar("render targets", used.picture, Color32::GRAY),
        bar("transfer", used.transfer, Color32::GRAY),
        bar("from the driver", *device_memory_bytes, Color32::DARK_GRAY),
    ];
    bars(ui, &rows, |mib| format!("{mib:.1}"));
}

fn work(ui: &mut Ui, stats: &FrameStats) {
    let counts = [
        ("triangles", stats.triangles),
        ("skinned vertices", stats.skinned_vertices.into()),
        ("posed joints", stats.posed_joints.into()),
        ("poses", stats.poses.into()),
        ("in the software rasteriser", stats.far.into()),
        ("lights", stats.lights.into()),
        ("lights with shadows", stats.shadowed_lights.into()),
        ("particles", stats.particles.into()),
        ("cloths", stats.cloths.into()),
        ("draws", stats.draw_calls.into()),
        ("dispatches", stats.dispatches.into()),
        ("barriers", stats.barriers.into()),
        ("bytes uploaded", stats.upload_bytes),
    ];
    for (what, count) in counts {
        ui.label(format!("{} {what}", grouped(count)));
    }
}
