//! Builds generalised triangle strips: orders triangles so that most share two corners with the one before.

/// Loads a vertex into one of the three corners that the rasteriser holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub vertex: u32,
    pub corner: usize,
    /// How many steps earlier each of the two other corners was loaded; 0 for one that is not held.
    pub ages: [usize; 2],
    pub completes: Option<Completed>,
}

/// The triangle that the corners make after a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Completed {
    pub triangle: usize,
    /// For each corner that is held, which of the triangle's own it is.
    pub order: [usize; 3],
}

impl Completed {
    /// Whether the corners are held in the reverse of the triangle's winding.
    pub fn is_reversed(self) -> bool {
        (self.order[0] + 1) % 3 != self.order[1]
    }
}

/// Where the rasteriser may start, and so when the walk has to forget a corner.
#[derive(Clone, Copy)]
pub(super) enum Starts {
    /// At multiples of this many steps, with no corners.
    Every(usize),
    /// At any step, after loading the corners that it holds again. None may be older than this many steps.
    Anywhere { max_age: usize },
}

/// The triangles that have not been walked yet.
struct Remaining<'a> {
    triangles: &'a [[u32; 3]],
    done: Vec<bool>,
    /// Every triangle before this index is done.
    first: usize,
    /// For each vertex, the remaining triangles that have it.
    at_vertex: Vec<Vec<usize>>,
}

impl Remaining<'_> {
    /// The remaining triangles that have one of these corners, once for each. Only the first few around a vertex of
    /// very high valence are given.
    fn touching(&self, corners: [Option<u32>; 3]) -> impl Iterator<Item = usize> {
        corners.into_iter().flatten().flat_map(|vertex| self.at_vertex[vertex as usize].iter().copied().take(16))
    }

    /// The next triangle: of those that touch `near`, the one that needs the fewest corners besides those `held`, and
    /// then the one with the fewest remaining neighbours.
    fn best_after(&mut self, held: [Option<u32>; 3], near: [Option<u32>; 3]) -> Option<usize> {
        self.first += self.done[self.first..].iter().take_while(|&&done| done).count();
        let cost = |&triangle: &usize| {
            let corners = self.triangles[triangle].map(Some);
            (corners.iter().filter(|corner| !held.contains(corner)).count(), self.touching(corners).count())
        };
        self.touching(near).min_by_key(cost).or((self.first < self.done.len()).then_some(self.first))
    }

    fn remove(&mut self, triangle: usize) {
        self.done[triangle] = true;
        for vertex in self.triangles[triangle] {
            self.at_vertex[vertex as usize].retain(|&other| other != triangle);
        }
    }
}

/// Steps that complete each triangle of three distinct corners once.
pub(super) fn walk(triangles: &[[u32; 3]], starts: Starts) -> Vec<Step> {
    let done: Vec<_> = triangles.iter().map(|[a, b, c]| a == b || b == c || c == a).collect();
    let mut at_vertex = vec![Vec::new(); triangles.as_flattened().iter().max().map_or(0, |&last| last as usize + 1)];
    for (triangle, corners) in triangles.iter().enumerate().filter(|&(triangle, _)| !done[triangle]) {
        corners.iter().for_each(|&vertex| at_vertex[vertex as usize].push(triangle));
    }
    let mut remaining = Remaining { triangles, done, first: 0, at_vertex };
    let (mut steps, mut held, mut near) = (Vec::new(), [None; 3], [None; 3]);
    let mut loaded_at = [0; 3];
    while let Some(triangle) = remaining.best_after(held, near) {
        let wanted = triangles[triangle].map(Some);
        // A duplicate of the last triangle loads a corner that is already there.
        let vertex = wanted.into_iter().find(|vertex| !held.contains(vertex)).unwrap_or(held[0]);
        let corner = held.iter().position(|vertex| !wanted.contains(vertex)).unwrap_or(0);
        (held[corner], near) = (vertex, wanted);
        let completes = wanted.iter().all(|vertex| held.contains(vertex)).then(|| {
            remaining.remove(triangle);
            let order = held.map(|vertex| wanted.iter().position(|&own| own == vertex).unwrap_or(0));
            Completed { triangle, order }
        });
        loaded_at[corner] = steps.len();
        let ages =
            [(corner + 1) % 3, (corner + 2) % 3].map(|other| held[other].map_or(0, |_| steps.len() - loaded_at[other]));
        steps.push(Step { vertex: vertex.unwrap_or_default(), corner, ages, completes });
        for (vertex, loaded_at) in held.iter_mut().zip(loaded_at) {
            vertex.take_if(|_| match starts {
                Starts::Every(run) => steps.len() % run == 0,
                Starts::Anywhere { max_age } => steps.len() - loaded_at > max_age,
            });
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_completes_each_triangle_once_with_its_winding_in_little_more_than_a_step() {
        let square = |at: u32| [[at, at + 1, at + 21], [at, at + 21, at + 20]];
        let mut triangles: Vec<_> = (0..380).filter(|at| at % 20 < 19).flat_map(square).collect();
        triangles.extend([[21, 1, 0], [500, 501, 502], [0, 1, 21]]);
        let steps = walk(&[&triangles[..], &[[7, 7, 8]]].concat(), Starts::Every(32));
        let mut seen = vec![0; triangles.len()];
        for run in steps.chunks(32) {
            let mut corners = [u32::MAX; 3];
            for step in run {
                corners[step.corner] = step.vertex;
                let Some(completed @ Completed { triangle, order }) = step.completes else { continue };
                assert_eq!(order.map(|own| triangles[triangle][own]), corners);
                let [a, b, c] = if completed.is_reversed() { [corners[0], corners[2], corners[1]] } else { corners };
                assert!([[a, b, c], [b, c, a], [c, a, b]].contains(&triangles[triangle]));
                seen[triangle] += 1;
            }
        }
        assert!(seen.iter().all(|&times| times == 1));
        assert!(steps.len() < triangles.len() * 5 / 4, "{} steps", steps.len());
    }

    #[test]
    fn a_walk_can_be_joined_at_any_step_even_in_a_long_fan() {
        let triangles: Vec<_> = (1..100).map(|at| [0, at, at + 1]).collect();
        let steps = walk(&triangles, Starts::Anywhere { max_age: 15 });
        for start in 0..steps.len() {
            assert!(steps[start].ages.iter().all(|&age| age <= 15));
            let mut corners = [u32::MAX; 3];
            steps[start].ages.map(|age| steps[start - age]).iter().for_each(|step| corners[step.corner] = step.vertex);
            for step in &steps[start..] {
                corners[step.corner] = step.vertex;
                assert!(step.completes.is_none_or(|it| it.order.map(|own| triangles[it.triangle][own]) == corners));
            }
        }
        assert_eq!(steps.iter().filter(|step| step.completes.is_some()).count(), triangles.len());
    }
}
