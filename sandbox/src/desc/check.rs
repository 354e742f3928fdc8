//! Checks a scene file's values as soon as it is read, whether or not anything uses them and before any flag overrules
//! them. What depends on a model, such as a joint's name, is checked when the scene is built.

use anyhow::{Result, anyhow, ensure};
use throng::effect::{Effects, Shape};
use throng::glam::Vec3;
use throng::{Quality, Settings};

use super::crowd::{Carried, CrowdDesc};
use super::error::{At, find, require, require_finite, require_not_negative};
use super::formation::Formation;
use super::model::ModelDesc;
use super::motion::MotionDesc;
use super::scene::SceneDesc;

impl SceneDesc {
    pub(super) fn check(&self) -> Result<()> {
        self.look.applied_to(&Settings::default(), Quality::Plain)?;
        self.background.check().at(&["background"])?;
        self.check_effects()?;
        self.check_navigation()?;
        self.check_cues()?;
        if let Some(from_s) = self.timed_from_s {
            require((0.0..=3600.0).contains(&from_s), "timed_from_s", "from 0 to 3,600", from_s)?;
        }
        self.lights.iter().try_for_each(|(name, light)| light.check().at(&["lights", name]))?;
        self.marks.iter().try_for_each(|(name, mark)| mark.mark().map(drop).at(&["marks", name]))?;
        let is_carried = |name| self.carries(|item| item.light.as_ref() == Some(name));
        if let Some((name, _)) = self.lights.iter().find(|(name, light)| light.places.is_some() && is_carried(*name)) {
            return Err(anyhow!("a light that a crowd carries has no `places`")).at(&["lights", name, "places"]);
        }
        self.models.iter().try_for_each(|(name, model)| check_model(model).at(&["models", name]))?;
        for (name, crowd) in &self.crowds {
            crowd.check_colors().at(&["crowds", name, "colors"])?;
            for (index, item) in crowd.carries.iter().enumerate() {
                self.check_carried(item).at(&["crowds", name, "carries", &index.to_string()])?;
            }
        }
        match self.standing_emitters().find(|(_, emitter)| emitter.shape == Shape::Surface) {
            Some((name, _)) => Err(anyhow!("a `surface` is a character's, so a crowd must name this in its `carries`"))
                .at(&["emitters", name, "shape"]),
            None => Ok(()),
        }
    }

    fn check_navigation(&self) -> Result<()> {
        self.level.iter().try_for_each(|level| level.check().at(&["level"]))?;
        if self.background.hills && self.level.as_ref().is_some_and(|level| level.terrain.is_some()) {
            return Err(anyhow!("a scene has one terrain, and the level has that")).at(&["background", "hills"]);
        }
        self.regions.iter().try_for_each(|(name, region)| region.check().at(&["regions", name]))?;
        let in_level = |checked: Result<()>, keys: &[&str]| {
            let has_level = self
                .level
                .as_ref()
                .ok_or_else(|| anyhow!("this needs a [level]; `ground_m = [100, 100]` makes a flat one"));
            checked.and(has_level.map(drop)).at(keys)
        };
        self.gates.iter().try_for_each(|(name, gate)| in_level(gate.check_gate(), &["gates", name]))?;
        self.crossings.iter().try_for_each(|(name, crossing)| in_level(crossing.check(), &["crossings", name]))?;
        self.obstacles.iter().try_for_each(|(name, obstacle)| in_level(obstacle.check(), &["obstacles", name]))?;
        self.areas.iter().try_for_each(|(name, area)| in_level(area.check(), &["areas", name]))?;
        self.weapons.iter().try_for_each(|(name, weapon)| in_level(weapon.check(), &["weapons", name]))?;
        self.player.iter().try_for_each(|player| in_level(player.check(), &["player"]))?;
        self.destinations
            .iter()
            .try_for_each(|(name, destination)| in_level(destination.check(), &["destinations", name]))?;
        for (name, crowd) in &self.crowds {
            let checked = check_orders(crowd);
            if crowd.takes_orders() || crowd.within.is_some() {
                in_level(checked, &["crowds", name])
            } else {
                checked.at(&["crowds", name])
            }?;
        }
        Ok(())
    }

    /// Checks the cues, and that whatever waits for one names it rightly.
    fn check_cues(&self) -> Result<()> {
        self.cues.iter().try_for_each(|(name, cue)| cue.check(self.player.is_some()).at(&["cues", name]))?;
        let check = |cue: &Option<String>, [table, name, list]: [&str; 3], index: usize| {
            let found = match cue {
                Some(_) if self.cues.is_empty() => Err(anyhow!("this needs a table [cues.NAME]")),
                Some(cue) => find(&self.cues, "cue", cue).map(drop),
                None => Ok(()),
            };
            found.at(&[table, name, list, &index.to_string(), "cue"])
        };
        for (name, crowd) in &self.crowds {
            for (index, order) in crowd.orders.iter().enumerate() {
                check(&order.cue, ["crowds", name, "orders"], index)?;
            }
        }
        for (name, region) in &self.regions {
            for (index, change) in region.changes.iter().enumerate() {
                check(&change.cue, ["regions", name, "changes"], index)?;
            }
        }
        Ok(())
    }

