//! BVH skeletons and motion.

use throng::glam::Vec3;
use throng::model::{JointId, Track};

use crate::fixture::{BVH, assert_refused, assert_warns, content, load};

#[test]
fn joints_rest_at_their_offsets_and_end_sites_are_none() {
    let model = load(BVH).unwrap();
    let joints: Vec<_> = model.joints().iter().map(|it| (&*it.name, it.parent, it.rest.position)).collect();
    assert_eq!(joints, [("Hüfte", None, Vec3::new(1.0, 2.0, 3.0)), ("rig:Left Arm", Some(JointId::new(0)), Vec3::Y)]);
    assert_eq!((model.parts().len(), model.clips().len(), model.clips()[0].duration_s()), (0, 1, 0.5));
}

#[test]
fn each_joint_has_its_own_channels_and_order() {
    let model = load(BVH).unwrap();
    let [Track::Position(_, hips), Track::Rotation(_, z_then_x), Track::Rotation(_, x_then_z)] =
        &model.clips()[0].tracks[..]
    else {
        panic!("{:?}", model.clips())
    };
    assert_eq!(hips.values, [Vec3::new(1.0, 7.0, 3.0), Vec3::new(1.0, 8.0, 3.0)]);
    assert!((z_then_x.values[1] * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    assert!((x_then_z.values[1] * Vec3::X).abs_diff_eq(Vec3::Z, 1e-6));
}

#[test]
fn layout_and_letter_case_change_nothing() {
    let spellings = [
        ("\n{\n", " {"),
        ("\n}", "}"),
        ("Frames: 2\nFrame Time: ", "frames :2.0 FRAME  TIME:"),
        ("End Site", "END SITE"),
        ("rotation", "Rotation"),
        ("0\n8 90", "0 8\n\n90\n"),
        ("0\n8", "0 8"),
        (" 0 ", " 0\n"),
    ];
    for (from, to) in spellings {
        assert_eq!(content(&load(BVH.replace(from, to)).expect(to)), content(&load(BVH).unwrap()), "{to}");
    }
}

#[test]
fn a_clip_can_have_one_frame_or_none() {
    let model = load(BVH.replace("Frames: 2", "Frames: 1").replace(".5", "0")).unwrap();
    assert_eq!(model.clips()[0].tracks[0].times_s(), [0.0]);
    assert_warns(&model, "2 frames, but 1 are declared");
    assert_eq!(load(BVH.replace("Frames: 2", "Frames: 0")).unwrap().clips()[0].tracks, []);
}

#[test]
fn a_broken_file_names_its_line() {
    for (from, to, words) in [
        ("Frames: 2", "Frames: 99999999999", "line 20: the file is truncated"),
        ("Frames: 2", "Frames: -1", "line 17: expected the number of frames"),
        ("0 90 90\n", "0 90 90\n1\n", "line 21: the motion has 13 values"),
        ("0 90 90\n", "0 90 90 1\n", "line 20: the frame has 7 values, but the joints have 6 channels"),
        ("0 90 90\n", "0 90", "line 20: the file is truncated"),
        ("0\n8 90", "\n0 8 90", "line 19: the frame has 5 values"),
        ("0\n8 90", "0 1 2 3\n1 2 3 8 90", "line 19: the frame has 9 values"),
        ("0\n8 90", "0 1 2 3\n1 2 3 4 5 6\n1 2 3 8 90", "line 19: the frame has 9 values"),
        (".5", "0,5", "line 18: \"0,5\" has a decimal comma"),
        (".5", "0", "line 18: the frame time is 0"),
        ("7 0", "NaN 0", "line 19: \"NaN\" is not a finite number"),
        ("Yposition", "Wposition", "line 5: expected a channel"),
        ("CHANNELS 2", "CHANNELS 4000000000", "line 9: a joint cannot have"),
        ("}\nMOTION", "MOTION", "line 15: expected OFFSET"),
        ("MOTION", "}", "line 16: expected ROOT or MOTION"),
    ] {
        assert_refused(load(BVH.replace(from, to)), &[words]);
    }
}

#[test]
fn a_skeleton_alone_loads_with_a_warning() {
    let model = load(BVH.split("MOTION").next().unwrap()).unwrap();
    assert_eq!((model.joints(), model.clips()), (load(BVH).unwrap().joints(), &[][..]));
    assert_warns(&model, "no MOTION section");
}

#[test]
fn an_end_sites_channels_take_their_columns_and_drive_nothing() {
    let with = |channels: &str| BVH.replace("0 1 0\n}", &format!("0 1 0\nCHANNELS {channels}\n}}"));
    for text in [with("0"), with("1 Xrotation").replace("0\n8", "0 5\n8").replace("90 90\n", "90 90 5\n")] {
        let model = load(text).unwrap();
        assert_eq!(model.clips(), load(BVH).unwrap().clips());
        assert_warns(&model, "an end site has channels");
    }
}
