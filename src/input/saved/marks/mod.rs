//! Marks the sensitive parts of a saved plan's values. `show -json` adds what the provider's schema
//! marks; the file itself has that only for some objects, and only from 1.8.

mod guess;
mod schemas;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::mem::take;

use super::maker::Maker;
use crate::plan::{Address, Key, LazyValue, Mode, Path, Value};
use crate::prose::Draft;
use guess::Guess;

const MAX_NAMED: usize = 3;

#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub address: &'a Address,
    /// As `module.a.provider["registry.terraform.io/hashicorp/aws"].alias`.
    pub provider: &'a str,
}

/// Where in the file a value stands.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    After,
    /// `successor` has the marked paths of the new value, if there is one.
    Before {
        successor: Option<&'a [Path]>,
    },
    /// Only the state has it.
    State,
}

pub struct Marker {
    maker: Maker,
    /// Whether a provider's value came without its schema's marks because of the tool's version.
    is_too_old: Cell<bool>,
    /// The types in which a guess hid something.
    guessed: RefCell<BTreeSet<String>>,
}

impl Marker {
    pub fn new(maker: Maker) -> Self {
        Self { maker, is_too_old: Cell::default(), guessed: RefCell::default() }
    }

    /// `paths` are the marks that are stored with the value.
    pub fn marked(
        &self,
        owner: Owner,
        origin: Origin,
        paths: Vec<Path>,
        decode: impl FnOnce() -> Value + 'static,
    ) -> LazyValue {
        if schemas::is_built_in(owner.provider) {
            return lazy_value(paths, decode);
        }
        self.is_too_old.set(!self.maker.stores_schema_marks(false));
        let (listed, guess) =
            (schemas::marked_in(owner.address), self.guess(owner, origin, &paths));
        let may_be_sensitive = !paths.is_empty() || !listed.is_empty();
        let value = move || {
            let mut value = decode();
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

    fn guess<'a>(&self, owner: Owner, origin: Origin<'a>, paths: &[Path]) -> Option<Guess<'a>> {
        let is_data_source = owner.address.mode == Mode::Data;
        let is_unmarked = !self.maker.stores_schema_marks(is_data_source);
        match (origin, schemas::is_listed(owner.provider)) {
            (_, true) => is_unmarked.then_some(Guess::Generated),
            _ if is_unmarked => Some(Guess::Doubtful),
            (Origin::After, _) => None,
            // An old value has the marks of whichever version last refreshed it, which the file
            // does not name. Nothing refreshes what `-target` leaves out, nor what is gone.
            _ if !paths.is_empty() => None,
            (Origin::State, _) if is_data_source => None,
            (Origin::State, _) => Some(Guess::Doubtful),
            (Origin::Before { successor: Some(paths), .. }, _) => {
                (!paths.is_empty()).then_some(Guess::Like(paths))
            }
            (Origin::Before { successor: None, .. }, _) => Some(Guess::Payloads),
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
            let others = guessed.len().checked_sub(MAX_NAMED).filter(|count| *count > 0);
            let others = others.map(|count| Draft::new(format!("{count} more")));
            let types = guessed.iter().take(MAX_NAMED).map(|name| Draft::default().code(name));
            notice = notice.words(" Values of ").list(types.chain(others), "and");
            notice = notice.words(" are hidden where they might be one.");
        } else {
            notice = notice.words(" whyplan has put back those that it knows.");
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

/// A path that does not fit the value's shape marks all of it. True if that marks anything new.
fn mark_at(value: &mut Value, path: &[Key]) -> bool {
    match (&mut *value, path) {
        (Value::Unknown, [_, ..]) => false,
        (Value::Object(members), [Key::Name(name), rest @ ..]) => {
            members.get(name).is_some() && mark_at(members.entry(name), rest)
        }
        (Value::List(items), [Key::Index(index), rest @ ..]) => {
            items.get_mut(*index).is_some_and(|item| mark_at(item, rest))
        }
        _ => mark(value),
    }
}

/// `names` are joined by dots, and pass through every element of a list.
fn mark_named(value: &mut Value, names: &str) {
    let (name, rest) = names.split_once('.').unwrap_or((names, ""));
    match value {
        _ if names.is_empty() => _ = mark(value),
        Value::List(items) => items.iter_mut().for_each(|item| mark_named(item, names)),
        Value::Object(members) if members.get(name).is_some() => {
            mark_named(members.entry(name), rest);
        }
        _ => {}
    }
}

/// Only the outermost mark stays, as in plan JSON.
fn mark(value: &mut Value) -> bool {
    let is_open = !matches!(value, Value::Null | Value::Sensitive(_));
    if is_open {
        unmark(value);
        *value = Value::Sensitive(take(value).into());
    }
    is_open
}

fn unmark(value: &mut Value) {
    match value {
        Value::Sensitive(inner) => *value = take(inner),
        Value::List(items) => items.iter_mut().for_each(unmark),
        Value::Object(members) => members.iter_mut().for_each(|(_, member)| unmark(member)),
        _ => {}
    }
}
