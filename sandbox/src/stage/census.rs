//! Counts the characters in a description's regions. The device counts, so the host's time does not grow with them.

use anyhow::Result;
use throng::glam::Vec3;
use throng::{CharacterId, Found, Pending, Region, Scene};

use super::controller::{Controller, FrameInput};
use super::timeline::Timeline;
use crate::desc::SceneDesc;
use crate::output::{escaped, grouped};

struct Tally {
    name: String,
    region: Region,
    /// A request with room for nobody, and how many fixtures it will find.
    asked: Option<(Pending<Found>, usize)>,
    now: usize,
    most: usize,
}

pub struct Census {
    tallies: Vec<Tally>,
    /// The blocks that show gates and obstacles, which do not count.
    fixtures: Vec<CharacterId>,
}

fn contains(region: Region, point: Vec3) -> bool {
    match region {
        Region::Sphere { center, radius_m } => point.distance(center) <= radius_m,
        Region::Box { center, size_m, rotation } => {
            (rotation.inverse() * (point - center)).abs().cmple(0.5 * size_m).all()
        }
        Region::Cone { apex, direction, half_angle_rad, range_m } => {
            let offset = point - apex;
            offset.length() <= range_m && offset.dot(direction.normalize()) >= half_angle_rad.cos() * offset.length()
        }
        _ => false,
    }
}

impl Census {
    /// `None` without regions that stay where they are.
    pub fn new(timeline: &Timeline, desc: &SceneDesc) -> Result<Option<Self>> {
        let mut tallies = Vec::new();
        for (name, region) in desc.regions.iter().filter(|(_, region)| !region.moves()) {
            tallies.push(Tally { name: name.clone(), region: region.region()?, asked: None, now: 0, most: 0 });
        }
        let fixtures = timeline.barriers.iter().map(|barrier| barrier.block).collect();
        Ok((!tallies.is_empty()).then_some(Self { tallies, fixtures }))
    }

    /// Takes each answer that has come, and then asks again.
    pub fn count(&mut self, scene: &mut Scene) -> Result<()> {
        for tally in &mut self.tallies {
            if let Some((asked, fixtures)) = &tally.asked {
                let Some(answer) = asked.get() else { continue };
                tally.now = answer.map_or(tally.now, |found| found.missed().saturating_sub(*fixtures));
                tally.most = tally.most.max(tally.now);
            }
            let mut fixtures = 0;
            for &block in &self.fixtures {
                fixtures += usize::from(!scene.is_hidden(block)? && contains(tally.region, scene.position(block)?));
            }
            tally.asked = Some((scene.find_within(&[tally.region], 0)?, fixtures));
        }
        Ok(())
    }

    pub fn summary(&self) -> String {
        let line = |Tally { name, now, most, .. }: &Tally| {
            format!("{} in {} (at most {})", grouped(*now), escaped(name), grouped(*most))
        };
        Vec::from_iter(self.tallies.iter().map(line)).join(", ")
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
