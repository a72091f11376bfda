//! What a function is given.

use std::rc::Rc;

use crate::eval::language::budget::Budget;
use crate::eval::language::number::Number;
use crate::eval::language::scope::Scope;
use crate::eval::language::stop::{OrStop, Stop};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, SequenceKind, Traced};
use crate::eval::trace::{Holds, Leaf, Trace};

/// The arguments are as many as the table allows, and converted as it says.
pub struct FunctionCall<'a, 'p> {
    pub name: &'p str,
    pub arguments: Vec<Traced<'p>>,
    pub scope: &'a dyn Scope<'p>,
}

impl<'p> FunctionCall<'_, 'p> {
    pub fn budget(&self) -> &Budget {
        self.scope.budget()
    }

    pub fn text(&self, position: usize) -> OrStop<Rc<str>> {
        self.text_of(&self.arguments[position])
    }

    /// Pays for reading it.
    pub fn text_of(&self, value: &Traced) -> OrStop<Rc<str>> {
        self.budget().spend(value.weight())?;
        value.to_text()
    }

    /// A list of strings, all known and none null.
    pub fn texts(&self, position: usize) -> OrStop<Vec<Rc<str>>> {
        self.arguments[position].known()?;
        self.arguments[position].items()?.iter().map(|item| self.text_of(item)).collect()
    }

    pub fn number(&self, position: usize) -> OrStop<Number> {
        self.arguments[position].to_number()
    }

    pub fn integer(&self, position: usize) -> OrStop<i64> {
        self.number(position)?.integer()
    }

    /// An error if it is negative.
    pub fn size(&self, position: usize) -> OrStop<usize> {
        let size = u64::try_from(self.integer(position)?).or(Err(Stop::Error))?;
        Ok(usize::try_from(size).unwrap_or(usize::MAX))
    }

    /// What decides the shape of any argument, and all of one that is no collection.
    pub fn shapes(&self) -> Trace<'p> {
        Trace::computed(self.arguments.iter().map(|argument| argument.trace.clone()))
    }

    /// A new value, every part of which reads `inputs`.
    pub fn fresh(&self, data: Data<'p>, inputs: Trace<'p>) -> OrStop<Traced<'p>> {
        let value = Traced::from(data);
        match &value.data {
            Data::String(text) => self.budget().spend_on_text(text.len())?,
            _ => self.budget().spend(value.weight())?,
        }
        Ok(match value.data {
            Data::Null => Traced::new(Data::Null, inputs).typed(Ty::Dynamic),
            Data::Sequence(..) | Data::Map(..) => value.chosen_by(&inputs),
            data => Traced::new(data, inputs),
        })
    }
}

pub fn list<'p>(
    items: Vec<Traced<'p>>,
    shape: Trace<'p>,
    element: impl FnOnce() -> Ty,
) -> Traced<'p> {
    Traced::sequence(SequenceKind::List, items, shape, None).with_elements_of(element)
}

pub fn list_of_texts<'p>(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Data<'p> {
    let items = texts.into_iter().map(|text| Data::string(text.as_ref()).into()).collect();
    list(items, Trace::default(), || Ty::String).data
}

/// Stands for a file, or something else outside the configuration, that a function reads.
pub fn not_given(function: &str) -> Trace<'_> {
    Trace::leaf(Leaf::Outside(function), Holds::NOTHING)
}
