//! Images that a pass needs only while one view is recorded. It asks for one by name, and sets nothing up beforehand.

use std::cell::RefCell;
use std::ops::Deref;

use super::{Device, GpuError, Image, ImageDesc};

struct Named {
    name: String,
    image: Image,
}

/// One view's transient images. Each is kept from frame to frame for as long as some pass goes on asking for it, so an
/// effect that is off holds no memory.
#[derive(Default)]
pub(crate) struct TransientImages {
    /// Those of the last frame that no pass has asked for yet.
    unclaimed: RefCell<Vec<Named>>,
    /// Those that this frame has used.
    used: RefCell<Vec<Named>>,
}

/// An image whose contents are undefined until a pass writes them. Dropping it returns it for the next frame.
pub(crate) struct TransientImage<'a> {
    /// `None` only while it is being dropped.
    named: Option<Named>,
    pool: &'a TransientImages,
}

impl TransientImages {
    /// The image that had this name and description in the last frame, or a new one.
    pub fn get(&self, device: &Device, name: &str, desc: ImageDesc) -> Result<TransientImage<'_>, GpuError> {
        let mut unclaimed = self.unclaimed.borrow_mut();
        let named = match unclaimed.iter().position(|kept| kept.name == name && kept.image.desc == desc) {
            Some(index) => unclaimed.swap_remove(index),
            None => Named { name: name.to_owned(), image: Image::new(device, name, desc)? },
        };
        Ok(TransientImage { named: Some(named), pool: self })
    }

    /// Frees the images that no pass has asked for since the last call.
    pub fn free_unused(&mut self) {
        *self.unclaimed.get_mut() = self.used.take();
    }
}

impl Deref for TransientImage<'_> {
    type Target = Image;

    fn deref(&self) -> &Image {
        &self.named.as_ref().expect("it has its image until it is dropped").image
    }
}

impl Drop for TransientImage<'_> {
    fn drop(&mut self) {
        self.pool.used.borrow_mut().extend(self.named.take());
    }
}
