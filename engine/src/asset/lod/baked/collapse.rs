//! Merging a cage's nodes in pairs, cheapest first.
//!
//! The cost is the rise in the fourth powers of the distances between cage and surface, both ways and in many poses.
//! That power follows the worst distance closely but still sees the others. What nobody can see has no probes, so it
//! costs nothing to lose. Two faces that come to lie back to back both go, so a closed surface stays closed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3A;

use super::cage::{Cage, Node, Patch};
use super::target::Target;
use crate::asset::lod::probe::nearest::{Tree, distance_squared};
use crate::asset::lod::probe::{Face, corners, cross};

/// A merge is judged on about this many probes at most.
const PROBES_PER_MERGE: usize = 64;
/// What turning a face over costs, in mean probes for each probe that its area is worth.
const FLIP_COST: f32 = 2.0;
/// The search for a probe's nearest face ends at one that costs less than this share of a mean probe.
const NEAR_ENOUGH: f32 = 0.5;
/// Separate pieces may merge once there are this few faces. Before that, it tangles more than it saves.
const JOINING_FACES: usize = 120;

/// One way to collapse. Greedy choices among the last few faces are luck, so it pays to try several.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// Chooses among the probes.
    seed: usize,
    /// What losing all the area around a pair costs, in mean probes for each probe there.
    shrink_cost: f32,
}

pub(super) const TRIALS: [Trial; 3] =
    [Trial { seed: 0, shrink_cost: 1.0 }, Trial { seed: 1, shrink_cost: 0.1 }, Trial { seed: 2, shrink_cost: 5.0 }];

/// A probe of one pose, and its squared distance from the face that owns it.
#[derive(Clone, Copy)]
struct Probe {
    point: Vec3A,
    pose: u32,
    gap: f32,
    face: u32,
}

struct Collapser<'a, 'b> {
    targets: &'b [Target<'b>],
    cage: Cage<'a>,
    /// The nodes in each pose.
    posed: Vec<Vec<Vec3A>>,
    fans: Vec<Vec<u32>>,
    /// For each node, those of other pieces that it may merge with.
    partners: Vec<Vec<u32>>,
    /// For each face that remains, its probes and what it costs by straying from the surface.
    owned: Vec<Option<(Vec<Probe>, f32)>>,
    /// For each node, the merge after which its surroundings last changed.
    changed: Vec<u32>,
    /// The mean cost of a probe at the start.
    scale: f32,
    /// The probes to a unit of twice the area.
    density: f32,
    trial: Trial,
    plans: Vec<Plan<'a>>,
    /// Costs, each with a position in `plans`.
    queue: BinaryHeap<Reverse<(i32, usize)>>,
    merges: u32,
}

/// A merge that was worked out after `made` others.
#[derive(Clone, Copy)]
struct Plan<'a> {
    pair: [u32; 2],
    node: Node<'a>,
    made: u32,
}

/// `cage` with `count` faces or just under, and no fewer than one.
pub(super) fn collapse<'a>(cage: Cage<'a>, count: usize, targets: &[Target], trial: Trial) -> Cage<'a> {
    let mut left = cage.faces.len();
    if left <= count {
        return cage;
    }
    let mut collapser = Collapser::new(cage, targets, trial);
    for a in 0..collapser.cage.nodes.len() as u32 {
        collapser.neighbours(a).into_iter().filter(|&b| a < b).for_each(|b| collapser.offer([a, b]));
    }
    while let Some(Plan { pair, node, .. }) = (left > count).then(|| collapser.cheapest()).flatten() {
        let patch = Patch::new(&collapser.cage.faces, &collapser.fans, pair);
        let lost = patch.before.len() - patch.after.len();
        if lost < left {
            left -= lost;
            let known = collapser.neighbours(pair[0]);
            collapser.merge(&patch, node);
            let new = collapser.neighbours(pair[0]).into_iter().filter(|other| !known.contains(other));
            new.for_each(|other| collapser.offer([pair[0], other]));
        }
    }
    let faces = collapser.cage.faces.iter().zip(&collapser.owned).filter(|(_, owned)| owned.is_some());
    Cage::new(faces.map(|(&face, _)| face), |node| collapser.cage.nodes[node as usize])
}

