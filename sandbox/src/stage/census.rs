//! Counts the characters in a description's regions.

use anyhow::Result;
use throng::{Found, Pending, Region, Scene};

use super::controller::{Controller, FrameInput};
use super::timeline::Timeline;
use crate::desc::SceneDesc;
use crate::output::{escaped, grouped};

pub struct Census {
    names: Vec<String>,
    regions: Vec<Region>,
    asked: Option<Pending<Found>>,
    /// For each region, the latest count and the highest.
    counts: Vec<[usize; 2]>,
    /// The blocks that show gates and obstacles, which do not count.
    fixtures: Vec<throng::CharacterId>,
}

impl Census {
    /// `None` without regions.
    pub fn new(timeline: &Timeline, desc: &SceneDesc) -> Result<Option<Self>> {
        let regions = desc.regions.values().map(|region| region.region()).collect::<Result<Vec<_>>>()?;
        let (names, counts) = (desc.regions.keys().cloned().collect(), vec![[0; 2]; regions.len()]);
        let fixtures = timeline.barriers.iter().map(|barrier| barrier.block).collect();
        Ok((!regions.is_empty()).then_some(Self { names, regions, asked: None, counts, fixtures }))
    }

    /// Takes the answer if it has come, and then asks again.
    pub fn count(&mut self, scene: &mut Scene) -> Result<()> {
        if let Some(asked) = &self.asked {
            let Some(answer) = asked.get() else { return Ok(()) };
            for (found, (region, [now, most])) in answer.into_iter().cycle().zip(self.counts.iter_mut().enumerate()) {
                *now = found.characters(region, scene).iter().filter(|it| !self.fixtures.contains(it)).count();
                *most = (*most).max(*now);
            }
        }
        let room = (self.regions.len() * scene.character_count()).min(8_000_000);
        self.asked = Some(scene.find_within(&self.regions, room)?);
        Ok(())
    }

    pub fn summary(&self) -> String {
        let line = |(name, [now, most]): (&String, &[usize; 2])| {
            format!("{} in {} (at most {})", grouped(now), escaped(name), grouped(most))
        };
        Vec::from_iter(self.names.iter().zip(&self.counts).map(line)).join(", ")
    }
}

impl Controller for Census {
    fn update(&mut self, scene: &mut Scene, _: FrameInput) -> Result<()> {
        self.count(scene)
    }

    fn status(&self) -> Option<String> {
        Some(self.summary())
    }
}
