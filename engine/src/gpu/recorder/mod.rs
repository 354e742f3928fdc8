//! The pass recorder. Passes run in the order written. Each says what it binds, by the names in its GLSL, and that one
//! statement yields its descriptors, its barriers, its label and its timestamp.
#![deny(unsafe_code, reason = "it records only through the safe types of `gpu`")]

mod cache;
mod call;
mod raster;
mod shaders;
mod staging;
mod transfer;
mod warm_up;

pub(crate) use cache::Cache;
pub(crate) use call::Call;
pub(crate) use raster::Raster;
#[cfg(feature = "hot-reload")]
pub use shaders::ShaderError;
pub use shaders::Shaders;
pub use warm_up::WarmUp;

use crate::gpu::{
    Access, Barrier, Commands, DescriptorPools, Device, GpuError, Image, Purpose, RawBuffer, Sampling, TextureTable,
    Timestamps,
};
use staging::Staging;

/// In place of a pass's name, for an interval between timestamps that is not Throng's.
const UNTIMED: &str = "";

/// About the most kernel invocations in one submission. A mid-range GPU runs as many of the heaviest, steering's, in some tens
/// of milliseconds, which leaves one that is twenty times slower within the two seconds that Windows allows.
pub(crate) const SUBMISSION_INVOCATIONS: u64 = 1 << 24;

/// What one frame in flight owns. It is used again once that frame has finished.
pub(crate) struct FrameResources {
    descriptors: DescriptorPools,
    timestamps: Timestamps,
    staging: Staging,
    passes: Vec<&'static str>,
    /// The estimate for the submission that is being recorded.
    invocations: u64,
    /// Whether the part that is being recorded has copied anything for the host to read.
    has_read_back: bool,
    pub counts: Counts,
}

/// What the host recorded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub draw_calls: u32,
    pub dispatches: u32,
    pub barriers: u32,
    pub upload_bytes: u64,
    /// How often its work went on in a new submission.
    pub splits: u32,
    pub pipelines_made: u32,
}

impl FrameResources {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let descriptors = DescriptorPools::new(device);
        let timestamps = Timestamps::new(device)?;
        Ok(Self {
            descriptors,
            timestamps,
            staging: Staging::new(device),
            passes: Vec::new(),
            invocations: 0,
            has_read_back: false,
            counts: Counts::default(),
        })
    }

    /// Starts a frame, in the first of its command buffers. The frame that last used these has finished.
    pub fn restart(&mut self, commands: &Commands) -> Result<(), GpuError> {
        self.descriptors.restart()?;
        self.staging.reset();
        self.timestamps.restart(commands);
        self.passes.clear();
        self.invocations = 0;
        self.counts = Counts::default();
        Ok(())
    }

    /// The time that each pass took on the device, in order. The frame, whose number is `frame`, must have finished.
    /// Passes of one name are added up in the result, and traced one by one.
    pub fn pass_times_ms(&self, frame: u64) -> Vec<(&'static str, f64)> {
        let mut times: Vec<(&str, f64)> = Vec::new();
        for (&name, interval) in
            self.passes.iter().zip(self.timestamps.intervals_ms()).filter(|(name, _)| **name != UNTIMED)
        {
            let start_ms = interval.start;
            let ms = interval.end - interval.start;
            tracing::trace!(target: "throng::device", frame, name, start_ms, ms);
            match times.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += ms,
                None => times.push((name, ms)),
            }
        }
        times
    }
}

/// Records a part of a frame into one command buffer. Barriers follow from the states of resources, so the parts must be
/// submitted in the order in which they were recorded.
pub(crate) struct Recorder<'a> {
    pub device: &'a Device,
    commands: &'a Commands,
    resources: &'a mut FrameResources,
    cache: &'a mut Cache,
    /// What each pass is taken to run, beyond what the host can count. The device sizes a view's dispatches and draws.
    pub invocations_per_pass: u64,
    /// Leaves out barriers, for the test that validation notices.
    #[cfg(test)]
    pub careless: bool,
}

/// The resources that one command is about to use.
#[derive(Default)]
struct Uses<'a> {
    buffers: Vec<(&'a RawBuffer, Access)>,
    images: Vec<(&'a Image, Access)>,
}

fn merge<'a, R>(list: &mut Vec<(&'a R, Access)>, resource: &'a R, access: Access) {
    match list.iter_mut().find(|(known, _)| std::ptr::eq(*known, resource)) {
        Some((_, known)) => *known = known.and(access),
        None => list.push((resource, access)),
    }
}

impl<'a> Uses<'a> {
    fn buffer(mut self, buffer: &'a RawBuffer, access: Access) -> Self {
        merge(&mut self.buffers, buffer, access);
        self
    }

    fn image(mut self, image: &'a Image, access: Access) -> Self {
        merge(&mut self.images, image, access);
        self
    }
}

