//! Gives each plan its sources and its base. One version of them made at most one plan of a stack,
//! and plan JSON shows too little of them to tell which, so they must not explain the others.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;

use super::saved::Unread;
use super::shelf::Shelf;
use super::sources::{Claim, Library};
use crate::plan::Plan;
use crate::prose::Draft;

/// What a plan was given.
#[derive(Clone)]
pub(super) struct Hold {
    pub shelf: Rc<Shelf>,
    /// The batches that were meant for it, the latest last.
    pub batches: Vec<usize>,
    /// Before plans of one name are numbered.
    pub name: String,
}

/// `holds` are those of `plans`. Each of `stacks` has the positions of its plans, the latest first.
pub(super) fn attach(
    plans: &mut [Plan],
    holds: &[&Hold],
    stacks: &[Vec<usize>],
    unread: &[(String, Unread)],
) -> Vec<Option<Claim>> {
    let saved = plans.iter().filter_map(|plan| plan.saved_as.clone()).collect_vec();
    let mut claims = vec![None; plans.len()];
    let by_shelf =
        plans.iter_mut().enumerate().into_group_map_by(|(at, _)| Rc::as_ptr(&holds[*at].shelf));
    for sharing in by_shelf.into_values() {
        let (positions, mut plans): (Vec<_>, Vec<_>) = sharing.into_iter().unzip();
        let shelf = &holds[positions[0]].shelf;
        let library = Library::new(&shelf.sources, &shelf.surroundings);
        let shared = library.share(&mut plans, &shelf.base);
        for (at, plan) in positions.into_iter().zip(plans) {
            let of_other_runs = unread.iter().filter(|(_, it)| it.is_run_of(plan) == Some(false));
            let saved = saved.iter().chain(of_other_runs.map(|(path, _)| path)).map(String::as_str);
            let saved = saved.collect_vec();
            claims[at] = shared.attach(plan, &holds[at].batches, &saved);
        }
    }
    for stack in stacks {
        share_sources(plans, stack, &claims, holds);
        share_bases(plans, stack, holds);
    }
    claims
}

/// A folder goes to the plan that it fits best, then to the one it came with, then to the latest.
fn share_sources(plans: &mut [Plan], stack: &[usize], claims: &[Option<Claim>], holds: &[&Hold]) {
    let claimed = stack.iter().filter_map(|&at| Some((at, claims[at].as_ref()?)));
    for rivals in claimed.into_group_map_by(|(_, claim)| claim.folder()).into_values() {
        let rank = |&&(at, claim): &&(usize, &Claim)| {
            (claim.misfit, Reverse(holds[at].batches.contains(&claim.batch)))
        };
        let Some(&(owner, _)) = rivals.iter().min_by_key(rank) else { continue };
        let notice = Draft::new("The sources are taken for those of ").code(&plans[owner].name).words(
            ", and may have changed between the two plans. Causes here are deduced from the plan \
             alone: give its own saved plan or sources for more.",
        );
        for &(at, _) in rivals.iter().filter(|(at, _)| *at != owner) {
            let plan = &mut plans[at];
            (plan.unfit_sources, plan.revision) = (plan.sources.take(), None);
            plan.source_notices = vec![notice.clone()];
        }
    }
}

/// A diff or a base goes to the plan that it came with, or else to the latest.
fn share_bases(plans: &mut [Plan], stack: &[usize], holds: &[&Hold]) {
    let based = stack.iter().filter_map(|&at| Some((holds[at].shelf.reference.as_ref()?.1, at)));
    for (batch, rivals) in based.into_group_map() {
        let owner = rivals
            .iter()
            .min_by_key(|&&at| (plans[at].revision.is_none(), !holds[at].batches.contains(&batch)));
        let owner = owner.copied();
        rivals.into_iter().filter(|&at| Some(at) != owner).for_each(|at| plans[at].revision = None);
    }
}
