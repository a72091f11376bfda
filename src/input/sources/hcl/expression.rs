//! Expressions.

use compact_str::{CompactString, format_compact};

use super::cursor::{Cursor, ParseExpression, Parsed, after_blanks, call, leading_name};
use crate::plan::Value;
use crate::plan::expr::{Expr, For, Kind, Step};

/// With how tightly each binds. Of two that start alike, the longer comes first.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 13] = [
    ("||", 0), ("&&", 1), ("==", 2), ("!=", 2), ("<=", 3), (">=", 3), ("<", 3), (">", 3),
    ("+", 4), ("-", 4), ("*", 5), ("/", 5), ("%", 5),
];

const EXPRESSION: ParseExpression = |cursor| cursor.expression();

impl Cursor<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        let start = self.skip_blanks();
        let condition = self.operation(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        self.count_operator()?;
        let yes = self.expression()?;
        self.expect(":")?;
        let no = self.expression()?;
        Ok(self.since(start, Kind::Conditional([condition, yes, no].into())))
    }

    /// A string in quotation marks.
    pub fn quoted(&mut self) -> Parsed<Expr> {
        self.quoted_template(EXPRESSION)
    }

    /// A whole text that is a template.
    pub fn lone_template(&mut self) -> Parsed<Expr> {
        self.template_file(EXPRESSION)
    }

    /// A whole text that is one expression.
    pub fn lone_expression(&mut self) -> Parsed<Expr> {
        self.nested(true, |inner| {
            let expr = inner.expression()?;
            if inner.peek().is_empty() { Ok(expr) } else { inner.unexpected() }
        })
    }

    /// Takes only operators that bind at least as tightly as `loosest`.
    fn operation(&mut self, loosest: u8) -> Parsed<Expr> {
        let start = self.skip_blanks();
        let mut left = self.operand()?;
        loop {
            let rest = self.peek();
            let next = OPERATORS.iter().find(|(symbol, _)| rest.starts_with(symbol));
            let Some((symbol, strength)) = next.filter(|(_, strength)| *strength >= loosest) else {
                return Ok(left);
            };
            self.expect(symbol)?;
            self.count_operator()?;
            let right = self.operation(strength + 1)?;
            left = self.since(start, call(symbol, vec![left, right]));
        }
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.skip_blanks();
        let Some(symbol) = ["!", "-"].into_iter().find(|symbol| self.take(symbol)) else {
            return self.traversal();
        };
        self.count_operator()?;
        let operand = self.operand()?;
        let kind = match &operand.kind {
            Kind::Constant(Value::Number(digits)) if symbol == "-" && !digits.starts_with('-') => {
                Kind::Constant(Value::Number(format_compact!("-{digits}")))
            }
            _ => call(symbol, vec![operand]),
        };
        Ok(self.since(start, kind))
    }

    fn traversal(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let mut value = self.term()?;
        // What follows an old `.*` is a traversal of its own, so the splat can be run just once.
        loop {
            let steps = self.steps(true)?;
            if steps.is_empty() {
                return Ok(value);
            }
            if matches!(value.kind, Kind::Traversal(..)) {
                self.count_operator()?;
            }
            value = self.since(start, Kind::Traversal(value.into(), steps));
        }
    }

    fn steps(&mut self, ends_at_splat: bool) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            if self.is_at_dotted_splat() {
                self.expect(".")?;
                self.expect("*")?;
                steps.push(Step::Splat(self.dotted_steps()?));
                if ends_at_splat {
                    return Ok(steps);
                }
            } else if self.take("[") {
                let key = self.nested(true, |inner| {
                    let key = if inner.take("*") { None } else { Some(inner.expression()?) };
                    inner.expect("]").map(|()| key)
                })?;
                steps.push(match key {
                    Some(key) => Step::Index(key),
                    None => Step::Splat(self.deeper(|inner| inner.steps(false))?),
                });
            } else {
                let dotted = self.dotted_steps()?;
                if dotted.is_empty() {
                    return Ok(steps);
                }
                steps.extend(dotted);
            }
        }
    }

    fn is_at_dotted_splat(&self) -> bool {
        self.peek().strip_prefix('.').is_some_and(|rest| after_blanks(rest, true).starts_with('*'))
    }

    /// `.name`, and the old `.0`.
    fn dotted_steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        while !self.peek().starts_with("...") && !self.is_at_dotted_splat() && self.take(".") {
            let start = self.skip_blanks();
            steps.push(match self.digits() {
                "" => Step::Attribute(self.name()?.into()),
                digits => {
                    Step::Index(self.since(start, Kind::Constant(Value::Number(digits.into()))))
                }
            });
        }
        Ok(steps)
    }

    fn term(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let kind = match self.rest().as_bytes() {
            [b'"', ..] => return self.quoted(),
            [b'<', b'<', ..] => return self.heredoc(EXPRESSION),
            [b'(', ..] => {
                self.at += 1;
                return self.nested(true, |inner| {
                    let expr = inner.expression()?;
                    inner.expect(")").map(|()| expr)
                });
            }
            [opening @ (b'[' | b'{'), ..] => {
                self.at += 1;
                let is_for = leading_name(after_blanks(self.rest(), true)) == "for";
                match (is_for, *opening == b'{') {
                    (true, is_object) => {
                        self.nested(true, |inner| inner.for_expression(is_object))?
                    }
                    (false, true) => self.nested(false, Self::object)?,
                    (false, false) => Kind::List(self.nested(true, |inner| inner.items("]"))?.0),
                }
            }
            [b'0'..=b'9', ..] => Kind::Constant(Value::Number(self.number())),
            _ => self.named()?,
        };
        Ok(self.since(start, kind))
    }

    fn number(&mut self) -> CompactString {
        let (start, text) = (self.at, self.rest());
        self.digits();
        for marks in [&["."][..], &["e", "E", "e+", "E+", "e-", "E-"]] {
            let has_digits = |rest: &str| rest.starts_with(|next: char| next.is_ascii_digit());
            if let Some(mark) =
                marks.iter().find(|mark| self.rest().strip_prefix(**mark).is_some_and(has_digits))
            {
                self.at += mark.len();
                self.digits();
            }
        }
        text[..self.at - start].into()
    }

    fn named(&mut self) -> Parsed<Kind> {
        let mut name = CompactString::from(self.name()?);
        while self.take("::") {
            name.extend(["::", self.name()?]);
        }
        if self.take("(") {
            let (arguments, expand_last) = self.nested(true, |inner| inner.items(")"))?;
            return Ok(Kind::Call { name, arguments, expand_last });
        }
        Ok(match name.as_str() {
            "null" => Kind::Constant(Value::Null),
            "true" | "false" => Kind::Constant(Value::Bool(name == "true")),
            _ if name.contains(':') => return self.unexpected(),
            _ => Kind::Name(name),
        })
    }

    /// Says too whether the last is followed by `...`.
    fn items(&mut self, closing: &str) -> Parsed<(Vec<Expr>, bool)> {
        let mut items = Vec::new();
        while !self.take(closing) {
            self.next_sibling();
            items.push(self.expression()?);
            let expands = closing == ")" && self.take("...");
            if expands || !self.take(",") {
                return self.expect(closing).map(|()| (items, expands));
            }
        }
        Ok((items, false))
    }

    fn object(&mut self) -> Parsed<Kind> {
        let mut members = Vec::new();
        loop {
            let start = self.skip_lines();
            if self.take("}") {
                return Ok(Kind::Object(members));
            }
            self.next_sibling();
            let word = leading_name(self.rest());
            let mut key = self.expression()?;
            // A bare word stands for itself.
            if self.at == start + word.len() {
                key.kind = Kind::Constant(word.into());
            }
            if !self.take(":") {
                self.expect("=")?;
            }
            members.push((key, self.expression()?));
            if !self.take(",") && !self.is_at_line_end() && !self.peek().starts_with('}') {
                return self.unexpected();
            }
        }
    }

    fn for_expression(&mut self, is_object: bool) -> Parsed<Kind> {
        self.expect("for")?;
        let (key_name, value_name, collection) = self.for_head(EXPRESSION)?;
        self.expect(":")?;
        let key = is_object.then(|| self.expression()).transpose()?;
        self.expect(if is_object { "=>" } else { "" })?;
        let value = self.expression()?;
        let grouped = is_object && self.take("...");
        let condition = self.take_keyword("if").then(|| self.expression()).transpose()?;
        self.expect(if is_object { "}" } else { "]" })?;
        Ok(Kind::For(Box::new(For {
            key_name,
            value_name,
            collection,
            key,
            value,
            grouped,
            condition,
        })))
    }
}
