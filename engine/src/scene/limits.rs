//! How much a scene may hold, so that a call which would not fit the device is refused when it is made.

use throng_shaders::layout::CharacterTransform;

/// What fits the renderer that made the scene or last drew it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SceneLimits {
    /// The most characters that the device's largest buffer can hold.
    pub characters: usize,
    /// The size of the device's largest storage buffer.
    pub buffer_bytes: u64,
    /// The share of the memory budget that characters and actors may take together.
    pub crowd_bytes: usize,
    /// What each character takes of that share.
    pub character_bytes: usize,
}

impl SceneLimits {
    /// What fits a renderer on a device of 1 GiB with the least limits. A test holds this to what a renderer computes.
    pub(super) const PORTABLE: Self = {
        // The least `maxStorageBufferRange` that Vulkan allows.
        let buffer_bytes = 1 << 27;
        Self {
            characters: buffer_bytes / size_of::<CharacterTransform>(),
            buffer_bytes: buffer_bytes as u64,
            crowd_bytes: 392 << 20,
            // More than a renderer takes, so that a character's records can grow without a change here.
            character_bytes: 256,
        }
    };

    /// The number of characters that fit beside so many bytes of actors.
    pub fn beside(self, actor_bytes: usize) -> usize {
        self.characters.min(self.crowd_bytes.saturating_sub(actor_bytes) / self.character_bytes)
    }

    /// The number of `T`s that the largest buffer holds.
    pub(super) fn per_buffer<T>(self) -> usize {
        self.buffer_bytes as usize / size_of::<T>()
    }

    /// Room for so many characters, with buffers of 1 MiB.
    #[cfg(test)]
    pub fn of(characters: usize) -> Self {
        Self { characters, buffer_bytes: 1 << 20, crowd_bytes: 1 << 20, character_bytes: 1 }
    }
}
