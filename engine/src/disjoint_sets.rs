//! Union-find, with path halving.

/// Each set is named by its least member.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// For each item, the number of its set, counted in the order of their first items; and how many there are.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (Vec::with_capacity(self.0.len()), 0);
        for item in 0..self.0.len() as u32 {
            let first = self.find(item);
            numbers.push(if first == item { count } else { numbers[first as usize] });
            count += u32::from(first == item);
        }
        (numbers, count as usize)
    }
}
