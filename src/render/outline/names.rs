//! Names for one instance or many, as short as they can be.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::fold;
use super::model::{Limits, Row, more};
use crate::prose::Prose;
use crate::review::{InstanceId, PlanReview, ResourceId, in_module};
use crate::secret::{Sentence, Shown, Span, shown};

/// Of keys, modules or real names in one name.
pub const MAX_NAMED: usize = 3;

/// Puts short names in place of addresses, with the real name where each first appears.
pub struct Namer<'a> {
    plan: &'a PlanReview,
    introduced: FxHashSet<InstanceId>,
}

impl<'a> Namer<'a> {
    pub fn new(plan: &'a PlanReview) -> Self {
        Self { plan, introduced: FxHashSet::default() }
    }

    pub fn name(&mut self, sentence: &Sentence) -> Sentence {
        sentence.0.iter().fold(Sentence::default(), |all, span| match *span {
            Span::Instance(id) => all.then(self.instance(id as usize, sentence)),
            _ => all.then(Prose(vec![span.clone()])),
        })
    }

    fn instance(&mut self, id: InstanceId, within: &Sentence) -> Sentence {
        let name = Sentence::default().code(self.plan.short_name(id));
        let is_said = |real_name: &Shown| {
            within
                .0
                .iter()
                .any(|it| matches!(it, Span::Code(value) if *real_name == value.trim_matches('"')))
        };
        let real_name = self.plan.telling_real_name(id).filter(|_| self.introduced.insert(id));
        match real_name.filter(|it| !is_said(it)) {
            Some(real_name) => name.words(" (").code(real_name).words(")"),
            None => name,
        }
    }
}

/// Any instances, with those of one block under one name. Past a few names, the rest are counted.
pub fn group(plan: &PlanReview, members: &[InstanceId], limits: Limits) -> Sentence {
    listed(plan, members, limits.details.min(MAX_NAMED), |_| Sentence::default())
}

/// The same, with real names also for those that share a name.
pub fn group_with_real_names(
    plan: &PlanReview,
    members: &[InstanceId],
    limits: Limits,
) -> Sentence {
    listed(plan, members, limits.details, |alike| {
        let names = alike.iter().filter_map(|&id| plan.telling_real_name(id)).collect_vec();
        let is_whole = names.len() == alike.len() && names.iter().all_unique();
        let names = names.into_iter().map(|name| Sentence::default().code(name));
        if is_whole {
            Sentence::new(" (").list_some(names, MAX_NAMED + 1).words(")")
        } else {
            Sentence::default()
        }
    })
}

fn listed(
    plan: &PlanReview,
    members: &[InstanceId],
    limit: usize,
    remark: impl Fn(&[InstanceId]) -> Sentence,
) -> Sentence {
    let blocks = fold::group_by(members, |id| {
        let resource = &plan.resources[plan.instances[id].resource];
        (
            &resource.resource_type,
            &resource.name,
            resource.is_data,
            plan.instances[id].deposed.as_ref(),
        )
    });
    let (shown, rest) =
        blocks.split_at(if blocks.len() > limit { limit - 1 } else { blocks.len() });
    let names = shown.iter().map(|alike| {
        let name = match alike[..] {
            [only] => Sentence::default().instance(only),
            _ => of_one_block(plan, alike).then(remark(alike)),
        };
        match &plan.instances[alike[0]].deposed {
            Some(key) => name.words(" (deposed object ").code(key).words(")"),
            None => name,
        }
    });
    let rest = (!rest.is_empty()).then(|| more(rest.iter().map(Vec::len).sum()));
    Sentence::default().list(names.chain(rest), "and")
}

/// `app[*]` for every instance of one call, else `app[0], app[2]` or `a and 4 more`.
fn modules(plan: &PlanReview, resources: &[ResourceId]) -> Shown {
    let mut calls = resources.iter().map(|&id| match plan.telling_modules(id)[..] {
        [only] => Some((plan.modules[only].parent, &plan.modules[only].name)),
        _ => None,
    });
    if let Ok(Some(call)) = calls.all_equal_value()
        && resources.len() > 1
        && plan.modules.iter().filter(|it| (it.parent, &it.name) == call).count() == resources.len()
    {
        return shown!("{}[*]", call.1);
    }
    let name = |&id: &ResourceId| match plan.short_module(id) {
        root if root.is_empty() && resources.len() > 1 => "the root".into(),
        module => module,
    };
    match resources.len() {
        ..=MAX_NAMED => Shown::join(resources.iter().map(name), ", "),
        count => shown!("{} and {} more", name(&resources[0]), count - 1),
    }
}

/// `app[*]: aws_instance ×2`, or `aws_instance.host["api"], ["batch"]` for a few among others.
fn of_one_block(plan: &PlanReview, members: &[InstanceId]) -> Sentence {
    let resources = members.iter().map(|&id| plan.instances[id].resource).unique().collect_vec();
    let name = in_module(modules(plan, &resources), plan.short_block(resources[0]));
    let is_some_of_one =
        matches!(resources[..], [only] if plan.resources[only].instances.len() > members.len());
    if is_some_of_one && members.len() <= MAX_NAMED {
        let keys = Shown::join(members.iter().map(|&id| &plan.instances[id].key), ", ");
        return Sentence::default().code(shown!("{}{}", name, keys));
    }
    Sentence::default().code(name).words(shown!(" ×{}", members.len()))
}

/// What tells some members of a group from the others: `["ssh"]`, or `app[1]`.
pub fn within(plan: &PlanReview, some: &[InstanceId], group: &[InstanceId]) -> Sentence {
    let is_one_resource = group.iter().map(|&id| plan.instances[id].resource).all_equal();
    let name = |&id: &InstanceId| {
        let instance = &plan.instances[id];
        let module =
            if is_one_resource { Shown::default() } else { plan.short_module(instance.resource) };
        match shown!("{}{}", module, plan.short_key(id)) {
            name if name.is_empty() => Sentence::default().instance(id),
            name => Sentence::default().code(name),
        }
    };
    Sentence::default().list_some(some.iter().map(name), MAX_NAMED)
}

/// "`a.b[0]`, and likewise `a.b[1]`", for instances whose values change alike.
pub fn addresses(plan: &PlanReview, members: &[InstanceId], limits: Limits) -> Sentence {
    let first = group(plan, &members[..1], limits);
    if members.len() == 1 {
        first
    } else {
        first.words(", and likewise ").then(within(plan, &members[1..], members))
    }
}

/// Goes before sentences that have the values of one member.
pub fn only_the_first<'a>(members: &[InstanceId], depth: usize) -> Option<Row<'a>> {
    let text = Sentence::new("For example, in ").instance(members[0]).words(":");
    (members.len() > 1).then(|| Row::aside(depth, text))
}
