//! Points that ride on a surface through every pose.

use glam::Vec3A;

use super::{Face, corners, cross, golden, mix, plastic};

#[derive(Clone, Copy)]
pub struct Spot {
    pub face: u32,
    pub weights: Vec3A,
}

impl Spot {
    pub fn on(&self, points: &[Vec3A], faces: &[Face]) -> Vec3A {
        mix(corners(points, faces[self.face as usize]), self.weights)
    }
}

/// At most `count` of `items`, evenly spaced.
pub fn thinned<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|index| items[index * items.len() / count]).collect()
}

/// A spot at each point that `faces` use.
pub fn at_corners(points: &[Vec3A], faces: &[Face]) -> Vec<Spot> {
    let mut taken = vec![false; points.len()];
    let all = faces.iter().zip(0..).flat_map(|(corners, face)| corners.iter().zip(Vec3A::AXES).map(move |c| (face, c)));
    all.filter(|&(_, (&point, _))| !std::mem::replace(&mut taken[point as usize], true))
        .map(|(face, (_, weights))| Spot { face, weights })
        .collect()
}

/// `count` spots, equally many on each face. Every second one is on an edge.
pub fn by_face(faces: &[Face], count: usize) -> Vec<Spot> {
    let spot = |index: usize| {
        let along = golden(index / 6);
        let mut on_edge = [along, 1.0 - along, 0.0];
        on_edge.rotate_left(index % 3);
        let weights = if index.is_multiple_of(2) { on_edge.into() } else { inside(index / 2) };
        Spot { face: (index * faces.len() / count) as u32, weights }
    };
    (0..count).map(spot).collect()
}

/// The `index`th of a sequence of corner weights that fills a triangle evenly.
pub fn inside(index: usize) -> Vec3A {
    let [u, v] = plastic(index);
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    Vec3A::new(1.0 - u - v, u, v)
}

/// About `count` spots, evenly by area.
pub fn by_area(points: &[Vec3A], faces: &[Face], count: usize) -> Vec<Spot> {
    let area = |&face: &Face| f64::from(cross(corners(points, face)).length());
    let spacing = faces.iter().map(area).sum::<f64>() / count as f64;
    let (mut spots, mut covered) = (Vec::with_capacity(count), 0.0);
    for (corners, face) in faces.iter().zip(0..) {
        covered += area(corners);
        while (spots.len() as f64 + 0.5) * spacing < covered && spots.len() < count {
            spots.push(Spot { face, weights: inside(spots.len()) });
        }
    }
    spots
}
