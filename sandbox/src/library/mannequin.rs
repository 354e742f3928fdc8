//! Mannequins of any proportions. Their rest pose, a T, and their joints' names are not the built-in character's.

use anyhow::Result;
use throng::Model;
use throng::glam::{Vec3, vec3};
use throng::model::JointId;

use super::shapes::RigBuilder;

/// Lengths in metres.
pub struct Mannequin {
    pub name: &'static str,
    pub leg: f32,
    pub trunk: f32,
    pub arm: f32,
    /// The radii of the trunk, of a limb and of the head.
    pub girth: f32,
    pub limb: f32,
    pub head: f32,
}

impl Mannequin {
    pub fn model(&self) -> Result<Model> {
        let mut rig = RigBuilder::new(self.name);
        let at = |share: f32| Vec3::Y * (self.limb + self.leg + share * self.trunk);
        let hips = rig.bone("pelvis", None, [at(0.1), at(0.2)], 0.9 * self.girth);
        let waist = rig.bone("spine_01", Some(hips), [at(0.3), at(0.5)], 0.85 * self.girth);
        let chest = rig.bone("spine_02", Some(waist), [at(0.55), at(0.75)], self.girth);
        let nape = at(0.9);
        let chin = at(0.75) + Vec3::Y * (self.girth + 0.03);
        let neck = rig.bone("neck_01", Some(chest), [nape, chin], 0.8 * self.limb);
        let head = rig.joint("head", Some(neck), chin);
        let skull = chin + Vec3::Y * 0.9 * self.head;
        rig.capsule(head, [skull; 2], self.head);
        rig.capsule(head, [skull, skull + Vec3::Z * self.head], 0.2 * self.head);
        for (side, outwards) in [("l", Vec3::X), ("r", Vec3::NEG_X)] {
            self.add_arm(&mut rig, chest, side, nape, outwards);
            self.add_leg(&mut rig, hips, side, at(0.0) + outwards * 0.6 * self.girth);
        }
        rig.build()
    }

    fn add_arm(&self, rig: &mut RigBuilder, chest: JointId, side: &str, nape: Vec3, outwards: Vec3) {
        let at = |share: f32| nape + outwards * (self.girth + self.limb + share * self.arm);
        let bones = [
            ("clavicle", [nape + outwards * 0.03, at(0.0)], 1.0),
            ("upperarm", [at(0.0), at(0.45)], 0.9),
            ("lowerarm", [at(0.45), at(0.87)], 0.75),
            ("hand", [at(0.87), at(1.0)], 0.9),
        ];
        self.add_limb(rig, chest, side, bones);
    }

    fn add_leg(&self, rig: &mut RigBuilder, hips: JointId, side: &str, hip: Vec3) {
        let ankle = hip.with_y(self.limb);
        let knee = hip.midpoint(ankle) + Vec3::Z * 0.01;
        let foot = vec3(0.0, 0.0, 0.04 + 0.1 * self.leg);
        let bones = [
            ("thigh", [hip, knee], 1.2),
            ("calf", [knee, ankle], 0.95),
            ("foot", [ankle, ankle + foot], 1.0),
            ("ball", [ankle + foot, ankle + 1.3 * foot], 1.0),
        ];
        self.add_limb(rig, hips, side, bones);
    }

    /// Each bone has a name, two ends and a relative thickness, and hangs from the one before.
    fn add_limb(&self, rig: &mut RigBuilder, mut parent: JointId, side: &str, bones: [(&str, [Vec3; 2], f32); 4]) {
        for (name, ends, thickness) in bones {
            parent = rig.bone(format!("{name}_{side}"), Some(parent), ends, thickness * self.limb);
        }
    }
}
