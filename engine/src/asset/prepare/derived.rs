//! What takes time to make from a model, and so is stored: in a prepared file after the model, and alone in the cache. Packing it
//! for the shaders is quick, and is done at each load, so their layouts can change without the format.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use throng_shaders::layout::ClipInfo;

use super::clips;
use super::error::{PrepareError, check_count};
use super::keys;
use super::mip_chain::MipChain;
use super::textures::MipChains;
use crate::Progress;
use crate::asset::lod::{Encoding, Geometry};
use crate::model::{ImageId, Model};

/// A change to its fields, or to any type within them, is a new version of the format.
#[derive(Deserialize, Serialize)]
pub(super) struct Derived {
    pub geometry: Geometry,
    /// For the rest pose, and then for each clip.
    clips: Vec<StoredClip>,
    pub mip_chains: MipChains,
}

/// What a [`ClipInfo`] has beyond the clip's duration.
#[derive(Deserialize, Serialize)]
struct StoredClip {
    center: glam::Vec3,
    radius: f32,
    box_center: glam::Vec3,
    box_half: glam::Vec3,
    travel: f32,
}

/// Whether the shaders can index all that the model has.
fn check_model(model: &Model) -> Result<(), PrepareError> {
    let tracks = (model.clips().len() + 1).saturating_mul(keys::tracks_per_clip(model));
    check_count(model, "pairs of a clip and a joint's position, rotation or scale", tracks, 1 << 23)?;
    check_count(model, "morphs", model.morphs().len(), 1 << 16)
}

fn check_palette(model: &Model, geometry: &Geometry) -> Result<(), PrepareError> {
    check_count(model, "pairs of a joint and an inverse bind matrix", geometry.palette.len(), 1 << 16)
}

pub(super) fn sampled_images(geometry: &Geometry) -> BTreeSet<(ImageId, Encoding)> {
    let textures = geometry.pipeline_keys.iter().flat_map(|key| key.textures());
    textures.filter_map(|(texture, encoding)| Some((texture?.image, encoding))).collect()
}

pub(super) fn mip_chains(
    model: &Model,
    images: BTreeSet<(ImageId, Encoding)>,
    compresses_textures: bool,
    progress: &Progress,
) -> Result<MipChains, PrepareError> {
    let (count, done) = (images.len(), std::sync::atomic::AtomicUsize::new(1));
    let mip_chain = |key @ (id, encoding): (ImageId, Encoding)| {
        let image = &model.images()[id.index()];
        let chain = MipChain::new(image, encoding, model.transcoded(id), compresses_textures, progress)?;
        progress.report(done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f32 / count as f32)?;
        Ok((key, chain))
    };
    images.into_par_iter().map(mip_chain).collect()
}

impl Derived {
    pub fn new(model: &Model, compresses_textures: bool, progress: &Progress) -> Result<Self, PrepareError> {
        check_model(model)?;
        // A million texels take about as long to compress as the LODs of a character take to make.
        let texels: usize =
            model.images().iter().filter(|_| compresses_textures).map(|image| image.rgba.len() / 4).sum();
        let lod_share = 0.95 / (1.0 + texels as f32 / 4e6);
        let geometry = Geometry::new(model, &progress.stage(0.0, lod_share))?;
        check_palette(model, &geometry)?;
        let mip_chains =
            mip_chains(model, sampled_images(&geometry), compresses_textures, &progress.stage(lod_share, 1.0))?;
        Self::of(model, geometry, mip_chains, &progress.stage(1.0, 1.0))
    }

    /// Adds the bounds of the clips to what has been made already.
    pub fn of(
        model: &Model,
        geometry: Geometry,
        mip_chains: MipChains,
        progress: &Progress,
    ) -> Result<Self, PrepareError> {
        let store = |ClipInfo { center, radius, box_center, box_half, travel, .. }| StoredClip {
            center,
            radius,
            box_center,
            box_half,
            travel,
        };
        let clips = clips::describe(model, &geometry, progress)?.into_iter().map(store).collect();
        Ok(Self { geometry, clips, mip_chains })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("every list has a length")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and checks that it can be `model`'s.
    pub fn from_bytes(bytes: &[u8], model: &Model) -> Result<Self, PrepareError> {
        let damaged = |what| PrepareError::Damaged { model: model.name().to_owned(), what };
        check_model(model)?;
        let derived: Self = postcard::from_bytes(bytes).map_err(|_| damaged("its encoding"))?;
        check_palette(model, &derived.geometry)?;
        derived.geometry.check(model).map_err(damaged)?;
        if derived.clips.len() != model.clips().len() + 1 {
            return Err(damaged("the number of clips"));
        }
        let suits =
            |(&(id, encoding), chain): (&(ImageId, _), &MipChain)| chain.suits(&model.images()[id.index()], encoding);
        if !derived.mip_chains.keys().eq(&sampled_images(&derived.geometry)) || !derived.mip_chains.iter().all(suits) {
            return Err(damaged("a texture's mip levels"));
        }
        Ok(derived)
    }

    /// The bounds and the speed of the rest pose, and then of each clip.
    pub fn clip_infos(&self, model: &Model) -> Vec<ClipInfo> {
        let durations_s = std::iter::once(0.0).chain(model.clips().iter().map(|clip| clip.duration_s()));
        let info = |(&StoredClip { center, radius, box_center, box_half, travel }, duration_s)| ClipInfo {
            center,
            radius,
            box_center,
            duration_s,
            box_half,
            travel,
        };
        self.clips.iter().zip(durations_s).map(info).collect()
    }
}
