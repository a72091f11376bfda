//! Writes the `replace_triggered_by` that ties children to their parents.
//!
//! A trigger may only name a resource of its own module, and no key but its own. For anything else
//! the parent's id is passed to a `terraform_data` beside the child.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::finding::Fix;
use crate::finding::fix::{Home, MAX_ENTRIES, hcl_string, index};
use crate::finding::situation::Situation;
use crate::finding::tie::Tie;
use crate::grouping::grouped;
use crate::plan::{Action, InstanceId, Key, without_keys};
use crate::plan::{ModuleId, ResourceId};
use crate::secret::Sentence;

const MAX_BLOCKS: usize = 20;
const MAX_PADDING: usize = 40;

pub fn suggest(situation: &Situation, attachments: &[Tie]) -> Fix {
    let mut writer =
        Writer { situation, sections: Vec::new(), has_marker: false, edited: Vec::new() };
    let resources =
        grouped(attachments.iter().map(|one| (situation.index.resource_id(one.child), one)));
    // The instances of a module share its source.
    let blocks = resources
        .iter()
        .unique_by(|(_, all)| without_keys(situation.instance(all[0].child).address.resource()))
        .collect_vec();
    let is_written =
        blocks.iter().take(MAX_BLOCKS).all(|(resource, all)| writer.tie(*resource, all).is_some());
    let homes = writer.edited.iter().map(|&module| situation.home(module)).unique().collect_vec();
    if let Some(&Home::Downloaded(module)) =
        homes.iter().find(|home| matches!(home, Home::Downloaded(_)))
    {
        return Fix::words(
            Sentence::marked("No lasting fix can be made in your files: `replace_triggered_by` would take an edit of ")
                .then(situation.module_name(module))
                .words(", which is downloaded."),
        );
    }
    let advice = Sentence::marked(if writer.has_marker {
        "For good, tie them together with `replace_triggered_by`. A new `terraform_data` triggers nothing, \
         so apply this by itself, before the change that replaces the parent."
    } else {
        "For good, tie them together with `replace_triggered_by`."
    });
    let sections = grouped(writer.sections.into_iter().unique());
    let mut text = sections
        .iter()
        .map(|(place, blocks)| format!("# {place}:\n{}", blocks.join("\n\n")))
        .join("\n\n");
    if blocks.len() > MAX_BLOCKS {
        text += &format!("\n\n# Likewise for {} more resources.", blocks.len() - MAX_BLOCKS);
    }
    let fix = Fix { advice, snippet: situation.hcl(&text).filter(|_| is_written) };
    situation.if_own(homes.into_iter().find(|&home| home != Home::Own).unwrap_or(Home::Own), fix)
}

struct Writer<'a> {
    situation: &'a Situation<'a>,
    /// Where to put it, and what.
    sections: Vec<(String, String)>,
    has_marker: bool,
    edited: Vec<ModuleId>,
}

