//! Operators, and the common functions that make a new value from known ones.

use std::net::Ipv4Addr;

use itertools::Itertools;

use crate::plan::Value;

/// Longer results are left uncomputed, since a few lines can double a string without end.
const MAX_TEXT: usize = 1 << 16;

/// Whether a function gives another result on every run.
pub fn is_volatile(function: &str) -> bool {
    matches!(function, "timestamp" | "plantimestamp" | "uuid" | "bcrypt")
}

/// Whether a change of any argument changes the result.
pub fn shows_every_change(function: &str) -> bool {
    matches!(
        function,
        "template"
            | "stripped"
            | "join"
            | "format"
            | "formatlist"
            | "concat"
            | "flatten"
            | "values"
            | "zipmap"
            | "sort"
            | "reverse"
            | "jsonencode"
            | "yamlencode"
            | "urlencode"
            | "base64encode"
            | "base64gzip"
            | "md5"
            | "sha1"
            | "sha256"
            | "sha512"
            | "base64sha256"
            | "base64sha512"
            | "uuidv5"
    )
}

/// `false && x` and `true || x`, whatever `x` is, unless Terraform would call the result unknown.
pub fn short_circuit(operator: &str, operands: &[Value]) -> Option<Value> {
    let deciding = Value::Bool(match operator {
        "&&" => false,
        "||" => true,
        _ => return None,
    });
    (operands.contains(&deciding) && !operands.contains(&Value::Unknown)).then_some(deciding)
}

/// `None` for a function that is not here, or arguments that it would not take.
pub fn apply(function: &str, arguments: &[Value]) -> Option<Value> {
    let result = logic(function, arguments)
        .map(Value::Bool)
        .or_else(|| arithmetic(function, arguments).filter(|result| result.is_finite()).map(number))
        .or_else(|| {
            text(function, arguments)
                .filter(|text| text.len() <= MAX_TEXT)
                .map(|text| text.as_str().into())
        });
    result.or_else(|| list(function, arguments).map(Value::List))
}

fn number(value: f64) -> Value {
    Value::Number(value.to_string().into())
}

fn numbers(arguments: &[Value]) -> Option<Vec<f64>> {
    arguments.iter().map(|argument| argument.scalar_text()?.parse().ok()).collect()
}

fn texts(arguments: &[Value]) -> Option<Vec<&str>> {
    arguments.iter().map(Value::scalar_text).collect()
}

fn logic(function: &str, arguments: &[Value]) -> Option<bool> {
    let flag = |value: &Value| value.scalar_text()?.parse::<bool>().ok();
    Some(match (function, arguments) {
        ("==" | "!=", [left, right]) => equal(left, right)? == (function == "=="),
        ("!", [only]) => !flag(only)?,
        ("&&", [left, right]) => flag(left)? && flag(right)?,
        ("||", [left, right]) => flag(left)? || flag(right)?,
        ("<" | "<=" | ">" | ">=", _) => {
            let [left, right] = numbers(arguments)?[..] else { return None };
            (left == right && function.ends_with('='))
                || (left != right && (left < right) == function.starts_with('<'))
        }
        ("contains", [list, item]) => {
            let matches: Vec<_> =
                list.as_list()?.iter().map(|other| equal(other, item)).collect::<Option<_>>()?;
            matches.contains(&true)
        }
        ("startswith", [text, part]) => text.as_str()?.starts_with(part.as_str()?),
        ("endswith", [text, part]) => text.as_str()?.ends_with(part.as_str()?),
        ("strcontains", [text, part]) => text.as_str()?.contains(part.as_str()?),
        _ => return None,
    })
}

/// Types are not tracked, so `1` against `"1"` cannot be told, nor a list against an equal tuple.
fn equal(left: &Value, right: &Value) -> Option<bool> {
    match (left.scalar_text(), right.scalar_text()) {
        (Some(a), Some(b)) if a == b => left.same_as(right).then_some(true),
        (None, None) if left.same_as(right) => left.is_null().then_some(true),
        _ => Some(false),
    }
}

fn arithmetic(function: &str, arguments: &[Value]) -> Option<f64> {
    Some(match (function, &numbers(arguments)?[..]) {
        ("+", [left, right]) => left + right,
        ("-", [left, right]) => left - right,
        ("-", [only]) => -only,
        ("*", [left, right]) => left * right,
        ("/", [left, right]) => left / right,
        ("%", [left, right]) => left % right,
        ("floor", [only]) => only.floor(),
        ("ceil", [only]) => only.ceil(),
        ("min", all) => all.iter().copied().reduce(f64::min)?,
        ("max", all) => all.iter().copied().reduce(f64::max)?,
        _ => return None,
    })
}

