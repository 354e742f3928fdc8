//! Scenes that are far away, bright, bouncy or full of emitters.
