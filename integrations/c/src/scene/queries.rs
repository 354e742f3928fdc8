//! Queries
//!
//! A query is answered by the next frame of its scene, once that has finished. Until then, asking for its answer is
//! THRONG_RESULT_NOT_READY. An answer can be read any number of times, until the query is destroyed.

use std::sync::Arc;

use throng::glam::Affine3A;
use throng::{Found, Hit, Pending, Ray, Scene, Transform};

use super::regions::ThrongRegion;
use super::state::{alive, model_of};
use crate::boundary::prelude::*;

/// A stretch of a line.
#[repr(C)]
pub struct ThrongRay {
    pub from: ThrongVec3,
    /// It need not have unit length.
    pub direction: ThrongVec3,
    pub length_m: f32,
}

pub(super) enum Question {
    Within { found: Pending<Found>, region_count: usize },
    Rays(Pending<Vec<Option<Hit>>>),
    Pick(Pending<Option<Hit>>),
    Transforms(Pending<Vec<Transform>>),
    Joint(Pending<Affine3A>),
    States(Pending<Vec<Arc<str>>>),
}

pub(super) struct Query {
    pub scene: ThrongScene,
    pub question: Question,
}

impl Object for Query {
    const KIND: &'static str = "query";
}

fn ask(
    scene: ThrongScene,
    out_query: Out<ThrongQuery>,
    question: impl FnOnce(&mut Scene) -> Result<Question>,
) -> Result {
    let out = out_query.one("out_query")?;
    out.set(ThrongQuery { id: registry::add(Query { scene, question: scene.with(question)? }) })
}

/// Asks who is in each of some regions, with room for `most` characters in all. See throng_answer_characters().
#[unsafe(no_mangle)]
pub extern "C" fn throng_query_regions(
    scene: ThrongScene,
    regions: In<ThrongRegion>,
    count: usize,
    most: usize,
    out_query: Out<ThrongQuery>,
) -> ThrongResult {
    call(|| {
        let regions = regions.slice(count, "regions")?.iter().map(ThrongRegion::get).collect::<Result<Vec<_>>>()?;
        ask(scene, out_query, |scene| {
            Ok(Question::Within { found: scene.find_within(&regions, most)?, region_count: count })
        })
    })
}

/// Asks what each of some rays meets first: the level, or a character's bounding box. See throng_answer_hits().
#[unsafe(no_mangle)]
pub extern "C" fn throng_query_rays(
    scene: ThrongScene,
    rays: In<ThrongRay>,
    count: usize,
    out_query: Out<ThrongQuery>,
) -> ThrongResult {
    call(|| {
        let convert =
            |ray: &ThrongRay| Ray { from: ray.from.into(), direction: ray.direction.into(), length_m: ray.length_m };
        let rays: Vec<_> = rays.slice(count, "rays")?.iter().map(convert).collect();
        ask(scene, out_query, |scene| Ok(Question::Rays(scene.cast_rays(&rays)?)))
    })
}

/// Asks what the next frame's first view shows at a pixel, counted from its top left. See throng_answer_hits().
#[unsafe(no_mangle)]
pub extern "C" fn throng_query_pick(scene: ThrongScene, x: u32, y: u32, out_query: Out<ThrongQuery>) -> ThrongResult {
    call(|| ask(scene, out_query, |scene| Ok(Question::Pick(scene.pick([x, y])))))
}

/// Asks where in the world the device has these characters. See throng_answer_transforms().
#[unsafe(no_mangle)]
pub extern "C" fn throng_query_transforms(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    out_query: Out<ThrongQuery>,
) -> ThrongResult {
    call(|| {
        ask(scene, out_query, |scene| {
            Ok(Question::Transforms(scene.read_transforms(&alive(scene, &characters, count)?)?))
        })
    })
}

/// Asks where a joint is, whether or not its character is seen. See throng_answer_joint().
#[unsafe(no_mangle)]
pub extern "C" fn throng_query_joint(
    scene: ThrongScene,
    character: ThrongCharacter,
    joint: In<c_char>,
    out_query: Out<ThrongQuery>,
) -> ThrongResult {
    call(|| {
        ask(scene, out_query, |scene| {
            let joint = model_of(scene, character.into())?.joint(joint.text("joint")?)?;
            Ok(Question::Joint(scene.read_joint(character.into(), joint)?))
        })
    })
}

/// Asks which state each layer of a character's graph is in, or is fading to. See throng_answer_states().
#[unsafe(no_mangle)]
pub extern "C" fn throng_query_states(
    scene: ThrongScene,
    character: ThrongCharacter,
    out_query: Out<ThrongQuery>,
) -> ThrongResult {
    call(|| ask(scene, out_query, |scene| Ok(Question::States(scene.read_states(character.into())?))))
}

/// Destroys a query, answered or not.
#[unsafe(no_mangle)]
pub extern "C" fn throng_query_destroy(query: ThrongQuery) -> ThrongResult {
    call(|| registry::remove::<Query>(query.id))
}
