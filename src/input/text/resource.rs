//! Reads one resource's part of the text: header, remarks and block.

use super::body::BodyReader;
use super::fragment;
use super::header::{Header, block_address};
use super::instance::instance;
use super::landmark::landmark;
use super::line::{LineCursor, Sign, SignedLine};
use crate::input::refusal::Refusal;
use crate::input::run::unseen_change;
use crate::plan::{Address, Instance};

/// How many lines of something else may stand between a header and its block.
const MAX_STRAY_LINES: usize = 4;

/// Enough for a header's remarks, with a blank line after each.
const MAX_LINES_TO_BLOCK: usize = 8;

/// Reads what follows a header. The instance is damaged if any of it is missing or makes no sense.
pub fn read(
    header: &Header,
    cursor: &mut LineCursor,
    spare_places: &mut usize,
) -> Result<Instance, Refusal> {
    let remarks = remarks(cursor);
    let opening = take_opening(header, cursor);
    let action = header.action(opening.map_or(Sign::None, |line| line.sign));
    let (mut instance, is_damaged) = match opening {
        Some(line) => {
            let mut body = BodyReader::new(cursor, spare_places);
            let sides = body.block(line)?;
            // More of a block follows, so a gap has taken a line that opens something.
            let is_damaged = body.is_damaged || cursor.peek_filled().is_some_and(fragment::goes_on);
            (instance(header.address.clone(), action, sides), is_damaged)
        }
        None => (Instance::new(header.address.clone(), unseen_change(action)), true),
    };
    header.describe(&mut instance, &remarks);
    Ok(Instance { is_damaged, ..instance })
}

/// Moves past the first line of the header's block, if that is there.
fn take_opening<'a>(header: &Header, cursor: &mut LineCursor<'a>) -> Option<SignedLine<'a>> {
    let next = cursor.peek_filled()?;
    let mut near = cursor.ahead().take(MAX_STRAY_LINES + 1).enumerate();
    let (strays, text) = near.find(|(_, text)| {
        let line = SignedLine::new(text);
        landmark(text).is_some()
            || block_address(line.content).is_some()
            || fragment::is_in_block(line)
    })?;
    let line = SignedLine::new(text);
    (is_block_of(header, &line) || strays == 0 && is_renamed_block(header, &next)).then(|| {
        cursor.split_off(strays + 1);
        line
    })
}

/// People hide a name in the header, and forget the line below it.
fn is_renamed_block(header: &Header, line: &SignedLine) -> bool {
    let is_alike = |block: Address| block.resource_type() == header.address.resource_type();
    block_address(line.content).is_some_and(is_alike) && header.agrees_with(line.sign)
}

/// A paste with a gap may join one resource's header to another's block.
fn is_block_of(header: &Header, line: &SignedLine) -> bool {
    block_address(line.content).is_some_and(|block| {
        block.block() == header.address.block() || header.phrase.starts_with("has moved to ")
    })
}

fn is_remark(content: &str) -> bool {
    content.strip_prefix("# ").unwrap_or(content).starts_with('(')
}

fn remarks<'a>(cursor: &mut LineCursor<'a>) -> Vec<&'a str> {
    let mut remarks = Vec::new();
    let mut is_in_identity = false;
    while let Some(SignedLine { content, .. }) = cursor.peek_filled() {
        let text = content.strip_prefix("# ").unwrap_or(content);
        if let Some(remark) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            remarks.push(remark);
        } else if text.starts_with("imported using resource identity") {
            // OpenTofu goes on with lines of JSON.
            is_in_identity = true;
            remarks.push("will be imported first");
        } else if block_address(content).is_some()
            || !content.starts_with("# Warning") && (!is_in_identity || landmark(content).is_some())
        {
            break;
        }
        cursor.advance();
    }
    remarks
}

/// Whether a block comes next, which makes even a phrase that we do not know a header.
pub fn is_header_of_block(header: &Header, cursor: &LineCursor) -> bool {
    let mut following = cursor.ahead().skip(1).take(MAX_LINES_TO_BLOCK).map(SignedLine::new);
    let next = following.find(|line| !line.content.is_empty() && !is_remark(line.content));
    next.is_some_and(|line| is_block_of(header, &line))
}
