//! Throng's built-in character.
