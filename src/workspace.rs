//! The way from files to a review. It keeps the raw plans, so that sources can be added later.

use std::rc::Rc;

use crate::input::base::{AtHand, Base, Disk, Folder, Listing, Reference};
use crate::input::{self, Inputs, Packed};
pub use crate::input::{
    Given, InputError, InputFile, check_size, companions, is_worth_entering, is_worth_keeping,
    is_worth_reading,
};
use crate::prose::Draft;
use crate::review::{Options, Review};
use crate::stored::{self, UnpackError};

#[derive(Default)]
pub struct Workspace {
    inputs: Inputs,
    /// The review of a report or a link, which is open instead of any plan.
    stored: Option<Review>,
}

impl Workspace {
    pub fn on(disk: Disk) -> Self {
        Self { inputs: Inputs { disk: Rc::new(disk), ..Inputs::default() }, stored: None }
    }

    /// Plans or stored reviews among `files` take the place of what is open, also of its diff or
    /// base; sources or a diff alone are added to it. An error loses nothing.
    pub fn open(&mut self, files: impl Into<Given>) -> Result<(), InputError> {
        let read = input::read_beside(files.into(), &self.inputs.sources)?;
        if !read.stored.is_empty() {
            return self.open_stored(&read);
        }
        if !read.plans.is_empty() && self.has_plans() {
            let mut fresh = Inputs { disk: self.inputs.disk.clone(), ..Inputs::default() };
            fresh.absorb(read)?;
            self.inputs = fresh;
            return Ok(());
        }
        self.absorb(read)
    }

    /// Adds plans, sources and a diff to what is open, as for a comparison. An error loses nothing.
    pub fn add(&mut self, files: impl Into<Given>) -> Result<(), InputError> {
        let read = input::read_beside(files.into(), &self.inputs.sources)?;
        match read.stored.first() {
            Some(packed) if self.has_plans() => Err(input::stored_among_others(&packed.path)),
            Some(_) => self.open_stored(&read),
            None => self.absorb(read),
        }
    }

    /// Compares the sources with this folder, now or once they are given. An error loses nothing.
    pub fn add_base(&mut self, folder: Given) -> Result<(), InputError> {
        self.compare_with(Reference::Folder(Folder::new(folder)?))
    }

    /// Takes the outcome of a comparison of [`Workspace::at_hand`] with a base.
    pub fn add_listing(&mut self, listing: Listing) -> Result<(), InputError> {
        self.compare_with(Reference::Listed(listing))
    }

    /// Whether there is a diff or a base, even one that still waits for the sources.
    pub fn has_base(&self) -> bool {
        self.inputs.reference.is_some()
    }

    pub fn base(&self) -> &Base {
        &self.inputs.base
    }

    pub fn at_hand(&self) -> AtHand<'_> {
        self.inputs.at_hand()
    }

    /// Opens the review that the page itself holds, or its URL.
    pub fn open_packed(&mut self, packed: &str) -> Result<(), InputError> {
        let unreadable = |error| unreadable(Draft::new("This link or report"), error);
        *self = Self::of(stored::unpack(packed).map_err(unreadable)?);
        Ok(())
    }

    pub fn has_plans(&self) -> bool {
        !self.inputs.plans.is_empty()
    }

    pub fn review(&self, options: Options) -> Result<Review, InputError> {
        match &self.stored {
            Some(review) if review.values_shown && !options.show_values => Err(InputError {
                problem: Draft::new(
                    "This review was stored with its values, and only the plan tells them from \
                     names, so they cannot be left out now.",
                ),
                remedy: Draft::new("Open the plan itself."),
            }),
            Some(review) => Ok(review.clone()),
            None if self.has_plans() => Ok(Review::of(&self.inputs, options)),
            None => Err(self.inputs.plan_missing()),
        }
    }

    fn of(stored: Review) -> Self {
        Self { inputs: Inputs::default(), stored: Some(stored) }
    }

    fn compare_with(&mut self, reference: Reference) -> Result<(), InputError> {
        self.inputs.join(Inputs { reference: Some(reference), ..Inputs::default() })
    }

    fn absorb(&mut self, read: Inputs) -> Result<(), InputError> {
        self.inputs.absorb(read)?;
        self.stored = None;
        Ok(())
    }

    fn open_stored(&mut self, read: &Inputs) -> Result<(), InputError> {
        let unpack = |Packed { path, text }: &Packed| {
            stored::unpack(text).map_err(|error| unreadable(Draft::default().code(path), error))
        };
        let reviews = read.stored.iter().map(unpack).collect::<Result<_, _>>()?;
        *self = Self::of(Review::joined(reviews, &read.notices));
        Ok(())
    }
}

fn unreadable(subject: Draft, error: UnpackError) -> InputError {
    let remedy = match error {
        UnpackError::Newer(_) => "Update whyplan, or open it in the viewer that came with it.",
        UnpackError::Damaged => "Ask for the link again, or for the HTML report.",
        UnpackError::TooLarge => "Open the plan itself.",
    };
    InputError { problem: subject.words(format!(" {error}.")), remedy: Draft::new(remedy) }
}
