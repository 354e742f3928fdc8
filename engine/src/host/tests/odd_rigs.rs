//! Rigs with odd scales and degenerate geometry, from import to a drawn frame.
