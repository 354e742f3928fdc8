//! Gives each character of a crowd the props, cloths, lights and emitters that it `carries`.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, ensure};
use throng::effect::{Cloth, ClothDesc};
use throng::glam::{Affine3A, EulerRot, Quat, Vec3};
use throng::model::JointId;
use throng::text::{quoted, suggestion};
use throng::{Anchor, CharacterId, Spawn, Transform};

use super::builder::{CrowdBuilder, Group, add_model_once};
use super::model::{CrowdModel, Travel};
use crate::desc::{At, Carried, CrowdDesc, find};
use crate::library::shapes::lit;
use crate::output::{escaped, shown};
use crate::random::Rng;
use crate::stage::{Stage, spawn, tints, with_sprite};

/// By default, markers of characters that are farther from the camera make no particles.
const MARKER_RANGE_M: f32 = 50.0;

pub(super) fn equip(stage: &mut Stage, crowd: &CrowdBuilder, groups: &[Group]) -> Result<()> {
    for (index, item) in crowd.desc.carries.iter().enumerate() {
        for group in groups {
            let every = item.every.unwrap_or(1).max(1);
            let bearers = group.characters.iter().copied().skip(every / 2).step_by(every).collect();
            ItemBuilder { stage, crowd, group, item, bearers }.give().at(&["carries", &index.to_string()])?;
        }
    }
    Ok(())
}

/// Gives one item to its bearers in one group.
struct ItemBuilder<'a> {
    stage: &'a mut Stage,
    crowd: &'a CrowdBuilder<'a>,
    group: &'a Group<'a>,
    item: &'a Carried,
    bearers: Vec<CharacterId>,
}

