//! `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;
use serde::Deserialize;

use super::buffers::File;
use super::document::{at, extension};
use super::hierarchy::{Hierarchy, node_name};
use crate::asset::import::error::{Result, Within};
use crate::model::{JointId, Light, LightKind, ModelBuilder};
use crate::text::quoted;

const NAME: &str = "KHR_lights_punctual";

#[derive(Deserialize)]
struct Library {
    #[serde(default)]
    lights: Vec<Definition>,
}

#[derive(Deserialize)]
struct Definition {
    #[serde(default)]
    name: String,
    r#type: String,
    color: Option<[f32; 3]>,
    intensity: Option<f32>,
    range: Option<f32>,
    #[serde(default)]
    spot: Spot,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spot {
    inner_cone_angle: Option<f32>,
    outer_cone_angle: Option<f32>,
}

#[derive(Deserialize)]
struct Reference {
    light: usize,
}

pub(super) fn read(file: &File, hierarchy: &Hierarchy, builder: &mut ModelBuilder) -> Result<()> {
    let definitions = extension::<Library>(&file.root.extensions, NAME)?.map(|it| it.lights).unwrap_or_default();
    for &(node, joint) in &hierarchy.scene {
        let mut add = || {
            let Some(Reference { light }) = extension(&file.root.nodes[node].extensions, NAME)? else { return Ok(()) };
            let definition = at(&definitions, light, "light")?;
            file.context.budget.add_data(definition.name.len(), 1)?;
            match definition.on(joint) {
                Some(light) => builder.add_light(light),
                None => {
                    file.context.warn(format!("light {light}: its type {} is not known", quoted(&definition.r#type)))
                }
            }
            Ok(())
        };
        add().within(|| node_name(file.root, node))?;
    }
    Ok(())
}

impl Definition {
    fn on(&self, joint: JointId) -> Option<Light> {
        let kind = match self.r#type.as_str() {
            "directional" => LightKind::Directional,
            "point" => LightKind::Point,
            "spot" => LightKind::Spot {
                inner_rad: self.spot.inner_cone_angle.unwrap_or(0.0),
                outer_rad: self.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
            },
            _ => return None,
        };
        Some(Light {
            name: self.name.clone(),
            color: self.color.map_or(Vec3::ONE, Vec3::from_array),
            range_m: self.range,
            ..Light::new(joint, kind, self.intensity.unwrap_or(1.0))
        })
    }
}