impl Writer<'_> {
    /// `None` if an address cannot be written.
    fn tie(&mut self, resource: ResourceId, attachments: &[&Tie]) -> Option<()> {
        let (situation, module) = (self.situation, self.situation.index.resources[resource].module);
        let all = situation
            .index
            .current_instances(resource)
            .filter(|&id| *situation.instance(id).action() != Action::Delete)
            .collect_vec();
        let parents: FxHashMap<_, _> =
            grouped(attachments.iter().map(|one| (one.child, one.parent))).into_iter().collect();
        let first = &parents[&attachments[0].child];
        let mut named = all.iter().chain(attachments.iter().map(|one| &one.parent));
        named
            .try_for_each(|&id| situation.hcl_address(&situation.instance(id).address).map(drop))?;
        let triggers = if all.iter().all(|id| parents.get(id) == Some(first)) {
            first.iter().map(|&parent| self.whole_trigger(parent, module)).join(", ")
        } else if let Some(parent) = self.keyed_alike(&all, attachments) {
            format!("{}[{}].id", situation.index.resources[parent].block, self.own_key(all[0]))
        } else {
            self.keyed_marker(&all, &parents, module)?
        };
        let address = &situation.instance(all[0]).address;
        let place = format!(
            "{}, inside resource \"{}\" \"{}\"",
            self.place(module),
            address.resource_type(),
            address.name()
        );
        self.sections
            .push((place, format!("lifecycle {{\n  replace_triggered_by = [{triggers}]\n}}")));
        Some(())
    }

    /// The parents' resource, if it is in the children's module and each child has its parent's key.
    fn keyed_alike(&self, children: &[InstanceId], attachments: &[&Tie]) -> Option<ResourceId> {
        let index = self.situation.index;
        let resource = index.resource_id(attachments[0].parent);
        let namesake =
            |child| index.instance_of(resource, index.instance(child).address.key.as_ref());
        (index.resources[resource].module == index.resource_of(children[0]).module
            && attachments.iter().all(|one| namesake(one.child) == Some(one.parent))
            && children.iter().all(|&child| namesake(child).is_some()))
        .then_some(resource)
    }

    fn whole_trigger(&mut self, parent: InstanceId, module: ModuleId) -> String {
        let id = self.id_in(parent, module);
        if self.situation.index.resource_of(parent).module == module {
            return id;
        }
        let name = format!("{}_instance", self.name(parent, module));
        self.marker(module, &name, &format!("triggers_replace = {id}"))
    }

    /// One marker per child, so that only those attached to a replaced parent are replaced.
    fn keyed_marker(
        &mut self,
        children: &[InstanceId],
        parents: &FxHashMap<InstanceId, Vec<InstanceId>>,
        module: ModuleId,
    ) -> Option<String> {
        let situation = self.situation;
        let mut entries = Vec::new();
        let width = children
            .iter()
            .filter_map(|&child| {
                Some(hcl_string(situation.instance(child).address.key.as_ref()?.name()?).len())
            })
            .max()
            .unwrap_or(0)
            .min(MAX_PADDING);
        for &child in
            children.iter().sorted_by_key(|&&child| &situation.instance(child).address.key)
        {
            let ids = parents
                .get(&child)
                .into_iter()
                .flatten()
                .map(|&parent| self.id_in(parent, module))
                .join(", ");
            let key = situation
                .instance(child)
                .address
                .key
                .as_ref()
                .filter(|_| children.len() <= MAX_ENTRIES)?;
            entries.push(key.name().map_or(format!("    [{ids}],"), |name| {
                format!("    {:width$} = [{ids}]", hcl_string(name))
            }));
        }
        let (entries, own_key) = (entries.join("\n"), self.own_key(children[0]));
        let address = &situation.instance(children[0]).address;
        let body = if own_key == "each.key" {
            format!("for_each = {{\n{entries}\n  }}\n\n  triggers_replace = each.value")
        } else {
            format!(
                "count = {}\n\n  triggers_replace = [\n{entries}\n  ][count.index]",
                children.len()
            )
        };
        let body = format!("# One entry for each instance of {}.\n  {body}", address.block());
        Some(format!(
            "{}[{own_key}]",
            self.marker(module, &format!("{}_parents", address.name()), &body)
        ))
    }

    fn marker(&mut self, module: ModuleId, name: &str, body: &str) -> String {
        self.has_marker = true;
        self.add(module, format!("resource \"terraform_data\" \"{name}\" {{\n  {body}\n}}"));
        format!("terraform_data.{name}")
    }

    /// An expression for the parent's id in `module`: out through outputs, and in through variables.
    fn id_in(&mut self, parent: InstanceId, module: ModuleId) -> String {
        let (plan, address) = (self.situation.index, &self.situation.instance(parent).address);
        let name = format!("{}_id", self.name(parent, module));
        let around_child = plan.enclosing(module).collect_vec();
        let mut value = format!("{}{}.id", address.block(), index(&address.key));
        let mut at = plan.resource_of(parent).module;
        while let Some(outer) = plan.modules[at].parent.filter(|_| !around_child.contains(&at)) {
            self.add(at, format!("output \"{name}\" {{\n  value = {value}\n}}"));
            value =
                format!("module.{}{}.{name}", plan.modules[at].name, index(&plan.modules[at].key));
            at = outer;
        }
        let inward = around_child.into_iter().take_while(|&inner| inner != at).collect_vec();
        for inner in inward.into_iter().rev() {
            let call =
                format!("{}, inside module \"{}\"", self.place(at), plan.modules[inner].name);
            self.sections.push((call, format!("{name} = {value}")));
            self.add(inner, format!("variable \"{name}\" {{\n  type = string\n}}"));
            (value, at) = (format!("var.{name}"), inner);
        }
        value
    }

    /// An identifier for the parent, from the part of its address that `module` does not share.
    fn name(&self, parent: InstanceId, module: ModuleId) -> String {
        let (index, address) = (self.situation.index, &self.situation.instance(parent).address);
        let around_child = index.enclosing(module).collect_vec();
        let own = index
            .enclosing(index.resource_of(parent).module)
            .take_while(|own| !around_child.contains(own))
            .collect_vec();
        let steps = own.iter().rev().map(|&own| (index.modules[own].name, &index.modules[own].key));
        let key_text = |key: &Key| {
            key.to_string()
                .replace(|other: char| !other.is_ascii_alphanumeric() && other != '-', "")
        };
        let words = steps
            .chain([(address.name(), &address.key)])
            .flat_map(|(name, key)| [Some(name.to_owned()), key.as_ref().map(key_text)]);
        words.flatten().dedup().join("_")
    }

    fn own_key(&self, child: InstanceId) -> &'static str {
        if matches!(self.situation.instance(child).address.key, Some(Key::Index(_))) {
            "count.index"
        } else {
            "each.key"
        }
    }

    fn add(&mut self, module: ModuleId, block: String) {
        let place = self.place(module);
        self.sections.push((place, block));
    }

    /// Names a module whose files the fix edits.
    fn place(&mut self, module: ModuleId) -> String {
        self.edited.push(module);
        match self.situation.index.modules[module].address {
            "" => "In the root module".into(),
            address => format!("In {}", without_keys(address)),
        }
    }
}
