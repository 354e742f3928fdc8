//! The IK solvers, which bend a pose towards its targets. This is the CPU reference of `deform/pose/ik.glsl`.
//!
//! Each goal is solved in *base space*, which is that of its first joint's parent.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use throng_shaders::layout::{
    CHAIN_MOMENTUM, IK_CHAIN, IK_FEET, IK_TWO_BONE, IkAim, IkLink, IkSolver, NONE, STRAIGHT_SINE,
};

use super::Ik;
use super::compile::Tables;
use crate::animation::rotation::{across, any_across, arc_about, limited, nlerp, unit_or, unit_rotation};
use crate::{Terrain, Transform};

/// `joints` are relative to their parents, and `transform` is the character's.
pub(crate) fn solve(
    Ik(ik): &Ik,
    aims: &[IkAim],
    transform: Transform,
    terrain: Option<&Terrain>,
    joints: &mut [Transform],
) {
    let mut pose = SolverPose { ik, joints: ik.joints.iter().map(|held| joints[held.joint as usize]).collect() };
    let world_from_model = Transform { position: Vec3::ZERO, ..transform }.to_affine();
    for (solver, aim) in ik.solvers.iter().zip(aims).filter(|(_, aim)| aim.weight > 0.0) {
        let links = &ik.links[solver.first_link as usize..][..solver.link_count as usize];
        let world_from_base = world_from_model * pose.ancestor_from(pose.parent(links[0].place), NONE);
        let [target, pole] =
            [aim.target, aim.pole].map(|point| inverse_transform_point(world_from_base, point - transform.position));
        let pole = (aim.has_pole != 0).then_some(pole);
        match solver.kind {
            IK_FEET => {
                if let Some(terrain) = terrain {
                    pose.feet(solver, links, aim.weight, transform, terrain);
                }
            }
            IK_TWO_BONE => pose.weighted(links, aim.weight, |pose| pose.two_bone(links, target, pole)),
            IK_CHAIN => pose.weighted(links, aim.weight, |pose| pose.chain(solver, links, target, world_from_base)),
            _ => pose.look(&links[0], target, aim.weight),
        }
    }
    for (held, local) in ik.joints.iter().zip(pose.joints) {
        joints[held.joint as usize] = local;
    }
}

/// The vector that `matrix` takes to `vector`, or zero if the matrix flattens space.
fn inverse_transform_vector(matrix: Affine3A, vector: Vec3) -> Vec3 {
    let size = (matrix.matrix3.transpose().abs() * Vec3::ONE).max_element().max(1e-30);
    let unit = matrix.matrix3 / size;
    if unit.determinant().abs() < 1e-9 { Vec3::ZERO } else { unit.inverse() * vector / size }
}

fn inverse_transform_point(matrix: Affine3A, point: Vec3) -> Vec3 {
    inverse_transform_vector(matrix, point - Vec3::from(matrix.translation))
}

fn within_limit(link: &IkLink, rotation: Quat) -> Quat {
    let neutral = Quat::from_vec4(link.neutral);
    let mut turn = neutral.conjugate() * rotation;
    if link.axis != Vec3::ZERO {
        turn = unit_rotation(Quat::from_vec4((link.axis * turn.xyz().dot(link.axis)).extend(turn.w)));
    }
    (neutral * limited(turn, link.limit)).normalize()
}

/// The local transforms of the joints that the goals involve, indexed by their places.
struct SolverPose<'a> {
    ik: &'a Tables,
    joints: Vec<Transform>,
}

