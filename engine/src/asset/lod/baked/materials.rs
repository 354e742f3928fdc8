//! Bakes materials into a proxy mesh's vertices by least squares over the reference views, and finds which sides of its
//! faces can be seen.

use glam::{Mat3A, Vec3, Vec3A, Vec4};

use super::proxy::ProxyMesh;
use crate::asset::lod::Vertex;
use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::reference_views::ReferenceView;
use crate::asset::lod::surface::MaterialSample;
use crate::asset::lod::triangles::raster::{CoverageMask, RESOLUTION, VisibilityBuffer, barycentrics_at, signed_area};
use crate::asset::lod::triangles::{Face, corners, interpolate};

/// The mesh is rasterised at every second pixel of a reference view, both ways.
const STRIDE: usize = 2;
/// A face gets a back if that alone covers more than this share of a mean face's pixels; less is a crack that nobody sees.
const MIN_BACK_SHARE: f32 = 0.05;
/// How much a reference view's mean colour counts beside all of its pixels.
const MEAN_WEIGHT: f32 = 20.0;
/// The weight of the regularisation that holds a vertex to the plain mean around it, against overshoot.
const REGULARISATION: f32 = 0.3;

/// The normal equations of the least-squares problem whose unknowns are the vertices' materials.
#[derive(Default)]
struct NormalEquations {
    /// For each face, the sums of the products of barycentric coordinates.
    products: Vec<Mat3A>,
    /// For each vertex, the sum of the reference materials, each times the vertex's barycentric coordinate there.
    target_sums: Vec<MaterialSample>,
    means: Vec<ViewMean>,
    /// The weighted sum of the squares of the target colours.
    squares: f32,
}

/// The term that holds the mean material of one view to the reference's.
struct ViewMean {
    weight: f32,
    /// For each vertex, the share of the view's pixels that it colours.
    shares: Vec<f32>,
    target: MaterialSample,
}

/// One pixel of the proxy mesh in a reference view.
struct Hit {
    face: usize,
    barycentrics: Vec3A,
    /// The material that the reference has there.
    material: MaterialSample,
}

pub(super) struct BakedMaterials {
    /// The sides to draw, each counter-clockwise.
    pub faces: Vec<Face>,
    /// The material of each vertex.
    pub materials: Vec<MaterialSample>,
    /// The root mean square of the colour that the vertices cannot hold, over that of all the colour.
    pub lost_color: f32,
}

pub(super) fn bake(proxy: &ProxyMesh, views: &[ReferenceView], frames: &[PalettePose]) -> BakedMaterials {
    let mut equations = NormalEquations {
        products: vec![Mat3A::ZERO; proxy.faces.len()],
        target_sums: vec![MaterialSample::default(); proxy.vertices.len()],
        ..NormalEquations::default()
    };
    let (mut fronts, mut backs, mut pixels) = (vec![0.0; proxy.faces.len()], vec![0.0; proxy.faces.len()], 0.0);
    for view in views {
        let projected = view.camera.project(&proxy.posed(&frames[view.frame]));
        let projected: Vec<Vec3A> = projected.iter().map(|point| point / STRIDE as f32).collect();
        let mut visibility = VisibilityBuffer::new(RESOLUTION / STRIDE);
        for (&face, index) in proxy.faces.iter().zip(0..) {
            let triangle = corners(&projected, face);
            // Backs show only where no front does.
            let behind = if signed_area(triangle) > 0.0 { Vec3A::ZERO } else { Vec3A::Z * 4.0 * RESOLUTION as f32 };
            visibility.draw(index, triangle.map(|corner| corner - behind), |_, _| true);
        }
        let mut hits = Vec::new();
        for (x, y, face) in visibility.covered() {
            let triangle = corners(&projected, proxy.faces[face]);
            let at = |mask: &CoverageMask| mask.get(x * STRIDE, y * STRIDE);
            pixels += 1.0;
            if signed_area(triangle) > 0.0 {
                fronts[face] += 1.0;
            } else if at(&view.silhouette) && !at(&view.drawn) {
                // The reference culls its own back here, which counts heavily against giving this face one.
                backs[face] -= 8.0;
                continue;
            } else {
                backs[face] += 1.0;
            }
            hits.push(Hit {
                face,
                barycentrics: barycentrics_at(triangle, x, y),
                material: view.material_at(x * STRIDE, y * STRIDE),
            });
        }
        equations.add(proxy, view, &hits);
    }
    let mut faces = Vec::new();
    for (index, &[a, b, c]) in proxy.faces.iter().enumerate() {
        if fronts[index] > 0.0 {
            faces.push([a, b, c]);
        }
        if backs[index] > MIN_BACK_SHARE * pixels / proxy.faces.len() as f32 {
            faces.push([a, c, b]);
        }
    }
    let materials = equations.solve(proxy);
    BakedMaterials { faces, lost_color: equations.relative_residual(proxy, &materials), materials }
}

