//! The clips of `actions.glb`, judged on the character's skin.

use glam::Vec3;

use crate::file::{File, Vertex, list};

const LOOPS: [&str; 11] =
    ["Sit", "Sit2", "Sit3", "MexicanWave", "Cheer", "Cheer2", "Clap", "Guard", "Attack", "Shoot", "Hit"];

struct Actor {
    actions: File,
    vertices: Vec<Vertex>,
}

impl Actor {
    fn new() -> Self {
        Self { actions: File::parse(throng_assets::ACTIONS_GLB), vertices: File::committed().vertices() }
    }

    fn last_frame(&self, clip: &str) -> usize {
        self.actions.frame_count(self.actions.clip(clip))
    }

    /// Where the vertices that `is_wanted` picks, by their places at rest, are at a frame.
    fn skin(&self, clip: &str, frame: usize, is_wanted: impl Fn(Vec3) -> bool) -> Vec<Vec3> {
        let pose = self.actions.pose(self.actions.clip(clip), frame as f32);
        self.vertices.iter().filter(|vertex| is_wanted(vertex.position)).map(|vertex| vertex.skinned(&pose)).collect()
    }

    /// How far the skin moves from one clip's frame to another's.
    fn gap_m(&self, from: (&str, usize), to: (&str, usize)) -> f32 {
        largest_distance_m(&self.skin(from.0, from.1, |_| true), &self.skin(to.0, to.1, |_| true))
    }
}

fn largest_distance_m(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)))
}

#[test]
fn the_actions_have_the_characters_joints_and_no_mesh() {
    let (actions, character) = (Actor::new().actions, File::committed());
    let joints = list(&actions.json["nodes"]);
    assert_eq!(joints, &list(&character.json["nodes"])[..list(&character.json["skins"][0]["joints"]).len()]);
    assert!(actions.meshes().is_empty());
    assert_eq!(actions.clips().len(), LOOPS.len() + ["StandUp", "SitDown", "Fall", "Fall2"].len());
}

#[test]
fn each_action_ends_where_the_next_begins() {
    let actor = Actor::new();
    let pairs = [("Sit", "StandUp"), ("StandUp", "SitDown"), ("SitDown", "MexicanWave"), ("MexicanWave", "Sit")];
    let from_guard = ["Attack", "Hit", "Fall", "Fall2"].map(|next| ("Guard", next));
    for (clip, next) in pairs.into_iter().chain(from_guard).chain(LOOPS.map(|clip| (clip, clip))) {
        let gap_m = actor.gap_m((clip, actor.last_frame(clip)), (next, 0));
        assert!(gap_m < 0.001, "{gap_m} m from {clip} to {next}");
    }
}

#[test]
fn no_joint_flips_between_two_keys() {
    let actions = Actor::new().actions;
    for clip in actions.clips() {
        // The first sampler is the hips' place.
        for (joint, sampler) in list(&clip["samplers"])[1..].iter().enumerate() {
            let keys = Vec::from_iter(actions.numbers(&sampler["output"]).chunks(4).map(glam::Quat::from_slice));
            for (key, pair) in keys.windows(2).enumerate() {
                let degrees = 2.0 * pair[0].dot(pair[1]).min(1.0).acos().to_degrees();
                assert!(degrees < 45.0, "{}: joint {joint} turns by {degrees} degrees after key {key}", clip["name"]);
            }
        }
    }
}

#[test]
fn spectators_keep_their_toes_where_they_stand() {
    let actor = Actor::new();
    let is_toe = |rest: Vec3| rest.y == 0.0 && rest.z > 0.15;
    let planted = actor.skin("SitDown", 0, is_toe);
    assert!(!planted.is_empty());
    for clip in ["Sit", "Sit2", "Sit3", "StandUp", "SitDown", "MexicanWave", "Cheer", "Cheer2", "Clap"] {
        for frame in (0..=actor.last_frame(clip)).step_by(3) {
            let slip_m = largest_distance_m(&planted, &actor.skin(clip, frame, is_toe));
            assert!(slip_m < 0.005, "{clip} slips {slip_m} m at key {frame}");
        }
    }
}

#[test]
fn sitters_rest_on_a_seat_of_the_stated_height() {
    let actor = Actor::new();
    for clip in ["Sit", "Sit2", "Sit3"] {
        let over_seat = Vec::from_iter(actor.skin(clip, 0, |_| true).into_iter().filter(|point| point.z < -0.25));
        let (min, _) = bounds(&over_seat);
        assert!((min.y - 0.42).abs() < 0.03 && min.z > -0.56, "{clip} reaches to {min}");
    }
}

#[test]
fn the_fallen_lie_still_on_the_ground() {
    let actor = Actor::new();
    for clip in ["Fall", "Fall2"] {
        let last = actor.last_frame(clip);
        let (min, max) = bounds(&actor.skin(clip, last, |_| true));
        assert!(min.y.abs() < 0.025 && max.y < 0.45, "{clip} ends between {min} and {max}");
        assert!(actor.gap_m((clip, last - 3), (clip, last)) < 0.001, "{clip} still moves");
    }
}
