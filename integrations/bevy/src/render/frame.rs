//! Begins and ends Throng's frame.

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::render::MainWorld;
use throng::embed::View;
use throng::{Camera, SceneStandIn};
use throng_wgpu::v29::Renderer;

use crate::cameras::{CrowdLayers, FirstCamera};
use crate::error::ThrongError;
use crate::lights::ShadowedLights;
use crate::scene::{ThrongScene, ThrongSettings, ThrongStats};

#[derive(Default, Resource)]
pub(super) struct Frame {
    /// `None` on a device that does not suit.
    pub renderer: Option<SyncCell<Renderer>>,
    /// `Some` from the simulation to the finish of a frame that has something to draw. The scene itself stays in the main world,
    /// which is already editing it for the next frame.
    pub scene: Option<SceneStandIn>,
    pub layers: CrowdLayers,
    pub lights: ShadowedLights,
    /// Whether a camera has cast into the maps of the point and spot lights, which all cameras share.
    pub has_cast_shared_maps: bool,
    /// Whether the last scene that was simulated had anything to draw.
    had_contents: bool,
    /// For the main world.
    pub errors: Vec<ThrongError>,
}

impl Frame {
    pub fn report(&mut self, outcome: Result<(), throng_wgpu::Error>) {
        self.errors.extend(outcome.err().map(ThrongError::Frame));
    }

    fn finish(&mut self) {
        if let Some(renderer) = &mut self.renderer {
            let outcome = renderer.get().finish();
            self.report(outcome);
        }
        self.scene = None;
    }
}

/// Extraction is the one time at which the render world can change the scene.
pub(super) fn simulate(mut main: ResMut<MainWorld>, frame: ResMut<Frame>) {
    let frame = frame.into_inner();
    // Bevy draws nothing while it recovers from an error, and then the last frame is still open.
    if frame.renderer.as_mut().is_some_and(|renderer| renderer.get().has_begun()) {
        frame.finish();
    }
    main.write_message_batch(frame.errors.drain(..));
    frame.layers = main.resource::<CrowdLayers>().clone();
    frame.lights = main.resource::<ShadowedLights>().clone();
    frame.has_cast_shared_maps = false;
    let Some(renderer) = frame.renderer.as_mut().map(SyncCell::get) else { return };

    renderer.settings_mut().clone_from(main.resource::<ThrongSettings>());
    let no_camera = (Camera::looking_at(default(), default()), UVec2::ONE);
    let (camera, size) = main.resource::<FirstCamera>().0.map_or(no_camera, |focus| (focus.camera, focus.size));
    let mut scene = main.resource_mut::<ThrongScene>();
    let outcome = renderer.simulate(&mut scene, &View::new(camera), size.into()).and_then(|()| {
        frame.scene = (!scene.is_empty()).then(|| scene.stand_in());
        let had_contents = std::mem::replace(&mut frame.had_contents, frame.scene.is_some());
        if had_contents && scene.is_empty() { renderer.fit_memory(&scene) } else { Ok(()) }
    });

    let mut stats = main.resource_mut::<ThrongStats>();
    if stats.0 != *renderer.stats() {
        stats.0.clone_from(renderer.stats());
    }
    frame.report(outcome);
}

pub(super) fn finish(mut frame: ResMut<Frame>) {
    frame.finish();
}
