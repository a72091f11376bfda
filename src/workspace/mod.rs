//! The way from files to a review. It keeps the raw plans, so that sources can be added later.

mod arrival;
mod purpose;

use std::rc::Rc;

pub use arrival::Arrival;
use arrival::Delivery;
use itertools::Itertools;

use crate::input::base::{AtHand, Base, Disk, Folder, Listing, Reference};
use crate::input::sources::Library;
use crate::input::{self, Batch, Inputs, Packed, Shelf};
pub use crate::input::{
    Given, InputError, InputFile, Total, check_size, companions, is_worth_entering,
    is_worth_keeping, is_worth_reading,
};
use crate::prose::Draft;
use crate::review::{Options, Review};
use crate::stored::{self, UnpackError};

#[derive(Default)]
pub struct Workspace {
    inputs: Inputs,
    /// The review of a report or a link, which is open instead of any plan.
    stored: Option<Review>,
    /// Sources that fit no open plan, and may be those of the next.
    spare: Shelf,
    /// What is open is an example, which any plan may take the place of.
    is_disposable: bool,
    steps: usize,
}

impl Workspace {
    pub fn on(disk: Disk) -> Self {
        Self { inputs: Inputs::on(Rc::new(disk)), ..Self::default() }
    }

    /// A new, whole plan or a stored review among `files` takes the place of what is open, also of
    /// its diff or base. Anything else is added to it. An error loses nothing.
    pub fn open(&mut self, files: impl Into<Given>) -> Result<Arrival, InputError> {
        let mut batch = input::read_beside(files.into(), &self.inputs)?;
        let open = &self.inputs.plans;
        if !batch.stored.is_empty() {
            self.open_stored(&batch)
        } else if open.is_empty() || batch.plans.is_empty() {
            self.absorb(batch)
        } else if self.is_disposable {
            self.start_anew(batch)
        } else if purpose::is_their_folder(&batch, open) {
            purpose::leave_out_old_plans(&mut batch, open);
            self.absorb(batch)
        } else if purpose::replaces(&batch, open) {
            self.start_anew(batch)
        } else {
            self.absorb(batch)
        }
    }

    /// Opens an example, in place of everything.
    pub fn open_disposable(&mut self, files: Given) -> Result<(), InputError> {
        let mut fresh = Self::default();
        fresh.open(files)?;
        *self = Self { is_disposable: true, ..fresh };
        Ok(())
    }

    /// How many of the latest calls that changed it went into what it is now. Making those on an
    /// empty workspace gives the same.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Adds plans, sources and a diff to what is open, as for a comparison. An error loses nothing.
    pub fn add(&mut self, files: impl Into<Given>) -> Result<Arrival, InputError> {
        let batch = input::read_beside(files.into(), &self.inputs)?;
        match batch.stored.first() {
            Some(packed) if self.has_plans() => Err(input::stored_among_others(&packed.path)),
            Some(_) => self.open_stored(&batch),
            None => self.absorb(batch),
        }
    }

    /// Compares the sources with this folder, now or once they are given. An error loses nothing.
    pub fn add_base(&mut self, folder: Given) -> Result<Arrival, InputError> {
        self.compare_with(Reference::Folder(Folder::new(folder)?))
    }

    /// Takes the outcome of a comparison of [`Workspace::at_hand`] with a base.
    pub fn add_listing(&mut self, listing: Listing) -> Result<(), InputError> {
        self.compare_with(Reference::Listed(listing)).map(drop)
    }

    /// Sources and a base that come without a plan are for this one from now on. Files that join it
    /// may change its position.
    pub fn focus_on(&mut self, position: usize) {
        self.inputs.focus = position.min(self.inputs.plans.len().saturating_sub(1));
    }

    pub fn focus(&self) -> usize {
        self.inputs.focus
    }

    pub fn remove(&mut self, position: usize) {
        self.inputs.remove(position);
        self.steps += 1;
    }

    /// Compares this earlier plan with this later one, and no others.
    pub fn choose_pair(&mut self, positions: [usize; 2]) {
        self.inputs.choose_pair(positions);
        self.steps += 1;
    }

    /// The plans that a later one of their stack has taken the place of.
    pub fn superseded(&self) -> Vec<usize> {
        let stacks = self.inputs.stacks();
        (0..self.inputs.plans.len()).filter(|&at| stacks.later(at).is_some()).collect()
    }