impl SolverPose<'_> {
    fn parent(&self, place: u32) -> u32 {
        self.ik.joints[place as usize].parent
    }

    fn at(&mut self, link: &IkLink) -> &mut Transform {
        &mut self.joints[link.place as usize]
    }

    /// The local transforms of a joint and its ancestors, up to but not including `ancestor`.
    fn upwards(&self, place: u32, ancestor: u32) -> impl Iterator<Item = Transform> {
        let places = std::iter::successors(Some(place), |&place| (place != NONE).then(|| self.parent(place)));
        places.take_while(move |&place| place != ancestor).map(|place| self.joints[place as usize])
    }

    /// The matrix from a joint's space to an ancestor's, or to the model's for [`NONE`].
    fn ancestor_from(&self, place: u32, ancestor: u32) -> Affine3A {
        self.upwards(place, ancestor).fold(Affine3A::IDENTITY, |below, local| local.to_affine() * below)
    }

    fn origin_in(&self, link: &IkLink, ancestor: u32) -> Vec3 {
        self.ancestor_from(link.place, ancestor).translation.into()
    }

    fn rotation_in(&self, place: u32, ancestor: u32) -> Quat {
        self.upwards(place, ancestor).fold(Quat::IDENTITY, |below, local| local.rotation * below)
    }

    /// Runs `solve`, and blends its rotations with the earlier ones by `weight`.
    fn weighted(&mut self, links: &[IkLink], weight: f32, solve: impl FnOnce(&mut Self)) {
        let before: Vec<_> = links.iter().map(|link| self.at(link).rotation).collect();
        solve(self);
        for (link, before) in links.iter().zip(before) {
            let joint = self.at(link);
            joint.rotation = nlerp(before, joint.rotation, weight);
        }
    }

    /// Bends the middle joint by the law of cosines, and then swings the whole limb to the target.
    fn two_bone(&mut self, links: &[IkLink], target: Vec3, pole: Option<Vec3>) {
        let (base, middle) = (self.parent(links[0].place), &links[1]);
        let [a, b, c] = [0, 1, 2].map(|at| self.origin_in(&links[at], base));
        let (first, second) = (a.distance(b), b.distance(c));
        if first.min(second) < 1e-9 {
            return;
        }
        let (along, lower) = ((b - a) / first, (c - b) / second);
        let fold = across(lower, along);
        let usual = across(self.rotation_in(middle.place, base) * middle.axis, along);
        // A limb that is straight, or a little past it, is mirrored to its usual side.
        let mirrored = 2.0 * (0.01 - fold.dot(usual)).max(0.0) * (2.0 - fold.length() / STRAIGHT_SINE).clamp(0.0, 1.0);
        let fold = unit_or(fold + usual * mirrored, any_across(along));
        // The limb stops just short of straight and of shut, where its angle would change ever faster.
        let reach =
            a.distance(target).max((first - second).abs() + 1e-4 * (first + second)).min(0.9999 * (first + second));
        let cosine = ((reach * reach - first * first - second * second) / (2.0 * first * second)).clamp(-1.0, 1.0);
        let bent = along * cosine + fold * (1.0 - cosine * cosine).sqrt();
        let hinge = along.cross(fold);
        let parent = self.rotation_in(self.parent(middle.place), base);
        self.at(middle).rotation =
            (parent.conjugate() * arc_about(lower, bent, hinge) * parent * self.at(middle).rotation).normalize();

        let end = along * first + bent * second;
        let way = unit_or(target - a, end.normalize());
        let mut swing = arc_about(end, way, hinge);
        if let Some(pole) = pole {
            // The pole counts for less as it nears the limb's line, where it gives no direction.
            let wanted = unit_or(pole - a, way).cross(way);
            let now = swing * hinge;
            swing = arc_about(now, now.lerp(unit_or(wanted, now), (wanted.length() * 20.0).min(1.0)), way) * swing;
        }
        self.at(&links[0]).rotation = (swing * self.at(&links[0]).rotation).normalize();
    }

    /// One round of cyclic coordinate descent, starting at the tip. Returns where the tip ends up, in base space.
    fn sweep(&mut self, links: &[IkLink], base: u32, target: Vec3) -> Vec3 {
        let (last, turning) = (&links[links.len() - 1], &links[..links.len() - 1]);
        let mut tip = self.at(last).position;
        let mut target = inverse_transform_point(self.ancestor_from(self.parent(last.place), base), target);
        for link in turning.iter().rev() {
            let local = self.at(link);
            let [from, to] = [tip, target].map(|point| across(point * local.scale, link.axis));
            target = local.position + local.rotation * (target * local.scale);
            local.rotation = within_limit(link, local.rotation * arc_about(from, to, link.axis));
            tip = local.position + local.rotation * (tip * local.scale);
        }
        tip
    }

    fn chain(&mut self, solver: &IkSolver, links: &[IkLink], target: Vec3, world_from_base: Affine3A) {
        let (base, last) = (self.parent(links[0].place), links.len() - 1);
        for link in &links[..last] {
            let joint = self.at(link);
            joint.rotation = within_limit(link, joint.rotation);
        }
        let mut miss = target - self.origin_in(&links[last], base);
        // Aiming a little aside at first bends a straight chain whose target is on its own line.
        let mut lead = vec3(0.03, 0.05, 0.08) * miss.length();
        for _ in 0..solver.steps {
            if world_from_base.transform_vector3(miss).length() <= solver.distance {
                break;
            }
            miss = target - self.sweep(links, base, target + lead);
            lead = CHAIN_MOMENTUM * (lead + miss);
        }
    }

    fn look(&mut self, link: &IkLink, target: Vec3, weight: f32) {
        let local = self.at(link);
        let facing = unit_or(local.rotation * (link.axis * local.scale), Vec3::ZERO);
        let way = unit_or(target - local.position, facing);
        // The look fades out for a target straight behind, rather than snap from one shoulder to the other.
        let t = ((facing.dot(way) + 1.0) / 0.2).clamp(0.0, 1.0);
        let turn = limited(arc_about(facing, way, Vec3::ZERO), link.limit);
        local.rotation = nlerp(Quat::IDENTITY, turn, weight * t * t * (3.0 - 2.0 * t)) * local.rotation;
    }

    /// Sinks the pelvis as far as the lowest foot needs. Each leg then keeps its ankle as high above the ground under it as
    /// the clip has it above the floor.
    fn feet(&mut self, solver: &IkSolver, links: &[IkLink], weight: f32, transform: Transform, terrain: &Terrain) {
        let world_from_model = Transform { position: Vec3::ZERO, ..transform }.to_affine();
        let max_step = solver.distance * transform.scale.y;
        // A character that is lifted off the ground lets go of it.
        let weight = weight
            * (2.0 - 2.0 * (transform.position.y - terrain.height_at(transform.position)) / max_step).clamp(0.0, 1.0);
        if weight == 0.0 {
            return;
        }
        let ground_under = |point: Vec3| -> (f32, Vec2) {
            let (height, slope) = terrain.at(transform.position.xz() + point.xz());
            ((height - transform.position.y).clamp(-max_step, max_step), slope)
        };
        let ankle_of = |held: &Self, leg: &[IkLink]| world_from_model.transform_point3(held.origin_in(&leg[2], NONE));
        let sink = links[1..].chunks(3).map(|leg| ground_under(ankle_of(self, leg)).0).fold(f32::MAX, f32::min);
        let world_from_base = world_from_model * self.ancestor_from(self.parent(links[0].place), NONE);
        self.at(&links[0]).position += inverse_transform_vector(world_from_base, Vec3::Y * sink * weight);
        for leg in links[1..].chunks(3) {
            let base = self.parent(leg[0].place);
            let foot = &leg[2];
            let ankle = ankle_of(self, leg);
            let world_from_hips = world_from_model * self.ancestor_from(base, NONE);
            let (rise, slope) = ground_under(ankle);
            let animated = self.rotation_in(foot.place, base);
            self.two_bone(
                leg,
                inverse_transform_point(world_from_hips, ankle + Vec3::Y * (rise - sink) * weight),
                None,
            );

            // The foot tilts to the slope, less so the higher the clip lifts it.
            let lift = (ankle.y - sink * weight) / transform.scale.y - foot.height;
            let slope = slope * weight * (1.0 - 2.0 * lift / solver.distance).clamp(0.0, 1.0);
            let [up, normal] =
                [Vec3::Y, vec3(-slope.x, 1.0, -slope.y)].map(|way| inverse_transform_vector(world_from_hips, way));
            let parent = self.rotation_in(self.parent(foot.place), base);
            self.at(foot).rotation = (parent.conjugate() * arc_about(up, normal, Vec3::ZERO) * animated).normalize();
        }
    }
}
