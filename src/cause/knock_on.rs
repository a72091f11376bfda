//! Arguments that follow another change and force nothing, so that one step back is enough.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::{Certainty, Why};
use crate::plan::{Action, InstanceId, Key, Path};

const MAX_READS: usize = 5;

/// By instance, what its arguments that turn unknown certainly read.
pub type KnockOns<'p> = BTreeMap<InstanceId, Vec<(Why<'p>, Certainty)>>;

impl<'p> Inquiry<'_, 'p> {
    pub fn knock_ons(&mut self) -> KnockOns<'p> {
        let ids = 0..self.index.plan.instances.len();
        ids.map(|id| (id, self.certain_reads(id))).filter(|(_, reads)| !reads.is_empty()).collect()
    }

    fn unknown_arguments(&self, id: InstanceId) -> Vec<Path> {
        let instance = self.index.instance(id);
        let mut paths = match (instance.action(), self.index.resource_of(id).config) {
            (Action::Update, _) if instance.after().has_unknown() => self.edits(id),
            (Action::Replace(_), Some(config)) => {
                let members = instance.after().as_object().into_iter().flat_map(|all| all.iter());
                members
                    .filter(|(name, new)| new.has_unknown() && config.arguments.contains_key(*name))
                    .map(|(name, _)| vec![Key::from(name)])
                    .collect()
            }
            _ => return Vec::new(),
        };
        paths.retain(|path| instance.after().at(path).has_unknown() && !self.forces(id, path));
        paths
    }

    fn certain_reads(&mut self, id: InstanceId) -> Vec<(Why<'p>, Certainty)> {
        let paths = self.unknown_arguments(id).into_iter();
        let links = paths.flat_map(|path| self.why_argument(id, path)).flat_map(|group| {
            let certainty = group.certainty();
            group.links.into_iter().map(move |link| (link.why, certainty))
        });
        links
            .filter(|(why, certainty)| {
                matches!(why, Why::Reads { .. }) && *certainty > Certainty::Possible
            })
            .unique_by(|(why, _)| (why.source(), why.path().cloned()))
            .take(MAX_READS)
            .collect()
    }
}
