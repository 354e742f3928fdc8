//! Checks every value of a set of effects, and says under which keys a wrong one stands.

use super::cloth_desc::ClothDesc;
use super::error::EffectError;
use super::file::Effects;
use super::physics::Physics;
use crate::scene::error::SceneError;

/// Says that the error of a check, if there is one, is of the table under these keys.
fn under<T, E: Into<EffectError>>(keys: &[&str], checked: Result<T, E>) -> Result<(), EffectError> {
    checked.map(drop).map_err(|error| error.into().under(keys))
}

/// Checks each item of the list under `key`.
fn each_of<T, R>(key: &str, list: &[T], check: impl Fn(&T) -> Result<R, SceneError>) -> Result<(), EffectError> {
    for (index, item) in list.iter().enumerate() {
        under(&[key, &index.to_string()], check(item))?;
    }
    Ok(())
}

fn check_physics(physics: &Physics) -> Result<(), EffectError> {
    each_of("colliders", &physics.colliders, |collider| collider.pack())?;
    each_of("fields", &physics.fields, |field| field.pack())?;
    Ok(physics.check()?)
}

fn check_cloth(cloth: &ClothDesc) -> Result<(), EffectError> {
    each_of("pins", &cloth.pins, |pin| cloth.check_pin(pin))?;
    each_of("capsules", &cloth.capsules, |capsule| capsule.check())?;
    Ok(cloth.check()?)
}

impl Effects {
    /// Checks every value, as reading a file does. It is for a program that keeps these tables in files of its own, and
    /// can find an error's line from its [keys](EffectError::keys).
    pub fn check(&self) -> Result<(), EffectError> {
        under(&["physics"], check_physics(&self.physics))?;
        for (name, emitter) in &self.emitters {
            under(&["emitters", name], emitter.pack())?;
        }
        for (name, body) in &self.bodies {
            under(&["bodies", name], body.pack())?;
        }
        for (name, cloth) in &self.cloths {
            under(&["cloths", name], check_cloth(cloth))?;
        }
        Ok(())
    }
}
