//! Crowds that live in a level: walls, floors, routes, orders and senses. The manual's page is `docs/levels.md`.
//!
//! ```no_run
//! use throng::glam::vec3;
//! use throng::navigation::{Destination, Group, Level, Order, Walking, Zone};
//! # fn run(scene: &mut throng::Scene, people: &[throng::CharacterId]) -> Result<(), Box<dyn std::error::Error>> {
//!
//! scene.set_level(Some(&Level::new(&throng::import::load("station.glb")?)?))?;
//! let street = Zone::between(vec3(40.0, 0.0, -5.0), vec3(44.0, 2.0, 5.0));
//! let exit = scene.add_destination(Destination::zones([street]).leaving())?;
//! let passengers = scene.add_group(Group::new())?;
//! for &person in people {
//!     scene.join(person, passengers, Walking::at(1.3))?;
//! }
//! scene.order(passengers, Order::GoTo(exit))?;
//! # Ok(())
//! # }
//! ```

mod barriers;
mod destination;
mod destinations;
mod group;
mod groups;
mod level;
mod slots;
mod source;
mod sources;
mod state;
mod tour;
mod walkers;

pub use destination::Destination;
pub use group::{Formation, Group, Order, Walking};
pub use source::Source;
pub(crate) use state::{FieldState, Navigation, NavigationTables};
pub use tour::Tour;

pub use super::handles::{DestinationId, GroupId, ObstacleId, SourceId};
pub use crate::asset::level::{Level, LevelBuilder, LevelError, Misplaced};
pub use crate::world::navmesh::WalkerShape;
pub use crate::world::zone::Zone;
