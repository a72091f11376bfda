//! A plan reads the same whatever a log puts around its lines.
