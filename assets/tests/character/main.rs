//! Checks the committed files as a user would read them, and against the program that makes them.

mod actions;
mod file;
mod motion;
mod population;
mod program;
mod surface;
mod wardrobe;
