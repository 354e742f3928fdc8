//! What of an application's lighting a composed crowd takes on.

use glam::{UVec2, Vec3};
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{HostLight, HostLightingBlock, MAX_HOST_LIGHTS, MAX_HOST_SHADOW_MAPS, NONE};

use super::ambient::Ambient;
use super::fog::DistanceFog;
use super::image::HostImage;
use super::loans::{Loan, Loans};
use super::shadow_view::ShadowView;
use super::view::DepthOrder;
use crate::gpu::Misuse;
use crate::passes::shade::host_lighting::HostLightInputs;
use crate::scene::error::{positive, require};
use crate::{Light, RenderError};

/// An application's shadows, ambient light and fog, for [`Recording::compose_lit`](super::Recording::compose_lit). The default
/// leaves everything to the scene's environment.
///
/// There are at most 64 shadow maps. They lie in at most two images, as layers, faces of cubes or parts of an atlas, and those
/// are made to be sampled. Throng makes its own view of each, so [`HostImage::view`] may be null. An image's first entry gives its
/// layouts, which hold for every layer from the least that is named to the greatest.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct HostLighting<'a> {
    /// The cascades of the environment's sun, from the nearest. A point takes the first that holds it and serves its depth, and
    /// is lit if none does.
    /// With any, Throng draws no shadow maps of its own for this view.
    pub sun_shadows: &'a [(ShadowView, HostImage)],
    /// Up to 16 lights that have shadow maps. They shine as well as the scene's lights, so leave them out of the scene.
    pub lights: &'a [ShadowedLight<'a>],
    /// How the maps count depth. Default reversed.
    pub shadow_order: DepthOrder,
    /// It replaces the environment's ambient colours and sky.
    pub ambient: Option<Ambient>,
    /// It replaces the environment's.
    pub fog: Option<DistanceFog>,
    /// It replaces the environment's, so that each camera can have its own.
    pub exposure: Option<f32>,
}

/// One of an application's lights, with its shadow maps.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShadowedLight<'a> {
    /// In the world.
    pub light: Light,
    /// A spot's one, a point's six, or a directional light's cascades. A point takes the first that holds it.
    pub maps: &'a [(ShadowView, HostImage)],
}

impl<'a> ShadowedLight<'a> {
    /// From its fields.
    pub fn new(light: Light, maps: &'a [(ShadowView, HostImage)]) -> Self {
        Self { light, maps }
    }
}

/// One of the images that hold the shadow maps.
struct ShadowImage {
    /// Its first entry, with the least layer that any names.
    first: HostImage,
    loan: Loan,
}

/// A [`HostLighting`] whose images have been borrowed.
pub(super) struct LentLighting<'a> {
    lighting: &'a HostLighting<'a>,
    shadow_images: Vec<ShadowImage>,
    /// The specular one, and the diffuse one.
    cube_maps: Option<[Loan; 2]>,
}

impl<'a> HostLighting<'a> {
    /// The sun's, and then each light's.
    fn maps(&self) -> impl Iterator<Item = &'a (ShadowView, HostImage)> {
        self.sun_shadows.iter().chain(self.lights.iter().flat_map(|light| light.maps))
    }

    pub(super) fn lend(&'a self, loans: &mut Loans) -> LentLighting<'a> {
        let mut ranges: Vec<(HostImage, u32)> = Vec::new();
        for (_, map) in self.maps() {
            match ranges.iter_mut().find(|(first, _)| first.image == map.image) {
                Some((first, last_layer)) => {
                    first.layer = first.layer.min(map.layer);
                    *last_layer = map.layer.max(*last_layer);
                }
                None => ranges.push((*map, map.layer)),
            }
        }
        if ranges.len() > 2 {
            loans.refuse(Misuse::TooManyShadowImages);
        }
        let borrow = |(first, last_layer)| ShadowImage { first, loan: loans.take_layers(&first, last_layer) };
        let shadow_images = ranges.into_iter().map(borrow).collect();
        let cube_maps = self.ambient.and_then(|ambient| ambient.cube_maps);
        let cube_maps = cube_maps
            .map(|maps| [maps.specular, maps.diffuse.unwrap_or(maps.specular)].map(|cube| loans.take_cube(&cube)));
        LentLighting { lighting: self, shadow_images, cube_maps }
    }

    fn specialization(&self) -> Specialization {
        spec::when(!self.sun_shadows.is_empty() || !self.lights.is_empty(), spec::HOST_SHADOWS)
            | spec::when(self.ambient.is_some(), spec::HOST_AMBIENT)
            | spec::when(self.ambient.is_some_and(|ambient| ambient.cube_maps.is_some()), spec::HOST_CUBE_MAPS)
            | spec::when(self.fog.is_some(), spec::DISTANCE_FOG)
    }
}

impl LentLighting<'_> {
    /// Checks it, and returns what shaders read of it for a camera at `eye`.
    pub fn constants(&self, eye: Vec3) -> Result<HostLightingBlock, RenderError> {
        const _: () = assert!(MAX_HOST_LIGHTS == 16 && MAX_HOST_SHADOW_MAPS == 64, "the messages give these numbers");
        let HostLighting { sun_shadows, lights, shadow_order, ambient, fog, exposure } = *self.lighting;
        let map_count = self.lighting.maps().count();
        require(lights.len() <= MAX_HOST_LIGHTS as usize, "the number of shadowed lights", "at most 16", lights.len())?;
        require(map_count <= MAX_HOST_SHADOW_MAPS as usize, "the number of shadow maps", "at most 64", map_count)?;
        exposure.map(|exposure| positive("exposure", exposure)).transpose()?;

        let mut block = HostLightingBlock {
            is_reversed: (shadow_order == DepthOrder::Reversed).into(),
            light_count: lights.len() as u32,
            sun_map_count: sun_shadows.len() as u32,
            map_count: map_count as u32,
            ..HostLightingBlock::default()
        };
        let mut end_map = block.sun_map_count;
        for (entry, ShadowedLight { light, maps }) in block.lights.iter_mut().zip(lights) {
            light.check()?;
            let first_map = end_map;
            end_map += maps.len() as u32;
            *entry = HostLight { record: light.record(NONE), first_map, end_map, ..HostLight::default() };
        }
        for (entry, (view, map)) in block.maps.iter_mut().zip(self.lighting.maps()) {
            let index = self.shadow_images.iter().position(|image| image.first.image == map.image);
            let index = index.expect("every image has been borrowed");
            let first = &self.shadow_images[index].first;
            first.rect(view.offset, view.size)?;
            *entry = view.to_received(eye)?;
            entry.image = index as u32;
            entry.image_px = UVec2::from(first.size).as_vec2();
            entry.layer = (map.layer - first.layer) as f32;
        }
        ambient.map(|ambient| ambient.write(&mut block)).transpose()?;
        fog.map(|fog| fog.write(&mut block)).transpose()?;
        Ok(block)
    }

    pub fn inputs<'b>(&self, constants: &'b HostLightingBlock, loans: &'b Loans) -> HostLightInputs<'b> {
        HostLightInputs {
            constants,
            specialization: self.lighting.specialization(),
            shadow_images: [0, 1].map(|index| self.shadow_images.get(index).map(|image| loans.get(image.loan))),
            cube_maps: [0, 1].map(|index| self.cube_maps.map(|cubes| loans.get(cubes[index]))),
            exposure: self.lighting.exposure,
        }
    }
}
