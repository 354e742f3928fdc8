//! Modular characters: gives one model the parts of another, bound to its own skeleton by the names of the joints.

mod joints;

use joints::JointMap;

use super::{Binding, Data, ImageId, JointId, MaterialId, Mesh, Model, ModelBuilder, ModelError, MorphId, Part, Skin};
use crate::text::{escaped, listed, quoted};

/// Why one model's parts cannot be bound to another's skeleton.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OtherSkeleton {
    /// The parts follow joints that the skeleton lacks.
    #[error(
        "{} has another skeleton than {}, which has no joint named {}; export it with the same armature, or for a prop name the \
         joint that carries it",
        escaped(.parts), escaped(.model), listed(.joints)
    )]
    #[non_exhaustive]
    Joints {
        /// The name of the model that has the skeleton.
        model: String,
        /// The name of the model that has the parts.
        parts: String,
        /// The joints that were not found.
        joints: Vec<String>,
    },
    /// The joints have the same names, but other places or axes.
    #[error(
        "{} has another skeleton than {}: joint {} is at {found:.3} from {}, and not at {expected:.3}; export both with the same \
         armature, units and bone axes",
        escaped(.parts), escaped(.model), quoted(.joint), quoted(.parent)
    )]
    #[non_exhaustive]
    Proportions {
        /// The name of the model that has the skeleton.
        model: String,
        /// The name of the model that has the parts.
        parts: String,
        /// The first joint that is out of place.
        joint: String,
        /// The joint above it.
        parent: String,
        /// Where the parts have it, in that parent's space.
        found: glam::Vec3,
        /// Where the skeleton has it.
        expected: glam::Vec3,
    },
    /// The joint that was named is none of the model's, or what the two make together is not a valid model.
    #[error(transparent)]
    Invalid(#[from] ModelError),
}

/// The index of `item` in `list`, which gains it unless it has an equal one.
fn intern<T: PartialEq + Clone>(list: &mut Vec<T>, known: usize, item: &T) -> usize {
    list[..known].iter().position(|other| other == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}

impl Model {
    /// A copy that also has the parts of `other`: a file of hair, clothes or props that was made for the same skeleton.
    ///
    /// Joints and morphs are matched by name. Joints that hang below matched ones, such as a ponytail's, are added. Equal
    /// materials and images are shared. The clips, lights and authored LODs of `other` are left out, and every id of this model
    /// stays valid.
    pub fn with_parts_from(&self, other: &Self) -> Result<Self, OtherSkeleton> {
        self.with_parts(other, JointMap::by_name(self, other)?)
    }

    /// As [`with_parts_from`](Self::with_parts_from), for a prop that knows nothing of this skeleton. Its origin rides on `joint`,
    /// and it keeps its size whatever that joint's scale is at rest.
    pub fn with_prop(&self, prop: &Self, joint: JointId) -> Result<Self, OtherSkeleton> {
        self.with_parts(prop, JointMap::below(self, prop, joint))
    }

    fn with_parts(&self, other: &Self, mut joints: JointMap) -> Result<Self, OtherSkeleton> {
        let mut builder = ModelBuilder::from(self);
        let materials = add_materials(&mut builder.0, other);
        let morphs = add_morphs(&mut builder.0, other);
        let mut meshes = vec![None; other.meshes().len()];
        let mut skins = vec![None; other.skins().len()];
        for part in other.parts() {
            let own_mesh = &other.meshes()[part.mesh.index()];
            let mesh = *meshes[part.mesh.index()].get_or_insert_with(|| {
                builder
                    .add_mesh(Mesh { material: own_mesh.material.map(|id| materials[id.index()]), ..own_mesh.clone() })
            });
            let binding = match part.binding {
                Binding::Rigid(joint) => Binding::Rigid(joints.place(&mut builder, joint)),
                Binding::Skinned(id) => Binding::Skinned(*skins[id.index()].get_or_insert_with(|| {
                    let Skin { joints: bones, joint_from_bind } = other.skins()[id.index()].clone();
                    let bones = bones.into_iter().map(|bone| joints.place(&mut builder, bone)).collect();
                    builder.add_skin(Skin { joints: bones, joint_from_bind })
                })),
            };
            // A part is known by the name of its node as well as by its mesh's.
            let node = other.node_of(part).filter(|node| other.joints()[node.index()].name != own_mesh.name);
            let source = part
                .source
                .zip(node)
                .map(|(source, node)| super::PartSource { joint: joints.place(&mut builder, node), ..source });
            let morphs = part.morphs.iter().map(|morph| morphs[morph.index()]).collect();
            builder.add_part(Part { mesh, binding, morphs, source });
        }
        other.warnings().iter().for_each(|warning| builder.add_warning(&format!("{}: {warning}", other.name())));
        if !other.authored_lods().is_empty() {
            builder.add_warning(&format!("{}: generated LODs take the place of its authored ones", other.name()));
        }
        builder.set_side_files([self.side_files(), other.side_files()].concat());
        Ok(builder.build()?)
    }
}

/// Returns the new id of each material of `other`.
fn add_materials(data: &mut Data, other: &Model) -> Vec<MaterialId> {
    let (known_images, known_materials) = (data.images.len(), data.materials.len());
    let mut images = Vec::new();
    for (index, image) in other.images().iter().enumerate() {
        let id = *images.push_mut(ImageId::new(intern(
            std::sync::Arc::<Vec<_>>::make_mut(&mut data.images),
            known_images,
            image,
        )));
        data.transcoded.extend(other.0.transcoded.get(&ImageId::new(index)).map(|levels| (id, levels.clone())));
    }
    let add = |material: &super::Material| {
        let mut material = super::Material { masked_region: None, ..material.clone() };
        material.textures_mut().into_iter().flatten().for_each(|texture| texture.image = images[texture.image.index()]);
        MaterialId::new(intern(&mut data.materials, known_materials, &material))
    };
    other.materials().iter().map(add).collect()
}

/// Returns the new id of each morph of `other`. Those of one name become one, so that a clip or a build drives them together.
fn add_morphs(data: &mut Data, other: &Model) -> Vec<MorphId> {
    let first_new = data.morphs.len();
    let add = |morph: &super::Morph| {
        let namesake = data.morphs.iter().position(|known| known.name == morph.name && !morph.name.is_empty());
        MorphId::new(namesake.unwrap_or_else(|| {
            data.morphs.push(morph.clone());
            data.morphs.len() - 1
        }))
    };
    let ids: Vec<_> = other.morphs().iter().map(add).collect();
    for stop in data.morphs[first_new..].iter_mut().flat_map(|morph| &mut morph.stops) {
        stop.corrective = stop.corrective.map(|corrective| ids[corrective.index()]);
    }
    ids
}
