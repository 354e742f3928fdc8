//! The latest known places of the characters that the device moves.
//!
//! Each frame reads back a few pages of transforms, so its cost does not grow with the crowd. Pages that the application
//! has looked up come first, and the others take turns.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use glam::{Quat, Vec3};
use throng_shaders::layout::CharacterTransform;

use super::transforms::{TransformPart, check_transform, pack_transform};
use super::{CharacterId, Scene, SceneError};
use crate::Transform;

/// The slots in a page: one for each bit of [`Page::tracked`].
const PAGE_SLOTS: usize = u64::BITS as usize;
const PAGES_PER_FRAME: usize = 64;
/// The most slots that one frame reads back without a request.
pub(crate) const TRACKED_SLOTS_PER_FRAME: usize = PAGES_PER_FRAME * PAGE_SLOTS;

/// What the host knows of one character. The position and the rotation each carry the [epoch](Pages::epoch) at which they
/// were true, so that a read-back which was still in flight does not undo what the application has set since.
#[derive(Clone, Copy, Default)]
struct LastKnown {
    position: Vec3,
    rotation: [f32; 4],
    position_epoch: u64,
    rotation_epoch: u64,
    /// When the position was true, on the scene's clock.
    clock_ns: u64,
}

struct Page {
    /// A bit for each slot whose place the device may have changed. It is never 0.
    tracked: u64,
    /// Whether the application has looked at it since it was last read back.
    is_wanted: bool,
    known: [LastKnown; PAGE_SLOTS],
}

#[derive(Default)]
struct Pages {
    /// A page exists only while it tracks a slot.
    pages: Vec<Option<Box<Page>>>,
    /// The number of read-backs that have been recorded.
    epoch: u64,
    /// The page at which the next frame starts to look for wanted pages.
    next_wanted: usize,
    /// The page at which it starts to look for the others.
    next_in_turn: usize,
}

fn bit_of(slot: usize) -> u64 {
    1 << (slot % PAGE_SLOTS)
}

impl Pages {
    /// The page of a slot that is tracked.
    fn page_of(&mut self, slot: usize) -> Option<&mut Page> {
        self.pages.get_mut(slot / PAGE_SLOTS)?.as_deref_mut().filter(|page| page.tracked & bit_of(slot) != 0)
    }

    /// The numbers of up to `most` pages that are `due`, from `start` on and wrapping around.
    fn due_from(&self, start: usize, most: usize, due: impl Fn(&Page) -> bool) -> Vec<usize> {
        let numbers = (start..self.pages.len()).chain(0..start);
        numbers.filter(|&number| self.pages[number].as_deref().is_some_and(&due)).take(most).collect()
    }

    /// Chooses the pages that one frame reads back, in order. At least a quarter go round-robin, so that no page is starved.
    fn choose(&mut self) -> Vec<usize> {
        let mut chosen = self.due_from(self.next_wanted, PAGES_PER_FRAME / 4 * 3, |page| page.is_wanted);
        self.next_wanted = chosen.last().map_or(0, |last| last + 1);
        let in_turn = self.due_from(self.next_in_turn, PAGES_PER_FRAME - chosen.len(), |page| !page.is_wanted);
        self.next_in_turn = in_turn.last().map_or(0, |last| last + 1);
        chosen.extend(in_turn);
        for &number in &chosen {
            if let Some(page) = &mut self.pages[number] {
                page.is_wanted = false;
            }
        }
        chosen.sort_unstable();
        chosen
    }
}

/// A scene shares this with the frames in flight, which write to it when they finish. A scene in which the device has never
/// moved anything has no pages, and takes no lock.
#[derive(Clone, Default)]
pub(crate) struct Tracking(Option<Arc<Mutex<Pages>>>);

/// Takes the transforms that one frame reads back.
#[derive(Clone)]
pub(crate) struct TrackingUpdate {
    tracking: Tracking,
    epoch: u64,
    clock_ns: u64,
}

