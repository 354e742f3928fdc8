//! Puts a description's lights on a stage, and keeps them as it says.

use anyhow::Result;
use throng::Light;
use throng::glam::Quat;

use super::Stage;
use super::sources::Sources;
use crate::desc::{At, SceneDesc};
use crate::library::PlaceRow;

impl Stage {
    /// Adds the lights that no crowd carries.
    pub(super) fn add_standing_lights(&mut self, sources: &Sources) -> Result<()> {
        let desc = sources.desc;
        let is_carried = |name| desc.carries(|item| item.light.as_ref() == Some(name));
        for (name, light) in desc.lights.iter().filter(|(name, _)| !is_carried(*name)) {
            let places = light.places.as_ref().map(|path| sources.places(path, None));
            let places = places.transpose().at(&["lights", name, "places"])?;
            let light = light.light(desc.background.night);
            let copies = places.as_ref().map_or(vec![light], |rows| rows.iter().map(|row| at(row, light)).collect());
            let ids: Result<_, _> = copies.into_iter().map(|light| self.scene.add_light(light)).collect();
            self.lights.insert(name.clone(), ids.at(&["lights", name])?);
            self.light_places.extend(places.map(|rows| (name.clone(), rows)));
        }
        Ok(())
    }

    /// Changes the lights that differ between two descriptions, and those that night turns on or off.
    pub(super) fn edit_lights(&mut self, old: &SceneDesc, new: &SceneDesc) -> Result<()> {
        for (name, desc) in &new.lights {
            let light = desc.light(new.background.night);
            if old.lights.get(name).is_some_and(|desc| desc.light(old.background.night) == light) {
                continue;
            }
            let places = self.light_places.get(name);
            for (index, &id) in self.lights.get(name).into_iter().flatten().enumerate() {
                self.scene.set_light(id, places.map_or(light, |rows| at(&rows[index], light))).at(&["lights", name])?;
            }
        }
        Ok(())
    }
}

fn at(place: &PlaceRow, mut light: Light) -> Light {
    let turn = Quat::from_rotation_y(place.facing_rad.unwrap_or(0.0));
    light.position = place.position + turn * light.position;
    light.direction = turn * light.direction;
    light
}
