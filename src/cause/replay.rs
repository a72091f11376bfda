//! Runs the new expression on the old values of what it reads. If that gives the old result, those
//! values account for the whole change; if not, the expression or a variable changed too.

use itertools::Itertools;

use crate::input::json::parse_value;
use crate::plan::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replay {
    /// The changes of what it reads account for all of the change.
    Accounted,
    /// The changes of what it reads make no difference to it.
    Irrelevant,
    /// It changes by more than they account for.
    Exceeded,
    /// As `Exceeded`, unless the provider stores the value in another form than it is given.
    PerhapsExceeded,
    Inconclusive,
}

/// Each pair is the value before and after. `is_abridged`: the plan leaves out what does not change.
pub fn replay(evaluated: [&Value; 2], planned: [&Value; 2], is_abridged: bool) -> Replay {
    let [old, new] = [0, 1].map(|side| agreement(evaluated[side], planned[side], is_abridged));
    let is_computed = |value: &Value| !value.any(&|part| matches!(part, Value::Withheld(_)));
    match (old, new) {
        (_, Agreement::OtherValue | Agreement::OtherShape) => Replay::Inconclusive,
        _ if evaluated[0].same_as(evaluated[1]) && is_computed(evaluated[0]) => Replay::Irrelevant,
        (Agreement::Same, _) => Replay::Accounted,
        (Agreement::OtherShape, _) | (Agreement::OtherValue, Agreement::Same) => Replay::Exceeded,
        (Agreement::OtherValue, _) => Replay::PerhapsExceeded,
        (Agreement::Unsure, _) => Replay::Inconclusive,
    }
}

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    Same,
    Unsure,
    OtherValue,
    OtherShape,
}

/// Allows for what a provider does to a value: it converts types, adds members and makes sets of lists.
fn agreement(evaluated: &Value, planned: &Value, is_abridged: bool) -> Agreement {
    /// Longer lists are not searched for elements that stand elsewhere.
    const MAX_SEARCHED: usize = 100;
    let agree = |evaluated, planned| agreement(evaluated, planned, is_abridged);
    match (evaluated.unmarked(), planned.unmarked()) {
        (Value::Unknown | Value::Withheld(_), _) | (_, Value::Unknown | Value::Withheld(_)) => {
            Agreement::Unsure
        }
        _ if evaluated.is_empty() && planned.is_empty() => Agreement::Same,
        (Value::Null, _) => Agreement::Unsure,
        (_, Value::Null)
            if is_abridged || evaluated.any(&|part| matches!(part, Value::Withheld(_))) =>
        {
            Agreement::Unsure
        }
        (_, Value::Null) => Agreement::OtherShape,
        (Value::Object(members), Value::Object(_)) => members
            .iter()
            .map(|(name, member)| agree(member, planned.attribute(name)))
            .max()
            .unwrap_or(Agreement::Unsure),
        (Value::List(items), Value::Object(_)) if items.len() == 1 => agree(&items[0], planned),
        (Value::List(items), Value::List(others)) => {
            if others.len() > items.len() || others.len() < items.iter().unique().count() {
                return Agreement::OtherShape;
            }
            let best = |(position, item)| match others.get(position).map(|other| agree(item, other))
            {
                Some(Agreement::Same) => Agreement::Same,
                _ if others.len() > MAX_SEARCHED => Agreement::Unsure,
                _ => others
                    .iter()
                    .map(|other| agree(item, other))
                    .min()
                    .unwrap_or(Agreement::OtherShape),
            };
            items.iter().enumerate().map(best).max().unwrap_or(Agreement::Same)
        }
        _ => match (evaluated.scalar_text(), planned.scalar_text()) {
            (Some(a), Some(b))
                if a == b || parse_value(a).is_some_and(|json| Some(json) == parse_value(b)) =>
            {
                Agreement::Same
            }
            _ => Agreement::OtherValue,
        },
    }
}
