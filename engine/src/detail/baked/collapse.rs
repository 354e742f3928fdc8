//! Merging a cage's nodes in pairs, cheapest first.
//!
//! The cost is the rise in the fourth powers of the distances between cage and surface, both ways and in many poses.
//! That power follows the worst distance closely but still sees the others. What nobody can see has no probes, so it
//! costs nothing to lose. Two faces that come to lie back to back both go, so a closed surface stays closed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3A;

use super::cage::{Cage, Node};
use super::target::Target;
use crate::detail::probe::nearest::{Tree, distance_squared};
use crate::detail::probe::{Face, corners, cross};

/// A probe of one pose, and its squared distance from the face that owns it.
#[derive(Clone, Copy)]
struct Probe {
    point: Vec3A,
    pose: u32,
    gap: f32,
}

/// The faces that merging two nodes touches.
struct Patch {
    pair: [u32; 2],
    before: Vec<u32>,
    /// Those that remain, with their new corners.
    after: Vec<(u32, Face)>,
}

struct Collapser<'a, 'b> {
    targets: &'b [Target<'b>],
    cage: Cage<'a>,
    /// The nodes in each pose.
    posed: Vec<Vec<Vec3A>>,
    fans: Vec<Vec<u32>>,
    /// For each node, others that it may merge with though no edge joins them.
    partners: Vec<Vec<u32>>,
    /// For each face that remains, its probes and what it costs by straying from the surface.
    owned: Vec<Option<(Vec<Probe>, f32)>>,
    /// For each node, the merge after which its surroundings last changed.
    changed: Vec<u32>,
    /// The mean cost of a probe at the start.
    scale: f32,
    /// The probes to a unit of twice the area.
    density: f32,
    knobs: [f32; 4],
}

