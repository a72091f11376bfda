//! The form that some pieces of decoration share: the same marks, with fields between them.

use std::iter::from_fn;

use rustc_hash::FxHashMap;

/// Anything longer is a sentence.
const MAX_PIECES: usize = 48;

/// How much more white space than was seen may align a piece. A heredoc is indented further.
const PADDING_SLACK: usize = 2;

/// Something this long in hexadecimal letters alone is a hash, not a word.
const MIN_HASH: usize = 6;

/// Words that vary from line to line of one program's output.
const PASSING_WORDS: &str = "stdout stderr out err trace debug info notice warn warning error \
    am pm mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec \
    monday tuesday wednesday thursday friday saturday sunday january february march april june \
    july august september october november december";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TokenForm {
    Mark(char),
    /// A word, a number, a time or a path.
    Bare,
    Bracketed,
    Quoted,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    form: TokenForm,
    /// The white space before it.
    gap: usize,
    value: &'a str,
}

pub struct Piece<'a> {
    pub form: TokenForm,
    /// Its value in the first example.
    pub first: &'a str,
    pub varies: bool,
    /// It has other words in some example, and not only other numbers.
    pub words_vary: bool,
    is_number: bool,
    pub is_digits: bool,
    max_gap: usize,
    max_width: usize,
}

pub struct Shape<'a> {
    pub pieces: Vec<Piece<'a>>,
}

#[derive(Clone, Copy)]
pub struct ShapeMatch {
    pub end: usize,
    /// It has another word where all the examples have the same.
    pub is_foreign: bool,
}

/// What examples of one shape have in common. `None` if this is too long to be one.
pub fn outline(example: &str) -> Option<Vec<TokenForm>> {
    let forms: Vec<_> = tokens(example).map(|token| token.form).take(MAX_PIECES + 1).collect();
    (forms.len() <= MAX_PIECES).then_some(forms)
}

/// The shapes of some examples in order of appearance, each with the tags of its own examples.
pub fn group<'a, T>(examples: impl Iterator<Item = (T, &'a str)>) -> Vec<(Shape<'a>, Vec<T>)> {
    let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
    for (tag, example) in examples {
        let Some(outline) = outline(example) else { continue };
        let position = *positions.entry(outline).or_insert_with(|| {
            groups.push((Shape::new(example), Vec::new()));
            groups.len() - 1
        });
        groups[position].0.add(example);
        groups[position].1.push(tag);
    }
    groups
}

impl<'a> Shape<'a> {
    pub fn new(example: &'a str) -> Self {
        let piece = |token: Token<'a>| Piece {
            form: token.form,
            first: token.value,
            varies: false,
            words_vary: false,
            is_number: true,
            is_digits: true,
            max_gap: 0,
            max_width: 0,
        };
        let mut shape = Self { pieces: tokens(example).map(piece).collect() };
        shape.add(example);
        shape
    }

    /// Takes in another example with the same outline.
    pub fn add(&mut self, example: &str) {
        for (piece, Token { gap, value, .. }) in self.pieces.iter_mut().zip(tokens(example)) {
            if value != piece.first {
                piece.varies = true;
                piece.words_vary = piece.words_vary || !has_same_words(value, piece.first);
            }
            piece.is_number &= value.contains(|c: char| c.is_ascii_digit()) && !has_words(value);
            piece.is_digits &= value.bytes().all(|byte| byte.is_ascii_digit());
            piece.max_gap = piece.max_gap.max(gap);
            piece.max_width = piece.max_width.max(value.len());
        }
    }

    /// How the start of the text has this shape.
    pub fn fit(&self, text: &str) -> Option<ShapeMatch> {
        let (mut rest, mut unused_width, mut foreign) = (text, 0, 0);
        for (position, piece) in self.pieces.iter().enumerate() {
            let (token, after) = piece.take(rest, position + 1 == self.pieces.len())?;
            let short_by = piece.max_width.saturating_sub(token.value.len());
            let slack = if position == 0 || piece.max_gap > 0 { PADDING_SLACK } else { 0 };
            if token.gap > piece.max_gap + unused_width + short_by + slack {
                return None;
            }
            if token.value != piece.first && !piece.words_vary {
                if piece.is_number && !is_number(token.value) {
                    return None;
                }
                let is_same = piece.is_number || has_same_words(token.value, piece.first);
                foreign += usize::from(!is_same);
            }
            (rest, unused_width) = (after, short_by);
        }
        let fit = ShapeMatch { end: text.len() - rest.len(), is_foreign: foreign > 0 };
        (foreign == 0 || foreign < self.pieces.len()).then_some(fit)
    }

    /// Whether the text has this shape, and nothing else.
    pub fn covers(&self, text: &str) -> bool {
        self.fit(text).is_some_and(|fit| fit.end == text.len() && !fit.is_foreign)
    }
}

