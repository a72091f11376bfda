//! The words on a node, and the room they need.

use itertools::Itertools;

use super::grouping::{Cluster, CommonTrait};
use super::index::step_text;
use super::outline::{Item, Outline};
use super::starts::MAX_OTHER_EDITS;
use super::{NodeKey, NodeTally, SceneIndex, Size, action_name, edit_place, edits};
use crate::prose::counted;
use crate::review::{
    Action, EditId, Instance, InstanceId, PlanReview, ResourceId, Role, in_module,
};

/// Measurements that the layout and the drawing must agree on.
pub mod metrics {

    pub const PADDING: i32 = 9;
    pub const CARD_HEIGHT: i32 = 40;
    pub const LINE_HEIGHT: i32 = 14;
    pub const SMALL: Font = Font(110);
    /// 12.5 px, and wider for being bold.
    pub const NAME: Font = Font(139);

    /// A proportional font, by its size in tenths of a pixel.
    #[derive(Clone, Copy)]
    pub struct Font(i32);

    impl Font {
        /// A little more than common system fonts need: there is no font here to ask.
        pub fn width(self, text: &str) -> i32 {
            text.chars().map(hundredths_of_em).sum::<i32>() * self.0 / 1000
        }

        /// Cuts the middle out of text that is too wide, since names differ most at their ends.
        pub fn fit(self, text: &str, width: i32) -> String {
            if self.width(text) <= width {
                return text.into();
            }
            let half = (width * 1000 / self.0 - hundredths_of_em('…')) / 2;
            let fitting = |characters: &mut dyn Iterator<Item = char>| {
                let mut used = 0;
                let fits = |character: &char| {
                    used += hundredths_of_em(*character);
                    used <= half
                };
                characters.take_while(fits).map(char::len_utf8).sum::<usize>()
            };
            let (head, tail) = (fitting(&mut text.chars()), fitting(&mut text.chars().rev()));
            format!("{}…{}", &text[..head], &text[text.len() - tail..])
        }
    }

    fn hundredths_of_em(character: char) -> i32 {
        match character {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ' ' | '\'' => 27,
            'f' | 'r' | 't' | '-' | '[' | ']' | '/' | '"' | '(' | ')' => 38,
            'c' | 's' | 'z' | '_' => 50,
            'm' | 'w' | 'M' | 'W' | '…' | '@' | '%' => 88,
            'A'..='Z' | '+' | '~' | '<' | '=' | '>' | '×' => 70,
            // East Asian scripts and emoji.
            '\u{1100}'.. => 116,
            _ => 58,
        }
    }

    /// The room for an action's symbol, which is monospaced, and the gap after it.
    pub fn symbol_width(symbol: &str) -> i32 {
        if symbol.is_empty() { 0 } else { symbol.len() as i32 * 7 + 4 }
    }

    /// The room for the button that unfolds a node.
    pub fn toggle_width(count: &str) -> i32 {
        SMALL.width(count) + if count.is_empty() { 18 } else { 24 }
    }
}

use metrics::{CARD_HEIGHT, LINE_HEIGHT, NAME, PADDING, SMALL, symbol_width, toggle_width};

const WIDEST_TEXT: i32 = 250;
/// A name and its key share a line up to this width.
const WIDEST_KEYED_NAME: i32 = 160;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub symbol: &'static str,
    /// The small first line: a resource type, "module".
    pub kind: String,
    pub name: String,
    /// Small lines beneath the name.
    pub notes: Vec<String>,
    /// The text of the button that unfolds the node, if it has one.
    pub toggle: Option<String>,
    /// The whole address, or what a group holds.
    pub title: String,
}

impl Label {
    pub(super) fn new(
        plan: &PlanReview,
        index: &SceneIndex,
        outline: &Outline,
        item: &Item,
        parent: NodeKey,
    ) -> Self {
        let tally = &item.unit.tally;
        let mut label = match (item.unit.key, &item.group) {
            (_, Some(group)) => group_label(plan, index, group, tally),
            (NodeKey::Module(id), _) => module_label(plan, id, tally),
            (NodeKey::Resource(id), _) => resource_label(plan, id, tally),
            (NodeKey::Edit(id), _) => edit_label(plan, index, id),
            (NodeKey::OtherEdits, _) => other_edits_label(outline.other_edits, item.open),
            _ => instance_label(plan, tally.lead, matches!(parent, NodeKey::Resource(_))),
        };
        if item.unit.key.is_resource() {
            label.notes.extend(remark(&plan.instances[tally.lead], tally));
        }
        label.notes.extend(unrelated_text(index, tally));
        label.kind = SMALL.fit(&label.kind, WIDEST_TEXT);
        label.name = NAME.fit(&label.name, WIDEST_TEXT);
        label.notes.iter_mut().for_each(|note| *note = SMALL.fit(note, WIDEST_TEXT));
        label
    }

