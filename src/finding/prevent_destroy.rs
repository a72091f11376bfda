//! A plan that fails because it would destroy something that has `prevent_destroy`.

use itertools::Itertools;

use super::fix::Home;
use super::situation::Situation;
use super::wording::{agree, code, first_few, instance, instances, some_of, subject};
use super::{Finding, Severity};
use crate::cause::{Certainty, Link, Origin, Slot, Why};
use crate::plan::InstanceId;
use crate::secret::{Sentence, shown};

/// A longer chain is no longer a sentence.
const MAX_STEPS: usize = 12;
/// For how many guarded resources the graph is searched for what depends on them.
const MAX_SEARCHED: usize = 8;

pub fn check(situation: &Situation) -> Vec<Finding> {
    let errors = situation
        .plan
        .diagnostics
        .iter()
        .filter(|error| error.summary.contains("cannot be destroyed"));
    let named = errors.filter_map(|error| error.address.as_deref()).unique().collect_vec();
    // A plan that succeeded was made from other sources than these.
    let may_have_failed = situation.plan.errored || situation.plan.excerpt;
    let guarded = situation.changed().filter(|&(id, one)| {
        may_have_failed
            && one.action().destroys()
            && one.deposed.is_none()
            && situation.has_prevent_destroy(id)
    });
    let ids = named
        .iter()
        .filter_map(|address| situation.index.instance_at(address))
        .chain(guarded.map(|(id, _)| id))
        .unique()
        .collect_vec();
    let who = match (&ids[..], &named[..]) {
        ([], []) => return Vec::new(),
        ([], _) => some_of(&named, |address| code(situation.text(address))),
        _ => subject(situation, &ids),
    };
    let title = Sentence::new("The plan fails because it would destroy ")
        .then(who)
        .then(Sentence::marked(" despite `prevent_destroy`"));
    let partial =
        "Planning stopped there, so changes further downstream may be missing from this plan.";
    let roots = ids
        .iter()
        .flat_map(|&id| situation.causes.roots(id))
        .filter(|root| root.certain)
        .map(|root| root.id)
        .collect_vec();
    let avoid = Sentence::new(agree(&ids, "If it must stay", "If they must stay"))
        .words(", undo the change that begins the chain.");
    let allow = match ids.first().map(|&id| situation.home_of(id)) {
        Some(Home::Downloaded(module)) => {
            Sentence::new("The guard cannot be lifted from your files, because ")
                .then(situation.module_name(module))
                .words(" is downloaded.")
        }
        _ => Sentence::marked(
            "If the loss is meant, remove `prevent_destroy` from the `lifecycle` block and plan again.",
        ),
    };
    let lines = first_few(&ids, |&id| chain(situation, id));
    let unreached = unreached(situation, &ids);
    let finding = Finding::new(Severity::Danger, title, ids)
        .because(lines)
        .because([Sentence::new(partial)])
        .because(unreached)
        .related(roots);
    vec![finding.fix(avoid, None).fix(allow, None)]
}

/// What the state has downstream of the guarded instances, and the plan does not mention.
fn unreached(situation: &Situation, guarded: &[InstanceId]) -> Option<Sentence> {
    let mut resources =
        guarded.iter().map(|&id| situation.index.resource_id(id)).unique().collect_vec();
    if resources.len() > MAX_SEARCHED && situation.current().any(|(_, one)| one.unplanned) {
        situation.note_limit(shown!(
            "What planning never got to is listed for only {} of the guarded resources.",
            MAX_SEARCHED
        ));
    }
    resources.truncate(MAX_SEARCHED);
    let is_downstream = |id| {
        let own = situation.index.resource_id(id);
        resources.iter().any(|&other| situation.graph.dependencies.reaches(own, other))
    };
    let ids = situation
        .current()
        .filter(|&(id, one)| one.unplanned && is_downstream(id))
        .map(|(id, _)| id)
        .collect_vec();
    (!ids.is_empty()).then(|| Sentence::new("It never got to ").then(instances(&ids)).words("."))
}

/// "a would be replaced because of b, which changes because of c. There, `x` changes…".
fn chain(situation: &Situation, id: InstanceId) -> Sentence {
    let Some(mut fact) = situation.causes.fact_of(id) else {
        return instance(id).words(" would be deleted.");
    };
    let (mut line, mut visited) = (instance(id).words(" would be replaced"), vec![id]);
    loop {
        if visited.len() == MAX_STEPS {
            return line.words(", and so on.");
        }
        let (at, links) = (visited[visited.len() - 1], situation.causes.links_of(&[fact]));
        // Candidates can form cycles. Of equally likely ones, an edit says the most.
        let onward = links
            .iter()
            .filter(|(link, _)| link.why.source().is_none_or(|source| !visited.contains(&source)));
        let best = onward
            .rev()
            .max_by_key(|(link, certainty)| (*certainty, beginning(situation, at, link).is_some()));
        let Some(&(link, certainty)) = best else { break };
        let (why, next) = match (link.why.source(), link.to) {
            (Some(source), Some(next)) => {
                (Some(Sentence::new(" of ").instance(source)), Some((source, next)))
            }
            _ => (beginning(situation, at, link), None),
        };
        let Some(why) = why else { break };
        line = line
            .words(if visited.len() == 1 { "" } else { ", which changes" })
            .words(match certainty {
                Certainty::Possible => " possibly because",
                Certainty::Likely => " probably because",
                _ => " because",
            })
            .then(why);
        let Some((source, next)) = next else { break };
        visited.push(source);
        fact = next;
    }
    line.words(".")
}

fn beginning(situation: &Situation, id: InstanceId, link: &Link) -> Option<Sentence> {
    match &link.why {
        Why::Tainted => Some(Sentence::new(" it is tainted")),
        Why::Requested => Some(Sentence::marked(" of `-replace`")),
        Why::Edited { path, .. } => {
            let change = Sentence::new(" its ").then(situation.change_at(id, path));
            let certain = link.origins.iter().filter(|origin| origin.certainty.is_certain());
            Some(match certain.map(|origin| &situation.causes.origins[origin.id]).exactly_one() {
                Ok(Origin::Input(Slot::Variable(name), _)) => {
                    change.words(" (from ").code(shown!("var.{}", situation.text(name))).words(")")
                }
                _ => change,
            })
        }
        _ => None,
    }
}
