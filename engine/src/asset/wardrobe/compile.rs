//! Checks a description against a model, and gives the model its [`Wardrobe`].

use std::collections::HashSet;

use super::builds::Builder;
use super::error::{Place, WardrobeDefect, WardrobeError};
use super::rules::{self, Written};
use super::textures::Retexturer;
use super::{Item, WardrobeDesc};
use crate::model::{Choice, MaterialId, Model, PartId, Slot, Wardrobe};
use crate::text::quoted;

type Result<T> = std::result::Result<T, WardrobeError>;

impl Model {
    /// A copy whose characters are dressed from a [wardrobe](crate::wardrobe). The model must have all the parts that `desc`
    /// names: see [`with_parts_from`](Self::with_parts_from).
    ///
    /// A choice with a texture of its own gets copies of its parts, and a part that is only ever worn as a copy is removed. So
    /// take the ids of parts from the result.
    pub fn with_wardrobe(&self, desc: &WardrobeDesc) -> Result<Self> {
        let root = desc.place();
        root.require(self.wardrobe().is_none(), || "the model has a wardrobe already".into())?;
        let written = written_slots(desc)?;
        let mut retexturer = Retexturer::new(self, desc);
        let mut slots = written.iter().map(|slot| slot_of(self, slot, &mut retexturer)).collect::<Result<Vec<_>>>()?;
        let first_palette = slots.len() - desc.palettes.len();
        let mut colored = HashSet::new();
        for ((place, palette), slot) in root.list("palettes", &desc.palettes).zip(&mut slots[first_palette..]) {
            slot.materials = retexturer.materials_of(&place, palette)?;
            let is_first = |material: &MaterialId| colored.insert(*material);
            place.at("materials").require(slot.materials.iter().all(is_first), || {
                "an earlier palette colours one of these materials too; give one of the two a mask".into()
            })?;
        }
        let (mut builder, model) = retexturer.finish()?;
        root.at_most("parts", model.parts().len(), Wardrobe::MAX_PARTS)?;
        root.at_most("materials", model.materials().len(), Wardrobe::MAX_PARTS)?;
        for (slot, written) in slots.iter_mut().zip(&written) {
            for (choice, (place, item)) in slot.choices.iter_mut().zip(&written.items) {
                choice.hides = parts_named(&model, place, "hides", &item.hides)?;
            }
        }
        rules::apply(&mut slots, &written)?;
        let mut builds = Vec::new();
        if !desc.bodies.is_empty() {
            let sampler = Builder::new(&model);
            for (place, body) in root.list("bodies", &desc.bodies) {
                builds.extend(sampler.builds_of(&place, body)?);
            }
            (0..).zip(&mut slots[1].choices).for_each(|(build, choice)| choice.build = Some(build));
        }
        let unworn = only_worn_as_copies(self, &written, &slots)?;
        builder.set_wardrobe(Wardrobe { slots, builds });
        let model = builder.build().map_err(|error| root.error(WardrobeDefect::Model(error)))?;
        Ok(if unworn.is_empty() { model } else { model.without_parts(&unworn) })
    }
}

/// All the slots in the order of rolling, with their names and numbers checked.
fn written_slots(desc: &WardrobeDesc) -> Result<Vec<Written<'_>>> {
    let root = desc.place();
    let mut slots = if desc.bodies.is_empty() { Vec::new() } else { slots_of_bodies(desc)?.into() };
    for (place, slot) in root.list("slots", &desc.slots) {
        slots.push(Written::new(place, &slot.name, "choices", &slot.choices));
    }
    for (place, palette) in root.list("palettes", &desc.palettes) {
        slots.push(Written { is_palette: true, ..Written::new(place, &palette.name, "colors", &palette.colors) });
    }
    root.require(!slots.is_empty(), || "a wardrobe needs a body, a slot or a palette".into())?;
    root.at_most("slots and palettes", slots.len(), Wardrobe::MAX_SLOTS)?;
    check_names("slot", slots.iter().map(|slot| (&slot.place, slot.name)))?;
    for Written { place, items, is_palette, .. } in &slots {
        place.at_most("choices in one slot", items.len(), Wardrobe::MAX_CHOICES)?;
        check_names("choice", items.iter().map(|(place, item)| (place, item.name.as_str())))?;
        items.iter().try_for_each(|(place, item)| check_item(place, item, *is_palette))?;
        place.require(items.iter().any(|(_, item)| item.weight > 0.0), || {
            "it needs a choice whose weight is over 0".into()
        })?;
    }
    Ok(slots)
}