impl TrackingUpdate {
    /// Call this once the frame has finished. `rows` are the [`CharacterTransform`]s of the slots from `first_slot` on.
    pub fn deliver(&self, first_slot: usize, rows: &[u8]) {
        let Some(mut pages) = self.tracking.lock() else { return };
        for (slot, row) in (first_slot..).zip(rows.chunks_exact(size_of::<CharacterTransform>())) {
            let Some(page) = pages.page_of(slot) else { continue };
            let found: CharacterTransform = bytemuck::pod_read_unaligned(row);
            let known = &mut page.known[slot % PAGE_SLOTS];
            if known.position_epoch < self.epoch {
                *known = LastKnown {
                    position: found.position,
                    position_epoch: self.epoch,
                    clock_ns: self.clock_ns,
                    ..*known
                };
            }
            if known.rotation_epoch < self.epoch {
                *known = LastKnown { rotation: found.rotation.into(), rotation_epoch: self.epoch, ..*known };
            }
        }
    }
}

impl Tracking {
    fn lock(&self) -> Option<MutexGuard<'_, Pages>> {
        self.0.as_ref().map(|pages| pages.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Returns the ranges of slots that a frame at `clock_ns` should read back, and the receiver of their transforms.
    pub fn next_update(&self, clock_ns: u64) -> (Vec<Range<usize>>, TrackingUpdate) {
        let mut update = TrackingUpdate { tracking: self.clone(), epoch: 0, clock_ns };
        let Some(mut pages) = self.lock() else { return (Vec::new(), update) };
        pages.epoch += 1;
        update.epoch = pages.epoch;
        let slots_of = |run: &[usize]| run[0] * PAGE_SLOTS..(run[0] + run.len()) * PAGE_SLOTS;
        (pages.choose().chunk_by(|page, next| page + 1 == *next).map(slots_of).collect(), update)
    }

    /// Whether any of these slots is tracked.
    pub(super) fn has_any(&self, mut slots: Range<usize>) -> bool {
        self.lock().is_some_and(|mut pages| slots.any(|slot| pages.page_of(slot).is_some()))
    }

    /// Stops tracking a slot, so that the host's own transform is the true one again.
    pub(super) fn forget(&mut self, slot: usize) {
        let Some(mut pages) = self.lock() else { return };
        let Some(page) = pages.page_of(slot) else { return };
        page.tracked &= !bit_of(slot);
        pages.pages[slot / PAGE_SLOTS].take_if(|page| page.tracked == 0);
    }

    /// Records that the application has just set a part of a transform, and tracks the slot from now on.
    fn record_host_write(&mut self, slot: usize, transform: &Transform, part: TransformPart, clock_ns: u64) {
        let mut pages = self.0.get_or_insert_default().lock().unwrap_or_else(PoisonError::into_inner);
        let epoch = pages.epoch;
        let count = pages.pages.len().max(slot / PAGE_SLOTS + 1);
        pages.pages.resize_with(count, || None);
        let empty = || Box::new(Page { tracked: 0, is_wanted: false, known: [LastKnown::default(); PAGE_SLOTS] });
        let page = pages.pages[slot / PAGE_SLOTS].get_or_insert_with(empty);
        page.tracked |= bit_of(slot);
        let known = &mut page.known[slot % PAGE_SLOTS];
        if part.has_position() {
            *known = LastKnown { position: transform.position, position_epoch: epoch, clock_ns, ..*known };
        }
        if part.has_rotation() {
            *known = LastKnown { rotation: transform.rotation.into(), rotation_epoch: epoch, ..*known };
        }
    }

    /// What is known of a tracked slot.
    fn known(&self, slot: usize) -> Option<LastKnown> {
        Some(self.lock()?.page_of(slot)?.known[slot % PAGE_SLOTS])
    }

    /// As [`known`](Self::known), for the application. It is likely to look again, so the slot is read back soon.
    fn look_up(&self, slot: usize) -> Option<LastKnown> {
        let mut pages = self.lock()?;
        let page = pages.page_of(slot)?;
        page.is_wanted = true;
        Some(page.known[slot % PAGE_SLOTS])
    }
}

impl Scene {
    /// Where a character is, as far as the host knows; for an attached one, relative to its joint.
    ///
    /// One that steering, root motion or physics moves is where the last finished frame drew it. Of more than 4,096 such
    /// characters, a frame reads back those that this call has been used on and the others in turn, so a first result can
    /// be older: [`transform_age`](Self::transform_age) tells. [`read_transforms`](Self::read_transforms) gives any number of
    /// places of one frame.
    pub fn transform(&self, character: CharacterId) -> Result<Transform, SceneError> {
        let slot = self.characters.slot(character)?;
        Ok(self.transform_with(slot, self.tracking.look_up(slot)))
    }

