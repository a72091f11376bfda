//! Words for where a value comes from, and the names that it passes through.

use super::Case;
use crate::cause::Origin;
use crate::eval::Route;
use crate::eval::trace::{Hop, HopKind};
use crate::plan::config::Source;
use crate::plan::{Key, module_steps};
use crate::prose::counted;
use crate::review::edits::RETURNED_BY;
use crate::review::{Note, Place};
use crate::secret::{Sentence, Shown, brief_value, shown};

/// Of a data source. The others are counted.
const MAX_ARGUMENTS: usize = 3;
/// Names on the way of one value. The others are counted.
const MAX_HOPS: usize = 12;

impl Case<'_, '_> {
    /// What brings a value, as a phrase. `None` if the sentence about the value says all there is.
    pub(super) fn input_phrase(&self, origin: &Origin) -> Option<Sentence> {
        match origin {
            Origin::Edit(edit) => Some(self.edit_phrase(*edit)),
            Origin::Input(slot, _) => self.slot(slot, false),
            Origin::Data(id, _) => Some(Sentence::default().instance(*id)),
            _ => None,
        }
    }

    /// A plan lacks a data source's earlier result, so what it is asked is the only clue to a new one.
    pub(super) fn query(&self, origin: &Origin) -> Option<Note> {
        let Origin::Data(id, arguments) = origin else { return None };
        let config = self.index.resource_of(*id).config?;
        let values = self.values(*id);
        let shown = arguments.iter().filter_map(|&name| {
            let path = [Key::Name(name.into())];
            let value = values.after().at(&path);
            (value.scalar_text().is_some() && !values.hides(&path)).then_some((name, value))
        });
        let shown: Vec<_> = shown.collect();
        let argument = config.arguments.get(shown.first()?.0)?;
        let settings = shown.iter().map(|(name, value)| {
            Sentence::default().code(shown!("{} = {}", self.name(name), brief_value(*value)))
        });
        Some(Note {
            text: Sentence::new("read by ")
                .instance(*id)
                .words(" with ")
                .list_some(settings, MAX_ARGUMENTS),
            place: argument.source.as_ref().map(|source| self.place(source, false)),
        })
    }

    pub(super) fn call(&self, hop: &Hop) -> Shown {
        let last = module_steps(&hop.module).last();
        let call = last.map(|step| {
            format!(
                "module.{}{}",
                step.name,
                step.key.map(|key| key.to_string()).unwrap_or_default()
            )
        });
        self.name(&call.unwrap_or_default())
    }

    pub(super) fn route(&self, route: &Route, place: impl Fn(&Source) -> Place) -> Vec<Note> {
        let note = |hop: &Hop| Note { text: self.hop(hop), place: hop.source.map(&place) };
        let more = route.hops().skip(MAX_HOPS).count();
        let rest = (more > 0).then(|| Note {
            text: Sentence::new(shown!("through {}", counted(more, "name").more())),
            place: None,
        });
        route.hops().take(MAX_HOPS).map(note).chain(rest).collect()
    }

    fn hop(&self, hop: &Hop) -> Sentence {
        let name = self.name(hop.name);
        match hop.kind {
            HopKind::Local => Sentence::new("through ").code(shown!("local.{}", name)),
            HopKind::Input => Sentence::new("passed to ")
                .code(self.call(hop))
                .words(" as ")
                .code(shown!("var.{}", name)),
            HopKind::Default => Sentence::new("the default of ")
                .code(shown!("var.{}", name))
                .words(" in ")
                .code(self.call(hop)),
            HopKind::Output => {
                Sentence::new(RETURNED_BY).code(self.call(hop)).words(" as ").code(name)
            }
            HopKind::Query => Sentence::new("passed to a data source as ").code(name),
            HopKind::ForEach => Sentence::marked("through `for_each`"),
        }
    }
}
