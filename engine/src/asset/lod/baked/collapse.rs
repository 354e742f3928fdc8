//! Simplifies a proxy mesh by edge collapses, the cheapest first.
//!
//! The cost is the rise in the fourth powers of the distances between the mesh and the surface, both ways and in many
//! poses. That power follows the worst distance closely but still sees the others. Distances from the surface are
//! measured at probes, which are points on its visible part, so what nobody can see costs nothing to lose. Two faces
//! that come to lie back to back both go, so a closed surface stays closed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3A;

use super::proxy::{EdgeCollapse, ProxyMesh, ProxyVertex};
use super::target::PosedTarget;
use crate::asset::lod::triangles::nearest::{Bvh, distance_squared};
use crate::asset::lod::triangles::{Face, area_normal, corners};

/// A merge is judged on about this many probes at most.
const PROBES_PER_MERGE: usize = 64;
/// The cost of flipping a face, as a multiple of a probe's mean cost for each probe that its area would hold.
const FLIP_COST: f32 = 2.0;
/// The search for a probe's nearest face ends at one that costs less than this share of a mean probe.
const NEAR_ENOUGH: f32 = 0.5;
/// Separate components may merge once there are this few faces. Before that, it tangles more than it saves.
const JOINING_FACES: usize = 120;

/// One setting of the heuristics. Greedy choices among the last few faces are luck, so it pays to try several.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// Which of the probes a merge is judged on, where there are too many to use all.
    seed: usize,
    /// The cost of losing all the area around a pair, as a multiple of a probe's mean cost for each probe there.
    shrink_cost: f32,
}

pub(super) const TRIALS: [Trial; 3] =
    [Trial { seed: 0, shrink_cost: 1.0 }, Trial { seed: 1, shrink_cost: 0.1 }, Trial { seed: 2, shrink_cost: 5.0 }];

/// A point of the surface in one pose, with the nearest face of the mesh and its squared distance from that.
#[derive(Clone, Copy)]
struct Probe {
    point: Vec3A,
    pose: u32,
    gap_squared: f32,
    face: u32,
}

struct LiveFace {
    /// The probes that are nearest to it.
    probes: Vec<Probe>,
    /// Its [`Collapser::face_cost`].
    cost: f32,
}

struct Collapser<'a, 'b> {
    targets: &'b [PosedTarget<'b>],
    proxy: ProxyMesh<'a>,
    /// The vertices in each pose.
    posed: Vec<Vec<Vec3A>>,
    fans: Vec<Vec<u32>>,
    /// For each vertex, those of other components that it may merge with.
    partners: Vec<Vec<u32>>,
    /// For each face; `None` once it has been removed.
    live: Vec<Option<LiveFace>>,
    /// For each vertex, the merge after which its surroundings last changed.
    changed: Vec<u32>,
    /// The mean cost of a probe at the start.
    mean_probe_cost: f32,
    /// The number of probes for each unit of doubled area.
    density: f32,
    trial: Trial,
    plans: Vec<Plan<'a>>,
    /// The cost of each planned merge, with its index in `plans`.
    queue: BinaryHeap<Reverse<(i32, usize)>>,
    merges: u32,
}

/// A merge of `pair` into `vertex`, as it was worked out when `merges_before` merges had been done.
#[derive(Clone, Copy)]
struct Plan<'a> {
    pair: [u32; 2],
    vertex: ProxyVertex<'a>,
    merges_before: u32,
}

/// Simplifies `proxy` to `count` faces or just under, and no fewer than one.
pub(super) fn collapse<'a>(proxy: ProxyMesh<'a>, count: usize, targets: &[PosedTarget], trial: Trial) -> ProxyMesh<'a> {
    let mut face_count = proxy.faces.len();
    if face_count <= count {
        return proxy;
    }
    let mut collapser = Collapser::new(proxy, targets, trial);
    for a in 0..collapser.proxy.vertices.len() as u32 {
        collapser.neighbours(a).into_iter().filter(|&b| a < b).for_each(|b| collapser.enqueue([a, b]));
    }
    while face_count > count {
        let Some(Plan { pair, vertex, .. }) = collapser.cheapest() else { break };
        let collapse = EdgeCollapse::new(&collapser.proxy.faces, &collapser.fans, pair);
        let lost = collapse.before.len() - collapse.after.len();
        if lost < face_count {
            face_count -= lost;
            let known = collapser.neighbours(pair[0]);
            collapser.merge(&collapse, vertex);
            let new = collapser.neighbours(pair[0]).into_iter().filter(|other| !known.contains(other));
            new.for_each(|other| collapser.enqueue([pair[0], other]));
        }
    }
    let faces = collapser.proxy.faces.iter().zip(&collapser.live).filter(|(_, live)| live.is_some());
    ProxyMesh::new(faces.map(|(&face, _)| face), |vertex| collapser.proxy.vertices[vertex as usize])
}

