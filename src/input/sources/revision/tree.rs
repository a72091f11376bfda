//! The modules of both configurations, paired call by call, and the variants that they make.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use compact_str::{CompactString, format_compact};

use super::folder::FolderEdits;
use super::merger::Choices;
use super::places::{ModuleFolder, Places, Unparsed};
use crate::input::sources::assemble::{MAX_CALL_DEPTH, MAX_CALLS};
use crate::plan::config::{Module, is_local_origin};
use crate::plan::revision::{Edit, EditId, EditRole};

pub struct PairedModule {
    edits: Rc<FolderEdits>,
    /// The old and the new `path.module`.
    paths: [Rc<str>; 2],
    /// The edit of a call's source that makes the new folder take the place of the old.
    owner: Option<EditId>,
    is_downloaded: bool,
    calls: BTreeMap<CompactString, Callee>,
    /// The edits here and in the modules beneath.
    beneath: BTreeSet<EditId>,
    /// With none of them made, and with all.
    built: [OnceCell<Rc<Module>>; 2],
}

enum Callee {
    Paired(PairedModule),
    /// The module as the sources or the plan have it, in every variant.
    Fixed(Option<Rc<Module>>),
}

pub struct Pairing<'a> {
    places: &'a Places<'a>,
    pub edits: Vec<Edit>,
    /// The user's own folders that are modules of either configuration, as they are shown.
    pub folders: BTreeSet<String>,
    /// The old and the new name of each of those that is renamed.
    pub renamed: BTreeSet<[String; 2]>,
    pub has_untried_renames: bool,
    known: BTreeMap<([String; 2], Option<EditId>), Rc<FolderEdits>>,
    calls_left: usize,
    /// The folders of the module that is being paired, and of those that call it.
    open: Vec<[String; 2]>,
}

/// Where a module stands.
#[derive(Default)]
struct Route<'m> {
    calls: Vec<&'m str>,
    owner: Option<EditId>,
    /// The folder only has another name, so what differs in it is no part of the owner's edit.
    is_renamed: bool,
    /// The module as it was assembled from the sources and the plan.
    assembled: Option<&'m Module>,
}

impl<'a> Pairing<'a> {
    pub fn run(
        places: &'a Places<'a>,
        assembled: &Module,
    ) -> Result<(PairedModule, Self), Unparsed> {
        let (edits, folders, renamed, has_untried_renames, known, open) = Default::default();
        let mut pairing = Self {
            places,
            edits,
            folders,
            renamed,
            has_untried_renames,
            known,
            calls_left: MAX_CALLS,
            open,
        };
        let route = Route { assembled: Some(assembled), ..Route::default() };
        Ok((pairing.node(places.roots(), &route)?, pairing))
    }

    fn node(
        &mut self,
        folders: [ModuleFolder; 2],
        route: &Route,
    ) -> Result<PairedModule, Unparsed> {
        let edits = self.folder_edits(&folders, route.owner.filter(|_| !route.is_renamed))?;
        let made = |is_made: bool| {
            edits.module(Choices { is_made: &|_| is_made, edits: &[], is_base: !is_made })
        };
        let (old, new) = (made(false), made(true));
        let (mut calls, mut beneath) = (BTreeMap::new(), BTreeSet::from_iter(edits.ids.clone()));
        self.open.push(shown(&folders));
        for (name, call) in &new.calls {
            let origins = [old.calls.get(name).map_or(&call.origin, |it| &it.origin), &call.origin];
            let callee = self.callee(name, origins, &folders, &edits, route)?;
            if let Callee::Paired(node) = &callee {
                beneath.extend(&node.beneath);
                self.note_declared(name, &edits, &node.edits);
            }
            calls.insert(name.clone(), callee);
        }
        self.open.pop();
        Ok(PairedModule {
            paths: folders.each_ref().map(|folder| self.places.path_of(folder)),
            is_downloaded: folders[1].is_downloaded,
            owner: route.owner,
            built: Default::default(),
            edits,
            calls,
            beneath,
        })
    }

    fn folder_edits(
        &mut self,
        folders: &[ModuleFolder; 2],
        owner: Option<EditId>,
    ) -> Result<Rc<FolderEdits>, Unparsed> {
        let key = (shown(folders), owner);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let own = folders.iter().filter(|folder| !folder.is_downloaded);
        self.folders.extend(own.map(|folder| folder.shown.clone()));
        let edits = match self.places.blocks(folders)? {
            (None, new) => FolderEdits::none(new),
            (Some(old), new) => FolderEdits::new(old, new, &mut self.edits),
        };
        self.has_untried_renames |= edits.has_untried_renames;
        self.edits[edits.ids.clone()].iter_mut().for_each(|edit| edit.within = owner);
        Ok(self.known.entry(key).or_insert(Rc::new(edits)).clone())
    }

