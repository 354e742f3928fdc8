//! Says what a frame has left out or simplified for lack of room.

use throng::FrameStats;

use crate::output::{grouped, mib};
use crate::stage::Stage;

/// One phrase for each kind of thing that was short of room, with the flag that gives it more if there is one.
pub fn shortfalls(stats: &FrameStats, stage: &Stage) -> Vec<String> {
    let mut phrases = Vec::new();
    if stats.dropped_lights > 0 {
        let dropped = grouped(stats.dropped_lights);
        let all = grouped(stats.lights + stats.dropped_lights);
        phrases.push(format!("{dropped} of {all} lights in view thinned out (--max-lights)"));
    }
    if stats.unshadowed_lights > 0 {
        let all = grouped(stats.shadowed_lights + stats.unshadowed_lights);
        phrases.push(format!(
            "{} of {all} lights in view without their shadows (--max-shadow-maps)",
            grouped(stats.unshadowed_lights)
        ));
    }
    if stats.dropped_particles_so_far > 0 {
        let dropped = grouped(stats.dropped_particles_so_far);
        let alive = grouped(stats.particles);
        // The engine has one count for the particles that either limit leaves out.
        let flags =
            if stage.has_marker_emitters { "--max-events for markers, or --max-particles" } else { "--max-particles" };
        phrases.push(format!("{dropped} particles thinned out so far, with {alive} alive ({flags})"));
    }
    if stats.unsorted_layers > 0 {
        phrases.push(format!("{} pixels of blended surfaces out of order", grouped(stats.unsorted_layers)));
    }
    if stats.spilled_bytes > 0 {
        phrases.push(format!(
            "{:.0} MiB in the host's slower memory, since the device's is full",
            mib(stats.spilled_bytes)
        ));
    } else if stats.memory.on_device() > stats.memory_budget_bytes {
        let over = mib(stats.memory.on_device() - stats.memory_budget_bytes);
        phrases.push(format!("{over:.0} MiB over the memory budget (--device-memory)"));
    }
    phrases
}
