//! A character as plain, validated data: one skeleton, the meshes bound to it, and its clips.
//!
//! Every file format imports into a [`Model`], and a [`ModelBuilder`] makes one in code.

mod authored_lods;
mod bind_pose;
mod builder;
mod check;
mod clip;
mod data;
mod dressed;
mod elements;
mod error;
mod foreign_clips;
mod ids;
mod in_betweens;
mod labels;
mod light;
mod lod_groups;
mod material;
mod mesh;
mod modular;
mod morph;
mod origin;
mod parts;
mod rebind;
mod repair;
mod rigging;
mod scale_joints;
mod skeleton;
mod stored;
mod texturing;
mod tokens;
mod track;
mod validated;
mod wardrobe;

pub use builder::ModelBuilder;
pub use clip::Clip;
pub(crate) use data::Bc7Levels;
use data::Data;
pub use error::{Defect, ModelError, UnknownName};
pub use ids::{ClipId, ImageId, JointId, MaterialId, MeshId, MorphId, PartId, SkinId};
pub use light::{Light, LightKind};
pub(crate) use lod_groups::LodMarks;
#[cfg(feature = "fbx")]
pub(crate) use lod_groups::split_lod_name;
pub use material::{AlphaMode, Filter, Image, Material, Sampler, Texture, Wrap};
pub use mesh::{AuthoredLod, Binding, Influence, Mesh, Part, PartSource, Topology};
pub use modular::OtherSkeleton;
#[cfg(feature = "fbx")]
pub(crate) use morph::MorphStop;
pub(crate) use morph::OffsetsByVertex;
pub use morph::{Morph, MorphTarget, VertexOffset};
pub(crate) use rebind::{Rebound, rebind};
pub(crate) use rigging::Rigging;
#[cfg(feature = "fbx")]
pub(crate) use scale_joints::SCALE_JOINT_SUFFIX;
pub use skeleton::{Joint, Skin, Skinning};
pub(crate) use tokens::name_tokens;
pub use track::{Interpolation, Keys, Track};
pub use validated::Model;
pub(crate) use wardrobe::{Build, ChoiceIndex, JointBuild, hash};
pub use wardrobe::{Choice, Slot, Wardrobe};
