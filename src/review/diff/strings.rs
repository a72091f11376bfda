//! Diffs strings by their content: JSON by its structure, and other text line by line.

use super::writer::{MAX_LINES, MAX_VALUE, Margin, Writer, mark};
use super::{Content, Mark};
use crate::plan::{Pair, pair_equals};
use crate::prose::counted;
use crate::secret::{Redacted, Shown, ShownStr, ShownValue, line_within};

/// Unchanged lines shown on each side of a change.
const CONTEXT: usize = 2;

impl Writer {
    /// Each side is a string or null.
    pub fn string(&mut self, slot: Margin, before: ShownValue, after: ShownValue) {
        let [old, new] = [before, after].map(ShownValue::text);
        if old == new {
            return self.one_line(slot, before, after);
        }
        if let Some(documents) = Redacted::documents(before, after) {
            let [left, right] = documents.at(&[]);
            if left == right {
                self.one_line(slot, before, after);
                return self.remark(slot.inside(), "the same JSON, formatted differently");
            }
            self.compare_empties_if_alone(&left, &right);
            return self.collection(slot, left, right, true);
        }
        let only_whitespace = same_but_for_whitespace(&[old], &[new]);
        if old.trim_end().contains('\n') || new.trim_end().contains('\n') {
            self.bracketed(slot, mark(&before, &after), ["<<-EOT", "EOT"], |this, inside| {
                this.text(inside, old, new);
            });
        } else {
            self.one_line(slot, before, after);
        }
        if only_whitespace {
            let only_endings = old.replace('\r', "") == new.replace('\r', "");
            let label =
                if only_endings { "only line endings differ" } else { "only whitespace differs" };
            self.remark(slot.inside(), label);
        }
    }

    fn text(&mut self, slot: Margin, old: ShownStr, new: ShownStr) {
        let [old, new] =
            [old, new].map(|text| text.pieces(|text| text.split_inclusive('\n').collect()));
        let pairs = pair_equals(&old, &new);
        let is_kept = |pair: &Pair| pair.both().is_some();
        let mut done = 0;
        for run in pairs.chunk_by(|a, b| is_kept(a) == is_kept(b)) {
            if self.is_full() {
                return self.cut_short(slot, pairs.len() - done, "more line");
            }
            let removed: Vec<_> = run.iter().filter_map(|pair| Some(old[pair.before?])).collect();
            if is_kept(&run[0]) {
                let leading = if done == 0 { 0 } else { CONTEXT };
                let trailing = if done + run.len() == pairs.len() { 0 } else { CONTEXT };
                self.kept_lines(slot, &removed, leading, trailing);
            } else {
                let added: Vec<_> = run.iter().filter_map(|pair| Some(new[pair.after?])).collect();
                let reveal = same_but_for_whitespace(&removed, &added);
                self.text_lines(slot, Mark::Removed, &removed, reveal);
                self.text_lines(slot, Mark::Added, &added, reveal);
            }
            done += run.len();
        }
    }

    fn kept_lines(&mut self, slot: Margin, lines: &[ShownStr], leading: usize, trailing: usize) {
        if lines.len() <= leading + trailing + 1 {
            return self.text_lines(slot, Mark::Same, lines, false);
        }
        let folded = &lines[leading..lines.len() - trailing];
        self.text_lines(slot, Mark::Same, &lines[..leading], false);
        let shown = folded.iter().take(MAX_LINES).map(|&line| line_within(line, MAX_VALUE, false));
        let content = Content::Folded {
            label: counted(folded.len(), "unchanged line").into(),
            lines: Shown::join(shown.chain((folded.len() > MAX_LINES).then(|| "…".into())), "\n"),
        };
        self.push(slot, Mark::Same, content);
        self.text_lines(slot, Mark::Same, &lines[lines.len() - trailing..], false);
    }

    /// At most half the allowance, so that removed lines leave room for those that replace them.
    fn text_lines(&mut self, slot: Margin, mark: Mark, lines: &[ShownStr], reveal: bool) {
        let (shown, left) = lines.split_at(lines.len().min(MAX_LINES / 2));
        for line in shown {
            self.push(slot, mark, Content::Value(line_within(*line, MAX_VALUE, reveal)));
        }
        if !left.is_empty() {
            self.cut_short(slot, left.len(), "more line");
        }
    }
}

fn same_but_for_whitespace(old: &[ShownStr], new: &[ShownStr]) -> bool {
    fn visible<'a>(lines: &'a [ShownStr]) -> impl Iterator<Item = char> + 'a {
        lines.iter().flat_map(|line| line.chars()).filter(|character| !character.is_whitespace())
    }
    visible(old).eq(visible(new))
}
