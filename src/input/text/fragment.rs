//! Reads attributes that stand outside any block, because the paste starts inside one or has a gap.

use super::body::{BodyReader, ends_block, forces, split_attribute, split_block};
use super::instance::instance;
use super::line::{LineCursor, MASK, Sign, SignedLine};
use crate::input::refusal::Refusal;
use crate::input::run::UNNAMED;
use crate::plan::{Action, Address, Instance, Order};

/// Moves past a stretch of such lines. `None` unless it has what only a plan prints.
pub fn read(
    cursor: &mut LineCursor,
    spare_places: &mut usize,
) -> Result<Option<Instance>, Refusal> {
    let mut lines = cursor.split_off(length(cursor));
    if !lines.ahead().map(SignedLine::new).any(is_only_in_plans) {
        return Ok(None);
    }
    let is_forced = lines.ahead().any(ends_with_force);
    let sides = BodyReader::new(&mut lines, spare_places).fragment()?;
    // Without a mark, it may still be a replacement whose mark is on another line.
    let action = match is_forced {
        true => Action::Replace(Order::Unstated),
        false => Action::Unfamiliar("not in the text".into()),
    };
    let instance = instance(Address::unfamiliar(UNNAMED), action, sides);
    Ok(Some(Instance { is_damaged: true, ..instance }))
}

/// At least one line.
fn length(cursor: &LineCursor) -> usize {
    let mut heredoc_column = None;
    let inside = cursor.ahead().take_while(|text| {
        let line = SignedLine::new(text);
        let is_content = heredoc_column.is_some_and(|it| text.is_empty() || line.column > it);
        if !is_content {
            heredoc_column = text.contains("<<-EOT").then_some(line.column);
        }
        (is_content || text.is_empty() || is_in_block(line)) && !ends_block(text)
    });
    inside.count().max(1)
}

pub fn is_in_block(line: SignedLine) -> bool {
    let is_name = |name: &str| line.content.starts_with('"') || !name.contains(' ');
    let starts = ["}", "]", ")", "{", "[", "\"", "# (", "EOT", MASK];
    starts.iter().any(|start| line.content.starts_with(start))
        || line.content.ends_with(',') && !line.content.contains(' ')
        || split_attribute(line.content).is_some_and(|(name, _)| is_name(&name))
        || split_block(line.content).is_some()
}

/// Whether a block that seemed to end just above this line cannot have.
pub fn goes_on(line: SignedLine) -> bool {
    line.content == "}" || line.sign != Sign::None && split_attribute(line.content).is_some()
}

fn is_only_in_plans(line: SignedLine) -> bool {
    let is_change = line.sign == Sign::Change && line.content.contains(" -> ");
    let is_marked =
        ends_with_force(line.content) || line.content.ends_with("= (known after apply)");
    line.sign != Sign::None && is_marked || is_change && split_attribute(line.content).is_some()
}

fn ends_with_force(text: &str) -> bool {
    text.rsplit_once(" # ").is_some_and(|(_, remark)| forces(remark) && !remark.contains('"'))
}
