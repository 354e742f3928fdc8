//! Where the time and the memory go.

use std::collections::VecDeque;
use std::time::Duration;

use egui::ecolor::Hsva;
use egui::{Color32, Grid, ProgressBar, Ui};
use egui_plot::{GridMark, Line, Plot, PlotPoints};
use throng::{FrameStats, PassTime};

use super::Subject;
use super::widgets::section;
use crate::output::{grouped, mib, plain, round_step};
use crate::run::timing::percentile;
use crate::stage::Stage;

/// The frames that are plotted, and the newest of them that the figures are medians of.
const FRAMES: usize = 180;
const RECENT: usize = 15;

/// A line's name and colour, and the figure that it takes from each sample.
type Trace<'a> = (&'a str, Color32, &'a dyn Fn(&Sample) -> f64);

pub struct Sample {
    pub frame_ms: f64,
    host_ms: f64,
    passes: Vec<PassTime>,
}

impl Sample {
    fn pass_ms(&self, name: Option<&str>) -> f64 {
        self.passes
            .iter()
            .filter(|pass| name.is_none_or(|name| pass.name == name))
            .map(|pass| pass.ms)
            .sum::<f64>()
            .abs()
    }
}

#[derive(Default)]
pub struct History {
    samples: VecDeque<Sample>,
    frame: u64,
}

impl History {
    pub fn note(&mut self, stats: &FrameStats, elapsed: Duration) {
        if std::mem::replace(&mut self.frame, stats.frame) != stats.frame {
            self.samples.drain(..self.samples.len().saturating_sub(FRAMES - 1));
            self.samples.push_back(Sample {
                frame_ms: elapsed.as_secs_f64() * 1e3,
                host_ms: stats.host_ms,
                passes: stats.passes.clone(),
            });
        }
    }

    pub fn recent(&self, of: impl Fn(&Sample) -> f64) -> f64 {
        percentile(self.samples.iter().rev().take(RECENT).map(of), 0.5)
    }

    /// The newest is at the right. A spike, such as the making of a pipeline, goes off the top.
    fn plot(&self, ui: &mut Ui, lines: &[Trace]) {
        let top = lines.iter().map(|(.., of)| percentile(self.samples.iter().map(of), 0.9)).fold(0.01, f64::max) * 1.3;
        let step_size = round_step(top / 2.0);
        let marks = Vec::from_iter(
            (0..6)
                .map(|at| GridMark { value: f64::from(at) * step_size, step_size: top })
                .filter(|mark| mark.value < 0.95 * top),
        );
        let plot = Plot::new(ui.next_auto_id())
            .height(84.0)
            .y_grid_spacer(move |_| marks.clone())
            .show_axes([false, true])
            .show_grid([false, true])
            .show_x(false)
            .y_axis_min_width(24.0)
            .y_axis_formatter(|mark, _| (mark.value as f32).to_string());
        plot.allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .show(ui, |plot| {
                plot.set_plot_bounds_x(-(self.samples.len().max(RECENT) as f64)..=0.0);
                plot.set_plot_bounds_y(0.0..=top);
                for &(name, color, of) in lines {
                    let points = (0..)
                        .zip(self.samples.iter().rev())
                        .map(|(age, sample)| [-f64::from(age), of(sample).min(2.0 * top)]);
                    plot.line(Line::new(name, PlotPoints::from_iter(points)).color(color));
                }
            });
    }
}

/// Steps of the golden ratio keep neighbours' hues apart.
fn color_of(pass: usize) -> Color32 {
    Hsva::new((pass as f32 * 0.618).fract(), 0.85, 0.9, 1.0).into()
}

fn bar(ui: &mut Ui, share: f64, color: Color32) {
    ui.add(ProgressBar::new(share as f32).desired_width(96.0).desired_height(8.0).corner_radius(0).fill(color));
}

/// Rows of a name, a bar and a figure.
fn bars(ui: &mut Ui, rows: impl Iterator<Item = (String, f64, Color32)> + Clone, figure: fn(f64) -> String) {
    let most = rows.clone().map(|(_, value, _)| value).fold(1e-9, f64::max);
    ui.spacing_mut().interact_size.y = 12.0;
    Grid::new(ui.next_auto_id()).min_col_width(40.0).spacing([6.0, 1.0]).show(ui, |ui| {
        for (name, value, color) in rows {
            ui.label(name);
            bar(ui, value / most, color);
            ui.label(figure(value));
            ui.end_row();
        }
    });
}

