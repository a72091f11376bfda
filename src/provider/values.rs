//! Finds in an object what a table's column names.

use crate::plan::Value;

/// The attributes within which a name holds, unless it is global.
pub const SCOPES: [&str; 7] = [
    "model",
    "model_uuid",
    "region",
    "project",
    "resource_group_name",
    "namespace",
    "metadata.namespace",
];

/// The values at a dotted path, through every element of the lists on the way.
pub fn values_at<'a>(object: &'a Value, path: &str) -> Vec<&'a Value> {
    path.split('.').fold(vec![object], |values, name| {
        let members = values.into_iter().map(|value| value.attribute(name));
        members
            .flat_map(|member| member.as_list().unwrap_or(std::slice::from_ref(member)))
            .collect()
    })
}

/// The first value at a dotted path, or null.
pub fn value_at<'a>(object: &'a Value, path: &str) -> &'a Value {
    path.split(['.']).fold(object, |value, name| {
        let member = value.attribute(name);
        member.as_list().map_or(member, |items| items.first().unwrap_or(&Value::Null))
    })
}

/// The text at a dotted path, unless it is empty or not known.
pub fn text_at<'a>(object: &'a Value, path: &str) -> Option<&'a str> {
    value_at(object, path).scalar_text().filter(|text| !text.is_empty())
}

/// The text at a path, or what a pattern such as `service/{cluster}/{name}` makes of an object.
pub fn fill(pattern: &str, object: &Value) -> Option<String> {
    let Some((start, rest)) = pattern.split_once('{') else {
        return text_at(object, pattern).map(Into::into);
    };
    rest.split('{').try_fold(start.to_owned(), |text, piece| {
        let (path, literal) = piece.split_once('}')?;
        Some(text + text_at(object, path)?.rsplit('/').next()? + literal)
    })
}

/// Whether two objects are known to lie in different regions, models or the like, or differ in `further`.
pub fn lie_apart(one: &Value, other: &Value, further: &str) -> bool {
    SCOPES.into_iter().chain(further.split_whitespace()).any(|scope| {
        text_at(one, scope)
            .zip(text_at(other, scope))
            .is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b))
    })
}

/// Words such as `a=1` and `b!=1`, which must all hold. `a=` is for an attribute without a value,
/// and `a!=` for any value. They are about the old state, since a destroy does not see new settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conditions(pub &'static str);

impl Conditions {
    /// Each path, whether it must have the text or must not, and that text.
    pub fn each(self) -> impl Iterator<Item = (&'static str, bool, &'static str)> {
        self.0.split_ascii_whitespace().filter_map(|condition| {
            let (path, text) = condition.split_once(['='])?;
            Some((path.trim_end_matches('!'), !path.ends_with('!'), text))
        })
    }

    /// `None` if that turns on a value which is not shown. `is_whole`: what the object lacks is unset.
    /// A later `a!=1` is a rare exception to the first condition, and counts only if it is shown.
    pub fn hold(self, object: &Value, is_whole: bool) -> Option<bool> {
        let mut all = Some(true);
        for (position, (path, is_wanted, text)) in self.each().enumerate() {
            let value = value_at(object, path);
            let is_it = match value.scalar_text() {
                Some(found) => Some(found == text),
                None if value.is_empty() => is_whole.then_some(text.is_empty()),
                None => text.is_empty().then_some(false),
            };
            match is_it {
                Some(is_it) if is_it != is_wanted => return Some(false),
                Some(_) => {}
                None if position > 0 && !is_wanted && !text.is_empty() => {}
                None => all = None,
            }
        }
        all
    }
}
