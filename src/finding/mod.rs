//! Warnings about what a plan does not say.
