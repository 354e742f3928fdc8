//! Whether a face's back can be seen. Neither OBJ nor FBX says, so the shape decides.

use glam::Vec3;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// Tells whether faces run along every edge as often one way as the other. Corners at one place count as one.
///
/// Each half-edge adds its hash to a sum and takes away its opposite's, so no list of edges is needed. An open surface
/// leaves a sum of 0 once in 2^64.
#[derive(Default)]
pub(super) struct EdgeBalance(u64);

impl EdgeBalance {
    pub fn add_face(&mut self, corners: impl DoubleEndedIterator<Item = Vec3> + Clone) {
        let hash = |from: u64, to: u64| mixed(from.wrapping_add(mixed(to)));
        let keys = corners.map(position_key);
        let mut from = keys.clone().next_back().unwrap_or_default();
        for to in keys {
            self.0 = self.0.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from));
            from = to;
        }
    }

    pub fn is_closed(&self) -> bool {
        self.0 == 0
    }
}

fn position_key(position: Vec3) -> u64 {
    // Adding zero makes -0 into 0.
    let [x, y, z] = (position + 0.0).to_array().map(|value| u64::from(value.to_bits()));
    mixed(mixed((x << 32) | y) ^ z)
}

/// Scrambles all the bits of `value`, with one step of SplitMix64.
fn mixed(value: u64) -> u64 {
    SplitMix64::seed_from_u64(value).next_u64()
}
