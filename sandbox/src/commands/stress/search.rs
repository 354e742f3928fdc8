//! Chooses which count to try next.

const FIRST: usize = 16;
const GROWTH: usize = 4;
/// The search ends when the smallest count that failed is within this factor of the largest that held.
const CLOSE: f64 = 1.03;

/// It tries 0, then 16 and four times that until one fails, and then halves the gap. So any two runs have counts in common.
#[derive(Default)]
pub struct Search {
    pub held: Option<usize>,
    pub failed: Option<usize>,
}

impl Search {
    pub fn next(&self, most: usize) -> Option<usize> {
        match (self.held, self.failed) {
            (None, failed) => failed.is_none().then_some(0),
            (Some(held), None) => (held < most).then(|| held.saturating_mul(GROWTH).max(FIRST).min(most)),
            (Some(held), Some(failed)) => {
                (failed - held > 1 && failed as f64 > CLOSE * held as f64).then(|| held.midpoint(failed))
            }
        }
    }

    pub fn note(&mut self, count: usize, holds: bool) {
        if holds {
            self.held = Some(count);
        } else {
            self.failed = Some(count);
        }
    }

    /// A guess at the share of the search that is done: growing counts for half, and narrowing for the rest.
    pub fn fraction(&self) -> f64 {
        let held = self.held.unwrap_or(0).max(1) as f64;
        let narrowed = |failed: usize| 1.0 - (((failed as f64 / held).ln() / CLOSE.ln()).log2() / 6.0).clamp(0.0, 1.0);
        self.failed.map_or(0.5 * (held.log2() / 21.0).min(1.0), |failed| 0.5 + 0.5 * narrowed(failed.max(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(limit: Option<usize>, most: usize) -> (Option<usize>, usize) {
        let mut search = Search::default();
        let mut trials = 0;
        while let Some(count) = search.next(most) {
            search.note(count, Some(count) <= limit);
            trials += 1;
        }
        (search.held, trials)
    }

    #[test]
    fn it_ends_within_three_percent_in_few_trials() {
        for limit in [0, 1, 15, 16, 17, 1000, 262_145, 1_234_567] {
            let (held, trials) = found(Some(limit), usize::MAX);
            assert!(
                (limit * 100 / 103..=limit).contains(&held.unwrap()) && trials <= 18,
                "{limit}: {held:?} in {trials}"
            );
        }
        assert_eq!((found(None, 99), found(Some(1000), 99)), ((None, 1), (Some(99), 4)));
    }
}
