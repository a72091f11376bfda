//! A plan reads the same whatever a log puts around its lines.

use fastrand::Rng;
use serde_json::json;
use whyplan::input;
use whyplan::plan::Plan;

use crate::partial_plans::{SMALL, texts};
use crate::support::file;
use crate::{JSON, STREAM, TEXT, changes, content, each_line, names, plan, plans};

/// Makes a line of a log from the number of a plan's line and that line.
type Decoration = fn(usize, &str) -> String;

/// It passes a minute and an hour within any plan.
fn clock(line: usize) -> String {
    let seconds = 9 * 3600 + 59 * 60 + 40 + line;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

const KNOWN: [(&str, Decoration); 33] = [
    ("GitHub Actions", |n, line| format!("2026-03-01T{}.1234567Z {line}", clock(n))),
    ("gh run view", |n, line| {
        format!("plan (prod)\tRun tofu plan\t2026-03-01T{}.1Z {line}", clock(n))
    }),
    ("GitLab", |n, line| {
        let section = if n == 0 { "2026-03-01T09:00:00.000001Z 00O+$ tofu plan\n" } else { "" };
        format!("{section}2026-03-01T{}.123456Z 01O {line}", clock(n))
    }),
    ("Jenkins", |n, line| format!("[2026-03-01T{}.123Z] {line}", clock(n))),
    ("Jenkins, elapsed", |n, line| format!("{}  {line}", clock(n))),
    ("minutes", |n, line| format!("[{:02}:{:02}] {line}", n / 600, n / 10 % 60)),
    ("Drone", |n, line| format!("[plan:L{n}:{}s] {line}", n / 25)),
    ("Cloud Build", |_, line| format!("Step #2 - \"tf plan\": {line}")),
    ("Buildkite", |n, line| format!("\x1b_bk;t={}\x07{line}", 1_700_000_000_000 + n)),
    ("Buildkite, no escape", |n, line| format!("_bk;t={}\x07{line}", 1_700_000_000_000 + n)),
    ("Buildkite, no bell", |n, line| format!("_bk;t={}{line}", 1_700_000_000_000 + n)),
    ("Terragrunt", |n, line| format!("{}.001 STDOUT [db] tofu: {line}", clock(n))),
    ("Terragrunt, key-value", |n, line| {
        format!("time=2026-03-01UTC{}Z level=stdout prefix=db tf-path=tofu msg={line}", clock(n))
    }),
    ("Terragrunt in GitHub Actions", |n, line| {
        format!("2026-03-01T{0}.1Z {0}.001 STDOUT [app/web] terraform: {line}", clock(n))
    }),
    ("Terratest", |n, line| format!("TestStack 2026-03-01T{}Z logger.go:66: {line}", clock(n))),
    ("docker compose", |_, line| format!("runner-1  | {line}")),
    ("docker build", |n, line| format!("#8 {}.{} {line}", n / 7, n % 7)),
    ("Docker's log file", |_, line| {
        json!({"log": format!("{line}\n"), "stream": "stdout"}).to_string()
    }),
    ("journalctl at midnight", |n, line| {
        format!("{} {} host tofu[4711]: {line}", if n < 30 { "Dec 31" } else { "Jan  1" }, clock(n))
    }),
    ("a dash before the message", |n, line| format!("{} INFO runner - {line}", clock(n))),
    ("cat -n", |n, line| format!("{:6}\t{line}", n + 1)),
    ("grep -n", |n, line| format!("plan.log:{}:{line}", n + 1)),
    ("numbers aligned left", |n, line| format!("{:<6}{line}", n + 1)),
    ("numbers that run on", |n, line| format!("{}{line}", n + 1)),
    ("quoted", |_, line| format!("> {line}")),
    ("quoted without a space", |_, line| format!(">{line}")),
    ("table", |n, line| format!("| {n} | {line} | {}s |", n / 9)),
    ("numbers between", |n, line| format!("{}\n{line}", n + 1)),
    ("times between", |n, line| format!("{line}\n{n}\nMar 1, {} AM", clock(n))),
    ("a time between, now and then", |n, line| {
        if n % 7 == 0 { format!("{}\n{line}", clock(n)) } else { line.into() }
    }),
    ("a time before, now and then", |n, line| {
        format!("{:10}{line}", if n % 2 == 0 { clock(n) } else { String::new() })
    }),
    ("quoted messages", |n, line| format!("time=\"{}\" level=info msg={}", clock(n), json!(line))),
    ("double spacing", |_, line| format!("{line}\n")),
];

fn pretty_json() -> String {
    serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(JSON).unwrap()).unwrap()
}

