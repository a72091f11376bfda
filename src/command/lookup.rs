//! Finds the instances that `--explain` names.

use std::path::Path;

use itertools::Itertools;

use super::error::CommandError;
use super::files::portable;
use crate::review::{Instance, InstanceId, PlanReview, Review};
use crate::workspace::Workspace;

/// More addresses than this are too many to read, and the user is asked to name one.
const MAX_EXPLAINED: usize = 10;

/// Closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    End,
    Part,
    /// Its short name or its real one. It comes last, so that it takes no match from an address.
    Name,
}

pub fn instances<'a>(
    review: &'a Review,
    wanted: &str,
) -> Result<Vec<(&'a PlanReview, InstanceId)>, CommandError> {
    let all =
        review.plans.iter().flat_map(|plan| (0..plan.instances.len()).map(move |id| (plan, id)));
    let closest = all
        .filter_map(|(plan, id)| {
            let instance = &plan.instances[id];
            let fit = fit(instance, wanted).or_else(|| fit_by_name(plan, id, wanted))?;
            Some(((fit, !instance.is_changed()), (plan, id)))
        })
        .min_set_by_key(|&(closeness, _)| closeness);
    let found = closest.into_iter().map(|(_, instance)| instance).collect_vec();
    let addresses = found.iter().map(|&(plan, id)| &plan.instances[id].address).unique();
    match addresses.clone().count() {
        0 => Err(CommandError::Usage(format!("No address in the plan contains `{wanted}`."))),
        1..=MAX_EXPLAINED => Ok(found),
        count => Err(CommandError::Usage(format!(
            "`{wanted}` fits {count} instances. Name one, such as:\n  {}",
            addresses.take(MAX_EXPLAINED).format("\n  ")
        ))),
    }
}

fn fit(instance: &Instance, wanted: &str) -> Option<Fit> {
    let address = instance.address.as_str();
    let resource = address.strip_suffix(instance.key.as_str()).unwrap_or(address);
    let before = [address, resource].map(|name| name.strip_suffix(wanted));
    let fits = before.into_iter().flatten().filter_map(|before| match before {
        "" => Some(Fit::Whole),
        _ => before.ends_with('.').then_some(Fit::End),
    });
    fits.min().or_else(|| address.contains(wanted).then_some(Fit::Part))
}

fn fit_by_name(plan: &PlanReview, id: InstanceId, wanted: &str) -> Option<Fit> {
    let is_real = plan.instances[id].real_name.as_deref() == Some(wanted);
    let short = plan.short_name(id);
    let is_short = short == wanted || short.strip_suffix(&*plan.short_key(id)) == Some(wanted);
    (is_real || is_short).then_some(Fit::Name)
}

/// The positions of the two plans that `--compare` names.
pub fn pair(workspace: &Workspace, names: [&str; 2]) -> Result<[usize; 2], CommandError> {
    let [earlier, later] = names.map(|name| {
        workspace.plan_named(&portable(Path::new(name))).ok_or_else(|| {
            CommandError::Usage(format!(
                "--compare names `{name}`, which is not one of the plans given.\nUse a name from \
                 the overview. A report or a link holds no plan."
            ))
        })
    });
    match [earlier?, later?] {
        [earlier, later] if earlier == later => {
            Err(CommandError::Usage("--compare names one plan twice.".into()))
        }
        pair => Ok(pair),
    }
}
