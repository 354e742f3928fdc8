//! Reads where many characters are, a bounded number in each frame.

use anyhow::Result;
use throng::glam::Vec3;
use throng::navigation::Walking;
use throng::{CharacterId, Pending, Scene, Transform};

use super::teams::stands;

const READ_IN_FRAME: usize = 8192;

/// One whom the player commands.
#[derive(Clone, Copy)]
pub struct Unit {
    pub character: CharacterId,
    pub walking: Walking,
}

#[derive(Default)]
pub struct Sweep {
    /// The index of the first unit that has not been asked about.
    next: usize,
    asked: Option<(Vec<Unit>, Pending<Vec<Transform>>)>,
}

impl Sweep {
    /// Calls `visit` with the next few of those `units` that stand, and their places. Returns whether that was the last of them.
    pub fn step(
        &mut self,
        scene: &mut Scene,
        units: &[Unit],
        mut visit: impl FnMut(&mut Scene, Unit, Vec3) -> Result<()>,
    ) -> Result<bool> {
        if let Some((some, pending)) = &mut self.asked {
            match pending.get() {
                None => return Ok(false),
                Some(Ok(places)) => {
                    for (&unit, place) in some.iter().zip(places) {
                        if stands(unit.character, scene) {
                            visit(scene, unit, place.position)?;
                        }
                    }
                }
                // One of them has been despawned, or the frame failed.
                Some(Err(_)) => {
                    some.retain(|unit| stands(unit.character, scene));
                    *pending = read(scene, some)?;
                    return Ok(false);
                }
            }
        }
        self.asked = None;
        if self.next < units.len() {
            let some = units[self.next..].iter().take(READ_IN_FRAME).filter(|unit| stands(unit.character, scene));
            let some = Vec::from_iter(some.copied());
            let pending = read(scene, &some)?;
            self.asked = Some((some, pending));
            self.next += READ_IN_FRAME;
        }
        Ok(self.asked.is_none())
    }
}

fn read(scene: &mut Scene, units: &[Unit]) -> Result<Pending<Vec<Transform>>> {
    Ok(scene.read_transforms(&Vec::from_iter(units.iter().map(|unit| unit.character)))?)
}