    /// The one plan with this name, or from the file at this path.
    pub fn plan_named(&self, name: &str) -> Option<usize> {
        let plans = || self.inputs.plans.iter();
        let named = plans().position(|plan| plan.name == name);
        named.or_else(|| plans().positions(|plan| plan.file == name).exactly_one().ok())
    }

    /// What a plan is explained with: "sources", "diff".
    pub fn holdings(&self, position: usize) -> Vec<&'static str> {
        let Some(plan) = self.inputs.plans.get(position) else { return Vec::new() };
        let reference = self.inputs.shelf_of(position).reference.as_ref();
        let sources = if plan.saved_as.is_some() { "saved sources" } else { "sources" };
        let base =
            reference.filter(|_| plan.revision.is_some()).map(|(it, _)| arrival::base_name(it));
        plan.sources.iter().map(|_| sources).chain(base).collect()
    }

    /// Whether there is a diff or a base, even one that still waits for the sources.
    pub fn has_base(&self) -> bool {
        self.inputs.shelf().reference.is_some()
    }

    pub fn base(&self) -> &Base {
        &self.inputs.shelf().base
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

    pub fn plan_count(&self) -> usize {
        self.inputs.plans.len()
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
        Self { stored: Some(stored), steps: 1, ..Self::default() }
    }

    fn compare_with(&mut self, reference: Reference) -> Result<Arrival, InputError> {
        let shelf = Shelf { reference: Some((reference.into(), 0)), ..Shelf::default() };
        self.join(Batch { shelf, ..Batch::default() })
    }

    fn absorb(&mut self, batch: Batch) -> Result<Arrival, InputError> {
        let arrival = self.join(batch)?;
        if !self.has_plans() {
            return Err(self.inputs.plan_missing());
        }
        self.stored = None;
        Ok(arrival)
    }

    fn join(&mut self, mut batch: Batch) -> Result<Arrival, InputError> {
        if !self.has_plans() {
            self.inputs.join(batch)?;
            self.steps += 1;
            return Ok(Arrival::default());
        }
        let copies = purpose::leave_out_copies(&mut batch, &self.inputs.plans);
        let delivery = Delivery::of(&batch, copies);
        // A saved plan that cannot be read may fit the open plan, and still be the next one's.
        let is_unread = !batch.unread.is_empty();
        let shelf = batch.plans.is_empty().then(|| batch.shelf.clone().without_base());
        if batch.plans.is_empty() {
            // Nor may it take the place of an open saved plan of the same name.
            let is_open = |path: &str| {
                self.inputs.plans.iter().any(|it| it.saved_as.as_deref() == Some(path))
            };
            batch.shelf = batch.shelf.without_saved(is_open);
        }
        self.inputs.join(batch)?;
        self.is_disposable = false;
        self.steps += 1;
        if let Some(shelf) =
            shelf.filter(|_| is_unread || self.inputs.users_of_last_batch().next().is_none())
        {
            self.spare = self.spare.with(&shelf);
        }
        Ok(delivery.arrival(&self.inputs))
    }

    fn start_anew(&mut self, mut batch: Batch) -> Result<Arrival, InputError> {
        let library = Library::new(&self.spare.sources, &self.spare.surroundings);
        let takes_spare = batch.shelf.sources.is_empty()
            && !self.spare.sources.is_empty()
            && batch.plans.iter().any(|it| library.misfit(it).is_usable());
        let steps = if takes_spare { self.steps + 1 } else { 1 };
        if takes_spare {
            batch.shelf = self.spare.with(&batch.shelf);
        }
        let mut inputs = Inputs::on(self.inputs.disk.clone());
        inputs.absorb(batch)?;
        *self = Self { inputs, steps, ..Self::default() };
        Ok(Arrival::default())
    }

    fn open_stored(&mut self, read: &Batch) -> Result<Arrival, InputError> {
        let unpack = |Packed { path, text }: &Packed| {
            stored::unpack(text).map_err(|error| unreadable(Draft::default().code(path), error))
        };
        let reviews = read.stored.iter().map(unpack).collect::<Result<_, _>>()?;
        *self = Self::of(Review::joined(reviews, &read.notices));
        Ok(Arrival::default())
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