/// An integer that sorts as `cost` does.
fn ordered(cost: f32) -> i32 {
    let bits = cost.to_bits() as i32;
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

impl<'a, 'b> Collapser<'a, 'b> {
    fn new(cage: Cage<'a>, targets: &'b [Target], trial: Trial) -> Self {
        let points = cage.points();
        let tree = Tree::new(&points, &cage.faces);
        let mut probes = vec![Vec::new(); cage.faces.len()];
        for (target, pose) in targets.iter().zip(0..) {
            for (found, &point) in target.owners(&cage, &tree).iter().zip(&target.probes) {
                probes[found.face as usize].push(Probe { point, pose, gap: found.distance_squared, face: found.face });
            }
        }
        let count = probes.iter().map(Vec::len).sum::<usize>() as f32;
        let area: f32 = cage.faces.iter().map(|&face| cross(corners(&points, face)).length()).sum();
        let mut collapser = Self {
            targets,
            posed: targets.iter().map(|target| cage.posed(target.frame)).collect(),
            fans: cage.fans(),
            partners: vec![Vec::new(); points.len()],
            owned: Vec::new(),
            changed: vec![0; points.len()],
            scale: probes.iter().flatten().map(|probe| probe.gap * probe.gap).sum::<f32>() / count,
            density: count / area.max(1e-6),
            cage,
            trial,
            plans: Vec::new(),
            queue: BinaryHeap::new(),
            merges: 0,
        };
        collapser.owned = probes
            .into_iter()
            .zip(&collapser.cage.faces)
            .map(|(probes, &face)| Some((probes, collapser.straying(face))))
            .collect();
        if collapser.cage.faces.len() <= JOINING_FACES {
            collapser.find_partners(&points);
        }
        collapser
    }

    /// Pairs each node with the nearest one of another piece, if that is nearer than its edges are long.
    fn find_partners(&mut self, points: &[Vec3A]) {
        let pieces = self.cage.pieces();
        let partner = |a: usize| {
            let gap = |b: usize| points[b].distance_squared(points[a]);
            let reach = self.neighbours(a as u32).iter().map(|&b| gap(b as usize)).fold(0.0, f32::max);
            let others = (0..points.len()).filter(|&b| pieces[b] != pieces[a] && gap(b) < reach);
            others.min_by(|&b, &c| gap(b).total_cmp(&gap(c))).map(|b| (a, b))
        };
        for (a, b) in (0..points.len()).filter_map(partner).collect::<Vec<_>>() {
            self.partners[a].push(b as u32);
            self.partners[b].push(a as u32);
        }
    }

    fn offer(&mut self, pair: [u32; 2]) {
        let (cost, node) = self.plan(pair);
        self.queue.push(Reverse((ordered(cost), self.plans.len())));
        self.plans.push(Plan { pair, node, made: self.merges });
    }

    /// A plan is worked out again only when it comes up, if its surroundings have changed.
    fn cheapest(&mut self) -> Option<Plan<'a>> {
        loop {
            let plan = self.plans[self.queue.pop()?.0.1];
            if plan.pair.iter().any(|&end| self.fans[end as usize].is_empty()) {
                continue;
            }
            if plan.pair.iter().all(|&end| self.changed[end as usize] <= plan.made) {
                return Some(plan);
            }
            self.offer(plan.pair);
        }
    }

    fn neighbours(&self, node: u32) -> Vec<u32> {
        let corners = self.fans[node as usize].iter().flat_map(|&face| self.cage.faces[face as usize]);
        let mut all: Vec<u32> =
            corners.chain(self.partners[node as usize].iter().copied()).filter(|&other| other != node).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// What a face costs by lying where the surface is not.
    fn straying(&self, face: Face) -> f32 {
        let step = if self.cage.faces.len() > 150 { 8 } else { 4 };
        let (mut sum, mut count) = (0.0, 0.0);
        for (target, points) in self.targets.iter().zip(&self.posed).step_by(step) {
            let [a, b, c] = corners(points, face);
            let cost = |point: Vec3A| target.field.offset(point).length_squared().powi(2);
            let samples = cost((a + b + c) / 3.0) + cost(a.midpoint(b)) + cost(b.midpoint(c)) + cost(c.midpoint(a));
            sum += samples * cross([a, b, c]).length();
            count += 4.0;
        }
        sum / count * self.density
    }

    fn put(&mut self, index: u32, node: Node<'a>) {
        self.cage.nodes[index as usize] = node;
        for (points, target) in self.posed.iter_mut().zip(self.targets) {
            points[index as usize] = node.posed(target.frame);
        }
    }

    /// The nearest face to `probe` once `patch` is merged, and its squared distance.
    fn adopter(&self, patch: &Patch, probe: &Probe) -> (u32, f32) {
        let points = &self.posed[probe.pose as usize];
        let nearer = |best: (u32, f32), (index, face): (u32, Face)| {
            let gap = distance_squared(corners(points, face), probe.point);
            if gap < best.1 { (index, gap) } else { best }
        };
        let mut best = (u32::MAX, f32::MAX);
        let own = patch.after.iter().position(|&(index, _)| index == probe.face).unwrap_or(0);
        for &face in patch.after[own..].iter().chain(&patch.after[..own]) {
            best = nearer(best, face);
            if best.1 <= probe.gap || best.1 * best.1 < NEAR_ENOUGH * self.scale {
                return best;
            }
        }
        if patch.after.len() >= 3 {
            return best;
        }
        let others = (0..)
            .zip(&self.cage.faces)
            .filter(|&(index, _)| self.owned[index as usize].is_some() && !patch.before.contains(&index));
        others.map(|(index, &face)| (index, face)).fold(best, nearer)
    }

    /// The best node to put in place of `pair`, and its cost.
    fn plan(&mut self, pair: [u32; 2]) -> (f32, Node<'a>) {
        let patch = Patch::new(&self.cage.faces, &self.fans, pair);
        let [a, b] = pair.map(|end| self.cage.nodes[end as usize]);
        let normal = |nodes: &[Node], face: Face| cross(face.map(|corner| nodes[corner as usize].position));
        let normals: Vec<Vec3A> =
            patch.after.iter().map(|&(index, _)| normal(&self.cage.nodes, self.cage.faces[index as usize])).collect();
        let area_before: f32 =
            patch.before.iter().map(|&index| normal(&self.cage.nodes, self.cage.faces[index as usize]).length()).sum();
        let owned = || patch.before.iter().filter_map(|&face| self.owned[face as usize].as_ref());
        let mut probes: Vec<Probe> = owned().flat_map(|(probes, _)| probes).copied().collect();
        let straying: f32 = owned().map(|(_, straying)| straying).sum();
        let count = probes.len() as f32;
        let step = probes.len().div_ceil(PROBES_PER_MERGE).max(1);
        probes = probes.into_iter().skip(self.trial.seed % step).step_by(step).collect();
        let before = straying + step as f32 * probes.iter().map(|probe| probe.gap * probe.gap).sum::<f32>();
        let mut best = (f32::INFINITY, a);
        for node in [a.halfway(&b), a, b] {
            self.put(pair[0], node);
            let (mut cost, mut area) = (-before, 0.0);
            for (&(_, face), old) in patch.after.iter().zip(&normals) {
                let new = normal(&self.cage.nodes, face);
                area += new.length();
                if new.dot(*old) < 0.0 {
                    cost += FLIP_COST * self.scale * self.density * (new.length() + old.length());
                }
                cost += self.straying(face);
            }
            cost += self.trial.shrink_cost * self.scale * count * (1.0 - area / area_before.max(1e-12)).abs();
            for probe in &probes {
                if cost >= best.0 {
                    break;
                }
                cost += step as f32 * self.adopter(&patch, probe).1.powi(2);
            }
            if cost < best.0 {
                best = (cost, node);
            }
        }
        self.put(pair[0], a);
        best
    }

    fn merge(&mut self, patch: &Patch, node: Node<'a>) {
        let [a, b] = patch.pair;
        self.merges += 1;
        self.put(a, node);
        let mut probes = Vec::new();
        for &index in &patch.before {
            probes.extend(self.owned[index as usize].take().into_iter().flat_map(|(probes, _)| probes));
            for corner in self.cage.faces[index as usize] {
                self.fans[corner as usize].retain(|&face| face != index);
                self.changed[corner as usize] = self.merges;
            }
        }
        for &(index, face) in &patch.after {
            self.cage.faces[index as usize] = face;
            self.owned[index as usize] = Some((Vec::new(), self.straying(face)));
            face.iter().for_each(|&corner| self.fans[corner as usize].push(index));
        }
        for probe in probes {
            let (face, gap) = self.adopter(patch, &probe);
            if let Some(Some((probes, _))) = self.owned.get_mut(face as usize) {
                probes.push(Probe { gap, face, ..probe });
            }
        }
        let partners = std::mem::take(&mut self.partners[b as usize]);
        self.partners[a as usize].extend(partners);
    }
}
