//! Makes a device behave like a lesser or less forgiving one, so that tests reach what their own device hides.

use std::str::FromStr;

/// What a device pretends to be. The default is to pretend nothing. Parse one from words with commas between them:
///
/// | Word | The device |
/// |---|---|
/// | `no-optional-features` | Has no 64-bit atomics, descriptor indexing, anisotropic filtering, BC textures or timestamps |
/// | `minimum-limits` | Has Vulkan's least binding range and image size, its coarsest alignments, and 30 storage buffers a stage |
/// | `binding-range=KIB` | Binds no more of a storage buffer than this at once |
/// | `sub-pixel-bits=N` | Says that its rasteriser has this precision |
/// | `discrete=MIB` | Has this much memory of its own, and a host-visible heap of 256 MiB beside it. Even a software driver then keeps textures compressed |
/// | `non-coherent` | Has cached host memory only of the kind that must be invalidated |
/// | `junk` | Gives out memory that is full of NaNs and huge indices, wherever the host can reach it |
/// | `unsteady-window` | Gives every result that acquiring and presenting can have, in turn |
/// | `lost-after=N` | Is lost after so many frames. [Reopening](crate::Gpu::reopen) it ends that |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pretence {
    pub(crate) no_optional_features: bool,
    pub(super) minimum_limits: bool,
    pub(super) binding_range_kib: Option<u32>,
    pub(crate) sub_pixel_bits: Option<u32>,
    pub(super) discrete_mib: Option<u32>,
    pub(super) non_coherent: bool,
    pub(super) junk: bool,
    pub(super) unsteady_window: bool,
    pub(super) lost_after: Option<u32>,
}

/// A word that is no [`Pretence`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not one of no-optional-features, minimum-limits, binding-range=KIB (from 64), sub-pixel-bits=N (4 to 16), \
     discrete=MIB (from 64), non-coherent, junk, unsteady-window and lost-after=N"
)]
pub struct UnknownPretence(String);

impl FromStr for Pretence {
    type Err = UnknownPretence;

    fn from_str(text: &str) -> Result<Self, UnknownPretence> {
        let mut pretence = Self::default();
        for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            match (name.trim().to_lowercase().as_str(), value.map(|value| value.trim().parse::<u32>())) {
                ("no-optional-features", None) => pretence.no_optional_features = true,
                ("minimum-limits", None) => pretence.minimum_limits = true,
                ("binding-range", Some(Ok(kib @ 64..))) => pretence.binding_range_kib = Some(kib),
                ("sub-pixel-bits", Some(Ok(bits @ 4..=16))) => pretence.sub_pixel_bits = Some(bits),
                ("discrete", Some(Ok(mib @ 64..))) => pretence.discrete_mib = Some(mib),
                ("non-coherent", None) => pretence.non_coherent = true,
                ("junk", None) => pretence.junk = true,
                ("unsteady-window", None) => pretence.unsteady_window = true,
                ("lost-after", Some(Ok(frames))) => pretence.lost_after = Some(frames),
                _ => return Err(UnknownPretence(word.to_owned())),
            }
        }
        Ok(pretence)
    }
}

impl Pretence {
    /// Tightens a device's limits.
    pub(super) fn tighten(&self, limits: &mut ash::vk::PhysicalDeviceLimits) {
        if self.minimum_limits {
            limits.max_storage_buffer_range = 1 << 27;
            limits.max_image_dimension2_d = 4096;
            limits.min_storage_buffer_offset_alignment = 256;
            limits.non_coherent_atom_size = 256;
            limits.max_per_stage_descriptor_storage_buffers = limits.max_per_stage_descriptor_storage_buffers.min(30);
        }
        if let Some(kib) = self.binding_range_kib {
            limits.max_storage_buffer_range = limits.max_storage_buffer_range.min(kib.saturating_mul(1024));
        }
        limits.sub_pixel_precision_bits = self.sub_pixel_bits.unwrap_or(limits.sub_pixel_precision_bits);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_read_in_any_case_and_spacing_and_a_wrong_one_is_named() {
        let expected = Pretence { junk: true, discrete_mib: Some(1024), ..Pretence::default() };
        assert_eq!(" Junk, discrete = 1024,".parse(), Ok(expected));
        assert_eq!("".parse(), Ok(Pretence::default()));
        for wrong in ["junk=1", "discrete", "discrete=lots", "sub-pixel-bits=3", "fast"] {
            assert_eq!(format!("junk,{wrong}").parse::<Pretence>(), Err(UnknownPretence(wrong.to_owned())));
        }
    }
}
