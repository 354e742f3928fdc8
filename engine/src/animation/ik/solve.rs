//! Bends a pose towards its targets. Twin of `deform/pose/ik.glsl`, which explains the steps.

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
    let mut held = Held { ik, joints: ik.joints.iter().map(|held| joints[held.joint as usize]).collect() };
    let world_from_model = Transform { position: Vec3::ZERO, ..transform }.to_affine();
    for (solver, aim) in ik.solvers.iter().zip(aims).filter(|(_, aim)| aim.weight > 0.0) {
        let links = &ik.links[solver.first_link as usize..][..solver.link_count as usize];
        let world_from_base = world_from_model * held.ancestor_from(held.parent(links[0].place), NONE);
        let [target, pole] =
            [aim.target, aim.pole].map(|point| undo_point(world_from_base, point - transform.position));
        match solver.kind {
            IK_FEET => terrain.into_iter().for_each(|terrain| held.feet(solver, links, aim.weight, transform, terrain)),
            IK_TWO_BONE => held
                .weighted(links, aim.weight, |held| held.two_bone(links, target, (aim.has_pole != 0).then_some(pole))),
            IK_CHAIN => held.weighted(links, aim.weight, |held| held.chain(solver, links, target, world_from_base)),
            _ => held.look(&links[0], target, aim.weight),
        }
    }
    ik.joints.iter().zip(held.joints).for_each(|(held, local)| joints[held.joint as usize] = local);
}

fn undo_vector(matrix: Affine3A, vector: Vec3) -> Vec3 {
    let size = (matrix.matrix3.transpose().abs() * Vec3::ONE).max_element().max(1e-30);
    let unit = matrix.matrix3 / size;
    if unit.determinant().abs() < 1e-9 { Vec3::ZERO } else { unit.inverse() * vector / size }
}

fn undo_point(matrix: Affine3A, point: Vec3) -> Vec3 {
    undo_vector(matrix, point - Vec3::from(matrix.translation))
}

fn within_limit(link: &IkLink, rotation: Quat) -> Quat {
    let neutral = Quat::from_vec4(link.neutral);
    let mut turn = neutral.conjugate() * rotation;
    if link.axis != Vec3::ZERO {
        turn = unit_rotation(Quat::from_vec4((link.axis * turn.xyz().dot(link.axis)).extend(turn.w)));
    }
    (neutral * limited(turn, link.limit)).normalize()
}

/// The joints that the goals involve, by their places.
struct Held<'a> {
    ik: &'a Tables,
    joints: Vec<Transform>,
}

