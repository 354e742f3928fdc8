//! What `builtin:` paths name.

use anyhow::{Result, anyhow};
use throng::Model;
use throng::graph::GraphDesc;
use throng::import::Importer;
use throng::model::Image;
use throng::text::{quoted, suggestion};

use super::mannequin::Mannequin;
use super::pictures;
use crate::worlds;

const MANNEQUINS: [Mannequin; 3] = [
    Mannequin { name: "toddler", leg: 0.36, trunk: 0.32, arm: 0.34, girth: 0.11, limb: 0.045, head: 0.17 },
    Mannequin { name: "strider", leg: 1.35, trunk: 0.55, arm: 0.85, girth: 0.11, limb: 0.042, head: 0.11 },
    Mannequin { name: "brute", leg: 0.6, trunk: 0.75, arm: 0.95, girth: 0.27, limb: 0.09, head: 0.12 },
];

fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> anyhow::Error {
    anyhow!("there is no built-in {kind} named {}; {}", quoted(name), suggestion(name, known))
}

fn self_contained(name: &str, glb: &[u8]) -> Result<Model> {
    let no_file = |name: &str| Err(std::io::Error::other(format!("it has no side file {name}")));
    Ok(Importer::new().load_bytes(name, glb, no_file)?)
}

pub fn person() -> Result<Model> {
    self_contained("built-in character", throng_assets::CHARACTER_GLB)
}

fn population() -> Result<Model> {
    let file = |name: &str| {
        let found = throng_assets::POPULATION_FILES.iter().find(|(own, _)| *own == name);
        found.map(|(_, bytes)| bytes.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    };
    Ok(Importer::new().load_bytes("built-in population", throng_assets::POPULATION_WARDROBE.as_bytes(), file)?)
}

fn soldiers() -> Result<Model> {
    let only_file = |_: &str| Ok(throng_assets::SOLDIER_GLB.to_vec());
    Ok(Importer::new().load_bytes("built-in soldiers", throng_assets::SOLDIERS_WARDROBE.as_bytes(), only_file)?)
}

pub(super) fn model(name: &str) -> Result<Model> {
    match MANNEQUINS.iter().find(|mannequin| mannequin.name == name) {
        Some(mannequin) => mannequin.model(),
        None if name == "person" => person(),
        None if name == "population" => population(),
        None if name == "soldiers" => soldiers(),
        None if name == "actions" => self_contained("built-in actions", throng_assets::ACTIONS_GLB),
        None => worlds::prop(name)?.ok_or_else(|| {
            let figures = ["person", "population", "soldiers", "actions"]
                .into_iter()
                .chain(MANNEQUINS.iter().map(|mannequin| mannequin.name));
            unknown("model", name, figures.chain(worlds::prop_names()))
        }),
    }
}

pub fn graph(name: &str) -> Result<GraphDesc> {
    match name {
        "hero" => Ok(GraphDesc::from_toml(include_str!("../../graphs/hero.toml"))?),
        "soldier" => Ok(GraphDesc::from_toml(include_str!("../../graphs/soldier.toml"))?),
        "spectator" => Ok(GraphDesc::from_toml(include_str!("../../graphs/spectator.toml"))?),
        _ => Err(unknown("graph", name, ["hero", "soldier", "spectator"])),
    }
}

pub(super) fn picture(name: &str) -> Result<Image> {
    match name {
        "puff" => Ok(pictures::puff()),
        "flame" => Ok(pictures::flame()),
        "banner" => Ok(pictures::banner()),
        "red-banner" => Ok(pictures::red_banner()),
        "blue-banner" => Ok(pictures::blue_banner()),
        _ => Err(unknown("picture", name, ["puff", "flame", "banner", "red-banner", "blue-banner"])),
    }
}
