//! Functions of strings.

use std::collections::BTreeSet;

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::call::{FunctionCall, list_of_texts};
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::value::Data;

/// What Terraform counts as characters.
pub fn graphemes(text: &str) -> OrStop<Vec<&str>> {
    // Versions of Unicode differ on how the scripts of South and South-East Asia cluster.
    let is_disputed = |it| matches!(it, '\u{900}'..='\u{1cff}' | '\u{a800}'..='\u{abff}' | '\u{10a00}'..='\u{16fff}');
    require(!text.contains(is_disputed), Stop::Opaque)?;
    Ok(text.graphemes(true).collect())
}

/// Go changes the case of one character at a time, and only ever to one character.
fn recased<Cased: Iterator<Item = char>>(
    character: char,
    change: fn(char) -> Cased,
) -> OrStop<char> {
    // Beyond these, newer versions of Unicode have added cases.
    let changed = change(character).exactly_one().or(Err(Stop::Opaque))?;
    require(changed == character || character.max(changed) < '\u{590}', Stop::Opaque)
        .map(|()| changed)
}

pub fn lower<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let lower: String =
        call.text(0)?.chars().map(|it| recased(it, char::to_lowercase)).try_collect()?;
    Ok(Data::string(&lower))
}

pub fn upper<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let upper: String =
        call.text(0)?.chars().map(|it| recased(it, char::to_uppercase)).try_collect()?;
    Ok(Data::string(&upper))
}

pub fn title<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (mut titled, mut starts_word) = (String::new(), true);
    for character in call.text(0)?.chars() {
        // Some later letters have a title case of their own.
        require(!starts_word || character < '\u{1c4}' || !character.is_alphabetic(), Stop::Opaque)?;
        titled.push(if starts_word { recased(character, char::to_uppercase)? } else { character });
        let is_ascii_mark =
            character.is_ascii() && !character.is_alphanumeric() && character != '_';
        starts_word = is_ascii_mark || character.is_whitespace();
    }
    Ok(Data::string(&titled))
}

pub fn indent<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (width, text) = (call.size(0)?, call.text(1)?);
    call.budget().spend_on_text(width.saturating_mul(text.matches('\n').count() + 1))?;
    Ok(Data::string(&text.replace('\n', &format!("\n{}", " ".repeat(width)))))
}

pub fn join<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    call.arguments.iter().try_for_each(|argument| argument.known())?;
    let separator = call.text(0)?;
    let texts: Vec<_> =
        (1..call.arguments.len()).map(|at| call.texts(at)).flatten_ok().try_collect()?;
    let sizes = texts.iter().map(|text| text.len() + separator.len());
    call.budget().spend_on_text(sizes.fold(0, usize::saturating_add))?;
    Ok(Data::string(&texts.join(&separator)))
}

pub fn split<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (separator, text) = (call.text(0)?, call.text(1)?);
    call.budget().spend(text.matches(&*separator).count())?;
    Ok(match &*separator {
        "" => list_of_texts(text.split_inclusive(|_| true)),
        separator => list_of_texts(text.split(separator)),
    })
}

pub fn startswith<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    // Newer versions know how an unknown string starts.
    call.arguments[0].present().or(Err(Stop::Opaque))?;
    Ok(Data::Bool(call.text(0)?.starts_with(&*call.text(1)?)))
}

pub fn strrev<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    Ok(Data::string(&graphemes(&call.text(0)?)?.into_iter().rev().collect::<String>()))
}

pub fn substr<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (text, offset, length) = (call.text(0)?, call.integer(1)?, call.integer(2)?);
    let all = graphemes(&text)?;
    let start = if offset < 0 { (offset + all.len() as i64).max(0) } else { offset };
    // From the end, no length means all the rest.
    let is_unbounded = length < 0 || length == 0 && offset < 0;
    let size = |number: i64| usize::try_from(number).unwrap_or(usize::MAX);
    let taken = all.into_iter().skip(size(start)).take(if is_unbounded {
        usize::MAX
    } else {
        size(length)
    });
    Ok(Data::string(&taken.collect::<String>()))
}

pub fn trim<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let cut: BTreeSet<_> = call.text(1)?.chars().collect();
    Ok(Data::string(call.text(0)?.trim_matches(|it| cut.contains(&it))))
}

pub fn trimprefix<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let text = call.text(0)?;
    Ok(Data::string(text.strip_prefix(&*call.text(1)?).unwrap_or(&text)))
}

pub fn trimsuffix<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let text = call.text(0)?;
    Ok(Data::string(text.strip_suffix(&*call.text(1)?).unwrap_or(&text)))
}
