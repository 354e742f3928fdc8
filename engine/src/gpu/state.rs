//! Resource state tracking: works out each barrier from a resource's earlier uses. It is plain logic, with no device.

use ash::vk::{AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};

/// One use of a buffer or an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub stages: Stages,
    pub flags: Flags,
    /// Undefined for a buffer.
    pub layout: Layout,
}

const WRITES: Flags = Flags::from_raw(
    Flags::SHADER_WRITE.as_raw()
        | Flags::TRANSFER_WRITE.as_raw()
        | Flags::COLOR_ATTACHMENT_WRITE.as_raw()
        | Flags::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw()
        | Flags::MEMORY_WRITE.as_raw(),
);

impl Access {
    pub const COPY_FROM: Self = Self::new(Stages::TRANSFER, Flags::TRANSFER_READ);
    pub const COPY_TO: Self = Self::new(Stages::TRANSFER, Flags::TRANSFER_WRITE);
    pub const INDIRECT: Self = Self::new(Stages::DRAW_INDIRECT, Flags::INDIRECT_COMMAND_READ);
    pub const INDICES: Self = Self::new(Stages::VERTEX_INPUT, Flags::INDEX_READ);
    pub const HOST_READ: Self = Self::new(Stages::HOST, Flags::HOST_READ);
    pub const SAMPLED_BY_PIXELS: Self =
        Self::new(Stages::FRAGMENT_SHADER, Flags::SHADER_READ).in_layout(Layout::SHADER_READ_ONLY_OPTIMAL);
    /// Whatever an application may read it for.
    pub const ANY_READ: Self = Self::new(Stages::ALL_COMMANDS, Flags::MEMORY_READ);
    /// Whatever an application may do.
    pub const ANY: Self =
        Self::new(Stages::ALL_COMMANDS, Flags::from_raw(Flags::MEMORY_READ.as_raw() | Flags::MEMORY_WRITE.as_raw()));

    pub const fn new(stages: Stages, flags: Flags) -> Self {
        Self { stages, flags, layout: Layout::UNDEFINED }
    }

    pub const fn in_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Both uses at once, in `other`'s layout.
    pub fn and(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, flags: self.flags | other.flags, layout: other.layout }
    }
}

/// A dependency of later work on earlier work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Barrier {
    pub from: Access,
    pub to: Access,
}

/// What the next barrier must know of a resource's earlier uses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct State {
    /// The last write, and the layout that it is in now.
    written: Access,
    /// The reads since that write, to all of which it has been made visible.
    read: Access,
    /// How many commands have written it or changed its layout.
    pub writes: u64,
    /// For a buffer, the times in the [`BarrierLog`](super::BarrierLog) of the last write and of the last use of any kind.
    written_at: u64,
    used_at: u64,
}

impl State {
    /// The state after a write by someone else.
    pub fn after(written: Access) -> Self {
        Self { written, ..Self::default() }
    }

    /// Notes a buffer's use at the time `now`. Returns the barrier that it needs, with the time after which any will do.
    pub fn advance_at(&mut self, next: Access, now: u64) -> Option<(Barrier, u64)> {
        let is_write = next.flags.intersects(WRITES);
        let after = if is_write { self.used_at } else { self.written_at };
        self.used_at = now;
        if is_write {
            self.written_at = now;
        }
        self.advance(next).map(|barrier| (barrier, after))
    }

    /// Notes a use, and returns the barrier that must come before it.
    pub fn advance(&mut self, next: Access) -> Option<Barrier> {
        let written = Access { flags: self.written.flags & WRITES, ..self.written };
        let changes_layout = next.layout != written.layout;
        if next.flags.intersects(WRITES) || changes_layout {
            let from = Access { stages: written.stages | self.read.stages, ..written };
            // A change of layout is a write that is visible to the use that it was made for.
            let read = if next.flags.intersects(WRITES) { Access::default() } else { next };
            *self = Self { written: next, read, writes: self.writes + 1, ..*self };
            return (changes_layout || !from.stages.is_empty()).then_some(Barrier { from, to: next });
        }
        let visible = self.read.stages.contains(next.stages) && self.read.flags.contains(next.flags);
        // The barrier covers the earlier reads again, so that every pair of a stage and an access in `read` is safe.
        self.read = self.read.and(next);
        (!visible && !written.stages.is_empty()).then_some(Barrier { from: written, to: self.read })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMPUTE_READ: Access = Access::new(Stages::COMPUTE_SHADER, Flags::SHADER_READ);
    const COMPUTE_WRITE: Access = Access::new(Stages::COMPUTE_SHADER, Flags::SHADER_WRITE);

    #[test]
    fn a_read_waits_for_a_write_once() {
        let mut state = State::default();
        assert_eq!(state.advance(Access::COPY_TO), None);
        assert_eq!(state.advance(COMPUTE_READ), Some(Barrier { from: Access::COPY_TO, to: COMPUTE_READ }));
        assert_eq!(state.advance(COMPUTE_READ), None);
        assert_eq!(state.advance(Access::INDIRECT).unwrap().to, COMPUTE_READ.and(Access::INDIRECT));
    }

    #[test]
    fn a_write_waits_for_every_read_and_the_last_write() {
        let mut state = State::after(Access::COPY_TO);
        state.advance(Access::INDIRECT);
        let from = state.advance(COMPUTE_WRITE).unwrap().from;
        assert_eq!(from, Access::new(Stages::TRANSFER | Stages::DRAW_INDIRECT, Flags::TRANSFER_WRITE));
        assert_eq!(state.advance(COMPUTE_WRITE), Some(Barrier { from: COMPUTE_WRITE, to: COMPUTE_WRITE }));
    }

    #[test]
    fn a_change_of_layout_always_needs_a_barrier_and_later_stages_wait_for_it() {
        let mut state = State::default();
        let sampled = COMPUTE_READ.in_layout(Layout::SHADER_READ_ONLY_OPTIMAL);
        assert_eq!(state.advance(sampled), Some(Barrier { from: Access::default(), to: sampled }));
        assert_eq!(state.advance(sampled), None);
        let later = state.advance(Access { stages: Stages::FRAGMENT_SHADER, ..sampled }).unwrap();
        assert_eq!((later.from.stages, later.from.layout), (Stages::COMPUTE_SHADER, later.to.layout));
    }
}
