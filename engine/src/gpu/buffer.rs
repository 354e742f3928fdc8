//! Buffers on the device, and buffers that the host can reach.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;

use ash::vk;
use bytemuck::Pod;

use super::device::{Allocation, Retired};
use super::error::VulkanResultExt;
use super::identity::Identity;
use super::{Device, GpuError, MemoryKind, MemoryRequest, Purpose, State, pages};

/// A buffer on the device or the host, without the type of its elements.
pub(crate) struct RawBuffer {
    pub raw: vk::Buffer,
    pub(super) identity: Identity,
    pub state: Cell<State>,
    bytes: u64,
    /// `None` in a dry run, or if allocating its memory failed.
    memory: Option<Allocation>,
    device: Device,
}

/// Identifies one buffer's contents at one time: the buffer, and how many writes it has had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Version(Identity, u64);

impl RawBuffer {
    fn new(device: &Device, name: &str, bytes: u64, kind: MemoryKind) -> Result<Self, GpuError> {
        use vk::BufferUsageFlags as Usage;
        // Only a device buffer is ever bound.
        let limit = if kind == MemoryKind::Device { device.max_buffer_bytes() } else { pages::LARGEST_BUFFER_BYTES };
        if bytes > limit {
            return Err(GpuError::TooLarge {
                what: name.to_owned(),
                needed: bytes,
                limit,
                unit: "bytes in one buffer",
            });
        }
        let mut usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        if kind == MemoryKind::Device {
            usage |= Usage::STORAGE_BUFFER | Usage::INDIRECT_BUFFER | Usage::INDEX_BUFFER;
            // Every device binds a uniform buffer of this size whole.
            usage |= if bytes <= 16384 { Usage::UNIFORM_BUFFER } else { Usage::empty() };
        }
        let mut buffer = Self {
            raw: vk::Buffer::null(),
            identity: Identity::new(),
            state: Cell::default(),
            bytes,
            memory: None,
            device: device.clone(),
        };
        if device.is_dry() {
            return Ok(buffer);
        }
        let info = vk::BufferCreateInfo::default().size(bytes).usage(usage);
        // SAFETY: the size is not 0.
        let raw = device.named(unsafe { device.raw().create_buffer(&info, None) }.of(name)?, name);
        buffer.raw = raw;
        // SAFETY: the buffer is new, and the memory is made to its requirements.
        unsafe {
            let request = MemoryRequest {
                name,
                requirements: device.raw().get_buffer_memory_requirements(raw),
                kind,
                is_linear: true,
                dedicated_image: None,
            };
            let memory = &buffer.memory.insert(device.allocate(request)?).memory;
            device.raw().bind_buffer_memory(raw, memory.block, memory.offset).of(name)?;
        }
        Ok(buffer)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many recorded commands have written it. While that is 0, its contents are undefined.
    pub fn writes(&self) -> u64 {
        self.state.get().writes
    }

    /// A value that differs from every other buffer's, and changes with every write.
    pub fn version(&self) -> Version {
        Version(self.identity, self.writes())
    }
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        self.device.retire(Retired::Buffer(self.raw));
        self.memory.take().into_iter().for_each(|memory| self.device.retire(Retired::Memory(memory)));
    }
}

/// An array of `T` in device memory. It has room for at least one, since Vulkan has no empty buffers.
pub(crate) struct Buffer<T> {
    raw: RawBuffer,
    name: String,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn new(device: &Device, name: impl Into<String>, len: usize) -> Result<Self, GpuError> {
        let name = name.into();
        let bytes = (len.max(1) as u64).saturating_mul(size_of::<T>() as u64);
        Ok(Self { raw: RawBuffer::new(device, &name, bytes, MemoryKind::Device)?, name, element: PhantomData })
    }

    pub fn len(&self) -> usize {
        self.raw.bytes as usize / size_of::<T>()
    }

    /// Makes room for at least `len` elements, without keeping any. It grows and shrinks in large steps.
    pub fn reserve(&mut self, len: usize) -> Result<(), GpuError> {
        let most = self.raw.device.max_buffer_bytes() as usize / size_of::<T>();
        if (len..=4 * len.max(1)).contains(&self.len()) {
            Ok(())
        } else {
            self.resize(len.next_power_of_two().min(most).max(len)).map(drop)
        }
    }

    /// Replaces the buffer by one of `len` elements, unless it has that many. Returns the old one.
    pub fn resize(&mut self, len: usize) -> Result<Option<Self>, GpuError> {
        if len.max(1) == self.len() {
            return Ok(None);
        }
        let new = Self::new(&self.raw.device, self.name.clone(), len)?;
        Ok(Some(std::mem::replace(self, new)))
    }
}

impl<T> Deref for Buffer<T> {
    type Target = RawBuffer;

    fn deref(&self) -> &RawBuffer {
        &self.raw
    }
}

/// Mapped memory for copies to or from the device. Its owner touches it only while no frame in flight does.
pub(crate) struct HostBuffer {
    raw: RawBuffer,
    /// How many of the device's writes the host has been made to see.
    writes_seen: Cell<u64>,
}

impl HostBuffer {
    fn new(device: &Device, name: &str, bytes: usize, kind: MemoryKind) -> Result<Self, GpuError> {
        let raw = RawBuffer::new(&device.spending_on(Purpose::Transfer), name, bytes.max(1) as u64, kind)?;
        Ok(Self { raw, writes_seen: Cell::new(0) })
    }

    pub fn for_upload(device: &Device, name: &str, bytes: usize) -> Result<Self, GpuError> {
        Self::new(device, name, bytes, MemoryKind::Upload)
    }

    pub fn for_readback(device: &Device, name: &str, bytes: usize) -> Result<Self, GpuError> {
        Self::new(device, name, bytes, MemoryKind::Readback)
    }

    fn address(&self) -> *mut u8 {
        self.raw
            .memory
            .as_ref()
            .and_then(|allocation| allocation.memory.mapped)
            .expect("an allocator maps the host's memory")
            .as_ptr()
    }

    pub fn mapped(&self) -> &[u8] {
        let is_stale = self.writes_seen.replace(self.writes()) != self.writes();
        if let Some(allocation) = self.raw.memory.as_ref().filter(|_| is_stale) {
            self.raw.device.invalidate(allocation);
        }
        // SAFETY: by the allocator's contract so many bytes are mapped there, and the device is not writing them.
        unsafe { std::slice::from_raw_parts(self.address(), self.raw.bytes as usize) }
    }

    pub fn mapped_mut(&mut self) -> &mut [u8] {
        // SAFETY: so many bytes are mapped there, the device is not using them, and `&mut self` is the only borrow.
        unsafe { std::slice::from_raw_parts_mut(self.address(), self.raw.bytes as usize) }
    }

    /// A copy of the contents as whole elements.
    pub fn to_vec<T: Pod>(&self) -> Vec<T> {
        self.mapped().chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}

impl Deref for HostBuffer {
    type Target = RawBuffer;

    fn deref(&self) -> &RawBuffer {
        &self.raw
    }
}
