//! The `whyplan` command.
