//! Real clips on real characters.

use std::path::{Path, PathBuf};

use super::remake::Remake;
use super::{Played, character, joint_gap};
use crate::animation::motion::Bone::{self, Foot, Head, Hips, Toes};
use crate::animation::motion::JointMap;
use crate::animation::motion::bone::SIDES;
use crate::asset::import::load;
use crate::model::{Binding, ClipId, Model};

fn corpus(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus").join(path)
}

/// The glTF files in a folder and in those below it.
fn gltf_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let below = |path: PathBuf| if path.is_dir() { gltf_files(&path) } else { vec![path] };
    let files = entries.flat_map(|entry| below(entry.unwrap().path()));
    files.filter(|path| path.extension().is_some_and(|ending| ending == "glb" || ending == "gltf")).collect()
}

/// The diagonal of the box around the rest pose.
fn size(model: &Model) -> f32 {
    let points: Vec<_> = model.rest_pose().parts.into_iter().flat_map(|part| part.positions).collect();
    let [low, high] = [glam::Vec3::min, glam::Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap());
    low.distance(high)
}

#[test]
#[ignore = "needs the corpus"]
fn every_animated_file_plays_its_own_clips_the_same_when_it_borrows_them() {
    let mut checked = 0;
    for path in gltf_files(&corpus("gltf")) {
        let model = load(&path).unwrap();
        if model.clips().is_empty() {
            continue;
        }
        // The second source is the same skeleton under another root, so that no id means what it did.
        for source in [load(&path).unwrap(), Remake::of(&model).under_a_root().build()] {
            let borrower = model.with_clips_from([&source]).unwrap();
            for clip in 0..model.clips().len() {
                let [own, borrowed] =
                    [clip, model.clips().len() + clip].map(|it| Played::own(&borrower, ClipId::new(it)));
                let gap = joint_gap(&borrowed, &own) / size(&model);
                assert!(gap < 1e-4, "{}, clip {clip}: joints are {gap} of its size apart", path.display());
            }
        }
        checked += 1;
    }
    assert!(checked >= 40, "only {checked} animated files were found");
}

#[test]
#[ignore = "needs the corpus"]
fn the_knight_keeps_its_sword_and_lends_its_clips_to_its_kin() {
    let [knight, warrior] =
        ["gltf/Knight.glb", "gltf/SkeletonWarriorMeshopt.glb"].map(|file| load(corpus(file)).unwrap());
    let chop = Played::own(&knight, knight.clip("1H_Melee_Attack_Chop").unwrap());
    let again = JointMap::guess(&knight, &knight).retarget(chop.clip).unwrap().to_clip();
    assert!(joint_gap(&Played::new(&knight, again), &chop) < 1e-3);

    let warrior = warrior.with_clips_from([&knight]).unwrap();
    let borrowed = Played::own(&warrior, warrior.clip("1H_Melee_Attack_Chop").unwrap());
    assert!(borrowed.joint("handslot.r", 0.5).distance(chop.joint("handslot.r", 0.5)) < 1e-3);
}

#[test]
#[ignore = "needs the corpus"]
fn an_animal_with_a_humanoid_s_names_is_refused_a_clip_that_it_lacks_joints_for() {
    let fox = load(corpus("gltf/Fox.glb")).unwrap();
    let docked = Remake::of(&fox).renamed(|name| name.replace("b_Tail02", "b_Stump")).build();
    let message = docked.with_clips_from([&fox]).unwrap_err().to_string();
    assert!(message.contains(r#"moves "b_Tail02_013""#), "{message}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_s_recordings_drive_its_characters() {
    let targets = ["gltf/Mannequin/Mannequin.gltf", "gltf/Knight.glb"].map(|file| load(corpus(file)).unwrap());
    for file in ["bvh/cmu_walk.bvh", "bvh/fair_dab.bvh", "bvh/rokoko_dance.bvh"] {
        let source = Played::own(&load(corpus(file)).unwrap(), ClipId::new(0));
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
