//! Answers to queries

use throng::Pending;
use throng::glam::{Mat4, Vec3};

use super::queries::{Query, Question};
use crate::boundary::prelude::*;

/// The first thing in a ray's way, or the nearest opaque surface under a pixel.
#[repr(C)]
pub struct ThrongHit {
    /// 0 for the ground and the level, and for one that has been despawned since.
    pub character: ThrongCharacter,
    pub position: ThrongVec3,
    /// False if there was nothing.
    pub is_hit: bool,
}

fn answer<T>(pending: &Pending<T>) -> Result<&T> {
    let answer =
        pending.get().ok_or_else(|| Error::new(ThrongResult::NotReady, "the query's frame has not finished"))?;
    Ok(answer.map_err(Clone::clone)?)
}

fn other_question(function: &str) -> Result {
    Err(Error::invalid(format!("the query does not come from {function}")))
}

/// Lists those who were in the region at index `region`. `out_missed`, which may be null, gets how many more there
/// were, in all the regions together, than the query had room for.
#[unsafe(no_mangle)]
pub extern "C" fn throng_answer_characters(
    query: ThrongQuery,
    region: usize,
    out_characters: Out<ThrongCharacter>,
    capacity: usize,
    out_count: Out<usize>,
    out_missed: Out<usize>,
) -> ThrongResult {
    call(|| {
        let query = registry::get::<Query>(query.id)?;
        let Question::Within { found, region_count } = &query.question else {
            return other_question("throng_query_regions");
        };
        if region >= *region_count {
            return Err(Error::invalid(format!("region is {region}, but the query has {region_count} regions")));
        }
        let (out, count) = (out_characters.array(capacity, "out_characters")?, out_count.one("out_count")?);
        let (missed, found) = (out_missed.optional_array(1, "out_missed")?, answer(found)?);
        let characters = query.scene.with_state(|state| Ok(found.characters(region, &state.scene)))?;
        out.fill(characters.iter().map(|&character| character.into()));
        missed.set(found.missed()).and(count.set(characters.len()))
    })
}

/// A hit for each ray, or the one of a pick.
#[unsafe(no_mangle)]
pub extern "C" fn throng_answer_hits(query: ThrongQuery, out_hits: Out<ThrongHit>, capacity: usize) -> ThrongResult {
    call(|| {
        let (query, out) = (registry::get::<Query>(query.id)?, out_hits.array(capacity, "out_hits")?);
        let hits = match &query.question {
            Question::Rays(hits) => answer(hits)?.as_slice(),
            Question::Pick(hit) => std::slice::from_ref(answer(hit)?),
            _ => return other_question("throng_query_rays or throng_query_pick"),
        };
        query.scene.with(|scene| {
            out.fill_all(hits.iter().map(|hit| ThrongHit {
                character: hit.as_ref().and_then(|hit| hit.character(scene)).into(),
                position: hit.as_ref().map_or(Vec3::ZERO, |hit| hit.position()).into(),
                is_hit: hit.is_some(),
            }))
        })
    })
}

/// A transform for each character that was asked about.
#[unsafe(no_mangle)]
pub extern "C" fn throng_answer_transforms(
    query: ThrongQuery,
    out_transforms: Out<ThrongTransform>,
    capacity: usize,
) -> ThrongResult {
    call(|| {
        let query = registry::get::<Query>(query.id)?;
        let Question::Transforms(transforms) = &query.question else {
            return other_question("throng_query_transforms");
        };
        out_transforms.array(capacity, "out_transforms")?.fill_all(answer(transforms)?.iter().map(|&each| each.into()))
    })
}

/// The transform from the joint's space to the world.
#[unsafe(no_mangle)]
pub extern "C" fn throng_answer_joint(query: ThrongQuery, out_world_from_joint: Out<ThrongMat4>) -> ThrongResult {
    call(|| {
        let query = registry::get::<Query>(query.id)?;
        let Question::Joint(joint) = &query.question else { return other_question("throng_query_joint") };
        out_world_from_joint.one("out_world_from_joint")?.set(Mat4::from(*answer(joint)?).into())
    })
}

/// Lists the name of each layer's state.
#[unsafe(no_mangle)]
pub extern "C" fn throng_answer_states(
    query: ThrongQuery,
    out_names: Out<*const c_char>,
    capacity: usize,
    out_count: Out<usize>,
) -> ThrongResult {
    call(|| {
        let query = registry::get::<Query>(query.id)?;
        let Question::States(states) = &query.question else { return other_question("throng_query_states") };
        let (out, count) = (out_names.array(capacity, "out_names")?, out_count.one("out_count")?);
        let states = answer(states)?;
        out.fill(states.iter().map(|name| lasting(name)));
        count.set(states.len())
    })
}
