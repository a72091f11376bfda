//! The comment above a block, which says what happens to which instance, and why.

use super::line::{MASK, Sign};
use crate::plan::{Action, ActionReason, Address, Instance, Key, Order};

pub struct Header<'a> {
    pub address: Address,
    pub deposed: Option<&'a str>,
    pub phrase: &'a str,
}

impl<'a> Header<'a> {
    /// Rendered Markdown takes the `#` for a heading's, so it may be gone.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (address, rest) = Address::parse_prefix(text.strip_prefix("# ").unwrap_or(text))?;
        let (deposed, rest) = split_deposed(rest);
        Some(Self { address, deposed, phrase: rest.strip_prefix(' ')? })
    }

    pub fn is_familiar(&self) -> bool {
        self.stated_action().is_some()
    }

    pub fn is_drift(&self) -> bool {
        ["has changed", "has been changed", "has been deleted"].contains(&self.phrase)
    }

    /// Only the block's sign tells the order of a replacement.
    pub fn action(&self, sign: Sign) -> Action {
        let signed = match sign {
            Sign::Add => Action::Create,
            Sign::Remove => Action::Delete,
            Sign::Change => Action::Update,
            Sign::DestroyThenCreate => Action::Replace(Order::DestroyFirst),
            Sign::CreateThenDestroy => Action::Replace(Order::CreateFirst),
            Sign::CreateAndForget => Action::Replace(Order::KeepOld),
            Sign::Read => Action::Read,
            Sign::Forget => Action::Forget,
            Sign::None => Action::Unfamiliar(self.phrase.into()),
        };
        match self.stated_action() {
            Some(Action::Replace(_)) if signed.is_replace() => signed,
            stated => stated.unwrap_or(signed),
        }
    }

    /// Whether a block with this sign does what the header says.
    pub fn agrees_with(&self, sign: Sign) -> bool {
        let signed =
            Header { address: self.address.clone(), deposed: None, phrase: "" }.action(sign);
        self.is_familiar() && self.action(sign) == signed
    }

    fn stated_action(&self) -> Option<Action> {
        let says = |openings: &[&str]| openings.iter().any(|words| self.phrase.starts_with(words));
        Some(if self.replacement_reason().is_some() {
            let keeps_old = self.phrase.contains("will not be destroyed");
            Action::Replace(if keeps_old { Order::KeepOld } else { Order::Unstated })
        } else if says(&["will be created"]) {
            Action::Create
        } else if says(&["will be updated in-place", "has changed", "has been changed"]) {
            Action::Update
        } else if says(&["will be destroyed", "has been deleted"]) {
            Action::Delete
        } else if says(&["will be read during apply"]) {
            Action::Read
        } else if says(&["will no longer be managed", "will be removed from"]) {
            Action::Forget
        } else if says(&["will be opened"]) {
            Action::Open
        } else if says(&["has moved to ", "will be imported", "was deferred"]) {
            Action::NoOp
        } else {
            return None;
        })
    }

    fn replacement_reason(&self) -> Option<ActionReason> {
        let says = |words| self.phrase.starts_with(words);
        if says("must be replaced") {
            Some(ActionReason::CannotUpdate)
        } else if says("is tainted, so") {
            Some(ActionReason::Tainted)
        } else if says("will be replaced, as requested") {
            Some(ActionReason::Requested)
        } else {
            says("will be replaced due to changes in replace_triggered_by")
                .then_some(ActionReason::Triggered)
        }
    }

    /// Records what the header, and the remarks in brackets below it, add to the action.
    pub fn describe(&self, instance: &mut Instance, remarks: &[&str]) {
        instance.deposed = self.deposed.map(String::from);
        instance.reason = self.replacement_reason();
        instance.tainted = instance.reason == Some(ActionReason::Tainted);
        if let Some(new) = self.phrase.strip_prefix("has moved to ").and_then(Address::parse) {
            instance.moved_from = Some(std::mem::replace(&mut instance.address, new).to_string());
        } else if self.phrase == "will be imported" {
            instance.importing = Some(String::new());
        } else if self.phrase == "was deferred" {
            instance.deferred = Some(remarks.join("; "));
            return;
        } else if !self.is_familiar() && !self.phrase.is_empty() {
            instance.reason = Some(ActionReason::Unfamiliar(self.phrase.into()));
        }
        remarks.iter().for_each(|remark| add_remark(instance, remark));
    }
}

