//! Files and their paths.

use super::call::{FunctionCall, not_given};
use crate::eval::Cutoff;
use crate::eval::language::collection::wholes;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::plan::config::join_paths;

/// Hashing is far cheaper by the byte than other work on text.
const BYTES_READ_PER_STEP: usize = 256;

/// A pattern of `fileset` with more takes long to try, and is opaque.
const MAX_WILDCARDS: usize = 8;

pub type FromBytes = fn(&[u8]) -> OrStop<String>;

pub fn read<'p>(call: &FunctionCall<'_, 'p>, reader: FromBytes) -> OrStop<Traced<'p>> {
    let file = call.scope.file(&call.text(0)?).ok_or(Stop::Opaque)?;
    let reads = Trace::computed([file.trace, call.arguments[0].trace.clone()]);
    let text = call
        .budget()
        .spend(file.bytes.len() / BYTES_READ_PER_STEP)
        .and_then(|()| reader(file.bytes));
    let result = text.and_then(|text| call.fresh(Data::string(&text), reads.clone()));
    Ok(result.unwrap_or_else(|stop| Traced::stopped(stop, reads)))
}

/// Not every file is given, so one that is not may still exist.
pub fn exists<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let path = call.arguments[0].clone();
    Ok(match path.to_text().map(|path| call.scope.file(&path)) {
        Ok(Some(file)) => Traced::new(Data::Bool(true), Trace::computed([file.trace, path.trace])),
        other => {
            let reads = Trace::computed([path.whole(), not_given(call.name)]);
            Traced::stopped(other.err().unwrap_or(Stop::Opaque), reads)
        }
    })
}

/// Some of the files may not be given, so the result is only assumed.
pub fn matching<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let pattern = join_paths("", &call.text(1)?);
    let mut files = call.scope.files_beneath(&call.text(0)?);
    call.budget().spend(files.len())?;
    // Libraries differ on patterns that begin so.
    let is_plain = !pattern.starts_with(['!', '.'])
        && Cutoff::Wildcards.admits(pattern.matches(['{', '*']).count(), MAX_WILDCARDS);
    files.retain(|(path, _)| is_plain && fast_glob::glob_match(&pattern, path));
    if files.is_empty() {
        let reads = [wholes(&call.arguments), not_given(call.name)];
        return Ok(Traced::opaque(Trace::computed(reads)));
    }
    let edits = Trace::edits(files.iter().filter_map(|(_, it)| it.edit), Leaf::Edit);
    let assumed = Trace::leaf(Leaf::Outside(call.name), Holds::ASSUMED);
    let paths =
        files.iter().filter(|(_, it)| it.is_there).map(|(path, _)| Data::string(path).into());
    let set = super::sets::set(paths.collect(), Ty::String, call)?;
    Ok(set.chosen_by(&Trace::computed([edits, assumed])))
}

pub fn text(bytes: &[u8]) -> OrStop<String> {
    str::from_utf8(bytes).map(Into::into).or(Err(Stop::Error))
}

/// On Windows a backslash separates too.
fn portable(call: &FunctionCall) -> OrStop<std::rc::Rc<str>> {
    let path = call.text(0)?;
    require(!path.contains('\\'), Stop::Opaque).map(|()| path)
}

pub fn basename<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let path = portable(call)?;
    let last = path.split('/').rfind(|step| !step.is_empty());
    Ok(Data::string(last.unwrap_or(if path.is_empty() { "." } else { "/" })))
}

pub fn dirname<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let path = portable(call)?;
    let (is_absolute, mut steps) = (path.starts_with('/'), Vec::new());
    for step in path.rsplit_once('/').map_or("", |(folder, _)| folder).split('/') {
        match step {
            "" | "." => {}
            ".." if is_absolute || steps.last().is_some_and(|last| *last != "..") => {
                _ = steps.pop()
            }
            _ => steps.push(step),
        }
    }
    let root = if is_absolute {
        "/"
    } else if steps.is_empty() {
        "."
    } else {
        ""
    };
    Ok(Data::string(&format!("{root}{}", steps.join("/"))))
}
