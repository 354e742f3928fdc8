//! Copies of the previous frame's characters and actors, which motion vectors are posed from.

use glam::UVec2;
use throng_shaders::layout::{ChangedSlots, CharacterHeader, NONE};

use super::{ActorBuffers, CharacterBuffers, ModelTables, Scatter};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, RawBuffer, Version};
use crate::scene::{Batch, runs_of};

/// All that a character's pose and place are computed from: this frame's buffers, or the copies of the previous frame's.
#[derive(Clone, Copy)]
pub(crate) struct PoseInputs<'a> {
    pub headers: &'a RawBuffer,
    pub looks: &'a RawBuffer,
    pub transforms: &'a RawBuffer,
    pub playbacks: &'a RawBuffer,
    pub own_morphs: &'a RawBuffer,
    pub actors: &'a RawBuffer,
    pub arena: &'a RawBuffer,
    pub layer_states: &'a RawBuffer,
    pub graph_values: &'a RawBuffer,
    pub actor_params: &'a RawBuffer,
}

/// Of the fields of [`PoseInputs`], in their order.
const NAMES: [&str; 10] = [
    "headers",
    "looks",
    "transforms",
    "playbacks",
    "own morph weights",
    "actors",
    "actors' arena",
    "graph layer states",
    "graph values",
    "actors' parameters",
];
/// The place of the headers among them.
const HEADERS: usize = 0;

impl<'a> PoseInputs<'a> {
    pub(super) fn current(characters: &'a CharacterBuffers, actors: &'a ActorBuffers) -> Self {
        let CharacterBuffers { headers, looks, transforms, playbacks, own_morphs, .. } = characters;
        Self::from_array([
            headers,
            looks,
            transforms,
            playbacks,
            own_morphs,
            &actors.records,
            &actors.arena,
            &actors.layer_states,
            &actors.graph_values,
            &actors.params,
        ])
    }

    fn from_array(buffers: [&'a RawBuffer; NAMES.len()]) -> Self {
        let [
            headers,
            looks,
            transforms,
            playbacks,
            own_morphs,
            actors,
            arena,
            layer_states,
            graph_values,
            actor_params,
        ] = buffers;
        Self {
            headers,
            looks,
            transforms,
            playbacks,
            own_morphs,
            actors,
            arena,
            layer_states,
            graph_values,
            actor_params,
        }
    }

    fn to_array(self) -> [&'a RawBuffer; NAMES.len()] {
        let Self {
            headers,
            looks,
            transforms,
            playbacks,
            own_morphs,
            actors,
            arena,
            layer_states,
            graph_values,
            actor_params,
        } = self;
        [headers, looks, transforms, playbacks, own_morphs, actors, arena, layer_states, graph_values, actor_params]
    }
}

struct BufferCopy {
    buffer: Buffer<u32>,
    /// The versions that its source and it had when they were last equal.
    equal_at: Option<[Version; 2]>,
}

pub(crate) struct PreviousFrame {
    /// One for each of [`NAMES`].
    copies: Vec<BufferCopy>,
    pub had_actors: bool,
    /// The scene's clock then, in nanoseconds with the low word in `x`.
    pub clock: UVec2,
}

impl PreviousFrame {
    /// It holds nothing until the first call of [`keep`](Self::keep).
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let copy = |name| {
            Ok(BufferCopy { buffer: Buffer::new(device, format!("previous frame's {name}"), 0)?, equal_at: None })
        };
        let copies = NAMES.into_iter().map(copy).collect::<Result<_, GpuError>>()?;
        Ok(Self { copies, had_actors: false, clock: UVec2::ZERO })
    }

    pub fn pose_inputs(&self) -> PoseInputs<'_> {
        PoseInputs::from_array(std::array::from_fn(|index| &*self.copies[index].buffer))
    }

    /// Copies the buffers that have changed. A crowd that only plays clips changes none.
    pub fn keep(
        &mut self,
        recorder: &mut Recorder,
        characters: &CharacterBuffers,
        actors: &ActorBuffers,
        models: &ModelTables,
        clock: UVec2,
    ) -> Result<(), GpuError> {
        for (copy, source) in self.copies.iter_mut().zip(PoseInputs::current(characters, actors).to_array()) {
            copy.buffer.resize(source.bytes() as usize / size_of::<u32>())?;
            if copy.equal_at != Some([source.version(), copy.buffer.version()]) {
                recorder.copy(source, &copy.buffer);
                copy.equal_at = Some([source.version(), copy.buffer.version()]);
            }
        }
        self.had_actors = models.has_actors;
        self.clock = clock;
        Ok(())
    }

    /// Makes the slots that have been `spawned` into empty in the copies, so that a new character inherits no motion.
    pub(super) fn forget(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        characters: &CharacterBuffers,
        spawned: &[ChangedSlots],
    ) -> Result<(), GpuError> {
        const WORDS: usize = size_of::<CharacterHeader>() / size_of::<u32>();
        let headers = &mut self.copies[HEADERS].buffer;
        recorder.resize(headers, WORDS * characters.headers.len())?;
        let runs: Vec<_> = runs_of(spawned).into_iter().map(|run| WORDS * run.start..WORDS * run.end).collect();
        let words = vec![NONE; runs.iter().map(ExactSizeIterator::len).sum()];
        scatter.apply(recorder, headers, &Batch { tick: 0, runs, words })
    }
}
