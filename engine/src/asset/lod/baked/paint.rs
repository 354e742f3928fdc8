//! Making a level of a cage: the sides of its faces that can be seen, coloured so that it looks like the surface.

use glam::{Mat3A, Vec3, Vec3A, Vec4};

use super::cage::Cage;
use crate::asset::lod::Vertex;
use crate::asset::lod::posing::Frame;
use crate::asset::lod::probe::raster::{Mask, Picture, SIDE, facing, weights_at};
use crate::asset::lod::probe::{Face, corners, mix};
use crate::asset::lod::study::{CELL, CELLS, Paint, Sight};

/// Every second pixel, both ways, is enough.
const STRIDE: usize = 2;
/// A back is drawn if it alone covers more than this share of a mean face's pixels; less is a crack that nobody sees.
const CRACK: f32 = 0.05;
/// How much a sight's mean colour counts beside all of its pixels.
const MEAN_WEIGHT: f32 = 20.0;
/// How firmly a node is held to the plain mean around it, against overshoot.
const STEADINESS: f32 = 0.3;

/// The least-squares problem of the nodes' paint.
#[derive(Default)]
struct Canvas {
    /// For each face, the sums of the products of corner weights.
    products: Vec<Mat3A>,
    /// For each node, the wanted paint summed by its weight.
    wanted: Vec<Paint>,
    /// For each sight: its weight, the share of the picture that each node colours, and the wanted mean.
    means: Vec<(f32, Vec<f32>, Paint)>,
    /// The weighted sum of the squares of the wanted colours.
    squares: f32,
}

pub(super) struct Painted {
    /// The sides to draw, each counter-clockwise.
    pub faces: Vec<Face>,
    pub paints: Vec<Paint>,
    /// The root mean square of the colour that the nodes cannot hold, over that of all the colour.
    pub lost_color: f32,
}

pub(super) fn paint(cage: &Cage, sights: &[Sight], frames: &[Frame]) -> Painted {
    let mut canvas = Canvas {
        products: vec![Mat3A::ZERO; cage.faces.len()],
        wanted: vec![Paint::default(); cage.nodes.len()],
        ..Canvas::default()
    };
    let (mut fronts, mut backs, mut pixels) = (vec![0.0; cage.faces.len()], vec![0.0; cage.faces.len()], 0.0);
    for sight in sights {
        let projected = sight.camera.project(&cage.posed(&frames[sight.frame]));
        let projected: Vec<Vec3A> = projected.iter().map(|point| point / STRIDE as f32).collect();
        let mut picture = Picture::new(SIDE / STRIDE);
        for (&face, index) in cage.faces.iter().zip(0..) {
            let triangle = corners(&projected, face);
            // Backs show only where no front does.
            let behind = if facing(triangle) > 0.0 { Vec3A::ZERO } else { Vec3A::Z * 4.0 * SIDE as f32 };
            picture.draw(index, triangle.map(|corner| corner - behind), |_, _| true);
        }
        let mut hits = Vec::new();
        for (x, y, face) in picture.covered() {
            let triangle = corners(&projected, cage.faces[face]);
            let at = |mask: &Mask| mask.get(x * STRIDE, y * STRIDE);
            pixels += 1.0;
            if facing(triangle) > 0.0 {
                fronts[face] += 1.0;
            } else if at(&sight.outline) && !at(&sight.drawn) {
                backs[face] -= 8.0;
                continue;
            } else {
                backs[face] += 1.0;
            }
            hits.push((face, weights_at(triangle, x, y), sight.cells[y * STRIDE / CELL * CELLS + x * STRIDE / CELL]));
        }
        canvas.add(cage, sight, &hits);
    }
    let sides = cage.faces.iter().zip(fronts.iter().zip(&backs)).flat_map(|(&[a, b, c], (&front, &back))| {
        [(front > 0.0).then_some([a, b, c]), (back > CRACK * pixels / cage.faces.len() as f32).then_some([a, c, b])]
    });
    let paints = canvas.solve(cage);
    Painted { faces: sides.flatten().collect(), lost_color: canvas.residual(cage, &paints), paints }
}

