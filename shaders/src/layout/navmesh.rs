//! A level's navigation mesh: convex polygons that cover every place where a walker's centre can be.

use glam::{UVec2, Vec2, Vec3};

super::define::shared! {
    constants {
        /// [`NavCorner::neighbour`]: the floor ends at a drop. All lower values are polygons.
        EDGE_LEDGE: u32 = u32::MAX - 1;
        /// [`NavCorner::neighbour`]: something stands in the way.
        EDGE_WALL: u32 = u32::MAX;
        /// The unit of a polygon's detail heights, each of which is a signed byte.
        DETAIL_HEIGHT_M: f32 = 0.002;
        /// How far beyond a walker's radius from the mesh a point still counts as being on a floor.
        FLOOR_MARGIN_M: f32 = 0.15;
        /// How far above or below a floor a character may be placed, and still be put on it.
        PLACING_HEIGHT_M: f32 = 1.0;
    }

    /// A convex piece of floor, within one square of a quadtree. Two-dimensional vectors are x and z.
    struct NavPolygon {
        /// The square's corner of the least x and z, on the polygon's plane.
        origin: Vec3,
        side_m: f32,
        /// The plane's rise along x and z.
        slope: Vec2,
        first_corner: u32,
        corner_count: u32,
        /// Where its detail heights start among the mesh's words: the floor's height over the plane at each lattice point of the
        /// square, row by row. It is [`NONE`](super::NONE) where the plane is the floor.
        heights: u32,
        /// The number of the gate or the area that it lies in, or 0.
        area: u32,
        area_m2: f32,
        /// Polygons that are joined, were every gate open, have the same number here.
        island: u32,
    }

    /// A corner of a polygon, and the edge from there to the next corner.
    struct NavCorner {
        /// Relative to the polygon's origin.
        position: Vec2,
        /// The edge's, pointing out of the polygon.
        normal: Vec2,
        length_m: f32,
        /// The polygon across the edge, [`EDGE_WALL`] or [`EDGE_LEDGE`].
        neighbour: u32,
        /// Corners that meet share a node, at which a flow field has its value.
        node: u32,
        polygon: u32,
    }

    /// The sizes of a mesh. Its words begin with the start of each block's list of polygons, and then the end of the last.
    struct NavParams {
        /// The corner of the first block.
        origin: Vec2,
        /// The number of blocks along x and z. A block is the root of a quadtree.
        blocks: UVec2,
        block_m: f32,
        /// The spacing of the lattice on which the level was sampled.
        cell_m: f32,
        /// How far the mesh keeps from walls and ledges.
        radius_m: f32,
        height_m: f32,
        step_m: f32,
        /// It is 0 without a level.
        polygon_count: u32,
        node_count: u32,
        /// Where the words are that give the start of each node's list of corners, and then the end of the last.
        node_starts: u32,
    }
}
