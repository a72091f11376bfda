//! Reads the `whyplan:accept` comments of the user's own files.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Case;
use crate::plan::config::{Module, Source};
use crate::plan::{InstanceId, without_keys};
use crate::review::accepting::kinds_in;
use crate::review::{Acceptance, PlanReview};
use crate::secret::Sentence;

impl Case<'_, '_> {
    pub(super) fn add_acceptances(&self, review: &mut PlanReview) {
        let mut comments = Vec::new();
        if let Some(root) = &self.plan.sources {
            collect(root, &mut FxHashSet::default(), &mut comments);
        }
        for (comment, is_on_block) in comments.into_iter().unique() {
            let (list, reason) =
                comment.text.split_once(char::is_whitespace).unwrap_or((&comment.text, ""));
            let place = self.position(comment);
            let notice = |words| {
                let at = place.file_and_line();
                Sentence::marked("The `whyplan:accept` at ").code(at).then(words)
            };
            let (Ok(kinds), true) = (kinds_in(list), is_on_block) else {
                review.notices.push(notice(Sentence::marked(match is_on_block {
                    true => " does not start with a kind, such as `replace` or `data_loss`.",
                    false => " is not directly above a `resource`, `module` or `removed` block, so it accepts nothing.",
                })));
                continue;
            };
            for kind in kinds {
                let mut instances = review.having(kind);
                instances.retain(|&id| self.is_beneath(comment, id));
                let reason =
                    Some(reason.trim()).filter(|it| !it.is_empty()).map(|it| self.name(it));
                let place = Some(place.clone());
                if !review.add_acceptance(Acceptance {
                    kind: kind.into(),
                    instances,
                    reason,
                    place,
                }) {
                    let words = Sentence::new(" matches no ")
                        .code(kind)
                        .words(" in this plan. Remove it once it has served.");
                    review.notices.push(notice(words));
                }
            }
        }
    }

    /// Whether the comment is on the instance's block, on a call that leads to it, or on a `removed`
    /// block that names either.
    fn is_beneath(&self, comment: &Source, id: InstanceId) -> bool {
        let resource = self.index.resource_of(id);
        let around = || self.index.enclosing(resource.module).map(|it| &self.index.modules[it]);
        let calls = around().filter_map(|module| Some(&module.call?.meta));
        let mut blocks = calls.chain(resource.config.map(|it| &it.meta));
        blocks.any(|meta| meta.accepts.iter().any(|it| **it == *comment))
            || around().any(|module| {
                let removals = module.config.into_iter().flat_map(|it| &it.other_accepts);
                removals.filter(|(it, _)| **it == *comment).flat_map(|(_, from)| from).any(|from| {
                    let within =
                        &self.index.instance(id).address.resource()[module.address.len()..];
                    let within = without_keys(within.trim_start_matches('.'));
                    within
                        .strip_prefix(from)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                })
            })
    }
}

/// Each comment, with whether it is on a block. A downloaded module accepts nothing for its users.
fn collect<'a>(
    module: &'a Module,
    seen: &mut FxHashSet<*const Module>,
    comments: &mut Vec<(&'a Source, bool)>,
) {
    if !module.is_downloaded && seen.insert(module) {
        comments
            .extend(module.blocks().flat_map(|(meta, _)| &meta.accepts).map(|it| (&**it, true)));
        comments.extend(module.other_accepts.iter().map(|(it, from)| (&**it, from.is_some())));
        for called in module.calls.values().filter_map(|call| call.module.as_deref()) {
            collect(called, seen, comments);
        }
    }
}
