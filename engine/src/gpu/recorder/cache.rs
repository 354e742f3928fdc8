//! Pipelines and samplers, each made when a frame first needs it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use super::Shaders;
use crate::gpu::{Device, GpuError, Pipeline, PipelineDesc, Sampler, Sampling};

#[derive(Default)]
pub(crate) struct Cache {
    shaders: Shaders,
    pipelines: HashMap<PipelineDesc, Arc<Pipeline>>,
    samplers: HashMap<Sampling, Arc<Sampler>>,
}

fn get<K: Eq + Hash, V>(
    map: &mut HashMap<K, Arc<V>>,
    key: K,
    make: impl FnOnce() -> Result<V, GpuError>,
) -> Result<Arc<V>, GpuError> {
    Ok(match map.entry(key) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => entry.insert(Arc::new(make()?)).clone(),
    })
}

impl Cache {
    /// Forgets the pipelines whose shaders this changes.
    pub fn use_shaders(&mut self, shaders: &Shaders) {
        if self.shaders != *shaders {
            let old = std::mem::replace(&mut self.shaders, shaders.clone());
            let stays = |shader| old.replacement(shader) == shaders.replacement(shader);
            self.pipelines.retain(|desc, _| stays(desc.shader) && desc.fragment.is_none_or(stays));
        }
    }

    pub(super) fn pipeline(&mut self, device: &Device, desc: PipelineDesc) -> Result<Arc<Pipeline>, GpuError> {
        get(&mut self.pipelines, desc, || Pipeline::new(device, &desc, &|shader| self.shaders.words(shader)))
    }

    pub(super) fn sampler(&mut self, device: &Device, sampling: Sampling) -> Result<Arc<Sampler>, GpuError> {
        get(&mut self.samplers, sampling, || Sampler::new(device, sampling))
    }
}
