//! Generational handles: a slot in some array, and a serial number that tells its occupants apart.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use throng_shaders::layout::SLOT_BITS;

/// The number of slots that a handle can name.
pub(crate) const MAX_SLOTS: usize = 1 << SLOT_BITS;

/// A slot in the low 24 bits, and a serial number in the high 40.
///
/// Every kind of handle takes its serial numbers from one counter. A handle therefore matches nothing in another scene, and
/// nothing of another kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
pub(crate) struct Handle(pub u64);

/// Each process starts somewhere else in the lower half of the range, so that a handle which an earlier run has saved is stale. The
/// upper half leaves at least 2^39 numbers to give out.
static NEXT_SERIAL: LazyLock<AtomicU64> = LazyLock::new(|| {
    const STARTS: u64 = 1 << (u64::BITS - SLOT_BITS - 1);
    AtomicU64::new(1 + RandomState::new().hash_one(()) % STARTS)
});

/// Returns the first of `count` consecutive serial numbers that no other call returns. They are never 0, and only grow.
pub(crate) fn reserve_serials(count: usize) -> u64 {
    NEXT_SERIAL.fetch_add(count as u64, Ordering::Relaxed)
}

/// Gives out no number below `serial` from now on, since a snapshot has brought back handles that have those.
pub(crate) fn skip_serials_below(serial: u64) {
    NEXT_SERIAL.fetch_max(serial, Ordering::Relaxed);
}

impl Handle {
    /// Marks a slot without an occupant. It is never given out, but an application can make it from bits.
    pub const FREE: Self = Self(0);

    pub fn new(slot: usize, serial: u64) -> Self {
        Self(serial << SLOT_BITS | slot as u64)
    }

    pub fn serial(self) -> u64 {
        self.0 >> SLOT_BITS
    }

    pub fn slot(self) -> usize {
        self.0 as usize % MAX_SLOTS
    }

    /// The slot, if this handle names one of `count` items that all share `serial`.
    pub fn slot_among(self, serial: u64, count: usize) -> Option<usize> {
        (self.serial() == serial && self.slot() < count).then_some(self.slot())
    }
}

/// Defines a public type that wraps a [`Handle`].
macro_rules! public_handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
        pub struct $name(pub(crate) $crate::handle::Handle);

        impl $name {
            /// The handle as a number, for a script, a foreign interface or a key in a saved game.
            ///
            /// It is never 0, and no other handle of any kind that this process gives out has the same number.
            pub const fn to_bits(self) -> u64 {
                self.0.0
            }

            /// The inverse of [`to_bits`](Self::to_bits).
            ///
            /// Any number is safe. One that this process has not given out as this kind of handle names nothing, and every
            /// call refuses it. That covers 0, which can stand for "none", and numbers that another run has saved, but for a
            /// chance of one in 2<sup>39</sup> for each.
            pub const fn from_bits(bits: u64) -> Self {
                Self($crate::handle::Handle(bits))
            }
        }
    };
}
pub(crate) use public_handle;
