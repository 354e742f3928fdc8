//! Your allocator of device memory

use std::ffi::{CString, c_void};
use std::ptr::{NonNull, null_mut};

use throng::embed::{Allocator, Memory, MemoryKind, MemoryRequest};

use super::types::*;
use crate::boundary::prelude::*;

/// Who accesses a piece of memory.
#[repr(u32)]
pub enum ThrongMemoryKind {
    /// The device alone.
    Device,
    /// The host writes it. It is mapped and coherent.
    Upload,
    /// The host reads it. It is mapped and coherent, and best cached.
    Readback,
}

/// What your allocator is asked for. It lasts only during that call.
#[repr(C)]
pub struct ThrongVkMemoryRequest {
    pub struct_size: usize,
    /// That of the buffer or the image.
    pub name: *const c_char,
    pub requirements: VkMemoryRequirements,
    pub kind: ThrongMemoryKind,
    /// True for a buffer and false for an image, for bufferImageGranularity.
    pub is_linear: bool,
    /// The image, if it is best given a dedicated allocation.
    pub dedicated_image: VkImage,
}

/// What your allocator gives.
#[repr(C)]
pub struct ThrongVkMemory {
    /// Null if there is no room, which fails the frame with THRONG_RESULT_OUT_OF_MEMORY.
    pub block: VkDeviceMemory,
    pub offset: u64,
    /// The host's address of that offset, unless only the device accesses it.
    pub mapped: *mut c_void,
    /// Whatever you need to free it, such as a VmaAllocation.
    pub token: u64,
}

/// Returns memory that meets the request, and stays valid and mapped until it is freed.
pub type ThrongVkAllocate =
    Option<unsafe extern "C" fn(user_data: *mut c_void, request: *const ThrongVkMemoryRequest) -> ThrongVkMemory>;

/// The device has finished with the memory, and its buffer or image has been destroyed.
pub type ThrongVkDeallocate = Option<unsafe extern "C" fn(user_data: *mut c_void, memory: *const ThrongVkMemory)>;

/// A source of device memory, such as VMA. Give both functions or neither. The renderer keeps them and `user_data`
/// until it is destroyed. They may be called on any thread, and cannot call on a scene or a renderer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVkAllocator {
    pub allocate: ThrongVkAllocate,
    pub deallocate: ThrongVkDeallocate,
    pub user_data: *mut c_void,
}

// SAFETY: the header says that the functions may be called on any thread.
unsafe impl Send for ThrongVkAllocator {}
// SAFETY: as above.
unsafe impl Sync for ThrongVkAllocator {}

// SAFETY: the header asks the same of the application's functions.
unsafe impl Allocator for ThrongVkAllocator {
    fn allocate(&self, request: &MemoryRequest) -> Option<Memory> {
        let (allocate, name) = (self.allocate?, CString::new(request.name).unwrap_or_default());
        let request = ThrongVkMemoryRequest {
            struct_size: size_of::<ThrongVkMemoryRequest>(),
            name: name.as_ptr(),
            requirements: request.requirements,
            kind: match request.kind {
                MemoryKind::Device => ThrongMemoryKind::Device,
                MemoryKind::Upload => ThrongMemoryKind::Upload,
                MemoryKind::Readback => ThrongMemoryKind::Readback,
            },
            is_linear: request.is_linear,
            dedicated_image: request.dedicated_image.unwrap_or_default(),
        };
        // SAFETY: the application has given this function for these arguments.
        let given = registry::calling_back(|| unsafe { allocate(self.user_data, &request) });
        let mapped = NonNull::new(given.mapped.cast());
        (given.block != VkDeviceMemory::null()).then(|| Memory::new(given.block, given.offset, mapped, given.token))
    }

    unsafe fn free(&self, Memory { block, offset, mapped, token, .. }: Memory) {
        let memory =
            ThrongVkMemory { block, offset, mapped: mapped.map_or(null_mut(), |at| at.as_ptr().cast()), token };
        if let Some(deallocate) = self.deallocate {
            // SAFETY: the application has given this function for these arguments.
            registry::calling_back(|| unsafe { deallocate(self.user_data, &memory) });
        }
    }
}
