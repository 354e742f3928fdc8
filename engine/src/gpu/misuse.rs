//! The ways in which a call can break the rules of the renderer's interface.

use ash::vk;

/// The cause of a [`GpuError::Invalid`](super::GpuError::Invalid). A call that returns one has recorded nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misuse {
    /// A Vulkan handle is null.
    #[error("{what} must be made, not null")]
    NullHandle {
        /// Which one.
        what: &'static str,
    },
    /// An application's allocator has returned memory for the host without its address.
    #[error("the allocator must give the `mapped` address of upload and read-back memory, not null")]
    UnmappedMemory,
    /// The window has no handles, as when it has been closed.
    #[error("the window must be open")]
    ClosedWindow,
    /// A [`Headless`](crate::Headless) was given an application's device.
    #[error("the device must be one that Throng opened, since an application keeps its queue")]
    HostedDevice,
    /// A picture was read before any frame had drawn it.
    #[error("a frame must be drawn before it is read")]
    NothingDrawn,
    /// An image's format does not suit what the image is for.
    #[error("{image}'s format must be {rule}, not {format:?}")]
    Format {
        /// Which image.
        image: &'static str,
        /// Its format.
        format: vk::Format,
        /// What it must be.
        rule: &'static str,
    },
    /// An image whose contents are kept has `UNDEFINED` as its `layout_before`.
    #[error("layout_before must be defined, since what the image holds is kept")]
    UndefinedLayoutBefore,
    /// An image's `layout_after` is `UNDEFINED` or `PREINITIALIZED`.
    #[error("layout_after must be one that an image can be changed to, not {layout:?}")]
    LayoutAfter {
        /// What it is.
        layout: vk::ImageLayout,
    },
    /// A composition's images differ in size.
    #[error("the colour, the depth and the motion must be of one size, not {color:?} and {other:?}")]
    CompositionSizes {
        /// The size of the colour image.
        color: [u32; 2],
        /// The size of the first image that differs from it.
        other: [u32; 2],
    },
    /// A composition's images differ in their samples, or an image has a number that it cannot have.
    #[error("{image} must have {rule}, not {samples} samples")]
    Samples {
        /// Which image.
        image: &'static str,
        /// How many it has.
        samples: u32,
        /// What it must have.
        rule: &'static str,
    },
    /// The shadow maps that one view receives lie in more than two images.
    #[error("the shadow maps that a view receives must lie in at most two images, as layers or as parts of an atlas")]
    TooManyShadowImages,
    /// A part of a target, a viewport or the rectangle of a shadow view reaches outside its image.
    #[error("the part must be within the target, but {size:?} pixels from {offset:?} pass {target:?}")]
    PartOutsideTarget {
        /// The part's top left corner.
        offset: [u32; 2],
        /// The part's size.
        size: [u32; 2],
        /// The target's size.
        target: [u32; 2],
    },
    /// A frame has already drawn or composed the scene under this view's id.
    #[error("a view's id must be its own among those that a frame draws of a scene, and {id} is taken")]
    ViewIdInUse {
        /// The id.
        id: u32,
    },
    /// The characters' buffers were asked for after the scene's simulation had ended.
    #[error("the characters must be written before the frame's first view, or within its simulate phase")]
    CharactersAfterSimulation,
    /// Views were asked for of a scene that is not a part of the frame.
    #[error("a scene must go through the simulate phase before its views, in the same frame")]
    NotSimulated,
    /// The frame has already simulated the scene.
    #[error("a scene must be simulated only once in a frame; end the last frame with its finish phase")]
    SimulatedTwice,
    /// A whole frame was asked for while another was being recorded in phases.
    #[error("a frame in phases must be ended with its finish phase before the next")]
    FrameStillOpen,
}
