//! Closed solids for the population's parts: lofts, tubes, and panels that lie on a garment.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, vec3};

use super::paint::Paint;
use crate::mesh::{Face, Mesh, Ring, Vertex, circle};
use crate::subdivide::mix;
use crate::weights::Field;

pub type Shape = Mesh<Paint>;

/// A vertex on either side of the body, although a field describes only the left.
pub fn skinned(position: Vec3, field: Field) -> Vertex {
    let left = field(position.with_x(position.x.abs()));
    let weights = if position.x < 0.0 { left.mirrored() } else { left };
    Vertex { position, weights, normal: None, colour: Vec3::ONE }
}

pub fn all_skinned(points: impl IntoIterator<Item = Vec3>, field: Field) -> Vec<Vertex> {
    points.into_iter().map(|point| skinned(point, field)).collect()
}

pub fn moved(vertex: Vertex, offset: Vec3) -> Vertex {
    Vertex { position: vertex.position + offset, ..vertex }
}

/// A level ellipse.
pub fn oval(columns: usize, centre: Vec3, half_width: f32, half_depth: f32) -> impl Iterator<Item = Vec3> {
    circle(columns).map(move |unit| centre + vec3(half_width * unit.y, 0.0, half_depth * unit.x))
}

/// Pushes a point of the unit circle towards the square round it: not at all for a `power` of 1, and fully for 0.
pub fn squared(unit: Vec2, power: f32) -> Vec2 {
    // The offset keeps the rounding error in a sine of nearly zero from being magnified.
    unit * (unit.abs() + 0.01).powf(power - 1.0)
}

/// A solid through a series of rings that may run either way round. `paint` takes the index of a band's first ring.
/// The last two vertices are the centres of the first ring's cap and the last ring's.
pub fn loft(rings: impl IntoIterator<Item = Vec<Vertex>>, paint: impl Fn(usize) -> Paint) -> Shape {
    let mut shape = Shape::default();
    let rings: Vec<Ring> = rings.into_iter().map(|ring| shape.push_all(ring)).collect();
    for (band, pair) in rings.windows(2).enumerate() {
        shape.grow(&mut pair[0].clone(), pair[1].clone(), paint(band));
    }
    shape.cap_holes();
    shape.face_outwards();
    shape
}

/// A round tube through points with radii. `across` is a direction that the path never takes.
pub fn tube(path: &[(Vec3, f32)], columns: usize, across: Vec3, field: Field, paint: Paint) -> Shape {
    let ring = |index: usize| {
        let (centre, radius) = path[index];
        let along = path[(index + 1).min(path.len() - 1)].0 - path[index.saturating_sub(1)].0;
        let up = along.cross(across).normalize();
        let side = up.cross(along).normalize();
        all_skinned(circle(columns).map(|unit| centre + radius * (side * unit.x + up * unit.y)), field)
    };
    loft((0..path.len()).map(ring), |_| paint).smooth()
}

/// A flat piece of cloth on the front of a garment, `height` above it. Each row is (y, one edge's x, the other's).
pub fn panel(garment: &Shape, rows: &[(f32, f32, f32)], height: f32, paint: Paint) -> Shape {
    let ring = |&(y, from_x, to_x): &(f32, f32, f32)| {
        let at = |x: f32, z: f32| moved(garment.hit(vec3(x, y, 0.0), Vec3::Z), Vec3::Z * z);
        let middle = 0.5 * (from_x + to_x);
        vec![at(from_x, height), at(middle, height + 0.001), at(to_x, height), at(middle, -0.02)]
    };
    loft(rows.iter().map(ring), |_| paint)
}

impl Shape {
    pub fn push_all(&mut self, vertices: impl IntoIterator<Item = Vertex>) -> Ring {
        let first = self.vertices.len();
        self.vertices.extend(vertices);
        (first..self.vertices.len()).collect()
    }

    pub fn add(&mut self, other: Shape) {
        let indices = self.push_all(other.vertices);
        for face in other.faces {
            self.face(face.corners.iter().map(|&corner| indices[corner]).collect::<Ring>(), face.material);
        }
    }

    /// A shape on the left, with its mirror image.
    pub fn paired(mut self) -> Self {
        self.mirror();
        self
    }

    /// A face's normal, with twice its area as the length.
    pub fn area(&self, face: &Face<Paint>) -> Vec3 {
        let position = |corner: usize| self.vertices[corner].position - self.vertices[face.corners[0]].position;
        face.edges().map(|(a, b)| position(a).cross(position(b))).sum()
    }

    /// Shades smoothly across every edge, however sharp.
    pub fn smooth(mut self) -> Self {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for face in &self.faces {
            let area = self.area(face);
            face.corners.iter().for_each(|&corner| sums[corner] += area);
        }
        for (vertex, sum) in self.vertices.iter_mut().zip(sums) {
            vertex.normal = vertex.normal.or(sum.try_normalize());
        }
        self
    }

    /// Closes every opening with a fan round its centre.
    pub fn cap_holes(&mut self) {
        let edges: BTreeSet<_> = self.faces.iter().flat_map(Face::edges).collect();
        let mut rims = BTreeMap::new();
        for face in &self.faces {
            let open = face.edges().filter(|&(a, b)| !edges.contains(&(b, a)));
            rims.extend(open.map(|(a, b)| (b, (a, face.material))));
        }
        while let Some((first, (mut next, paint))) = rims.pop_first() {
            let mut ring = vec![first];
            while let Some((after, _)) = rims.remove(&next) {
                ring.push(next);
                next = after;
            }
            let centre = mix(ring.iter().map(|&corner| (self.vertices[corner], 1.0)));
            let centre = self.push_all([centre])[0];
            self.close(&ring, centre, paint);
        }
    }

    /// Replaces the faces of the lining's colour with one fan for each opening. They close a cage so that it can be
    /// subdivided, but are hardly seen and would cost many vertices.
    pub fn without(mut self, lining: Paint) -> Self {
        self.faces.retain(|face| face.material.colour != lining.colour);
        self.cap_holes();
        self
    }

    /// Turns a closed solid inside out if its volume is negative.
    pub fn face_outwards(&mut self) {
        let offset = |face: &Face<Paint>| self.vertices[face.corners[0]].position - self.vertices[0].position;
        if self.faces.iter().map(|face| self.area(face).dot(offset(face))).sum::<f32>() < 0.0 {
            self.faces.iter_mut().for_each(|face| face.corners.reverse());
        }
    }

    /// The point, with its weights, where a ray from inside last leaves the shape.
    pub fn hit(&self, start: Vec3, direction: Vec3) -> Vertex {
        let triangles = self.faces.iter().flat_map(|face| {
            face.corners[1..].windows(2).map(|pair| [face.corners[0], pair[0], pair[1]].map(|at| self.vertices[at]))
        });
        let hits = triangles.filter_map(|corners| {
            // Each corner's barycentric share is the volume between the ray and the opposite edge.
            let [a, b, c] = corners.map(|corner| corner.position - start);
            let shares = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(direction));
            let is_inside = shares.iter().all(|&share| share > -1e-8) && shares.iter().sum::<f32>() > 1e-7;
            is_inside.then(|| mix(corners.into_iter().zip(shares)))
        });
        let farthest = hits.max_by(|a, b| a.position.dot(direction).total_cmp(&b.position.dot(direction)));
        farthest.expect("the ray starts inside the shape")
    }
}
