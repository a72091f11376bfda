//! Whether values are equal, which in Terraform takes equal types: a list never equals a tuple.

use std::rc::Rc;

use super::budget::Budget;
use super::collection::once;
use super::json;
use super::stop::{OrStop, Stop, require};
use super::types::Ty;
use super::value::{Data, Positions, Sequence, Traced};

/// What is known of an unknown value, such as that it is not null, depends on the version. So a
/// comparison with one is opaque.
pub fn equal<'p>(left: &Traced<'p>, right: &Traced<'p>, budget: &Budget) -> OrStop<bool> {
    match (&left.data, &right.data) {
        (Data::Unknown, Data::Unknown) => return Err(Stop::Unknown),
        (Data::OrText(_), Data::Null) | (Data::Null, Data::OrText(_)) => return Ok(false),
        _ => {}
    }
    match (left.present().or(Err(Stop::Opaque))?, right.present().or(Err(Stop::Opaque))?) {
        (Data::Null, Data::Null) => Ok(true),
        (Data::Null, _) | (_, Data::Null) => Ok(false),
        (Data::Bool(a), Data::Bool(b)) => Ok(a == b),
        (Data::Number(a), Data::Number(b)) => Ok(a == b),
        (Data::String(a), Data::String(b)) => Ok(a == b),
        (a, b) => {
            left.known().and(right.known()).or(Err(Stop::Opaque))?;
            let is_alike = std::mem::discriminant(a) == std::mem::discriminant(b);
            Ok(is_alike && left.len()? == right.len()? && equal_collections(left, right, budget)?)
        }
    }
}

fn equal_collections<'p>(left: &Traced<'p>, right: &Traced<'p>, budget: &Budget) -> OrStop<bool> {
    if json::encode(left, budget)? != json::encode(right, budget)? {
        return Ok(false);
    }
    let (left, right) = (left.type_of(), right.type_of());
    require(left.is_sure() && right.is_sure(), Stop::Opaque).map(|()| left == right)
}

impl Sequence<'_> {
    /// Where a string, number or bool first is. Opaque if an element before that might equal it.
    pub(super) fn position_of(&self, wanted: &Data) -> OrStop<Option<usize>> {
        let positions = self.positions();
        let found = positions.first.get(&key(wanted).ok_or(Stop::Opaque)?).copied();
        let is_sure = positions.first_doubt.is_none_or(|doubt| found.is_some_and(|at| at < doubt));
        require(is_sure, Stop::Opaque).map(|()| found)
    }

    /// As [`Sequence::position_of`], where any place will do.
    pub(super) fn any_position_of(&self, wanted: &Data) -> OrStop<Option<usize>> {
        let found = key(wanted).and_then(|key| self.positions().first.get(&key));
        found.map_or_else(|| self.position_of(wanted), |&at| Ok(Some(at)))
    }

    fn positions(&self) -> &Positions {
        once(&self.positions, || {
            let keys = self.items.iter().enumerate().rev();
            let is_doubtful = |item: &Traced| item.present().is_err() || item.known().is_err();
            Positions {
                first: keys.filter_map(|(at, item)| Some((key(&item.data)?, at))).collect(),
                first_doubt: self.items.iter().position(is_doubtful),
            }
        })
    }
}

fn key(data: &Data) -> Option<(Ty, Rc<str>)> {
    Some((Ty::of_primitive(data)?, data.text()?))
}
