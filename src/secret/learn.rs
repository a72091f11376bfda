//! Collects the secrets of plans, so that their copies can be found.

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::announced::{self, of_element};
use super::context::{Context, heeds_siblings};
use super::escapes::{self, Escaping};
use super::excerpt::Veil;
use super::flow::{self, Grip, Ingredients, InputTaints};
use super::json::embedded_json;
use super::known::Known;
use super::members::MemberContexts;
use super::memo::Memo;
use super::shown::{Sentence, shown};
use super::signs::Signs;
use super::values::{is_inert, telling_document};
use super::{counterparts, encodings, looks, tokens};
use crate::plan::config::Source;
use crate::plan::{Action, Change, Plan, Value, module_steps};

/// In larger plans, unchanged instances without marks are not decoded just to read their names.
const MAX_READ_IN_FULL: usize = 5000;
/// A part of a marked document or script is hunted alone if it is this long and looks random.
const MIN_RANDOM: usize = 16;
/// A longer secret is a document or a script, and its random runs may be ids and public keys.
const MAX_PHRASE: usize = 200;
/// A secret's other version may reveal a third, in another resource or plan.
const MAX_ROUNDS: usize = 3;

#[derive(Default)]
pub struct Secrets {
    pub known: Known,
    pub members: MemberContexts,
    /// What the name of each output says about its value.
    pub outputs: FxHashMap<CompactString, Context>,
    /// The pieces of source that have a literal of a secret, however short.
    pub veils: FxHashMap<Source, Veil>,
    pub inputs: InputTaints,
    /// Beside a base: the arguments whose values have been followed, and the files likewise.
    pub followed: FxHashSet<Rc<Source>>,
    pub followed_files: FxHashSet<Rc<str>>,
    /// Where the search for them stopped short.
    pub notices: Vec<Sentence>,
}

impl Secrets {
    pub fn of(plans: &[Plan]) -> Self {
        let mut learner = Learner {
            secrets: Self::default(),
            block_names: block_names(plans),
            searched: Memo::default(),
        };
        for plan in plans {
            for (name, value) in &plan.variables {
                learner.value(Context::Plain.under(name), value);
            }
            for output in &plan.outputs {
                let said = Context::of_name(&output.name);
                let context = if said.is_telling() { Context::Named } else { said };
                learner.secrets.outputs.insert(output.name.as_str().into(), context);
            }
            for (context, change) in changes(plan) {
                learner.change(context, change);
            }
            let flow = flow::follow(plan, &mut learner.secrets.inputs);
            learner.flow(flow);
        }
        if (0..MAX_ROUNDS).all(|_| learner.other_versions(plans)) {
            learner.secrets.notices.push(Sentence::new(shown!(
                "Old and new versions of secrets are followed for {} steps. A secret that is known only through a longer chain may be shown.",
                MAX_ROUNDS
            )));
        }
        let is_unread =
            |plan: &Plan| !plan.instances.iter().all(|it| is_worth_reading(plan, &it.change));
        if plans.iter().any(is_unread) {
            learner.secrets.notices.push(Sentence::new(shown!(
                "In a plan of over {} instances, unchanged ones without a sensitive value are not searched for secrets. If only they show a value to be secret, its copies are not hidden.",
                MAX_READ_IN_FULL
            )));
        }
        learner.secrets
    }
}

fn is_worth_reading(plan: &Plan, change: &Change) -> bool {
    plan.instances.len() <= MAX_READ_IN_FULL
        || change.action != Action::NoOp
        || change.before.may_be_sensitive()
        || change.after.is_some()
}

fn changes(plan: &Plan) -> impl Iterator<Item = (Context, &Change)> {
    let instances = plan.instances.iter().map(|instance| (&instance.address, &instance.change));
    let drift = plan.drift.iter().map(|drift| (&drift.address, &drift.change));
    let outputs =
        plan.outputs.iter().map(|output| (Context::Plain.under(&output.name), &output.change));
    (instances.chain(drift))
        .filter(move |(_, change)| is_worth_reading(plan, change))
        .map(|(address, change)| (Context::of_type(address.resource_type()), change))
        .chain(outputs)
}

/// The names of resources and modules, which the code shows to anyone who reviews it.
fn block_names(plans: &[Plan]) -> FxHashSet<&str> {
    let (mut names, mut modules) = (FxHashSet::default(), FxHashSet::default());
    for address in plans.iter().flat_map(|plan| &plan.instances).map(|instance| &instance.address) {
        names.insert(address.name());
        if modules.insert(address.module()) {
            names.extend(module_steps(address.module()).map(|step| step.name));
        }
    }
    names
}

struct Learner<'a> {
    secrets: Secrets,
    block_names: FxHashSet<&'a str>,
    /// The texts whose announced secrets are known.
    searched: Memo<()>,
}