/// The slots `body` and `build`.
fn slots_of_bodies(desc: &WardrobeDesc) -> Result<[Written<'_>; 2]> {
    let slot = |name| Written::new(desc.place().at("bodies"), name, "", &[]);
    let (mut bodies, mut builds) = (slot("body"), slot("build"));
    for (place, body) in desc.place().list("bodies", &desc.bodies) {
        let item = body.item();
        place.at("builds").require(body.build_count() > 0, || "a body needs a build".into())?;
        let count = builds.items.len().saturating_add(body.build_count());
        place.at("builds").at_most("builds in all", count, Wardrobe::MAX_BUILDS)?;
        let build = |number| Item::new(format!("{} {number}", item.name)).requires([format!("body.{}", item.name)]);
        builds.items.extend((1..=body.build_count()).map(|number| (place.clone(), build(number))));
        bodies.items.push((place, item));
    }
    Ok([bodies, builds])
}

fn check_names<'a>(kind: &'static str, names: impl Iterator<Item = (&'a Place<'a>, &'a str)>) -> Result<()> {
    let mut seen = HashSet::new();
    for (place, name) in names {
        place.require(!name.trim().is_empty(), || format!("each {kind} needs a name"))?;
        if !seen.insert(name) {
            return Err(place.at("name").error(WardrobeDefect::DuplicateName { kind, name: name.to_owned() }));
        }
    }
    Ok(())
}

fn check_item(place: &Place, item: &Item, is_in_palette: bool) -> Result<()> {
    place.within("weight", [item.weight; 2], [0.0, 1e6])?;
    match item.color {
        Some(color) => {
            place.at("color").require(is_in_palette, || "only a palette has colours; move it to one".into())?;
            color.0.to_array().into_iter().try_for_each(|channel| place.within("color", [channel; 2], [0.0, 4.0]))?;
            place.at("texture").require(item.texture.is_none(), || "only a slot's choice has a texture".into())
        }
        None => place.require(!is_in_palette, || format!("{} needs a `color`", quoted(&item.name))),
    }
}

/// The parts that the list under `key` names.
fn parts_named(model: &Model, place: &Place, key: &str, names: &[String]) -> Result<Vec<PartId>> {
    let mut parts = Vec::new();
    for (place, name) in place.list(key, names) {
        parts.extend(model.parts_named(name).map_err(|_| place.unknown("part", name, model.part_names()))?);
    }
    parts.sort();
    parts.dedup();
    Ok(parts)
}

/// A slot without its rules, and without what its choices hide.
fn slot_of(model: &Model, written: &Written, retexturer: &mut Retexturer) -> Result<Slot> {
    let heaviest = written.items.iter().map(|(_, item)| item.weight).fold(0.0, f32::max);
    let mut choices = Vec::new();
    for (place, item) in &written.items {
        let mut wears = parts_named(model, place, "parts", &item.parts)?;
        if let Some(texture) = &item.texture {
            retexturer.replace_by_copies(&place.at("texture"), texture, &mut wears)?;
        }
        let weight = (item.weight / heaviest * f32::from(u16::MAX)).ceil() as u16;
        choices.push(Choice {
            name: item.name.clone(),
            wears,
            color: item.color.map(|it| it.0),
            weight,
            ..Choice::default()
        });
    }
    Ok(Slot { name: written.name.to_owned(), choices, materials: Vec::new() })
}

/// The parts that a choice names, and that none wears with their own texture. Left in, they would be worn by everyone.
fn only_worn_as_copies(model: &Model, written: &[Written], slots: &[Slot]) -> Result<Vec<PartId>> {
    let worn: HashSet<_> = slots.iter().flat_map(|slot| &slot.choices).flat_map(|choice| &choice.wears).collect();
    let mut named = Vec::new();
    for (place, item) in written.iter().flat_map(|slot| &slot.items) {
        named.extend(parts_named(model, place, "parts", &item.parts)?);
    }
    named.retain(|part| !worn.contains(part));
    Ok(named)
}
