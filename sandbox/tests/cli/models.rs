//! Models whose materials are easy to get wrong.
