//! Gives each of a crowd what it carries.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, ensure};
use throng::effect::{Cloth, ClothDesc};
use throng::glam::{Affine3A, EulerRot, Quat, Vec3};
use throng::model::JointId;
use throng::text::{quoted, suggestion};
use throng::{Anchor, CharacterId, Spawn, Transform};

use super::role::{Role, Travel};
use super::{Cast, Crowd, model_id};
use crate::desc::{At, Carried, CrowdDesc, find};
use crate::dice::Dice;
use crate::library::shapes::lit;
use crate::output::{plain, shown};
use crate::stage::{Stage, loaded, spawn, wardrobe};

/// Markers of characters that are farther from the camera make no particles.
const MARKER_RANGE_M: f32 = 50.0;

pub(super) fn equip(stage: &mut Stage, crowd: &Crowd, casts: &[Cast]) -> Result<()> {
    for (at, item) in crowd.desc.carries.iter().enumerate() {
        let each = |cast| Handover { stage, crowd, cast, item }.give();
        casts.iter().try_for_each(each).at(&["carries", &at.to_string()])?;
    }
    Ok(())
}

struct Handover<'a> {
    stage: &'a mut Stage,
    crowd: &'a Crowd<'a>,
    cast: &'a Cast<'a>,
    item: &'a Carried,
}

impl Handover<'_> {
    fn give(mut self) -> Result<()> {
        let Carried { model, cloth, light, emitter, marker, picture, .. } = self.item;
        ensure!(!self.item.is_empty(), "name a `model`, a `cloth`, a `light` or an `emitter`");
        ensure!(picture.is_none() || cloth.is_some(), "a `picture` is for a `cloth`");
        ensure!(
            marker.is_none() || (emitter.is_some() && model.is_none()),
            "a `marker` is for an `emitter` without a `model`"
        );
        let joint = self.item.joint.as_ref().map(|name| self.joint(name)).transpose().at(&["joint"])?;
        marker.iter().try_for_each(|name| self.check_marker(name))?;
        cloth.iter().try_for_each(|name| self.give_cloth(name, joint))?;
        let props = model.as_ref().map(|name| self.give_model(name, joint)).transpose().at(&["model"])?;
        let (holders, joint) = props.as_ref().map_or((&self.cast.characters, joint), |props| (props, None));
        light.iter().try_for_each(|name| self.give_light(name, holders, joint)).at(&["light"])?;
        emitter.iter().try_for_each(|name| self.give_emitter(name, holders, joint)).at(&["emitter"])
    }

    fn joint(&self, name: &str) -> Result<JointId> {
        let model = self.cast.role.model;
        let like = || suggestion(name, model.joints().iter().map(|joint| joint.name.as_str()));
        model
            .joint(name)
            .map_err(|_| anyhow!("{} has no joint named {}; {}", plain(model.name()), quoted(name), like()))
    }

    fn check_marker(&self, name: &str) -> Result<()> {
        let path = self.crowd.desc.graph.as_ref();
        let path =
            path.ok_or_else(|| anyhow!("markers come from a `graph`, and this crowd has none")).at(&["marker"])?;
        // A graph that cannot be read is reported at its own key, when the crowd is started.
        let Ok(graph) = self.crowd.sources.library.graph(path) else { return Ok(()) };
        let known: BTreeSet<_> = graph.marker_names().collect();
        if known.contains(name) {
            return Ok(());
        }
        Err(anyhow!("{} has no marker named {}; {}", shown(path), quoted(name), suggestion(name, known)))
            .at(&["marker"])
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

    /// Attaches things of this scale where the item says.
    fn attach(&mut self, things: &[CharacterId], joint: Option<JointId>, scale: f32) -> Result<()> {
        let (role, seat, turn) = (&self.cast.role, joint.unwrap_or(JointId::new(0)), self.item.turn_rad);
        let model_from_joint = role.model.rest_pose().model_from_joint[seat.index()];
        let usual = if joint.is_some() { model_from_joint.translation.into() } else { Vec3::ZERO };
        let model_from_thing = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale / role.scale),
            Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z),
            self.item.position.map_or(usual, |position| position / role.scale),
        );
        let (scale, rotation, position) =
            (model_from_joint.inverse() * model_from_thing).to_scale_rotation_translation();
        let offset = Transform { position, rotation, scale: scale.abs() };
        Ok(things
            .iter()
            .zip(&self.cast.characters)
            .try_for_each(|(&it, &bearer)| self.stage.scene.attach(it, bearer, seat, offset))?)
    }

    fn give_model(&mut self, name: &str, joint: Option<JointId>) -> Result<Vec<CharacterId>> {
        let model = model_id(self.stage, self.crowd.sources, name)?;
        let (own, loaded) = &self.crowd.sources.models[name];
        let role = Role::new(name, loaded, Travel::InClips, own, &CrowdDesc::default())?;
        let props = spawn(&mut self.stage.scene, model, self.cast.characters.iter().map(|_| Spawn::at(Vec3::ZERO)))?;
        role.dress(&mut self.stage.scene, &props)?;
        self.attach(&props, joint, role.scale).map(|()| props)
    }

    fn give_cloth(&mut self, name: &str, joint: Option<JointId>) -> Result<()> {
        let (sources, dice, mut weave) = (self.crowd.sources, &mut Dice::of(self.crowd.seed, 9), lit(Vec3::ONE));
        (weave.metallic, weave.roughness) = (0.0, 0.85);
        let desc = find(&sources.desc.cloths, "cloth", name).at(&["cloth"])?;
        self.check_joints_of(desc).at_top(&["cloths", name])?;
        let picture =
            self.item.picture.as_ref().map(|path| sources.library.picture(path)).transpose().at(&["picture"])?;
        let wearer = desc.joint.as_ref().map(|_| self.cast.role.model);
        let model = self.stage.scene.add_cloth(&Cloth::new(desc, weave, picture, wearer).at_top(&["cloths", name])?)?;
        let spawns = self.cast.characters.iter().map(|_| Spawn::at(Vec3::ZERO).tinted(wardrobe::clothes(dice)));
        let cloths = spawn(&mut self.stage.scene, model, spawns)?;
        match wearer {
            Some(_) => {
                Ok(cloths.iter().zip(&self.cast.characters).try_for_each(|(&it, &on)| self.stage.scene.wear(it, on))?)
            }
            None => self.attach(&cloths, joint, 1.0),
        }
    }

    fn give_light(&mut self, name: &str, holders: &[CharacterId], joint: Option<JointId>) -> Result<()> {
        let light = find(&self.crowd.sources.desc.lights, "light", name)?.light();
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
            loaded(find(&sources.desc.emitters, "emitter", name)?, sources.library).at_top(&["emitters", name])?;
        let on = |&holder: &CharacterId| joint.map_or(Anchor::Character(holder), |joint| Anchor::Joint(holder, joint));
        let anchors = match self.item.marker.clone() {
            Some(name) => vec![Anchor::Marker { model: self.cast.model, name, joint, range_m: MARKER_RANGE_M }],
            None => holders.iter().map(on).collect(),
        };
        for anchor in anchors {
            let id = self.stage.scene.add_emitter_on(emitter.clone(), anchor).at_top(&["emitters", name])?;
            self.stage.emitters.entry(name.to_owned()).or_default().push(id);
        }
        Ok(())
    }
}
