//! Repeatable chance.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// The same numbers in 0..1 for the same seed.
pub struct Dice(SplitMix64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    /// One of a seed's streams.
    pub fn of(seed: u64, stream: u64) -> Self {
        Self::new(seed.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(stream))
    }

    pub fn roll(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn within(&mut self, reach: f32) -> f32 {
        (2.0 * self.roll() - 1.0) * reach
    }

    pub fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        from.get((self.roll() * from.len() as f32) as usize).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A scene file's seed must give the same crowd in every version. The numbers are SplitMix64's for the seed 0.
    #[test]
    fn a_seed_gives_a_fixed_sequence() {
        let mut dice = Dice::new(0);
        for top_bits in [0xe2_20a8, 0x6e_789e, 0x06_c45d] {
            assert_eq!(dice.roll() * (1 << 24) as f32, top_bits as f32);
        }
    }
}