fn text(function: &str, arguments: &[Value]) -> Option<String> {
    if let ("join", [joint, list]) = (function, arguments) {
        let (joint, parts) = (joint.as_str()?, texts(list.as_list()?)?);
        return (joint.len().saturating_mul(parts.len()) <= MAX_TEXT).then(|| parts.join(joint));
    }
    Some(match (function, &texts(arguments)?[..]) {
        ("template", parts) => parts.concat(),
        ("format", [pattern, values @ ..]) => format(pattern, values)?,
        ("lower", [text]) => text.to_lowercase(),
        ("upper", [text]) => text.to_uppercase(),
        ("trimspace", [text]) => text.trim().into(),
        ("trimprefix", [text, part]) => text.strip_prefix(part).unwrap_or(text).into(),
        ("trimsuffix", [text, part]) => text.strip_suffix(part).unwrap_or(text).into(),
        ("replace", [text, old, new])
            if !(old.len() > 1 && old.starts_with('/') && old.ends_with('/')) =>
        {
            (text.matches(old).count().saturating_mul(new.len()) <= MAX_TEXT)
                .then(|| text.replace(old, new))?
        }
        ("substr", [text, start, length]) if text.is_ascii() => {
            let length = if *length == "-1" { usize::MAX } else { length.parse().ok()? };
            text.chars().skip(start.parse().ok()?).take(length).collect()
        }
        ("cidrsubnet", [prefix, bits, position]) => {
            subnet(prefix, bits.parse().ok()?, position.parse().ok()?)?
        }
        _ => return None,
    })
}

/// Only the verbs that insert a value as it is.
fn format(pattern: &str, values: &[&str]) -> Option<String> {
    let (mut parts, mut values) = (pattern.split('%'), values.iter());
    let mut result = String::from(parts.next()?);
    for part in parts {
        result.extend([*values.next()?, part.strip_prefix(['s', 'd', 'v'])?]);
    }
    Some(result)
}

fn subnet(prefix: &str, bits: u8, position: u32) -> Option<String> {
    let (address, length) = prefix.split_once('/')?;
    let (address, length) =
        (address.parse::<Ipv4Addr>().ok()?.to_bits(), length.parse::<u8>().ok()?);
    let host_bits = 32_u8.checked_sub(length.checked_add(bits)?)?;
    let network = address & u32::MAX.unbounded_shl((host_bits + bits).into());
    Some(format!(
        "{}/{}",
        Ipv4Addr::from_bits(network | position.unbounded_shl(host_bits.into())),
        length + bits
    ))
}

fn list(function: &str, arguments: &[Value]) -> Option<Vec<Value>> {
    /// Terraform's own limit on `range`.
    const MAX_RANGE: usize = 1024;
    let range = |start: &str, end: &str| {
        let range = start.parse::<u32>().ok()?..end.parse().ok()?;
        (range.start <= range.end && range.len() <= MAX_RANGE)
            .then(|| range.map(|item| number(item.into())).collect())
    };
    match (function, &texts(arguments)?[..]) {
        ("split", [joint, text]) if !joint.is_empty() => {
            Some(text.split(joint).map_into().collect())
        }
        ("range", [end]) => range("0", end),
        ("range", [start, end]) => range(start, end),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(function: &str, arguments: &[&str]) -> Option<String> {
        let arguments = arguments.iter().copied().map_into().collect_vec();
        apply(function, &arguments).map(|value| value.scalar_text().unwrap().into())
    }

    #[test]
    fn results_are_terraforms() {
        assert_eq!(check("cidrsubnet", &["10.20.3.0/16", "8", "11"]).unwrap(), "10.20.11.0/24");
        assert_eq!(check("format", &["%s-%d", "web", "2"]).unwrap(), "web-2");
        assert_eq!(check("substr", &["whyplan", "3", "-1"]).unwrap(), "plan");
        assert_eq!(check("/", &["7", "2"]).unwrap(), "3.5");
        assert_eq!(check(">=", &["2", "10"]).unwrap(), "false");
        assert_eq!(check("<=", &["2", "2"]).unwrap(), "true");
    }

    #[test]
    fn what_is_not_understood_is_not_guessed() {
        assert_eq!(check("format", &["%03d", "2"]), None);
        assert_eq!(check("replace", &["a1", "/[0-9]/", ""]), None);
        assert_eq!(check("cidrsubnet", &["fd00::/56", "8", "1"]), None);
        assert_eq!(apply("==", &["1".into(), number(1.0)]), None);
    }
}
