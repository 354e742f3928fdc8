//! Controls that change a value only when they are touched.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use egui::{CollapsingHeader, ComboBox, DragValue, Slider, SliderClamping, Ui};
use throng::glam::Vec3;

use crate::output::escaped;

pub fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(escaped(title)).id_salt(title).default_open(is_open).show(ui, contents);
}

/// Returns whether the value was changed. A slider over a wide range is logarithmic.
pub fn slider(ui: &mut Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>) -> bool {
    let is_wide = *range.end() >= 20.0 && *range.start() >= 0.0;
    let smallest = f64::from(*range.end()) / 1e4;
    let slider =
        Slider::new(value, range).logarithmic(is_wide).smallest_positive(smallest).clamping(SliderClamping::Edits);
    ui.add(slider.update_while_editing(false).text(label)).changed()
}

/// A slider that shows `default` until it is given a value.
pub fn optional(ui: &mut Ui, label: &str, value: &mut Option<f32>, default: f32, range: RangeInclusive<f32>) {
    let mut shown = value.unwrap_or(default);
    if slider(ui, label, &mut shown, range) {
        *value = Some(shown);
    }
}

pub fn vector(ui: &mut Ui, label: &str, value: &mut Vec3) {
    ui.horizontal(|ui| {
        for component in value.as_mut() {
            ui.add(DragValue::new(component).speed(0.02).update_while_editing(false));
        }
        ui.label(label);
    });
}

/// Edits a linear colour. One that is brighter than white keeps its brightness.
pub fn color(ui: &mut Ui, value: &mut Vec3) {
    let brightness = value.max_element().max(1.0);
    let mut rgb = (*value / brightness).to_array();
    if ui.color_edit_button_rgb(&mut rgb).changed() {
        *value = Vec3::from(rgb) * brightness;
    }
}

/// A drop-down list of an enum's variants. `none` is the label for `None`.
pub fn choice<T: ValueEnum + PartialEq>(ui: &mut Ui, label: &str, value: &mut Option<T>, none: &str) {
    let name = |choice: &Option<T>| {
        choice.as_ref().and_then(T::to_possible_value).map_or(none.into(), |it| it.get_name().replace('-', " "))
    };
    ComboBox::from_label(label).selected_text(name(value)).height(400.0).show_ui(ui, |ui| {
        for choice in [None].into_iter().chain(T::value_variants().iter().cloned().map(Some)) {
            let name = name(&choice);
            ui.selectable_value(value, choice, name);
        }
    });
}
