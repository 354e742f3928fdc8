//! Colours that tell the people of a crowd apart.

use anyhow::Result;
use throng::glam::{Vec3, vec3};
use throng::{CharacterId, Model, Scene};

use crate::random::Rng;

/// These colours and those of `MATERIALS` are linear RGB.
const CLOTHES: [Vec3; 12] = [
    vec3(0.7011695, 0.061907478, 0.039947167),
    vec3(0.8591736, 0.25902736, 0.024222942),
    vec3(0.89126205, 0.57315886, 0.049433462),
    vec3(0.10114516, 0.39929333, 0.075926125),
    vec3(0.009696328, 0.34886485, 0.30663478),
    vec3(0.042987008, 0.26317474, 0.7011695),
    vec3(0.022012994, 0.065753885, 0.2673581),
    vec3(0.22331043, 0.0986892, 0.48776522),
    vec3(0.7667436, 0.17013837, 0.35865393),
    vec3(0.8831797, 0.85125166, 0.7817507),
    vec3(0.061907478, 0.07805659, 0.106156066),
    vec3(0.2673581, 0.024222942, 0.037028514),
];
/// The colours that an untextured material of each name is given.
const MATERIALS: [(&str, &[Vec3]); 3] = [
    (
        "Skin",
        &[
            vec3(0.87513757, 0.5604992, 0.37867627),
            vec3(0.7742273, 0.44232297, 0.2673581),
            vec3(0.6730491, 0.33922336, 0.17677432),
            vec3(0.49361622, 0.21576439, 0.09626612),
            vec3(0.29765266, 0.11657578, 0.04614884),
            vec3(0.14799802, 0.05459228, 0.022012994),
        ],
    ),
    (
        "Hair",
        &[
            vec3(0.0077510267, 0.004559755, 0.0036972393),
            vec3(0.019917838, 0.008373117, 0.004559755),
            vec3(0.075926125, 0.03155139, 0.013473397),
            vec3(0.075926125, 0.03155139, 0.013473397),
            vec3(0.20835964, 0.065753885, 0.015175238),
            vec3(0.32972905, 0.15105805, 0.047775757),
        ],
    ),
    (
        "Trousers",
        &[
            vec3(0.06772459, 0.10871115, 0.20471011),
            vec3(0.028991185, 0.049433462, 0.106156066),
            vec3(0.018912982, 0.020951131, 0.026548682),
            vec3(0.16044351, 0.14497213, 0.11657578),
            vec3(0.2801244, 0.22713655, 0.13902245),
            vec3(0.069727086, 0.08919351, 0.047775757),
        ],
    ),
];

fn pick(colors: &[Vec3], rng: &mut Rng) -> Vec3 {
    rng.pick(colors).unwrap_or_default()
}

pub fn clothes(rng: &mut Rng) -> Vec3 {
    pick(&CLOTHES, rng)
}

/// Tints each character's skin, hair and trousers, as far as the model has untextured materials of those names.
pub fn vary(scene: &mut Scene, model: &Model, characters: &[CharacterId], seed: u64) -> Result<()> {
    for (stream, (name, colors)) in (1..).zip(MATERIALS) {
        let Some(id) = model.material(name).ok().filter(|id| id.index() < 255) else { continue };
        let material = &model.materials()[id.index()];
        let rng = &mut Rng::stream(seed, stream << 40);
        for &character in characters.iter().filter(|_| material.base_color_texture.is_none()) {
            let tint = pick(colors, rng) / material.base_color.truncate().max(Vec3::splat(1e-3));
            scene.set_material_tint(character, id, tint.min(Vec3::splat(4.0)))?;
        }
    }
    Ok(())
}
