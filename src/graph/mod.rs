//! Dependencies between resources, and what their expressions read.
