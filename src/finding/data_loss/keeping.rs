//! How to keep what a plan would destroy.

use itertools::Itertools;

use crate::finding::fix::{Aftermath, Cure};
use crate::finding::situation::Situation;
use crate::finding::wording::{agree, subject};
use crate::finding::{Fix, Snippet};
use crate::plan::{ActionReason, InstanceId, without_keys};
use crate::secret::Sentence;

pub fn fixes(situation: &Situation, ids: &[InstanceId]) -> Vec<Fix> {
    let current = ids.iter().copied().filter(|&id| situation.instance(id).deposed.is_none());
    let (mut replaced, deleted): (Vec<_>, Vec<_>) =
        current.partition(|&id| situation.instance(id).action().is_replace());
    // In a plan that failed, the guard is there already or can wait.
    replaced.retain(|&id| !situation.plan.errored && !situation.has_prevent_destroy(id));
    let mut fixes = vec![Fix::words(Sentence::new("Back the data up before you apply this."))];
    if !replaced.is_empty() {
        let advice = Sentence::new("To make any such plan fail, add this to ").words(agree(
            &replaced,
            "the resource.",
            "the resources.",
        ));
        let snippet = Some(Snippet::Hcl("lifecycle {\n  prevent_destroy = true\n}".into()));
        fixes.push(situation.in_blocks_of(&replaced, "prevent_destroy", Fix { advice, snippet }));
    }
    fixes.extend((!deleted.is_empty()).then(|| forgetting(situation, &deleted)));
    fixes
}

/// A `removed` block takes no keys, so it is only for a block that is gone with all its instances.
fn forgetting(situation: &Situation, ids: &[InstanceId]) -> Fix {
    let start = Sentence::new("To keep ")
        .then(subject(situation, ids))
        .words(" outside Terraform instead, ");
    let fix = if ids.iter().all(|&id| is_undeclared(situation, id)) {
        let addresses = ids.iter().map(|&id| {
            let address = situation.hcl_address(&situation.instance(id).address)?;
            Some(format!(
                "removed {{\n  from = {}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}",
                without_keys(&address)
            ))
        });
        let blocks = addresses.collect::<Option<Vec<_>>>();
        let snippet = blocks.and_then(|all| situation.hcl(&all.iter().unique().join("\n\n")));
        Fix { advice: start.words("add this to the root module."), snippet }
    } else {
        let command = |all: Vec<String>| {
            situation.shell(&format!("terraform state rm {}", all.join(" \\\n  ")))
        };
        Fix {
            advice: start.then(Sentence::marked("run `terraform state rm` and plan again.")),
            snippet: situation.shell_addresses(ids).and_then(command),
        }
    };
    fix.and(Aftermath::of(situation, ids, Cure::Whole).sentence(situation))
}

fn is_undeclared(situation: &Situation, id: InstanceId) -> bool {
    let one = situation.instance(id);
    match situation.plan.config() {
        Some(root) => root.resource(&one.address).is_none(),
        None => one.reason == Some(ActionReason::NoResourceConfig),
    }
}
