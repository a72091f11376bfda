//! Matches the lines of a diff to changes by their words, where there are no sources to run.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::eval::Cutoff;
use crate::plan::revision::{Edit, EditId, EditedFile, Revision};
use crate::plan::{Index, InstanceId, Key, Value, module_steps};

/// Signs that an edit must show for one change.
const MIN_SIGNS: usize = 3;
/// No more edits than these are compared with each change.
const MAX_EDITS: usize = 300;

type Words<'t> = FxHashSet<&'t str>;

pub struct Guesses<'p> {
    index: &'p Index<'p>,
    /// With the words that each takes away, and those that it brings.
    edits: Vec<(&'p Edit, [Words<'p>; 2])>,
}

impl<'p> Guesses<'p> {
    /// `None` unless the plan has a diff without sources.
    pub fn new(index: &'p Index<'p>) -> Option<Self> {
        let revision = index.plan.revision.as_ref().filter(|it| it.variants.is_none())?;
        let edits = Cutoff::EditsCompared.first(MAX_EDITS, &revision.edits).into_iter();
        Some(Self {
            index,
            edits: edits.map(|edit| (edit, differing(words_of(revision, edit)))).collect(),
        })
    }

    /// `inputs` are the variables, locals and arguments of module calls that it is known to read.
    pub fn of_value(&self, id: InstanceId, path: &[Key], inputs: &[&str]) -> Vec<EditId> {
        let instance = self.index.instance(id);
        let sides = [instance.before(), instance.after()].map(|side| words_in(side.at(path), path));
        let changed = differing(sides);
        self.best(|edit, words| {
            let input = input_name(edit);
            let is_read = input.is_some_and(|name| inputs.contains(&name));
            let name = edit.path.last().and_then(Key::name).or(input);
            let is_named = name.is_some_and(|name| path.iter().any(|key| key.name() == Some(name)));
            let is_elsewhere = is_resource(edit) && edit.block != instance.address.block();
            let shared = words.iter().zip(&changed).map(|(own, theirs)| {
                own.intersection(theirs)
                    .map(|word| if is_telling(word) { 2 } else { 1 })
                    .max()
                    .unwrap_or(0)
            });
            let signs = shared.sum::<usize>() + usize::from(is_named) + 2 * usize::from(is_read);
            match (self.is_around(edit, id), is_elsewhere) {
                (true, _) if is_module_source(edit) => MIN_SIGNS,
                (true, _) => signs + 1 + usize::from(is_named),
                (_, true) => signs.saturating_sub(1),
                _ => signs,
            }
        })
    }

    pub fn of_presence(&self, id: InstanceId, inputs: &[&str]) -> Vec<EditId> {
        let instance = self.index.instance(id);
        let (address, side) = (&instance.address, usize::from(instance.before().is_null()));
        let keys =
            module_steps(address.module()).filter_map(|step| step.key).chain(address.key.clone());
        let keys = keys.collect_vec();
        self.best(|edit, words| {
            let has_key = keys.iter().filter_map(Key::name).any(|key| words[side].contains(key));
            let is_repetition =
                matches!(edit.path.first().and_then(Key::name), Some("count" | "for_each"));
            let is_whole = edit.path.is_empty()
                && edit.block.rsplit('.').next().is_some_and(|it| words[side].contains(it));
            let is_read = input_name(edit).is_some_and(|name| inputs.contains(&name));
            let decides = is_repetition || is_whole || is_module_source(edit);
            MIN_SIGNS * usize::from(has_key || is_read || self.is_around(edit, id) && decides)
        })
    }

    fn is_around(&self, edit: &Edit, id: InstanceId) -> bool {
        let address = &self.index.instance(id).address;
        let module = edit.block.strip_prefix("module.");
        edit.block == address.block()
            || module_steps(address.module()).any(|step| Some(step.name) == module)
    }

    fn best(&self, signs: impl Fn(&Edit, &[Words; 2]) -> usize) -> Vec<EditId> {
        let all = self.edits.iter().enumerate().map(|(id, (edit, words))| (id, signs(edit, words)));
        let best = all.filter(|(_, signs)| *signs >= MIN_SIGNS).max_set_by_key(|(_, signs)| *signs);
        best.into_iter().map(|(id, _)| id).collect()
    }
}

/// The variable, local or argument of a module call that an edit gives a value.
fn input_name(edit: &Edit) -> Option<&str> {
    match edit.block.split_once('.')? {
        ("var" | "local", name) => Some(name),
        ("module", _) => edit.path.first()?.name(),
        _ => None,
    }
}

fn is_module_source(edit: &Edit) -> bool {
    edit.block.starts_with("module.") && matches!(input_name(edit), Some("source" | "version"))
}

fn is_resource(edit: &Edit) -> bool {
    let kind = edit.block.split('.').next().unwrap_or_default();
    !matches!(kind, "" | "var" | "local" | "module" | "output" | "data" | "provider")
}

/// `true` and `2` turn up by chance.
fn is_telling(word: &str) -> bool {
    word.len() > 2 && !matches!(word, "true" | "false" | "null")
}

/// Lines and names such as `eu-west-1a` count whole too, since their parts may be too common.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = |joints: &'static str| {
        text.split(move |it: char| !it.is_alphanumeric() && !joints.contains(it))
    };
    let all = parts("_").chain(parts("_-./:")).chain(text.lines().map(str::trim));
    all.filter(|word| !word.is_empty())
}

fn differing<'t>([old, new]: [Words<'t>; 2]) -> [Words<'t>; 2] {
    [&old - &new, &new - &old]
}

fn words_in<'v>(value: &'v Value, path: &'v [Key]) -> Words<'v> {
    let key = path.last().and_then(Key::name).filter(|_| !value.is_null());
    let mut found = Words::from_iter(key);
    value.for_each_leaf(&mut Vec::new(), &mut |_, leaf| {
        found.extend(leaf.scalar_text().into_iter().flat_map(words))
    });
    found
}

fn words_of<'p>(revision: &'p Revision, edit: &Edit) -> [Words<'p>; 2] {
    let side = |at: usize, spot: &Option<crate::plan::revision::Spot>| {
        let Some(spot) = spot else { return Words::default() };
        let is_its = |file: &&EditedFile| {
            [&file.old, &file.new][at].as_ref().is_some_and(|it| it.path == spot.file)
        };
        let lines = revision.files.iter().find(is_its).into_iter().flat_map(|file| &file.lines);
        let range = spot.span.first_line as usize..=spot.span.last_line as usize;
        let own = lines
            .filter(|line| [line.old, line.new][at].is_some_and(|number| range.contains(&number)));
        own.flat_map(|line| words(&line.text)).collect()
    };
    [side(0, &edit.old), side(1, &edit.new)]
}