    pub(super) fn card_size(&self) -> Size {
        let toggle = self.toggle.as_deref().map_or(0, |count| toggle_width(count) + 2);
        let lines =
            [symbol_width(self.symbol) + SMALL.width(&self.kind), NAME.width(&self.name) + toggle];
        let widest = self.notes.iter().map(|note| SMALL.width(note)).chain(lines).max();
        Size {
            width: widest.unwrap_or(0).max(76) + 2 * PADDING,
            height: CARD_HEIGHT + LINE_HEIGHT * self.notes.len() as i32,
        }
    }

    /// The width of the single line that heads an open box.
    pub(super) fn heading_width(&self) -> i32 {
        toggle_width("") + SMALL.width(&self.kind) + NAME.width(&self.name) + PADDING
    }
}

fn type_text(plan: &PlanReview, id: ResourceId) -> String {
    plan.resources[id].kind().to_string()
}

/// Its module's name, where its own is only `this`.
fn block_name(plan: &PlanReview, id: ResourceId) -> String {
    match plan.goes_by_its_module(id) {
        true => plan.short_module(id).to_string(),
        false => plan.resources[id].name.to_string(),
    }
}

fn instance_label(plan: &PlanReview, id: InstanceId, within_resource: bool) -> Label {
    let instance = &plan.instances[id];
    let (name, key) = (block_name(plan, instance.resource), plan.short_key(id));
    // A key right after a module's name would read as the module's own.
    let gap = if plan.goes_by_its_module(instance.resource) && !key.is_empty() { ": " } else { "" };
    let keyed = format!("{name}{gap}{key}");
    let (name, key) = match key.as_str() {
        "" => (keyed, None),
        key if within_resource => (key.into(), None),
        _ if NAME.width(&keyed) <= WIDEST_KEYED_NAME => (keyed, None),
        key => (name, Some(key.to_owned())),
    };
    let real_name = plan.telling_real_name(id).map(|name| SMALL.fit(name, WIDEST_KEYED_NAME));
    Label {
        symbol: instance.symbol(),
        kind: type_text(plan, instance.resource),
        name,
        notes: key.into_iter().chain(real_name).collect(),
        toggle: None,
        title: instance.address.to_string(),
    }
}

fn resource_label(plan: &PlanReview, id: ResourceId, tally: &NodeTally) -> Label {
    let lead = &plan.instances[tally.lead];
    Label {
        symbol: lead.symbol(),
        kind: type_text(plan, id),
        name: block_name(plan, id),
        notes: mixed_actions(tally).into_iter().collect(),
        toggle: Some(format!("×{}", tally.total())),
        title: lead.address.strip_suffix(lead.key.as_str()).unwrap_or(&lead.address).into(),
    }
}

fn module_label(plan: &PlanReview, id: usize, tally: &NodeTally) -> Label {
    let module = &plan.modules[id];
    let lead = &plan.instances[tally.lead];
    let root = lead.roots.first().filter(|root| root.confidence().is_answer()).map(|root| {
        let doubt = if root.certain { "" } else { "probably " };
        let block = plan.instances[root.instance].resource;
        format!("{doubt}from {}", in_module(plan.short_module(block), plan.short_block(block)))
    });
    Label {
        symbol: tally.worst().symbol(),
        kind: "module".into(),
        name: format!("{}{}", module.name, module.key),
        notes: [actions_text(tally)].into_iter().chain(root).collect(),
        toggle: Some(String::new()),
        title: module.address.to_string(),
    }
}

fn edit_label(plan: &PlanReview, index: &SceneIndex, id: EditId) -> Label {
    let (kind, name) = (edit_place(plan, id), edits(plan)[id].label.to_string());
    let notes = index.blame.words(plan, id).split("; ").map(String::from).collect();
    Label { symbol: "", title: format!("{kind} {name}"), toggle: None, kind, name, notes }
}

fn other_edits_label(count: usize, open: bool) -> Label {
    let mut name = counted(count, "other edit").to_string();
    if open && count > MAX_OTHER_EDITS {
        name = format!("{MAX_OTHER_EDITS} of {name}");
    }
    let toggle = Some(String::new());
    Label { kind: "group".into(), title: name.clone(), name, toggle, ..Label::default() }
}

