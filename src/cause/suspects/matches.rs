//! Searches the suspects for changes that a value's old and new contents point at.

use itertools::Itertools;

use super::{MAX_COMPARED, Source, Suspects, Unseen};
use crate::cause::attribute::{is_echo, is_identity};
use crate::cause::evidence::{Evidence, evidence, has_part};
use crate::cause::inquiry::Inquiry;
use crate::cause::old_values::{Found, OldValues};
use crate::graph::ResourceId;
use crate::order::Ordered;
use crate::plan::{Difference, differences};
use crate::plan::{InstanceId, Key};

/// The changes that a part's values point at most strongly.
pub struct Matches<'p> {
    pub sources: Vec<Source<'p>>,
    pub strongest: Option<Evidence>,
    /// The expression is seen to read them.
    pub is_visible: bool,
    pub is_cut_short: bool,
    /// Hidden matches that the visible ones are preferred to.
    passed_over: Vec<Source<'p>>,
}

impl<'p> Matches<'p> {
    /// Other instances by way of which a source's old value may have come. An expression can name
    /// something and not use it. An id leads back to its owner whichever way it came.
    pub fn carriers(&self, source: &Source) -> Vec<&Source<'p>> {
        if !self.is_visible || !source.shift.is_unknown() || is_identity(&source.read) {
            return Vec::new();
        }
        let carries = |other: &&Source| {
            other.instance != source.instance
                && has_part(other.shift.old_text(), source.shift.old_text())
        };
        self.sources.iter().chain(&self.passed_over).take(MAX_COMPARED).filter(carries).collect()
    }
}

impl<'p> Suspects<'p> {
    pub(super) fn matches(&self, inquiry: &Inquiry<'_, 'p>, part: &Difference<'p>) -> Matches<'p> {
        let mut is_cut_short = false;
        let mut sources_of = |found: Found<'_, 'p>| {
            is_cut_short |= found.is_cut_short;
            found
                .matches
                .into_iter()
                .map(|(evidence, change)| (evidence, Source::found(change)))
                .collect_vec()
        };
        let has_equal = |matches: &[(Evidence, Source)]| {
            matches.iter().any(|(evidence, _)| *evidence == Evidence::Equal)
        };
        let direct = self.doubtful.iter().take(MAX_COMPARED);
        let mut visible = direct
            .filter_map(|source| Some((evidence(part, &source.shift)?, source.clone())))
            .collect_vec();
        if !self.resources.is_empty() {
            visible.extend(sources_of(inquiry.old_values().among(part, &self.resources)));
        }
        let mut hidden = match &self.unseen {
            _ if has_equal(&visible) => Vec::new(),
            Unseen::Nowhere => Vec::new(),
            Unseen::Dependencies(resources) => {
                sources_of(inquiry.old_values().among(part, resources))
            }
            Unseen::Anywhere => sources_of(inquiry.look_anywhere(self.reader, part)),
        };
        let is_visible = !visible.is_empty() && !has_equal(&hidden);
        let strongest =
            if is_visible { &visible } else { &hidden }.iter().map(|(evidence, _)| *evidence).max();
        hidden.retain(|(evidence, _)| Some(*evidence) == strongest);
        // Others that hold an id are its readers too, and lead back to the same place.
        if hidden.iter().any(|(_, source)| is_identity(&source.read)) {
            hidden.retain(|(_, source)| {
                is_identity(&source.read)
                    || is_echo(inquiry.index.instance(source.instance), &source.read)
            });
        }
        let (chosen, passed_over) =
            if is_visible { (visible, hidden) } else { (hidden, Vec::new()) };
        let passed_over = passed_over.into_iter().map(|(_, source)| source).collect();
        let strong = chosen.into_iter().filter(|(evidence, _)| Some(*evidence) == strongest);
        let sources = strong
            .map(|(_, source)| source)
            .ordered_by_key(|source| !is_identity(&source.read))
            .collect();
        Matches { sources, strongest, is_visible, is_cut_short, passed_over }
    }

    /// The changes that a known part faintly resembles, and whether there may be more.
    pub(super) fn resemblances(
        &self,
        inquiry: &Inquiry<'_, 'p>,
        part: &Difference<'p>,
    ) -> (Vec<Source<'p>>, bool) {
        let found = match &self.unseen {
            _ if part.is_unknown() || part.is_withheld() => Found::default(),
            Unseen::Nowhere => Found::default(),
            Unseen::Dependencies(resources) => {
                inquiry.old_values().resembling(part, |other| resources.contains(&other))
            }
            Unseen::Anywhere => inquiry
                .old_values()
                .resembling(part, |other| inquiry.could_read(self.reader, other)),
        };
        (
            found.matches.iter().map(|(_, change)| Source::found(change)).collect(),
            found.is_cut_short,
        )
    }
}

impl<'p> Inquiry<'_, 'p> {
    fn old_values(&self) -> &OldValues<'p> {
        self.old_values.get_or_init(|| OldValues::new(self.index))
    }

    fn look_anywhere(&self, id: InstanceId, part: &Difference<'p>) -> Found<'_, 'p> {
        self.old_values().anywhere(part, |other| self.could_read(id, other))
    }

    fn could_read(&self, id: InstanceId, resource: ResourceId) -> bool {
        self.could_depend_on(id, self.index.resources[resource].instances[0])
    }

    /// Whether an attribute's old value is another instance's id, which suggests that it is a copy.
    pub fn has_old_value_elsewhere(&self, id: InstanceId, path: &[Key]) -> bool {
        let instance = self.index.instance(id);
        let parts = differences(instance.before().at(path), instance.after().at(path), path);
        let mut found =
            parts.iter().take(MAX_COMPARED).flat_map(|part| self.look_anywhere(id, part).matches);
        found.any(|(_, change)| is_identity(&change.shift.path))
    }
}
