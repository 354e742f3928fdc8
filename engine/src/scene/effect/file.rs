//! Reads effects from TOML.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path};

use serde::Deserialize;

use super::body::Body;
use super::cloth_desc::ClothDesc;
use super::emitter::Emitter;
use super::error::{EffectDefect, EffectError};
use super::physics::Physics;
use super::sprite::Sprite;
use crate::text::{escaped, toml_file};

/// The version of the file format.
const VERSION: i64 = 1;
/// What messages call such a file.
const WHAT: &str = "an effects file";

/// The contents of an effects file, all checked.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Effects {
    version: i64,
    /// For [`Scene::physics`](crate::Scene::physics).
    pub physics: Physics,
    /// By name, for [`Scene::add_emitter`](crate::Scene::add_emitter).
    pub emitters: BTreeMap<String, Emitter>,
    /// By name, for [`Scene::add_body`](crate::Scene::add_body).
    pub bodies: BTreeMap<String, Body>,
    /// By name, for [`Cloth::new`](super::Cloth::new).
    pub cloths: BTreeMap<String, ClothDesc>,
}

fn find<'a, T>(kind: &'static str, name: &str, all: &'a BTreeMap<String, T>) -> Result<&'a T, EffectError> {
    let unknown = || EffectDefect::UnknownName { kind, name: name.to_owned(), known: all.keys().cloned().collect() };
    Ok(all.get(name).ok_or_else(unknown)?)
}

impl Effects {
    /// Reads a TOML file in any usual encoding, and the sprites that it names, which must be in its folder or below.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, EffectError> {
        let path = path.as_ref();
        let in_file = |error: EffectError| error.within(&escaped(&path.to_string_lossy()));
        let text = toml_file::read(path, WHAT).map_err(|cause| in_file(EffectDefect::File(cause).into()))?;
        Self::parse(&text, path.parent()).map_err(in_file)
    }

    /// Reads TOML from text, which cannot name sprites.
    pub fn from_toml(text: &str) -> Result<Self, EffectError> {
        Self::parse(&toml_file::tidied(text), None)
    }

    /// The emitter of this name. The error lists the names that there are.
    pub fn emitter(&self, name: &str) -> Result<Emitter, EffectError> {
        find("emitter", name, &self.emitters).cloned()
    }

    /// The body of this name. The error lists the names that there are.
    pub fn body(&self, name: &str) -> Result<Body, EffectError> {
        find("body", name, &self.bodies).copied()
    }

    /// The cloth of this name. The error lists the names that there are.
    pub fn cloth(&self, name: &str) -> Result<&ClothDesc, EffectError> {
        find("cloth", name, &self.cloths)
    }

    fn parse(text: &str, folder: Option<&Path>) -> Result<Self, EffectError> {
        let mut effects: Self = toml_file::parse(text, WHAT, VERSION).map_err(EffectDefect::File)?;
        effects.check().map_err(|error| locate(error, text))?;
        effects.load_sprites(text, folder)?;
        Ok(effects)
    }

    /// Replaces each sprite that only names a file by its picture. Emitters that name the same file share one sprite.
    fn load_sprites(&mut self, text: &str, folder: Option<&Path>) -> Result<(), EffectError> {
        let mut loaded = HashMap::new();
        for (name, emitter) in &mut self.emitters {
            let Some(path) = emitter.sprite.as_ref().and_then(Sprite::name).map(Path::to_owned) else { continue };
            if let Some(folder) = folder {
                toml_file::check_backslashes(text, folder, &path).map_err(EffectDefect::File)?;
            }
            let sprite = loaded.entry(path).or_insert_with_key(|path| load_sprite(path, folder)).clone();
            emitter.sprite = Some(sprite.map_err(|error| locate(error.under(&["emitters", name, "sprite"]), text))?);
        }
        Ok(())
    }
}

/// Starts an error's message with the line of `text` that its keys lead to, and with those keys.
fn locate(error: EffectError, text: &str) -> EffectError {
    let place = format!("{}{}", toml_file::place(text, error.keys()), escaped(&error.keys().join(".")));
    error.within(&place)
}

