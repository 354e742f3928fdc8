//! Times one tick of Hanabi's particles, doing the work of the particle rows in Throng's `kernels` benchmark.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy_hanabi::prelude::*;

use crate::Outcome;
use crate::driver::{build_app, capture, settle_pipelines, step};
use crate::options::Options;
use crate::report::{JsonLine, differing_pixels, percentile};
use crate::scene::build_stage;

/// Particles that start just over 50 x 50 m of ground, fall under gravity and drag, and bounce on it.
fn rain(count: u32) -> EffectAsset {
    let writer = ExprWriter::new();
    let random = || writer.rand(VectorType::VEC3F) - writer.lit(Vec3::splat(0.5));
    let start = random() * writer.lit(Vec3::new(50.0, 0.5, 50.0)) + writer.lit(Vec3::Y * 0.25);
    let starts = [
        SetAttributeModifier::new(Attribute::POSITION, start.expr()),
        SetAttributeModifier::new(Attribute::VELOCITY, random().normalized().expr()),
        SetAttributeModifier::new(Attribute::AGE, writer.lit(0.0).expr()),
        SetAttributeModifier::new(Attribute::LIFETIME, writer.lit(100.0).expr()),
    ];
    let gravity = AccelModifier::new(writer.lit(Vec3::NEG_Y * 9.81).expr());
    let drag = LinearDragModifier::new(writer.lit(0.1).expr());

    // Hanabi has no collider. This bounce is cheaper than Throng's, which has Coulomb friction and finds the speed at the contact.
    let [position, velocity] = [Attribute::POSITION, Attribute::VELOCITY].map(|attribute| writer.attr(attribute));
    let is_under = writer.lit(0.0).step(position.clone().y().max(velocity.clone().y()));
    let bounced = velocity.clone().mix(velocity * writer.lit(Vec3::new(0.8, -0.5, 0.8)), is_under);
    let bounce = SetAttributeModifier::new(Attribute::VELOCITY, bounced.expr());
    let above = position.max(writer.lit(Vec3::new(-1e30, 0.0, -1e30)));
    let lift = SetAttributeModifier::new(Attribute::POSITION, above.expr());

    let effect = EffectAsset::new(count, SpawnerSettings::once((count as f32).into()), writer.finish())
        .with_simulation_condition(SimulationCondition::Always)
        .update(gravity)
        .update(drag)
        .update(bounce)
        .update(lift)
        .render(SetSizeModifier { size: Vec3::splat(0.02).into() });
    starts.into_iter().fold(effect, EffectAsset::init)
}

fn median_frame_ms(app: &mut App, o: &Options) -> Outcome<f64> {
    settle_pipelines(app, 3)?;
    let mut frame_ms = (0..o.warmup + o.frames).map(|_| step(app)).collect::<Outcome<Vec<_>>>()?;
    Ok(percentile(&mut frame_ms[o.warmup..], 0.5))
}

/// Prints what `count` particles that are simulated and not drawn add to a frame.
pub fn run(o: &Options, count: u32) -> Outcome<()> {
    let mut app = build_app(o)?;
    let stage = build_stage(app.world_mut(), o);
    let empty_ms = median_frame_ms(&mut app, o)?;

    let effect = app.world_mut().resource_mut::<Assets<EffectAsset>>().add(rain(count));
    let effect = app.world_mut().spawn(ParticleEffect::new(effect)).id();
    settle_pipelines(&mut app, 5)?;
    let pair = capture(&mut app, &stage.target, 2)?;
    let moving_pixels = differing_pixels(&pair[0], &pair[1]);
    if moving_pixels == 0 {
        return Err("two consecutive frames are identical: no particle moved".into());
    }
    app.world_mut().entity_mut(effect).insert(Visibility::Hidden);
    let frame_ms = median_frame_ms(&mut app, o)?;

    let mut line = JsonLine::default();
    line.put("engine", "bevy_hanabi 0.19.0");
    line.put("particles", count);
    line.put("adapter", &app.world().resource::<RenderAdapterInfo>().name);
    line.put("moving_pixels", moving_pixels);
    line.number("empty_frame_ms", empty_ms);
    line.number("frame_ms_median", frame_ms);
    line.number("particles_ms", frame_ms - empty_ms);
    line.print();
    Ok(())
}
