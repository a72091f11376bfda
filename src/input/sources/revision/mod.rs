//! Finds the structural edits between a plan's sources and their base.

mod blocks;
mod expressions;
mod folder;
mod hunks;
mod lines;
mod listing;
mod merger;
mod named;
mod places;
mod renames;
mod texts;
mod tree;
mod values;

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use hunks::revision as of_patches;

use super::layout::Layout;
use super::{SourceFile, Surroundings, names};
use crate::input::base::{ChangedFile, Version};
use crate::input::companions::LOCK_FILE;
use crate::plan::config::{Module, join_paths};
use crate::plan::revision::{Edit, EditSet, Revision, Variant, Variants};
use crate::plan::{Action, Plan, Tool};
use crate::prose::Draft;
use merger::Choices;
use named::Strings;
use places::{Places, Unparsed};
use texts::{FileSide, TextEdits};
use tree::{PairedModule, Pairing};
use values::Values;

/// Each group of edits is run twice against each change. Their product is kept below this.
const MAX_TRIALS: usize = 60_000;
const MIN_GROUPS: usize = 8;
const MAX_GROUPS: usize = 200;

/// All that was given beside the plans.
pub struct BaseAndSources<'a> {
    pub layout: &'a Layout<'a>,
    pub sources: &'a [SourceFile],
    pub surroundings: &'a Surroundings,
    pub changed: &'a [ChangedFile],
    pub old_downloads: Layout<'a>,
}

/// What variants are made of.
struct Parts {
    tree: PairedModule,
    values: Values,
    texts: Vec<TextEdits>,
}

impl BaseAndSources<'_> {
    /// `assembled` is the configuration that `root` gives the plan. The revision comes with a
    /// notice for each limit that made it coarser. The error is a notice too.
    pub fn revision(
        &self,
        plan: &Plan,
        assembled: &Module,
        root: (&str, Tool),
    ) -> Result<(Revision, Vec<Draft>), Draft> {
        let places = Places::new(self.layout, &self.old_downloads, root, self.changed);
        self.compared(plan, assembled, &places).map_err(|Unparsed(path)| {
            Draft::new("No change is tied to an edit, because ")
                .code(path)
                .words(" does not parse, in the sources or in the base.")
        })
    }

    fn compared(
        &self,
        plan: &Plan,
        assembled: &Module,
        places: &Places,
    ) -> Result<(Revision, Vec<Draft>), Unparsed> {
        let (tree, Pairing { mut edits, folders, renamed, has_untried_renames, .. }) =
            Pairing::run(places, assembled)?;
        let given = (self.sources, self.changed);
        let values = Values::new(places, given, (plan, assembled), (&mut edits, tree.ids()))?;
        let mut parts = Parts { tree, values, texts: Vec::new() };
        let mut strings = Strings::default();
        for is_made in [false, true] {
            let choices = Choices { is_made: &|_| is_made, edits: &edits, is_base: !is_made };
            strings.add(&parts.root(choices), &places.home);
        }
        let (mut revision, mut named, mut unseen_inputs) =
            (Revision::default(), Vec::new(), Vec::new());
        for sides in paired_files(self.changed, places, &renamed) {
            let any = |test: &dyn Fn(&FileSide) -> bool| sides.iter().flatten().any(test);
            let is_in_module = any(&|it| folders.contains(names::split(&it.shown).0));
            let is_source = any(&|it| names::is_source_path(&it.shown) && it.bytes.is_some());
            let naming = sides.iter().flatten().flat_map(|it| strings.naming(&it.shown)).unique();
            let naming = naming.cloned().collect_vec();
            let is_input = any(&|it| may_give_inputs(it, &places.home));
            let is_read = if is_source {
                is_in_module && !any(&|it| names::is_tfvars_path(&it.shown))
                    || any(&|it| parts.values.paths().any(|path| **path == *it.shown))
            } else {
                let is_beneath =
                    |it: &FileSide| folders.iter().any(|folder| it.shown.starts_with(folder));
                is_input
                    || !naming.is_empty()
                    || any(&|it| *it.shown == join_paths(&places.home, LOCK_FILE))
                    || any(&|it| {
                        is_beneath(it) && self.surroundings.companions.contains_key(&it.key)
                    })
            };
            if !is_read {
                revision.unread_files += 1;
                continue;
            }
            revision.files.push(listing::edited_file(&sides));
            if !is_source {
                let text = TextEdits::new(sides.clone(), &mut edits);
                let ids = text.ids.clone().chain(text.naming).unique().collect_vec();
                named.extend(naming.into_iter().cartesian_product(ids));
                unseen_inputs.extend(text.ids.clone().filter(|_| is_input));
                parts.texts.push(text);
            }
        }
        let mut notices = Vec::from_iter(has_untried_renames.then(renames::notice));
        notices.extend(texts::notice(&parts.texts));
        let mut variants = parts.variants(plan, edits.clone());
        notices.extend(variants.groups.iter().any(|group| group.len() > 1).then(|| {
            Draft::new(format!(
                "There are more edits than the limit of {} that are each tried alone for a plan \
                 of this size, so neighbours are tried together, and which of them causes a \
                 change may stay uncertain.",
                max_groups(plan)
            ))
        }));
        variants.unseen_inputs = unseen_inputs;
        named
            .into_iter()
            .for_each(|(text, id)| variants.named_files.entry(text).or_default().push(id));
        Ok((Revision { edits, variants: Some(variants), ..revision }, notices))
    }
}

