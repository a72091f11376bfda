//! Measures how deep HCL nests before it is parsed, since the parser recurses without a limit.

/// Far above any written configuration, and within a browser's stack.
pub const MAX_BRACKETS: usize = 40;
/// Operators and template directives within one expression, which nest too.
const MAX_OPERATORS: usize = 250;

#[derive(Clone, Copy, PartialEq)]
enum Within<'a> {
    /// A body or an object, where a new line starts a new expression.
    Braces,
    Brackets,
    Quotes,
    Heredoc(&'a str),
}

/// `is_template`: the text is the inside of a string.
pub fn is_too_deep(text: &str, is_template: bool) -> bool {
    let mut open = vec![(if is_template { Within::Heredoc("\0") } else { Within::Braces }, 0)];
    let (mut operators, mut rest) = (0, text);
    while let Some(character) = rest.chars().next() {
        let last = open.len() - 1;
        let (step, length) = match open[last].0 {
            Within::Braces | Within::Brackets => in_code(rest, character, open[last].0),
            within => in_text(rest, within),
        };
        match step {
            Step::Open(within) => open.push((within, 0)),
            Step::Directive => {
                (open[last].1, operators) = (open[last].1 + 1, operators + 1);
                open.push((Within::Brackets, 0));
            }
            Step::Close if last > 0 => operators -= open.pop().map_or(0, |(_, count)| count),
            Step::Operator => (open[last].1, operators) = (open[last].1 + 1, operators + 1),
            Step::NextExpression => operators -= std::mem::take(&mut open[last].1),
            Step::Close | Step::Other => {}
        }
        if open.len() > MAX_BRACKETS || operators > MAX_OPERATORS {
            return true;
        }
        rest = &rest[length.max(character.len_utf8())..];
    }
    false
}

enum Step<'a> {
    Open(Within<'a>),
    Directive,
    Close,
    Operator,
    NextExpression,
    Other,
}

fn in_code<'a>(rest: &'a str, character: char, within: Within) -> (Step<'a>, usize) {
    let line = || rest.find('\n').unwrap_or(rest.len());
    let step = match character {
        '#' => return (Step::Other, line()),
        '/' if rest.starts_with("//") => return (Step::Other, line()),
        '/' if rest.starts_with("/*") => {
            return (Step::Other, rest[2..].find("*/").map_or(rest.len(), |end| end + 4));
        }
        '<' if rest.starts_with("<<") => {
            return (
                Step::Open(Within::Heredoc(rest[2..line()].trim_start_matches('-').trim())),
                line(),
            );
        }
        _ if character.is_alphabetic() => {
            return (
                Step::Other,
                rest.find(|next: char| !next.is_alphanumeric() && !matches!(next, '_' | '-'))
                    .unwrap_or(rest.len()),
            );
        }
        '"' => Step::Open(Within::Quotes),
        // A `for` may run over several lines.
        '{' if rest[1..]
            .trim_start()
            .strip_prefix("for")
            .is_some_and(|after| after.starts_with(char::is_whitespace)) =>
        {
            Step::Open(Within::Brackets)
        }
        '{' => Step::Open(Within::Braces),
        '(' | '[' => Step::Open(Within::Brackets),
        ')' | ']' | '}' => Step::Close,
        ',' => Step::NextExpression,
        '\n' if within == Within::Braces => Step::NextExpression,
        '?' | '!' | '-' | '+' | '*' | '/' | '%' | '<' | '>' | '&' | '|' | '=' => Step::Operator,
        _ => Step::Other,
    };
    (step, 0)
}

fn in_text<'a>(rest: &'a str, within: Within) -> (Step<'a>, usize) {
    let ends_heredoc =
        |marker| rest[1..].lines().next().filter(|line| line.trim() == marker).map(str::len);
    match (within, rest.as_bytes()) {
        (_, [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => (Step::Other, 3),
        (_, [b'$', b'{', ..]) => (Step::Open(Within::Brackets), 2),
        (_, [b'%', b'{', ..]) => (Step::Directive, 2),
        (Within::Quotes, [b'\\', b'"' | b'\\', ..]) => (Step::Other, 2),
        (Within::Quotes, [b'"', ..]) => (Step::Close, 0),
        (Within::Heredoc(marker), [b'\n', ..]) => {
            ends_heredoc(marker).map_or((Step::Other, 0), |length| (Step::Close, length + 1))
        }
        _ => (Step::Other, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_operators_count_only_in_code() {
        let many = "([{!".repeat(300);
        let text = format!(
            "# {many}\n/* {many} */\na = \"\\\"{many}\"\nb = <<-EOT\n{many}\n  EOT\n{}",
            "c = -1\n".repeat(300)
        );
        assert!(!is_too_deep(&text, false));
    }

    #[test]
    fn every_way_to_nest_is_measured() {
        for step in ["[", "[\")\",", "!", "a ? b : ", "\"${", "1 + "] {
            assert!(is_too_deep(&format!("a = {}", step.repeat(300)), false), "{step}");
        }
        assert!(is_too_deep(&"%{ if a }".repeat(300), true));
    }
}
