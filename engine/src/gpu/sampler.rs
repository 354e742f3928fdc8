//! Samplers.

use ash::vk::{self, Filter, SamplerAddressMode as Wrap, SamplerMipmapMode as Mipmap};

use super::device::Retired;
use super::error::VulkanResultExt;
use super::identity::Identity;
use super::{Device, GpuError};

/// All that a sampler is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    pub magnify: Filter,
    pub minify: Filter,
    /// How mipmaps are filtered. `None` reads only the first mip level.
    pub mipmap: Option<Mipmap>,
    pub wrap: [Wrap; 2],
    /// Whether it is a comparison sampler, for reversed depth.
    pub compares: bool,
    /// The most samples along a slanted surface, as far as the device goes.
    pub anisotropy: u32,
}

impl Sampling {
    /// For reading a pass's output.
    pub const EXACT: Self = Self {
        magnify: Filter::NEAREST,
        minify: Filter::NEAREST,
        mipmap: None,
        wrap: [Wrap::CLAMP_TO_EDGE; 2],
        compares: false,
        anisotropy: 1,
    };
    pub const BILINEAR: Self = Self { magnify: Filter::LINEAR, minify: Filter::LINEAR, ..Self::EXACT };
    pub const TRILINEAR: Self = Self { mipmap: Some(Mipmap::LINEAR), ..Self::BILINEAR };
    pub const SHADOW: Self = Self { compares: true, ..Self::BILINEAR };
}

pub(crate) struct Sampler {
    pub(super) raw: vk::Sampler,
    pub(super) identity: Identity,
    device: Device,
}

impl Sampler {
    pub fn new(device: &Device, sampling: Sampling) -> Result<Self, GpuError> {
        let Sampling { magnify, minify, mipmap, wrap: [u, v], compares, anisotropy } = sampling;
        let name = format!("{sampling:?}");
        let anisotropy = (anisotropy as f32).min(device.max_anisotropy());
        // Without mipmaps, a quarter of a level still tells minifying from magnifying.
        let max_lod = match mipmap {
            Some(_) => vk::LOD_CLAMP_NONE,
            None if magnify == minify => 0.0,
            None => 0.25,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(magnify)
            .min_filter(minify)
            .mipmap_mode(mipmap.unwrap_or(Mipmap::NEAREST))
            .max_lod(max_lod)
            .address_mode_u(u)
            .address_mode_v(v)
            .compare_enable(compares)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .anisotropy_enable(anisotropy > 1.0)
            .max_anisotropy(anisotropy);
        // SAFETY: anisotropy is the only optional feature here, and is within what the device was made with.
        let raw = unsafe { device.raw().create_sampler(&info, None) }.of(&name)?;
        Ok(Self { raw: device.named(raw, &name), identity: Identity::new(), device: device.clone() })
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        self.device.retire(Retired::Sampler(self.raw));
    }
}