    fn callee(
        &mut self,
        name: &str,
        origins: [&String; 2],
        callers: &[ModuleFolder; 2],
        edits: &FolderEdits,
        route: &Route,
    ) -> Result<Callee, Unparsed> {
        let title = format_compact!("module.{name}");
        let own = || edits.ids.clone().map(|id| (id, &self.edits[id]));
        let renamed = own().find(|(_, it)| it.role == EditRole::Renames(title.clone()));
        let title = renamed.map_or(title, |(_, edit)| edit.block.clone());
        let switch = own().find(|(_, it)| it.role == EditRole::ModuleSource && it.block == title);
        let switch = switch.map(|(id, edit)| edit.within.unwrap_or(id));

        let name = title.trim_start_matches("module.");
        let assembled = route.assembled.and_then(|module| module.calls.get(name)?.module.as_ref());
        let calls = [&route.calls[..], &[name]].concat();
        let find = |side: usize| self.places.callee(side, &callers[side], origins[side], &calls);
        let is_local = is_local_origin(origins[1]);
        let has_room = self.calls_left > 0 && calls.len() <= MAX_CALL_DEPTH;
        let folders = match (find(0), find(1)) {
            _ if !has_room || !is_local && switch.is_none() => None,
            (Some(old), Some(new)) if switch.is_some() => {
                self.places.differ(&old, &new).then_some([old, new])
            }
            (Some(old), Some(new)) => Some([old, new]),
            // Only one side calls it, so what its folder gains or loses is part of that edit.
            (Some(only), None) | (None, Some(only)) if switch.is_none() => {
                Some([only.clone(), only])
            }
            _ => None,
        };
        let Some(folders) = folders.filter(|it| !self.open.contains(&shown(it))) else {
            let module = assembled.cloned();
            return Ok(Callee::Fixed(
                switch.map(|edit| unseen(module.as_deref(), edit)).or(module),
            ));
        };
        self.calls_left -= 1;
        let is_own = folders[0].shown == folders[1].shown && !folders[1].is_downloaded;
        let owner = switch.or(route.owner).filter(|_| !is_own);
        let is_renamed = !is_own && self.places.is_renamed(&folders);
        self.renamed.extend(is_renamed.then(|| shown(&folders)));
        let route = Route { calls, owner, is_renamed, assembled: assembled.map(Rc::as_ref) };
        self.node(folders, &route).map(Callee::Paired)
    }

    /// An argument for a variable that comes or goes with it is a part of that declaration.
    fn note_declared(&mut self, call: &str, caller: &FolderEdits, called: &FolderEdits) {
        for id in caller.ids.clone() {
            let edit = &self.edits[id];
            if let ([name], Some(module)) = (&edit.path[..], edit.block.strip_prefix("module."))
                && module == call
                && is_declared_by(&self.edits[called.ids.clone()], name.name().unwrap_or(""), edit)
            {
                self.edits[id].role = EditRole::Declares;
            }
        }
    }
}

fn shown(folders: &[ModuleFolder; 2]) -> [String; 2] {
    folders.each_ref().map(|folder| folder.shown.clone())
}

/// Whether one of `edits` adds the variable that `given` adds a value for, or removes it likewise.
pub fn is_declared_by(edits: &[Edit], variable: &str, given: &Edit) -> bool {
    let is_its = |title: &str| title.strip_prefix("var.") == Some(variable);
    let sides = |edit: &Edit| (edit.old.is_some(), edit.new.is_some());
    edits.iter().any(|edit| match (&edit.role, sides(given)) {
        (EditRole::Declares, _) => is_its(&edit.block) && sides(edit) == sides(given),
        (EditRole::Renames(old), (true, false)) => is_its(old),
        (EditRole::Renames(_), (false, true)) => is_its(&edit.block),
        _ => false,
    })
}

/// A module whose old version is not at hand, so that any of it may be what `edit` changes.
fn unseen(module: Option<&Module>, edit: EditId) -> Rc<Module> {
    let mut module = module.cloned().unwrap_or_default();
    module.unseen_edit = Some(edit);
    for call in module.calls.values_mut() {
        call.module = Some(unseen(call.module.as_deref(), edit));
    }
    Rc::new(module)
}

impl PairedModule {
    pub fn ids(&self) -> std::ops::Range<EditId> {
        self.edits.ids.clone()
    }

    pub fn build(&self, choices: Choices) -> Module {
        let mut module = self.edits.module(choices);
        module.folder = self.paths[usize::from(self.owner.is_none_or(choices.is_made))].clone();
        module.is_downloaded = self.is_downloaded;
        for (name, call) in &mut module.calls {
            call.module = self.calls.get(name).and_then(|callee| match callee {
                Callee::Paired(node) => Some(node.shared(choices)),
                Callee::Fixed(module) => module.clone(),
            });
        }
        module
    }

    fn shared(&self, choices: Choices) -> Rc<Module> {
        let build = || Rc::new(self.build(choices));
        let mut made = self.beneath.iter().copied().chain(self.owner).map(choices.is_made);
        let first = made.next().unwrap_or(false);
        match made.all(|other| other == first) && !choices.is_base {
            true => self.built[usize::from(first)].get_or_init(build).clone(),
            false => build(),
        }
    }
}
