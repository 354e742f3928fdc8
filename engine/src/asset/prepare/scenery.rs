//! Prepares a level's model as scenery: chunks with LODs of their own, which share one set of textures.

use glam::Affine3A;
use rayon::prelude::*;

use super::cache::Key;
use super::chunks::{self, Chunk};
use super::derived::{Derived, mip_chains, sampled_images};
use super::textures::MipChains;
use super::{PrepareError, PreparedModel, Preparer};
use crate::asset::lod::Geometry;
use crate::model::Model;
use crate::{Progress, Transform};

/// A piece of a level's scenery, and where it stands.
#[derive(Clone)]
pub(crate) struct SceneryChunk {
    pub model: PreparedModel,
    pub transform: Transform,
}

impl Preparer {
    pub(crate) fn prepare_scenery(
        &self,
        model: &Model,
        world_from_model: Affine3A,
        progress: &Progress,
    ) -> Result<Vec<SceneryChunk>, PrepareError> {
        let chunks = chunks::of(model, world_from_model);
        let all: Vec<Derived> = self.cached(
            || Key::new(model, self.compresses_textures).and(bytemuck::cast_slice(&world_from_model.to_cols_array())),
            |bytes| postcard::from_bytes(bytes).ok().filter(|all: &Vec<_>| all.len() == chunks.len()),
            |all| postcard::to_stdvec(all).expect("every list has a length"),
            || self.derive_scenery(model, &chunks, progress),
        )?;
        let mut both = chunks.iter().zip(all);
        let pack = |(chunk, derived): (&Chunk, Derived), lender| SceneryChunk {
            model: PreparedModel::pack(&chunk.model, derived, lender),
            transform: chunk.transform,
        };
        let Some(first) = both.next().map(|first| pack(first, None)) else { return Ok(Vec::new()) };
        let others: Vec<_> =
            Vec::from_iter(both).into_par_iter().map(|it| pack(it, Some(first.model.0.clone()))).collect();
        Ok([vec![first], others].concat())
    }

    /// The first chunk gets the mip chains of them all.
    fn derive_scenery(
        &self,
        model: &Model,
        chunks: &[Chunk],
        progress: &Progress,
    ) -> Result<Vec<Derived>, PrepareError> {
        let silent = progress.stage(0.0, 0.0);
        let derive = |Chunk { model, cuts, .. }: &Chunk| {
            Derived::of(model, Geometry::of_scenery(model, cuts, &silent)?, MipChains::new(), &silent)
        };
        let mut all: Vec<_> = chunks.par_iter().map(derive).collect::<Result<_, _>>()?;
        let images = all.iter().flat_map(|derived| sampled_images(&derived.geometry)).collect();
        if let Some(first) = all.first_mut() {
            first.mip_chains = mip_chains(model, images, self.compresses_textures, &progress.stage(0.5, 1.0))?;
        }
        Ok(all)
    }
}
