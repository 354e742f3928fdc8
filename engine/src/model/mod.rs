//! A character as plain, validated data: one skeleton, the meshes bound to it, and its clips.
//!
//! Every file format imports into a [`Model`], and a [`ModelBuilder`] makes one in code.

mod bind_pose;
mod builder;
mod check;
mod clip;
mod data;
mod elements;
mod error;
mod foreign_clips;
mod ids;
mod labels;
mod light;
mod material;
mod mesh;
mod origin;
mod parts;
mod rebind;
mod repair;
mod rigging;
mod skeleton;
mod tokens;
mod track;
mod validated;

pub use builder::ModelBuilder;
pub use clip::Clip;
use data::Data;
pub use error::{Defect, ModelError, UnknownName};
pub use ids::{ClipId, ImageId, JointId, MaterialId, MeshId, MorphId, PartId, SkinId};
pub use light::{Light, LightKind};
pub use material::{AlphaMode, Filter, Image, Material, Sampler, Texture, Wrap};
pub use mesh::{Binding, Influence, Mesh, Morph, MorphTarget, Part, PartSource, Topology};
pub(crate) use rebind::{Rebound, rebind};
pub(crate) use rigging::Rigging;
pub use skeleton::{Joint, Skin, Skinning};
pub(crate) use tokens::name_tokens;
pub use track::{Interpolation, Keys, Track};
pub use validated::Model;
