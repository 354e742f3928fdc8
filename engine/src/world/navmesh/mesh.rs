//! A finished navigation mesh, and what the host asks of it. `common/navmesh.glsl` asks the same on the device.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::{
    DETAIL_HEIGHT_M, FLOOR_MARGIN_M, NONE, NavCorner, NavParams, NavPolygon, PLACING_HEIGHT_M,
};

use super::clearance::nearest_on_segment;
use super::outline::{area_and_middle, edges};
use crate::world::zone::Zone;

/// The device has these arrays as they are.
pub(crate) struct NavMesh {
    pub params: NavParams,
    pub polygons: Vec<NavPolygon>,
    pub corners: Vec<NavCorner>,
    /// The polygons of each block, the corners of each node, and the detail heights.
    pub words: Vec<u32>,
}

/// A point on a mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    pub polygon: u32,
    pub position: Vec3,
}

/// The part of a polygon that lies within a zone.
pub(crate) struct Overlap {
    pub polygon: u32,
    /// Its corners in x and z, relative to the polygon's origin.
    pub outline: Vec<Vec2>,

    pub middle: Vec2,
}

impl NavMesh {
    pub fn corners_of(&self, polygon: &NavPolygon) -> &[NavCorner] {
        &self.corners[polygon.first_corner as usize..][..polygon.corner_count as usize]
    }

    /// The indices of the blocks that a rectangle touches.
    pub fn blocks_within(&self, rectangle: [Vec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let NavParams { origin, block_m, blocks, .. } = self.params;
        let [low, high] = rectangle.map(|corner| ((corner - origin) / block_m).floor().as_ivec2());
        let (low, high) = (low.max(IVec2::ZERO), high.min(blocks.as_ivec2() - 1));
        (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| (z * blocks.x as i32 + x) as usize))
    }

    fn polygons_of(&self, block: usize) -> &[u32] {
        &self.words[self.words[block] as usize..self.words[block + 1] as usize]
    }

    /// The point of the floor at `local`, which is relative to the polygon's origin.
    pub fn point_of(&self, polygon: u32, local: Vec2) -> Vec3 {
        let NavPolygon { origin, side_m, slope, heights, .. } = self.polygons[polygon as usize];
        let mut rise_m = slope.dot(local);
        if heights != NONE {
            let side = (side_m / self.params.cell_m).round();
            let at = (local / self.params.cell_m).clamp(Vec2::ZERO, Vec2::splat(side));
            let corner = at.floor().min(Vec2::splat(side - 1.0));
            let detail = |x: f32, z: f32| {
                let index = ((corner.y + z) * (side + 1.0) + corner.x + x) as usize;
                f32::from((self.words[heights as usize + index / 4] >> (index % 4 * 8)) as i8)
            };
            let share = at - corner;
            let [near, far] = [0.0, 1.0].map(|z| detail(0.0, z) + (detail(1.0, z) - detail(0.0, z)) * share.x);
            rise_m += (near + (far - near) * share.y) * DETAIL_HEIGHT_M;
        }
        origin + Vec3::new(local.x, rise_m, local.y)
    }

    /// The polygon's nearest point to a place, relative to its origin.
    fn nearest_within(&self, polygon: u32, place: Vec2) -> Vec2 {
        let polygon = &self.polygons[polygon as usize];
        let local = place - polygon.origin.xz();
        let facing = edges(self.corners_of(polygon)).filter(|(from, _)| from.normal.dot(local - from.position) > 0.0);
        let nearest = facing.map(|(from, to)| nearest_on_segment(from.position, to.position, local));
        nearest.min_by(|a, b| a.distance_squared(local).total_cmp(&b.distance_squared(local))).unwrap_or(local)
    }

    /// Where a character stands that is placed at `point`: the nearest spot of a floor that is not far from there.
    pub fn locate(&self, point: Vec3) -> Option<Footing> {
        let candidates = self.blocks_within([point.xz(); 2]).flat_map(|block| self.polygons_of(block));
        let footings = candidates.map(|&polygon| Footing {
            polygon,
            position: self.point_of(polygon, self.nearest_within(polygon, point.xz())),
        });
        let is_near = |footing: &Footing| {
            let offset = footing.position - point;
            offset.xz().length() <= self.params.radius_m + FLOOR_MARGIN_M && offset.y.abs() <= PLACING_HEIGHT_M
        };
        let distance = |footing: &Footing| ((footing.position - point) * Vec3::new(1.0, 0.1, 1.0)).length_squared();
        footings.filter(is_near).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The nearest spot of any floor, however far. It tries every polygon, and is for messages.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let spots = (0..self.params.polygon_count).map(|it| self.point_of(it, self.nearest_within(it, point.xz())));
        spots.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }

    /// The floor that a zone concerns, in the order of the polygons.
    pub fn overlaps(&self, zone: &Zone) -> Vec<Overlap> {
        let mut polygons: Vec<_> = self.blocks_within(zone.footprint()).flat_map(|it| self.polygons_of(it)).collect();
        polygons.sort_unstable();
        polygons.dedup();
        let (axis, half) = (zone.axis(), 0.5 * zone.size_m);
        let sides = [(axis, half.x), (-axis, half.x), (axis.perp(), half.z), (-axis.perp(), half.z)];
        let overlap = |&polygon: &u32| {
            let whole = &self.polygons[polygon as usize];
            let center = (zone.center - whole.origin).xz();
            let corners = self.corners_of(whole).iter().map(|corner| corner.position).collect();
            let outline =
                sides.iter().fold(corners, |left, &(normal, half)| clipped(left, normal, normal.dot(center) + half));
            let (area_m2, middle) = area_and_middle(outline.iter().copied());
            let is_concerned =
                area_m2 > 1e-6 && zone.concerns_height(self.point_of(polygon, middle).y, self.params.step_m);
            is_concerned.then_some(Overlap { polygon, outline, middle })
        };
        polygons.into_iter().filter_map(overlap).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.polygons[..]) + size_of_val(&self.corners[..]) + size_of_val(&self.words[..])
    }

    /// For the cache, whose entries only this build reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let arrays: [&[u8]; 4] = [
            bytemuck::bytes_of(&self.params),
            bytemuck::cast_slice(&self.polygons),
            bytemuck::cast_slice(&self.corners),
            bytemuck::cast_slice(&self.words),
        ];
        postcard::to_stdvec(&arrays.map(serde_bytes::Bytes::new)).expect("every list has a length")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        fn array<T: bytemuck::Pod>(bytes: &[u8]) -> Vec<T> {
            bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
        }
        let [params, polygons, corners, words]: [&[u8]; 4] = postcard::from_bytes(bytes).ok()?;
        let params = bytemuck::try_pod_read_unaligned(params).ok()?;
        Some(Self { params, polygons: array(polygons), corners: array(corners), words: array(words) })
    }
}

/// The part of a convex outline that is at most `limit` along `normal` (Sutherland-Hodgman).
fn clipped(outline: Vec<Vec2>, normal: Vec2, limit: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&from, &to) in edges(&outline) {
        let [before, after] = [from, to].map(|end| normal.dot(end) - limit);
        kept.extend((before <= 0.0).then_some(from));
        kept.extend(((before <= 0.0) != (after <= 0.0)).then(|| from.lerp(to, before / (before - after))));
    }
    kept
}
