//! Turns what the trials show of one facet into its causes.

use itertools::Itertools;

use super::blamer::Blamer;
use super::course::{Aspect, Facet, Hit, Way, Weight};
use super::trials::{BASE, EDITS, OUTSIDE, REAL, all_but, only};
use crate::cause::arguments::is_echo;
use crate::cause::difference::{Reach, edit_at, unseen_edit_at};
use crate::cause::link::{Certainty, OriginLink};
use crate::cause::origin::Origin;
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::eval::{Cutoff, Read};
use crate::plan::revision::{Edit, EditId, EditRole};
use crate::plan::{InstanceId, Path};

/// Origins outside the pull request that are kept for one facet.
const MAX_SEEDS: usize = 16;
/// Edits of a large group that are named where none of them can be singled out.
const MAX_UNSURE: usize = 8;

/// How the base itself stands to the state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It gives what the state has.
    Applied,
    /// That cannot be checked, and is taken on trust unless no edit accounts for the change.
    Unchecked,
    /// Something outside the pull request may well have changed it.
    Doubtful,
    Differs,
}

pub struct Observed<'p> {
    pub aspect: Aspect,
    pub through: Path,
    /// By trial: whether it differs from the base.
    pub reach: Vec<Reach>,
    /// By trial: what it reads.
    pub traces: Vec<Trace<'p>>,
    pub standing: Standing,
    /// The edits that may be why the base differs, since no run shows what they do.
    pub unseen: Vec<EditId>,
    /// Something outside the pull request may be why just as well.
    pub has_rival: bool,
    /// The groups without which it gets another value.
    pub shaped_by: Vec<usize>,
    /// The groups without which its instance is gone, so that no run shows what they do to it.
    pub upheld_by: Vec<usize>,
    /// The plan belies what the runs assumed, so it may read edits that they do not pass.
    pub is_misrun: bool,
}

impl<'p> Observed<'p> {
    pub fn new(aspect: Aspect, through: Path, reach: Vec<Reach>, traces: Vec<Trace<'p>>) -> Self {
        let (unseen, shaped_by, upheld_by) = Default::default();
        Self {
            aspect,
            through,
            reach,
            traces,
            standing: Standing::Applied,
            unseen,
            has_rival: false,
            shaped_by,
            upheld_by,
            is_misrun: false,
        }
    }

    /// Whether the base differs from the state for a reason outside the pull request.
    fn share_of_outside(&mut self) -> Reach {
        if [OUTSIDE, EDITS, REAL].iter().all(|&trial| self.reach[trial] == Reach::No) {
            self.standing = Standing::Differs;
        }
        match self.standing {
            Standing::Applied => Reach::No,
            Standing::Differs if self.unseen.is_empty() => Reach::Yes,
            Standing::Doubtful if self.unseen.is_empty() => Reach::Maybe,
            _ if self.has_rival => Reach::Maybe,
            _ => Reach::No,
        }
    }
}

