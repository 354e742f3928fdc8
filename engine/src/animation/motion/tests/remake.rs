//! A model as another exporter might have saved it.

use glam::Quat;

use crate::Transform;
use crate::animation::Locals;
use crate::model::{Binding, Clip, ClipId, Joint, JointId, Model, ModelBuilder, Part, Skin, Track};

/// A model's pieces, open to changes. Its meshes and morphs stay as they are.
pub struct Remake {
    original: Model,
    pub name: String,
    pub joints: Vec<Joint>,
    pub skins: Vec<Skin>,
    pub parts: Vec<Part>,
    pub clips: Vec<Clip>,
}

impl Remake {
    pub fn of(model: &Model) -> Self {
        Self {
            original: model.clone(),
            name: model.name().to_owned(),
            joints: model.joints().to_vec(),
            skins: model.skins().to_vec(),
            parts: model.parts().to_vec(),
            clips: model.clips().iter().map(|clip| Clip::new(&clip.name, clip.tracks.clone())).collect(),
        }
    }

    pub fn build(self) -> Model {
        let mut builder = ModelBuilder::new(self.name);
        self.joints.into_iter().for_each(|joint| _ = builder.add_joint(joint));
        self.skins.into_iter().for_each(|skin| _ = builder.add_skin(skin));
        self.parts.into_iter().for_each(|part| builder.add_part(part));
        self.clips.into_iter().for_each(|clip| _ = builder.add_clip(clip));
        self.original.morphs().iter().for_each(|morph| _ = builder.add_morph(morph.clone()));
        for mesh in self.original.meshes() {
            builder.add_mesh(crate::model::Mesh { material: None, ..mesh.clone() });
        }
        builder.build().unwrap()
    }

    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        self.joints.iter_mut().for_each(|joint| joint.name = rename(&joint.name));
        self
    }

    pub fn without_clips(self) -> Self {
        Self { clips: Vec::new(), ..self }
    }

    /// Only a skeleton and its clips.
    pub fn bare(self) -> Self {
        Self { skins: Vec::new(), parts: Vec::new(), ..self }
    }

    /// With its nodes as they are at a moment of one of the original's clips.
    pub fn saved_at(mut self, clip: ClipId, time_s: f32) -> Self {
        let locals = Locals::sample(&self.original, Some(clip), time_s).joints;
        self.joints.iter_mut().zip(locals).for_each(|(joint, local)| joint.rest = local);
        self
    }

    /// With one more node above all, which has a turn that the old roots undo.
    pub fn under(mut self, turn: Quat) -> Self {
        let (undo, is_root) = (turn.conjugate(), Vec::from_iter(self.joints.iter().map(|it| it.parent.is_none())));
        for track in self.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
            match track {
                Track::Position(joint, keys) if is_root[joint.index()] => *keys = keys.mapped(|at| undo * at, |at| at),
                Track::Rotation(joint, keys) if is_root[joint.index()] => *keys = keys.mapped(|by| undo * by, |by| by),
                _ => {}
            }
        }
        self = self.after(vec![Joint::new("Holder", None, Transform::IDENTITY.with_rotation(turn))]);
        for root in self.joints[1..].iter_mut().filter(|joint| joint.parent.is_none()) {
            root.parent = Some(JointId::new(0));
            root.rest =
                Transform { position: undo * root.rest.position, rotation: undo * root.rest.rotation, ..root.rest };
        }
        self
    }

    pub fn under_a_root(self) -> Self {
        self.under(Quat::IDENTITY)
    }

    /// With a second armature before its own, which has the same names, no mesh and no track.
    pub fn after_an_idle_twin(self) -> Self {
        let twin = self.joints.clone();
        self.after(twin)
    }

    /// With a second armature before its own, which has the same names and copies of its skins and parts.
    pub fn after_a_dressed_twin(self) -> Self {
        let (mut skins, mut parts) = (self.skins.clone(), self.parts.clone());
        for part in &mut parts {
            if let Binding::Skinned(skin) = &mut part.binding {
                *skin = crate::model::SkinId::new(skin.index() + skins.len());
            }
        }
        let mut both = self.after_an_idle_twin();
        both.skins.append(&mut skins);
        both.parts.append(&mut parts);
        both
    }

    fn after(mut self, first: Vec<Joint>) -> Self {
        let shift = |joint: &mut JointId| *joint = JointId::new(joint.index() + first.len());
        self.joints.iter_mut().flat_map(|joint| &mut joint.parent).for_each(shift);
        self.skins.iter_mut().flat_map(|skin| &mut skin.joints).for_each(shift);
        for part in &mut self.parts {
            if let Binding::Rigid(joint) = &mut part.binding {
                shift(joint);
            }
        }
        for track in self.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
            if let Track::Position(joint, _) | Track::Rotation(joint, _) | Track::Scale(joint, _) = track {
                shift(joint);
            }
        }
        self.joints.splice(..0, first);
        self
    }
}
