//! The calls that work on an application's Vulkan device.

mod allocator;
mod compose;
mod device;
mod frame;
mod lighting;
mod material;
mod picture;
mod shadows;
mod skin;
mod types;
mod view;
mod warm_up;
