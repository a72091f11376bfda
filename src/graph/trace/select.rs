//! Looks into traced values: their plain value, one member, or all elements.

use super::traced::{Grip, MAX_SIZE, Node, Traced, UNCOMPUTED};
use super::{Tracer, World};
use crate::plan::{Action, Detail, InstanceId, Key, Value};

/// The elements of a collection, with their keys.
pub(super) struct Elements<'p> {
    pub items: Vec<(Key, Traced<'p>)>,
    /// There may be further ones, which do not change.
    pub partial: bool,
}

impl<'p> Tracer<'_, 'p> {
    /// Parts that could not be worked out are withheld.
    pub fn value(&self, traced: &Traced<'p>) -> Value {
        let core = traced.core();
        match core.node() {
            _ if core.size() > MAX_SIZE => UNCOMPUTED,
            Node::List(items) | Node::Set(items) => {
                Value::List(items.iter().map(|item| self.value(item)).collect())
            }
            Node::Object(members) => Value::Object(
                members.iter().map(|(name, member)| (name.clone(), self.value(member))).collect(),
            ),
            Node::Volatile(_) => Value::Unknown,
            _ => self.stored(core).map_or(UNCOMPUTED, |value| value.unmarked().clone()),
        }
    }

    /// The value of a node that holds or points at a plain one.
    pub(super) fn stored<'a>(&self, core: &'a Traced<'p>) -> Option<&'a Value> {
        match core.node() {
            Node::Constant(value) | Node::Variable(_, value) | Node::Derived { value, .. } => {
                Some(value)
            }
            Node::Attribute(instance, path) => self.attribute(*instance, path),
            _ => None,
        }
    }

    fn attribute(&self, instance: InstanceId, path: &[Key]) -> Option<&'p Value> {
        let instance = self.index.instance(instance);
        let value = match self.world {
            World::Before if *instance.action() == Action::Read => return None,
            World::Before => instance.before().at(path),
            World::After => instance.after().at(path),
        };
        // Text leaves out what does not change, so only a plain value there is whole.
        let is_whole = self.index.plan.detail == Detail::Full
            || value.scalar_text().is_some()
            || value.is_unknown();
        is_whole.then_some(value)
    }

    pub(super) fn select(&self, from: &Traced<'p>, key: &Key) -> Traced<'p> {
        let core = from.core();
        from.carry(match core.node() {
            Node::List(items) | Node::Set(items) => as_index(key)
                .and_then(|index| items.get(index))
                .cloned()
                .unwrap_or_else(Traced::missing),
            Node::Object(members) => {
                members.get(&*as_name(key)).cloned().unwrap_or_else(Traced::missing)
            }
            Node::Partial(known) => Some(self.select(known, key))
                .filter(|member| !member.is_missing())
                .unwrap_or_else(Traced::uncomputed),
            Node::Merged { known, rest } => Some(self.select(known, key))
                .filter(|member| !member.is_missing())
                .unwrap_or_else(|| self.select(rest, key)),
            Node::Each(element) => element.clone(),
            Node::OneOf(options) => {
                Traced::one_of(options.iter().map(|option| self.select(option, key)).collect())
            }
            Node::Missing | Node::Hidden | Node::Volatile(_) => core.clone(),
            _ => self.select_stored(core, key),
        })
    }

    fn select_stored(&self, core: &Traced<'p>, key: &Key) -> Traced<'p> {
        // An instance has all its attributes, so its values need not be decoded to name one.
        let whole = matches!(core.node(), Node::Attribute(_, path) if path.is_empty());
        let value = if whole { &UNCOMPUTED } else { self.stored(core).unwrap_or(&UNCOMPUTED) };
        let key = match value.unmarked() {
            Value::List(items) => {
                as_index(key).filter(|&index| index < items.len()).map(Key::Index)
            }
            Value::Object(members) => members.get(&as_name(key)).map(|_| Key::Name(as_name(key))),
            Value::Unknown | Value::Withheld(_) => Some(key.clone()),
            _ => None,
        };
        let Some(key) = key else { return Traced::missing() };
        let member = || value.get(&key).clone();
        match core.node() {
            Node::Attribute(instance, path) => {
                Traced::new(Node::Attribute(*instance, path.iter().cloned().chain([key]).collect()))
            }
            Node::Variable(name, _) => Traced::new(Node::Variable(name, member())),
            Node::Constant(_) => Traced::constant(member()),
            // Terraform may know more of it than is worked out here, and then the part reads less than the whole.
            _ if *value == UNCOMPUTED || value.is_unknown() => {
                Traced::computed(member(), Grip::Maybe, vec![core.clone()])
            }
            _ => Traced::computed(member(), Grip::Lossy, vec![core.clone()]),
        }
    }

    /// Follows a path of the plan's values, where a lone nested block may or may not be in a list.
    pub(super) fn select_argument(&self, from: &Traced<'p>, key: &Key) -> Traced<'p> {
        match key {
            Key::Name(_) if from.length() == Some(1) => {
                self.select(&self.select(from, &Key::Index(0)), key)
            }
            // The provider may order elements differently, so an index says only that it is one of them.
            Key::Index(_) if from.length().is_some_and(|length| length > 1) => {
                self.select_any(from)
            }
            _ => self.select(from, key),
        }
    }

    /// `from[key]`, where the key may not be known.
    pub(super) fn select_by(&self, from: &Traced<'p>, key: &Traced<'p>) -> Traced<'p> {
        let known = match self.value(key) {
            Value::Number(index) if index.parse::<usize>().is_ok() => {
                index.parse().ok().map(Key::Index)
            }
            other => other.scalar_text().map(Key::from),
        };
        known
            .map_or_else(|| self.select_any(from), |known| self.select(from, &known))
            .chosen_by(key)
    }

    /// Some element, without saying which.
    pub(super) fn select_any(&self, from: &Traced<'p>) -> Traced<'p> {
        /// Past this, the options are not followed one by one, which would make a product.
        const MAX_OPTIONS_SIZE: usize = 256;
        let core = from.core();
        match core.node() {
            Node::Each(element) => from.carry(element.clone()),
            Node::List(_) | Node::Set(_) | Node::Object(_) | Node::Partial(_)
                if core.size() <= MAX_OPTIONS_SIZE =>
            {
                let Elements { items, partial } =
                    self.elements(from).unwrap_or(Elements { items: Vec::new(), partial: true });
                let options = items.into_iter().map(|(_, item)| item);
                Traced::one_of(options.chain(partial.then(Traced::uncomputed)).collect())
            }
            _ => Traced::derived(Grip::Maybe, vec![from.clone()]),
        }
    }

    /// `None` if the keys are not known.
    pub(super) fn elements(&self, from: &Traced<'p>) -> Option<Elements<'p>> {
        let core = from.core();
        let whole = |items| Some(Elements { items, partial: false });
        let selected = |keys: &mut dyn Iterator<Item = Key>| {
            keys.map(|key| (key.clone(), self.select(from, &key))).collect()
        };
        match core.node() {
            Node::List(items) => whole(selected(&mut (0..items.len()).map(Key::Index))),
            Node::Object(members) => whole(selected(&mut members.keys().cloned().map(Key::Name))),
            Node::Set(items) => {
                let keyed = |item: &Traced<'p>| {
                    Some((self.value(item).scalar_text()?.into(), from.carry(item.clone())))
                };
                whole(items.iter().map(keyed).collect::<Option<_>>()?)
            }
            Node::Partial(known) => {
                Some(Elements { partial: true, ..self.elements(&from.carry(known.clone()))? })
            }
            _ => match self.stored(core)?.unmarked() {
                Value::List(items) => whole(selected(&mut (0..items.len()).map(Key::Index))),
                Value::Object(members) => {
                    whole(selected(&mut members.iter().map(|(name, _)| name.into())))
                }
                _ => None,
            },
        }
    }

    /// The elements of a list or set whose every element is known apart.
    pub(super) fn items(&self, from: &Traced<'p>) -> Option<Vec<Traced<'p>>> {
        let elements =
            self.elements(from).filter(|elements| !elements.partial && self.is_sequence(from))?;
        Some(elements.items.into_iter().map(|(_, item)| item).collect())
    }

    pub(super) fn is_sequence(&self, value: &Traced<'p>) -> bool {
        match value.core().node() {
            Node::List(_) | Node::Set(_) => true,
            Node::Partial(known) => self.is_sequence(known),
            Node::Attribute(_, path) if path.is_empty() => false,
            _ => self.stored(value.core()).is_some_and(|value| value.as_list().is_some()),
        }
    }

    /// `None` if that cannot be told.
    pub(super) fn is_null(&self, value: &Traced<'p>) -> Option<bool> {
        match value.core().node() {
            Node::List(_)
            | Node::Set(_)
            | Node::Object(_)
            | Node::Partial(_)
            | Node::Merged { .. }
            | Node::Each(_) => Some(false),
            _ => match self.stored(value.core())?.unmarked() {
                Value::Unknown | Value::Withheld(_) => None,
                other => Some(other.is_null()),
            },
        }
    }
}

fn as_index(key: &Key) -> Option<usize> {
    match key {
        Key::Index(index) => Some(*index),
        Key::Name(name) => name.parse().ok(),
    }
}

pub(super) fn as_name(key: &Key) -> compact_str::CompactString {
    match key {
        Key::Index(index) => index.to_string().into(),
        Key::Name(name) => name.clone(),
    }
}
