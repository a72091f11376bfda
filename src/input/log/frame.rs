//! Learns what stands before and after a plan's lines from its anchors, and takes it off each line.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::anchor::{self, Anchor, AnchorKind, BLOCK_COLUMN};
use super::label::{self, UnitNaming};
use super::line::LogLine;
use super::shape::{self, Shape, ShapeMatch, TokenForm};
use super::suffix::Suffix;
use super::{MAX_PREFIX, head};
use crate::input::refusal::{MAX_FRAMES, Position, Refusal};

/// How many frames may take turns in one part of a log.
const MAX_INTERLEAVED: usize = 4;

/// Text this far in is inside a block or a heredoc, where it may imitate anything.
const INNER_COLUMN: usize = 8;

/// The frame of lines that have no prefix.
const BARE: usize = 0;

/// One decoration, and what its anchors show of it.
struct Frame<'a> {
    prefix: Shape<'a>,
    suffix: Suffix<'a>,
    naming: UnitNaming<'a>,
    kinds: Vec<AnchorKind>,
    is_certain: bool,
    /// The least and the most white space between the prefix and the line's own text.
    gaps: (usize, usize),
    /// The first and the last column at which a line's own text starts.
    edges: (usize, usize),
}

#[derive(Clone, Copy)]
struct Placed {
    line: usize,
    frame: usize,
    anchor: Anchor,
}

pub struct Frames<'a> {
    frames: Vec<Frame<'a>>,
    by_outline: FxHashMap<Vec<TokenForm>, usize>,
    anchors: Vec<Placed>,
    /// A change has a frame for which there was no room.
    has_lost_a_change: bool,
}

