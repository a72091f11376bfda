//! The origins of a plan's changes, in the user's own terms and files.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Case;
use crate::cause::{self, ChainEnd, Level};
use crate::plan::config::Source;
use crate::plan::{Action, ActionReason, InstanceId, Key, ModuleId, without_keys};
use crate::prose::counted;
use crate::review::{self, Origin, OriginKind, OriginRef, PlanReview};
use crate::secret::{Sentence, shown};

/// Origins listed for one change beside the best guess.
const MAX_UNLIKELY: usize = 8;

impl<'p> Case<'_, 'p> {
    /// Lists the origins that are anything's best guess, weightiest first, and then the others.
    pub(super) fn add_origins(&self, review: &mut PlanReview) {
        let ends = self.listed_origins(review);
        let mut weights = vec![None; self.causes.origins.len()];
        for (instance, ends) in review.instances.iter().zip(&ends) {
            for end in ends {
                let (destroyed, changed) = weights[end.id].get_or_insert((0, 0));
                *destroyed += usize::from(end.likely && instance.action >= review::Action::Delete);
                *changed += usize::from(end.likely);
            }
        }
        let used = (0..weights.len()).filter(|&id| weights[id].is_some());
        let mut positions = vec![None; weights.len()];
        for id in used.sorted_by_key(|&id| Reverse(weights[id])) {
            positions[id] = Some(review.origins.len());
            review.origins.push(self.origin(&self.causes.origins[id]));
        }
        let mut unknown =
            review.origins.iter().position(|origin| origin.kind == OriginKind::Unknown);
        for (instance, ends) in review.instances.iter_mut().zip(ends) {
            let refs = ends.iter().map(|end| OriginRef {
                origin: positions[end.id].expect("it has a weight"),
                certain: end.certain,
                likely: end.likely,
            });
            instance.origins =
                refs.sorted_by_key(|it| (!it.certain, !it.likely, it.origin)).collect();
            if instance.origins.is_empty() && instance.is_changed() {
                let origin = *unknown.get_or_insert_with(|| {
                    review.origins.push(self.origin(&cause::Origin::Unknown));
                    review.origins.len() - 1
                });
                instance.origins.push(OriginRef { origin, certain: false, likely: true });
            }
        }
        let edits = self.plan.revision.as_ref().map_or(0, |revision| revision.edits.len());
        self.add_edits(review, &positions[..edits]);
    }

    /// By instance. An edit stays with at least one, since it would else pass for harmless.
    fn listed_origins(&self, review: &mut PlanReview) -> Vec<Vec<ChainEnd>> {
        let mut listed_edits = FxHashSet::default();
        let lists = review.instances.iter_mut().enumerate().map(|(id, instance)| {
            let all = self.causes.origins_of(id);
            let (count, room) = (all.len(), all.partition_point(|end| end.likely) + MAX_UNLIKELY);
            let kept = all.into_iter().enumerate().filter(|(position, end)| {
                let is_edit = matches!(self.causes.origins[end.id], cause::Origin::Edit(_));
                is_edit && listed_edits.insert(end.id) || *position < room
            });
            let kept = kept.map(|(_, end)| end).collect_vec();
            if kept.len() < count {
                let others = counted(count - kept.len(), "more possible origin");
                let text = Sentence::new(shown!(
                    "Past the limit of {}, this leaves out {}.",
                    MAX_UNLIKELY,
                    others
                ));
                instance.notes.push(review::Note { text, place: None });
            }
            kept
        });
        lists.collect()
    }

    fn origin(&self, origin: &cause::Origin<'p>) -> Origin {
        use cause::Origin::*;
        let about = |kind, id, text: Sentence| {
            let place = self.own_block(id).map(|source| self.position(source));
            Origin {
                kind,
                text,
                last_line: place.as_ref().map(|place| place.line),
                place,
                instance: Some(id),
            }
        };
        let it = |id| Sentence::default().instance(id);
        let part =
            |id, path| Sentence::new("The ").code(self.path(id, path)).words(" of ").instance(id);
        match *origin {
            Edit(id) => self.edit_origin(id),
            Unapplied(id, ref path) => {
                let text = match path.is_empty() {
                    true => it(id).words(shown!(" {}", self.fate(id))),
                    false => Sentence::new("In ").instance(id).words(", ").then(self.change(
                        id,
                        &self.values(id),
                        path,
                    )),
                };
                let why = match self.plan.variables.is_empty() {
                    true => {
                        ". The base asks for the same: it was never applied, or a variable is set outside the files."
                    }
                    false => {
                        ". The base asks for the same, so it was never applied or has been undone."
                    }
                };
                about(OriginKind::Unapplied, id, text.words(why))
            }
            Overridden(name) => {
                let text = Sentence::default().code(shown!("var.{}", self.name(name)));
                let text = text.then(Sentence::marked(
                    " has a new value from outside the files, such as a `-var`.",
                ));
                let declared =
                    self.plan.config().and_then(|root| root.variables.get(name)?.place.as_deref());
                Origin {
                    kind: OriginKind::Unapplied,
                    ..self.written_at(text, declared, true, None)
                }
            }
            UnlistedData(id, name) => about(
                OriginKind::Data,
                id,
                Sentence::default()
                    .code(self.name(name))
                    .words(" seems to return something else now."),
            ),
            Input(ref slot, ref change) => self.input_origin(slot, change.as_deref()),
            Argument(id, ref path) => self.argument(id, path),
            Block(id, ref level) => self.block(id, level),
            Moved(id) => about(OriginKind::Input, id, it(id).words(" moves to this address.")),
            Imported(id) => about(OriginKind::Input, id, it(id).words(" is imported.")),
            Data(id, _) => {
                about(OriginKind::Data, id, it(id).words(" returns something else now."))
            }
            Check(id) => about(
                OriginKind::Data,
                id,
                it(id).then(Sentence::marked(
                    " is in a `check` block, which every apply reads again.",
                )),
            ),
            Drift(id, ref path) if path.is_empty() => {
                about(OriginKind::Drift, id, it(id).words(" was deleted outside Terraform."))
            }
            Drift(id, ref path) => about(
                OriginKind::Drift,
                id,
                part(id, &path[..1]).words(" was changed outside Terraform."),
            ),
            Taint(id) => about(OriginKind::Taint, id, it(id).words(" is tainted.")),
            Deposed(id) => about(
                OriginKind::Taint,
                id,
                Sentence::new("An earlier replacement of ").instance(id).words(" did not finish."),
            ),
            Request(id) => about(
                OriginKind::Request,
                id,
                Sentence::marked("The plan was made with `-replace` for ").instance(id).words("."),
            ),
            DestroyMode => Origin {
                kind: OriginKind::Request,
                ..self.written_at(
                    Sentence::marked("The plan was made with `-destroy`."),
                    None,
                    true,
                    None,
                )
            },
            Volatile(id, ref path, Some(function)) => {
                let made = part(id, path)
                    .words(" is made with ")
                    .code(shown!("{}()", self.name(function)));
                about(OriginKind::Volatile, id, made.words("."))
            }
            Volatile(id, ref path, None) => {
                about(OriginKind::Volatile, id, part(id, path).words(" is unknown by itself."))
            }
            Provider(id, ref path) => about(
                OriginKind::Provider,
                id,
                part(id, path).words(" changes, although the configuration does not ask for it."),
            ),
            Unknown => {
                let text = if self.plan.excerpt {
                    "Something that is missing from this paste."
                } else {
                    "Something that this input does not show."
                };
                Origin {
                    kind: OriginKind::Unknown,
                    text: Sentence::new(text),
                    place: None,
                    last_line: None,
                    instance: None,
                }
            }
        }
    }

    pub(super) fn written_at(
        &self,
        text: Sentence,
        source: Option<&Source>,
        is_secret: bool,
        instance: Option<InstanceId>,
    ) -> Origin {
        let last_line = source.map(|source| source.line + source.text.lines().count().max(1) - 1);
        Origin {
            kind: OriginKind::Input,
            text,
            place: source.map(|it| self.place(it, is_secret)),
            last_line,
            instance,
        }
    }

    fn argument(&self, id: InstanceId, path: &[Key]) -> Origin {
        let values = &self.values(id);
        let text = Sentence::new("In ")
            .instance(id)
            .words(", ")
            .then(self.change(id, values, path))
            .words(".");
        let resource = self.index.resource_of(id);
        let argument =
            resource.config.and_then(|config| config.arguments.get(path.first()?.name()?));
        match argument
            .and_then(|it| it.source.as_deref())
            .filter(|_| self.downloaded_by(resource.module).is_none())
        {
            Some(source) => self.written_at(text, Some(source), values.hides(&path[..1]), Some(id)),
            None => self.written_at(text, self.own_block(id), true, Some(id)),
        }
    }

    fn block(&self, id: InstanceId, level: &Level<'p>) -> Origin {
        let instance = self.index.instance(id);
        let address = level
            .called
            .map_or(instance.address.resource(), |module| self.index.modules[module].address);
        let block = Sentence::default().code(self.name(&without_keys(address)));
        let is_gone = matches!(
            instance.reason,
            Some(ActionReason::NoResourceConfig | ActionReason::NoMoveTarget)
        ) || level.meta.is_none() && self.plan.config().is_some();
        let is_created = *instance.action() == Action::Create;
        let text = match () {
            _ if is_gone && !is_created => block.words(" is no longer in the configuration."),
            _ if instance.reason == Some(ActionReason::WrongRepetition)
                || level.key.is_some()
                || !is_created =>
            {
                Sentence::new("The configuration gives ")
                    .then(block)
                    .words(" other instances than it has.")
            }
            _ => block.words(" is new."),
        };
        let repetition = level.meta.and_then(|meta| meta.repetition()?.source.as_deref());
        let source = repetition.or(level.meta.and_then(|meta| meta.source.as_deref()));
        self.written_at(text, self.downloaded_by(level.module).or(source), true, Some(id))
    }

    /// The block in the user's own files that an instance comes from.
    fn own_block(&self, id: InstanceId) -> Option<&'p Source> {
        let resource = self.index.resource_of(id);
        self.downloaded_by(resource.module)
            .or(resource.config.and_then(|config| config.meta.source.as_deref()))
    }

    /// The call in the user's own files that leads into a downloaded module.
    fn downloaded_by(&self, module: ModuleId) -> Option<&'p Source> {
        let around = self.index.enclosing(module).map(|module| &self.index.modules[module]);
        let outermost = around
            .filter(|module| module.config.is_some_and(|config| config.is_downloaded))
            .last()?;
        outermost.call?.meta.source.as_deref()
    }
}
