//! The morph targets. Each is one smooth deformation of space, so whatever fits at rest fits at any weights.

use glam::{Mat3, Vec3, vec2, vec3};

use crate::curve::{ramp, track};
use crate::skeleton::{ALONG_ARM, Bone, ELBOW_M, WRIST_M};

pub struct Target {
    pub name: &'static str,
    /// How far a point of the rest pose moves at full weight.
    pub offset: fn(Vec3) -> Vec3,
}

pub const TARGETS: [Target; 2] =
    [Target { name: "Feminine", offset: feminine }, Target { name: "Heavy", offset: heavy }];

impl Target {
    /// A normal at full weight, by the inverse transpose of the deformation's Jacobian.
    pub fn normal(&self, position: Vec3, normal: Vec3) -> Vec3 {
        const STEP_M: f32 = 0.008;
        let [x, y, z] = Vec3::AXES.map(|axis| {
            axis + ((self.offset)(position + axis * STEP_M) - (self.offset)(position - axis * STEP_M)) / (2.0 * STEP_M)
        });
        (Mat3::from_cols(x, y, z).inverse().transpose() * normal).normalize()
    }
}

/// By what share each girth grows: keyed by height, or for the arm by the distance from the shoulder.
struct Growth {
    width: &'static [(f32, f32)],
    front: &'static [(f32, f32)],
    back: &'static [(f32, f32)],
    arm: &'static [(f32, f32)],
    leg: &'static [(f32, f32)],
}

impl Growth {
    /// Limbs swell about their bones, so that the joints stay in the middle of them.
    fn offset(&self, point: Vec3) -> Vec3 {
        let left = point.with_x(point.x.abs());
        let Vec3 { x, y, z } = left;
        let depth = track(if z > 0.0 { self.front } else { self.back }, y);
        // What stands clear of the trunk, such as a bag, is carried along rather than stretched.
        let trunk = vec3(x.min(0.2) * track(self.width, y), 0.0, z.clamp(-0.13, 0.13) * depth);

        let from_leg = vec3((x - Bone::LowerLeg.rest().x) * ramp(0.0, 0.04, x), 0.0, z);
        let leg = from_leg * track(self.leg, y);

        let from_shoulder = left - Bone::UpperArm.rest();
        let along_m = from_shoulder.dot(ALONG_ARM);
        let from_arm = from_shoulder - ALONG_ARM * along_m;
        let on_arm = (ramp(0.13, 0.05, from_arm.length()) * ramp(-0.08, 0.04, along_m)).max(ramp(0.3, 0.38, x));

        let offset = trunk.lerp(leg, ramp(0.9, 0.7, y)).lerp(from_arm * track(self.arm, along_m), on_arm);
        offset.with_x(offset.x * point.x.signum())
    }
}

fn feminine(point: Vec3) -> Vec3 {
    const GROWTH: Growth = Growth {
        width: &[(0.88, 0.06), (0.96, 0.02), (1.09, -0.17), (1.24, -0.11), (1.38, -0.09), (1.47, -0.13), (1.6, 0.0)],
        front: &[(0.9, -0.03), (1.08, -0.15), (1.25, -0.08), (1.4, -0.1), (1.5, -0.02), (1.56, 0.0)],
        back: &[(0.88, 0.1), (0.96, 0.04), (1.1, -0.17), (1.3, -0.1), (1.47, -0.1), (1.58, 0.0)],
        arm: &[(0.0, -0.17), (ELBOW_M, -0.17), (WRIST_M, -0.12)],
        leg: &[(0.05, 0.0), (0.16, -0.08), (0.5, -0.06), (0.75, 0.04)],
    };
    let from_bust = vec2(0.75 * (point.x.abs() - 0.06), point.y - 1.255).length();
    let bust = 0.042 * ramp(0.11, 0.0, from_bust) * ramp(0.0, 0.09, point.z);
    GROWTH.offset(point) + Vec3::Z * bust
}

fn heavy(point: Vec3) -> Vec3 {
    const GROWTH: Growth = Growth {
        width: &[(0.88, 0.17), (1.06, 0.32), (1.25, 0.16), (1.39, 0.07), (1.48, 0.2), (1.54, 0.11), (1.62, 0.0)],
        front: &[(0.85, 0.2), (1.05, 0.66), (1.25, 0.28), (1.42, 0.16), (1.5, 0.05), (1.56, 0.0)],
        back: &[(0.88, 0.22), (1.08, 0.27), (1.3, 0.15), (1.47, 0.14), (1.58, 0.0)],
        arm: &[(0.0, 0.18), (0.12, 0.27), (ELBOW_M, 0.2), (WRIST_M, 0.08)],
        leg: &[(0.05, 0.0), (0.16, 0.08), (0.36, 0.18), (0.5, 0.17), (0.75, 0.25)],
    };
    GROWTH.offset(point)
}
