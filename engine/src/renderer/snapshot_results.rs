//! The device's half of a snapshot.

use super::scene_state::SceneState;
use crate::gpu::recorder::Recorder;
use crate::gpu::{GpuError, HostBuffer, RawBuffer};
use crate::gpu_scene::SnapshotRequest;
use crate::scene::DeviceArrays;
use crate::scene::navigation::FieldState;

pub(super) struct SnapshotResults {
    request: SnapshotRequest,
    /// In the order of the fields of [`DeviceArrays`]; `None` for a buffer that nothing has written.
    copies: Vec<Option<HostBuffer>>,
}

impl SnapshotResults {
    pub fn record(recorder: &mut Recorder, scene: &SceneState, request: SnapshotRequest) -> Result<Self, GpuError> {
        let actors = &scene.gpu.actors;
        let always: [&RawBuffer; 5] = [
            &scene.gpu.characters.transforms,
            &actors.agents,
            &actors.walkers,
            &actors.layer_states,
            &actors.graph_values,
        ];
        let fields = scene.actors.walkers.iter().flat_map(|walkers| walkers.field_state());
        let buffers = always.map(Some).into_iter().chain([scene.gpu.physics.bodies.as_deref()]).chain(fields.map(Some));
        let copy = |buffer: Option<&RawBuffer>| {
            let Some(buffer) = buffer.filter(|buffer| buffer.writes() > 0) else { return Ok(None) };
            let copy = HostBuffer::for_readback(recorder.device, "snapshot", buffer.bytes() as usize)?;
            recorder.read_back(buffer, &copy);
            Ok(Some(copy))
        };
        Ok(Self { copies: buffers.map(copy).collect::<Result<_, GpuError>>()?, request })
    }

    pub fn deliver(self) {
        let [transforms, agents, walkers, layer_states, graph_values, bodies, congestions, solvers, fields] =
            std::array::from_fn(|index| {
                self.copies.get(index).and_then(Option::as_ref).map_or(&[][..], HostBuffer::mapped)
            });
        let fields =
            FieldState { congestions: congestions.to_vec(), solvers: solvers.to_vec(), fields: fields.to_vec() };
        let snapshot = self.request.host_half.finish(DeviceArrays {
            transforms,
            agents,
            walkers,
            layer_states,
            graph_values,
            bodies,
            fields,
        });
        self.request.responders.iter().for_each(|responder| responder.send(Ok(snapshot.clone())));
    }
}
