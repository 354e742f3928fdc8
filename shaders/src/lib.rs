//! Throng's shaders.
