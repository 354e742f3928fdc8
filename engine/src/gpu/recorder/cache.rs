//! What a recorder keeps from frame to frame. A pipeline or a sampler is made when a frame first needs it, unless a warm-up has made it before.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::warm_up::Workshop;
use super::{Shaders, WarmUp};
use crate::gpu::{BarrierLog, Device, GpuError, Pipeline, PipelineDesc, Sampler, Sampling};

#[derive(Default)]
pub(crate) struct Cache {
    pub(super) barrier_log: BarrierLog,
    shaders: Shaders,
    pipelines: HashMap<PipelineDesc, Arc<Pipeline>>,
    samplers: HashMap<Sampling, Arc<Sampler>>,
    workshop: Workshop,
}

impl Cache {
    /// Forgets the pipelines whose shaders this changes.
    pub fn use_shaders(&mut self, shaders: &Shaders) {
        if self.shaders != *shaders {
            let old = std::mem::replace(&mut self.shaders, shaders.clone());
            let stays = |(shader, _)| old.replacement(shader) == shaders.replacement(shader);
            self.pipelines.retain(|desc, _| desc.shaders().all(stays));
        }
    }

    /// Those that frames have used.
    pub fn descs(&self) -> impl Iterator<Item = &PipelineDesc> {
        self.pipelines.keys()
    }

    /// Starts to make those of `descs` that it lacks, on other threads.
    pub fn warm_up(&mut self, device: &Device, shaders: &Shaders, mut descs: Vec<PipelineDesc>) -> WarmUp {
        descs.retain(|desc| self.shaders != *shaders || !self.pipelines.contains_key(desc));
        self.workshop.start(device, shaders, descs)
    }

    /// Adds 1 to `made` if the pipeline has to be made now.
    pub(super) fn pipeline(
        &mut self,
        device: &Device,
        desc: PipelineDesc,
        made: &mut u32,
    ) -> Result<Arc<Pipeline>, GpuError> {
        let entry = match self.pipelines.entry(desc) {
            Entry::Occupied(entry) => return Ok(entry.get().clone()),
            Entry::Vacant(entry) => entry,
        };
        let pipeline = match self.workshop.take(entry.key(), &self.shaders) {
            Some(pipeline) => pipeline,
            None if device.is_dry() => Pipeline::unmade(device, entry.key()),
            None => {
                *made += 1;
                tracing::debug!("a frame waits for the pipeline {}", entry.key().name());
                Pipeline::new(device, entry.key(), &|shader| self.shaders.words(shader))?
            }
        };
        Ok(entry.insert(Arc::new(pipeline)).clone())
    }

    pub(super) fn sampler(&mut self, device: &Device, sampling: Sampling) -> Result<Arc<Sampler>, GpuError> {
        Ok(match self.samplers.entry(sampling) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(Arc::new(Sampler::new(device, sampling)?)).clone(),
        })
    }
}
