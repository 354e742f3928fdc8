//! The crowds, and the character that was clicked.

use egui::{ComboBox, DragValue, Slider, SliderClamping, Ui};
use throng::model::ClipId;
use throng::{Model, Play};

use super::widgets::section;
use crate::desc::{CrowdDesc, Formation};
use crate::output::{grouped, plain};
use crate::stage::Stage;
use crate::window::follow::Followed;
use crate::window::workbench::Workbench;

const FORMATIONS: [(&str, Formation); 5] = [
    ("rows", Formation::Rows { spacing_m: None }),
    ("grid", Formation::Grid { spacing_m: None, columns: None }),
    ("rings", Formation::Rings { radius_m: 3.0, spacing_m: None, lane_m: None }),
    ("spiral", Formation::Spiral { radius_m: 3.0, spacing_m: None }),
    ("showcase", Formation::Showcase {}),
];

pub fn crowds(ui: &mut Ui, Workbench { file, stage, .. }: &mut Workbench) {
    let (desc, mut removed) = (&mut file.desc, Vec::new());
    let is_few = desc.crowds.len() <= 2;
    for (name, crowd) in &mut desc.crowds {
        section(ui, &format!("Crowd: {name}"), is_few, |ui| {
            count(ui, crowd, stage.counts.get(name).copied().unwrap_or(0));
            ui.horizontal_wrapped(|ui| {
                let may_remove = crowd.models.len() > 1;
                let goes = |model: &mut String| match may_remove {
                    true => ui.button(format!("{} \u{d7}", plain(model))).on_hover_text("Remove").clicked(),
                    false => ui.label(format!("of {}", plain(model))).clicked(),
                };
                removed.extend(crowd.models.extract_if(.., goes).take(1));
            });
            let model = crowd.models.first().map_or("person", String::as_str);
            stage
                .models
                .get(model)
                .and_then(|&id| stage.scene.model(id).ok())
                .into_iter()
                .for_each(|it| clips(ui, crowd, it.model()));
            formation(ui, crowd);
        });
    }
    desc.drop_unused(&removed);
    if !desc.crowds.is_empty() {
        ui.add(DragValue::new(&mut desc.seed).prefix("seed ").speed(0.1).update_while_editing(false));
    }
}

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
        if ui.add(slider).on_hover_text("How many; click the number to type one").changed() {
            crowd.count = Some(count);
        }
    });
}

fn clip_name(model: &Model, index: usize) -> String {
    Some(model.clips()[index].name.clone()).filter(|name| !name.is_empty()).unwrap_or_else(|| index.to_string())
}

fn clips(ui: &mut Ui, crowd: &mut CrowdDesc, model: &Model) {
    let playing = if crowd.clips.is_empty() { "automatic".to_owned() } else { plain(&crowd.clips.join(", ")) };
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
            if ui.selectable_value(&mut crowd.clips, vec![key], plain(&name)).clicked() {
                (crowd.graph, crowd.laps_m_s) = Default::default();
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
            FORMATIONS
                .into_iter()
                .for_each(|(name, formation)| drop(ui.selectable_value(&mut crowd.formation, formation, name)));
        });
        ui.checkbox(&mut crowd.vary, "vary");
    });
}

pub fn selected(ui: &mut Ui, stage: &mut Stage, followed: &mut Option<Followed>) {
    let Some((it, model)) =
        followed.as_mut().and_then(|it| stage.scene.model_of(it.character).ok().map(|model| (it, model)))
    else {
        ui.weak("Click a character to follow it.");
        return;
    };
    let lets_go = ui.horizontal(|ui| {
        ui.strong(stage.name_of(model));
        ui.checkbox(&mut it.leads_camera, "follow");
        ui.button("Let go").clicked()
    });
    it.transform
        .into_iter()
        .for_each(|transform| drop(ui.label(format!("at {:.2}, {:.2} m/s", transform.position, it.speed_m_s))));
    it.states.iter().enumerate().for_each(|(layer, state)| drop(ui.label(format!("layer {layer}: {}", plain(state)))));
    if let (Ok(playback), Ok(prepared)) = (stage.scene.playback(it.character), stage.scene.model(model).cloned()) {
        let (model, mut clip) = (prepared.model(), playback.clip);
        let name =
            |clip: Option<ClipId>| clip.map_or("at rest".to_owned(), |clip| plain(&clip_name(model, clip.index())));
        ComboBox::new("its clip", format!("at {:.2} s", playback.time_s)).selected_text(name(clip)).truncate().show_ui(
            ui,
            |ui| {
                (0..model.clips().len())
                    .map(|index| Some(ClipId::new(index)))
                    .for_each(|it| drop(ui.selectable_value(&mut clip, it, name(it))));
            },
        );
        if let Some(clip) = clip.filter(|_| clip != playback.clip) {
            stage.scene.play(it.character, Play::new(clip).fade(0.3, throng::curve::Easing::QuadInOut)).ok();
        }
    }
    followed.take_if(|_| lets_go.inner);
}

/// A ring on the character that was clicked.
pub fn mark(ui: &Ui, stage: &Stage, followed: &Followed) {
    let (picture, offset) = (ui.ctx().content_rect(), stage.orbit.project(followed.sight));
    if let Some(at) = offset.map(|offset| picture.center() + egui::vec2(offset.x, offset.y) * picture.height()) {
        ui.painter().circle_stroke(at, 7.0, (4.0, egui::Color32::BLACK));
        ui.painter().circle_stroke(at, 8.0, (2.0, egui::Color32::WHITE));
    }
}
