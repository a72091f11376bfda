//! Values that are one of a few. Selecting from each reads less than an opaque whole would.

use super::collection::wholes;
use super::value::{Data, Sequence, Traced};
use crate::eval::cutoff::Cutoff;
use crate::eval::trace::Trace;

/// Operations are run on each option. With more, a value is opaque and reads all that they do.
pub const MAX_OPTIONS: usize = 32;

impl<'p> Traced<'p> {
    /// Each option must be chosen by whatever decides between them.
    pub fn one_of(options: Vec<Self>) -> Self {
        let mut options: Vec<_> = options.into_iter().flat_map(Self::alternatives).collect();
        if options.len() == 1 {
            return options.remove(0);
        }
        let trace = wholes(&options);
        let Some(first) = options.first() else { return Self::opaque(trace) };
        if options.iter().all(|option| option.is_like(first)) {
            let is_one_trace =
                options.iter().all(|it| it.trace.identity() == first.trace.identity());
            let ty = first.ty.clone().filter(|_| options.iter().all(|it| it.ty == first.ty));
            let trace = if is_one_trace { first.trace.clone() } else { trace };
            return Self { data: first.data.clone(), trace, ty };
        }
        if !Cutoff::Options.admits(options.len(), MAX_OPTIONS)
            || options.iter().all(|it| it.present().is_err())
        {
            return Self::opaque(trace);
        }
        Self::new(Data::OneOf(Sequence::new(options, false)), trace)
    }

    /// The options of a `OneOf`, or else the value alone.
    pub(super) fn alternatives(self) -> Vec<Self> {
        match &self.data {
            Data::OneOf(all) => {
                all.items.iter().map(|it| it.clone().member_of(&self.trace)).collect()
            }
            _ => vec![self],
        }
    }

    /// As [`Traced::alternatives`], but also both readings of an `OrText`.
    pub(super) fn readings(self) -> Vec<Self> {
        let split = |value: Self| match (&value.data, value.text()) {
            (Data::OrText(inner), Some(text)) => {
                let reading = |data| Self::new(data, value.trace.clone());
                vec![reading((**inner).clone()), reading(Data::String(text))]
            }
            _ => vec![value],
        };
        self.alternatives().into_iter().flat_map(split).collect()
    }

    /// Applies an operation to the value, or to each of its options.
    pub(super) fn each_option(self, mut operate: impl FnMut(Self) -> Self) -> Self {
        match self.data {
            Data::OneOf(_) => Self::one_of(self.alternatives().into_iter().map(operate).collect()),
            _ => operate(self),
        }
    }

    /// One of these, as decided by something opaque, which may also be unknown or fail.
    pub(super) fn any_of(options: impl IntoIterator<Item = Self>, by: &Trace<'p>) -> Self {
        let chosen = options.into_iter().map(|option| option.chosen_by(by));
        Self::one_of(chosen.chain([Self::opaque(by.clone())]).collect())
    }

    fn is_like(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) | (Data::Unknown, Data::Unknown) => true,
            (Data::Error, Data::Error) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) => a == b,
            (Data::String(a), Data::String(b)) => a == b,
            _ => false,
        }
    }
}
