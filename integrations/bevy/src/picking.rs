//! A backend for `bevy_picking`. The device answers a few frames later, and the last answer holds until the next.

use std::collections::VecDeque;

use bevy::camera::visibility::RenderLayers;
use bevy::picking::backend::ray::{RayId, RayMap};
use bevy::picking::backend::{HitData, PointerHits};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use throng::{Hit, Pending};

use crate::cameras::{CrowdLayers, FirstCamera};
use crate::convert::{ToBevy, ToThrong};
use crate::scene::{Owners, ThrongScene};

/// With so many read-backs unanswered, no more are requested for a pointer.
const MOST_IN_FLIGHT: usize = 8;
const RAY_LENGTH_M: f32 = 1e5;

enum Request {
    /// Exact, but only the frame's first view answers it.
    Pixel(Pending<Option<Hit>>),
    /// Against the characters' bounding boxes.
    Ray(Pending<Vec<Option<Hit>>>),
}

impl Request {
    /// `None` until it has arrived. A frame that failed has hit nothing.
    fn result(&self) -> Option<Option<Hit>> {
        match self {
            Self::Pixel(pending) => pending.get().map(|result| *result.ok()?),
            Self::Ray(pending) => pending.get().map(|result| *result.ok()?.first()?),
        }
    }
}

/// What one pointer is over, through one camera.
#[derive(Default)]
pub(crate) struct Probe {
    in_flight: VecDeque<Request>,
    latest: Option<Hit>,
}

pub(crate) fn pick_characters(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, &GlobalTransform, Option<&RenderLayers>), With<Camera3d>>,
    (first, crowd_layers, owners): (Res<FirstCamera>, Res<CrowdLayers>, Res<Owners>),
    mut scene: ResMut<ThrongScene>,
    mut probes: Local<HashMap<RayId, Probe>>,
    mut hits: MessageWriter<PointerHits>,
) {
    probes.retain(|id, _| rays.map.contains_key(id));
    for (&id, ray) in rays.iter() {
        let Ok((camera, place, layers)) = cameras.get(id.camera) else { continue };
        if !crowd_layers.meets(layers) || scene.character_count() == 0 {
            continue;
        }
        let probe = probes.entry(id).or_default();
        while let Some(result) = probe.in_flight.front().and_then(Request::result) {
            probe.latest = result;
            probe.in_flight.pop_front();
        }
        if probe.in_flight.len() < MOST_IN_FLIGHT {
            let is_first = first.0.is_some_and(|first| first.entity == id.camera && !first.is_tied);
            let pixel = pixel_of(ray, camera, place).filter(|_| is_first);
            probe.in_flight.extend(request(&mut scene, ray, pixel));
        }

        let Some((hit, character)) = probe.latest.and_then(|hit| Some((hit, hit.character(&scene)?))) else { continue };
        let own_entity = owners.entity_of_character.get(&character).copied();
        let Some(entity) = own_entity.or_else(|| owners.crowd_of(character, &scene)) else { continue };
        let position = hit.position().to_bevy();
        let data = HitData::new_with_extra(id.camera, position.distance(ray.origin), Some(position), None, character);
        hits.write(PointerHits::new(id.pointer, vec![(entity, data)], camera.order as f32));
    }
}

/// The pixel that a pointer's ray passes through, from the top left of the camera's viewport.
fn pixel_of(ray: &Ray3d, camera: &Camera, place: &GlobalTransform) -> Option<UVec2> {
    let ndc = camera.world_to_ndc(place, ray.get_point(10.0))?;
    Some((vec2(0.5 + 0.5 * ndc.x, 0.5 - 0.5 * ndc.y) * camera.physical_viewport_size()?.as_vec2()).as_uvec2())
}

fn request(scene: &mut throng::Scene, ray: &Ray3d, pixel: Option<UVec2>) -> Option<Request> {
    if let Some(pixel) = pixel {
        return Some(Request::Pixel(scene.pick(pixel.into())));
    }
    let (from, direction) = (ray.origin.to_throng(), ray.direction.as_vec3().to_throng());
    scene.cast_rays(&[throng::Ray { from, direction, length_m: RAY_LENGTH_M }]).ok().map(Request::Ray)
}
