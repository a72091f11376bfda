//! The parts of forcing values that change, and what is known about who changed them.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::notation::last_part;
use crate::cause::{Certainty, Origin, Why};
use crate::finding::situation::Situation;
use crate::plan::revision::EditRole;
use crate::plan::{
    Action, Instance, InstanceId, Key, Matching, Mode, Node, Path, Tolerance, Value, contains_all,
};

/// An instance with more changing parts than this was edited.
const MAX_PARTS: usize = 24;
/// The same, with those that are only reset.
const MAX_PARTS_AND_RESETS: usize = 4 * MAX_PARTS;

pub struct Symptom<'a> {
    pub id: InstanceId,
    pub instance: &'a Instance,
    /// The attribute that the plan marks, which has `path` in it.
    pub forcing: Path,
    pub path: Path,
    pub before: &'a Value,
    pub after: &'a Value,
}

impl<'a> Symptom<'a> {
    /// The outermost attribute.
    pub fn argument(&self) -> &str {
        self.path.first().and_then(Key::name).unwrap_or_default()
    }

    /// The innermost one.
    pub fn name(&self) -> &str {
        self.path.iter().rev().find_map(Key::name).unwrap_or_default()
    }

    pub fn is_gained(&self) -> bool {
        is_absent(self.before) && !is_absent(self.after) && !self.after.has_unknown()
    }

    /// A block that changes is printed twice, so a cut makes its parts seem to come or go.
    fn may_be_cut(&self) -> bool {
        let is_block = |side: &Value| {
            side.as_list().is_some_and(|items| items.iter().any(|it| it.as_object().is_some()))
        };
        let is_in_block = self.path.len() > self.forcing.len()
            && self.path.iter().any(|key| key.name().is_none());
        self.instance.is_damaged
            && (is_in_block && (self.is_lost() || self.is_gained()) || is_block(self.before))
    }

    pub fn is_lost(&self) -> bool {
        is_absent(self.after) && !is_absent(self.before)
    }
}

/// Whether a secret is empty is part of the secret.
pub fn is_absent(value: &Value) -> bool {
    if matches!(value, Value::Sensitive(_)) { value.is_null() } else { value.is_empty() }
}

/// Whether it is what a platform or a provider fills in: a switch, a number, a word or an id.
/// Prose, a host's name, a list or a block is more often a person's.
pub fn is_setting(value: &Value) -> bool {
    let is_host = |text: &str| {
        text.matches('.').count() > 1
            && text.ends_with(char::is_alphabetic)
            && !text.contains(['/', '@'])
    };
    value.scalar_text().is_some_and(|text| !text.contains(char::is_whitespace) && !is_host(text))
}

pub struct Symptoms<'s, 'a> {
    pub situation: &'s Situation<'a>,
    /// By instance.
    pub all: Vec<Symptom<'a>>,
    gainers: OnceCell<FxHashMap<(String, Path), usize>>,
    has_timer: OnceCell<bool>,
    images: OnceCell<FxHashMap<&'a str, InstanceId>>,
}

impl<'s, 'a> Symptoms<'s, 'a> {
    pub fn of(situation: &'s Situation<'a>) -> Self {
        let mut all = Vec::new();
        for (id, instance, paths) in situation.forced() {
            let start = all.len();
            for forcing in paths {
                let node = Node::new(instance.before().at(&forcing), instance.after().at(&forcing));
                all.extend(parts(node, &forcing).into_iter().map(
                    |(path, Node { before, after })| Symptom {
                        id,
                        instance,
                        forcing: forcing.clone(),
                        path,
                        before,
                        after,
                    },
                ));
            }
            if all.len() - start > MAX_PARTS || all[start..].iter().any(Symptom::may_be_cut) {
                all.truncate(start);
            }
        }
        Self {
            situation,
            all,
            gainers: OnceCell::new(),
            has_timer: OnceCell::new(),
            images: OnceCell::new(),
        }
    }