/// `cage` with `count` faces or just under, and no fewer than one.
pub(super) fn collapse<'a>(cage: Cage<'a>, count: usize, targets: &[Target]) -> Cage<'a> {
    let mut left = cage.faces.len();
    let mut collapser = Collapser::new(cage, targets);
    let mut queue = BinaryHeap::new();
    let mut plans = Vec::new();
    let offer =
        |collapser: &mut Collapser<'a, '_>, queue: &mut BinaryHeap<_>, plans: &mut Vec<_>, pair, merges: u32| {
            let (cost, node) = collapser.plan(pair);
            queue.push(Reverse((ordered(cost), plans.len())));
            plans.push((pair, node, merges));
        };
    for a in 0..collapser.cage.nodes.len() as u32 {
        for b in collapser.neighbours(a).into_iter().filter(|&b| a < b) {
            offer(&mut collapser, &mut queue, &mut plans, [a, b], 0);
        }
    }
    let mut merges = 0;
    while let Some(Reverse((_, plan))) = queue.pop().filter(|_| left > count) {
        let (pair, node, made): ([u32; 2], Node, u32) = plans[plan];
        if pair.iter().any(|&end| collapser.fans[end as usize].is_empty()) {
            continue;
        }
        if pair.iter().any(|&end| collapser.changed[end as usize] > made) {
            offer(&mut collapser, &mut queue, &mut plans, pair, merges);
            continue;
        }
        let patch = collapser.patch(pair);
        if patch.before.len() - patch.after.len() == left {
            continue;
        }
        left -= patch.before.len() - patch.after.len();
        merges += 1;
        let known = collapser.neighbours(pair[0]);
        collapser.merge(&patch, node, merges);
        for other in collapser.neighbours(pair[0]).into_iter().filter(|other| !known.contains(other)) {
            offer(&mut collapser, &mut queue, &mut plans, [pair[0], other], merges);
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
    fn new(cage: Cage<'a>, targets: &'b [Target]) -> Self {
        let points = cage.points();
        let tree = Tree::new(&points, &cage.faces);
        let mut probes = vec![Vec::new(); cage.faces.len()];
        for (target, pose) in targets.iter().zip(0..) {
            for (found, &point) in target.owners(&cage, &tree).iter().zip(&target.probes) {
                probes[found.face as usize].push(Probe { point, pose, gap: found.distance_squared });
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
            knobs: [2.0, 1.0, 1.0, 1.0],
        };
        collapser.owned = probes
            .into_iter()
            .zip(&collapser.cage.faces)
            .map(|(probes, &face)| Some((probes, collapser.straying(face))))
            .collect();
        if collapser.knobs[2] > 0.0 {
            collapser.find_partners(&points);
        }
        collapser
    }

    /// Pairs each node with the nearest one of another piece, if that is nearer than its edges are long.
    fn find_partners(&mut self, points: &[Vec3A]) {
        let mut pieces = vec![u32::MAX; points.len()];
        for first in 0..points.len() as u32 {
            let mut open = vec![first];
            while let Some(node) = open.pop() {
                if pieces[node as usize] == u32::MAX {
                    pieces[node as usize] = first;
                    open.extend(self.neighbours(node));
                }
            }
        }
        let mut pairs = Vec::new();
        for (a, &point) in points.iter().enumerate() {
            let gap = |b: usize| points[b].distance_squared(point);
            let near = self.neighbours(a as u32);
            let reach = near.iter().map(|&b| gap(b as usize)).fold(0.0, f32::max);
            let others = (0..points.len()).filter(|&b| {
                gap(b) < reach
                    && if self.knobs[2] > 1.0 { b != a && !near.contains(&(b as u32)) } else { pieces[b] != pieces[a] }
            });
            pairs.extend(others.min_by(|&b, &c| gap(b).total_cmp(&gap(c))).map(|b| (a, b)));
        }
        for (a, b) in pairs {
            self.partners[a].push(b as u32);
            self.partners[b].push(a as u32);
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

    fn patch(&self, [a, b]: [u32; 2]) -> Patch {
        let faces = &self.cage.faces;
        let mut before = self.fans[a as usize].clone();
        before.extend(self.fans[b as usize].iter().filter(|&&face| !faces[face as usize].contains(&a)));
        let mut after: Vec<(u32, Face)> = Vec::with_capacity(before.len());
        for &index in &before {
            let mut face = faces[index as usize].map(|corner| if corner == b { a } else { corner });
            let first = face.iter().position(|&corner| corner == a).unwrap_or(0);
            face.rotate_left(first);
            if let Some(back) = after.iter().position(|(_, other)| *other == [a, face[2], face[1]]) {
                after.swap_remove(back);
            } else if face[1] != a && face[2] != a {
                after.push((index, face));
            }
        }
        Patch { pair: [a, b], before, after }
    }

    /// What a face costs by lying where the surface is not.
    fn straying(&self, face: Face) -> f32 {
        let step = if self.cage.faces.len() > 150 { 4 } else { 2 };
        let (mut sum, mut count) = (0.0, 0.0);
        for (target, points) in self.targets.iter().zip(&self.posed).step_by(step) {
            let [a, b, c] = corners(points, face);
            let cost = |point: Vec3A| target.field.offset(point).length_squared().powi(2);
            let samples = cost((a + b + c) / 3.0) + cost(a.midpoint(b)) + cost(b.midpoint(c)) + cost(c.midpoint(a));
            sum += samples * cross([a, b, c]).length();
            count += 4.0;
        }
        sum / count * self.density * self.knobs[1]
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
        let best = patch.after.iter().copied().fold((u32::MAX, f32::MAX), nearer);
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
        let patch = self.patch(pair);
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
        let step = probes.len().div_ceil(128).max(1);
        probes = probes.into_iter().step_by(step).collect();
        let before = straying + step as f32 * probes.iter().map(|probe| probe.gap * probe.gap).sum::<f32>();
        let mut best = (f32::INFINITY, a);
        for node in [a.halfway(&b), a, b] {
            self.put(pair[0], node);
            let (mut cost, mut area) = (-before, 0.0);
            for (&(_, face), old) in patch.after.iter().zip(&normals) {
                let new = normal(&self.cage.nodes, face);
                area += new.length();
                if new.dot(*old) < 0.0 {
                    cost += self.knobs[0] * self.scale * self.density * (new.length() + old.length());
                }
                cost += self.straying(face);
            }
            cost += self.knobs[3] * self.scale * count * (1.0 - area / area_before.max(1e-12)).abs();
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

    fn merge(&mut self, patch: &Patch, node: Node<'a>, merges: u32) {
        let [a, b] = patch.pair;
        self.put(a, node);
        let mut probes = Vec::new();
        for &index in &patch.before {
            probes.extend(self.owned[index as usize].take().into_iter().flat_map(|(probes, _)| probes));
            for corner in self.cage.faces[index as usize] {
                self.fans[corner as usize].retain(|&face| face != index);
                self.changed[corner as usize] = merges;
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
                probes.push(Probe { gap, ..probe });
            }
        }
        let partners = std::mem::take(&mut self.partners[b as usize]);
        self.partners[a as usize].extend(partners);
    }
}