impl<'a> Frames<'a> {
    pub fn learn(lines: &[&'a str]) -> Result<Self, Refusal> {
        let mut frames = Self::gather(lines, anchor::find);
        if frames.anchors.iter().all(|placed| placed.anchor.is_doubtful) {
            frames =
                Self::gather(lines, |line| anchor::find(line).or(anchor::find_attribute(line)));
        }
        if frames.has_lost_a_change {
            return Err(Refusal::TooManyFrames);
        }
        frames.drop_doubtful();
        frames.learn_suffixes_and_names(lines);
        Ok(frames)
    }

    /// Whether there is nothing to take off.
    pub fn are_bare(&self) -> bool {
        self.frames[BARE].suffix.is_empty() && self.anchors.iter().all(|it| it.frame == BARE)
    }

    fn gather(lines: &[&'a str], find: fn(&str) -> Option<Anchor>) -> Self {
        let mut all = Self {
            frames: vec![Frame { is_certain: true, ..Frame::new("") }],
            by_outline: [(Vec::new(), BARE)].into_iter().collect(),
            anchors: Vec::new(),
            has_lost_a_change: false,
        };
        let mut surrounding: Option<Placed> = None;
        for (number, line) in lines.iter().enumerate() {
            let found = match surrounding {
                Some(outer) => all.frames[outer.frame].find_within(&outer.anchor, line, find),
                None => find(line),
            };
            let Some(placed) = found.and_then(|anchor| all.add(anchor, number, line)) else {
                continue;
            };
            match placed.anchor.kind {
                AnchorKind::Opening
                | AnchorKind::Header
                | AnchorKind::Block
                | AnchorKind::Outputs
                | AnchorKind::Member => {
                    surrounding = Some(placed);
                }
                // With a prefix, another unit may still be in a block.
                AnchorKind::Summary if placed.frame == BARE => surrounding = None,
                _ => {}
            }
        }
        all
    }

    fn add(&mut self, anchor: Anchor, number: usize, line: &'a str) -> Option<Placed> {
        let prefix = &line[..anchor.prefix];
        let outline = shape::outline(prefix)?;
        let position = match self.by_outline.get(&outline) {
            Some(&position) => position,
            None if anchor.is_doubtful && anchor.kind == AnchorKind::Diagnostic => return None,
            None if self.frames.len() == MAX_FRAMES => {
                self.has_lost_a_change |= matches!(
                    anchor.kind,
                    AnchorKind::Header
                        | AnchorKind::Block
                        | AnchorKind::Message
                        | AnchorKind::Document
                );
                return None;
            }
            None => {
                self.by_outline.insert(outline, self.frames.len());
                self.frames.push(Frame::new(prefix));
                self.frames.len() - 1
            }
        };
        self.frames[position].add(&anchor, line);
        self.anchors.push(Placed { line: number, frame: position, anchor });
        self.anchors.last().copied()
    }

    /// Doubtful anchors count if they bear one another out, or if a summary is all there is.
    fn drop_doubtful(&mut self) {
        let is_borne_out = |frame: &Frame| frame.is_certain || frame.kinds.len() > 1;
        let counts = |placed: &Placed| is_borne_out(&self.frames[placed.frame]);
        let has_plan =
            self.anchors.iter().any(|it| counts(it) && it.anchor.kind != AnchorKind::Diagnostic);
        self.anchors.retain(|it| counts(it) || !has_plan && it.anchor.kind == AnchorKind::Summary);
    }

    fn learn_suffixes_and_names(&mut self, lines: &[&'a str]) {
        let mut examples = vec![Vec::new(); self.frames.len()];
        for placed in &self.anchors {
            examples[placed.frame].push((placed.anchor, lines[placed.line]));
        }
        let mut names = FxHashSet::default();
        for (frame, examples) in self.frames.iter_mut().zip(&examples) {
            frame.suffix = Suffix::learn(examples);
            let prefixes = examples.iter().map(|(it, line)| (it.kind, &line[..it.prefix]));
            frame.naming = label::varying(&frame.prefix, &prefixes.collect_vec(), &mut names);
        }
        for frame in self.frames.iter_mut().filter(|frame| frame.naming.is_empty()) {
            frame.naming = label::constant(&frame.prefix, &names);
        }
    }

    /// Gives `emit` each line and its unit's name, or no name if it belongs with the line before.
    pub fn take_off(&self, lines: &[&'a str], mut emit: impl FnMut(Option<&str>, LogLine<'a>)) {
        let mut anchors = self.anchors.iter().peekable();
        let are_bare = self.are_bare();
        let (mut recent, mut is_in_block, mut name) = (Vec::new(), false, String::new());
        for (number, line) in lines.iter().enumerate() {
            let placed = anchors.next_if(|placed| placed.line == number);
            let anchor = placed.map(|placed| placed.anchor.kind);
            if are_bare {
                let offset = Position { line: number, column: 0 };
                emit((number == 0).then_some(""), LogLine { text: line, anchor, offset });
                continue;
            }
            let fitted = match placed {
                Some(placed) => {
                    recent.retain(|frame| *frame != placed.frame);
                    recent.insert(0, placed.frame);
                    recent.truncate(MAX_INTERLEAVED);
                    is_in_block =
                        matches!(placed.anchor.kind, AnchorKind::Block | AnchorKind::Outputs);
                    Some((
                        placed.frame,
                        ShapeMatch { end: placed.anchor.prefix, is_foreign: false },
                    ))
                }
                None => {
                    let next = anchors.peek().map(|next| next.frame);
                    self.longest_fit(line, &recent, next, is_in_block)
                }
            };
            let (position, fit) =
                fitted.unwrap_or((BARE, ShapeMatch { end: 0, is_foreign: false }));
            let frame = &self.frames[position];
            let start = frame.own_start(line, fit.end);
            let text = frame.suffix.take_off(&line[start..]);
            // What may be a plan's line is never dropped: if it is not, it damages a block.
            if fit.is_foreign && !text.starts_with("  ") && !anchor::may_be_of_plan(text) {
                continue;
            }
            let goes_on = fitted.is_none()
                && is_in_block
                && recent.first() != Some(&BARE)
                && anchor::may_be_of_plan(text);
            frame.naming.write(&line[..fit.end], &mut name);
            let offset = Position { line: number, column: start };
            emit((!goes_on).then_some(&name), LogLine { text, anchor, offset });
        }
    }

    fn longest_fit(
        &self,
        line: &str,
        recent: &[usize],
        next: Option<usize>,
        is_in_block: bool,
    ) -> Option<(usize, ShapeMatch)> {
        let last = recent.first().copied();
        let next = next.filter(|next| !recent.contains(next));
        let candidates = recent.iter().copied().chain(next).filter(|&position| {
            let frame = &self.frames[position];
            let may_take_sign = is_in_block && last != Some(position) && frame.ends_like_a_line();
            position != BARE && frame.is_on_every_line() && !may_take_sign
        });
        let fits = candidates.filter_map(|it| Some((it, self.frames[it].fit(line)?)));
        fits.rev().max_by_key(|(_, fit)| (!fit.is_foreign, fit.end))
    }
}

impl<'a> Frame<'a> {
    fn new(prefix: &'a str) -> Self {
        Self {
            prefix: Shape::new(prefix),
            suffix: Suffix::default(),
            naming: UnitNaming::default(),
            kinds: Vec::new(),
            is_certain: false,
            gaps: (usize::MAX, 0),
            edges: (usize::MAX, 0),
        }
    }

    fn add(&mut self, anchor: &Anchor, line: &str) {
        self.prefix.add(&line[..anchor.prefix]);
        self.is_certain |= !anchor.is_doubtful;
        if !self.kinds.contains(&anchor.kind) {
            self.kinds.push(anchor.kind);
        }
        let widen = |(least, most): (usize, usize), it: usize| (least.min(it), most.max(it));
        self.gaps = widen(self.gaps, anchor.edge - anchor.prefix);
        self.edges = widen(self.edges, line[..anchor.edge].chars().count());
    }

    fn fit(&self, line: &str) -> Option<ShapeMatch> {
        self.prefix
            .fit(head(line, MAX_PREFIX))
            .filter(|fit| !fit.is_foreign || self.kinds.len() > 1)
    }

    /// Markdown and comment bots mark headers alone.
    fn is_on_every_line(&self) -> bool {
        let has_field = self.prefix.pieces.iter().any(|it| !matches!(it.form, TokenForm::Mark(_)));
        self.kinds != [AnchorKind::Header] || has_field && !self.ends_like_a_line()
    }

    /// Whether its last mark could also be the first of a line's own text.
    fn ends_like_a_line(&self) -> bool {
        let last = self.prefix.pieces.last().map(|piece| piece.form);
        matches!(last, Some(TokenForm::Mark('+' | '-' | '~' | '!' | '.' | '#' | '│')))
    }

    /// Finds an anchor in a line that follows `outer`, which has this frame.
    fn find_within(
        &self,
        outer: &Anchor,
        line: &str,
        find: fn(&str) -> Option<Anchor>,
    ) -> Option<Anchor> {
        let Some(ShapeMatch { end, .. }) = self.fit(line) else { return find(line) };
        let column = anchor::column(&line[end..]);
        if column >= outer.edge - outer.prefix + INNER_COLUMN {
            // Unless the white space only pads a shorter prefix.
            let is_aligned = end + column <= outer.edge + BLOCK_COLUMN;
            return is_aligned.then(|| find(line)).flatten().filter(|it| it.prefix == end);
        }
        let took_our_mark = |anchor: &Anchor| {
            anchor.prefix < end && self.ends_like_a_line() && self.is_on_every_line()
        };
        find(line).filter(|it| {
            !matches!(it.kind, AnchorKind::Block | AnchorKind::Diagnostic) || !took_our_mark(it)
        })
    }

    /// Heredocs need the columns, so the prefix has either a fixed width or a fixed gap after it.
    fn own_start(&self, line: &str, prefix_end: usize) -> usize {
        let is_padded = self.edges.0 == self.edges.1 && self.gaps.0 < self.gaps.1;
        let gap = if is_padded {
            self.edges.0.saturating_sub(line[..prefix_end].chars().count())
        } else if self.kinds.is_empty() {
            0
        } else {
            self.gaps.0
        };
        let spaces = line[prefix_end..].bytes().take(gap);
        prefix_end + spaces.take_while(u8::is_ascii_whitespace).count()
    }
}
