use glam::Vec3;

use crate::Transform;
use crate::animation::motion::{Bone, JointMap, Side};
use crate::model::{Joint, JointId, Model, ModelBuilder};

/// Each chain is a parent, or `-`, and then joints that hang from each other. One with `#` is there for each of `sides`.
/// A joint is a little above its parent, and far above one that has `Spine` in its name.
fn skeleton(chains: &[&str], sides: [&str; 2]) -> Model {
    let (mut builder, mut names) = (ModelBuilder::new("rig"), Vec::<String>::new());
    for chain in chains {
        for side in &sides[..if chain.contains('#') { 2 } else { 1 }] {
            let chain: Vec<_> = chain.split(", ").map(|name| name.replace('#', side)).collect();
            for pair in chain.windows(2) {
                let parent = names.iter().position(|name| *name == pair[0]).map(JointId::new);
                builder.add_joint(Joint::new(
                    &pair[1],
                    parent,
                    Transform::at(
                        Vec3::Y * if ["Spine", "SPINE"].iter().any(|long| pair[0].contains(long)) { 1.0 } else { 0.1 },
                    ),
                ));
                names.push(pair[1].clone());
            }
        }
    }
    builder.build().unwrap()
}

/// `expected` has the joints of the hips, the head and the right side's bones that have one, in order.
#[track_caller]
fn assert_guesses(chains: &[&str], sides: [&str; 2], expected: &str) {
    let model = skeleton(chains, sides);
    let map = JointMap::guess(&model, &model);
    let joints = Bone::all().filter(|bone| bone.side() != Some(Side::Left)).filter_map(|bone| map.source(bone));
    let names: Vec<_> = joints.map(|joint| model.joints()[joint.index()].name.as_str()).collect();
    assert_eq!(names.join(", "), expected.replace('#', sides[1]));
}

#[test]
fn mixamo_and_cmu_are_guessed_with_any_prefix_and_case() {
    let chains = [
        "-, m:Hips, m:Spine, m:Neck, m:Head, m:HeadTop_End",
        "m:Spine, m:#Shoulder, m:#Arm, m:#ForeArm, m:#Hand, m:#InHandIndex, m:#HandIndex1, m:#HandIndex2",
        "m:Hips, m:#HipJoint, m:#UpLeg, m:#Leg, m:#Foot, m:#ToeBase, m:#Toe_End",
    ];
    let expected = "m:Hips, m:Head, m:#Shoulder, m:#Arm, m:#ForeArm, m:#Hand, m:#HandIndex1, m:#UpLeg, m:#Leg, m:#Foot, m:#ToeBase";
    for prefix in ["mixamorig:", "mixamorig", "Actor1_", ""] {
        let chains = chains.map(|chain| chain.replace("m:", prefix));
        assert_guesses(&chains.each_ref().map(String::as_str), ["Left", "Right"], &expected.replace("m:", prefix));
    }
    let chains = chains.map(str::to_uppercase);
    assert_guesses(&chains.each_ref().map(String::as_str), ["LEFT", "RIGHT"], &expected.to_uppercase());
}

#[test]
fn unreal_and_kaykit_are_guessed_past_their_controls() {
    let unreal = [
        "-, root",
        "root, ik_foot_#",
        "root, pelvis, Spine_01, neck_01, head",
        "Spine_01, clavicle_#, upperarm_#, upperarm_twist_01_#",
        "upperarm_#, lowerarm_#, hand_#, ring_metacarpal_#, ring_01_#",
        "pelvis, thigh_#, calf_#, foot_#, ball_#",
    ];
    let expected =
        "pelvis, head, clavicle_#, upperarm_#, lowerarm_#, hand_#, ring_01_#, thigh_#, calf_#, foot_#, ball_#";
    assert_guesses(&unreal, ["l", "r"], expected);
    let kaykit = [
        "-, root, hips, Spine, head",
        "root, control-toe-roll.#, IK-foot.#, handIK.#, kneeIK.#",
        "Spine, upperarm.#, lowerarm.#, wrist.#, hand.#, handslot.#",
        "hips, upperleg.#, lowerleg.#, foot.#, toes.#",
    ];
    assert_guesses(
        &kaykit,
        ["l", "r"],
        "hips, head, upperarm.#, lowerarm.#, wrist.#, upperleg.#, lowerleg.#, foot.#, toes.#",
    );
}

