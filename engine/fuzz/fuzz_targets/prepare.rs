//! From a file to a prepared model. Random bytes seldom make a valid rig, so an input that starts with `rig:` is a recipe
//! for one.

#![no_main]

#[path = "../../src/fixtures/odd_rig/mod.rs"]
mod odd_rig;

libfuzzer_sys::fuzz_target!(|input: &[u8]| match input.strip_prefix(b"rig:") {
    Some(recipe) => throng_fuzz::prepare(&odd_rig::from_recipe(recipe)),
    None => throng_fuzz::prepare(input),
});
