//! Checks every value of a set of effects, and says under which keys a wrong one stands.

use super::{ClothDesc, EffectError, Effects, Physics};
use crate::SceneError;

fn under<T, E: Into<EffectError>>(keys: &[&str], checked: Result<T, E>) -> Result<(), EffectError> {
    checked.map(drop).map_err(|error| error.into().under(keys))
}

fn each_of<T, R>(key: &str, list: &[T], check: impl Fn(&T) -> Result<R, SceneError>) -> Result<(), EffectError> {
    list.iter().enumerate().try_for_each(|(index, item)| under(&[key, &index.to_string()], check(item)))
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
        self.emitters.iter().try_for_each(|(name, emitter)| under(&["emitters", name], emitter.pack()))?;
        self.bodies.iter().try_for_each(|(name, body)| under(&["bodies", name], body.pack()))?;
        self.cloths.iter().try_for_each(|(name, cloth)| under(&["cloths", name], check_cloth(cloth)))
    }
}
