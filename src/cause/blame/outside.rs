//! What a change comes from, where the base itself differs from the state.

use super::blamer::Blamer;
use crate::cause::arguments::has_source;
use crate::cause::origin::Origin;
use crate::eval::last_applied;
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::plan::config::Resource;
use crate::plan::expr::Kind;
use crate::plan::revision::{EditId, EditRole};
use crate::plan::{Action, InstanceId, Key, Mode, Path, Value, differences};

/// Words in the types of data sources whose answer to the same question changes over time.
const UNSTEADY: [&str; 8] =
    ["remote_state", "parameter", "secret", "image", "version", "http", "external", "outputs"];

impl<'p> Blamer<'_, 'p> {
    /// Whether something outside the pull request may well change what a trace gives.
    pub(super) fn has_rival(
        &mut self,
        id: InstanceId,
        trace: &Trace<'p>,
        unseen: &[EditId],
    ) -> bool {
        let index = self.index;
        let (mut is_unsteady, mut reads_outside) = (false, false);
        for read in self.differ.reads(trace, true) {
            let data_source = match *read.leaf() {
                Leaf::Data(name, config) => Some((name, Some(config))),
                // What a late read finds is no part of this plan.
                Leaf::Attribute(other, ..) if *index.instance(other).action() == Action::Read => {
                    None
                }
                Leaf::Attribute(other, ..) if index.instance(other).address.mode == Mode::Data => {
                    Some((index.resource_of(other).block, index.resource_of(other).config))
                }
                _ => None,
            };
            reads_outside |= data_source.is_some() || matches!(read.leaf(), Leaf::Outside(_));
            is_unsteady |= matches!(read.leaf(), Leaf::Hidden);
            is_unsteady |= data_source.is_some_and(|(name, config)| may_find_news(name, config));
        }
        // A string that only looks like a path proves nothing, unless something reads files.
        let is_loose = |&edit: &EditId| {
            self.variants.unseen_inputs.contains(&edit)
                || self.edits()[edit].role != EditRole::ModuleSource && !reads_outside
        };
        is_unsteady
            || trace.holds(Holds::HIDDEN)
            || !has_source(index, id) && !index.comes_or_goes(id)
            || unseen.iter().any(is_loose)
    }

    pub(super) fn outside_value(
        &mut self,
        id: InstanceId,
        path: &Path,
        trace: &Trace<'p>,
    ) -> Origin<'p> {
        let instance = self.index.instance(id);
        if self.has_drifted(id, path) {
            return Origin::Drift(id, path.clone());
        }
        if instance.before().at(path).same_as(instance.after().at(path))
            && instance.before().at(path) == instance.after().at(path)
        {
            return Origin::Provider(id, path.clone());
        }
        let changes = differences(instance.before().at(path), instance.after().at(path), &[]);
        let is_gained = |value: &Value| {
            let text = value.scalar_text().filter(|text| !text.is_empty());
            text.is_none_or(|text| {
                changes
                    .iter()
                    .any(|it| it.new_text().contains(text) && !it.old_text().contains(text))
            })
        };
        self.read_outside(id, path, trace, &is_gained)
            .unwrap_or(Origin::Unapplied(id, path.clone()))
    }

    pub(super) fn outside_of_unset(&self, id: InstanceId, path: &Path) -> Origin<'p> {
        match () {
            _ if self.has_drifted(id, path) => Origin::Drift(id, path.clone()),
            // Its argument may have been removed earlier.
            _ if self.index.instance(id).after().at(path).is_empty() => {
                Origin::Unapplied(id, path.clone())
            }
            _ => Origin::Provider(id, path.clone()),
        }
    }

    pub(super) fn outside_presence(&mut self, id: InstanceId, trace: &Trace<'p>) -> Origin<'p> {
        let key = self.index.instance(id).address.key.as_ref().and_then(Key::name);
        let gives_key = |value: &Value| {
            key.zip(value.scalar_text()).is_none_or(|(key, text)| key.contains(text))
        };
        self.read_outside(id, &Path::new(), trace, &gives_key)
            .unwrap_or(Origin::Unapplied(id, Path::new()))
    }

    fn has_drifted(&self, id: InstanceId, path: &[Key]) -> bool {
        let refreshed = self.index.instance(id).before().at(path);
        self.index.drift_of(id).is_some()
            && !differences(last_applied(self.index, id, path), refreshed, &[]).is_empty()
    }

    /// The first thing that it reads which is not in the files, and whose value fits the change.
    fn read_outside(
        &mut self,
        id: InstanceId,
        path: &Path,
        trace: &Trace<'p>,
        fits: &dyn Fn(&Value) -> bool,
    ) -> Option<Origin<'p>> {
        let (index, reads) = (self.index, self.differ.reads(trace, true));
        let found = reads.iter().filter_map(|read| match *read.leaf() {
            Leaf::Volatile(function) => {
                Some((0, Origin::Volatile(id, path.clone(), Some(function))))
            }
            Leaf::Attribute(other, ref theirs, _) if self.has_drifted(other, theirs) => {
                Some((1, Origin::Drift(other, theirs.clone())))
            }
            Leaf::Attribute(other, ref theirs, _) => {
                let source = index.instance(other);
                let is_read = source.address.mode == Mode::Data && *source.action() == Action::NoOp;
                (is_read && fits(source.after().at(theirs)))
                    .then(|| (2, Origin::Data(other, Vec::new())))
            }
            Leaf::Variable(name, ref part) => {
                let value = index.plan.variables.get(name)?.at(part);
                fits(value).then_some((3, Origin::Overridden(name)))
            }
            Leaf::Data(name, config) => {
                may_find_news(name, Some(config)).then_some((4, Origin::UnlistedData(id, name)))
            }
            _ => None,
        });
        found.min_by_key(|(rank, _)| *rank).map(|(_, origin)| origin)
    }
}

/// `name` is as in `data.aws_ami.this`.
fn may_find_news(name: &str, config: Option<&Resource>) -> bool {
    let newest = config.and_then(|config| config.arguments.get("most_recent"));
    let kind = name.split('.').nth(1).unwrap_or_default();
    newest.is_some_and(|it| it.expr.kind != Kind::Constant(Value::Bool(false)))
        || UNSTEADY.iter().any(|word| kind.contains(word))
}
