//! Builds, edits and reads scenes through the public interface, without a device.

mod errors;
mod getters;
mod handles;
mod ids;

use throng::glam::{Affine3A, Vec3};
use throng::graph::{Graph, GraphDesc, Layer, Parameter, State};
use throng::ik::{Goal, Ik};
use throng::model::{
    Binding, Clip, Influence, Interpolation, Joint, JointId, Keys, Material, Mesh, ModelBuilder, Morph, MorphTarget,
    Part, Skin, Track,
};
use throng::{CharacterId, Model, ModelId, PreparedModel, Scene, Spawn, Transform};

const HAND: JointId = JointId::new(2);

/// An arm of three joints along +Y, with two parts in two materials, a morph, and a clip of 2 s that slides it 4 m along +X.
fn arm() -> Model {
    let mut builder = ModelBuilder::new("arm");
    let mut binds = Vec::new();
    let mut parent = None;
    for (height, name) in ["shoulder", "elbow", "hand"].into_iter().enumerate() {
        let rest = if parent.is_some() { Transform::at(Vec3::Y) } else { Transform::IDENTITY };
        let joint = builder.add_joint(Joint::new(name, parent, rest));
        binds.push((joint, Affine3A::from_translation(Vec3::NEG_Y * height as f32)));
        parent = Some(joint);
    }
    let skin = builder.add_skin(Skin::new(binds));
    let bulge = builder.add_morph(Morph::new("bulge", 0.0));
    for side in [Vec3::X, Vec3::Z] {
        let mut mesh = Mesh::triangles("sleeve", vec![Vec3::ZERO, Vec3::Y + side, Vec3::Y * 2.0], vec![0, 1, 2]);
        mesh.influences = (0..3).map(|joint| Influence { joint, weight: 1.0 }).collect();
        mesh.material = Some(builder.add_material(Material::default()));
        let mut target = MorphTarget::default();
        target.positions = vec![Vec3::ZERO, side, Vec3::ZERO];
        mesh.morph_targets.push(target);
        let mut part = Part::new(builder.add_mesh(mesh), Binding::Skinned(skin));
        part.morphs.push(bulge);
        builder.add_part(part);
    }
    let keys = Keys::new(Interpolation::Linear, vec![0.0, 2.0], vec![Vec3::ZERO, Vec3::X * 4.0]);
    builder.add_clip(Clip::new("slide", vec![Track::Position(JointId::new(0), keys)]));
    builder.build().unwrap()
}

/// A scene with two characters of [`arm`]. Tests change `hero`, and check that `other` stays as it was.
struct Stage {
    scene: Scene,
    prepared: PreparedModel,
    model: ModelId,
    hero: CharacterId,
    other: CharacterId,
}

impl Stage {
    fn new() -> Self {
        let mut scene = Scene::new();
        let prepared = PreparedModel::new(&arm()).unwrap();
        let model = scene.add_model(&prepared).unwrap();
        let other = scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let hero = scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        Self { scene, prepared, model, hero, other }
    }

    /// A new graph with the float "lean", which starts at 0.25, the bool "armed" and the trigger "wave".
    fn graph(&self) -> Graph {
        let desc = GraphDesc::new()
            .parameter(Parameter::float("lean", 0.25))
            .parameter(Parameter::bool("armed", false))
            .parameter(Parameter::trigger("wave"))
            .layer(Layer::new("body").state(State::clip("slide", "slide")));
        Graph::new(self.prepared.model(), &desc).unwrap()
    }

    /// A new set with the goals "reach" and "point".
    fn ik(&self) -> Ik {
        let goals =
            [("reach", Goal::two_bone(["shoulder", "elbow", "hand"])), ("point", Goal::look_at("hand", Vec3::Y, 1.0))];
        Ik::new(self.prepared.model(), goals).unwrap()
    }
}
