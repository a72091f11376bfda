//! Seeded tests over decorated and truncated forms of real plans.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use whyplan::input;

use crate::support::{case_path, file};
use crate::{JSON, STREAM, TEXT, changes, content, each_line, plan};

type LineChange = fn(usize, &str) -> String;

/// What a tool does to its own output.
const STYLES: [LineChange; 5] = [
    |_, line| line.into(),
    |_, line| coloured(line, "\x1b"),
    |_, line| coloured(line, "\u{fffd}"),
    |_, line| coloured(line, ""),
    |_, line| atlantis(line),
];

/// `decorations` has many more.
const PREFIXES: [LineChange; 6] = [
    |_, line| line.into(),
    |_, line| format!("> > {line}"),
    |_, line| format!("{:20}{line}", ""),
    |_, line| format!("\t{line}"),
    |n, line| format!("{:6}\t{line}", n + 1),
    |n, line| format!("10:00:{:02}.001 STDOUT tofu: {line}", n % 60),
];

const ENDINGS: [fn(String) -> String; 5] = [
    |text| text,
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| each_line(&text, |_, line| format!("{line:200}")),
    |text| text.replace("  ", " \u{a0}"),
];

const SURROUNDINGS: [(&str, &str); 3] = [
    ("", ""),
    ("Is this safe?\n<details>\n\n```diff\n", "```\n</details>\n- one\n- two\n"),
    ("me@host:~/infra$ tofu plan\n", "me@host:~/infra$ ls\nmain.tf\n"),
];

fn coloured(line: &str, escape: &str) -> String {
    format!("{escape}[1m{}{escape}[0m", line.replacen('~', &format!("{escape}[33m~{escape}[0m"), 1))
}

fn atlantis(line: &str) -> String {
    let content = line.trim_start();
    let indent = &line[..line.len() - content.len()];
    match content.split_once(' ') {
        Some((sign @ ("+" | "-" | "~"), rest)) if rest.contains(" = ") => {
            format!("{} {indent}{rest}", sign.replace('~', "!"))
        }
        _ => line.into(),
    }
}

fn texts() -> [String; 2] {
    [TEXT.into(), std::fs::read_to_string(case_path("juju-cos-upgrade", "plan.txt")).unwrap()]
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn decoration_changes_nothing(
        text in 0..2usize,
        style in 0..STYLES.len(),
        prefix in 0..PREFIXES.len(),
        ending in 0..ENDINGS.len(),
        surrounding in 0..SURROUNDINGS.len(),
    ) {
        let text = &texts()[text];
        let (above, below) = SURROUNDINGS[surrounding];
        let lines = each_line(&each_line(text, STYLES[style]), PREFIXES[prefix]);
        let decorated = ENDINGS[ending](format!("{above}{lines}{below}"));
        prop_assert!(content(plan(decorated)) == content(plan(text.as_str())));
    }

    #[test]
    fn cut_text_invents_nothing_and_admits_what_it_lacks(form in 0..3usize, cut: Index) {
        let [shapes, juju] = texts();
        let text = [&shapes, &juju, STREAM][form];
        let whole = plan(text);
        let read = input::read(vec![file("cut", &text.as_bytes()[..cut.index(text.len())])]);
        for part in read.iter().flat_map(|inputs| &inputs.plans) {
            prop_assert!(part.excerpt || changes(part).count() == changes(&whole).count());
            for change in changes(part) {
                let real = changes(&whole).find(|real| real.address == change.address).unwrap();
                prop_assert_eq!(change.action().destroys(), real.action().destroys());
                prop_assert!(change.replace_paths.iter().all(|path| real.replace_paths.contains(path)));
            }
        }
    }

    #[test]
    fn cut_json_is_refused_as_cut_off(length in 1..JSON.trim_end().len()) {
        let error = input::read(vec![file("cut", &JSON.as_bytes()[..length])]).err().unwrap();
        prop_assert!(error.to_string().contains("cut off"), "{error}");
    }
}