fn load_sprite(path: &Path, folder: Option<&Path>) -> Result<Sprite, EffectError> {
    let folder = folder.ok_or(EffectDefect::SpriteInText)?;
    if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(EffectDefect::SpriteOutsideFolder { file: path.to_string_lossy().into_owned() }.into());
    }
    Sprite::load(folder.join(path))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::super::{Collider, Integrator, Pin, Place, Shape};
    use super::*;

    #[test]
    fn the_manual_s_file_reads() {
        let manual = include_str!("../../../../docs/physics.md");
        let effects = Effects::from_toml(manual.split("```toml").nth(1).unwrap().split("```").next().unwrap()).unwrap();
        let sparks = effects.emitter("sparks").unwrap();
        assert_eq!((sparks.shape, sparks.speed_m_s), (Shape::Cone { angle_rad: 0.5 }, [3.0, 7.0].into()));
        assert_eq!(effects.physics.colliders, [Collider::Sphere { center: Vec3::Y, radius_m: 1.0 }]);
        assert_eq!(effects.body("crate").unwrap().integrator, Integrator::Verlet);
        assert_eq!(effects.cloth("cape").unwrap().pins, [Pin::to_joint(Place::Top, "Chest")]);
    }

    #[test]
    fn mistakes_name_their_line_and_their_keys() {
        let cases = [
            ("emitters.a.rate_per_s = -1", "line 2: emitters.a.rate_per_s: rate_per_s must be"),
            ("emitters.a.lifetime_s = [2, 1]", "lifetime_s must be the least and then the most"),
            ("emitters.a = { burst = -1 }", "for \"burst\""),
            ("emitters.a.size_m = nan", "size_m must be"),
            ("emitters.a.direction = [0, 0, 0]", "direction must be"),
            ("emitters.a.colors = []", "colors must be at least one key"),
            ("emitters.a.sped = 1", "unknown field `sped`"),
            ("emitters.a.sprite = 'a.png'", "line 2: emitters.a.sprite: text has no folder"),
            ("bodies.b.mass_kg = 0", "line 2: bodies.b.mass_kg: mass_kg must be"),
            ("bodies.b.velocity = [inf, 0, 0]", "velocity must be finite"),
            ("cloths.c.rows = 1", "line 2: cloths.c.rows: rows must be"),
            ("cloths.c.thickness = -0.1", "thickness must be"),
            ("physics.gustiness = -1", "line 2: physics.gustiness: gustiness must be"),
            (
                "[emitters.a.shape]\nkind = 'surface'\nsize_m = [1, 1, 1]",
                "line 4: this kind of shape takes no `size_m`",
            ),
            ("[emitters.a.shape]\nkind = 'point'\nradius = 1", "line 4: unknown field `radius`"),
            ("[emitters.a.shape]\nkind = 'disc'\nradius_m = -1", "line 4: emitters.a.shape.radius_m"),
            ("[emitters.a.shape]\nkind = 'box'\nsize_m = [1, 1, 1, 1]", "line 4: \"emitters.a.shape.size_m\" has too"),
            (
                "[[physics.fields]]\nkind = 'vortex'\ncenter = [0, 0, 0]\nradius_m = 1",
                "line 2: this kind of field needs",
            ),
            (
                "physics.colliders = [\n{ kind = 'sphere', center = [0, 0, 0], radius_m = 1 },\n\
                 { kind = 'sphere', center = [0, 0, 0], radius_m = nan }]",
                "line 4: physics.colliders.1.radius_m",
            ),
            ("cloths.c.pins = [\n{ at = 'top' },\n{ at = { point = [99, 0] } }]", "line 4: cloths.c.pins.1.at.point"),
        ];
        for (line, expected) in cases {
            let message = Effects::from_toml(&format!("version = 1\n{line}")).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
        assert!(Effects::from_toml("version = 2").unwrap_err().to_string().contains("version"));
    }
}
