//! Tells which plans are of one stack, and which of them came first.

mod kinship;
mod sequence;

use std::iter::successors;

pub use kinship::Apart;
use kinship::{Kinship, Objects};
pub use sequence::Basis;

use crate::plan::Plan;

/// How many plans back a plan of the same stack is looked for.
const MAX_DISTANCE: usize = 100;

/// Two plans to compare, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlanPair {
    pub earlier: usize,
    pub later: usize,
    pub basis: Basis,
    /// Nothing in the two shows that they are of one stack.
    pub is_assumed: bool,
}

impl PlanPair {
    /// Whether the later plan takes the place of the earlier, rather than standing beside it.
    pub fn supersedes(&self) -> bool {
        !self.is_assumed || self.basis != Basis::Given
    }
}

#[derive(Default)]
pub struct Stacks {
    /// Each plan with the one before it in its stack.
    pub pairs: Vec<PlanPair>,
    /// Plans that a reader may expect to be compared, and why they are not.
    pub apart: Vec<([usize; 2], Apart)>,
}

impl Stacks {
    /// `chosen` is an earlier and a later plan that the user wants compared, in place of any others.
    pub fn of(plans: &[Plan], chosen: Option<[usize; 2]>) -> Self {
        if let Some([earlier, later]) = chosen {
            let kinship = Objects::of(&plans[later]).kinship(&plans[earlier]);
            let is_assumed = kinship != Kinship::Same;
            let pairs = vec![PlanPair { earlier, later, basis: Basis::Chosen, is_assumed }];
            return Self { pairs, apart: Vec::new() };
        }
        let mut stacks = Self::default();
        let mut members = vec![Vec::new(); plans.len()];
        let (mut first_of, mut is_assumed) = (Vec::<usize>::new(), vec![false; plans.len()]);
        for position in 0..plans.len() {
            let kin = stacks.kin_before(plans, position);
            let first = kin.map_or(position, |(other, _)| first_of[other]);
            is_assumed[first] |= kin.is_some_and(|(_, is_assumed)| is_assumed);
            first_of.push(first);
            members[first].push(position);
        }
        for (members, is_assumed) in members.into_iter().zip(is_assumed) {
            let pair = |(earlier, later, basis)| PlanPair { earlier, later, basis, is_assumed };
            stacks.pairs.extend(sequence::steps(plans, members).into_iter().map(pair));
        }
        stacks
    }

    /// Each stack's plans, the latest first. A pair that the user has chosen is in that order.
    pub fn members(plans: &[Plan], chosen: Option<[usize; 2]>) -> Vec<Vec<usize>> {
        let stacks = Self::of(plans, None);
        let lasts = (0..plans.len()).filter(|&at| stacks.later(at).is_none());
        let each = lasts.map(|last| {
            let mut members: Vec<_> = successors(Some(last), |&at| stacks.earlier(at)).collect();
            let places = chosen.map(|pair| pair.map(|at| members.iter().position(|&it| it == at)));
            if let Some([Some(earlier), Some(later)]) = places
                && earlier < later
            {
                members.swap(earlier, later);
            }
            members
        });
        each.collect()
    }

    /// The plan that this one takes the place of.
    pub fn earlier(&self, position: usize) -> Option<usize> {
        self.superseding().find(|pair| pair.later == position).map(|pair| pair.earlier)
    }

    /// The plan that takes the place of this one.
    pub fn later(&self, position: usize) -> Option<usize> {
        self.superseding().find(|pair| pair.earlier == position).map(|pair| pair.later)
    }

    fn superseding(&self) -> impl Iterator<Item = &PlanPair> {
        self.pairs.iter().filter(|pair| pair.supersedes())
    }

    /// The nearest plan of the same stack that was given before, and whether that is only assumed.
    fn kin_before(&mut self, plans: &[Plan], position: usize) -> Option<(usize, bool)> {
        let others = (0..position).rev().take(MAX_DISTANCE);
        others.clone().next()?;
        let (plan, objects) = (&plans[position], Objects::of(&plans[position]));
        let (mut assumed, mut apart) = (None, None);
        for other in others {
            match objects.kinship(&plans[other]) {
                Kinship::Same => return Some((other, false)),
                Kinship::Unclear if sequence::is_suggested(&plans[other], plan, plans.len()) => {
                    assumed.get_or_insert((other, true));
                }
                Kinship::Unclear if plans.len() == 2 => apart = Some((other, Apart::NoEvidence)),
                Kinship::Apart(why) if why == Apart::OtherObjects || plans.len() == 2 => {
                    apart.get_or_insert((other, why));
                }
                _ => {}
            }
        }
        let apart = apart.filter(|_| assumed.is_none());
        self.apart.extend(apart.map(|(other, why)| ([other, position], why)));
        assumed
    }
}
