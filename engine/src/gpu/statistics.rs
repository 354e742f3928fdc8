//! What a driver's compiler says of the pipelines that it has made, for tests.

use std::collections::BTreeMap;

use ash::vk;

use super::{Device, Pipeline};

/// Each shader's statistics that are whole numbers, by their names. The device was opened with `pipeline_statistics`.
pub(crate) fn of(device: &Device, pipeline: &Pipeline) -> Vec<(vk::ShaderStageFlags, BTreeMap<String, u64>)> {
    let calls = ash::khr::pipeline_executable_properties::Device::new(&device.gpu().0.instance.raw, device.raw());
    let info = vk::PipelineInfoKHR::default().pipeline(pipeline.raw);
    // SAFETY: the extension is enabled, and the pipeline is this device's.
    let executables = unsafe { calls.get_pipeline_executable_properties(&info) }.unwrap();
    let statistics_of = |(index, executable): (u32, &vk::PipelineExecutablePropertiesKHR)| {
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline.raw).executable_index(index);
        // SAFETY: the pipeline was made to capture its statistics.
        let all = unsafe { calls.get_pipeline_executable_statistics(&info) }.unwrap();
        let whole = all.iter().filter(|it| it.format == vk::PipelineExecutableStatisticFormatKHR::UINT64);
        let named = whole.map(|statistic| {
            // SAFETY: the format says which field holds the value.
            (statistic.name_as_c_str().unwrap().to_string_lossy().into_owned(), unsafe { statistic.value.u64 })
        });
        (executable.stages, named.collect())
    };
    (0..).zip(&executables).map(statistics_of).collect()
}
