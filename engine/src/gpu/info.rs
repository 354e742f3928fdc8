//! What an application is told of a physical device.

/// A description of a physical device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Vulkan's `deviceName`.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// Its class.
    pub kind: DeviceKind,
    /// The size of its largest heap of device memory.
    pub memory_bytes: u64,
    /// What Throng needs and the device does not have. It can be opened only if this is empty.
    pub lacks: Vec<&'static str>,
    /// What Throng would use if the device had it, and does without.
    pub lacks_optional: Vec<&'static str>,
}

/// Classes of device, in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with its own memory.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A virtual GPU, or one that does not say.
    Other,
    /// The CPU.
    Software,
}
