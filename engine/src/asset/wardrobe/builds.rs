//! Samples a body's builds from its ranges, and stands each on the ground.

use glam::{FloatExt, Quat};

use super::Body;
use super::error::{Place, WardrobeError};
use super::short_forms::Span;
use super::soles::Soles;
use crate::animation::{Locals, Pose};
use crate::model::{Build, JointBuild, Model, Part, Topology, hash};

const FACTORS: [f32; 2] = [0.25, 4.0];
const ANGLES_RAD: [f32; 2] = [-1.6, 1.6];
/// The most that an outfit can hold.
const MAX_WIDTH: f32 = 3.99;

/// A Latin hypercube: each range is divided into as many steps as there are builds, and each build has another step of it.
struct Sampler {
    build: u32,
    count: u32,
    /// How many ranges have been sampled.
    dimension: u32,
}

impl Sampler {
    fn next(&mut self, Span([from, to]): Span) -> f32 {
        // The first range rises from build to build, and each other has an order of its own.
        let key = |build: u32| if self.dimension == 0 { build } else { hash(hash(self.dimension).wrapping_add(build)) };
        let rank = (0..self.count).filter(|&other| key(other) < key(self.build)).count();
        self.dimension += 1;
        from.lerp(to, if self.count == 1 { 0.5 } else { rank as f32 / (self.count - 1) as f32 })
    }
}

pub(super) struct Builder<'a> {
    model: &'a Model,
    rest: Pose,
    rest_area: f32,
    soles: Soles,
    /// Their height at rest.
    ground: f32,
    /// The lowest joint that is above all the soles.
    pelvis: Option<usize>,
}

/// That of all parts together.
fn surface_area(model: &Model, pose: &Pose) -> f32 {
    let of_part = |part: &Part| {
        let (mesh, vertices) = (&model.meshes()[part.mesh.index()], pose.skin(model, part));
        let of_face = |face: &[u32; 3]| {
            let [a, b, c] = face.map(|corner| vertices[corner as usize].0);
            (b - a).cross(c - a).length() / 2.0
        };
        if mesh.topology == Topology::Triangles { mesh.indices.as_chunks().0.iter().map(of_face).sum() } else { 0.0 }
    };
    model.parts().iter().map(of_part).sum()
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Model) -> Self {
        let rest = Pose::sample(model, None, 0.0);
        let soles = Soles::new(model, &rest);
        let (ground, pelvis) = (soles.height(model, &rest), soles.pelvis(model));
        Self { model, rest_area: surface_area(model, &rest), rest, soles, ground, pelvis }
    }

    pub fn builds_of(&self, place: &Place, body: &Body) -> Result<Vec<Build>, WardrobeError> {
        let count = body.build_count() as u32;
        (0..count).map(|build| self.sample(place, body, Sampler { build, count, dimension: 0 })).collect()
    }

    fn sample(&self, place: &Place, body: &Body, mut sampler: Sampler) -> Result<Build, WardrobeError> {
        let model = self.model;
        place.within("height", body.height.0, FACTORS)?;
        let height = sampler.next(body.height);
        let sized = |joint: &crate::model::Joint| JointBuild {
            scale: if joint.parent.is_none() { height } else { 1.0 },
            ..JointBuild::NONE
        };
        let mut build = Build {
            joints: model.joints().iter().map(sized).collect(),
            morphs: vec![None; model.morphs().len()],
            stride: height,
            width: height,
        };
        for (name, &span) in &body.morphs {
            place.within("morphs", span.0, [-1.0, 1.0])?;
            let weight = sampler.next(span);
            for morph in
                place.at("morphs").at(name).find_all("morph", name, model.morphs().iter().map(|it| &it.name))?
            {
                build.morphs[morph] = Some(weight);
                for (corrective, share) in model.morphs()[morph].corrective_weights(weight) {
                    build.morphs[corrective.index()] = Some(share.clamp(-1.0, 1.0));
                }
            }
        }
        for (place, joints) in place.list("joints", &body.joints) {
            place.within("scale", joints.scale.0, FACTORS)?;
            place.within("bow_rad", joints.bow_rad.0, ANGLES_RAD)?;
            place.within("tilt_rad", joints.tilt_rad.0, ANGLES_RAD)?;
            place.require(!joints.names.is_empty(), || "it needs the `names` of its joints".into())?;
            let [scale, bow, tilt] = [joints.scale, joints.bow_rad, joints.tilt_rad].map(|span| sampler.next(span));
            for (place, name) in place.list("names", &joints.names) {
                let joint = place.find_all("joint", name, model.joints().iter().map(|it| &it.name))?[0];
                let own = &mut build.joints[joint];
                own.scale *= scale;
                own.rotation *= self.in_parent_space(joint, Quat::from_rotation_z(tilt) * Quat::from_rotation_x(bow));
            }
        }
        self.stand(&mut build);
        place.require((0.1..8.0).contains(&build.stride), || {
            "its legs would be under a tenth or over 8 times their length".into()
        })?;
        let area_ratio = surface_area(model, &self.rest_pose_of(&build)) / self.rest_area;
        if area_ratio.is_normal() {
            build.width = (area_ratio / build.stride).clamp(FACTORS[0], MAX_WIDTH);
        }
        Ok(build)
    }

    /// A turn about the model's axes at rest, as the joint's parent sees it.
    fn in_parent_space(&self, joint: usize, turn: Quat) -> Quat {
        let Some(parent) = self.model.rigging().parent(joint) else { return turn };
        let (_, rotation, _) = self.rest.model_from_joint[parent].to_scale_rotation_translation();
        if rotation.is_finite() { (rotation.inverse() * turn * rotation).normalize() } else { turn }
    }

    fn rest_pose_of(&self, build: &Build) -> Pose {
        let mut locals = Locals::sample(self.model, None, 0.0);
        build.apply(&mut locals.joints, &mut locals.morph_weights);
        Pose::new(self.model, locals)
    }

    /// Scales the path of the pelvis in every clip by the length of the legs. The feet then touch the ground wherever they did.
    fn stand(&self, build: &mut Build) {
        let model = self.model;
        if let Some(pelvis) = self.pelvis {
            let legs = |pose: &Pose| pose.model_from_joint[pelvis].translation.y - self.soles.height(model, pose);
            let (own, built) = (legs(&self.rest), legs(&self.rest_pose_of(build)));
            // A pelvis that is no higher than the soles says nothing of any legs.
            let top = self.rest.model_from_joint.iter().map(|joint| joint.translation.y).fold(self.ground, f32::max);
            if own > (0.1 * (top - self.ground)).max(1e-6) {
                build.stride = built / own;
            }
        }
        let roots = (0..model.joints().len()).filter(|&joint| model.rigging().parent(joint).is_none());
        for joint in roots.clone().chain(self.pelvis.into_iter().flat_map(|pelvis| model.lineage(pelvis))) {
            let scale_above: f32 = model.lineage(joint).skip(1).map(|above| build.joints[above].scale).product();
            build.joints[joint].stretch = build.stride / scale_above;
        }
        let lift = self.ground - self.soles.height(model, &self.rest_pose_of(build));
        roots.for_each(|root| build.joints[root].lift = lift);
    }
}