fn without_unit(plan: Plan) -> String {
    content(Plan { unit: None, number: 0, ..plan })
}

/// Why the log does not read as the one plan that is expected.
fn misreading(log: &str, expected: &str) -> Option<String> {
    let problem = match input::read(vec![file("pasted text", log)]).map(|inputs| inputs.plans) {
        Err(error) => error.to_string(),
        Ok(plans) if plans.len() != 1 => format!("{} plans", plans.len()),
        Ok(mut plans) => {
            let read = without_unit(plans.remove(0));
            let lines = read.lines().zip(expected.lines());
            format!("{:?}", lines.into_iter().find(|(read, expected)| read != expected)?)
        }
    };
    Some(format!("{problem} in\n{}", log.lines().skip(8).take(4).collect::<Vec<_>>().join("\n")))
}

#[test]
fn known_logs_read_as_the_clean_text_stream_and_json_do() {
    let mut failures = Vec::new();
    for (form, text) in
        [("text", TEXT), ("stream", STREAM), ("JSON", JSON), ("pretty", &pretty_json())]
    {
        let expected = without_unit(plan(text));
        for (system, decoration) in KNOWN {
            let problem = misreading(&each_line(text, decoration), &expected);
            failures.extend(problem.map(|problem| format!("{form} in {system}: {problem}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

type Field = Box<dyn Fn(usize) -> String>;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Something that a log says of each line.
fn random_field(rng: &mut Rng) -> Field {
    let (start, pace, seed) = (pick(rng, &[1, 85, 990]), rng.usize(1..40), rng.u64(..));
    let noise = move |line: usize| Rng::with_seed(seed ^ line as u64).u32(..);
    let word = pick(rng, &["runner", "ci-7", "infra/prod", "tofu.exe", "größe", "job_12"]);
    let bare: Field = match rng.usize(..10) {
        0 => Box::new(move |n| (start + n).to_string()),
        1 => Box::new(move |n| format!("L{}", start + n)),
        2 => Box::new(move |n| clock(n / pace)),
        3 => Box::new(move |n| format!("2026-01-02T{}.{}+01:00", clock(n / pace), noise(n) % 999)),
        4 => Box::new(move |n| format!("{:08x}", noise(n))),
        5 => Box::new(move |n| format!("{}{}", noise(n) % 900, ["ms", "s"][noise(n) as usize % 2])),
        6 => Box::new(move |n| format!("{}.{}s", n / pace, noise(n) % 10)),
        7 => Box::new(move |n| ["INFO", "DEBUG", "WARN"][noise(n) as usize % 3].into()),
        _ => Box::new(move |_| word.into()),
    };
    let wrappings =
        [("", ""), ("", ""), ("[", "]"), ("(", ")"), ("<", ">"), ("id=", ""), ("#", "")];
    let (open, close) = pick(rng, &wrappings);
    let (width, alignment) = (rng.usize(4..12), rng.usize(..5));
    Box::new(move |n| match (alignment, format!("{open}{}{close}", bare(n))) {
        (0, text) => format!("{text:<width$}"),
        (1, text) => format!("{text:>width$}"),
        (_, text) => text,
    })
}

fn random_fields(rng: &mut Rng, most: usize) -> Field {
    let fields: Vec<_> = (0..rng.usize(1..=most)).map(|_| random_field(rng)).collect();
    let separator = pick(rng, &[" ", " ", "\t", " | ", " - ", "; ", "|"]);
    Box::new(move |n| fields.iter().map(|field| field(n)).collect::<Vec<_>>().join(separator))
}

fn randomly_decorated(text: &str, rng: &mut Rng) -> String {
    let mut log = text.to_owned();
    if rng.usize(..4) == 0 {
        let (suffix, start) = (random_fields(rng, 2), pick(rng, &[" ", "\t", " | ", "   "]));
        log = each_line(&log, |n, line| format!("{line}{start}{}", suffix(n)));
    }
    for _ in 0..pick(rng, &[0, 1, 1, 1, 2]) {
        let prefix = random_fields(rng, 3);
        let end = pick(rng, &[" | ", ": ", " > ", "\t|", " │ ", " - ", " >> "]);
        log = each_line(&log, |n, line| format!("{}{end}{line}", prefix(n)));
    }
    if rng.usize(..4) == 0 {
        let filler = random_fields(rng, 2);
        log = each_line(&log, |n, line| format!("{}\n{line}", filler(n)));
    }
    if rng.usize(..6) == 0 {
        log = each_line(&log, |_, line| format!("> {line}"));
    }
    if rng.bool() { each_line(&log, |_, line| line.trim_end().into()) } else { log }
}

#[test]
fn random_decorations_change_nothing() {
    const ROUNDS: u64 = 30;
    let mut failures = Vec::new();
    for (position, text) in texts().iter().enumerate() {
        let expected = without_unit(plan(text.as_str()));
        for seed in (0..ROUNDS).map(|round| position as u64 * 10_000 + round) {
            let log = randomly_decorated(text, &mut Rng::with_seed(seed));
            failures
                .extend(misreading(&log, &expected).map(|problem| format!("{seed}: {problem}")));
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}

/// The lines of each unit in their order, and the units at random.
fn interleaved(units: &[String], rng: &mut Rng) -> String {
    let mut units: Vec<_> = units.iter().map(|unit| unit.split_inclusive('\n')).collect();
    let mut log: String = units.iter_mut().filter_map(Iterator::next).collect();
    while !units.is_empty() {
        let turn = rng.usize(..units.len());
        match units[turn].next() {
            Some(line) => log.push_str(line),
            None => drop(units.remove(turn)),
        }
    }
    log
}

#[test]
fn a_field_that_names_a_unit_splits_the_plans() {
    let prefixes: [fn(&str, usize) -> String; 6] = [
        |unit, n| format!("{}.001 STDOUT [{unit}] tofu: ", clock(n)),
        |unit, n| format!("time={} level=stdout prefix={unit} tf-path=tofu msg=", clock(n)),
        |unit, _| format!("{unit:<12} | "),
        |unit, n| format!("{unit:<14}{n:>4} "),
        |unit, _| format!("{unit:<20}"),
        |unit, n| format!("[{unit}:L{n}:{}s] ", n / 10),
    ];
    let mut rng = Rng::with_seed(7);
    for units in [["db", "application"], ["us-east-1", "us-east-2"], ["../net", "app/web"]] {
        for (prefix, text) in prefixes.iter().flat_map(|it| [TEXT, STREAM].map(|text| (it, text))) {
            let logs = units.map(|unit| each_line(text, |n, line| prefix(unit, n) + line));
            for log in [interleaved(&logs, &mut rng), logs.concat()] {
                let read = plans(log);
                assert_eq!(names(&read), units, "{}", prefix("UNIT", 0));
                let expected = without_unit(plan(text));
                assert!(
                    read.into_iter().all(|it| without_unit(it) == expected),
                    "{}",
                    prefix("UNIT", 0)
                );
            }
        }
    }
}

#[test]
fn a_clock_or_a_counter_names_nothing() {
    for prefix in ["[00:4N] ", "[plan:LN:Ns] ", "N | "] {
        let run = |number: usize| {
            each_line(SMALL, |n, line| prefix.replace('N', &(number + n / 5).to_string()) + line)
        };
        assert_eq!(names(&plans(run(1) + &run(6))), ["pasted text (1)", "pasted text (2)"]);
    }
}

#[test]
fn a_suffix_that_changes_its_form_takes_no_number_from_a_value() {
    let duration = |n| if n < 30 { format!("{n}s") } else { format!("{}m {}s", n / 60, n % 60) };
    let text = TEXT.replace("false -> \"true\"", "1 -> 2");
    let log = each_line(&text, |n, line| format!("{line} {}", duration(n / 2)));
    assert_eq!(misreading(&log, &without_unit(plan(text))), None);
}

#[test]
fn another_containers_lines_are_not_the_plans() {
    let log = each_line(TEXT, |n, line| format!("tofu-1  | {line}\ncache-1 | saved {n} keys"));
    assert_eq!(misreading(&log, &without_unit(plan(TEXT))), None);
}

#[test]
fn terragrunts_own_lines_may_interrupt_a_block() {
    let expected = without_unit(plan(TEXT));
    for prefix in ["", "09:00:00.001 STDOUT [db] tofu: "] {
        for other in ["INFO   [app] tofu: - Finding latest version", "WARN   [db] Retrying"] {
            let log = each_line(TEXT, |n, line| match line.starts_with("   ") && n % 5 == 0 {
                true => format!("{prefix}{line}\n{}.001 {other}", clock(n)),
                false => format!("{prefix}{line}"),
            });
            assert_eq!(misreading(&log, &expected), None);
        }
    }
}

#[test]
fn the_steps_of_one_run_stay_together() {
    let step = |name: &str, text| each_line(text, |_, line| format!("Step - \"{name}\": {line}"));
    let read =
        plan(step("plan", SMALL) + &step("apply", "a.b: Creating...\nApply complete! 1 added"));
    assert_eq!((read.apply_log.len(), read.excerpt), (2, false));
}

#[test]
fn terragrunts_json_log_holds_any_form_in_writes_that_end_anywhere() {
    for text in [TEXT, STREAM, JSON] {
        let characters: Vec<_> = text.chars().collect();
        let log_of = |unit| {
            let records = characters.chunks(700).map(|write| {
                let msg = String::from_iter(write);
                format!("{}\n", json!({"level": "stdout", "working-dir": unit, "msg": msg}))
            });
            records.collect::<String>()
        };
        let read = plans(interleaved(&["db", "app"].map(log_of), &mut Rng::with_seed(1)));
        assert_eq!(names(&read), ["db", "app"]);
        assert!(read.into_iter().all(|unit| without_unit(unit) == without_unit(plan(text))));
    }
}

#[test]
fn a_heredoc_that_holds_a_decorated_plan_is_left_alone() {
    for (system, decoration) in KNOWN.into_iter().filter(|(name, _)| !name.contains("Buildkite")) {
        let held = each_line(SMALL, decoration);
        let lines = each_line(&held, |_, line| format!("          - {line}"));
        let heredoc =
            format!("      ~ log  = <<-EOT\n{lines}          + none\n        EOT\n    }}\n");
        let text = SMALL.replace("    }\n", &heredoc);
        for log in [text.clone(), each_line(&text, |n, line| format!("{} {line}", clock(n)))] {
            let read = plan(log);
            let old = read.instances[0].before().attribute("log").as_str().unwrap();
            assert!(
                old.trim_end().lines().eq(held.trim_end().lines().map(str::trim_end)),
                "{system}: {old}"
            );
            assert_eq!((changes(&read).count(), read.excerpt), (1, false), "{system}");
        }
    }
}

#[test]
fn values_prose_and_echoes_are_no_decoration() {
    let expected = without_unit(plan(SMALL));
    for around in [
        "echo \"12:00 # a.c must be replaced\"\n",
        "::debug::stdout: a.c: Refreshing state... [id=1]%0A%0ATerraform will perform the following\n",
        "| db | Plan: 1 to add, 0 to change, 1 to destroy. |\n",
        "Why this line?\n~ size = 1 -> 2 # forces replacement\n",
    ] {
        assert_eq!(misreading(&format!("{around}{SMALL}{around}"), &expected), None, "{around}");
    }
}

#[test]
fn a_mark_on_headers_alone_takes_no_signs() {
    let expected = without_unit(plan(TEXT));
    for mark in ["-", "+", "##", "*"] {
        let marked = TEXT.replace("\n  # terraform_data", &format!("\n{mark} # terraform_data"));
        assert_eq!(misreading(&marked, &expected), None, "{mark}");
    }
}

#[test]
fn a_line_that_lacks_the_decoration_is_read_or_damages_its_block() {
    let log = each_line(SMALL, |n, line| format!("{} [db] {line}", clock(n)));
    let at = log.find("      ~ size").unwrap();
    let start = log[..at].rfind('\n').unwrap() + 1;
    let with = |prefix: &str| plan(format!("{}{prefix}{}", &log[..start], &log[at..]));
    assert_eq!(with("").instances[0].replace_paths.len(), 1);
    assert!(with("?? \" ").excerpt);
}

#[test]
fn each_part_of_a_text_may_have_a_decoration_of_its_own() {
    let parts = KNOWN[..8].iter().map(|(_, decoration)| each_line(SMALL, decoration) + SMALL);
    let read = plans(parts.collect::<String>());
    assert_eq!(read.len(), 16);
    assert!(read.into_iter().all(|it| without_unit(it) == without_unit(plan(SMALL))));
}

#[test]
fn masked_brackets_are_told_by_the_indentation() {
    for text in texts().iter().filter(|text| !text.contains("EOT")) {
        for brackets in [&['{', '}'][..], &['{', '}', '[', ']']] {
            let masked = each_line(text, |_, line| {
                let is_whole_value =
                    ["{}", "[]", "\"", ": ", "# m", "# (b"].iter().any(|it| line.contains(it));
                let is_structure = !is_whole_value && !line.contains('.') || line.ends_with("\" {");
                if is_structure { line.replace(brackets, "***") } else { line.into() }
            });
            assert_eq!(misreading(&masked, &without_unit(plan(text.as_str()))), None);
        }
    }
}

#[test]
fn broken_json_in_a_log_is_placed_in_the_log() {
    let log = each_line("start\n{\n\"format_version\": \"1.2\",\n\"variables\": ?}", |_, line| {
        format!("12 | {line}")
    });
    let error = input::read(vec![file("log", log)]).err().unwrap().to_string();
    assert!(error.contains("line 4, column 19"), "{error}");
}
