//! One count for a whole scene, which its crowds share.

use anyhow::{Result, ensure};

use super::crowd::CrowdDesc;
use super::scene::{SceneDesc, built_in_name};

impl CrowdDesc {
    /// Whether it takes a share of the scene's count. One that a file of `places` or a `source` fills does not.
    fn shares_count(&self) -> bool {
        let has_file = self.places.as_deref().is_some_and(|path| built_in_name(path).is_none());
        let is_filled_otherwise = self.count.is_none() && (has_file || self.source.is_some());
        !self.fixed_count && !is_filled_otherwise
    }
}

impl SceneDesc {
    /// Shares `total` characters among the crowds, in proportion to their counts.
    ///
    /// If any crowds leave their count to the device, those share it evenly, and the others stay as they are.
    pub fn set_count(&mut self, total: usize) -> Result<()> {
        let mut sharing = Vec::from_iter(self.crowds.values_mut().filter(|crowd| crowd.shares_count()));
        ensure!(!sharing.is_empty(), "the scene has no crowd whose count can be varied");
        if sharing.iter().any(|crowd| crowd.count.is_none()) {
            sharing.retain(|crowd| crowd.count.is_none());
        }
        let weights = Vec::from_iter(sharing.iter().map(|crowd| crowd.count.unwrap_or(0)));
        for (crowd, share) in sharing.into_iter().zip(shares(total, &weights)) {
            crowd.count = Some(share);
        }
        Ok(())
    }
}

/// Whole numbers that add up to `total`, each within 1 of its exact share. Weights that are all 0 count as equal.
fn shares(total: usize, weights: &[usize]) -> Vec<usize> {
    let are_all_zero = weights.iter().all(|&weight| weight == 0);
    // No scene holds more, and the products below then cannot overflow.
    let weight_of = |&weight: &usize| weight.clamp(are_all_zero.into(), u32::MAX as usize) as u128;
    let whole: u128 = weights.iter().map(weight_of).sum();
    let (mut weight_so_far, mut given) = (0, 0);
    let share_of = |weight| {
        weight_so_far += weight_of(weight);
        let due = ((total as u128 * weight_so_far + whole / 2) / whole) as usize;
        due - std::mem::replace(&mut given, due)
    };
    weights.iter().map(share_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desc::SceneFile;

    fn counts_after(total: usize, crowds: &str) -> Result<Vec<Option<usize>>> {
        let mut desc = SceneFile::from_text(&format!("version = 1\n[crowds]\n{crowds}"))?.desc;
        desc.set_count(total)?;
        Ok(desc.crowds.values().map(|crowd| crowd.count).collect())
    }

    #[test]
    fn shares_add_up_and_keep_their_proportions() {
        assert_eq!(shares(1000, &[60, 30, 0, 10]), [600, 300, 0, 100]);
        assert_eq!(shares(10, &[1, 1, 1]), [3, 4, 3]);
        assert_eq!(shares(1, &[1, 8, 1]), [0, 1, 0]);
        assert_eq!(shares(4, &[0, 0]), [2, 2]);
        assert_eq!(shares(usize::MAX, &[usize::MAX, 0]), [usize::MAX, 0]);
    }

    #[test]
    fn fixed_crowds_and_those_of_places_keep_their_counts() {
        let crowds = "a.count = 30\nb.count = 10\nc = { count = 7, fixed_count = true }\nd.places = 'd.csv'";
        assert_eq!(counts_after(400, crowds).unwrap(), [Some(300), Some(100), Some(7), None]);
        assert_eq!(counts_after(400, "army = {}\nguards.count = 16").unwrap(), [Some(400), Some(16)]);
        assert!(counts_after(400, "d.places = 'd.csv'").unwrap_err().to_string().contains("no crowd whose count"));
    }
}
