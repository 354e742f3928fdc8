//! How far an LOD is off in area or colour, judged from a sample of all poses and directions.

use glam::Vec3A;

/// The most that an LOD's area and its colour may be off.
pub(super) const PROMISED_ERROR: f32 = 0.1;
/// The one-sided 95% quantile of the normal distribution.
const STANDARD_ERRORS: f32 = 1.645;

/// Samples of how far something is off, each beside what it should be.
#[derive(Clone, Default)]
pub(super) struct RelativeError(pub Vec<(Vec3A, f32)>);

impl RelativeError {
    /// The upper confidence bound of the summed errors over the summed targets, which count as at least `least`. It is the
    /// ratio estimator of Cochran, "Sampling Techniques", chapter 6.
    pub fn at_most(&self, least: f32) -> f32 {
        let total = self.0.iter().map(|(_, target)| target).sum::<f32>().max(least);
        let ratio = self.0.iter().map(|(error, _)| error).sum::<Vec3A>() / total;
        let squares: f32 = self.0.iter().map(|&(error, target)| (error - ratio * target).length_squared()).sum();
        ratio.length() + STANDARD_ERRORS * squares.sqrt() / total
    }
}

/// How far the area may be off in single views, as a root mean square. A crowd may all play one clip, and face one way.
/// `areas` has the LOD's and then the surface's, in pixels, for each view.
pub(super) fn area_rms(areas: impl Iterator<Item = (f32, f32)>) -> f32 {
    let squared = |(area, target): (f32, f32)| (Vec3A::X * (area - target).powi(2), target.powi(2));
    RelativeError(areas.map(squared).collect()).at_most(1.0).sqrt()
}
