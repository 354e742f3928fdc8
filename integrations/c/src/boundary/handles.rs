//! Handles

use throng::navigation::{DestinationId, GroupId, ObstacleId, SourceId};
use throng::{CharacterId, LightId, MarkId};

/// A model with its clips, LODs and wardrobe. Any number of scenes can use it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongModel {
    pub id: u64,
}

/// An animation graph, for the characters of one model.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongGraph {
    pub id: u64,
}

/// Static scenery with the surface that can be walked on.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLevel {
    pub id: u64,
}

/// Light from all round, and a background.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongSky {
    pub id: u64,
}

/// Characters, lights and a level, with a clock. It needs no device, and any renderer can draw it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongScene {
    pub id: u64,
}

/// It draws any number of scenes on one device: its own, or yours.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongRenderer {
    pub id: u64,
}

/// A question to the device, and later its answer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongQuery {
    pub id: u64,
}

/// A character of a scene.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongCharacter {
    pub id: u64,
}

/// A light of a scene.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLight {
    pub id: u64,
}

/// A mark of a scene.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongMark {
    pub id: u64,
}

/// Characters of a scene that follow one order.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongGroup {
    pub id: u64,
}

/// A place in a scene's level that groups can be ordered to.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongDestination {
    pub id: u64,
}

/// A box in the way of a scene's walkers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongObstacle {
    pub id: u64,
}

/// A place in a scene's level that spawns characters.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongSource {
    pub id: u64,
}

/// Converts the handles that a scene gives out, and checks itself.
macro_rules! scene_handles {
    ($($handle:ident = $id:ident),*) => {$(
        impl From<$handle> for $id {
            fn from(handle: $handle) -> Self {
                Self::from_bits(handle.id)
            }
        }

        impl From<$id> for $handle {
            fn from(id: $id) -> Self {
                Self { id: id.to_bits() }
            }
        }

        impl From<Option<$id>> for $handle {
            fn from(id: Option<$id>) -> Self {
                Self { id: id.map_or(0, $id::to_bits) }
            }
        }
    )*};
}

scene_handles!(
    ThrongCharacter = CharacterId,
    ThrongLight = LightId,
    ThrongMark = MarkId,
    ThrongGroup = GroupId,
    ThrongDestination = DestinationId,
    ThrongObstacle = ObstacleId,
    ThrongSource = SourceId
);