/// An integer that sorts as `cost` does.
fn sort_key(cost: f32) -> i32 {
    let bits = cost.to_bits() as i32;
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

impl<'a, 'b> Collapser<'a, 'b> {
    fn new(proxy: ProxyMesh<'a>, targets: &'b [PosedTarget], trial: Trial) -> Self {
        let points = proxy.points();
        let bvh = Bvh::new(&points, &proxy.faces);
        let mut probes = vec![Vec::new(); proxy.faces.len()];
        for (target, pose) in targets.iter().zip(0..) {
            for (found, &point) in target.owners(&proxy, &bvh).iter().zip(&target.probes) {
                probes[found.face as usize].push(Probe {
                    point,
                    pose,
                    gap_squared: found.distance_squared,
                    face: found.face,
                });
            }
        }
        let count = probes.iter().map(Vec::len).sum::<usize>() as f32;
        let area: f32 = proxy.faces.iter().map(|&face| area_normal(corners(&points, face)).length()).sum();
        let mut collapser = Self {
            targets,
            posed: targets.iter().map(|target| proxy.posed(target.frame)).collect(),
            fans: proxy.fans(),
            partners: vec![Vec::new(); points.len()],
            live: Vec::new(),
            changed: vec![0; points.len()],
            mean_probe_cost: probes.iter().flatten().map(|probe| probe.gap_squared * probe.gap_squared).sum::<f32>()
                / count,
            density: count / area.max(1e-6),
            proxy,
            trial,
            plans: Vec::new(),
            queue: BinaryHeap::new(),
            merges: 0,
        };
        collapser.live = probes
            .into_iter()
            .zip(&collapser.proxy.faces)
            .map(|(probes, &face)| Some(LiveFace { probes, cost: collapser.face_cost(face) }))
            .collect();
        if collapser.proxy.faces.len() <= JOINING_FACES {
            collapser.find_partners(&points);
        }
        collapser
    }

    /// Pairs each vertex with the nearest one of another component, if that is nearer than its edges are long.
    fn find_partners(&mut self, points: &[Vec3A]) {
        let components = self.proxy.components();
        let partner = |a: usize| {
            let gap_squared = |b: usize| points[b].distance_squared(points[a]);
            let reach = self.neighbours(a as u32).iter().map(|&b| gap_squared(b as usize)).fold(0.0, f32::max);
            let others = (0..points.len()).filter(|&b| components[b] != components[a] && gap_squared(b) < reach);
            others.min_by(|&b, &c| gap_squared(b).total_cmp(&gap_squared(c))).map(|b| (a, b))
        };
        for (a, b) in (0..points.len()).filter_map(partner).collect::<Vec<_>>() {
            self.partners[a].push(b as u32);
            self.partners[b].push(a as u32);
        }
    }

    /// Plans the merge of a pair, and queues it.
    fn enqueue(&mut self, pair: [u32; 2]) {
        let (cost, vertex) = self.plan(pair);
        self.queue.push(Reverse((sort_key(cost), self.plans.len())));
        self.plans.push(Plan { pair, vertex, merges_before: self.merges });
    }

    /// Takes the cheapest valid merge from the queue. A plan whose surroundings have changed is worked out again only
    /// when it comes up.
    fn cheapest(&mut self) -> Option<Plan<'a>> {
        loop {
            let Reverse((_, index)) = self.queue.pop()?;
            let plan = self.plans[index];
            if plan.pair.iter().any(|&end| self.fans[end as usize].is_empty()) {
                continue;
            }
            if plan.pair.iter().all(|&end| self.changed[end as usize] <= plan.merges_before) {
                return Some(plan);
            }
            self.enqueue(plan.pair);
        }
    }

    fn neighbours(&self, vertex: u32) -> Vec<u32> {
        let corners = self.fans[vertex as usize].iter().flat_map(|&face| self.proxy.faces[face as usize]);
        let mut all: Vec<u32> =
            corners.chain(self.partners[vertex as usize].iter().copied()).filter(|&other| other != vertex).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The cost of the distance from a face to the surface, sampled at its centroid and the midpoints of its edges.
    fn face_cost(&self, face: Face) -> f32 {
        let step = if self.proxy.faces.len() > 150 { 8 } else { 4 };
        let (mut sum, mut count) = (0.0, 0.0);
        for (target, points) in self.targets.iter().zip(&self.posed).step_by(step) {
            let [a, b, c] = corners(points, face);
            let cost = |point: Vec3A| target.field.offset(point).length_squared().powi(2);
            let costs = cost((a + b + c) / 3.0) + cost(a.midpoint(b)) + cost(b.midpoint(c)) + cost(c.midpoint(a));
            sum += costs * area_normal([a, b, c]).length();
            count += 4.0;
        }
        sum / count * self.density
    }

    /// Replaces a vertex, in every pose.
    fn set_vertex(&mut self, index: u32, vertex: ProxyVertex<'a>) {
        self.proxy.vertices[index as usize] = vertex;
        for (points, target) in self.posed.iter_mut().zip(self.targets) {
            points[index as usize] = vertex.posed(target.frame);
        }
    }

    /// The nearest face to `probe` once `collapse` is merged, and its squared distance.
    fn nearest_after_merge(&self, collapse: &EdgeCollapse, probe: &Probe) -> (u32, f32) {
        let points = &self.posed[probe.pose as usize];
        let nearer = |best: (u32, f32), (index, face): (u32, Face)| {
            let gap_squared = distance_squared(corners(points, face), probe.point);
            if gap_squared < best.1 { (index, gap_squared) } else { best }
        };
        let mut best = (u32::MAX, f32::MAX);
        let own = collapse.after.iter().position(|&(index, _)| index == probe.face).unwrap_or(0);
        for &face in collapse.after[own..].iter().chain(&collapse.after[..own]) {
            best = nearer(best, face);
            if best.1 <= probe.gap_squared || best.1 * best.1 < NEAR_ENOUGH * self.mean_probe_cost {
                return best;
            }
        }
        // Where a whole component is about to go, its probes must look further.
        if collapse.after.len() >= 3 {
            return best;
        }
        let others = (0..)
            .zip(&self.proxy.faces)
            .filter(|&(index, _)| self.live[index as usize].is_some() && !collapse.before.contains(&index));
        others.map(|(index, &face)| (index, face)).fold(best, nearer)
    }

    /// The best vertex to put in place of `pair`, and its cost.
    fn plan(&mut self, pair: [u32; 2]) -> (f32, ProxyVertex<'a>) {
        let collapse = EdgeCollapse::new(&self.proxy.faces, &self.fans, pair);
        let [a, b] = pair.map(|end| self.proxy.vertices[end as usize]);
        let normal =
            |vertices: &[ProxyVertex], face: Face| area_normal(face.map(|corner| vertices[corner as usize].position));
        let normals: Vec<Vec3A> = collapse
            .after
            .iter()
            .map(|&(index, _)| normal(&self.proxy.vertices, self.proxy.faces[index as usize]))
            .collect();
        let area_before: f32 = collapse
            .before
            .iter()
            .map(|&index| normal(&self.proxy.vertices, self.proxy.faces[index as usize]).length())
            .sum();
        let live = || collapse.before.iter().filter_map(|&face| self.live[face as usize].as_ref());
        let mut probes: Vec<Probe> = live().flat_map(|face| &face.probes).copied().collect();
        let face_costs: f32 = live().map(|face| face.cost).sum();
        let count = probes.len() as f32;
        let step = probes.len().div_ceil(PROBES_PER_MERGE).max(1);
        probes = probes.into_iter().skip(self.trial.seed % step).step_by(step).collect();
        let before =
            face_costs + step as f32 * probes.iter().map(|probe| probe.gap_squared * probe.gap_squared).sum::<f32>();
        let mut best = (f32::INFINITY, a);
        for vertex in [a.halfway(&b), a, b] {
            self.set_vertex(pair[0], vertex);
            let (mut cost, mut area) = (-before, 0.0);
            for (&(_, face), old) in collapse.after.iter().zip(&normals) {
                let new = normal(&self.proxy.vertices, face);
                area += new.length();
                if new.dot(*old) < 0.0 {
                    cost += FLIP_COST * self.mean_probe_cost * self.density * (new.length() + old.length());
                }
                cost += self.face_cost(face);
            }
            cost += self.trial.shrink_cost * self.mean_probe_cost * count * (1.0 - area / area_before.max(1e-12)).abs();
            for probe in &probes {
                if cost >= best.0 {
                    break;
                }
                cost += step as f32 * self.nearest_after_merge(&collapse, probe).1.powi(2);
            }
            if cost < best.0 {
                best = (cost, vertex);
            }
        }
        self.set_vertex(pair[0], a);
        best
    }

    fn merge(&mut self, collapse: &EdgeCollapse, vertex: ProxyVertex<'a>) {
        let [a, b] = collapse.pair;
        self.merges += 1;
        self.set_vertex(a, vertex);
        let mut probes = Vec::new();
        for &index in &collapse.before {
            probes.extend(self.live[index as usize].take().into_iter().flat_map(|face| face.probes));
            for corner in self.proxy.faces[index as usize] {
                self.fans[corner as usize].retain(|&face| face != index);
                self.changed[corner as usize] = self.merges;
            }
        }
        for &(index, face) in &collapse.after {
            self.proxy.faces[index as usize] = face;
            self.live[index as usize] = Some(LiveFace { probes: Vec::new(), cost: self.face_cost(face) });
            face.iter().for_each(|&corner| self.fans[corner as usize].push(index));
        }
        for probe in probes {
            let (face, gap_squared) = self.nearest_after_merge(collapse, &probe);
            if let Some(Some(LiveFace { probes, .. })) = self.live.get_mut(face as usize) {
                probes.push(Probe { gap_squared, face, ..probe });
            }
        }
        let partners = std::mem::take(&mut self.partners[b as usize]);
        self.partners[a as usize].extend(partners);
    }
}