impl Held<'_> {
    fn parent(&self, place: u32) -> u32 {
        self.ik.joints[place as usize].parent
    }

    fn at(&mut self, link: &IkLink) -> &mut Transform {
        &mut self.joints[link.place as usize]
    }

    /// A joint and those above it, short of `ancestor`.
    fn upwards(&self, place: u32, ancestor: u32) -> impl Iterator<Item = Transform> {
        let places = std::iter::successors(Some(place), |&place| (place != NONE).then(|| self.parent(place)));
        places.take_while(move |&place| place != ancestor).map(|place| self.joints[place as usize])
    }

    fn ancestor_from(&self, place: u32, ancestor: u32) -> Affine3A {
        self.upwards(place, ancestor).fold(Affine3A::IDENTITY, |below, local| local.to_affine() * below)
    }

    fn origin_in(&self, link: &IkLink, ancestor: u32) -> Vec3 {
        self.ancestor_from(link.place, ancestor).translation.into()
    }

    fn rotation_in(&self, place: u32, ancestor: u32) -> Quat {
        self.upwards(place, ancestor).fold(Quat::IDENTITY, |below, local| local.rotation * below)
    }

    fn weighted(&mut self, links: &[IkLink], weight: f32, solve: impl FnOnce(&mut Self)) {
        let before: Vec<_> = links.iter().map(|link| self.at(link).rotation).collect();
        solve(self);
        links
            .iter()
            .zip(before)
            .for_each(|(link, before)| self.at(link).rotation = nlerp(before, self.at(link).rotation, weight));
    }

    fn two_bone(&mut self, links: &[IkLink], target: Vec3, pole: Option<Vec3>) {
        let (base, middle) = (self.parent(links[0].place), &links[1]);
        let [a, b, c] = [0, 1, 2].map(|at| self.origin_in(&links[at], base));
        let (first, second) = (a.distance(b), b.distance(c));
        if first.min(second) < 1e-9 {
            return;
        }
        let (along, lower) = ((b - a) / first, (c - b) / second);
        let (fold, usual) = (across(lower, along), across(self.rotation_in(middle.place, base) * middle.axis, along));
        let mirrored = 2.0 * (0.01 - fold.dot(usual)).max(0.0) * (2.0 - fold.length() / STRAIGHT_SINE).clamp(0.0, 1.0);
        let fold = unit_or(fold + usual * mirrored, any_across(along));
        let reach =
            a.distance(target).max((first - second).abs() + 1e-4 * (first + second)).min(0.9999 * (first + second));
        let cosine = ((reach * reach - first * first - second * second) / (2.0 * first * second)).clamp(-1.0, 1.0);
        let (bent, hinge) = (along * cosine + fold * (1.0 - cosine * cosine).sqrt(), along.cross(fold));
        let parent = self.rotation_in(self.parent(middle.place), base);
        self.at(middle).rotation =
            (parent.conjugate() * arc_about(lower, bent, hinge) * parent * self.at(middle).rotation).normalize();

        let end = along * first + bent * second;
        let way = unit_or(target - a, end.normalize());
        let mut swing = arc_about(end, way, hinge);
        if let Some(pole) = pole {
            let (wanted, now) = (unit_or(pole - a, way).cross(way), swing * hinge);
            swing = arc_about(now, now.lerp(unit_or(wanted, now), (wanted.length() * 20.0).min(1.0)), way) * swing;
        }
        self.at(&links[0]).rotation = (swing * self.at(&links[0]).rotation).normalize();
    }

    fn sweep(&mut self, links: &[IkLink], base: u32, target: Vec3) -> Vec3 {
        let (last, turning) = (&links[links.len() - 1], &links[..links.len() - 1]);
        let (mut tip, mut target) =
            (self.at(last).position, undo_point(self.ancestor_from(self.parent(last.place), base), target));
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
        links[..last].iter().for_each(|link| self.at(link).rotation = within_limit(link, self.at(link).rotation));
        let mut miss = target - self.origin_in(&links[last], base);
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
        let t = ((facing.dot(way) + 1.0) / 0.2).clamp(0.0, 1.0);
        let turn = limited(arc_about(facing, way, Vec3::ZERO), link.limit);
        local.rotation = nlerp(Quat::IDENTITY, turn, weight * t * t * (3.0 - 2.0 * t)) * local.rotation;
    }

    fn feet(&mut self, solver: &IkSolver, links: &[IkLink], weight: f32, transform: Transform, terrain: &Terrain) {
        let (world_from_model, most) =
            (Transform { position: Vec3::ZERO, ..transform }.to_affine(), solver.distance * transform.scale.y);
        let weight = weight
            * (2.0 - 2.0 * (transform.position.y - terrain.height_at(transform.position)) / most).clamp(0.0, 1.0);
        if weight == 0.0 {
            return;
        }
        let ground_under = |point: Vec3| -> (f32, Vec2) {
            let (height, slope) = terrain.at(transform.position.xz() + point.xz());
            ((height - transform.position.y).clamp(-most, most), slope)
        };
        let ankle_of = |held: &Self, leg: &[IkLink]| world_from_model.transform_point3(held.origin_in(&leg[2], NONE));
        let sink = links[1..].chunks(3).map(|leg| ground_under(ankle_of(self, leg)).0).fold(f32::MAX, f32::min);
        let world_from_base = world_from_model * self.ancestor_from(self.parent(links[0].place), NONE);
        self.at(&links[0]).position += undo_vector(world_from_base, Vec3::Y * sink * weight);
        for leg in links[1..].chunks(3) {
            let (base, foot, ankle) = (self.parent(leg[0].place), &leg[2], ankle_of(self, leg));
            let (world_from_hips, (rise, slope)) =
                (world_from_model * self.ancestor_from(base, NONE), ground_under(ankle));
            let animated = self.rotation_in(foot.place, base);
            self.two_bone(leg, undo_point(world_from_hips, ankle + Vec3::Y * (rise - sink) * weight), None);

            let lift = (ankle.y - sink * weight) / transform.scale.y - foot.height;
            let slope = slope * weight * (1.0 - 2.0 * lift / solver.distance).clamp(0.0, 1.0);
            let [up, normal] = [Vec3::Y, vec3(-slope.x, 1.0, -slope.y)].map(|way| undo_vector(world_from_hips, way));
            let parent = self.rotation_in(self.parent(foot.place), base);
            self.at(foot).rotation = (parent.conjugate() * arc_about(up, normal, Vec3::ZERO) * animated).normalize();
        }
    }
}