#[test]
fn rigify_is_guessed_by_its_deforming_joints() {
    let chains = [
        "-, torso, head",
        "torso, ORG-thigh.#, foot_ik.#",
        "torso, DEF-Spine, DEF-Spine.003, DEF-Spine.004, DEF-Spine.006",
        "torso, DEF-shoulder.#",
        "DEF-Spine.003, DEF-upper_arm.#, DEF-upper_arm.#.001, DEF-forearm.#, DEF-forearm.#.001, DEF-hand.#, DEF-f_pinky.01.#",
        "DEF-Spine, DEF-pelvis.#",
        "-, DEF-thigh.#, DEF-thigh.#.001, DEF-shin.#, DEF-foot.#, DEF-toe.#",
    ];
    let model = skeleton(&chains, ["L", "R"]);
    let map = JointMap::guess(&model, &model);
    for (bone, name) in [
        ("head", "DEF-Spine.006"),
        ("left-shoulder", "DEF-shoulder.L"),
        ("left-lower-arm", "DEF-forearm.L"),
        ("right-little", "DEF-f_pinky.01.R"),
        ("right-upper-leg", "DEF-thigh.R"),
    ] {
        assert_eq!(map.source(bone.parse().unwrap()), model.joint(name).ok(), "{bone}");
    }
}

#[test]
fn biped_and_vrm_are_guessed() {
    let biped = [
        "-, Bip01, Bip01 Pelvis, Bip01 spine, Bip01 Spine1, Bip01 Neck, Bip01 Head, Bip01 HeadNub",
        "Bip01 Neck, Bip01 # Clavicle, Bip01 # UpperArm, Bip01 # Forearm, Bip01 # Hand, Bip01 # Finger0, Bip01 # Finger01",
        "Bip01 # Hand, Bip01 # Finger2",
        "Bip01 spine, Bip01 # Thigh, Bip01 # Calf, Bip01 # Foot, Bip01 # Toe0",
    ];
    let expected = "Pelvis, Head, # Clavicle, # UpperArm, # Forearm, # Hand, # Finger0, # Finger2, # Thigh, # Calf, # Foot, # Toe0";
    assert_guesses(&biped, ["L", "R"], &format!("Bip01 {}", expected.replace(", ", ", Bip01 ")));
    let vrm = [
        "-, Hips, Spine, UpperChest, Neck, Head",
        "UpperChest, #Shoulder, #UpperArm, #LowerArm, #Hand, #LittleProximal, #LittleDistal",
        "Hips, #UpperLeg, #LowerLeg, #Foot, #Toes",
    ];
    let expected =
        "Hips, Head, #Shoulder, #UpperArm, #LowerArm, #Hand, #LittleProximal, #UpperLeg, #LowerLeg, #Foot, #Toes";
    [["left", "right"], ["J_Bip_L_", "J_Bip_R_"]].into_iter().for_each(|sides| assert_guesses(&vrm, sides, expected));
}

#[test]
fn joints_that_are_named_for_the_joint_and_not_the_bone_are_guessed() {
    let chains = ["-, Hips, Spine, Head", "Spine, #Collar, #Shoulder, #Elbow, #Wrist", "Hips, #Hip, #Knee, #Ankle"];
    assert_guesses(&chains, ["Left", "Right"], "Hips, Head, #Collar, #Shoulder, #Elbow, #Wrist, #Hip, #Knee, #Ankle");
    let chains = ["-, root, Spine, head", "Spine, #humerus, #radius, #wrist", "root, #femur, #tibia, #foot"];
    assert_guesses(&chains, ["l", "r"], "root, head, #humerus, #radius, #wrist, #femur, #tibia, #foot");
}

#[test]
fn the_guess_builds_on_what_is_set() {
    let model = skeleton(&["-, base, Spine, Head", "Spine, Arm#, Elbow#", "base, Bein#, Knee#, Foot#"], ["L", "R"]);
    let mut map = JointMap::guess(&model, &model);
    map.set_target(Bone::UpperLeg(Side::Left), Some("BeinL")).unwrap();
    map.set_target(Bone::UpperLeg(Side::Right), Some("BeinR")).unwrap();
    map.set_target(Bone::Head, None).unwrap();
    assert_eq!([map.source(Bone::Hips), map.target(Bone::Hips)], [None, model.joint("base").ok()]);
    assert_eq!([map.source(Bone::Head), map.target(Bone::Head)], [model.joint("Head").ok(), None]);
}