    /// How long ago, on the scene's clock, a character was where [`transform`](Self::transform) says. It is zero for one that
    /// only the host moves.
    pub fn transform_age(&self, character: CharacterId) -> Result<Duration, SceneError> {
        let known = self.tracking.look_up(self.characters.slot(character)?);
        Ok(Duration::from_nanos(known.map_or(0, |known| self.clock_ns - known.clock_ns)))
    }

    /// The host's transform, with the position and the rotation that are `known`, if any.
    fn transform_with(&self, slot: usize, known: Option<LastKnown>) -> Transform {
        let own = self.characters.transform(slot);
        let Some(known) = known else { return own };
        Transform { position: known.position, rotation: Quat::from_array(known.rotation), ..own }
    }

    /// Makes the latest known transform the host's own. Returns whether that changed it.
    pub(super) fn adopt_latest_transform(&mut self, slot: usize) -> bool {
        let latest = self.transform_with(slot, self.tracking.known(slot));
        let is_changed = latest != self.characters.transform(slot) && check_transform(&latest).is_ok();
        if is_changed {
            self.characters.transforms.set(slot, pack_transform(&latest));
        }
        is_changed
    }

    /// Call this before the device takes over a character's place.
    pub(super) fn start_tracking(&mut self, slot: usize) {
        self.adopt_latest_transform(slot);
        self.tracking.record_host_write(slot, &self.characters.transform(slot), TransformPart::Whole, self.clock_ns);
    }

    /// Call this after the application has set a part of a character's transform.
    pub(super) fn track_placement(&mut self, slot: usize, part: TransformPart) {
        if !self.tracking.has_any(slot..slot + 1) {
            return;
        }
        if self.agent_index(slot).is_some() || self.bodies.contains(slot) {
            self.tracking.record_host_write(slot, &self.characters.transform(slot), part, self.clock_ns);
        } else {
            self.tracking.forget(slot);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tracking(slots: Range<usize>) -> Tracking {
        let mut tracking = Tracking::default();
        for slot in slots {
            tracking.record_host_write(slot, &Transform::IDENTITY, TransformPart::Whole, 0);
        }
        tracking
    }

    #[test]
    fn a_frame_reads_a_bounded_share_in_turn_and_what_was_looked_up_at_once() {
        let tracking = tracking(0..3 * TRACKED_SLOTS_PER_FRAME);
        let slots_of_next_frame = || Vec::from_iter(tracking.next_update(0).0.into_iter().flatten());
        let three_frames = [(); 3].map(|()| slots_of_next_frame()).concat();
        assert!(three_frames.into_iter().eq(0..3 * TRACKED_SLOTS_PER_FRAME));
        tracking.look_up(12_000).unwrap();
        let slots = slots_of_next_frame();
        assert!(slots.contains(&12_000) && slots.contains(&0) && slots.len() == TRACKED_SLOTS_PER_FRAME);
    }

    #[test]
    fn a_frame_in_flight_does_not_undo_what_the_application_has_set_since() {
        let mut tracking = tracking(5..6);
        let (_, update) = tracking.next_update(100);
        let turned = Transform::IDENTITY.with_rotation(Quat::from_rotation_y(1.0));
        tracking.record_host_write(5, &turned, TransformPart::Rotation, 200);
        update.deliver(5, bytemuck::bytes_of(&pack_transform(&Transform::at(Vec3::X))));
        let known = tracking.look_up(5).unwrap();
        assert_eq!((known.position, known.rotation, known.clock_ns), (Vec3::X, turned.rotation.into(), 100));
    }
}
