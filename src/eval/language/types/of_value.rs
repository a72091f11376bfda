//! The type that a value has.

use itertools::Itertools;

use super::{Ty, TypeForm};
use crate::eval::language::collection::once;
use crate::eval::language::limits::descend;
use crate::eval::language::value::{Data, MapKind, SequenceKind, Traced};

impl Ty {
    pub fn of_primitive(data: &Data) -> Option<Self> {
        match data {
            Data::Bool(_) => Some(Self::Bool),
            Data::Number(_) => Some(Self::Number),
            Data::String(_) => Some(Self::String),
            _ => None,
        }
    }

    /// The type of a list's, set's or map's elements, of which any one tells that of all.
    pub fn shared_by<'a, 'p: 'a>(elements: impl IntoIterator<Item = &'a Traced<'p>>) -> Self {
        let types = elements.into_iter().map(Traced::type_of);
        let doubt = |ty: &Self| (*ty == Self::Dynamic, !ty.is_sure(), *ty == Self::Unsure);
        types.min_by_key(doubt).unwrap_or(Self::Unsure)
    }
}

impl Traced<'_> {
    pub(in crate::eval::language) fn type_of(&self) -> Ty {
        match (self.summary(), &self.data) {
            (Some(summary), _) => {
                once(&summary.ty, || descend(|| Ok(self.type_from_parts())).unwrap_or(Ty::Unsure))
                    .clone()
            }
            (_, Data::Error) => self.ty.clone().unwrap_or(Ty::Dynamic),
            (_, Data::OrText(_)) => Ty::Unsure,
            (_, data) => Ty::of_primitive(data).or_else(|| self.ty.clone()).unwrap_or(Ty::Unsure),
        }
    }

    /// Says what the elements of a new list, set or map would be, if it has none to show it.
    pub(in crate::eval::language) fn with_elements_of(self, element: impl FnOnce() -> Ty) -> Self {
        let form = match self.data {
            Data::Sequence(SequenceKind::List, _) => TypeForm::List,
            Data::Sequence(SequenceKind::Set, _) => TypeForm::Set,
            Data::Map(MapKind::Map, _) => TypeForm::Map,
            _ => return self,
        };
        if let (Ok(0), Some(summary)) = (self.len(), self.summary()) {
            once(&summary.ty, || element().within(form));
        }
        self
    }

    fn type_from_parts(&self) -> Ty {
        match &self.data {
            Data::Sequence(kind, all) => {
                let form = match kind {
                    SequenceKind::List => return Ty::shared_by(&all.items).within(TypeForm::List),
                    SequenceKind::Set => return Ty::shared_by(&all.items).within(TypeForm::Set),
                    SequenceKind::Tuple | SequenceKind::Counted => TypeForm::Tuple,
                    SequenceKind::Unstated => TypeForm::UnstatedSequence,
                };
                Ty::compound(form, Vec::new(), all.items.iter().map(Self::type_of).collect())
            }
            Data::Map(kind, map) => {
                let Some(members) = map.listing_if_cheap() else { return Ty::Unsure };
                let form = match kind {
                    MapKind::Map => return Ty::shared_by(members.values()).within(TypeForm::Map),
                    MapKind::Object => TypeForm::Object,
                    MapKind::Unstated => TypeForm::UnstatedMap,
                };
                let parts = members.values().map(Self::type_of).collect();
                Ty::compound(form, members.keys().cloned().collect(), parts)
            }
            Data::OneOf(options) => {
                options.items.iter().map(Self::type_of).all_equal_value().unwrap_or(Ty::Unsure)
            }
            _ => Ty::Unsure,
        }
    }
}