impl Learner<'_> {
    /// Whether any is new.
    fn other_versions(&mut self, plans: &[Plan]) -> bool {
        let count = self.secrets.known.len();
        for (_, change) in plans.iter().flat_map(changes) {
            for text in counterparts::of(change, &self.secrets.known) {
                self.escaped_secret(&text);
            }
        }
        self.secrets.known.len() > count
    }

    fn change(&mut self, context: Context, change: &Change) {
        let (before, after) = (change.before.get(), change.after());
        self.value(context, before);
        let (Value::Object(old), Value::Object(new)) = (before, after) else {
            return self.value(context, after);
        };
        let is_news =
            |name, old: &Value, new: &Value| !is_inert(new) && (old != new || heeds_siblings(name));
        for (name, _, member) in old.zip(new).filter(|(name, old, new)| is_news(name, old, new)) {
            self.value(self.secrets.members.of(context, name, &[new]), member);
        }
    }

    fn value(&mut self, context: Context, value: &Value) {
        match value {
            Value::Sensitive(inner) => self.all_of(inner),
            Value::String(text) | Value::Number(text)
                if context.hides(value) && is_worth_hunting(context, text) =>
            {
                self.secret(text);
            }
            Value::String(text) => self.announced_in(text),
            Value::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    self.value(of_element(context, items, position), item);
                }
            }
            Value::Object(members) => {
                for (context, member) in self.secrets.members.each(context, members) {
                    if !is_inert(member) {
                        self.value(context, member);
                    }
                }
            }
            _ => {}
        }
    }

    fn all_of(&mut self, value: &Value) {
        value.for_each_leaf(&mut Vec::new(), &mut |path, leaf| {
            leaf.scalar_text().into_iter().for_each(|text| self.secret(text));
            path.iter().filter_map(|key| key.name()).for_each(|key| self.random_runs(key));
        });
        if matches!(value, Value::List(_) | Value::Object(_)) {
            self.secrets.known.add_collection(value);
        }
    }

    fn flow(&mut self, flow: Ingredients) {
        self.secrets.veils.extend(flow.veils);
        self.secrets.followed.extend(flow.followed);
        self.secrets.followed_files.extend(flow.followed_files);
        for (value, context, grip) in flow.reached {
            match grip {
                Grip::Itself if context == Context::Whole => self.all_of(value),
                Grip::Itself => self.value(context, value),
                Grip::Copy | Grip::Part => {
                    for text in strings(value).into_iter().filter(|text| context.hides_text(text)) {
                        // It has other uses, in which plain words must stay readable.
                        let is_the_secret = grip == Grip::Copy && context >= Context::Named;
                        if is_the_secret && Context::Possible.hides_text(text) {
                            self.secret(text);
                        }
                        self.random_runs(text);
                    }
                }
                Grip::Bystander => {}
            }
        }
        flow.former.into_iter().flat_map(strings).for_each(|text| self.random_runs(text));
    }

    fn announced_in(&mut self, text: &str) {
        let signs = Signs::of(text.as_bytes());
        if signs.is_plain() {
            let mut has_token = false;
            tokens::find(text.as_bytes(), signs, &mut |_| has_token = true);
            if !has_token {
                return;
            }
        }
        if self.searched.get(text).is_none() {
            self.search(text, signs);
            self.searched.insert(text, ());
        }
    }

    fn search(&mut self, text: &str, signs: Signs) {
        if let Some(document) = telling_document(text) {
            return self.value(Context::Plain, &document);
        }
        let is_continued = signs.has_line_break() && text.contains("\\\n");
        let joined = is_continued.then(|| Escaping::Backslash.undo(text.as_bytes()));
        for bytes in joined.flatten().iter().map(|one| &one.bytes[..]).chain([text.as_bytes()]) {
            let mut found = Vec::new();
            announced::find(bytes, signs, &mut |range, context| found.push((range, context)));
            tokens::find(bytes, signs, &mut |range| found.push((range, Context::Likely)));
            for (range, context) in found {
                let secret = str::from_utf8(&bytes[range]).unwrap_or_default();
                if is_worth_hunting(context.min(Context::Likely), secret) {
                    self.with_random_parts(secret);
                }
            }
        }
    }

    /// A secret as it stood in a text, whose escapes and quotes it may have taken on.
    fn escaped_secret(&mut self, text: &str) {
        for form in escapes::plain_forms(text).iter().map(String::as_str).chain([text]) {
            self.secret(form);
            self.secret(form.trim_matches(['"', '\'']));
        }
    }

    /// A secret, and those of its parts that may be used apart from it.
    fn secret(&mut self, text: &str) {
        if !self.with_random_parts(text) {
            return;
        }
        self.announced_in(text);
        embedded_json(text).unwrap_or_default().for_each_leaf(&mut Vec::new(), &mut |_, leaf| {
            if let Some(part) = leaf.as_str().filter(|part| is_key_material(part)) {
                self.secrets.known.add(part);
            }
        });
        if let Some(content) = encodings::decoded_text(text) {
            self.with_random_parts(&content);
            self.announced_in(&content);
        }
    }

    /// Lines are hunted alone because a key is often indented where it is used.
    fn with_random_parts(&mut self, text: &str) -> bool {
        let text = text.trim();
        let is_new = !self.block_names.contains(text) && self.secrets.known.add(text);
        if is_new && text.contains('\n') {
            for line in text.lines().map(str::trim).filter(|line| is_key_material(line)) {
                self.secrets.known.add(line);
            }
        }
        if is_new {
            self.random_runs(text);
        }
        is_new
    }

    fn random_runs(&mut self, text: &str) {
        if text.len() <= MAX_PHRASE && !looks::is_public(text) {
            looks::random_runs(text).for_each(|run| _ = self.secrets.known.add(run));
        }
    }
}

fn strings(value: &Value) -> Vec<&str> {
    let mut found = Vec::new();
    value.for_each_leaf(&mut Vec::new(), &mut |_, leaf| found.extend(leaf.as_str()));
    found
}

/// The less a name says, the likelier its value is a name or an id that others need to show.
fn is_worth_hunting(context: Context, text: &str) -> bool {
    let is_plain_words =
        || text.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_./ ".contains(&byte));
    match context {
        Context::Named | Context::Whole => true,
        Context::Member | Context::Likely => !is_plain_words(),
        _ => looks::is_random(text) || is_key_material(text),
    }
}

fn is_key_material(text: &str) -> bool {
    let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let is_hex = || text.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.len() >= MIN_RANDOM
        && !text.contains([' ', ':'])
        && (kinds.iter().all(|is_of_kind| text.as_bytes().iter().any(is_of_kind)) || is_hex())
}
