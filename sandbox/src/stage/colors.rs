//! Gives the characters of a crowd the `colors` of its description, such as a team's.

use anyhow::{Result, anyhow};
use throng::model::MaterialId;
use throng::text::{quoted, suggestion};
use throng::{CharacterId, Model, Scene};

use crate::desc::{At, CrowdDesc};
use crate::random::Rng;

/// Each name that `colors` may have for a model, with its materials: the palettes, and then the materials themselves.
fn targets(model: &Model) -> impl Iterator<Item = (&str, Vec<MaterialId>)> {
    let slots = model.wardrobe().into_iter().flat_map(|wardrobe| wardrobe.slots());
    let palettes = slots.filter(|slot| !slot.materials.is_empty()).map(|slot| (&*slot.name, slot.materials.clone()));
    let materials = model.materials().iter().enumerate();
    palettes.chain(materials.map(|(index, material)| (&*material.name, vec![MaterialId::new(index)])))
}

/// A palette that the crowd also has among its `choices` keeps that choice.
pub fn apply(scene: &mut Scene, characters: &[CharacterId], desc: &CrowdDesc, seed: u64) -> Result<()> {
    if desc.colors.is_empty() {
        return Ok(());
    }
    let by_model = characters.chunk_by(|&a, &b| scene.model_of(a) == scene.model_of(b));
    let runs = Vec::from_iter(by_model.map(|run| Ok((scene.model(scene.model_of(run[0])?)?.clone(), run))));
    let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
    for (stream, (name, colors)) in (1..).zip(&desc.colors).filter(|(_, (name, _))| !desc.choices.contains_key(*name)) {
        let known = || runs.iter().flat_map(|(prepared, _)| targets(prepared.model())).map(|(name, _)| name);
        if !runs.is_empty() && !known().any(|own| own == name) {
            let hint = suggestion(name, known());
            return Err(anyhow!("there is no palette or material named {}; {hint}", quoted(name)))
                .at(&["colors", name]);
        }
        let rng = &mut Rng::stream(seed, stream << 48);
        for (prepared, run) in &runs {
            let Some((_, materials)) = targets(prepared.model()).find(|(own, _)| own == name) else { continue };
            for &character in *run {
                let color = rng.pick(colors).unwrap_or_default();
                for &material in &materials {
                    scene.set_material_tint(character, material, color).at(&["colors", name])?;
                }
            }
        }
    }
    Ok(())
}
