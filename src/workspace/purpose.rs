//! What new files are meant for, while a plan is open: to take its place, or to join it.

use crate::input::sources::Library;
use crate::input::{Batch, are_one_run};
use crate::plan::Plan;
use crate::prose::{Draft, counted};

/// Whether the plans of `batch` take the place of those that are `open`. One that may lack changes
/// never does, nor another form of an open one.
pub fn replaces(batch: &Batch, open: &[Plan]) -> bool {
    let is_new_and_whole = |plan: &Plan| {
        !is_fragment(plan) && !open.iter().any(|it| are_one_run(it, plan) || is_copy(it, plan))
    };
    batch.plans.iter().any(is_new_and_whole)
}

pub fn is_fragment(plan: &Plan) -> bool {
    plan.excerpt || plan.errored && plan.instances.is_empty()
}

/// Whether the batch is the folder of an open plan, and any plans in it only happen to lie there.
pub fn is_their_folder(batch: &Batch, open: &[Plan]) -> bool {
    let loose = batch.shelf.without_saved(|_| true);
    let library = Library::new(&loose.sources, &loose.surroundings);
    batch.plans.iter().all(|plan| plan.file.contains('/'))
        && open.iter().any(|plan| library.misfit(plan).is_related())
}

/// Of the plans in such a folder, keeps another form of an open one, and one that is newer.
pub fn leave_out_old_plans(batch: &mut Batch, open: &[Plan]) {
    let is_newer =
        |plan: &Plan| open.iter().all(|it| it.timestamp.is_some() && it.timestamp < plan.timestamp);
    let old = take_plans(batch, |plan| {
        !is_newer(plan) && !open.iter().any(|it| are_one_run(it, plan) || is_copy(it, plan))
    });
    let mut others = old.iter().filter(|plan| !open.iter().any(|it| has_same_changes(it, plan)));
    if let Some(first) = others.next() {
        let notice = Draft::default().code(&first.file);
        let notice = match others.count() {
            0 => notice.words(" is a plan that lies among the sources. It is left out: give the file itself to open it."),
            more => notice.words(format!(
                " and {} lie among the sources. They are left out: give a file itself to open it.",
                counted(more, "plan").more()
            )),
        };
        batch.notices.push(notice);
    }
}

/// Takes out the plans that are open already, and returns their names. A saved plan that came with
/// one stays, as its sources.
pub fn leave_out_copies(batch: &mut Batch, open: &[Plan]) -> Vec<String> {
    let is_open =
        |plan: &mut Plan| open.iter().any(|it| is_copy(it, plan) && !are_one_run(it, plan));
    let copies = batch.plans.extract_if(.., is_open);
    copies.map(|plan| plan.name).collect()
}

fn take_plans(batch: &mut Batch, test: impl Fn(&Plan) -> bool) -> Vec<Plan> {
    let taken: Vec<_> = batch.plans.extract_if(.., |plan| test(plan)).collect();
    let is_taken = |path: &str| taken.iter().any(|plan| plan.saved_as.as_deref() == Some(path));
    batch.shelf = batch.shelf.without_saved(is_taken);
    taken
}

/// Two texts may be alike and still be two runs, so only a timestamp tells a copy.
fn is_copy(a: &Plan, b: &Plan) -> bool {
    a.timestamp.is_some() && a.timestamp == b.timestamp && has_same_changes(a, b)
}

fn has_same_changes(a: &Plan, b: &Plan) -> bool {
    a.variables == b.variables
        && a.instances.len() == b.instances.len()
        && a.instances.iter().zip(&b.instances).all(|(a, b)| {
            (&a.address, a.action()) == (&b.address, b.action())
                && (a.before(), a.after()) == (b.before(), b.after())
        })
}
