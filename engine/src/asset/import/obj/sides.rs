//! Whether a face's back can be seen. OBJ does not say, so the shape decides.

use glam::Vec3;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::parse::Obj;
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::Topology;

/// Whether the faces run along every edge as often one way as the other. Corners at one place count as one.
///
/// Each half-edge adds its hash to a sum and takes away its opposite's, so no list of edges is needed. An open surface
/// leaves a sum of 0 once in 2^64.
pub(super) fn is_closed(context: &Context, obj: &Obj) -> Result<bool> {
    let hash = |from: u64, to: u64| mixed(from.wrapping_add(mixed(to)));
    let mut sum = 0u64;
    for batch in obj.batches.iter().filter(|batch| batch.topology == Topology::Triangles) {
        context.checkpoint()?;
        let mut corners = &batch.corners[..];
        for element in &batch.elements {
            let face = corners.split_off(..element.corners).unwrap_or_default();
            let keys = face.iter().map(|corner| position_key(obj.positions[corner.position as usize]));
            let mut from = keys.clone().next_back().unwrap_or_default();
            for to in keys {
                sum = sum.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from));
                from = to;
            }
        }
    }
    Ok(sum == 0)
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
