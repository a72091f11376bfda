use super::*;
use crate::input::json::parse_value;
use crate::plan::{Key, Side, Value};
use crate::secret::Redactor;

/// JSON in which `"?"` is unknown, and `"<"`, `">"` and `"="` are hidden values.
fn value(json: &str) -> Value {
    fn mark(value: &mut Value) {
        let hidden = |side| Value::Sensitive(Value::Withheld(side).into());
        match value {
            Value::String(text) if text == "?" => *value = Value::Unknown,
            Value::String(text) if text == "<" => *value = hidden(Side::Before),
            Value::String(text) if text == ">" => *value = hidden(Side::After),
            Value::String(text) if text == "=" => *value = hidden(Side::Both),
            Value::List(items) => items.iter_mut().for_each(mark),
            Value::Object(members) => members.iter_mut().for_each(|(_, member)| mark(member)),
            _ => {}
        }
    }
    let mut value = parse_value(json).unwrap();
    mark(&mut value);
    value
}

fn diff(before: &Value, after: &Value, forcing: &[Path]) -> Diff {
    Diff::of(&Redactor::new(&[], true).named("", before, after), forcing, !forcing.is_empty())
}

fn check(before: &str, after: &str, forcing: &[&str], expected: &[&str]) {
    let key = |step: &str| step.parse().map_or(step.into(), Key::Index);
    let paths: Vec<Path> = forcing.iter().map(|path| path.split('.').map(key).collect()).collect();
    let diff = diff(&value(before), &value(after), &paths);
    assert_eq!(diff.0.iter().map(text).collect::<Vec<_>>(), expected);
}

fn text(line: &DiffLine) -> String {
    let content = match &line.content {
        Content::Value(text) | Content::Bracket(text) => text.to_string(),
        Content::Change { before, after } => format!("{before} -> {after}"),
        Content::Folded { label, .. } => format!("({label})"),
    };
    let mark = ["", "+ ", "- ", "~ "][line.mark as usize];
    let role = [" # forces", "", "", " # effect", ""][line.role as usize];
    let key = if line.key.is_empty() { String::new() } else { format!("{} = ", line.key) };
    format!("{}{mark}{key}{content}{role}", "  ".repeat(line.depth.into())).replace('"', "'")
}

#[test]
fn forcing_lines_come_first_and_effects_last() {
    check(
        r#"{"arn":"a","flag":false,"kept":1,"none":null,"size":1,"zone":"x"}"#,
        r#"{"arn":"?","flag":null,"kept":1,"none":null,"size":2,"zone":"y"}"#,
        &["zone"],
        &[
            "~ zone = 'x' -> 'y' # forces",
            "~ size = 1 -> 2",
            "~ arn = 'a' -> (known after apply) # effect",
            "- flag = false # effect",
            "(1 unchanged attribute)",
        ],
    );
}

#[test]
fn a_nested_forcing_path_labels_its_own_line() {
    check(
        r#"{"charm":[{"base":"a","name":"x","track":1}]}"#,
        r#"{"charm":[{"base":"?","name":"x","track":2}]}"#,
        &["charm.0.track"],
        &[
            "~ charm = [",
            "  ~ {",
            "    name = 'x'",
            "    ~ track = 1 -> 2 # forces",
            "    ~ base = 'a' -> (known after apply) # effect",
            "  ~ }",
            "~ ]",
        ],
    );
}

#[test]
fn a_forcing_value_shows_even_if_equal_or_hidden() {
    check(r#"{"due":false}"#, r#"{"due":false}"#, &["due"], &["due = false # forces"]);
    check(
        r#"{"a":"<","b":"="}"#,
        r#"{"a":">","b":"="}"#,
        &["a.0.key"],
        &["~ a = (sensitive value) -> (sensitive value) # forces", "(1 unchanged attribute)"],
    );
}

#[test]
fn set_elements_are_matched_wherever_they_moved() {
    check(
        r#"{"env":[{"name":"A","v":1},{"name":"B","v":1},{"name":"C","v":1}]}"#,
        r#"{"env":[{"name":"B","v":1},{"name":"D","v":1},{"name":"A","v":2}]}"#,
        &[],
        &[
            "~ env = [",
            "  ~ {",
            "    name = 'A'",
            "    ~ v = 1 -> 2",
            "  ~ }",
            "  (1 unchanged element)",
            "  - {",
            "    - name = 'C'",
            "    - v = 1",
            "  - }",
            "  + {",
            "    + name = 'D'",
            "    + v = 1",
            "  + }",
            "~ ]",
        ],
    );
}

#[test]
fn json_strings_are_compared_by_content() {
    check(
        r#"{"p":"{\"a\":1,\"b\":2}"}"#,
        r#"{"p":"{\"b\": 2, \"a\": 3}"}"#,
        &[],
        &["~ p = jsonencode({", "  ~ a = 1 -> 3", "  (1 unchanged attribute)", "~ })"],
    );
    check(
        r#"{"p":"[1,2]"}"#,
        r#"{"p":"[1, 2]"}"#,
        &[],
        &["~ p = '[1,2]' -> '[1, 2]'", "  (the same JSON, formatted differently)"],
    );
}

#[test]
fn text_is_compared_by_line_and_whitespace_is_drawn() {
    check(
        r#"{"t":"1\n2\n3\n4\n5\na b\n"}"#,
        r#"{"t":"1\n2\n3\n4\n5\na  b\r\n"}"#,
        &[],
        &[
            "~ t = <<-EOT",
            "  (3 unchanged lines)",
            "  4",
            "  5",
            "  - a·b\\n",
            "  + a··b\\r\\n",
            "~ EOT",
            "  (only whitespace differs)",
        ],
    );
}

#[test]
fn whole_objects_and_plain_outputs_have_diffs() {
    check(
        "null",
        r#"{"id":"?","ports":[1,2]}"#,
        &[],
        &["+ ports = [1, 2]", "+ id = (known after apply) # effect"],
    );
    check(r#""a""#, r#""b""#, &[], &["~ 'a' -> 'b'"]);
}

#[test]
fn huge_values_give_short_diffs() {
    let numbers = |range: std::ops::Range<usize>| -> Vec<_> {
        range.map(|number| Value::Number(number.to_string().into())).collect()
    };
    let lines = |old, new| diff(&Value::List(old), &Value::List(new), &[]).0;
    assert!(lines(numbers(0..50_000), numbers(50_000..100_000)).len() < 500);
    let shifted: Vec<_> = lines(numbers(0..50_000), numbers(1..50_001)).iter().map(text).collect();
    assert_eq!(shifted, ["~ [", "  - 0", "  (49999 unchanged elements)", "  + 50000", "~ ]"]);
}

#[test]
fn null_against_empty_shows_only_when_it_is_all_that_differs() {
    check(
        r#"{"a":{"note":"","size":1},"b":{"note":""}}"#,
        r#"{"a":{"note":null,"size":2},"b":{"note":null}}"#,
        &[],
        &[
            "~ a = {",
            "  ~ size = 1 -> 2",
            "  (1 unchanged attribute)",
            "~ }",
            "~ b = {",
            "  - note = ''",
            "~ }",
        ],
    );
}