/// One piece of a text that fits a shape and ends with it.
pub fn value(text: &str, position: usize) -> &str {
    tokens(text).nth(position).map_or("", |token| token.value)
}

impl Piece<'_> {
    /// The last piece may run on into the line's own text.
    fn take<'t>(&self, text: &'t str, is_last: bool) -> Option<(Token<'t>, &'t str)> {
        let start = text.trim_start_matches(is_space);
        let width = match self.form {
            TokenForm::Mark(mark) => start.starts_with(mark).then(|| mark.len_utf8())?,
            TokenForm::Bare if is_last && self.is_digits && start.starts_with(char::is_numeric) => {
                start.find(|c: char| !c.is_numeric()).unwrap_or(start.len())
            }
            form => return next_token(text).filter(|(token, _)| token.form == form),
        };
        let (value, rest) = start.split_at(width);
        Some((Token { form: self.form, gap: text.len() - start.len(), value }, rest))
    }
}

/// What a field says besides numbers, hashes, times and levels.
fn words(value: &str) -> impl Iterator<Item = &str> {
    let is_passing = |run: &str| PASSING_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(run));
    let runs = value.split(|c: char| !c.is_alphanumeric());
    let runs = runs.filter(|run| run.starts_with(char::is_alphabetic) && !is_hash(run));
    let words = runs.map(|run| run.trim_end_matches(char::is_numeric));
    // A level or a month may also be part of a unit's path.
    words.filter(move |word| value.contains('/') || !is_passing(word))
}

pub fn has_words(value: &str) -> bool {
    words(value).next().is_some()
}

pub fn has_same_words(one: &str, other: &str) -> bool {
    one == other || words(one).eq(words(other))
}

fn is_hash(run: &str) -> bool {
    run.len() >= MIN_HASH && run.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_number(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) || is_hash(value)
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    from_fn(move || {
        let (token, rest) = next_token(text)?;
        text = rest;
        Some(token)
    })
}

fn next_token(text: &str) -> Option<(Token<'_>, &str)> {
    let start = text.trim_start_matches(is_space);
    let first = start.chars().next()?;
    let enclosed = match first {
        '[' => start[1..]
            .split_once(']')
            .filter(|(inside, _)| !inside.contains('['))
            .map(|split| (TokenForm::Bracketed, split)),
        '"' => start[1..].split_once('"').map(|split| (TokenForm::Quoted, split)),
        _ => None,
    };
    let (form, (value, rest)) = enclosed.unwrap_or_else(|| match field_width(start) {
        0 => (TokenForm::Mark(first), start.split_at(first.len_utf8())),
        width => (TokenForm::Bare, start.split_at(width)),
    });
    Some((Token { form, gap: text.len() - start.len(), value }, rest))
}

/// A field ends with a letter or a digit, and holds the punctuation of paths and times.
fn field_width(text: &str) -> usize {
    let mut width = 0;
    for (at, character) in text.char_indices() {
        match character {
            _ if character.is_alphanumeric() => width = at + character.len_utf8(),
            '.' | '/' | '\\' | '_' => {}
            '-' | '@' if width > 0 => {}
            ':' | ',' | '+'
                if text[..at].ends_with(char::is_numeric)
                    && text[at + 1..].starts_with(char::is_numeric) => {}
            _ => break,
        }
    }
    width
}
