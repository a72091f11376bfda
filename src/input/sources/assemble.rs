//! Builds one plan's configuration from folders, with the plan's own outline wherever they fail it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::folders::Folders;
use super::layout::is_saved;
use super::mismatch::{block_differs, expression_differs};
use super::syntax::SyntaxError;
use crate::plan::config::{Call, Module, is_local_origin, join_paths};
use crate::plan::{Tool, module_steps};

/// Modules that call each other twice over would otherwise expand without end.
pub const MAX_CALLS: usize = 50_000;
pub const MAX_CALL_DEPTH: usize = 32;

/// What a plan's instances show of its configuration, as addresses without keys.
#[derive(Default)]
pub struct PlannedBlocks {
    pub declared: BTreeSet<String>,
    /// The blocks that a trigger replaces.
    pub triggered: BTreeSet<String>,
    /// Files that were given one by one seem to share a folder, though they may be of several modules.
    pub has_whole_folders: bool,
}

/// Where the sources fall short.
#[derive(Default)]
pub struct Gaps<'a> {
    pub unparsed: BTreeMap<&'a str, &'a SyntaxError>,
    /// The modules whose folders were not given.
    pub missing: BTreeSet<String>,
    /// The modules past [`MAX_CALLS`] or [`MAX_CALL_DEPTH`].
    pub unfollowed: BTreeSet<String>,
    /// The blocks that only the plan has.
    pub absent: BTreeSet<String>,
    /// The blocks that the plan has otherwise, or that only the sources have.
    pub differing: BTreeSet<String>,
    /// The `.tofu` files that were read in place of `.tf` files.
    pub shadowing: BTreeSet<String>,
}

pub struct Assembly<'a, 'e> {
    folders: &'a Folders<'a>,
    root: &'a str,
    tool: Tool,
    planned_blocks: &'e PlannedBlocks,
    calls_left: usize,
    /// The folders of the module that is being built, and of those that call it.
    open: Vec<&'a str>,
    gaps: Gaps<'a>,
}

/// How a module is reached from the root.
#[derive(Default)]
struct Route {
    /// The names of the calls.
    calls: Vec<String>,
    /// Empty for the root module's own.
    folder: String,
    is_downloaded: bool,
}

impl<'a> Assembly<'a, '_> {
    pub fn run(
        folders: &'a Folders<'a>,
        (root, tool): (&'a str, Tool),
        planned_blocks: &PlannedBlocks,
        outline: Option<&Module>,
    ) -> (Module, Gaps<'a>) {
        let mut assembly = Assembly {
            folders,
            root,
            tool,
            planned_blocks,
            calls_left: MAX_CALLS,
            open: Vec::new(),
            gaps: Gaps::default(),
        };
        (assembly.module(root, &Route::default(), outline), assembly.gaps)
    }

    fn module(&mut self, folder: &'a str, route: &Route, outline: Option<&Module>) -> Module {
        let parsed = self.folders.parsed(folder, self.tool);
        self.gaps.unparsed.extend(parsed.errors.iter().map(|(path, error)| (path.as_str(), error)));
        self.gaps.shadowing.extend(parsed.shadowing.iter().cloned());
        let prefix: String = route.calls.iter().flat_map(|name| ["module.", name, "."]).collect();
        let mut module = parsed.module.clone();
        module.folder = if route.folder.is_empty() { "." } else { &route.folder }.into();
        module.is_downloaded = route.is_downloaded;
        self.open.push(folder);
        for (name, call) in &mut module.calls {
            let outlined = outline.and_then(|outline| outline.calls.get(name)?.module.as_ref());
            call.module = match self.follow(folder, route, name, &call.origin) {
                Some((inner, _)) if !self.has_room_for(inner) => {
                    self.gaps.unfollowed.insert(format!("{prefix}module.{name}"));
                    outlined.cloned()
                }
                Some((inner, route)) => {
                    self.calls_left -= 1;
                    Some(Rc::new(self.module(inner, &route, outlined.map(Rc::as_ref))))
                }
                None => {
                    self.gaps.missing.insert(format!("{prefix}module.{name}"));
                    outlined.cloned()
                }
            };
        }
        self.open.pop();
        let mut mismatched = self.drop_contradicted(&mut module, &prefix);
        if let Some(outline) = outline {
            let extra =
                extra_blocks(&module, outline).filter(|_| self.planned_blocks.has_whole_folders);
            mismatched.extend(extra.collect_vec());
            mismatched.extend(fill_from_outline(&mut module, outline));
        }
        // A file that does not parse accounts for what is missing, and has its own notice.
        for name in mismatched.into_iter().filter(|_| parsed.errors.is_empty()) {
            let is_written = has_block(&parsed.module, &name);
            let gaps = if is_written { &mut self.gaps.differing } else { &mut self.gaps.absent };
            gaps.insert(format!("{prefix}{name}"));
        }
        module
    }

    /// A module that calls itself would reach the limits in any case.
    fn has_room_for(&self, folder: &str) -> bool {
        self.calls_left > 0 && self.open.len() <= MAX_CALL_DEPTH && !self.open.contains(&folder)
    }

    /// The given folder of the module that `caller` calls as `name`, and the route to it.
    fn follow(
        &self,
        caller: &str,
        route: &Route,
        name: &str,
        origin: &str,
    ) -> Option<(&'a str, Route)> {
        let calls = [&route.calls[..], &[name.into()]].concat();
        let (layout, key) = (self.folders.layout, calls.join("."));
        let inner = layout.locate(self.root, &key, caller, origin)?;
        let is_local = is_local_origin(origin);
        let listed = layout.listed(self.root, &key).filter(|_| !is_local || is_saved(self.root));
        let folder = listed.map_or(join_paths(&route.folder, origin), |path| join_paths("", path));
        Some((inner, Route { calls, folder, is_downloaded: route.is_downloaded || !is_local }))
    }

    /// The blocks that the plan's changes contradict, which is the only check that a text plan allows.
    fn drop_contradicted(&self, module: &mut Module, prefix: &str) -> Vec<String> {
        let inside = self
            .planned_blocks
            .declared
            .range(prefix.to_owned()..)
            .map_while(|address| Some((address, address.strip_prefix(prefix)?)));
        let contradicted = inside.filter(|(address, block)| {
            match (module_steps(block).next(), module.resources.get(*block)) {
                (Some(step), _) => !module.calls.contains_key(step.name),
                (None, None) => true,
                (None, Some(resource)) => {
                    self.planned_blocks.triggered.contains(*address)
                        && resource.lifecycle.iter().all(|lifecycle| lifecycle.triggers.is_empty())
                }
            }
        });
        let blocks = contradicted
            .map(|(_, block)| {
                module_steps(block).next().map_or(block, |step| step.address).to_owned()
            })
            .collect_vec();
        blocks.iter().for_each(|block| _ = module.resources.remove(block.as_str()));
        blocks
    }
}

