//! The population's wardrobe: its names, its limits, and every outfit that its rules allow.

use std::collections::{BTreeMap, BTreeSet};

use throng_assets::{POPULATION_FILES, POPULATION_WARDROBE};
use toml_edit::{DocumentMut, Item, TableLike};

use crate::file::{File, index, list};

/// A body, a slot's choice or a palette's colour.
#[derive(Default)]
struct Choice {
    /// As rules name it: `slot.choice`.
    reference: String,
    parts: Vec<String>,
    hides: Vec<String>,
    requires: Vec<String>,
    excludes: Vec<String>,
    texture: Option<Texture>,
}

struct Texture {
    material: String,
    file: String,
}

struct Size {
    vertices: usize,
    triangles: usize,
}

fn document() -> DocumentMut {
    POPULATION_WARDROBE.parse().unwrap()
}

fn tables<'a>(document: &'a DocumentMut, key: &str) -> impl Iterator<Item = &'a toml_edit::Table> {
    document[key].as_array_of_tables().unwrap().iter()
}

fn text(table: &dyn TableLike, key: &str) -> String {
    table.get(key).and_then(Item::as_str).unwrap().to_owned()
}

fn texts(table: &dyn TableLike, key: &str) -> Vec<String> {
    let values = table.get(key).and_then(Item::as_array).into_iter().flatten();
    values.map(|value| value.as_str().unwrap().to_owned()).collect()
}

fn choice(slot: &str, table: &dyn TableLike) -> Choice {
    let texture = table.get("texture").and_then(Item::as_table_like);
    Choice {
        reference: format!("{slot}.{}", text(table, "name")),
        parts: texts(table, "parts"),
        hides: texts(table, "hides"),
        requires: texts(table, "requires"),
        excludes: texts(table, "excludes"),
        texture: texture.map(|table| Texture { material: text(table, "material"), file: text(table, "file") }),
    }
}

/// The choices of each slot, or the colours of each palette. A bare colour has no rules.
fn choices(section: &str, key: &str) -> Vec<Vec<Choice>> {
    let of_table = |table: &toml_edit::Table| {
        let values = table[key].as_array().unwrap().iter().map(toml_edit::Value::as_inline_table);
        values.map(|each| each.map_or_else(Choice::default, |each| choice(&text(table, "name"), each))).collect()
    };
    tables(&document(), section).map(of_table).collect()
}

/// The bodies, then the other slots.
fn slots() -> Vec<Vec<Choice>> {
    let bodies = tables(&document(), "bodies").map(|body| choice("body", body)).collect();
    [bodies].into_iter().chain(choices("slots", "choices")).collect()
}

fn parts() -> BTreeMap<String, Size> {
    let mut parts = BTreeMap::new();
    for file in File::population() {
        let count = |accessor| index(&file.json["accessors"][index(accessor)]["count"]);
        for node in list(&file.json["nodes"]).iter().filter(|node| node.get("mesh").is_some()) {
            let primitives = list(&file.meshes()[index(&node["mesh"])]["primitives"]);
            let size = Size {
                vertices: primitives.iter().map(|each| count(&each["attributes"]["POSITION"])).sum(),
                triangles: primitives.iter().map(|each| count(&each["indices"]) / 3).sum(),
            };
            assert!(parts.insert(node["name"].as_str().unwrap().to_owned(), size).is_none(), "{node} is named twice");
        }
    }
    parts
}

/// Every rule in this wardrobe looks back at an earlier slot, so there is no need to apply any in reverse.
fn is_allowed(choice: &Choice, earlier: &[&Choice]) -> bool {
    earlier.iter().all(|made| {
        let slot = made.reference.split_inclusive('.').next().unwrap();
        let is_slot_required = choice.requires.iter().any(|reference| reference.starts_with(slot));
        !choice.excludes.contains(&made.reference) && (!is_slot_required || choice.requires.contains(&made.reference))
    })
}

/// Every allowed way to make one choice in each slot.
fn outfits(slots: &[Vec<Choice>]) -> Vec<Vec<&Choice>> {
    let mut outfits = vec![Vec::new()];
    for slot in slots {
        let mut longer = Vec::new();
        for outfit in &outfits {
            let count = longer.len();
            let allowed = slot.iter().filter(|choice| is_allowed(choice, outfit));
            longer.extend(allowed.map(|choice| [outfit.as_slice(), &[choice]].concat()));
            assert!(longer.len() > count, "nothing can follow {:?}", references(outfit));
        }
        outfits = longer;
    }
    outfits
}

