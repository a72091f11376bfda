//! Functions that move values about without changing them, so that each part keeps its own source.

use itertools::Itertools;

use super::select::as_name;
use super::traced::{Grip, MAX_SIZE, Members, Node, Traced, UNCOMPUTED};
use super::{Tracer, scalars};
use crate::order::Ordered;
use crate::plan::{Action, Key, Value};

/// Functions that pick from their arguments: if that cannot be followed, any part may be unused.
const PICKING: &[&str] = &[
    "coalesce",
    "coalescelist",
    "element",
    "keys",
    "length",
    "lookup",
    "matchkeys",
    "merge",
    "one",
    "slice",
    "try",
    "can",
];

impl<'p> Tracer<'_, 'p> {
    pub(super) fn call(&self, name: &'p str, arguments: Vec<Traced<'p>>) -> Traced<'p> {
        if scalars::is_volatile(name) {
            return Traced::new(Node::Volatile(name));
        }
        if !matches!(name, "try" | "can") && arguments.iter().any(Traced::is_missing) {
            return Traced::missing();
        }
        if let Some(result) = self.rearranged(name, &arguments) {
            return result;
        }
        if PICKING.contains(&name) {
            return Traced::derived(Grip::Maybe, arguments);
        }
        let values: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        let value = if let Some(decided) = scalars::short_circuit(name, &values) {
            decided
        } else if values.iter().any(|value| value.any(&|part| matches!(part, Value::Withheld(_)))) {
            UNCOMPUTED
        } else if values.iter().any(Value::has_unknown) {
            Value::Unknown
        } else {
            scalars::apply(name, &values).unwrap_or(UNCOMPUTED)
        };
        let grip = match name {
            _ if scalars::shows_every_change(name) => Grip::Exact,
            // Terraform may know that an unknown value is not null, or how it starts.
            "==" | "!=" | "startswith" if value.is_unknown() => Grip::Maybe,
            _ => Grip::Lossy,
        };
        Traced::computed(value, grip, arguments)
    }

    fn rearranged(&self, name: &str, arguments: &[Traced<'p>]) -> Option<Traced<'p>> {
        let number = |argument| self.value(argument).scalar_text()?.parse::<usize>().ok();
        Some(match (name, arguments) {
            ("tolist", [from]) => self.items(from).map_or_else(|| from.clone(), Traced::list),
            (
                "tomap" | "tostring" | "tonumber" | "tobool" | "sensitive" | "nonsensitive",
                [only],
            ) => only.clone(),
            ("toset", [from]) => self.set(from),
            ("try", _) => self.attempt(arguments),
            ("can", [only]) => {
                Traced::computed(Value::Bool(self.succeeds(only)?), Grip::Maybe, vec![only.clone()])
            }
            ("coalesce", _) => self.first(arguments, |option| {
                Some(!self.is_null(option)? && self.value(option) != "".into())
            }),
            ("coalescelist", _) => {
                self.first(arguments, |option| Some(!self.items(option)?.is_empty()))
            }
            ("lookup", [from, key, default @ ..]) => {
                let options = [self.select_by(from, key)]
                    .into_iter()
                    .chain(default.iter().cloned())
                    .collect_vec();
                self.first(&options, |option| self.succeeds(option)).chosen_by(key)
            }
            ("element", [from, index]) => {
                let wrapped = number(index)
                    .zip(self.count(from).filter(|&count| count > 0))
                    .map(|(index, count)| index % count);
                match wrapped
                    .or(number(index).filter(|_| matches!(from.core().node(), Node::Partial(_))))
                {
                    Some(position) => self.select(from, &Key::Index(position)),
                    None => self.select_any(from),
                }
                .chosen_by(index)
            }
            ("one", [from]) => match self.items(from) {
                Some(items) => {
                    items.into_iter().next().unwrap_or_else(|| Traced::constant(Value::Null))
                }
                None => self.select_any(from),
            },
            ("length", [from]) => match self.count(from) {
                Some(count) => {
                    Traced::computed(Value::from(&Key::Index(count)), Grip::Lossy, self.shape(from))
                }
                None if matches!(from.core().node(), Node::Partial(_)) => {
                    Traced::derived(Grip::Lossy, self.shape(from))
                }
                None => Traced::derived(Grip::Lossy, vec![from.clone()]),
            },
            ("keys", [from]) => {
                let elements = self.elements(from).filter(|elements| !elements.partial)?;
                Traced::computed(
                    Value::List(elements.items.iter().map(|(key, _)| key.into()).collect()),
                    Grip::Lossy,
                    self.shape(from),
                )
            }
            ("values", [from]) => {
                let elements = self.elements(from).filter(|elements| !elements.partial)?;
                Traced::list(elements.items.into_iter().map(|(_, item)| item).collect())
            }
            ("merge", _) => self.merge(arguments),
            ("concat", _) => Traced::list(
                arguments.iter().map(|list| self.items(list)).collect::<Option<Vec<_>>>()?.concat(),
            ),
            ("flatten", [from]) if from.size() < MAX_SIZE => Traced::list(self.flatten(from)?),
            ("reverse", [from]) => Traced::list(self.items(from)?.into_iter().rev().collect()),
            ("slice", [from, start, end]) => {
                Traced::list(self.items(from)?.get(number(start)?..number(end)?)?.to_vec())
                    .chosen_by(start)
                    .chosen_by(end)
            }
            ("zipmap", [keys, values]) => {
                self.keyed(self.items(keys)?.into_iter().zip(self.items(values)?).collect(), false)
            }
            ("compact" | "distinct" | "sort", [from]) => {
                let items = self.texts(from)?.into_iter();
                let kept = match name {
                    "compact" => items.filter(|(text, _)| !text.is_empty()).collect_vec(),
                    "distinct" => items.unique_by(|(text, _)| text.clone()).collect_vec(),
                    _ => items.ordered_by(|a, b| a.0.cmp(&b.0)).collect_vec(),
                };
                Traced::list(kept.into_iter().map(|(_, item)| item).collect())
            }
            ("setproduct", [left, right]) => {
                let (left, right) = (self.items(left)?, self.items(right)?);
                (left.len().saturating_mul(right.len()) < self.fuel.min(MAX_SIZE / 10))
                    .then_some(())?;
                Traced::list(
                    left.into_iter()
                        .cartesian_product(right)
                        .map(|(a, b)| Traced::list(vec![a, b]))
                        .collect(),
                )
            }
            _ => return None,
        })
    }

    /// The first option that passes, or those up to it for which that cannot be told.
    fn first(
        &self,
        options: &[Traced<'p>],
        passes: impl Fn(&Traced<'p>) -> Option<bool>,
    ) -> Traced<'p> {
        let (mut open, mut rejected) = (Vec::new(), Vec::new());
        for option in options {
            match passes(option) {
                Some(false) => rejected.push(option.clone()),
                // Terraform gives up at an unknown option too, with an unknown result.
                None if !self.value(option).is_unknown() => open.push(option.clone()),
                _ => {
                    open.push(option.clone());
                    break;
                }
            }
        }
        rejected.iter().fold(Traced::one_of(open), Traced::chosen_by)
    }

    /// `try` gives an unknown result if any part of what it picks is unknown.
    fn attempt(&self, options: &[Traced<'p>]) -> Traced<'p> {
        let picked = self.first(options, |option| self.succeeds(option));
        let value = self.value(&picked);
        if value.has_unknown() && !value.is_unknown() {
            Traced::computed(Value::Unknown, Grip::Exact, vec![picked])
        } else {
            picked
        }
    }

    fn succeeds(&self, option: &Traced<'p>) -> Option<bool> {
        match option.core().node() {
            Node::Missing => Some(false),
            Node::Attribute(_, path) if path.len() < 2 => Some(true),
            _ => self.is_null(option).map(|_| true),
        }
    }

    fn count(&self, from: &Traced<'p>) -> Option<usize> {
        match from.core().node() {
            Node::List(items) | Node::Set(items) => Some(items.len()),
            Node::Object(members) => Some(members.len()),
            _ => match self.stored(from.core())?.unmarked() {
                Value::List(items) => Some(items.len()),
                Value::Object(members) => Some(members.len()),
                Value::String(text) if text.is_ascii() => Some(text.len()),
                _ => None,
            },
        }
    }

    /// What decides which elements a collection has, as against their values.
    fn shape(&self, from: &Traced<'p>) -> Vec<Traced<'p>> {
        let mut inner = from;
        while let Node::Via(_, next) | Node::Chosen { result: next, .. } = inner.node() {
            inner = next;
        }
        match inner.node() {
            Node::Instances(resource, _) => {
                let comes_or_goes = |&id: &usize| {
                    matches!(self.index.instance(id).action(), Action::Create | Action::Delete)
                };
                let instances = self.index.current_instances(*resource).filter(comes_or_goes);
                instances.map(|id| from.carry(Traced::new(Node::Presence(id)))).collect()
            }
            Node::List(_) | Node::Set(_) | Node::Object(_) | Node::Partial(_) => {
                vec![from.carry(Traced::constant(Value::Null))]
            }
            _ => vec![from.clone()],
        }
    }

    /// The elements of a list with their text, if all are known plain values.
    fn texts(&self, from: &Traced<'p>) -> Option<Vec<(String, Traced<'p>)>> {
        let with_text = |item: Traced<'p>| match self.value(&item) {
            Value::Null => Some((String::new(), item)),
            value => Some((value.scalar_text()?.into(), item)),
        };
        self.items(from)?.into_iter().map(with_text).collect()
    }

    fn set(&self, from: &Traced<'p>) -> Traced<'p> {
        // Numbers sort by size, and objects in an order of Terraform's own.
        let strings = self
            .texts(from)
            .filter(|items| items.iter().all(|(_, item)| self.value(item).as_str().is_some()));
        match strings {
            Some(items) => {
                let sorted =
                    items.into_iter().ordered_by(|a, b| a.0.cmp(&b.0)).dedup_by(|a, b| a.0 == b.0);
                Traced::new(Node::Set(sorted.map(|(_, item)| item).collect()))
            }
            None => Traced::derived(Grip::Exact, vec![from.clone()]),
        }
    }

    fn flatten(&self, from: &Traced<'p>) -> Option<Vec<Traced<'p>>> {
        let mut flat = Vec::new();
        for item in self.items(from)? {
            let may_be_a_list = match item.core().node() {
                Node::Each(_) => true,
                Node::Attribute(id, path) if path.len() == 1 => {
                    path[0].name() != Some("id")
                        && self.index.instance(*id).before().at(path).scalar_text().is_none()
                        && self.is_null(&item).is_none()
                }
                _ => self.is_null(&item).is_none(),
            };
            if self.is_sequence(&item) || may_be_a_list {
                flat.extend(self.flatten(&item)?);
            } else {
                flat.push(item);
            }
        }
        Some(flat)
    }

    fn merge(&self, arguments: &[Traced<'p>]) -> Traced<'p> {
        let (mut members, mut open) = (Members::new(), Vec::new());
        for argument in arguments.iter().filter(|argument| self.is_null(argument) != Some(true)) {
            let elements = self.elements(argument);
            if elements.as_ref().is_none_or(|elements| elements.partial) {
                // It may override any member so far.
                for (name, member) in &mut members {
                    *member = Traced::one_of(vec![
                        self.select(argument, &Key::Name(name.clone())),
                        member.clone(),
                    ]);
                }
                open.extend(elements.is_none().then(|| argument.clone()));
            }
            let partial = elements.as_ref().is_some_and(|elements| elements.partial);
            open.extend(partial.then(Traced::uncomputed));
            members.extend(
                elements
                    .into_iter()
                    .flat_map(|elements| elements.items)
                    .map(|(key, item)| (as_name(&key), item)),
            );
        }
        let known = Traced::object(members);
        if open.is_empty() {
            known
        } else {
            Traced::new(Node::Merged { known, rest: Traced::derived(Grip::Lossy, open) })
        }
    }
}
