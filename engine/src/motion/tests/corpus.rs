//! Real recordings on real characters, where the corpus is at hand.

use std::path::Path;

use super::{Played, character};
use crate::import::load;
use crate::model::{Binding, ClipId};
use crate::motion::Bone::{self, Foot, Head, Hips, Toes};
use crate::motion::bone::SIDES;

#[test]
fn the_corpus_s_recordings_drive_its_characters() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    let Ok(recordings) = corpus.join("bvh").read_dir() else { return eprintln!("skipped: no {}", corpus.display()) };
    let targets = ["Mannequin/Mannequin.gltf", "Knight.glb"].map(|file| load(corpus.join("gltf").join(file)).unwrap());
    for file in recordings {
        let source = Played::own(&load(file.unwrap().path()).unwrap(), ClipId::new(0));
        for played in targets.iter().chain([character()]).map(|target| source.on(target)) {
            let names = format!("{} on {}", source.model.name(), played.model.name());
            check_poses(&source, &played, &names);
            check_sliding(&source, &played, &names);
        }
    }
}

/// While a source's foot is all but still, at its ankle or its ball, the target's moves little more.
fn check_sliding(source: &Played, played: &Played, names: &str) {
    let times_s: Vec<_> = source.times_s((source.duration_s() * 20.0) as u16).skip(1).collect();
    let speed = |of: &Played, side, step: &[f32]| {
        let [hip, knee, ankle] = Bone::leg(side).map(|bone| of.place(bone, 0.0));
        let [ankle_move, ball_move] =
            [Foot(side), Toes(side)].map(|bone| (of.place(bone, step[1]) - of.place(bone, step[0])).length());
        ankle_move.min(ball_move) / (hip.distance(knee) + knee.distance(ankle)) / (step[1] - step[0])
    };
    let steps = SIDES.iter().flat_map(|&side| times_s.windows(2).map(move |step| (side, step)));
    let speeds = steps.map(|(side, step)| [source, played].map(|of| speed(of, side, step)));
    let planted: Vec<_> = speeds.filter(|speeds| speeds[0] < 0.1).collect();
    let extra = planted.iter().map(|[source, played]| played - source).sum::<f32>() / planted.len() as f32;
    assert!(extra < 0.05, "{names}: planted feet slide {extra} leg lengths a second more");
}

fn check_poses(source: &Played, played: &Played, names: &str) {
    let mut heights = Vec::new();
    for time_s in source.times_s(120).skip(1) {
        assert!(played.direction(Hips, Head, time_s).y > 0.3, "{names}: not upright at {time_s} s");
        for side in SIDES {
            let bend =
                |of: &Played, [a, b, c]: [_; 3]| of.direction(a, b, time_s).angle_between(of.direction(b, c, time_s));
            let (arm, leg) = (Bone::arm(side), Bone::leg(side));
            assert!((bend(source, arm) - bend(played, arm)).abs() < 0.05, "{names}: an elbow at {time_s} s");
            assert!((bend(source, leg) - bend(played, leg)).abs() < 0.9, "{names}: a knee at {time_s} s");
        }
        let pose = played.model.pose(played.clip, time_s).unwrap();
        let skinned =
            pose.parts.iter().zip(played.model.parts()).filter(|(_, part)| matches!(part.binding, Binding::Skinned(_)));
        heights.push(skinned.flat_map(|(posed, _)| &posed.positions).map(|vertex| vertex.y).fold(f32::MAX, f32::min));
    }
    // No sole sinks, and one comes down in each eighth of the recording, though the dance is mostly leaps.
    let least = |heights: &[f32]| heights.iter().copied().fold(f32::MAX, f32::min);
    let lows: Vec<_> = heights.chunks(15).map(least).collect();
    assert!(lows.iter().all(|low| (-0.01..0.03).contains(low)), "{names}: the soles come down to {lows:?}");
}
