//! Words for an origin that is a variable, a local, a module's input or a file, and its place.

use std::ptr;

use itertools::Itertools;

use super::Case;
use crate::cause::{InputChange, Slot, Support};
use crate::eval::gives;
use crate::eval::trace::{HopKind, Leaf};
use crate::plan::config::{Argument, Source};
use crate::plan::expr::{Expr, Kind};
use crate::plan::{Key, Value, path_text};
use crate::review::{Origin, Place};
use crate::secret::{Sentence, brief_change, brief_value, shown};

impl<'p> Case<'_, 'p> {
    pub(super) fn input_origin(&self, slot: &Slot<'p>, change: Option<&InputChange<'p>>) -> Origin {
        let (name, source) = match slot {
            Slot::Variable(name) => (*name, self.assignment(name)),
            Slot::Named(hop) => (hop.name, hop.source),
            _ => ("", None),
        };
        let values = change.and_then(|change| self.input_values(name, source, change));
        let is_secret = change.is_some() && values.is_none();
        let text = match change.zip(values) {
            Some((change, values)) => {
                let others = if change.is_alone { "" } else { ", among other changes there" };
                self.changed_part(slot, &change.leaf).then(values).words(others)
            }
            None => self.slot(slot, true).unwrap_or_default().words(" changes"),
        };
        let mut origin = self.written_at(text.words("."), source, is_secret, None);
        let line_of = |file, line| Some(Place { file, line, excerpt: Default::default() });
        match (change.map(|change| &change.leaf), slot, &origin.place) {
            (Some(Leaf::Literal(Expr { span, .. })), _, Some(place))
                if span.first_line as usize > place.line =>
            {
                origin.place = line_of(place.file.clone(), span.first_line as usize);
                origin.last_line = Some(span.last_line as usize);
            }
            (_, Slot::File(path), _) => origin.place = line_of(self.name(path), 1),
            _ => {}
        }
        origin
    }

    /// The part of a slot that changes, to open a sentence.
    fn changed_part(&self, slot: &Slot<'p>, leaf: &Leaf<'p>) -> Sentence {
        match (leaf, slot) {
            (Leaf::Variable(name, path), _) => {
                let whole = path_text(&[&[Key::from(*name)], &path[..]].concat());
                Sentence::default().code(shown!("var.{}", self.name(&whole)))
            }
            (Leaf::Literal(literal), Slot::Named(hop)) if !ptr::eq(*literal, hop.expr) => {
                let within = Sentence::new("In ").then(self.slot(slot, false).unwrap_or_default());
                match key_of(literal, hop.expr) {
                    Some(Key::Name(name)) => within.words(", ").code(self.name(&name)),
                    Some(Key::Index(at)) => within.words(shown!(", element {}", at)),
                    None => within.words(", a value"),
                }
            }
            _ => self.slot(slot, true).unwrap_or_default(),
        }
    }

    /// " changes from … to …". `None` if they are secret, or were recovered from what is.
    fn input_values(
        &self,
        name: &str,
        source: Option<&Source>,
        change: &InputChange,
    ) -> Option<Sentence> {
        let name = match &change.leaf {
            Leaf::Variable(_, path) => {
                format!("{name}_{}", path.iter().filter_map(Key::name).join("_"))
            }
            _ => name.to_owned(),
        };
        let is_marked = |name: &str| {
            self.plan
                .variables
                .get(name)
                .is_some_and(|it| it.any(&|part| matches!(part, Value::Sensitive(_))))
        };
        let values =
            self.redactor.input(name.trim_end_matches('_'), source, [&change.old, &change.new]);
        let (reader, path) = &change.seen_in;
        if values.hides(&[])
            || self.values(*reader).hides(path)
            || matches!(change.leaf, Leaf::Variable(name, _) if is_marked(name))
        {
            return None;
        }
        let [old, new] = values.at(&[]);
        if old.is_null() {
            return Some(Sentence::new(" is set to ").code(brief_value(new)));
        }
        let (old, new) = brief_change([old, new]);
        // The old value may have come from another input, which an edit has swapped for this one.
        let changes = match change.support {
            Support::Confirmed => " changes from ",
            _ => " brings the change from ",
        };
        Some(Sentence::new(changes).code(old).words(" to ").code(new))
    }

    /// Where a root variable gets the value that the plan has. Its declaration, if that is by `-var`.
    fn assignment(&self, name: &str) -> Option<&'p Source> {
        let variable = self.plan.config()?.variables.get(name)?;
        let planned = self.plan.variables.get(name);
        let gives_it =
            |argument: &&Argument| planned.is_some_and(|value| gives(self.index, argument, value));
        let assigned = variable
            .assigned
            .iter()
            .rev()
            .map(|it| &it.argument)
            .chain(&variable.default)
            .find(gives_it);
        let usual = variable.usual_value().filter(|_| planned.is_none());
        assigned
            .or(usual)
            .and_then(|argument| argument.source.as_deref())
            .or(variable.place.as_deref())
    }

    pub(super) fn slot(&self, slot: &Slot, opens_sentence: bool) -> Option<Sentence> {
        let (start, the) =
            (Sentence::default(), Sentence::new(if opens_sentence { "The " } else { "the " }));
        Some(match slot {
            Slot::Variable(name) => start.code(shown!("var.{}", self.name(name))),
            Slot::File(path) => start.code(self.name(path)),
            Slot::Data(id) => start.instance(*id),
            Slot::InPlace => return None,
            Slot::Named(hop) => match hop.kind {
                HopKind::Local if hop.module.is_empty() => {
                    start.code(shown!("local.{}", self.name(hop.name)))
                }
                HopKind::Local => start
                    .code(shown!("local.{}", self.name(hop.name)))
                    .words(" of ")
                    .code(self.call(hop)),
                HopKind::Output => start.code(shown!("{}.{}", self.call(hop), self.name(hop.name))),
                HopKind::Query => the.code(self.name(hop.name)).words(" of a data source"),
                HopKind::ForEach => the.code("for_each").words(" expression"),
                HopKind::Default => the
                    .words("default of ")
                    .code(shown!("var.{}", self.name(hop.name)))
                    .words(" in ")
                    .code(self.call(hop)),
                HopKind::Input => {
                    the.words("input ").code(self.name(hop.name)).words(" of ").code(self.call(hop))
                }
            },
        })
    }
}

/// The key that a literal stands under, if it is a member of an object or a list within `whole`.
fn key_of(literal: &Expr, whole: &Expr) -> Option<Key> {
    let mut found = None;
    whole.walk(&mut |expr| match &expr.kind {
        Kind::Object(members) => {
            if let Some((key, _)) = members.iter().find(|(_, value)| ptr::eq(value, literal))
                && let Kind::Constant(key) = &key.kind
            {
                found = key.as_str().map(Key::from);
            }
        }
        Kind::List(items) => {
            let at = items.iter().position(|item| ptr::eq(item, literal));
            found = at.map(Key::Index).or(found.take());
        }
        _ => {}
    });
    found
}
