//! Which edits cause each change. The plan is rehearsed with each edit alone, without each, and
//! with none, one instance after another.

mod blamer;
mod course;
mod events;
mod outside;
mod settings;
mod trials;
mod unset;
mod values;
mod weigh;

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::ChainEnd;
use super::arguments::overlap;
use super::difference::{Differ, Reach};
use super::link::{Certainty, OriginLink, Why};
use super::origin::{Origin, Origins};
use super::proof::Explained;
use super::runs::Runs;
use crate::eval::Cutoff;
use crate::graph::Dependencies;
use crate::plan::revision::EditId;
use crate::plan::{Action, Index, InstanceId, Mode};
use blamer::Blamer;
use course::{Aspect, Course, Facet, Way, Weight};
use trials::{OUTSIDE, Progress};

/// What an edit does to one instance.
#[derive(Clone)]
pub struct Blamed<'p> {
    pub edit: EditId,
    pub certainty: Certainty,
    pub needs_others: bool,
    /// The instance has its action for another reason.
    pub is_beside: bool,
    pub way: Way<'p>,
}

pub struct Blame<'p> {
    /// By instance.
    courses: Vec<Option<Course<'p>>>,
    /// The differences within a module's version that a change reads.
    pub telling: Vec<EditId>,
}

impl<'p> Blame<'p> {
    /// `None` without a base.
    pub fn new(
        runs: &Runs<'p>,
        dependencies: &Dependencies,
        origins: &mut Origins<'p>,
    ) -> Option<Self> {
        let (index, revised) = (runs.index, runs.revised.as_ref()?);
        let progress = Rc::new(Progress::new(index));
        let trials = progress.trials(revised);
        let resources = dependencies.order(index, trials::any_base(index, revised));
        let all = resources.into_iter().flat_map(|resource| &index.resources[resource].instances);
        let order = all.copied().filter(|&id| needs_rehearsal(index, id)).collect_vec();
        let mut blamer = Blamer {
            has_acted: vec![false; trials.len()],
            variants: revised.variants,
            progress: progress.clone(),
            differ: Differ::default(),
            telling: Vec::new(),
            named_in_full: FxHashSet::default(),
            settings: settings::among(index.plan.revision.as_ref().map_or(&[], |it| &it.edits)),
            index,
            runs,
            trials,
            origins,
        };
        for id in order {
            let course = Cutoff::if_in_doubt(|| blamer.rehearse(id), is_in_doubt);
            progress.record(id, course);
        }
        let telling = blamer.telling.iter().copied().unique().collect();
        drop(blamer);
        let courses = Rc::into_inner(progress).expect("the trials are over").into_courses();
        Some(Self { courses, telling })
    }

    /// Each edit once, at its surest.
    pub fn edits_of(&self, id: InstanceId) -> Vec<Blamed<'p>> {
        let all = self.facets(id).flat_map(|facet| {
            facet.hits.iter().flat_map(move |hit| {
                hit.edits.iter().map(move |&edit| Blamed {
                    edit,
                    certainty: hit.certainty.min(facet.weight.limit()),
                    needs_others: hit.needs_others,
                    is_beside: hit.is_beside || facet.weight <= Weight::Beside,
                    way: hit.way.clone(),
                })
            })
        });
        let rank = |it: &Blamed| {
            (it.is_beside, Reverse(it.certainty), it.needs_others, it.way.after.is_some())
        };
        all.sorted_by_key(rank).unique_by(|it| it.edit).collect()
    }

    /// Surest first.
    pub fn origins_of(&self, id: InstanceId) -> Vec<ChainEnd> {
        let edits = self.edits_of(id).into_iter().filter(|it| !it.is_beside);
        let facets = self.facets(id).filter(|facet| facet.weight >= Weight::MayCount);
        let seeds = facets.flat_map(|facet| {
            facet.seeds.iter().map(|it| (it.id, it.certainty.min(facet.weight.limit())))
        });
        let all = edits.map(|it| (it.edit, it.certainty)).chain(seeds);
        let all = all.sorted_by_key(|it| Reverse(it.1)).unique_by(|it| it.0).collect_vec();
        // Where nothing is more than possible, all of it is the best guess.
        let best = all.first().map_or(Certainty::Likely, |it| it.1.min(Certainty::Likely));
        all.into_iter()
            .map(|(id, it)| ChainEnd { id, certain: it.is_certain(), likely: it >= best })
            .collect()
    }

    /// Gives each link that begins a chain the edits that reach it directly.
    pub fn attach(&self, facts: &mut Explained<'p>, origins: &mut Origins<'p>) {
        for (fact, groups) in facts {
            let Some(id) = fact.instance() else { continue };
            for (why, links) in groups.iter_mut().flat_map(|group| group.beginnings()) {
                let facets = self.facets(id).filter(|facet| match (&facet.aspect, why.path()) {
                    (Aspect::Value(own), Some(path)) => overlap(own, path),
                    (aspect, _) => matches!((aspect, why), (Aspect::Presence, Why::Acts)),
                });
                let hits = facets
                    .flat_map(|facet| &facet.hits)
                    .filter(|hit| hit.is_direct && !hit.is_beside);
                let each = hits.flat_map(|hit| hit.edits.iter().map(move |&edit| (edit, hit)));
                let surest =
                    each.sorted_by_key(|(_, hit)| Reverse(hit.certainty)).unique_by(|it| it.0);
                links.extend(surest.map(|(edit, hit)| OriginLink {
                    route: hit.way.route.clone(),
                    ..origins.link(Origin::Edit(edit), hit.certainty)
                }));
            }
        }
    }

    fn facets(&self, id: InstanceId) -> impl Iterator<Item = &Facet<'p>> {
        self.courses[id].iter().flat_map(|course| &course.facets)
    }
}

/// Whether an edit is not certain, or something outside the pull request may have a part.
fn is_in_doubt(course: &Course) -> bool {
    course.facets.iter().any(|facet| {
        facet.reach[OUTSIDE] != Reach::No
            || facet.hits.iter().any(|hit| !hit.certainty.is_certain())
    })
}

/// A data source that is read while planning may be asked something else in another variant.
fn needs_rehearsal(index: &Index, id: InstanceId) -> bool {
    let instance = index.instance(id);
    !matches!(instance.action(), Action::NoOp | Action::Open)
        || instance.address.mode == Mode::Data
        || instance.moved_from.is_some()
        || instance.importing.is_some()
}

impl<'p> Blamer<'_, 'p> {
    fn rehearse(&mut self, id: InstanceId) -> Course<'p> {
        let instance = self.index.instance(id);
        let places = self.trials.iter().map(|trial| self.progress.place(id, trial)).collect_vec();
        if instance.address.mode == Mode::Data && *instance.action() == Action::NoOp {
            return Course { is_unread: self.is_asked_anew(id), ..Course::default() };
        }
        let mut facets = self.events(id, &places);
        if matches!(instance.action(), Action::Update | Action::Replace(_)) {
            let has_reason = facets.iter().any(|facet| facet.weight == Weight::Counts);
            facets.extend(self.values(id, &places, has_reason));
        }
        let course = Course::of(facets, self.trials.len());
        for (has_acted, reach) in self.has_acted.iter_mut().zip(&course.changes) {
            *has_acted |= *reach != Reach::No;
        }
        course
    }
}