impl<'p> Blamer<'_, 'p> {
    /// `seed` says what is to blame where the base differs from the state.
    pub(super) fn weigh(
        &mut self,
        mut observed: Observed<'p>,
        weight: Weight,
        seed: impl FnOnce(&mut Self, &Trace<'p>) -> Origin<'p>,
    ) -> Facet<'p> {
        let mut own = observed.share_of_outside();
        let origin = (own != Reach::No).then(|| seed(self, &observed.traces[BASE]));
        for edit in origin.as_ref().map(|it| self.redirections(it)).unwrap_or_default() {
            observed.unseen.push(edit);
            own = Reach::Maybe;
        }
        self.account_for_base(&mut observed, own);
        self.eliminate(&mut observed.reach, &mut own);
        let groups = 0..self.variants.groups.len();
        let mut hits = groups.filter_map(|group| self.hit(&observed, group)).collect_vec();
        let mut seeds = self.inherited_seeds(&observed);
        if let Some(origin) = origin {
            let certainty = if own == Reach::Yes { Certainty::Deduced } else { Certainty::Likely };
            seeds.insert(0, self.origins.link(origin, certainty));
        }
        if hits.iter().any(|hit| hit.certainty >= Certainty::Likely) {
            let guesses = seeds.iter_mut().filter(|seed| seed.certainty == Certainty::Likely);
            guesses.for_each(|seed| seed.certainty = Certainty::Possible);
        }
        let lacks_partner = observed.aspect == Aspect::Event
            || hits.is_empty() && observed.reach[EDITS] != Reach::No;
        if lacks_partner && hits.iter().all(|hit| hit.needs_others) {
            hits.extend(self.partners(&observed, &hits));
        }
        let seeds = Cutoff::OriginsOutside.first(MAX_SEEDS, seeds);
        let Observed { aspect, reach, .. } = observed;
        Facet { aspect, weight, reach, other_values: Vec::new(), hits, seeds }
    }

    /// Gives a difference between the base and the state to the trials that have its cause.
    fn account_for_base(&self, observed: &mut Observed, own: Reach) {
        let Observed { reach, standing, unseen, .. } = observed;
        if *standing == Standing::Applied {
            return;
        }
        let is_sure = *standing == Standing::Differs && unseen.len() == 1 && own == Reach::No;
        for (reach, trial) in reach.iter_mut().zip(&self.trials) {
            if unseen.iter().any(|&edit| self.variants.is_made(edit, trial.selection)) {
                *reach = Reach::Maybe.max(is_sure.into()).max(*reach);
            }
            if trial.has_outside {
                *reach = own.max(*reach);
            }
        }
    }

    /// The plan has this change, so whatever it cannot do without is a cause.
    fn eliminate(&self, reach: &mut [Reach], own: &mut Reach) {
        let settle = |reach: &mut Reach| *reach = (*reach != Reach::No).into();
        for group in 0..self.variants.groups.len() {
            if reach[all_but(group)] == Reach::No {
                settle(&mut reach[only(group)]);
            }
            if reach[only(group)] == Reach::Yes {
                settle(&mut reach[EDITS]);
            }
        }
        if reach[EDITS] == Reach::No {
            if reach[OUTSIDE] == Reach::Maybe && *own == Reach::Maybe {
                *own = Reach::Yes;
            }
            settle(&mut reach[OUTSIDE]);
        }
        reach[REAL] = Reach::Yes;
    }

    fn hit(&mut self, observed: &Observed<'p>, group: usize) -> Option<Hit<'p>> {
        let reach = &observed.reach;
        // Where the edits together leave it alone, they undo each other.
        let alone = reach[only(group)].min((reach[EDITS] != Reach::No).into());
        let is_needed = reach[all_but(group)] == Reach::No || observed.shaped_by.contains(&group);
        let certainty = match alone {
            Reach::Yes => Certainty::Deduced,
            _ if is_needed => Certainty::Deduced,
            Reach::Maybe => Certainty::Likely,
            Reach::No if observed.upheld_by.contains(&group) => Certainty::Likely,
            Reach::No if observed.is_misrun => Certainty::Possible,
            Reach::No => return None,
        };
        let trial = if alone == Reach::No { REAL } else { only(group) };
        let (new, old) = (
            self.differ.reads(&observed.traces[trial], false),
            self.differ.reads(&observed.traces[BASE], false),
        );
        let is_own =
            |edit: &EditId| self.variants.is_made(*edit, self.trials[only(group)].selection);
        let marks = new
            .iter()
            .chain(&old)
            .filter_map(|read| Some((edit_at(read).or(unseen_edit_at(read))?, read)));
        let marks = marks.filter(|(edit, _)| is_own(edit)).collect_vec();
        let inherited = self.sources(&new).filter_map(|(id, facet)| {
            Some((id, facet.hits.iter().find(|hit| hit.group == group)?))
        });
        let inherited = inherited.collect_vec();

        let outer = |edit: EditId| self.edit(edit).within.unwrap_or(edit);
        let members = &self.variants.groups[group];
        let direct = marks
            .iter()
            .map(|(edit, _)| *edit)
            .chain(observed.unseen.iter().copied().filter(is_own));
        let markers = |reads: &[Read]| {
            reads.iter().filter_map(|it| edit_at(it).or(unseen_edit_at(it))).collect_vec()
        };
        // What the base reads as well is not brought in by this edit.
        let read_before = markers(&old);
        let declared = markers(&new).into_iter().filter(|edit| {
            alone != Reach::No && is_declaration(self.edit(*edit)) && !read_before.contains(edit)
        });
        let passed_on = inherited.iter().flat_map(|(_, hit)| hit.edits.iter().copied());
        let mut edits = direct.chain(passed_on).chain(declared).map(outer).unique().collect_vec();
        let singled_out = edits.iter().filter(|edit| members.contains(edit)).count();
        if singled_out == 0 {
            // An edit that no change lists would pass for harmless.
            let count = if self.named_in_full.contains(&group) { MAX_UNSURE } else { usize::MAX };
            edits.splice(..0, members.iter().copied().take(count));
        }
        if members.len() > 1 && singled_out != 1 {
            Cutoff::GroupsOfEdits.note(self.variants.groups.len());
        }
        let certainty = match singled_out {
            _ if members.len() == 1 => certainty,
            0 => Certainty::Possible,
            1 => certainty,
            _ => Certainty::Likely,
        };
        let is_direct = !marks.is_empty() || inherited.is_empty();
        let way = Way {
            after: inherited.first().map(|(id, _)| *id),
            through: observed.through.clone(),
            route: marks.first().map(|(_, read)| read.route.clone()).unwrap_or_default(),
        };
        let inner =
            marks.iter().map(|(edit, _)| *edit).filter(|&edit| outer(edit) != edit).collect_vec();
        self.telling.extend(inner);
        self.named_in_full.extend((singled_out == 0).then_some(group));
        Some(Hit {
            group,
            edits,
            certainty,
            needs_others: alone == Reach::No && (is_needed || !observed.is_misrun),
            is_beside: false,
            is_direct,
            way,
        })
    }

    /// The edits behind what it reads, where no single one is needed: as for a trigger that has only
    /// just been added, and that any of several would set off.
    fn partners(&mut self, observed: &Observed<'p>, found: &[Hit<'p>]) -> Vec<Hit<'p>> {
        let reads = self.differ.reads(&observed.traces[REAL], false);
        let hits = self
            .sources(&reads)
            .flat_map(|(id, facet)| facet.hits.iter().map(move |hit| (id, hit)));
        let others = hits.filter(|(_, hit)| found.iter().all(|other| other.group != hit.group));
        let partner = |(id, hit): (InstanceId, &Hit<'p>)| Hit {
            certainty: hit.certainty.min(Certainty::Likely),
            needs_others: true,
            is_direct: false,
            way: Way { after: Some(id), through: observed.through.clone(), ..Way::default() },
            ..hit.clone()
        };
        others.map(partner).unique_by(|hit| hit.group).collect()
    }

    fn inherited_seeds(&mut self, observed: &Observed<'p>) -> Vec<OriginLink<'p>> {
        let reach = &observed.reach;
        let (trial, limit) = match (reach[OUTSIDE], reach[EDITS]) {
            (Reach::Yes, _) => (OUTSIDE, Certainty::Deduced),
            (Reach::Maybe, _) => (OUTSIDE, Certainty::Likely),
            // Only an edit and something else together bring it about.
            (Reach::No, Reach::No) => (REAL, Certainty::Deduced),
            (Reach::No, _) => return Vec::new(),
        };
        let reads = self.differ.reads(&observed.traces[trial], false);
        let seeds = self.sources(&reads).flat_map(|(_, facet)| &facet.seeds);
        let seeds =
            seeds.map(|seed| OriginLink { certainty: seed.certainty.min(limit), ..seed.clone() });
        seeds
            .sorted_by_key(|seed| std::cmp::Reverse(seed.certainty))
            .unique_by(|seed| seed.id)
            .collect()
    }

    /// The facets of other instances that a value reads.
    fn sources<'s>(
        &'s self,
        reads: &'s [Read<'p>],
    ) -> impl Iterator<Item = (InstanceId, &'s Facet<'p>)> {
        let changed = reads.iter().filter(|read| read.trace.holds(Holds::CHANGE));
        let places = changed.flat_map(|read| match read.leaf() {
            Leaf::Attribute(id, path, _) => vec![(*id, &path[..])],
            Leaf::Instances(resource, _) => {
                let acting =
                    Cutoff::OriginsOutside.first(MAX_SEEDS, self.progress.acting(*resource));
                acting.into_iter().map(|&id| (id, &[][..])).collect()
            }
            _ => Vec::new(),
        });
        places.flat_map(|(id, path)| {
            let is_echo = is_echo(self.index.instance(id), path);
            let facets =
                self.progress.course(id).into_iter().flat_map(move |it| it.behind(path, is_echo));
            facets.map(move |facet| (id, facet))
        })
    }

    fn edit(&self, edit: EditId) -> &'p Edit {
        &self.edits()[edit]
    }
}

/// Whether it adds a name or a file, which every variant has.
fn is_declaration(edit: &Edit) -> bool {
    matches!(edit.role, EditRole::Declares | EditRole::File) && edit.old.is_none()
}