/// "2 not from this pull request".
fn unrelated_text(index: &SceneIndex, tally: &NodeTally) -> Option<String> {
    let words = index.blame.unrelated_title().to_ascii_lowercase();
    match tally.unrelated {
        0 => None,
        all if all == tally.total() => Some(words),
        some => Some(format!("{some} {words}")),
    }
}

fn group_label(plan: &PlanReview, index: &SceneIndex, group: &Cluster, tally: &NodeTally) -> Label {
    let resources = || group.members.iter().map(|unit| plan.instances[unit.tally.lead].resource);
    let type_of = |id: ResourceId| &plan.resources[id].resource_type;
    let (noun, kind) = match group.members[0].key {
        NodeKey::Module(_) if group.likeness == CommonTrait::Story => {
            ("similar module", "group".into())
        }
        NodeKey::Module(_) => ("module", "group".into()),
        _ if resources().all_equal() => {
            ("instance", type_text(plan, plan.instances[tally.lead].resource))
        }
        _ if resources().map(type_of).all_equal() => {
            ("resource", type_text(plan, plan.instances[tally.lead].resource))
        }
        _ => ("resource", "several types".into()),
    };
    let name = counted(group.members.len(), noun).to_string();
    let actions = match group.members[0].key {
        NodeKey::Module(_) => Some(actions_text(tally)),
        _ => mixed_actions(tally),
    };
    let notes: Vec<_> = actions.into_iter().chain(likeness_text(plan, index, group)).collect();
    let title = [&name, &kind].into_iter().chain(&notes).join(", ");
    Label { symbol: tally.worst().symbol(), title, toggle: Some(String::new()), kind, name, notes }
}

fn likeness_text(plan: &PlanReview, index: &SceneIndex, group: &Cluster) -> Option<String> {
    let (first, last) = (group.members.first()?, group.members.last()?);
    let name = |key, lead: InstanceId| match key {
        NodeKey::Module(id) => format!("{}{}", plan.modules[id].name, plan.modules[id].key),
        _ => format!("{}{}", block_name(plan, plan.instances[lead].resource), plan.short_key(lead)),
    };
    let landmark = group.landmark.map(|id| block_name(plan, id));
    Some(match (group.likeness, landmark, index.marks[first.tally.lead].step) {
        (CommonTrait::Story, Some(landmark), 0) => format!("that depend on {landmark}"),
        (CommonTrait::Story, Some(landmark), step) => {
            format!("{} from {landmark}", step_text(step))
        }
        (CommonTrait::Rest, ..) => "all the others".into(),
        _ => format!("{} … {}", name(first.key, first.tally.lead), name(last.key, last.tally.lead)),
    })
}

fn mixed_actions(tally: &NodeTally) -> Option<String> {
    (tally.actions().count() > 1).then(|| actions_text(tally))
}

/// "3 replace, 1 update".
pub fn actions_text(tally: &NodeTally) -> String {
    let part = |(action, count)| format!("{count} {}", action_name(action));
    tally.actions().map(part).join(", ")
}

/// What the symbol leaves unsaid.
fn remark(instance: &Instance, tally: &NodeTally) -> Option<String> {
    if tally.left_behind > 0 {
        let share = (tally.left_behind < tally.total()).then(|| format!("{} ", tally.left_behind));
        return Some(share.unwrap_or_default() + "left behind");
    }
    // Where a root has causes too, its diff does not tell its own edits from theirs.
    if tally.has_root && instance.causes.is_empty() {
        let role = if instance.action == Action::Replace { Role::Forces } else { Role::Edit };
        let lines = instance.diff.0.iter().filter(|line| line.role == role && !line.key.is_empty());
        let outermost = lines.min_set_by_key(|line| line.depth);
        const MAX_KEYS: usize = 2;
        let keys = outermost.iter().take(MAX_KEYS).map(|line| &line.key).join(", ");
        let more = if outermost.len() > MAX_KEYS { ", …" } else { "" };
        let edited = instance.action != Action::Create && !keys.is_empty();
        return edited.then(|| format!("changed: {keys}{more}"));
    }
    let remarks = [
        (instance.deposed.is_some(), "deposed object"),
        (instance.imported, "imported"),
        (instance.moved_from.is_some() && !tally.has_root, "moved"),
    ];
    remarks.into_iter().find(|(applies, _)| *applies).map(|(_, text)| text.into())
}
