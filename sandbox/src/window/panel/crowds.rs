//! The crowds, and the character that was clicked.

use egui::{ComboBox, DragValue, Slider, SliderClamping, Ui};
use throng::curve::Easing;
use throng::glam::{Vec2, Vec3};
use throng::model::ClipId;
use throng::{CharacterId, Model, Play, Scene};

use super::layout_log::Named;
use super::wardrobe;
use super::widgets::section;
use crate::desc::{CrowdDesc, Formation};
use crate::output::{escaped, grouped};
use crate::stage::Stage;
use crate::window::editor::Editor;
use crate::window::selection::Selection;

const FORMATIONS: [(&str, Formation); 5] = [
    ("rows", Formation::Rows { spacing_m: None }),
    ("grid", Formation::Grid { spacing_m: None, columns: None }),
    ("rings", Formation::Rings { radius_m: 3.0, spacing_m: None, lane_m: None }),
    ("spiral", Formation::Spiral { radius_m: 3.0, spacing_m: None }),
    ("showcase", Formation::Showcase {}),
];

pub fn crowds(ui: &mut Ui, Editor { file, stage, .. }: &mut Editor) {
    let desc = &mut file.desc;
    let starts_open = desc.crowds.len() <= 2;
    let mut removed_models = Vec::new();
    for (name, crowd) in &mut desc.crowds {
        section(ui, &format!("Crowd: {name}"), starts_open, |ui| {
            count(ui, crowd, stage.count_of(name).unwrap_or(0));
            removed_models.extend(models(ui, crowd));
            let first_model = crowd.models.first().map_or("person", String::as_str);
            if let Some(prepared) = stage.models.get(first_model).and_then(|&id| stage.scene.model(id).ok()) {
                clips(ui, crowd, prepared.model());
            }
            formation(ui, crowd);
            let model_of = |name: &String| {
                let id = stage.models.get(name).or(stage.models.get(&format!("{name} with root motion")))?;
                stage.scene.model(*id).ok().map(|prepared| prepared.model())
            };
            if let Some(wardrobe) = crowd.models.iter().filter_map(model_of).find_map(Model::wardrobe) {
                wardrobe::of_crowd(ui, crowd, wardrobe);
            }
        });
    }
    desc.drop_unused(&removed_models);
    if !desc.crowds.is_empty() {
        ui.add(DragValue::new(&mut desc.seed).prefix("seed ").speed(0.1).update_while_editing(false));
    }
}

/// Lists the crowd's models, and returns the name of one that the user has removed. The last cannot be removed.
fn models(ui: &mut Ui, crowd: &mut CrowdDesc) -> Option<String> {
    let mut removed = None;
    ui.horizontal_wrapped(|ui| {
        for (index, model) in crowd.models.iter().enumerate() {
            if crowd.models.len() == 1 {
                ui.label(format!("of {}", escaped(model)));
            } else if ui.button(format!("{} \u{d7}", escaped(model))).on_hover_text("Remove").clicked() {
                removed = Some(index);
            }
        }
    });
    removed.map(|index| crowd.models.remove(index))
}

/// `built` is the count on the stage, which is shown if the crowd leaves its count to the device.
fn count(ui: &mut Ui, crowd: &mut CrowdDesc, built: usize) {
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = 175.0;
        let mut count = crowd.count.unwrap_or(built);
        let slider = Slider::new(&mut count, 0..=1_000_000)
            .logarithmic(true)
            .clamping(SliderClamping::Never)
            .update_while_editing(false);
        let slider = slider
            .custom_formatter(|count, _| grouped(count as u64))
            .custom_parser(|text| text.replace([',', ' ', '_'], "").parse().ok());
        if ui.add(slider).named("count").on_hover_text("How many; click the number to type one").changed() {
            crowd.count = Some(count);
        }
    });
}

fn clip_name(model: &Model, index: usize) -> String {
    let name = &model.clips()[index].name;
    if name.is_empty() { index.to_string() } else { name.clone() }
}

