//! Words for one edit: what is edited, and its old and new text.

use super::Case;
use crate::plan::revision::{Edit, EditId, EditRole};
use crate::plan::{Key, path_text};
use crate::review::{Origin, OriginKind, Place};
use crate::secret::{Sentence, Shown, ShownStr, brief_change, shown};

/// A longer text ends in dots.
const MAX_QUOTE: usize = 60;
/// So much of what two long texts share is kept before their difference.
const LEAD: usize = 16;

impl<'p> Case<'_, 'p> {
    fn edit_at(&self, id: EditId) -> &'p Edit {
        &self.plan.revision.as_ref().expect("an edit is part of a revision").edits[id]
    }

    fn is_guess(&self) -> bool {
        self.plan.revision.as_ref().is_some_and(|revision| revision.variants.is_none())
    }

    pub(super) fn edit_origin(&self, id: EditId) -> Origin {
        let (edit, spot) = (self.edit_at(id), self.edit_at(id).spot());
        let place = Place {
            file: self.name(&spot.file),
            line: spot.span.first_line as usize,
            excerpt: Shown::default(),
        };
        Origin {
            kind: OriginKind::Edit,
            text: self.edit_subject(edit).then(self.edit_verb(edit)).words("."),
            place: Some(place),
            last_line: Some(spot.span.last_line as usize),
            instance: None,
        }
    }

    /// "the edit at `main.tf:12`".
    pub(super) fn edit_phrase(&self, id: EditId) -> Sentence {
        let spot = self.edit_at(id).spot();
        Sentence::new("the edit at ").code(shown!(
            "{}:{}",
            self.name(&spot.file),
            spot.span.first_line as usize
        ))
    }

    pub(super) fn edit_label(&self, edit: &Edit) -> Shown {
        let name = edit.path.iter().rev().find_map(Key::name).filter(|name| *name != "default");
        match (name, edit.block.as_str()) {
            (Some(name), _) if self.may_show_keys(edit) => self.name(name),
            (_, "") => self.name(edit.spot().file.rsplit('/').next().unwrap_or_default()),
            (_, block) => self.name(block),
        }
    }

    /// The keys of a secret map are secret too.
    fn may_show_keys(&self, edit: &Edit) -> bool {
        let is_variable = edit.block.starts_with("var.")
            && edit.path.first().and_then(Key::name) != Some("default");
        let is_value = is_variable || edit.block.is_empty() || edit.block.starts_with("local.");
        let is_argument = edit.path.len() == 1 && !is_value;
        let Some(Key::Name(last)) = edit.path.iter().rfind(|key| key.name().is_some()) else {
            return true;
        };
        is_argument
            || edit.within.is_some()
            || self.listing.as_ref().is_some_and(|listing| listing.shows(edit, last))
    }

    fn edit_subject(&self, edit: &Edit) -> Sentence {
        let (start, block) = (Sentence::default(), self.name(&edit.block));
        let is_default = edit.path.first().and_then(Key::name) == Some("default");
        let path = &edit.path[usize::from(is_default)..];
        let path = if self.may_show_keys(edit) { path } else { &path[..0] };
        let within = |name: &str| self.name(&path_text(&[&[Key::from(name)], path].concat()));
        let is_in_tfvars = edit.spot().file.contains(".tfvars");
        match (edit.block.split_once('.'), &edit.role) {
            (_, EditRole::Renames(old)) => start.code(self.name(old)),
            (_, EditRole::ProviderVersion(name)) if !name.is_empty() => {
                Sentence::new("The provider ").code(self.name(name))
            }
            (_, EditRole::Statement(_)) => {
                Sentence::new(if edit.block == "import" { "An " } else { "A " })
                    .code(block)
                    .words(" block")
            }
            _ if edit.block.is_empty() && !path.is_empty() && self.is_guess() => {
                start.code(self.name(&path_text(path)))
            }
            _ if edit.block.is_empty() && edit.role == EditRole::Plain => {
                Sentence::new("The text of ").code(self.name(&edit.spot().file))
            }
            _ if edit.block.is_empty() => start.code(self.name(&edit.spot().file)),
            (Some(("var", name)), _) if is_default => {
                Sentence::new("The default of ").code(shown!("var.{}", within(name)))
            }
            (Some(("var", name)), _) if is_in_tfvars => start.code(shown!("var.{}", within(name))),
            (Some(("local", name)), _) => start.code(shown!("local.{}", within(name))),
            _ if path.is_empty() => start.code(block),
            _ => Sentence::new("In ").code(block).words(", ").code(self.name(&path_text(path))),
        }
    }

    fn edit_verb(&self, edit: &Edit) -> Sentence {
        let quote = |spot: &Option<_>, is_new| self.listing.as_ref()?.quote(spot.as_ref()?, is_new);
        let (old, new) = match edit.within {
            None => (quote(&edit.old, false), quote(&edit.new, true)),
            Some(_) => (None, None),
        };
        // Without sources, an edit is a whole line.
        let names_argument = self.is_guess()
            && (!edit.path.is_empty()
                || ["var.", "local."].iter().any(|it| edit.block.starts_with(it)));
        let [old, new] =
            [old, new].map(|side| side.map(|it| if names_argument { value_of(it) } else { it }));
        let with = |words: &'static str, text: Option<ShownStr>, otherwise: &'static str| match text
        {
            Some(text) => Sentence::new(words).code(short(text, 0)),
            None => Sentence::new(otherwise),
        };
        let is_part = edit.role == EditRole::Element
            || edit.block.is_empty() && edit.role == EditRole::Plain && !names_argument;
        let is_value = !matches!(edit.role, EditRole::Declares | EditRole::File)
            || !edit.path.is_empty()
            || edit.spot().file.contains(".tfvars");
        match (&edit.role, edit.old.is_some(), edit.new.is_some()) {
            (EditRole::Renames(_), ..) => {
                let name = if edit.block.is_empty() { &*edit.spot().file } else { &edit.block };
                Sentence::new(" is renamed to ").code(self.name(name))
            }
            (EditRole::Displaces(old), ..) => {
                Sentence::new(" takes the place of ").code(self.name(old))
            }
            (EditRole::Reorders, ..) => Sentence::new(" is put in another order"),
            (EditRole::Statement(named), _, is_there) if edit.path.is_empty() => {
                let named =
                    named.iter().map(|address| Sentence::default().code(self.name(address)));
                Sentence::new(" for ").list(named, "and").words(if is_there {
                    " is added"
                } else {
                    " is removed"
                })
            }
            (_, false, _) if is_part => with(" gains ", new, " gains a part"),
            (_, _, false) if is_part => with(" loses ", old, " loses a part"),
            (_, false, _) => {
                with(" is set to ", new.filter(|_| is_value).map(value_of), " is added")
            }
            (_, _, false) => Sentence::new(" is removed"),
            _ => match old
                .zip(new)
                .map(|(old, new)| contrasted(old, new))
                .or_else(|| self.inner_values(edit))
            {
                Some((old, new)) => {
                    Sentence::new(" changes from ").code(old).words(" to ").code(new)
                }
                None => Sentence::new(" changes"),
            },
        }
    }

    /// The lines within a module's version are not listed, so only its constants can be told.
    fn inner_values(&self, edit: &Edit) -> Option<(Shown, Shown)> {
        let [old, new] = edit.values.as_ref().filter(|_| edit.within.is_some())?;
        let values = self.redactor.input(
            &format!("{}.{}", edit.block, path_text(&edit.path)),
            None,
            [old, new],
        );
        (!values.hides(&[])).then(|| brief_change(values.at(&[])))
    }
}

/// What follows the `=` of a member.
fn value_of(text: ShownStr) -> ShownStr {
    text.piece(|text| {
        let member = text.split_once(" = ").filter(|(key, _)| !key.contains(['{', '(', '[']));
        member.map_or(text, |(_, value)| value.trim())
    })
}

fn contrasted(old: ShownStr, new: ShownStr) -> (Shown, Shown) {
    let (left, right) = (old.as_str(), new.as_str());
    let shared = left
        .char_indices()
        .zip(right.chars())
        .take_while(|((_, a), b)| a == b)
        .map(|((at, _), _)| at);
    let is_long = left.len().max(right.len()) > MAX_QUOTE;
    let start =
        shared.collect::<Vec<_>>().into_iter().rev().nth(LEAD).filter(|_| is_long).unwrap_or(0);
    (short(old, start), short(new, start))
}

fn short(text: ShownStr, start: usize) -> Shown {
    let rest = text.piece(|text| &text[start..]);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    shown!("{}{}{}", dots(start > 0), rest.cut(MAX_QUOTE), dots(rest.as_str().len() > MAX_QUOTE))
}
