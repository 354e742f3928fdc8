//! Checks the committed file as a user would read it, and against the program that makes it.

mod file;
mod motion;
mod program;
mod surface;