/// A file that goes from a renamed folder is the one that comes there under its new name.
fn paired_files(
    changed: &[ChangedFile],
    places: &Places,
    renamed: &BTreeSet<[String; 2]>,
) -> Vec<[Option<FileSide>; 2]> {
    let sides = |it: &ChangedFile| [&it.old, &it.new].map(|it| Some(side(it.as_ref()?, places)));
    let mut files = changed.iter().map(sides).collect_vec();
    let come = files.iter().enumerate().filter(|(_, [old, _])| old.is_none());
    let come: FxHashMap<_, _> =
        come.filter_map(|(at, [_, new])| Some((new.as_ref()?.shown.to_string(), at))).collect();
    for from in 0..files.len() {
        let [Some(old), None] = &files[from] else { continue };
        let paths = renamed.iter().filter_map(|[before, after]| {
            Some(join_paths(after, old.shown.strip_prefix(before)?.strip_prefix('/')?))
        });
        if let Some(&to) = paths.filter_map(|it| come.get(&it)).find(|&&to| files[to][0].is_none())
        {
            files[to][0] = files[from][0].take();
        }
    }
    files.retain(|sides| sides.iter().any(Option::is_some));
    files
}

fn side(version: &Version, places: &Places) -> FileSide {
    let (key, shown) = (join_paths("", &version.path), places.shown(version).into());
    FileSide { key, shown, bytes: version.bytes.clone() }
}

/// A tfvars file that is not at hand, or Terragrunt's configuration.
fn may_give_inputs(side: &FileSide, home: &str) -> bool {
    let (folder, name) = names::split(&side.shown);
    let is_anothers = folder != home && names::automatic_turn(name).is_some();
    names::is_tfvars_path(name) && side.bytes.is_none() && !is_anothers
        || name.ends_with(".hcl") && name != LOCK_FILE && !name.contains(".tftest.")
}

fn max_groups(plan: &Plan) -> usize {
    let changes = plan.instances.iter().filter(|it| *it.action() != Action::NoOp).count();
    (MAX_TRIALS / changes.max(1)).clamp(MIN_GROUPS, MAX_GROUPS)
}

impl Parts {
    fn root(&self, choices: Choices) -> Module {
        let mut root = self.tree.build(choices);
        self.values.assign(&mut root, choices);
        root
    }

    fn variants(self, plan: &Plan, edits: Vec<Edit>) -> Variants {
        let (files, known) = (plan.files.clone(), edits.clone());
        let build = move |is_made: &dyn Fn(usize) -> bool, selection| {
            let choices = Choices { is_made, edits: &known, is_base: selection == EditSet::None };
            let edited = self.texts.iter().flat_map(|text| text.files(choices));
            let listed = self.texts.iter().flat_map(|text| text.listed(choices));
            let files = files.with(edited.collect(), listed.collect());
            Variant { root: Rc::new(self.root(choices)), files }
        };
        Variants::new(&edits, max_groups(plan), Box::new(build))
    }
}
