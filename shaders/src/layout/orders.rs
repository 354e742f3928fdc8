//! The tables in the actors' arena that tell walkers where to go: groups, destinations, gates and obstacles.

use glam::{Vec2, Vec3};

super::define::shared! {
    constants {
        /// [`WalkGroup::order`]: stay.
        ORDER_STAND: u32 = 0;
        /// [`WalkGroup::order`]: follow the route.
        ORDER_GO_TO: u32 = 1;
        /// [`WalkGroup::order`]: go against the route, until `distance_m` from its end.
        ORDER_FLEE: u32 = 2;
        /// [`WalkGroup::order`]: stand in rows behind the route's end.
        ORDER_FORM: u32 = 3;
        /// [`WalkGroup::order`]: stay, and turn to `point`.
        ORDER_FACE: u32 = 4;
        /// [`WalkGroup::order`]: follow the routes of a list in turn, and stay at the end of each for a mean of `distance_m`
        /// seconds. `route` is where the list is, and `columns` its length.
        ORDER_TOUR: u32 = 5;
        /// [`WalkGroup::order`]: as [`ORDER_TOUR`], with each route picked at random.
        ORDER_SHUFFLED_TOUR: u32 = 6;

        /// [`Route::kind`]: it leads to boxes.
        ROUTE_BOXES: u32 = 0;
        /// [`Route::kind`]: it leads to `point`.
        ROUTE_POINT: u32 = 1;
        /// [`Route::kind`]: it leads to the character in the slot `target`.
        ROUTE_CHARACTER: u32 = 2;
        /// [`Route::kind`]: it leads to the nearest member of the team `target`.
        ROUTE_TEAM: u32 = 3;

        /// The most destinations that a scene has.
        MAX_DESTINATIONS: u32 = 256;
        /// The cost of a closed gate.
        CLOSED: f32 = -1.0;
        /// What a small move of an obstacle adds to [`LevelTables::revision`]. Other changes add 1.
        NUDGE: u32 = 1 << 16;
    }

    /// Where a level's other tables are.
    struct LevelTables {
        /// It counts the changes to gates, areas and obstacles.
        revision: u32,
        /// For each area, from number 0, the cost of a metre or [`CLOSED`]. A closed crossing has that less its cost.
        area_costs: u32,
        /// For each block of the mesh, 0 or the offset of a count and so many [`LevelBox`]es. It is 0 until there are obstacles.
        obstacles: u32,
        /// For each flow field, 0 or the offset of its [`Route`].
        routes: u32,
    }

    /// An upright box.
    struct LevelBox {
        center: Vec3,
        half_m: Vec3,
        /// Where its own x points, in x and z.
        axis: Vec2,
    }

    /// A destination, to which one flow field leads.
    struct Route {
        kind: u32,
        /// It differs from that of every route that has had the field before.
        generation: u32,
        /// It counts the changes to the destination.
        revision: u32,
        /// The number of its flow field.
        field: u32,
        /// Where its [`RouteSeed`]s are.
        seeds: u32,
        seed_count: u32,
        /// Where its [`LevelBox`]es are.
        boxes: u32,
        box_count: u32,
        target: u32,
        point: Vec3,
        /// How near to a point, a character or an enemy counts as having arrived.
        within_m: f32,
        /// Not 0 if whoever arrives leaves the scene.
        leaves: u32,
        /// The number of groups whose orders name it. Without any, its field is not solved.
        users: u32,
    }

    /// A polygon that a destination lies on.
    struct RouteSeed {
        polygon: u32,
        /// Where in its square, in two numbers of 16 bits that count [`GOAL_STEPS`](super::GOAL_STEPS).
        goal: u32,
    }

    /// What the members of a group have in common.
    struct WalkGroup {
        order: u32,
        /// It differs after each order, and from every other group's.
        revision: u32,
        /// Where the order's [`Route`] is, or 0.
        route: u32,
        /// From 1, or 0 for none.
        team: u32,
        /// How far its members look for enemies.
        sight_m: f32,
        /// It multiplies their speeds.
        pace: f32,
        point: Vec3,
        /// The distance to flee to, or that between the places of a formation.
        distance_m: f32,
        /// Where a formation faces; zero for where its leader does.
        facing: Vec2,
        columns: u32,
    }
}
