//! The rules that give certainty, and the groups of links that they prove.
//!
//! Only `proof/` can make a group. Others can reorder its links, mark the likely ones and add
//! more, none of which makes anything certain.

use itertools::Itertools;

use crate::cause::link::{Certainty, Fact, Link, OriginLink, Why};

/// docs/causes.md explains each, and tests/core/rules.rs tests each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    PlanSaysSo,
    SourcesSaySo,
    BaseSaysSo,
    RerunChanges,
    RerunDiffers,
    UnknownWithoutPast,
    UnknownCopy,
    UnknownAdded,
    ImpureFunction,
    UniqueId,
    /// As `UniqueId`, where all that the expression reads is known. The docs list the two as one rule.
    NamedUniqueId,
    ComputedAnew,
    NothingElseChanges,
    OneOfWhatChanges,
}

/// One reason, with the candidates for it.
#[derive(Debug)]
pub struct Group<'p> {
    links: Vec<Link<'p>>,
    /// What proves that at least one of the links holds.
    rule: Option<Rule>,
}

impl<'p> Group<'p> {
    pub(super) fn proven(rule: Rule, link: Link<'p>) -> Self {
        Self::one_of(rule, vec![link])
    }

    pub(super) fn one_of(rule: Rule, mut links: Vec<Link<'p>>) -> Self {
        if let [only] = &mut links[..] {
            only.is_likely = true;
        }
        Self { links, rule: Some(rule) }
    }

    /// Further causes, of which there may be none.
    pub(super) fn maybe(links: Vec<Link<'p>>) -> Self {
        Self { links, rule: None }
    }

    pub(super) fn into_links(self) -> Vec<Link<'p>> {
        self.links
    }

    /// The likely ones first.
    pub fn links(&self) -> &[Link<'p>] {
        &self.links
    }

    /// How sure it is that at least one of the links holds.
    pub fn holds(&self) -> Certainty {
        match self.rule {
            None => Certainty::Possible,
            Some(Rule::UniqueId | Rule::OneOfWhatChanges) => Certainty::Deduced,
            Some(_) => Certainty::Stated,
        }
    }

    /// Of each link. Candidates that all name one instance leave no doubt about that instance.
    pub fn certainty(&self) -> Certainty {
        let sources = self.links.iter().map(|link| link.why.source()).all_equal_value();
        let names_one = sources.is_ok_and(|source| source.is_some());
        if self.links.len() == 1 || names_one { self.holds() } else { Certainty::Possible }
    }

    /// Whether it leaves open which link holds, or which of the instances behind a link to many.
    pub fn is_in_doubt(&self) -> bool {
        let has_others = self.links.iter().any(|link| matches!(link.why, Why::Others));
        !self.certainty().is_certain() || has_others && self.holds() != Certainty::Stated
    }

    /// Marks the links at these positions as the best guess, along with any further ones.
    pub(in crate::cause) fn prefer(&mut self, positions: &[usize], further: Vec<Link<'p>>) {
        positions.iter().for_each(|&position| self.links[position].is_likely = true);
        self.links.splice(..0, further.into_iter().map(Link::likely));
        self.links.sort_by_key(|link| !link.is_likely);
    }

    /// The links at which a chain begins, each with the place for its origins.
    pub(in crate::cause) fn beginnings(
        &mut self,
    ) -> impl Iterator<Item = (&Why<'p>, &mut Vec<OriginLink<'p>>)> {
        self.links
            .iter_mut()
            .filter(|link| link.to.is_none())
            .map(|link| (&link.why, &mut link.origins))
    }
}

pub type Explained<'p> = Vec<(Fact, Vec<Group<'p>>)>;
