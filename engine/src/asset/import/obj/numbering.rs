//! Numbers the distinct combinations of a position with something else, such as a normal and texture coordinates.

use std::collections::HashMap;

/// A map from combinations to numbers. Most positions have only one combination, which is found without hashing.
pub(super) struct Numbering<K> {
    /// For each position, its first combination and that one's number.
    first: Vec<Option<(K, u32)>>,
    others: HashMap<(u32, K), u32>,
    /// The position of each number.
    positions: Vec<u32>,
}

impl<K: Copy + Eq + std::hash::Hash> Numbering<K> {
    pub fn new(positions: usize) -> Self {
        Self { first: vec![None; positions], others: HashMap::new(), positions: Vec::new() }
    }

    /// The number of this combination, counting from 0, and whether it is new.
    pub fn number(&mut self, position: u32, with: K) -> (u32, bool) {
        let next = self.positions.len() as u32;
        let number = match *self.first[position as usize].get_or_insert((with, next)) {
            (first, number) if first == with => number,
            _ => *self.others.entry((position, with)).or_insert(next),
        };
        if number == next {
            self.positions.push(position);
        }
        (number, number == next)
    }

    /// Starts from 0 again, in time that follows what was numbered and not the number of positions.
    pub fn clear(&mut self) {
        self.positions.drain(..).for_each(|position| self.first[position as usize] = None);
        self.others = HashMap::new();
    }
}
