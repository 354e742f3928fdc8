//! The looks of a crowd, and of the character that was clicked.

use egui::{ComboBox, Ui};
use throng::model::{Slot, Wardrobe};
use throng::{CharacterId, Scene, SceneError};

use super::layout_log::Named;
use super::widgets::section;
use crate::desc::CrowdDesc;
use crate::output::escaped;

/// A drop-down list of a slot's choices. `set` is the one that has been chosen, and `unset` the label for leaving it to the seed.
fn choices<'a>(ui: &mut Ui, slot: &'a Slot, set: Option<&'a str>, unset: &str) -> Option<&'a str> {
    let mut chosen = set;
    let list = ComboBox::from_label(escaped(&slot.name)).selected_text(set.map_or_else(|| unset.to_owned(), escaped));
    let shown = list.truncate().height(400.0).show_ui(ui, |ui| {
        ui.selectable_value(&mut chosen, None, "by seed");
        for choice in &slot.choices {
            ui.selectable_value(&mut chosen, Some(&choice.name), escaped(&choice.name));
        }
    });
    shown.response.named("slot");
    chosen
}

pub fn of_crowd(ui: &mut Ui, crowd: &mut CrowdDesc, wardrobe: &Wardrobe) {
    if ui.button("Reroll looks").named("reroll").clicked() {
        crowd.look_seed = crowd.look_seed.wrapping_add(1);
    }
    section(ui, "Everyone wears", false, |ui| {
        for slot in wardrobe.slots() {
            match choices(ui, slot, crowd.choices.get(&slot.name).map(String::as_str), "by seed").map(str::to_owned) {
                Some(choice) => crowd.choices.insert(slot.name.clone(), choice),
                None => crowd.choices.remove(&slot.name),
            };
        }
    });
}

pub fn of_character(
    ui: &mut Ui,
    scene: &mut Scene,
    character: CharacterId,
    wardrobe: &Wardrobe,
) -> Result<(), SceneError> {
    let seed = scene.seed(character)?;
    let row = ui.horizontal(|ui| {
        ui.label(format!("seed {seed}"));
        ui.button("Reroll").named("reroll one").clicked()
    });
    if row.inner {
        // A large step, since its neighbours have the seeds next to its own.
        scene.set_seed(character, seed.wrapping_add(0x9e37_79b9))?;
    }
    for (slot, index) in wardrobe.slots().iter().zip(scene.look(character)?) {
        let name = slot.choices[index].name.as_str();
        let set = scene.is_choice_set(character, &slot.name)?.then_some(name);
        let chosen = choices(ui, slot, set, &format!("({})", escaped(name)));
        if chosen != set {
            scene.set_choice(character, &slot.name, chosen)?;
        }
    }
    Ok(())
}