    /// The old and the new text, unless either is none or a secret.
    pub fn texts<'v>(&self, symptom: &Symptom<'v>) -> Option<(&'v str, &'v str)> {
        let texts = symptom.before.scalar_text().zip(symptom.after.scalar_text());
        texts.filter(|(old, new)| !old.is_empty() && !new.is_empty() && !self.is_secret(symptom))
    }

    /// Whether a `time_rotating` or its kin changes, which is meant to bring a new time.
    pub fn has_timer(&self) -> bool {
        *self.has_timer.get_or_init(|| {
            self.situation
                .changed()
                .any(|(_, one)| one.address.resource_type().starts_with("time_"))
        })
    }

    pub fn is_secret(&self, symptom: &Symptom) -> bool {
        self.situation.changes_a_secret(symptom.id, std::slice::from_ref(&symptom.path))
    }

    /// The best guesses at where an instance's change starts.
    pub fn origins(&self, id: InstanceId) -> impl Iterator<Item = &'a Origin<'a>> {
        let causes = self.situation.causes;
        causes
            .origins_of(id)
            .into_iter()
            .filter(|end| end.likely)
            .map(|end| &causes.origins[end.id])
    }

    /// The roles of the edits that cause an instance's change.
    pub fn edits(&self, id: InstanceId) -> impl Iterator<Item = &'a EditRole> {
        let revision = self.situation.plan.revision.as_ref();
        self.origins(id).filter_map(move |origin| match origin {
            Origin::Edit(edit) => Some(&revision?.edits[*edit].role),
            _ => None,
        })
    }

    /// Whether an edit of a value, or another resource's change, accounts for it.
    pub fn is_edited(&self, symptom: &Symptom) -> bool {
        let is_of_a_value = |role: &EditRole| {
            !matches!(
                role,
                EditRole::ProviderVersion(_) | EditRole::ModuleSource | EditRole::Statement(_)
            )
        };
        let mut links = self.situation.causes.links(symptom.id).into_iter();
        self.edits(symptom.id).any(is_of_a_value)
            || self.origins(symptom.id).any(|origin| matches!(origin, Origin::Overridden(_)))
            || links.any(|(link, certainty)| {
                certainty >= Certainty::Likely
                    && matches!(&link.why, Why::Reads { path, .. } if path.first() == symptom.path.first())
            })
    }

    /// Whether a base shows that nothing in the pull request changes it.
    pub fn is_unedited(&self, symptom: &Symptom) -> bool {
        self.situation.causes.blame.is_some() && self.edits(symptom.id).next().is_none()
    }

    /// Whether to offer a cause that the plan cannot tell from an edit. That is noise in a review,
    /// unless a base rules the edit out. But whoever pastes a few lines is asking why.
    pub fn wants_guesses(&self, symptom: &Symptom) -> bool {
        self.situation.plan.excerpt && self.situation.plan.config().is_none()
            || self.is_unedited(symptom)
    }

    /// Whether the configuration is known not to set the attribute.
    pub fn is_unset(&self, symptom: &Symptom) -> bool {
        crate::cause::is_configured(self.situation.index, symptom.id, symptom.argument())
            == Some(false)
    }

    /// How many blocks of its type gain the same attribute.
    pub fn fellow_gainers(&self, symptom: &Symptom) -> usize {
        let counts = self.gainers.get_or_init(|| {
            let (mut counts, mut seen) = (FxHashMap::default(), FxHashSet::default());
            for one in self.all.iter().filter(|one| one.is_gained()) {
                let block =
                    self.situation.index.namesakes(self.situation.index.resource_id(one.id))[0];
                let count = counts
                    .entry((one.instance.address.resource_type().to_owned(), one.path.clone()));
                *count.or_default() += usize::from(seen.insert((block, &one.path)));
            }
            counts
        });
        counts
            .get(&(symptom.instance.address.resource_type().to_owned(), symptom.path.clone()))
            .copied()
            .unwrap_or(0)
    }

    /// The data source, read while planning, that passes `is_image` and has this as its result.
    pub fn image_source(&self, text: &str, is_image: fn(&Instance) -> bool) -> Option<InstanceId> {
        let images = self.images.get_or_init(|| {
            let all = self.situation.plan.instances.iter().enumerate().rev();
            let read = all.filter(|(_, one)| {
                one.address.mode == Mode::Data && *one.action() == Action::NoOp && is_image(one)
            });
            let results = read.flat_map(|(id, one)| {
                let names = ["id", "image_id", "self_link", "name", "value", "insecure_value"];
                names.into_iter().filter_map(move |name| {
                    Some((last_part(one.after().attribute(name).as_str()?), id))
                })
            });
            results.collect()
        });
        images.get(last_part(text)).copied()
    }
}

/// The smallest parts that differ. A list that changes its elements or their order is one part.
fn parts<'a>(node: Node<'a>, path: &[Key]) -> Vec<(Path, Node<'a>)> {
    let mut found = Vec::new();
    collect(node, &mut path.to_vec(), &mut found);
    if found.len() > MAX_PARTS_AND_RESETS {
        return found;
    }
    // Within a block that is planned afresh, what the provider fills in is reset.
    let is_reset = |(own, node): &(Path, Node)| {
        let is_in_block =
            own.len() > path.len() && own.iter().any(|key| matches!(key, Key::Index(_)));
        node.is_noise(Tolerance::Empties)
            || is_in_block && (node.after.is_unknown() || node.is_noise(Tolerance::Unset))
    };
    if !found.iter().all(is_reset) {
        found.retain(|part| !is_reset(part));
    } else if found.iter().any(|(_, node)| node.after.is_unknown()) {
        found.retain(|(_, node)| node.after.is_unknown());
    }
    if found.is_empty() { vec![(path.to_vec(), node)] } else { found }
}

fn collect<'a>(node: Node<'a>, path: &mut Path, found: &mut Vec<(Path, Node<'a>)>) {
    if found.len() > MAX_PARTS_AND_RESETS || node.is_same(Tolerance::Exact) {
        return;
    }
    let is_one_part = [node.before, node.after].iter().any(|it| matches!(it, Value::Sensitive(_)))
        || node.before.as_list().zip(node.after.as_list()).is_some_and(|(old, new)| {
            old.iter().any(|it| it.as_object().is_none()) || contains_all(new, old)
        });
    let Some(children) = node.children(Matching::ByPosition).filter(|_| !is_one_part) else {
        return found.push((path.clone(), node));
    };
    for (step, child) in children {
        path.push(step.key());
        collect(child, path, found);
        path.pop();
    }
}