impl ItemBuilder<'_> {
    fn give(mut self) -> Result<()> {
        let Carried { model, cloth, light, emitter, marker, picture, .. } = self.item;
        ensure!(!self.item.is_empty(), "name a `model`, a `cloth`, a `light` or an `emitter`");
        ensure!(picture.is_none() || cloth.is_some(), "a `picture` is for a `cloth`");
        ensure!(
            marker.is_none() || (emitter.is_some() && model.is_none()),
            "a `marker` is for an `emitter` without a `model`"
        );
        let joint = self.item.joint.as_ref().map(|name| self.joint(name)).transpose().at(&["joint"])?;
        if let Some(name) = marker {
            self.check_marker(name).at(&["marker"])?;
        }
        if let Some(name) = cloth {
            self.give_cloth(name, joint)?;
        }
        let props = model.as_ref().map(|name| self.give_model(name, joint)).transpose().at(&["model"])?;
        // A light or an emitter goes on the prop's root if there is a prop.
        let holders = &props.clone().unwrap_or_else(|| self.bearers.clone());
        let joint = if props.is_some() { None } else { joint };
        if let Some(name) = light {
            self.give_light(name, holders, joint).at(&["light"])?;
        }
        if let Some(name) = emitter {
            self.give_emitter(name, holders, joint).at(&["emitter"])?;
        }
        Ok(())
    }

    fn joint(&self, name: &str) -> Result<JointId> {
        let model = self.group.member.model;
        model.joint(name).map_err(|_| {
            let advice = suggestion(name, model.joints().iter().map(|joint| joint.name.as_str()));
            anyhow!("{} has no joint named {}; {advice}", escaped(model.name()), quoted(name))
        })
    }

    fn check_marker(&self, name: &str) -> Result<()> {
        let (Some(path), Some(graph)) = (&self.crowd.desc.graph, &self.crowd.graph) else {
            return Err(anyhow!("markers come from a `graph`, and this crowd has none"));
        };
        let known: BTreeSet<_> = graph.marker_names().collect();
        ensure!(
            known.contains(name),
            "{} has no marker named {}; {}",
            shown(path),
            quoted(name),
            suggestion(name, known)
        );
        Ok(())
    }

    fn check_joints_of(&self, cloth: &ClothDesc) -> Result<()> {
        let check = |name: &String| {
            ensure!(cloth.joint.is_some(), "a cloth that names its wearer's joints needs a `joint` of its own");
            self.joint(name).map(drop)
        };
        cloth.joint.iter().try_for_each(check).at(&["joint"])?;
        for (index, pin) in cloth.pins.iter().enumerate() {
            pin.joint.iter().try_for_each(check).at(&["pins", &index.to_string(), "joint"])?;
        }
        for (index, capsule) in cloth.capsules.iter().enumerate() {
            check(&capsule.from).at(&["capsules", &index.to_string(), "from"])?;
            check(&capsule.to).at(&["capsules", &index.to_string(), "to"])?;
        }
        Ok(())
    }

    /// Attaches one of `props` to each character, at this `scale` and where the item says.
    fn attach(&mut self, props: &[CharacterId], joint: Option<JointId>, scale: f32) -> Result<()> {
        let member = &self.group.member;
        let parent = joint.unwrap_or(JointId::new(0));
        let model_from_joint = member.model.rest_pose().model_from_joint[parent.index()];
        let default_position = if joint.is_some() { model_from_joint.translation.into() } else { Vec3::ZERO };
        let turn = self.item.turn_rad;
        let model_from_prop = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale / member.scale),
            Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z),
            self.item.position.map_or(default_position, |position| position / member.scale),
        );
        let (scale, rotation, position) =
            (model_from_joint.inverse() * model_from_prop).to_scale_rotation_translation();
        let offset = Transform { position, rotation, scale: scale.abs() };
        for (&prop, &bearer) in props.iter().zip(&self.bearers) {
            self.stage.scene.attach(prop, bearer, parent, offset)?;
        }
        Ok(())
    }

    fn give_model(&mut self, name: &str, joint: Option<JointId>) -> Result<Vec<CharacterId>> {
        let source = self.crowd.sources.model(name)?;
        let model = add_model_once(self.stage, name, &source.loaded.prepared)?;
        let member = CrowdModel::new(name, &source.loaded, Travel::InClips, source.desc, &CrowdDesc::default())?;
        let props = spawn(&mut self.stage.scene, model, self.bearers.iter().map(|_| Spawn::at(Vec3::ZERO)))?;
        member.scale_lights(&mut self.stage.scene, &props)?;
        let rng = &mut Rng::stream(self.crowd.seed, 10 + joint.map_or(0, |joint| joint.index() as u64));
        for &prop in props.iter().filter(|_| self.item.vary) {
            self.stage.scene.set_tint(prop, tints::clothes(rng))?;
        }
        self.attach(&props, joint, member.scale)?;
        Ok(props)
    }

    fn give_cloth(&mut self, name: &str, joint: Option<JointId>) -> Result<()> {
        let sources = self.crowd.sources;
        let desc = find(&sources.desc.cloths, "cloth", name).at(&["cloth"])?;
        self.check_joints_of(desc).at_top(&["cloths", name])?;
        let picture =
            self.item.picture.as_ref().map(|path| sources.library.picture(path)).transpose().at(&["picture"])?;
        let mut material = lit(Vec3::ONE);
        material.metallic = 0.0;
        material.roughness = 0.85;
        let wearer = desc.joint.as_ref().map(|_| self.group.member.model);
        let cloth = Cloth::new(desc, material, picture, wearer).at_top(&["cloths", name])?;
        let model = self.stage.scene.add_cloth(&cloth)?;

        let rng = &mut Rng::stream(self.crowd.seed, 9);
        let spawns = self
            .bearers
            .iter()
            .map(|_| Spawn::at(Vec3::ZERO).tinted(self.item.tint.unwrap_or_else(|| tints::clothes(rng))));
        let cloths = spawn(&mut self.stage.scene, model, spawns)?;
        if wearer.is_none() {
            return self.attach(&cloths, joint, 1.0);
        }
        for (&cloth, &character) in cloths.iter().zip(&self.bearers) {
            self.stage.scene.wear(cloth, character)?;
        }
        Ok(())
    }

    fn give_light(&mut self, name: &str, holders: &[CharacterId], joint: Option<JointId>) -> Result<()> {
        let light =
            find(&self.crowd.sources.desc.lights, "light", name)?.light(self.crowd.sources.desc.background.night);
        for &holder in holders {
            let id = self.stage.scene.add_light(light).at_top(&["lights", name])?;
            self.stage.scene.attach_light(id, holder, joint.unwrap_or(JointId::new(0)))?;
            self.stage.lights.entry(name.to_owned()).or_default().push(id);
        }
        Ok(())
    }

    fn give_emitter(&mut self, name: &str, holders: &[CharacterId], joint: Option<JointId>) -> Result<()> {
        let sources = self.crowd.sources;
        let emitter =
            with_sprite(find(&sources.desc.emitters, "emitter", name)?, sources.library).at_top(&["emitters", name])?;
        let on = |&holder: &CharacterId| joint.map_or(Anchor::Character(holder), |joint| Anchor::Joint(holder, joint));
        let range_m = self.item.range_m.unwrap_or(MARKER_RANGE_M);
        let anchors = match self.item.marker.clone() {
            Some(name) => vec![Anchor::Marker { model: self.group.model, name, joint, range_m }],
            None => holders.iter().map(on).collect(),
        };
        self.stage.has_marker_emitters |= self.item.marker.is_some();
        for anchor in anchors {
            let id = self.stage.scene.add_emitter_on(emitter.clone(), anchor).at_top(&["emitters", name])?;
            self.stage.emitters.entry(name.to_owned()).or_default().push(id);
        }
        Ok(())
    }
}
