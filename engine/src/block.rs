//! Lays tables out in words, for the actors' kernels.

use bytemuck::{Pod, cast_slice};

/// A block of words that is to start at `base`, with a header before its tables.
pub(crate) struct Block {
    base: u32,
    words: Vec<u32>,
}

impl Block {
    pub fn new<Header>(base: u32) -> Self {
        Self { base, words: vec![0; size_of::<Header>() / 4] }
    }

    /// Returns where the table starts.
    pub fn add(&mut self, table: &[impl Pod]) -> u32 {
        let start = self.base + self.words.len() as u32;
        self.words.extend_from_slice(cast_slice(table));
        start
    }

    pub fn finish<Header: Pod>(mut self, header: Header) -> Vec<u32> {
        self.words[..size_of::<Header>() / 4].copy_from_slice(cast_slice(&[header]));
        self.words
    }
}
