//! The way from files to a review. It keeps the raw plans, so that sources can be added later.

use super::{Review, build};
use crate::input::{self, InputError, InputFile, Inputs};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// False leaves structure and causes alone.
    pub show_values: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { show_values: true }
    }
}

#[derive(Default)]
pub struct Workspace {
    inputs: Inputs,
}

impl Workspace {
    /// Plans among `files` take the place of what is open; sources alone are added to it.
    /// An error loses nothing.
    pub fn open(&mut self, files: Vec<InputFile>) -> Result<(), InputError> {
        let read = input::read(files)?;
        if !read.plans.is_empty() && !self.inputs.plans.is_empty() {
            self.inputs = Inputs::default();
        }
        self.inputs.absorb(read)
    }

    /// Adds plans and sources to what is open, as for a comparison. An error loses nothing.
    pub fn add(&mut self, files: Vec<InputFile>) -> Result<(), InputError> {
        self.inputs.absorb(input::read(files)?)
    }

    /// `None` until a plan is open.
    pub fn review(&self, options: Options) -> Option<Review> {
        (!self.inputs.plans.is_empty()).then(|| build::review(&self.inputs, options))
    }
}