fn references<'a>(outfit: &[&'a Choice]) -> Vec<&'a str> {
    outfit.iter().map(|choice| choice.reference.as_str()).collect()
}

#[test]
fn it_names_exactly_the_exported_files() {
    let document = document();
    let mut named = BTreeSet::from_iter(texts(document.as_table(), "files"));
    named.extend(slots().into_iter().flatten().filter_map(|choice| Some(choice.texture?.file)));
    named.extend(tables(&document, "palettes").filter(|each| each.contains_key("mask")).map(|each| text(each, "mask")));
    assert_eq!(named, POPULATION_FILES.iter().map(|file| file.0.to_owned()).collect());
}

#[test]
fn its_materials_and_joints_exist() {
    let (document, files) = (document(), File::population());
    let exists =
        |kind: &str, name: &str| files.iter().flat_map(|file| list(&file.json[kind])).any(|each| each["name"] == name);
    let coloured = tables(&document, "palettes").flat_map(|palette| texts(palette, "materials"));
    let textured = slots().into_iter().flatten().filter_map(|choice| Some(choice.texture?.material));
    for material in coloured.chain(textured) {
        assert!(exists("materials", &material), "{material}");
    }
    for body in tables(&document, "bodies") {
        let morphs = body["morphs"].as_table_like().unwrap();
        for (name, _) in morphs.iter() {
            assert!(["Feminine", "Heavy"].contains(&name), "{name}");
        }
        let groups = body["joints"].as_array().unwrap().iter();
        for joint in groups.flat_map(|group| texts(group.as_inline_table().unwrap(), "names")) {
            assert!(exists("nodes", &joint), "{joint}");
        }
    }
}

#[test]
fn its_parts_exist_and_its_rules_name_earlier_choices() {
    let parts = parts();
    let mut earlier = Vec::new();
    for slot in slots().into_iter().chain(choices("palettes", "colors")) {
        for choice in &slot {
            for part in choice.parts.iter().chain(&choice.hides) {
                assert!(parts.contains_key(part), "{part}");
            }
            for reference in choice.requires.iter().chain(&choice.excludes) {
                assert!(earlier.contains(reference), "{reference}");
            }
        }
        earlier.extend(slot.into_iter().map(|choice| choice.reference));
    }
}

#[test]
fn it_keeps_within_its_limits() {
    let (parts, slots, palettes) = (parts(), slots(), choices("palettes", "colors"));
    assert!(slots.len() <= 8 && palettes.len() <= 8);
    assert!(slots.iter().chain(&palettes).all(|choices| choices.len() <= 15));
    assert!(tables(&document(), "bodies").map(|body| body["builds"].as_integer().unwrap()).sum::<i64>() <= 16);

    // A choice with a texture makes a copy of its parts.
    let copies = slots.iter().flatten().filter(|choice| choice.texture.is_some()).flat_map(|choice| &choice.parts);
    let vertices: Vec<_> = parts.keys().chain(copies).map(|name| parts[name].vertices).collect();
    let total: usize = vertices.iter().sum();
    assert!(vertices.len() <= 48 && total <= 22_000, "{} parts of {total} vertices", vertices.len());
}

#[test]
fn every_outfit_is_within_budget_and_has_colours() {
    let (parts, slots, palettes) = (parts(), slots(), choices("palettes", "colors"));
    let optional: BTreeSet<_> = slots.iter().flatten().flat_map(|choice| &choice.parts).collect();
    let always: Vec<_> = parts.keys().filter(|name| !optional.contains(name)).collect();
    assert_eq!(always, ["Arms", "Hands", "Legs"]);

    let outfits = outfits(&slots);
    assert!(outfits.len() > 10_000, "{} outfits", outfits.len());
    for outfit in &outfits {
        let put_on = outfit.iter().flat_map(|choice| &choice.parts).chain(always.iter().copied());
        let worn: Vec<_> = put_on.filter(|part| !outfit.iter().any(|choice| choice.hides.contains(part))).collect();
        let triangles: usize = worn.iter().map(|&part| parts[part].triangles).sum();
        assert!(worn.len() <= 10 && (5000..=8000).contains(&triangles), "{worn:?} has {triangles} triangles");
        for colours in &palettes {
            assert!(colours.iter().any(|colour| is_allowed(colour, outfit)), "{:?} lacks a colour", references(outfit));
        }
    }
    let used: BTreeSet<_> = outfits.iter().flat_map(|outfit| references(outfit)).collect();
    for choice in slots.iter().flatten() {
        assert!(used.contains(choice.reference.as_str()), "nobody can wear {}", choice.reference);
    }
}
