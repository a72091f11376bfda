//! What every check may look at, and the only way by which values reach a finding.

use super::tables::value_at;
use crate::cause::{Causes, forcing_paths};
use crate::graph::Graph;
use crate::plan::Index;
use crate::plan::{Action, ActionReason, Change, Instance, InstanceId, Key, Mode, Path, Plan};
use crate::secret::{Redacted, Redactor, Sentence, Shown, bare_value, brief_change, shown};

const MAX_QUOTATION: usize = 300;

pub struct Scene<'a> {
    pub plan: &'a Plan,
    /// The plan of the same stack that came before.
    pub earlier: Option<&'a Plan>,
    pub graph: &'a Graph<'a>,
    pub index: &'a Index<'a>,
    pub causes: &'a Causes<'a>,
    pub redactor: &'a Redactor,
    changed: Vec<InstanceId>,
}

impl<'a> Scene<'a> {
    pub fn new(
        plan: &'a Plan,
        earlier: Option<&'a Plan>,
        graph: &'a Graph<'a>,
        causes: &'a Causes<'a>,
        redactor: &'a Redactor,
    ) -> Self {
        let is_changed =
            |one: &Instance| one.address.mode == Mode::Managed && *one.action() != Action::NoOp;
        let changed =
            (0..plan.instances.len()).filter(|&id| is_changed(&plan.instances[id])).collect();
        Self { plan, earlier, graph, index: &graph.index, causes, redactor, changed }
    }

    pub fn instance(&self, id: InstanceId) -> &'a Instance {
        &self.plan.instances[id]
    }

    pub fn resource_type(&self, id: InstanceId) -> &'a str {
        self.instance(id).address.resource_type()
    }

    /// The managed instances, without deposed objects.
    pub fn current(&self) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        let instances = self.plan.instances.iter().enumerate();
        instances.filter(|(_, one)| one.address.mode == Mode::Managed && one.deposed.is_none())
    }

    /// The managed instances that the plan acts on.
    pub fn changed(&self) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        self.changed.iter().map(|&id| (id, self.instance(id)))
    }

    pub fn replaced(&self) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        self.changed().filter(|(_, instance)| instance.action().is_replace())
    }

    /// The instances that only their forcing attributes replace, each with those.
    pub fn forced(&self) -> impl Iterator<Item = (InstanceId, &'a Instance, Vec<Path>)> {
        let has_no_other_reason = |one: &Instance| {
            !one.tainted && matches!(one.reason, None | Some(ActionReason::CannotUpdate))
        };
        let candidates = self.replaced().filter(move |(_, one)| has_no_other_reason(one));
        candidates
            .map(|(id, one)| (id, one, forcing_paths(self.index, id)))
            .filter(|(.., paths)| !paths.is_empty())
    }

    /// False without the block's source.
    pub fn has_prevent_destroy(&self, id: InstanceId) -> bool {
        let lifecycle =
            self.index.resource_of(id).config.and_then(|config| config.lifecycle.as_ref());
        lifecycle.is_some_and(|lifecycle| lifecycle.prevent_destroy)
    }

    pub fn redacted(&self, id: InstanceId) -> Redacted<'a> {
        self.redactor.change(self.resource_type(id), &self.instance(id).change)
    }

    pub fn text(&self, text: &str) -> Shown {
        self.redactor.text(text)
    }

    pub fn path(&self, id: InstanceId, path: &[Key]) -> Shown {
        self.redactor.path(&self.instance(id).change, path)
    }

    /// Whether a secret changes at one of `paths`, so that a finding must not tell how they differ.
    pub fn changes_a_secret(&self, id: InstanceId, paths: &[Path]) -> bool {
        let values = self.redacted(id);
        paths.iter().any(|path| values.changes_a_secret(path))
    }

    /// A tool's message on one line.
    pub fn quotation(&self, message: &str) -> Sentence {
        let message = self.redactor.message(message);
        let line =
            Shown::join(message.borrowed().pieces(|text| text.split_whitespace().collect()), " ");
        let start = line.borrowed().cut(MAX_QUOTATION);
        Sentence::new(shown!("“{}{}”", start, if start.len() < line.len() { "…" } else { "" }))
    }

    /// An attribute's old value, by a table's dotted path, unless it is hidden or empty.
    pub fn old_value(&self, id: InstanceId, path: &str) -> Option<Shown> {
        bare_value(self.redacted(id).before().part(|before| value_at(before, path)))
    }

    /// "`size` changes from `1` to `2`", or without the values if they are hidden.
    pub fn change_at(&self, id: InstanceId, path: &[Key]) -> Sentence {
        self.change_in(id, &self.instance(id).change, path, " changes")
    }

    pub fn change_in(
        &self,
        id: InstanceId,
        change: &Change,
        path: &[Key],
        verb: &'static str,
    ) -> Sentence {
        let values = self.redactor.change(self.resource_type(id), change);
        let sentence = Sentence::default().code(self.redactor.path(change, path)).words(verb);
        let (before, after) = brief_change(values.at(path));
        if before == after || values.hides(path) {
            return sentence;
        }
        sentence.words(" from ").code(before).words(" to ").code(after)
    }
}
