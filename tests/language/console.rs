//! Asks `tofu console` for the values of many expressions at once.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use whyplan::eval::language::{Data, MapKind, SequenceKind, Traced};

use crate::support::FILES;

#[derive(Debug, PartialEq)]
pub enum Seen {
    Null,
    Unknown,
    /// A number or a bool.
    Bare(String),
    Text(String),
    /// With the function that the console writes around it, if any.
    Sequence(String, Vec<Seen>),
    Map(String, BTreeMap<String, Seen>),
}

/// None of the expressions may fail. `WHYPLAN_CONSOLE` names another program, such as `terraform`.
pub fn ask(declarations: &str, expressions: &[String]) -> Vec<Seen> {
    let folder = TempDir::new().unwrap();
    let all: String = expressions.iter().map(|text| format!("({text}\n),\n")).collect();
    let main = format!("{declarations}\nlocals {{\nall = [\n{all}]\n}}\n");
    for (name, text) in FILES.into_iter().chain([("main.tf", &*main)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut console = Command::new(std::env::var("WHYPLAN_CONSOLE").unwrap_or("tofu".into()))
        .args(["console", "-no-color"])
        .env("CHECKPOINT_DISABLE", "1")
        .current_dir(folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("tofu is on the PATH, as under ./dev test");
    console.stdin.take().unwrap().write_all(b"local.all\n").unwrap();
    let output = console.wait_with_output().unwrap();
    let (printed, errors) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let start = printed.find("[\n").unwrap_or_else(|| panic!("{printed}{errors}"));
    match read(&mut &printed[start..]) {
        Seen::Sequence(_, all) if all.len() == expressions.len() => all,
        _ => panic!("{printed}{errors}"),
    }
}

fn take(rest: &mut &str, token: &str) -> bool {
    rest.trim_start().strip_prefix(token).map(|after| *rest = after).is_some()
}

fn until<'a>(rest: &mut &'a str, ends: &[char]) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
    taken
}

fn read(rest: &mut &str) -> Seen {
    *rest = rest.trim_start();
    let wrapper = if rest.starts_with("to") { until(rest, &['(']) } else { "" };
    let is_wrapped = !wrapper.is_empty() && take(rest, "(");
    let seen = if take(rest, "(known after apply)") {
        Seen::Unknown
    } else if take(rest, "null") {
        until(rest, &[',', '\n']);
        return Seen::Null;
    } else if take(rest, "[") {
        let items =
            std::iter::from_fn(|| (!take(rest, "]")).then(|| (read(rest), take(rest, ",")).0));
        Seen::Sequence(wrapper.into(), items.collect())
    } else if take(rest, "{") {
        let member = |rest: &mut &str| match (read(rest), take(rest, "=")) {
            (Seen::Text(name), true) => (name, read(rest)),
            other => panic!("{other:?}"),
        };
        Seen::Map(
            wrapper.into(),
            std::iter::from_fn(|| (!take(rest, "}")).then(|| member(rest))).collect(),
        )
    } else if rest.starts_with("<<") {
        Seen::Text(heredoc(rest))
    } else if rest.starts_with('"') {
        Seen::Text(quoted(rest))
    } else {
        Seen::Bare(until(rest, &[',', '\n']).into())
    };
    assert!(!is_wrapped || take(rest, ")"), "{rest}");
    seen
}

fn heredoc(rest: &mut &str) -> String {
    let (body, after) = rest.split_once('\n').unwrap().1.split_once("EOT").unwrap();
    let (body, margin) = body.rsplit_once('\n').unwrap();
    *rest = after;
    body.split('\n').map(|line| &line[margin.len()..]).collect::<Vec<_>>().join("\n")
}

fn quoted(rest: &mut &str) -> String {
    assert!(take(rest, "\""), "{rest}");
    let mut text = String::from(until(rest, &['"', '\\']));
    while let Some(escape) = rest.strip_prefix('\\') {
        let digits = "xuU".find(&escape[..1]).map_or(0, |position| 2 << position);
        let named = "abtnvfr".find(&escape[..1]).map(|position| position as u32 + 7);
        let code = u32::from_str_radix(&escape[1..=digits], 16).ok().or(named);
        text.push(code.map_or(escape.as_bytes()[0].into(), |code| char::from_u32(code).unwrap()));
        *rest = &escape[1 + digits..];
        text.push_str(until(rest, &['"', '\\']));
    }
    *rest = &rest[1..];
    text
}

impl Seen {
    /// Whether it is what our value says, as far as that says anything.
    pub fn fits(&self, ours: &Traced) -> bool {
        match (&ours.data, self) {
            (Data::Opaque, _) | (Data::Null, Self::Null) | (Data::Unknown, Self::Unknown) => true,
            (Data::OneOf(options), _) => options.items().iter().any(|option| self.fits(option)),
            (Data::Bool(_) | Data::Number(_) | Data::OrText(_), Self::Bare(text))
            | (Data::String(_) | Data::OrText(_), Self::Text(text)) => {
                ours.text().as_deref() == Some(text)
            }
            (Data::Sequence(kind, all), Self::Sequence(wrapper, items)) => {
                let expected = match kind {
                    SequenceKind::List => "tolist",
                    SequenceKind::Set => "toset",
                    SequenceKind::Tuple | SequenceKind::Counted => "",
                    SequenceKind::Unstated => wrapper,
                };
                let pairs = || items.iter().zip(all.items());
                wrapper == expected
                    && items.len() == all.items().len()
                    && pairs().all(|(a, b)| a.fits(b))
            }
            (Data::Map(kind, map), Self::Map(wrapper, members)) => {
                let fits =
                    |(name, seen): (&String, &Self)| map.get(name).is_some_and(|it| seen.fits(&it));
                *kind != if wrapper.is_empty() { MapKind::Map } else { MapKind::Object }
                    && map.all().is_some_and(|all| all.len() == members.len())
                    && members.iter().all(fits)
            }
            _ => false,
        }
    }
}

/// For a failing test's message.
pub fn describe(value: &Traced) -> String {
    let all = |parts: &[Traced]| parts.iter().map(describe).collect::<Vec<_>>().join(", ");
    match &value.data {
        Data::Null => "null".into(),
        Data::Unknown => "unknown".into(),
        Data::Opaque => "opaque".into(),
        Data::Error => "error".into(),
        Data::String(text) => format!("{text:?}"),
        Data::OneOf(options) => format!("one of ({})", all(options.items())),
        Data::Sequence(kind, items) => format!("{kind:?}[{}]", all(items.items())),
        Data::Map(kind, map) => {
            let members = map
                .all()
                .into_iter()
                .flatten()
                .map(|(name, it)| format!("{name} = {}", describe(it)));
            format!("{kind:?}{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        _ => value.text().unwrap().to_string(),
    }
}
