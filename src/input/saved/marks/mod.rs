//! Marks the sensitive parts of a saved plan's values. `show -json` adds what the provider's schema
//! marks; the file itself has that only for some objects, and only from 1.8.

mod apply;
mod guess;
mod schemas;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use itertools::Itertools;

use super::maker::Maker;
use crate::plan::{Address, LazyValue, Mode, Path, Value};
use crate::prose::Draft;
use apply::{in_first_block, mark_at, mark_in_each_block, mark_named};
use guess::Guess;

const MAX_NAMED: usize = 3;

#[derive(Clone, Copy)]
pub struct ValueOwner<'a> {
    pub address: &'a Address,
    /// As `module.a.provider["registry.terraform.io/hashicorp/aws"].alias`.
    pub provider: &'a str,
}

/// Where in the file a value stands.
#[derive(Clone, Copy)]
pub enum ValueSite<'a> {
    /// This run planned, read or refreshed it.
    Fresh,
    /// The old side of a change, with the paths that only the new side marks and leaves null.
    Changed(&'a [Path]),
    /// The old side of a deletion or a replacement.
    Gone,
    /// The new side of a replacement, which loses the schema's marks when it is planned afresh.
    Successor { old: &'a LazyValue, old_paths: &'a [Path] },
    /// The plan did not consider it.
    Unplanned,
}

pub struct SecretMarker {
    maker: Maker,
    /// Whether a provider's value came without its schema's marks because of the tool's version.
    is_too_old: Cell<bool>,
    /// The types in which a guess hid something.
    guessed: RefCell<BTreeSet<String>>,
}

impl SecretMarker {
    pub fn new(maker: Maker) -> Self {
        Self { maker, is_too_old: Cell::default(), guessed: RefCell::default() }
    }

    /// `paths` are the marks that are stored with the value.
    pub fn marked(
        &self,
        owner: ValueOwner,
        site: ValueSite,
        paths: Vec<Path>,
        decode: impl FnOnce() -> Value + 'static,
    ) -> LazyValue {
        if schemas::is_built_in(owner.provider) {
            return lazy_value(paths, decode);
        }
        self.is_too_old.set(!self.maker.stores_schema_marks(false));
        let (listed, guess) = (schemas::marked_in(owner.address), self.guess(owner, site));
        let inherited = match site {
            ValueSite::Successor { old_paths, .. } => {
                old_paths.iter().map(in_first_block).unique().collect()
            }
            _ => Vec::new(),
        };
        let may_be_sensitive = !(paths.is_empty() && listed.is_empty() && inherited.is_empty());
        let value = move || {
            let mut value = decode();
            inherited.iter().for_each(|path| mark_in_each_block(&mut value, path));
            paths.iter().for_each(|path| _ = mark_at(&mut value, path));
            listed.split_whitespace().for_each(|names| mark_named(&mut value, names));
            value
        };
        let Some(guess) = guess else { return LazyValue::new(may_be_sensitive, value) };
        let mut value = value();
        if guess.mark(&mut value) {
            self.guessed.borrow_mut().insert(owner.address.resource_type().into());
        }
        value.into()
    }

    /// An old value has the marks of whichever version last refreshed it, and the file says neither
    /// which that was nor whether this run did.
    fn guess<'a>(&self, owner: ValueOwner, site: ValueSite<'a>) -> Option<Guess<'a>> {
        let is_unmarked = !self.maker.stores_schema_marks(owner.address.mode == Mode::Data);
        match site {
            _ if schemas::is_listed(owner.provider) => is_unmarked.then_some(Guess::Generated),
            _ if is_unmarked => Some(Guess::Doubtful),
            ValueSite::Fresh | ValueSite::Changed([]) => None,
            ValueSite::Changed(paths) => Some(Guess::At(paths)),
            ValueSite::Gone => Some(Guess::Payloads),
            ValueSite::Successor { old, .. } => Some(Guess::Beyond(old.get())),
            ValueSite::Unplanned => Some(Guess::Doubtful),
        }
    }

    /// What the user should know, once all values are marked.
    pub fn notice(&self) -> Option<Draft> {
        let guessed = self.guessed.borrow();
        let start = match (self.is_too_old.get(), guessed.is_empty()) {
            (true, _) => {
                "A saved plan from before 1.8 lacks the marks that providers put on secrets."
            }
            (false, false) => "This saved plan may lack some marks that providers put on secrets.",
            (false, true) => return None,
        };
        let mut notice = Draft::new(start);
        if !guessed.is_empty() {
            let types = guessed.iter().map(|name| Draft::default().code(name));
            notice = notice.words(" Values of ").list_some(types, MAX_NAMED);
            notice = notice.words(" are hidden where they might be one.");
        } else {
            notice = notice.words(" Those that whyplan knows are put back.");
        }
        Some(notice.then(Draft::marked(" Give its `show -json` too, for the exact marks.")))
    }
}

/// With the stored marks alone.
pub fn lazy_value(paths: Vec<Path>, decode: impl FnOnce() -> Value + 'static) -> LazyValue {
    LazyValue::new(!paths.is_empty(), move || {
        let mut value = decode();
        paths.iter().for_each(|path| _ = mark_at(&mut value, path));
        value
    })
}
