//! Lays out a header and its tables as one block of the arena, which the actors' kernels read.

use bytemuck::{Pod, cast_slice};

/// A block that is being built. It will start at the word `base` of the arena, with its header before its tables.
pub(crate) struct Block {
    base: u32,
    words: Vec<u32>,
}

impl Block {
    pub fn new<Header>(base: u32) -> Self {
        Self { base, words: vec![0; size_of::<Header>() / 4] }
    }

    /// Appends a table, and returns where it will start in the arena.
    pub fn add(&mut self, table: &[impl Pod]) -> u32 {
        let start = self.base + self.words.len() as u32;
        self.words.extend_from_slice(cast_slice(table));
        start
    }

    /// Writes the header, and returns the block's words.
    pub fn finish<Header: Pod>(mut self, header: Header) -> Vec<u32> {
        self.words[..size_of::<Header>() / 4].copy_from_slice(cast_slice(&[header]));
        self.words
    }
}
