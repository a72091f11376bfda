//! Turns a plan's values into the language's, each part traced to its place, and back.

use std::collections::BTreeMap;
use std::rc::Rc;

use compact_str::CompactString;

use super::language::{Data, LazyMembers, MapKind, Number, SequenceKind, Traced};
use super::trace::{Extent, Holds, Leaf, Trace};
use super::world::{Input, OldInputs};
use crate::plan::{Index, InstanceId, Key, Path, Side, Value};

/// What [`plain_value`] gives for a part that could not be worked out.
pub const UNCOMPUTED: Value = Value::Withheld(Side::Both);

/// Plans are read with the precision of a double.
const EXACT_DIGITS: usize = 15;

/// An instance's value at `path` as the last apply left it, which is what its readers took.
pub fn last_applied<'p>(index: &Index<'p>, id: InstanceId, path: &[Key]) -> &'p Value {
    let recorded = index.drift_of(id).and_then(|drift| {
        let recorded = drift.change.before.get().at(path);
        (!recorded.same_as(drift.change.after().at(path))).then_some(recorded)
    });
    recorded.unwrap_or_else(|| index.instance(id).before().at(path))
}

/// An error is null, since that is what a missing member is in a plan.
pub fn plain_value(value: &Traced) -> Value {
    let parts = || value.entries().map(IntoIterator::into_iter);
    match &value.data {
        Data::Null | Data::Error => Value::Null,
        Data::Bool(flag) => Value::Bool(*flag),
        Data::Number(number) => Value::Number(number.to_string().into()),
        Data::String(text) => Value::from(&**text),
        Data::Unknown => Value::Unknown,
        Data::Sequence(..) => parts().map_or(UNCOMPUTED, |all| {
            Value::List(all.map(|(_, item)| plain_value(&item)).collect())
        }),
        Data::Map(..) => parts().map_or(UNCOMPUTED, |all| {
            let member = |(name, member): (Traced, Traced)| {
                (
                    CompactString::from(name.text().as_deref().unwrap_or_default()),
                    plain_value(&member),
                )
            };
            Value::Object(all.map(member).collect())
        }),
        _ => UNCOMPUTED,
    }
}

/// Where the parts of a planned value come from.
#[derive(Clone)]
pub enum Provenance<'p> {
    Instance(InstanceId),
    Variable(&'p str),
    /// All parts have this one trace.
    Fixed(Trace<'p>),
}

/// A value, and how it is to be read.
#[derive(Clone)]
pub struct Planned<'p> {
    pub owner: Provenance<'p>,
    pub holds: Holds,
    pub old_inputs: Rc<OldInputs<'p>>,
    /// Text leaves out the members that do not change.
    pub is_abridged: bool,
}

impl<'p> Planned<'p> {
    pub fn with_trace(trace: Trace<'p>, value: &Value) -> Traced<'p> {
        let planned = Self {
            owner: Provenance::Fixed(trace),
            holds: Holds::NOTHING,
            old_inputs: Rc::default(),
            is_abridged: false,
        };
        planned.traced(value, None, &mut Path::new())
    }

    /// `other` is the same part on the other side of its change, if it has one.
    pub fn traced(&self, value: &Value, other: Option<&Value>, path: &mut Path) -> Traced<'p> {
        if let Some(old) = self.old_input(path) {
            let holds = self.holds.and(Holds::OLD_INPUT);
            return Self::with_trace(self.trace(path, Extent::Whole, holds), old);
        }
        let holds = self.holds.and(other.map_or(Holds::NOTHING, |other| change(value, other)));
        let whole = self.trace(path, Extent::Whole, holds.and(self.precision(value)));
        let data = match value.unmarked() {
            Value::Null => Data::Null,
            Value::Bool(flag) => Data::Bool(*flag),
            Value::Number(digits) => Number::parse(digits).map_or(Data::Opaque, Data::Number),
            Value::String(text) => Data::String(text.as_str().into()),
            Value::Unknown if *path == [Key::from("id")] => return Traced::unknown_text(whole),
            Value::Unknown => Data::Unknown,
            Value::List(_) | Value::Object(_) => return self.collection(value, other, path, whole),
            Value::Withheld(_) | Value::Sensitive(_) => Data::Opaque,
        };
        Traced::new(data, whole)
    }

