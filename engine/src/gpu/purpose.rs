//! What device memory is used for.

/// Bytes of device memory in use, by purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// The characters' fields, graphs, steering and instance lists. This and `poses` are what
    /// [`memory_budget_mib`](crate::Settings::memory_budget_mib) limits.
    pub characters: u64,
    /// Palettes and skinned vertices.
    pub poses: u64,
    /// Vertices, clips and textures.
    pub models: u64,
    /// Particles, bodies and cloth.
    pub physics: u64,
    /// The G-buffer, shadow maps, lights, sky, terrain, effects and the previous frame's copies for motion vectors.
    pub picture: u64,
    /// Staging and read-back buffers, for data on its way from or to the host.
    pub transfer: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Characters,
    Poses,
    Models,
    Physics,
    Picture,
    Transfer,
}

impl MemoryUse {
    /// All but `transfer`, which is in the host's memory. This is what the [budget](crate::Settings::device_memory_mib) covers.
    pub fn on_device(&self) -> u64 {
        self.characters + self.poses + self.models + self.physics + self.picture
    }

    pub(super) fn of(&mut self, purpose: Purpose) -> &mut u64 {
        match purpose {
            Purpose::Characters => &mut self.characters,
            Purpose::Poses => &mut self.poses,
            Purpose::Models => &mut self.models,
            Purpose::Physics => &mut self.physics,
            Purpose::Picture => &mut self.picture,
            Purpose::Transfer => &mut self.transfer,
        }
    }
}
