//! Lets independent passes share a barrier. It is plain logic, with no device.
//!
//! Drivers do not synchronise buffers one by one: a barrier drains some stages and flushes some caches, for all buffers at once.
//! So each barrier here is made to cover every later use, and a buffer needs none if one has come since it was last used.

use ash::vk::{AccessFlags2 as Flags, PipelineStageFlags2 as Stages};

use super::{Access, Barrier};

/// Each stage in which Throng uses buffers, with how it reads and how it writes them there.
const STAGES: [(Stages, Flags, Flags); 6] = [
    (Stages::TRANSFER, Flags::TRANSFER_READ, Flags::TRANSFER_WRITE),
    (Stages::DRAW_INDIRECT, Flags::INDIRECT_COMMAND_READ, Flags::NONE),
    (Stages::COMPUTE_SHADER, SHADER_READS, Flags::SHADER_WRITE),
    (Stages::VERTEX_INPUT, Flags::INDEX_READ, Flags::NONE),
    (Stages::VERTEX_SHADER, SHADER_READS, Flags::NONE),
    (Stages::FRAGMENT_SHADER, SHADER_READS, Flags::SHADER_WRITE),
];
const SHADER_READS: Flags = Flags::from_raw(Flags::SHADER_READ.as_raw() | Flags::UNIFORM_READ.as_raw());

/// Any barrier waits for these, since the passes after it nearly always need that. It waits for draws only if it has to, so that
/// those can overlap with the kernels that follow them.
const ALWAYS_DRAINED: Stages = Stages::from_raw(Stages::TRANSFER.as_raw() | Stages::COMPUTE_SHADER.as_raw());

/// When each stage was last waited for. Time counts the commands of one queue, from 1.
#[derive(Default)]
pub(crate) struct BarrierLog {
    now: u64,
    /// For each of [`STAGES`], the time of the command that the last barrier to wait for it came before.
    drained_at: [u64; STAGES.len()],
    /// The stages that have used buffers since they were last waited for.
    busy: Stages,
}

/// Any use of a buffer by Throng.
fn every_use() -> Access {
    let uses = STAGES.iter().map(|&(stage, reads, writes)| Access::new(stage, reads | writes));
    uses.fold(Access::default(), Access::and)
}

impl BarrierLog {
    /// Moves on to the next command, and returns its time.
    pub fn next_command(&mut self) -> u64 {
        self.now += 1;
        self.now
    }

    /// Whether a barrier since the time `after` has done what `barrier` asks for.
    pub fn has_covered(&self, barrier: Barrier, after: u64) -> bool {
        let drained = STAGES.iter().zip(self.drained_at).filter(|&(_, at)| at > after);
        let drained = drained.fold(Stages::NONE, |stages, (&(stage, ..), _)| stages | stage);
        drained.contains(barrier.from.stages) && every_use().stages.contains(barrier.to.stages)
    }

    /// Widens what the current command `needs` into a barrier that later commands can share, and notes that it is recorded.
    pub fn widen(&mut self, needs: Option<Barrier>) -> Option<Barrier> {
        let Barrier { mut from, to } = needs.unwrap_or_default();
        from.stages |= self.busy & ALWAYS_DRAINED;
        for (&(stage, _, writes), drained_at) in STAGES.iter().zip(&mut self.drained_at) {
            if from.stages.contains(stage) {
                from.flags |= writes;
                *drained_at = self.now;
            }
        }
        self.busy &= !from.stages;
        (!from.stages.is_empty()).then(|| Barrier { from, to: every_use().and(to) })
    }

    /// Notes the stages in which the current command uses buffers.
    pub fn note_use(&mut self, stages: Stages) {
        self.busy |= stages;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KERNEL: Access = Access::new(Stages::COMPUTE_SHADER, Flags::SHADER_WRITE);
    const PIXELS: Access = Access::new(Stages::FRAGMENT_SHADER, Flags::SHADER_WRITE);

    /// A log of a copy, a draw and a kernel at times 1 to 3, and of the barrier that a second kernel needs after the first.
    fn log() -> (BarrierLog, Barrier) {
        let mut log = BarrierLog::default();
        for access in [Access::COPY_TO, PIXELS, KERNEL] {
            log.next_command();
            log.note_use(access.stages);
        }
        log.next_command();
        let barrier = log.widen(Some(Barrier { from: KERNEL, to: KERNEL })).unwrap();
        (log, barrier)
    }

    #[test]
    fn a_barrier_covers_the_copies_and_kernels_before_it_for_any_later_use() {
        let (log, barrier) = log();
        assert_eq!(barrier.from, Access::COPY_TO.and(KERNEL));
        assert!(log.has_covered(Barrier { from: Access::COPY_TO, to: Access::INDIRECT }, 1));
        assert!(log.has_covered(Barrier { from: KERNEL, to: PIXELS }, 3));
    }

    #[test]
    fn it_covers_neither_draws_nor_the_command_after_it_nor_an_application() {
        let (log, _) = log();
        assert!(!log.has_covered(Barrier { from: PIXELS, to: KERNEL }, 2));
        assert!(!log.has_covered(Barrier { from: KERNEL, to: KERNEL }, 4));
        assert!(!log.has_covered(Barrier { from: KERNEL, to: Access::ANY_READ }, 3));
        assert!(!log.has_covered(Barrier { from: Access::ANY, to: KERNEL }, 1));
    }
}
