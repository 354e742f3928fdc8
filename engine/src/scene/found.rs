//! The answer to a question about who is in some regions.

use super::picking::character_in;
use super::{CharacterId, Scene};

/// Who was in each of some regions.
#[derive(Clone, Debug)]
pub struct Found {
    /// Pairs of a region's index and a slot, in order.
    matches: Vec<[u32; 2]>,
    missed: usize,
    /// Handles from this serial number on came after the frame.
    later: u64,
}

impl Found {
    pub(crate) fn new(mut matches: Vec<[u32; 2]>, missed: usize, later: u64) -> Self {
        matches.sort_unstable();
        Self { matches, missed, later }
    }

    /// Those in the region at this index of the request, given the scene that was asked. Any that have been despawned since are
    /// left out.
    pub fn characters(&self, region: usize, scene: &Scene) -> Vec<CharacterId> {
        let [start, end] =
            [region, region + 1].map(|index| self.matches.partition_point(|it| (it[0] as usize) < index));
        self.matches[start..end]
            .iter()
            .filter_map(|&[_, slot]| character_in(scene, slot as usize, self.later))
            .collect()
    }

    /// How many more there were, in all the regions together, than the request had room for.
    pub fn missed(&self) -> usize {
        self.missed
    }
}
