//! Reads model files into a [`Model`](crate::Model).
