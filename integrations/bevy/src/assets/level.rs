//! Levels, from a model file or from Bevy's meshes.

use bevy::asset::{AssetLoader, LoadContext, io::Reader};
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use throng::model::{Binding, Joint, ModelBuilder, Part};
use throng::navigation::{Level, LevelBuilder, WalkerShape};
use throng::{Model, Preparer};

use super::import::{LoadError, import};
use crate::convert::ToThrong;

/// Floors and walls with their navigation mesh, for an [`ActiveLevel`](crate::ActiveLevel). Load one from any model file, or
/// wrap what a [`LevelBuilder`] has made, for gates, areas and terrain.
#[derive(Asset, Clone, Debug, Deref, TypePath)]
pub struct CrowdLevel(pub Level);

/// How a file becomes a [`CrowdLevel`].
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LevelSettings {
    /// Whether Throng draws it. By default it does not, which leaves that to Bevy.
    pub is_drawn: bool,
    /// Who walks in it.
    pub walkers: WalkerShape,
}

impl CrowdLevel {
    /// A level of meshes that Bevy draws, each with its place in the world. It is made on all cores before this returns.
    pub fn from_meshes<'a>(
        meshes: impl IntoIterator<Item = (&'a Mesh, Transform)>,
        walkers: WalkerShape,
    ) -> Result<Self, LoadError> {
        let mut builder = LevelBuilder::new().walkers(walkers);
        for (index, (mesh, transform)) in meshes.into_iter().enumerate() {
            let model = model_of(mesh).map_err(|cause| LoadError::Mesh { index, cause: cause.to_string() })?;
            builder = builder.collider(&model, transform.to_throng());
        }
        Ok(Self(builder.build()?))
    }
}

fn model_of(mesh: &Mesh) -> Result<Model, Box<dyn std::error::Error>> {
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err("it is not a list of triangles".into());
    }
    let positions =
        mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or("its positions are not 3 floats")?;
    let indices = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let positions = positions.iter().map(|&position| position.into()).collect();
    let mut builder = ModelBuilder::new("level");
    let root = builder.add_joint(Joint::new("root", None, throng::Transform::IDENTITY));
    let triangles = builder.add_mesh(throng::model::Mesh::triangles("mesh", positions, indices));
    builder.add_part(Part::new(triangles, Binding::Rigid(root)));
    Ok(builder.build()?)
}

#[derive(TypePath)]
pub(super) struct LevelLoader(pub Preparer);

impl AssetLoader for LevelLoader {
    type Asset = CrowdLevel;
    type Settings = LevelSettings;
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &LevelSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<CrowdLevel, LoadError> {
        let builder = LevelBuilder::new().walkers(settings.walkers).preparer(self.0.clone());
        let add = if settings.is_drawn { LevelBuilder::model } else { LevelBuilder::collider };
        let build = move |model| Ok(CrowdLevel(add(builder, &model, throng::Transform::IDENTITY).build()?));
        import(reader, context, build).await
    }
}
