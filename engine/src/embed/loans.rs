//! The images that an application has lent to one call.

use ash::vk::{self, ImageLayout as Layout};

use super::image::{HostCubeMap, HostImage, Role};
use crate::RenderError;
use crate::gpu::{Access, Commands, Device, GpuError, Image};

/// One of the images of a [`Loans`].
#[derive(Clone, Copy)]
pub(super) struct Loan(usize);

/// By which an image is known when it is listed again. A cube map is lent whole, and so has no layer or role.
type Key = (vk::Image, Option<(u32, Role)>);

struct Entry {
    key: Key,
    image: Image,
    layout_after: Layout,
}

/// It takes every image even after one is refused, so that all can be left in the layouts that the application expects.
pub(super) struct Loans {
    device: Device,
    entries: Vec<Entry>,
    first_error: Option<RenderError>,
}

impl Loans {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), entries: Vec::new(), first_error: None }
    }

    pub fn refuse(&mut self, error: impl Into<RenderError>) {
        self.first_error.get_or_insert(error.into());
    }

    /// Borrows an image, unless it has been already. Of a refused one, the result must not be looked up.
    fn add(&mut self, key: Key, layout_after: Layout, image: Result<Image, RenderError>) -> Loan {
        // While warming up, different images may all be null.
        let known = self.entries.iter().position(|entry| entry.key == key && key.0 != vk::Image::null());
        let index = known.unwrap_or(self.entries.len());
        match image {
            Ok(image) if index == self.entries.len() => self.entries.push(Entry { key, image, layout_after }),
            Ok(_) => {}
            Err(error) => self.refuse(error),
        }
        Loan(index)
    }

    fn add_checked(&mut self, host: &HostImage, role: Role, layers: Option<u32>) -> Loan {
        let image = host.borrow(&self.device, layers).map_err(Into::into);
        let loan = self.add((host.image, Some((host.layer, role))), host.layout_after, image);
        if let Err(error) = host.check(&self.device, role) {
            self.refuse(error);
        }
        loan
    }

    /// One layer of an image.
    pub fn take(&mut self, host: &HostImage, role: Role) -> Loan {
        self.add_checked(host, role, None)
    }

    /// The layers of an image of shadow maps from `first`'s to `last_layer`, to be sampled as an array.
    pub fn take_layers(&mut self, first: &HostImage, last_layer: u32) -> Loan {
        let limit = self.device.limits().max_image_array_layers;
        if last_layer >= limit {
            let (what, needed) = ("an image of shadow maps".to_owned(), u64::from(last_layer) + 1);
            self.refuse(GpuError::TooLarge { what, needed, limit: limit.into(), unit: "layers" });
            return Loan(self.entries.len());
        }
        let loan = self.add_checked(first, Role::ReceivedShadowMap, Some(last_layer - first.layer + 1));
        if self.first_error.is_none()
            && let Err(error) =
                self.entries[loan.0].image.make_array_view(&self.device, "the application's shadow maps")
        {
            self.refuse(error);
        }
        loan
    }

    pub fn take_cube(&mut self, cube: &HostCubeMap) -> Loan {
        self.add((cube.image, None), cube.layout, cube.borrow(&self.device))
    }

    pub fn get(&self, loan: Loan) -> &Image {
        &self.entries[loan.0].image
    }

    /// Calls `record` unless an image was refused, and then leaves each in its layout whatever has happened.
    pub fn during(
        mut self,
        commands: &Commands,
        record: impl FnOnce(&Self) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let outcome = self.first_error.take().map_or_else(|| record(&self), Err);
        for Entry { image, layout_after, .. } in &self.entries {
            commands.hand_over(image, Access::ANY.in_layout(*layout_after));
        }
        outcome
    }
}
