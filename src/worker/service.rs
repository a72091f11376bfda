//! Carries out an errand on a workspace.

use std::hash::Hasher;
use std::hint::black_box;

use js_sys::Array;
use rustc_hash::FxHasher;

use super::protocol::{Answer, Contents, Errand, Held, Intent, Reply, Stage, Task};
use super::{examples, files};
use crate::input::base::Base;
use crate::render::html;
use crate::review::Options;
use crate::workspace::{Arrival, InputError, Workspace};

pub async fn reply(
    workspace: &mut Workspace,
    errand: &Errand,
    blobs: &Array,
    report: &dyn Fn(Stage),
) -> Reply {
    let mut digest = FxHasher::default();
    workspace.focus_on(errand.focus);
    let done = carry_out(workspace, &errand.task, blobs, &mut digest, report).await;
    let answer = errand.wants_review.then(|| {
        let (arrival, viewpoint) = done?;
        report(Stage::Tracing);
        let show_values = !matches!(errand.task, Task::LeaveOutValues);
        Ok(Answer { arrival, review: workspace.review(Options { show_values }), viewpoint })
    });
    let (contents, steps) = (contents(workspace), workspace.steps());
    Reply { answer, contents, steps, digest: digest.finish() }
}

/// With where a report opens, if it was given alone.
async fn carry_out(
    workspace: &mut Workspace,
    task: &Task,
    blobs: &Array,
    digest: &mut FxHasher,
    report: &dyn Fn(Stage),
) -> Result<(Arrival, Option<String>), InputError> {
    let (mut arrival, mut viewpoint) = Default::default();
    match task {
        Task::Take(intent, listing) => {
            let given = files::read(listing, blobs).await?;
            given.files.iter().chain(&given.companions).for_each(|it| digest.write(&it.bytes));
            if let [only] = &given.files[..] {
                viewpoint = html::viewpoint_in(&only.bytes).map(String::from);
            }
            grow_heap(given.files.iter().map(|file| file.bytes.len()).sum::<usize>() / 3);
            report(Stage::Reading);
            arrival = match intent {
                Intent::Open => workspace.open(given),
                Intent::Add => workspace.add(given),
                Intent::Base => workspace.add_base(given),
            }?;
        }
        Task::Example(name) => workspace.open_disposable(examples::files(name)?)?,
        Task::Unpack(packed) => workspace.open_packed(packed)?,
        // The files of a stopped worker may be gone.
        Task::Remove(_) | Task::Compare(_) if !workspace.has_plans() => {}
        Task::Remove(position) => workspace.remove(*position),
        Task::Compare(pair) => workspace.choose_pair(*pair),
        Task::LeaveOutValues => {}
    }
    Ok((arrival, viewpoint))
}

/// The allocator would ask the browser for one page at a time, which is slow.
fn grow_heap(bytes: usize) {
    black_box(Vec::<u8>::with_capacity(bytes));
}

fn contents(workspace: &Workspace) -> Contents {
    let base = workspace.has_base().then(|| match workspace.base() {
        Base::Unplaced(_) => Held::Diff,
        Base::None => Held::BaseFolder,
        Base::Compared { .. } => Held::Edits,
    });
    let plans = (0..workspace.plan_count()).map(|at| workspace.holdings(at).join(" and "));
    Contents { plans: plans.collect(), focus: workspace.focus(), base }
}
