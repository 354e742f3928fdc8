//! Random numbers that repeat for a seed.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// It gives the same numbers for the same seed, on every platform.
pub struct Rng(SplitMix64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    /// One of many independent sequences for a seed.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self::new(seed.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(stream))
    }

    pub fn whole(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Uniform in 0..1.
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// Uniform from `-reach` to `reach`.
    pub fn within(&mut self, reach: f32) -> f32 {
        (2.0 * self.unit() - 1.0) * reach
    }

    /// One of the items, or `None` if there are none.
    pub fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        from.get((self.unit() * from.len() as f32) as usize).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A scene file's seed must give the same crowd in every version. The numbers are SplitMix64's for the seed 0.
    #[test]
    fn a_seed_gives_a_fixed_sequence() {
        let mut rng = Rng::new(0);
        for top_bits in [0xe2_20a8, 0x6e_789e, 0x06_c45d] {
            assert_eq!(rng.unit() * (1 << 24) as f32, top_bits as f32);
        }
    }
}
