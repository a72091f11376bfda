//! What a value may have become, once unified with a type that the input does not tell.

use std::rc::Rc;

use super::Ty;
use super::remembered::remembered;
use super::ty::Target;
use crate::eval::language::collection::FEW_MEMBERS;
use crate::eval::language::stop::OrStop;
use crate::eval::language::value::{
    Data, LazyMembers, Map, MapKind, MemberMap, Sequence, SequenceKind, Traced,
};
use crate::eval::trace::Trace;

/// A number or bool may have become a string, an object a map, and a tuple a list or a set.
pub fn blur<'p>(value: &Traced<'p>) -> OrStop<Traced<'p>> {
    let data = match &value.data {
        Data::Bool(_) | Data::Number(_) => Data::OrText(Rc::new(value.data.clone())),
        Data::Sequence(kind, all) => {
            remembered(value, Target::Type(Ty::Unsure), || Ok(sequence(*kind, all)))?
        }
        Data::Map(kind, map) => {
            let kind = if *kind == MapKind::Map { *kind } else { MapKind::Unstated };
            let original = [Traced::from(value.data.clone())];
            if map.is_lazy() {
                // This holds on to the original, which therefore must not remember it.
                Traced::view(kind, Box::new(Blurred(map.clone(), original[0].clone())), &original)
            } else {
                let work = || Ok(Traced::map(kind, members(map.listing()?), Trace::default()).data);
                remembered(value, Target::Type(Ty::Unsure), work)?
            }
        }
        data => data.clone(),
    };
    let blurred = Traced::new(data, value.trace.clone());
    let may_be_reordered = matches!(
        (&value.data, &blurred.data),
        (
            Data::Sequence(SequenceKind::Tuple | SequenceKind::Counted, _),
            Data::Sequence(SequenceKind::List, _)
        )
    );
    Ok(if may_be_reordered {
        Traced::one_of(vec![blurred, Traced::opaque(value.whole())])
    } else {
        blurred
    })
}

fn part<'p>(value: Traced<'p>) -> Traced<'p> {
    value.each_option(|value| {
        blur(&value).unwrap_or_else(|stop| Traced::stopped(stop, value.whole()))
    })
}

/// A tuple that a set would put in another order is given as the list that it would else be.
fn sequence<'p>(kind: SequenceKind, all: &Sequence<'p>) -> Data<'p> {
    let items: Vec<_> = all.items.iter().cloned().map(part).collect();
    let text =
        |item: &Traced| if let Data::String(text) = &item.data { Some(text.clone()) } else { None };
    let is_arranged = || items.iter().map(text).is_sorted_by(|a, b| a.is_some() && a < b);
    let kind = match kind {
        SequenceKind::List | SequenceKind::Unstated => kind,
        SequenceKind::Set => SequenceKind::Unstated,
        _ if is_arranged() => SequenceKind::Unstated,
        _ => SequenceKind::List,
    };
    Data::Sequence(kind, Sequence::new(items, all.keeps_places))
}

fn members<'p>(all: &MemberMap<'p>) -> MemberMap<'p> {
    all.iter().map(|(name, member)| (name.clone(), part(member.clone()))).collect()
}

struct Blurred<'p>(Rc<Map<'p>>, Traced<'p>);

impl<'p> LazyMembers<'p> for Blurred<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>> {
        self.0.get(name).map(part)
    }

    fn all(&self) -> Option<MemberMap<'p>> {
        self.0.all().map(members)
    }

    fn contents(&self) -> Option<Trace<'p>> {
        Some(self.1.contents())
    }

    fn count(&self) -> Option<usize> {
        self.0.len().ok()
    }

    fn are_known(&self) -> Option<bool> {
        let are_known = self.1.known().is_ok();
        (are_known || self.count()? > FEW_MEMBERS).then_some(are_known)
    }
}