impl<'a> Recorder<'a> {
    /// Goes on with the frame that `resources` were [restarted](FrameResources::restart) for. What an application has
    /// recorded since the last pass is not counted towards the time of the next.
    pub fn new(
        device: &'a Device,
        commands: &'a Commands,
        resources: &'a mut FrameResources,
        cache: &'a mut Cache,
    ) -> Self {
        resources.timestamps.write(commands);
        resources.passes.push(UNTIMED);
        Self {
            device,
            commands,
            resources,
            cache,
            invocations_per_pass: 0,
            #[cfg(test)]
            careless: false,
        }
    }

    /// Records a pass, which has a label in debuggers and a time in the statistics. Passes do not nest.
    pub fn pass<T>(
        &mut self,
        name: &'static str,
        record: impl FnOnce(&mut Self) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        self.make_room_for(self.invocations_per_pass)?;
        let outcome = self.group(name, record);
        self.resources.timestamps.write(self.commands);
        self.resources.passes.push(name);
        outcome
    }

    /// Whether work that is too long for one submission is spread over several. It cannot be in an application's command buffer.
    pub fn can_split(&self) -> bool {
        self.commands.can_split()
    }

    /// Goes on in a new submission, if so many more invocations would make this one too long.
    fn make_room_for(&mut self, invocations: u64) -> Result<(), GpuError> {
        let so_far = self.resources.invocations;
        if so_far > 0 && so_far + invocations > SUBMISSION_INVOCATIONS && self.can_split() {
            self.commands.split()?;
            self.resources.invocations = 0;
            self.resources.counts.splits += 1;
        }
        self.resources.invocations += invocations;
        Ok(())
    }

    /// Records under a label in debuggers, and a span in traces. Groups nest, and hold passes.
    pub fn group<T>(&mut self, name: &str, record: impl FnOnce(&mut Self) -> T) -> T {
        let _span = tracing::trace_span!("record", name).entered();
        self.commands.begin_label(name);
        let outcome = record(self);
        self.commands.end_label();
        outcome
    }

    /// Counts the memory that `record` takes towards `purpose`.
    pub fn spending_on<T>(&mut self, purpose: Purpose, record: impl FnOnce(&mut Recorder) -> T) -> T {
        record(&mut Recorder {
            device: &self.device.spending_on(purpose),
            commands: self.commands,
            resources: self.resources,
            cache: self.cache,
            invocations_per_pass: self.invocations_per_pass,
            #[cfg(test)]
            careless: self.careless,
        })
    }

    /// Leaves buffers ready for an application's commands.
    pub fn lend<'b>(&mut self, buffers: impl IntoIterator<Item = &'b RawBuffer>, access: Access) {
        self.prepare(buffers.into_iter().fold(Uses::default(), |uses, buffer| uses.buffer(buffer, access)));
    }

    /// Ends this part of the frame. One barrier lets the host read all that it has read back.
    pub fn end(self) {
        if std::mem::take(&mut self.resources.has_read_back) {
            self.commands.barrier(Some(Barrier { from: Access::COPY_TO, to: Access::HOST_READ }), &[]);
            self.resources.counts.barriers += 1;
        }
    }

    /// A table of textures for [`Call::bindless`], each in its slot. They have been uploaded, and do not change again.
    pub fn texture_table(&mut self, textures: &[(u32, &Image, Sampling)]) -> Result<TextureTable, GpuError> {
        // Several slots may hold one image, but a barrier is made only for the first of them.
        let images = textures.iter().map(|&(_, image, _)| (image, Access::SAMPLED_BY_PIXELS)).collect();
        self.prepare(Uses { images, ..Uses::default() });
        let entry = |&(slot, image, sampling)| Ok((slot, image, self.cache.sampler(self.device, sampling)?));
        let entries = textures.iter().map(entry).collect::<Result<Vec<_>, GpuError>>()?;
        TextureTable::new(self.device, &entries)
    }

    /// Records the barrier, if any, that makes these uses safe.
    fn prepare(&mut self, uses: Uses) {
        let log = &mut self.cache.barrier_log;
        let now = log.next_command();
        let mut needs: Option<Barrier> = None;
        for &(buffer, access) in &uses.buffers {
            let mut state = buffer.state.get();
            let asked = state.advance_at(access, now).filter(|&(barrier, after)| !log.has_covered(barrier, after));
            buffer.state.set(state);
            if let Some((Barrier { from, to }, _)) = asked {
                let so_far = needs.unwrap_or_default();
                needs = Some(Barrier { from: so_far.from.and(from), to: so_far.to.and(to) });
            }
        }
        let of_image = |&(image, access): &(&'_ Image, Access)| {
            let mut state = image.state.get();
            let barrier = state.advance(access);
            image.state.set(state);
            barrier
        };
        let images: Vec<_> = uses.images.iter().filter_map(|it| Some((it.0, of_image(it)?))).collect();
        #[cfg(test)]
        let needs = needs.filter(|_| !self.careless);
        if needs.is_some() || !images.is_empty() {
            self.commands.barrier(log.widen(needs), &images);
            self.resources.counts.barriers += 1;
        }
        uses.buffers.iter().for_each(|(_, access)| log.note_use(access.stages));
    }
}
