//! Runs the examples, and the interface for embedding from an application's side. All of it is under validation.

mod embedding;
mod programs;
