//! All that a pose and a place are computed from: now, or as a copy from the last frame.

use glam::UVec2;
use throng_shaders::layout::{CharacterHeader, MovedSlots, NONE};

use super::{Crowd, GpuScene};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, RawBuffer, Version};
use crate::scene::{Batch, runs_of};

#[derive(Clone, Copy)]
pub(crate) struct PoseInputs<'a> {
    pub headers: &'a RawBuffer,
    pub looks: &'a RawBuffer,
    pub transforms: &'a RawBuffer,
    pub playbacks: &'a RawBuffer,
    pub own_morphs: &'a RawBuffer,
    pub actors: &'a RawBuffer,
    pub words: &'a RawBuffer,
    pub stage: &'a RawBuffer,
}

const NAMES: [&str; 8] =
    ["headers", "looks", "transforms", "playbacks", "own morph weights", "actors", "actors' words", "actor_params"];

impl<'a> PoseInputs<'a> {
    fn of([headers, looks, transforms, playbacks, own_morphs, actors, words, stage]: [&'a RawBuffer; 8]) -> Self {
        Self { headers, looks, transforms, playbacks, own_morphs, actors, words, stage }
    }
}

impl<'a> Crowd<'a> {
    fn buffers(self) -> [&'a RawBuffer; 8] {
        let Self { characters: all, actors, .. } = self;
        [
            &all.headers,
            &all.looks,
            &all.transforms,
            &all.playbacks,
            &all.own_morphs,
            &actors.records,
            &actors.arena,
            &actors.stage,
        ]
    }

    pub fn now(self) -> PoseInputs<'a> {
        PoseInputs::of(self.buffers())
    }
}

/// What motion vectors keep from frame to frame.
pub(crate) struct PreviousFrame {
    /// Each with the versions that its source and it had when they were last equal.
    copies: Vec<(Buffer<u32>, Option<[Version; 2]>)>,
    /// The slots of the models that had actors.
    with_actors: Vec<usize>,
    /// The scene's, as a view has it.
    pub clock: UVec2,
}

impl PreviousFrame {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let copy = |name| Ok((Buffer::new(device, format!("last frame's {name}"), 0)?, None));
        Ok(Self {
            copies: NAMES.into_iter().map(copy).collect::<Result<_, GpuError>>()?,
            with_actors: Vec::new(),
            clock: UVec2::ZERO,
        })
    }

    pub fn moment(&self) -> PoseInputs<'_> {
        PoseInputs::of(std::array::from_fn(|at| &*self.copies[at].0))
    }

    pub fn had_actors(&self, model_slot: usize) -> bool {
        self.with_actors.contains(&model_slot)
    }

    /// Copies the buffers that have changed. A crowd that only plays clips changes none.
    pub fn keep(&mut self, recorder: &mut Recorder, crowd: Crowd, clock: UVec2) -> Result<(), GpuError> {
        self.clock = clock;
        for ((copy, versions), source) in self.copies.iter_mut().zip(crowd.buffers()) {
            copy.resize(source.bytes() as usize / size_of::<u32>())?;
            if *versions != Some([source.version(), copy.version()]) {
                recorder.copy(source, copy);
                *versions = Some([source.version(), copy.version()]);
            }
        }
        self.with_actors =
            crowd.models.resident().filter(|(_, model)| model.has_actors).map(|(slot, _)| slot).collect();
        Ok(())
    }

    /// Makes these slots empty in the last frame, so that a new character inherits no motion.
    pub fn forget(
        &mut self,
        recorder: &mut Recorder,
        mirror: &mut GpuScene,
        born: &[MovedSlots],
    ) -> Result<(), GpuError> {
        const WORDS: usize = size_of::<CharacterHeader>() / size_of::<u32>();
        let (looks, runs) = (&mut self.copies[0].0, runs_of(born));
        recorder.resize(looks, WORDS * mirror.characters.headers.len())?;
        let runs: Vec<_> = runs.into_iter().map(|run| WORDS * run.start..WORDS * run.end).collect();
        let words = vec![NONE; runs.iter().map(ExactSizeIterator::len).sum()];
        mirror.characters.scatter.apply(recorder, looks, &Batch { tick: 0, runs, words })
    }
}