fn add_remark(instance: &mut Instance, remark: &str) {
    const ROUTINE: [&str; 3] = ["left over from", "config will be generated", "destroy = false"];
    if let Some(old) = remark.strip_prefix("moved from ") {
        instance.moved_from = Some(old.into());
    } else if let Some(id) = remark.strip_prefix("imported from ") {
        instance.importing = Some(Key::parse_quoted(id).unwrap_or_default().0.into());
    } else if remark.starts_with("will be imported first") {
        instance.importing.get_or_insert_default();
    } else if !ROUTINE.iter().any(|words| remark.starts_with(words)) {
        let moved =
            remark.strip_prefix("because ").and_then(|why| why.split_once(" was moved to "));
        instance.moved_from = instance.moved_from.take().or(moved.map(|(old, _)| old.into()));
        instance.reason.get_or_insert_with(|| remark_reason(remark));
    }
}

fn remark_reason(remark: &str) -> ActionReason {
    let missing = remark.strip_prefix("because ");
    if let Some(missing) = missing.and_then(|why| why.strip_suffix(" is not in configuration")) {
        return match Address::parse(missing) {
            Some(_) => ActionReason::NoResourceConfig,
            None if missing.ends_with(", which") => ActionReason::NoMoveTarget,
            None => ActionReason::NoModule,
        };
    }
    let reasons = [
        ("config refers to values not yet known", ActionReason::ConfigUnknown),
        ("depends on a resource or a module with", ActionReason::DependencyPending),
        ("config will be reloaded to verify", ActionReason::CheckNested),
        ("because resource ", ActionReason::WrongRepetition),
        ("because index ", ActionReason::CountIndex),
        ("because key ", ActionReason::EachKey),
        ("because enabled is false", ActionReason::Disabled),
        ("because lifecycle.destroy = false is", ActionReason::DestroyFalseInConfig),
        ("because lifecycle.destroy = false was", ActionReason::DestroyFalseInState),
    ];
    let known = reasons.into_iter().find(|(words, _)| remark.starts_with(words));
    known.map_or_else(|| ActionReason::Unfamiliar(remark.into()), |(_, reason)| reason)
}

/// The key in a leading ` (deposed object KEY)`, and the text after it.
pub fn split_deposed(text: &str) -> (Option<&str>, &str) {
    let split = text.strip_prefix(" (deposed object ").and_then(|rest| rest.split_once(')'));
    split.map_or((None, text), |(key, rest)| (Some(key), rest))
}

/// `aws_vpc.main` for `resource "aws_vpc" "main" {`.
pub fn block_address(content: &str) -> Option<Address> {
    let (keyword, labels) = content.split_once(' ')?;
    let mode = match keyword {
        "resource" => "",
        "data" => "data.",
        "ephemeral" => "ephemeral.",
        _ => return None,
    };
    Address::parse(&format!("{mode}{}", block_labels(labels)?))
}

/// `action.local_command.notify` for `action "local_command" "notify" {`.
pub fn action_address(content: &str) -> Option<String> {
    Some(format!("action.{}", block_labels(content.strip_prefix("action ")?)?))
}

fn block_labels(labels: &str) -> Option<String> {
    let (kind, rest) = Key::parse_quoted(labels)?;
    let (name, rest) = Key::parse_quoted(rest.trim_start())?;
    let rest = rest.trim_start();
    (rest.starts_with('{') || rest.starts_with(MASK)).then(|| format!("{kind}.{name}"))
}