fn has_block(module: &Module, name: &str) -> bool {
    match name.split_once('.') {
        Some(("module", call)) => module.calls.contains_key(call),
        Some(("output", output)) => module.outputs.contains_key(output),
        _ => module.resources.contains_key(name),
    }
}

/// Terraform's outline omits ephemeral resources.
fn extra_blocks(module: &Module, outline: &Module) -> impl Iterator<Item = String> {
    let resources = module.resources.keys().filter(|name| !name.starts_with("ephemeral."));
    let calls = module.calls.keys().map(|name| format!("module.{name}"));
    resources.map(|name| name.to_string()).chain(calls).filter(|name| !has_block(outline, name))
}

/// Takes from the outline what the sources lack or have otherwise, and returns the names of that.
fn fill_from_outline(module: &mut Module, outline: &Module) -> Vec<String> {
    let mut mismatched = Vec::new();
    for (name, outlined) in
        outline.resources.iter().filter(|(name, _)| !name.starts_with("ephemeral."))
    {
        let own = module.resources.get(name);
        if own.is_none_or(|own| {
            block_differs((&own.arguments, &own.meta), (&outlined.arguments, &outlined.meta))
        }) {
            module.resources.insert(name.clone(), outlined.clone());
            mismatched.push(name.to_string());
        }
    }
    for (name, outlined) in &outline.calls {
        let own = module.calls.get(name);
        if own.is_none_or(|own| {
            block_differs((&own.arguments, &own.meta), (&outlined.arguments, &outlined.meta))
        }) {
            let inner = own.and_then(|own| own.module.clone()).or(outlined.module.clone());
            module.calls.insert(name.clone(), Call { module: inner, ..outlined.clone() });
            mismatched.push(format!("module.{name}"));
        }
    }
    for (name, outlined) in &outline.outputs {
        if module.outputs.get(name).is_none_or(|own| expression_differs(&own.expr, &outlined.expr))
        {
            module.outputs.insert(name.clone(), outlined.clone());
            mismatched.push(format!("output.{name}"));
        }
    }
    for (name, outlined) in &outline.variables {
        module.variables.entry(name.clone()).or_insert_with(|| outlined.clone()).sensitive |=
            outlined.sensitive;
    }
    mismatched
}