fn clips(ui: &mut Ui, crowd: &mut CrowdDesc, model: &Model) {
    let playing = if crowd.clips.is_empty() { "automatic".to_owned() } else { escaped(&crowd.clips.join(", ")) };
    ComboBox::from_label("clip").selected_text(playing).truncate().show_ui(ui, |ui| {
        ui.selectable_value(&mut crowd.clips, Vec::new(), "automatic");
        for index in 0..model.clips().len() {
            // A name that is a number, or is there twice, would lead to another clip.
            let name = clip_name(model, index);
            let key = if crate::library::find_clip(model, &name).ok() == Some(ClipId::new(index)) {
                name.clone()
            } else {
                index.to_string()
            };
            if ui.selectable_value(&mut crowd.clips, vec![key], escaped(&name)).clicked() {
                crowd.graph = None;
                crowd.laps_m_s.clear();
                crowd.carries.retain(|item| item.marker.is_none());
            }
        }
    });
}

fn formation(ui: &mut Ui, crowd: &mut CrowdDesc) {
    let current =
        FORMATIONS.iter().find(|(_, it)| std::mem::discriminant(it) == std::mem::discriminant(&crowd.formation));
    ui.horizontal(|ui| {
        ComboBox::from_label("formation").selected_text(current.map_or("", |it| it.0)).show_ui(ui, |ui| {
            for (name, formation) in FORMATIONS {
                ui.selectable_value(&mut crowd.formation, formation, name);
            }
        });
        ui.checkbox(&mut crowd.vary, "vary");
    });
}

pub fn selected(ui: &mut Ui, stage: &mut Stage, selection: &mut Option<Selection>) {
    let model = selection.as_ref().and_then(|selected| stage.scene.model_of(selected.character).ok());
    let (Some(selected), Some(model)) = (selection.as_mut(), model) else {
        ui.weak("Click a character to follow it.");
        return;
    };
    let heading = ui.horizontal(|ui| {
        ui.strong(stage.name_of(model));
        ui.checkbox(&mut selected.leads_camera, "follow");
        ui.button("Let go").clicked()
    });
    if let Some(transform) = selected.transform {
        ui.label(format!("at {:.2}, {:.2} m/s", transform.position, selected.speed_m_s));
    }
    for (layer, state) in selected.states.iter().enumerate() {
        ui.label(format!("layer {layer}: {}", escaped(state)));
    }
    if let Ok(prepared) = stage.scene.model(model).cloned() {
        playback(ui, &mut stage.scene, selected.character, prepared.model());
        if let Some(wardrobe) = prepared.model().wardrobe() {
            // It fails only once the character has gone.
            wardrobe::of_character(ui, &mut stage.scene, selected.character, wardrobe).ok();
        }
    }
    if heading.inner {
        *selection = None;
    }
}

/// The clip that a character plays, and a choice of another. It shows nothing for a character that runs a graph.
fn playback(ui: &mut Ui, scene: &mut Scene, character: CharacterId, model: &Model) {
    let Ok(playback) = scene.playback(character) else { return };
    let name =
        |clip: Option<ClipId>| clip.map_or("at rest".to_owned(), |clip| escaped(&clip_name(model, clip.index())));
    let mut chosen = playback.clip;
    let choice = ComboBox::new("its clip", format!("at {:.2} s", playback.time_s)).selected_text(name(chosen));
    choice.truncate().show_ui(ui, |ui| {
        for clip in (0..model.clips().len()).map(ClipId::new) {
            ui.selectable_value(&mut chosen, Some(clip), name(Some(clip)));
        }
    });
    if chosen != playback.clip
        && let Some(clip) = chosen
    {
        scene.play(character, Play::new(clip).fade(0.3, Easing::QuadInOut)).ok();
    }
}

/// Draws a circle on the character that was clicked, if it is too far away for its outline to be found.
pub fn mark(egui: &egui::Context, stage: &Stage, selection: &Selection) {
    let picture = egui.content_rect();
    let metre_aside = selection.focus + stage.orbit.camera().rotation * Vec3::X;
    let is_far = |offset: &Vec2| {
        stage.orbit.project(metre_aside).is_some_and(|aside| aside.distance(*offset) * picture.height() < 6.0)
    };
    let offset = stage.orbit.project(selection.focus).filter(is_far);
    if let Some(at) = offset.map(|offset| picture.center() + egui::vec2(offset.x, offset.y) * picture.height()) {
        let painter = egui.layer_painter(egui::LayerId::background());
        painter.circle_stroke(at, 7.0, (4.0, egui::Color32::BLACK));
        painter.circle_stroke(at, 8.0, (2.0, egui::Color32::WHITE));
    }
}