    fn check_effects(&self) -> Result<()> {
        let mut effects = Effects::default();
        effects.physics.clone_from(&self.physics);
        effects.emitters.clone_from(&self.emitters);
        effects.bodies.clone_from(&self.bodies);
        effects.cloths.clone_from(&self.cloths);
        let Err(error) = effects.check() else { return Ok(()) };
        Err(error.clone()).at(&Vec::from_iter(error.keys().iter().map(String::as_str)))
    }

    fn check_carried(&self, item: &Carried) -> Result<()> {
        item.position.iter().try_for_each(|&position| require_finite("position", position))?;
        require_finite("turn_rad", item.turn_rad)?;
        require(item.every != Some(0), "every", "at least 1", 0)?;
        item.range_m.iter().try_for_each(|&range_m| require_not_negative("range_m", range_m))?;
        ensure!(item.range_m.is_none() || item.marker.is_some(), "`range_m` is for an emitter with a `marker`");
        ensure!(item.every.is_none() || item.marker.is_none(), "a `marker` is everyone's, so it takes no `every`");
        if let Some(tint) = item.tint {
            ensure!(item.cloth.is_some(), "a `tint` is for a `cloth`");
            require(tint.clamp(Vec3::ZERO, Vec3::ONE) == tint, "tint", "from 0 to 1", tint.to_array())?;
        }
        let emitter = item.emitter.as_ref().and_then(|name| self.emitters.get(name));
        let is_on_a_point = item.marker.is_some() || (item.joint.is_some() && item.model.is_none());
        ensure!(
            !is_on_a_point || emitter.is_none_or(|emitter| emitter.shape != Shape::Surface),
            "an emitter whose shape is a `surface` covers its bearer, so it takes neither a `joint` nor a `marker`"
        );
        Ok(())
    }
}

fn check_orders(crowd: &CrowdDesc) -> Result<()> {
    let has_formation = crowd.formation != Formation::default();
    let layouts = [crowd.places.is_some(), crowd.within.is_some(), has_formation];
    ensure!(
        layouts.into_iter().filter(|&it| it).count() <= 1,
        "a crowd has at most one of `places`, `within` and `formation`"
    );
    let walks_otherwise = !crowd.laps_m_s.is_empty() || !crowd.clips.is_empty() || crowd.body.is_some();
    ensure!(
        !(crowd.takes_orders() && walks_otherwise),
        "a crowd that takes orders has no `clips`, `laps_m_s` or `body`"
    );
    let walking = [
        ("sight_m", crowd.sight_m.is_some()),
        ("speed_m_s", crowd.speed_m_s.is_some()),
        ("radius_m", crowd.radius_m.is_some()),
        ("time_gap_s", crowd.time_gap_s.is_some()),
        ("plants_feet", crowd.plants_feet.is_some()),
        ("watches_enemy", crowd.watches_enemy.is_some()),
    ];
    if let Some((key, _)) = walking.into_iter().find(|&(_, is_given)| is_given && !crowd.takes_orders()) {
        return Err(anyhow!("this is for a crowd that has `go_to`, `orders`, a `source` or a `team`")).at(&[key]);
    }
    crowd.within.iter().try_for_each(|zone| zone.check().at(&["within"]))?;
    crowd.source.iter().try_for_each(|source| source.check().at(&["source"]))?;
    crowd.orders.iter().enumerate().try_for_each(|(index, order)| order.check().at(&["orders", &index.to_string()]))
}

fn check_model(model: &ModelDesc) -> Result<()> {
    if let Some(scale) = model.scale {
        require(scale.is_normal() && scale > 0.0, "scale", "positive", scale)?;
    }
    for (index, piece) in model.pieces.iter().enumerate() {
        piece.check().at(&["pieces", &index.to_string()])?;
    }
    model.motion.iter().try_for_each(check_motion).at(&["motion"])
}

fn check_motion(motion: &MotionDesc) -> Result<()> {
    for (key, choices) in [("joints", &motion.joints), ("motion_joints", &motion.motion_joints)] {
        if motion.file.is_none() && !choices.is_empty() {
            return Err(anyhow!("these are for a motion that has a `file`")).at(&[key]);
        }
    }
    if let Some([from_s, to_s]) = motion.trim_s {
        let is_in_order = from_s.is_finite() && (0.0..=to_s).contains(&from_s);
        require(is_in_order, "trim_s", "two times from 0, in order", [from_s, to_s])?;
    }
    for (key, value) in [("smooth_s", motion.smooth_s), ("loop_s", motion.loop_s), ("reduce", motion.reduce)] {
        value.iter().try_for_each(|&value| require_not_negative(key, value))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::desc::SceneFile;

    #[test]
    fn the_sandbox_s_own_scenes_pass() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
        let loaded = folder.read_dir().unwrap().map(|entry| SceneFile::load(&entry.unwrap().path()).unwrap());
        assert!(loaded.count() >= 9);
    }
}
