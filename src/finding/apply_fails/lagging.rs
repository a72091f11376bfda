//! The apply log shows a name still taken after the destroy.

use rustc_hash::FxHashSet;

use crate::finding::situation::Situation;
use crate::finding::wording::{agree, first_few, subject};
use crate::finding::{Finding, Severity};
use crate::plan::{Action, ApplyEvent, Order};
use crate::secret::Sentence;

pub fn finding(situation: &Situation) -> Option<Finding> {
    let destroyed: FxHashSet<_> = (situation.plan.apply_log.iter())
        .filter_map(|event| {
            if let ApplyEvent::Destroyed(address) = event { Some(address.as_str()) } else { None }
        })
        .collect();
    let failures: Vec<_> = (situation.plan.diagnostics.iter())
        .filter(|error| error.is_error && error.during_apply)
        .filter_map(|error| {
            let says_taken = |text: &&String| {
                text.to_lowercase().replace([' ', '\n'], "").contains("alreadyexist")
            };
            let message = [&error.detail, &error.summary].into_iter().find(says_taken)?;
            let id = situation.index.instance_at(
                error.address.as_deref().filter(|address| destroyed.contains(address))?,
            )?;
            (*situation.instance(id).action() != Action::Replace(Order::CreateFirst))
                .then_some((id, message))
        })
        .collect();
    let ids: Vec<_> = failures.iter().map(|&(id, _)| id).collect();
    let title = subject(situation, &ids)
        .words(agree(&ids, " was", " were"))
        .words(" destroyed, but could not be created again");
    let lines = first_few(&failures, |(id, message)| {
        Sentence::new("Right after ")
            .instance(*id)
            .words(" was destroyed, creating it failed: ")
            .then(situation.quotation(message))
    });
    let lag = "The platform most likely reported the deletion before it had finished, so the name was still taken. The object is gone now.";
    let advice = "Wait until the old object has disappeared, then apply again.";
    (!ids.is_empty()).then(|| {
        let finding = Finding::new(Severity::Danger, title, ids.clone());
        Finding { label: "Name collision".into(), ..finding }
            .also("name_collision", ids)
            .because(lines)
            .because([Sentence::new(lag)])
            .fix(Sentence::new(advice), None)
    })
}
