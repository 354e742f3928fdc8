//! Says what a frame has left out or simplified for lack of room.

use throng::FrameStats;

use crate::output::grouped;

/// One phrase for each kind of thing that was short of room, with the flag that gives it more if there is one.
pub fn shortfalls(stats: &FrameStats) -> Vec<String> {
    let all_lights = grouped(stats.lights + stats.dropped_lights);
    let kinds = [
        (stats.dropped_lights.into(), format!("of {all_lights} lights in view thinned out (--max-lights)")),
        (
            stats.dropped_particles_so_far,
            format!("particles thinned out so far, with {} alive (--max-particles)", grouped(stats.particles)),
        ),
        (stats.unsorted_layers.into(), "pixels of blended surfaces out of order".to_owned()),
    ];
    let short = kinds.into_iter().filter(|(count, _)| *count > 0);
    short.map(|(count, what)| format!("{} {what}", grouped(count))).collect()
}