impl NormalEquations {
    /// Adds the terms of one reference view.
    fn add(&mut self, proxy: &ProxyMesh, view: &ReferenceView, hits: &[Hit]) {
        if hits.is_empty() || view.material.count() == 0.0 {
            return;
        }
        let (share, mut shares) = (1.0 / hits.len() as f32, vec![0.0; proxy.vertices.len()]);
        for &Hit { face, barycentrics, material } in hits {
            let scaled = barycentrics * (share * view.weight);
            self.products[face] +=
                Mat3A::from_cols(barycentrics * scaled.x, barycentrics * scaled.y, barycentrics * scaled.z);
            self.squares += material.color.truncate().length_squared() * share * view.weight;
            for (corner, weight) in proxy.faces[face].into_iter().zip(barycentrics.to_array()) {
                self.target_sums[corner as usize].add(material, weight * share * view.weight);
                shares[corner as usize] += weight * share;
            }
        }
        self.means.push(ViewMean { weight: MEAN_WEIGHT * view.weight, shares, target: view.material.mean() });
    }

    /// Gauss-Seidel sweeps, from each vertex's plain mean, that keep every channel within what the surface has.
    fn solve(&self, proxy: &ProxyMesh) -> Vec<MaterialSample> {
        let mut materials: Vec<MaterialSample> = self.target_sums.iter().map(|sum| sum.mean()).collect();
        let mean_error = |ViewMean { shares, target, .. }: &ViewMean| {
            let mut mean_error = *target;
            shares.iter().zip(&materials).for_each(|(&share, &material)| mean_error.add(material, -share));
            mean_error
        };
        let mut mean_errors: Vec<MaterialSample> = self.means.iter().map(mean_error).collect();
        let fans = proxy.fans();
        for vertex in (0..materials.len())
            .cycle()
            .take(16 * materials.len())
            .filter(|&vertex| self.target_sums[vertex].count() > 0.0)
        {
            let (mut residual, mut diagonal) =
                (MaterialSample::default(), REGULARISATION * self.target_sums[vertex].count());
            residual.add(self.target_sums[vertex], 1.0 + REGULARISATION);
            residual.add(materials[vertex], -diagonal);
            for &face in &fans[vertex] {
                let corners = proxy.faces[face as usize].map(|corner| corner as usize);
                let own = corners.iter().position(|&corner| corner == vertex).unwrap_or(0);
                let products = self.products[face as usize].col(own);
                (0..3).for_each(|other| residual.add(materials[corners[other]], -products[other]));
                diagonal += products[own];
            }
            for (ViewMean { weight, shares, .. }, &mean_error) in self.means.iter().zip(&mean_errors) {
                residual.add(mean_error, weight * shares[vertex]);
                diagonal += weight * shares[vertex] * shares[vertex];
            }
            let old = materials[vertex];
            let stepped =
                |old: Vec4, residual: Vec4| (old + residual / diagonal).max(Vec4::ZERO).min(old.max(Vec4::ONE));
            materials[vertex] = MaterialSample {
                color: stepped(old.color, residual.color),
                factors: stepped(old.factors, residual.factors),
            };
            let mut change = materials[vertex];
            change.add(old, -1.0);
            self.means
                .iter()
                .zip(&mut mean_errors)
                .for_each(|(mean, mean_error)| mean_error.add(change, -mean.shares[vertex]));
        }
        materials
    }

    /// The value for [`BakedMaterials::lost_color`].
    fn relative_residual(&self, proxy: &ProxyMesh, materials: &[MaterialSample]) -> f32 {
        let color = |material: &MaterialSample| material.rgb();
        let crossed: f32 = materials
            .iter()
            .zip(&self.target_sums)
            .map(|(material, target_sums)| color(material).dot(color(target_sums)))
            .sum();
        let drawn = proxy.faces.iter().zip(&self.products).map(|(face, products)| {
            let colors = face.map(|corner| color(&materials[corner as usize]));
            (0..3).map(|own| colors[own].dot(interpolate(colors, products.col(own)))).sum::<f32>()
        });
        ((self.squares - 2.0 * crossed + drawn.sum::<f32>()).max(0.0) / self.squares.max(1e-12)).sqrt()
    }
}

impl MaterialSample {
    /// A flat-shaded vertex with this material.
    pub(super) fn vertex(self, position: Vec3) -> Vertex {
        let Self { color, factors } = self;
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