pub fn show(ui: &mut Ui, history: &History, Subject { renderer, bench, .. }: &Subject) {
    let stats = renderer.stats();
    ui.add(egui::Label::new(plain(&renderer.gpu().info().name)).truncate());
    let lines: [Trace; 3] = [
        ("frame", Color32::WHITE, &|sample| sample.frame_ms),
        ("device", Color32::LIGHT_BLUE, &|sample| sample.pass_ms(None)),
        ("host", Color32::ORANGE, &|sample| sample.host_ms),
    ];
    ui.horizontal(|ui| {
        ui.label("ms:");
        lines
            .iter()
            .for_each(|&(name, color, of)| drop(ui.colored_label(color, format!("{name} {:.2}", history.recent(of)))))
    });
    history.plot(ui, &lines);
    let (budgeted, budget_mib) =
        (mib(stats.memory.characters + stats.memory.poses), renderer.settings.memory_budget_mib);
    let text = format!("characters and poses: {budgeted:.0} of {budget_mib} MiB");
    ui.add(ProgressBar::new(budgeted as f32 / budget_mib.max(1) as f32).corner_radius(0).text(text));
    section(ui, "Passes, ms on the device", true, |ui| passes(ui, history, stats));
    section(ui, "Characters by detail level", true, |ui| levels(ui, stats, &bench.stage));
    section(ui, "Memory, MiB", true, |ui| memory(ui, stats));
    section(ui, "Work", false, |ui| work(ui, stats));
}

fn passes(ui: &mut Ui, history: &History, stats: &FrameStats) {
    let figures = stats
        .passes
        .iter()
        .enumerate()
        .map(|(at, pass)| (pass.name, color_of(at), |sample: &Sample| sample.pass_ms(Some(pass.name))));
    let figures = Vec::from_iter(figures);
    history.plot(ui, &Vec::from_iter(figures.iter().map(|(name, color, of)| (*name, *color, of as _))));
    bars(ui, figures.iter().map(|(name, color, of)| ((*name).to_owned(), history.recent(of), *color)), |ms| {
        format!("{ms:.2}")
    });
}

fn levels(ui: &mut Ui, stats: &FrameStats, stage: &Stage) {
    let [visible, all, occluded, degraded] =
        [stats.visible as usize, stage.scene.character_count(), stats.occluded as usize, stats.degraded as usize]
            .map(grouped);
    ui.label(format!("{visible} of {all} visible\n{occluded} occluded, {degraded} degraded"));
    for shortfall in crate::run::shortfalls(stats) {
        ui.colored_label(ui.visuals().warn_fg_color, shortfall);
    }
    for (id, counts) in stats.levels.iter().filter(|(_, counts)| counts.iter().any(|&count| count > 0)) {
        let Ok(levels) = stage.scene.model(*id).map(|prepared| prepared.levels()) else { continue };
        ui.strong(stage.name_of(*id));
        let row = |(at, (level, &count)): (usize, (&throng::DetailLevel, &u32))| {
            (format!("{at}: {} tris", grouped(level.triangles)), f64::from(count), Color32::GRAY)
        };
        bars(ui, levels.iter().zip(counts).enumerate().map(row).filter(|row| row.1 > 0.0), |count| {
            grouped(count as u64)
        });
    }
    (stats.between_pixels > 0).then(|| ui.label(format!("{} between pixels", grouped(stats.between_pixels))));
}

fn memory(ui: &mut Ui, FrameStats { memory: used, device_memory_bytes, .. }: &FrameStats) {
    let color = ui.visuals().selection.bg_fill;
    let rows = [
        ("characters", used.characters, color),
        ("poses", used.poses, color),
        ("models", used.models, Color32::GRAY),
        ("physics", used.physics, Color32::GRAY),
        ("picture", used.picture, Color32::GRAY),
        ("transfer", used.transfer, Color32::GRAY),
        ("from the driver", *device_memory_bytes, Color32::DARK_GRAY),
    ];
    bars(ui, rows.into_iter().map(|(name, bytes, color)| (name.to_owned(), mib(bytes), color)), |mib| {
        format!("{mib:.1}")
    });
}

fn work(ui: &mut Ui, stats: &FrameStats) {
    let counts = [
        ("triangles", stats.triangles),
        ("skinned vertices", stats.skinned_vertices.into()),
        ("posed joints", stats.posed_joints.into()),
        ("poses", stats.poses.into()),
        ("in the far tier", stats.far.into()),
        ("lights", stats.lights.into()),
        ("particles", stats.particles.into()),
        ("cloths", stats.cloths.into()),
        ("draws", stats.draw_calls.into()),
        ("dispatches", stats.dispatches.into()),
        ("bytes uploaded", stats.upload_bytes),
    ];
    counts.into_iter().for_each(|(what, count)| drop(ui.label(format!("{} {what}", grouped(count)))));
}
