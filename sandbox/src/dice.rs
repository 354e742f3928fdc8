//! Repeatable chance.

/// The same numbers in 0..1 for the same seed (SplitMix64).
pub struct Dice(pub u64);

impl Dice {
    /// One of a seed's streams.
    pub fn of(seed: u64, stream: u64) -> Self {
        Self(seed.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(stream))
    }

    pub fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn within(&mut self, reach: f32) -> f32 {
        (2.0 * self.roll() - 1.0) * reach
    }

    pub fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        from.get((self.roll() * from.len() as f32) as usize).copied()
    }
}
