//! The tables, and what a line of each says.

use super::table::{FromRow, Table, TableRow};
use super::values::{Conditions, SCOPES};
use crate::plan::Value;

pub static ATTACHMENTS: Table<Attachment> = Table::new(include_str!("tables/attachments.txt"));
pub static GENERATED: Table<Generated> = Table::new(include_str!("tables/generated.txt"));
pub static GUARDS: Table<Guard> = Table::new(include_str!("tables/guards.txt"));
pub static HOLDS_DATA: Table<Holder> = Table::new(include_str!("tables/holds_data.txt"));
pub static IN_PLACE: Table<InPlace> = Table::new(include_str!("tables/in_place.txt"));
pub static RANGES: Table<Range> = Table::new(include_str!("tables/ranges.txt"));
pub static SERVES: Table<Server> = Table::new(include_str!("tables/serves.txt"));
pub static TRAPS: Table<Trap> = Table::new(include_str!("tables/traps.txt"));
pub static UNIQUE_NAMES: Table<UniqueName> = Table::new(include_str!("tables/unique_names.txt"));

/// Defines a fact, with how each member is read from its row.
macro_rules! fact {
    ($name:ident, |$row:ident| { $($(#[$doc:meta])* $member:ident: $of:ty = $read:expr),* $(,)? }) => {
        #[derive(Debug, PartialEq, Eq, Hash)]
        pub struct $name { $($(#[$doc])* pub $member: $of),* }

        impl FromRow for $name {
            fn read($row: &TableRow) -> Self {
                Self { $($member: $read),* }
            }
        }
    };
}

type Text = &'static str;

fact!(Attachment, |row| {
    attribute: Text = row.column(1),
    parent_type: Text = row.column(2),
    /// A path, or a pattern for [`fill`](super::fill).
    parent_value: Text = row.column(3),
    fate: Fate = Fate::read(row.column(4)),
    id_parts: Text = row.column(5),
});

/// What becomes of a child when its parent is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Removed,
    Detached,
    /// It keeps the parent from being destroyed, unless these hold of that: then it is removed.
    Blocks(Option<Conditions>),
}

impl Fate {
    fn read(text: Text) -> Self {
        match text {
            "removed" => Fate::Removed,
            "detached" => Fate::Detached,
            "blocks" => Fate::Blocks(None),
            _ => Fate::Blocks(Some(Conditions(
                text.strip_prefix("blocks unless ").expect("the tables are tested"),
            ))),
        }
    }
}

impl Attachment {
    /// The parts of a child's id that hold its parent's value.
    pub fn parts_of<'a>(&self, id: &'a str) -> impl Iterator<Item = &'a str> {
        self.id_parts.split_whitespace().filter_map(move |part| {
            let (separator, position) = part.split_at(1);
            id.split(separator).nth(position.parse().ok()?)
        })
    }
}

fact!(Generated, |row| { secret: Text = row.column(1) });

fact!(Guard, |row| {
    conditions: Conditions = Conditions(row.column(1)),
    effect: GuardEffect = GuardEffect::read(row.column(2)),
    meaning: Text = row.column(3),
    /// The arguments that lift it.
    remedy: Text = row.column(4),
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GuardEffect {
    Keeps,
    Derived,
    Fails,
    FailsUnlessEmpty,
    HoldsName,
    Tells,
}

impl GuardEffect {
    fn read(text: Text) -> Self {
        match text {
            "keeps" => GuardEffect::Keeps,
            "derived" => GuardEffect::Derived,
            "fails" => GuardEffect::Fails,
            "fails unless empty" => GuardEffect::FailsUnlessEmpty,
            "holds name" => GuardEffect::HoldsName,
            "tells" => GuardEffect::Tells,
            _ => unreachable!("the tables are tested"),
        }
    }
}

fact!(Holder, |row| {
    loss: Text = row.column(1),
    name: Text = row.column(2),
    /// The attribute, and its unit.
    size: Option<(Text, Text)> = row.column(3).split_once(' '),
    is_minor: bool = row.column(4) == "minor",
    /// A setting of its provider, without which a destroy that would lose something is refused.
    provider_setting: Conditions = Conditions(row.column(5)),
});

fact!(InPlace, |row| { attribute: Text = row.column(1), advice: Text = row.column(2) });

fact!(Range, |row| { attribute: Text = row.column(1), network: Text = row.column(2) });

fact!(Server, |row| {
    work: Text = row.column(1),
    role: ServerRole = match row.column(2) {
        "" => ServerRole::Service,
        "machine" => ServerRole::Machine,
        "pool" => ServerRole::Pool,
        "gateway" => ServerRole::Gateway,
        _ => unreachable!("the tables are tested"),
    },
    network: Text = row.column(3),
    idle: Option<Conditions> = Some(Conditions(row.column(4))).filter(|it| !it.0.is_empty()),
});

/// Says what stands in for a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ServerRole {
    Service,
    Machine,
    Pool,
    Gateway,
}

fact!(Trap, |row| {
    attribute: Text = row.column(1),
    /// Patterns for what the value loses and what it gains.
    change: (Text, Text) = row.column(2).split_once(" -> ").expect("the tables are tested"),
    cause: TrapCause = match row.column(3) {
        "recurs" => TrapCause::Recurs,
        "platform" => TrapCause::Platform,
        "import" => TrapCause::Import,
        _ => unreachable!("the tables are tested"),
    },
    why: Text = row.column(4),
    remedy: Text = row.column(5),
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrapCause {
    Recurs,
    Platform,
    Import,
}

fact!(UniqueName, |row| {
    attribute: Text = row.column(1),
    /// Further attributes within which it is unique. `None` if it is unique everywhere.
    within: Option<Text> = Some(row.column(2)).filter(|&within| within != "global"),
    /// When creating it again takes the old object over, instead of failing.
    overwrites: Option<Conditions> = row.column(3).strip_prefix("overwrites").map(|rest| Conditions(rest.trim_start_matches(" if "))),
});

impl UniqueName {
    pub fn is_overwritten_by(&self, new: &Value) -> bool {
        self.overwrites.is_some_and(|when| when.hold(new, true) == Some(true))
    }

    /// All the attributes within which it is unique.
    pub fn scopes(&self) -> impl Iterator<Item = Text> {
        self.within.into_iter().flat_map(|more| SCOPES.into_iter().chain(more.split_whitespace()))
    }
}