impl Canvas {
    /// Takes in one sight's pixels: each a face, the weights of its corners, and the paint wanted there.
    fn add(&mut self, cage: &Cage, sight: &Sight, hits: &[(usize, Vec3A, Paint)]) {
        if hits.is_empty() || sight.paint.count() == 0.0 {
            return;
        }
        let (share, mut shares) = (1.0 / hits.len() as f32, vec![0.0; cage.nodes.len()]);
        for &(face, weights, paint) in hits {
            let scaled = weights * (share * sight.weight);
            self.products[face] += Mat3A::from_cols(weights * scaled.x, weights * scaled.y, weights * scaled.z);
            self.squares += paint.0[0].truncate().length_squared() * share * sight.weight;
            for (corner, weight) in cage.faces[face].into_iter().zip(weights.to_array()) {
                self.wanted[corner as usize].add(paint, weight * share * sight.weight);
                shares[corner as usize] += weight * share;
            }
        }
        self.means.push((MEAN_WEIGHT * sight.weight, shares, sight.paint.mean()));
    }

    /// Gauss-Seidel sweeps, from each node's plain mean, that keep every channel within what the surface has.
    fn solve(&self, cage: &Cage) -> Vec<Paint> {
        let mut paints: Vec<Paint> = self.wanted.iter().map(|sum| sum.mean()).collect();
        let miss = |(_, shares, mean): &(f32, Vec<f32>, Paint)| {
            let mut miss = *mean;
            shares.iter().zip(&paints).for_each(|(&share, &paint)| miss.add(paint, -share));
            miss
        };
        let mut misses: Vec<Paint> = self.means.iter().map(miss).collect();
        let fans = cage.fans();
        for node in (0..paints.len()).cycle().take(16 * paints.len()).filter(|&node| self.wanted[node].count() > 0.0) {
            let (mut push, mut stiffness) = (Paint::default(), STEADINESS * self.wanted[node].count());
            push.add(self.wanted[node], 1.0 + STEADINESS);
            push.add(paints[node], -stiffness);
            for &face in &fans[node] {
                let corners = cage.faces[face as usize].map(|corner| corner as usize);
                let own = corners.iter().position(|&corner| corner == node).unwrap_or(0);
                let products = self.products[face as usize].col(own);
                (0..3).for_each(|other| push.add(paints[corners[other]], -products[other]));
                stiffness += products[own];
            }
            for ((weight, shares, _), &miss) in self.means.iter().zip(&misses) {
                push.add(miss, weight * shares[node]);
                stiffness += weight * shares[node] * shares[node];
            }
            let old = paints[node];
            paints[node] =
                Paint([0, 1].map(|half| {
                    (old.0[half] + push.0[half] / stiffness).max(Vec4::ZERO).min(old.0[half].max(Vec4::ONE))
                }));
            let mut change = paints[node];
            change.add(old, -1.0);
            self.means.iter().zip(&mut misses).for_each(|((_, shares, _), miss)| miss.add(change, -shares[node]));
        }
        paints
    }

    fn residual(&self, cage: &Cage, paints: &[Paint]) -> f32 {
        let color = |paint: &Paint| Vec3A::from_vec4(paint.0[0]);
        let crossed: f32 = paints.iter().zip(&self.wanted).map(|(paint, wanted)| color(paint).dot(color(wanted))).sum();
        let drawn = cage.faces.iter().zip(&self.products).map(|(face, products)| {
            let colors = face.map(|corner| color(&paints[corner as usize]));
            (0..3).map(|own| colors[own].dot(mix(colors, products.col(own)))).sum::<f32>()
        });
        ((self.squares - 2.0 * crossed + drawn.sum::<f32>()).max(0.0) / self.squares.max(1e-12)).sqrt()
    }
}

impl Paint {
    /// A flat-shaded vertex of this paint.
    pub(super) fn vertex(self, position: Vec3) -> Vertex {
        let [color, factors] = self.0;
        Vertex {
            position,
            color: color.with_w(1.0),
            metallic: factors.x,
            roughness: factors.y,
            tint_weight: color.w,
            unlit: factors.z > 0.5,
            ..Vertex::default()
        }
    }
}