    fn collection(
        &self,
        value: &Value,
        other: Option<&Value>,
        path: &mut Path,
        whole: Trace<'p>,
    ) -> Traced<'p> {
        let is_reshaped = other.is_some_and(|other| !has_same_keys(value, other));
        let holds = if is_reshaped { self.holds.and(Holds::CHANGE) } else { self.holds };
        let shape = self.trace(path, Extent::Shape, holds.and(self.precision(value)));
        // An old input may lie within, and only its own leaf says so.
        let contents = self.old_inputs.is_empty().then_some(whole.clone());
        let mut part = |key: Key, part: &Value| {
            let other = other.map(|other| other.get(&key));
            path.push(key);
            let traced = self.traced(part, other, path);
            path.pop();
            traced
        };
        if let Some(items) = value.as_list() {
            let items = items.iter().enumerate().map(|(at, item)| part(Key::Index(at), item));
            return Traced::sequence(SequenceKind::Unstated, items.collect(), shape, contents);
        }
        let members = value.as_object().into_iter().flat_map(|members| members.iter());
        let shown =
            members.map(|(name, member)| (name.into(), part(name.into(), member))).collect();
        let other_names = other.and_then(Value::as_object).into_iter().flat_map(|all| all.iter());
        let unshown = self.is_abridged.then(|| Unshown {
            value: Traced::opaque(self.trace(path, Extent::Shape, self.holds)),
            except: other_names.map(|(name, _)| name.into()).collect(),
        });
        Traced::lazy_map(MapKind::Unstated, PlannedMembers { shown, unshown, contents }, shape)
    }

    fn precision(&self, value: &Value) -> Holds {
        let is_approximate = |part: &Value| match part {
            Value::Number(digits) => digits.len() > EXACT_DIGITS,
            Value::String(text) => {
                self.is_abridged && (text.contains('\n') || text.starts_with(['{', '[']))
            }
            Value::Object(_) => self.is_abridged,
            _ => false,
        };
        if value.any(&is_approximate) { Holds::APPROXIMATE } else { Holds::NOTHING }
    }

    fn old_input(&self, path: &Path) -> Option<&Value> {
        let input = match self.owner {
            _ if self.old_inputs.is_empty() => return None,
            Provenance::Instance(id) => Input::Data(id, path.clone()),
            Provenance::Variable(name) => Input::Variable(name, path.clone()),
            Provenance::Fixed(_) => return None,
        };
        self.old_inputs.get(&input)
    }

    fn trace(&self, path: &Path, extent: Extent, holds: Holds) -> Trace<'p> {
        match &self.owner {
            Provenance::Instance(id) => {
                Trace::leaf(Leaf::Attribute(*id, path.clone(), extent), holds)
            }
            Provenance::Variable(name) => Trace::leaf(Leaf::Variable(name, path.clone()), holds),
            Provenance::Fixed(trace) => trace.clone(),
        }
    }
}

fn change(value: &Value, other: &Value) -> Holds {
    match () {
        _ if !value.same_as(other) => Holds::CHANGE,
        _ if value != other => Holds::NEW_MARK,
        _ => Holds::NOTHING,
    }
}

fn has_same_keys(value: &Value, other: &Value) -> bool {
    match (value.unmarked(), other.unmarked()) {
        (Value::List(left), Value::List(right)) => left.len() == right.len(),
        (Value::Object(left), Value::Object(right)) => {
            left.iter().map(|(name, _)| name).eq(right.iter().map(|(name, _)| name))
        }
        _ => false,
    }
}

struct PlannedMembers<'p> {
    shown: BTreeMap<CompactString, Traced<'p>>,
    unshown: Option<Unshown<'p>>,
    contents: Option<Trace<'p>>,
}

/// A member that text does not show may be there all the same, unless it comes or goes.
struct Unshown<'p> {
    value: Traced<'p>,
    except: Vec<CompactString>,
}

impl<'p> LazyMembers<'p> for PlannedMembers<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>> {
        let may_be_there = |unshown: &&Unshown| {
            unshown.except.binary_search_by(|it| it.as_str().cmp(name)).is_err()
        };
        let unshown = || self.unshown.as_ref().filter(may_be_there).map(|unshown| &unshown.value);
        self.shown.get(name).or_else(unshown).cloned()
    }

    fn all(&self) -> Option<BTreeMap<CompactString, Traced<'p>>> {
        Some(self.shown.clone())
    }

    fn contents(&self) -> Option<Trace<'p>> {
        self.contents.clone()
    }
}
