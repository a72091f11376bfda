//! What surrounds a plan: other runs, drift, errors, apply logs and comment bots.

use whyplan::plan::{Action, ApplyEvent, Order, Plan};

use crate::{changes, each_line, names, plan, plans};

const PLAN: &str = r#"a.kept: Refreshing state... [id=k-1]
a.b: Refreshing state... [id=b-1]

Terraform will perform the following actions:

  # a.b must be replaced
-/+ resource "a" "b" {
      ~ size = 1 -> 2 # forces replacement
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;

const APPLY: &str = "  Enter a value: yes

a.b: Destroying... [id=b-1]
a.b: Destruction complete after 1s
data.a.late: Read complete after 0s [id=d]
a.b: Creating...
";

const ERROR: &str = r#"Error: Name taken

  with a.b,
  on main.tf line 7, in resource "a" "b":
   7:   password = "hunter2"

It exists
already.
"#;

fn addresses(plan: &Plan) -> Vec<&str> {
    plan.instances.iter().map(|instance| instance.address.as_str()).collect()
}

#[test]
fn refreshed_resources_without_a_block_are_unchanged() {
    let read = plan(PLAN);
    assert_eq!(addresses(&read), ["a.b", "a.kept"]);
    assert_eq!(read.instances[1].after().attribute("id").as_str(), Some("k-1"));
    assert!(!read.excerpt && read.notices[0].to_string().contains("hides unchanged"));
}

#[test]
fn a_partial_paste_says_so_and_calls_nothing_unchanged() {
    let cases = [
        (PLAN.replace("1 to add", "5 to add"), "its summary counts 5 to add"),
        (PLAN.replace("Plan: ", ""), "its summary is missing"),
        (PLAN.replace("    }\n", "      ...\n    }\n"), "1 change could not be read in full"),
        (PLAN.replace("    }\n", ""), "1 change could not be read in full"),
        (PLAN.replace("  # a.b must be replaced\n", ""), "1 change could not be read in full"),
    ];
    for (text, notice) in cases {
        let read = plan(text);
        assert!(read.excerpt && read.notices[0].to_string().contains(notice), "{:?}", read.notices);
        assert_eq!(addresses(&read), ["a.b"]);
    }
}

#[test]
fn headers_alone_give_their_actions() {
    let read = plan("# a.b must be replaced\n# a.c will be destroyed\n");
    let actions: Vec<_> = changes(&read).map(|instance| instance.action()).collect();
    assert_eq!(actions, [&Action::Replace(Order::Unstated), &Action::Delete]);
}

#[test]
fn drift_is_not_planned_change() {
    let drift = "Note: Objects have changed outside of Terraform\n\n  # a.gone has been deleted\n  \
        - resource \"a\" \"gone\" {\n    }\n\n  # a.kept has changed\n  ~ resource \"a\" \"kept\" {\n      \
        ~ size = 1 -> 3\n    }\n\n";
    let read = plan(PLAN.replace("Terraform will", &format!("{drift}Terraform will")));
    assert_eq!((changes(&read).count(), read.drift.len(), read.excerpt), (1, 2, false));
    let quiet = plan(format!("{drift}No changes. Your infrastructure matches the configuration."));
    assert_eq!((changes(&quiet).count(), quiet.drift.len(), quiet.excerpt), (0, 2, false));
}

#[test]
fn an_apply_error_is_on_its_resource_with_or_without_its_box() {
    let boxed = format!("╷\n{}╵\n", each_line(ERROR, |_, line| format!("│ {line}")));
    for error in [ERROR, &boxed] {
        let read = plan(format!("{PLAN}{APPLY}{error}me@host:~$ echo done\ndone\n"));
        let [error] = &read.diagnostics[..] else { panic!("{:?}", read.diagnostics) };
        assert_eq!(
            (error.summary.as_str(), error.detail.as_str()),
            ("Name taken", "It exists already.")
        );
        assert_eq!(
            (error.address.as_deref(), error.place.as_deref()),
            (Some("a.b"), Some("main.tf:7"))
        );
        assert!(error.during_apply && !read.errored);
        let log = [ApplyEvent::Destroyed("a.b".into()), ApplyEvent::Creating("a.b".into())];
        assert_eq!(read.apply_log, log);
    }
}

#[test]
fn an_error_while_planning_fails_the_plan_but_the_ci_systems_own_does_not() {
    let failed = plan(
        "Planning failed.\n\nError: Instance cannot be destroyed\n\nResource a.b[0] has\nit set.",
    );
    assert!(failed.errored && failed.excerpt);
    assert_eq!(failed.diagnostics[0].address.as_deref(), Some("a.b[0]"));
    let passed = plan(format!("{PLAN}Error: Process completed with exit code 2.\n"));
    assert!(!passed.errored && passed.diagnostics.is_empty());
}

#[test]
fn the_runs_of_a_session_are_kept_apart() {
    let session = plans(format!(
        "{PLAN}{APPLY}a.b: Creation complete after 1s\n$ again\n{PLAN}{PLAN}{APPLY}{ERROR}"
    ));
    let outline = |run: &Plan| (run.instances.len(), run.apply_log.len(), run.diagnostics.len());
    assert_eq!(session.iter().map(outline).collect::<Vec<_>>(), [(2, 3, 0), (2, 0, 0), (2, 2, 1)]);
}

#[test]
fn interleaved_units_are_kept_apart() {
    for prefix in ["09:00:00.123 STDOUT [UNIT] tofu: ", "[/home/me/live/UNIT] "] {
        let of = |unit| prefix.replace("UNIT", unit);
        let units =
            plans(each_line(PLAN, |_, line| format!("{}{line}\n{}{line}", of("db"), of("app"))));
        assert_eq!(names(&units), ["db", "app"]);
        assert!(units.iter().all(|unit| !unit.excerpt && addresses(unit) == ["a.b", "a.kept"]));
    }
}

#[test]
fn a_bots_comment_names_its_projects_and_may_repeat_the_summary() {
    let summary = PLAN.lines().last().unwrap();
    let section = |heading| format!("### {heading}\n{summary}\n```diff\n{PLAN}```\n{summary}\n");
    let comment = section("1. project: `db` dir: `.` workspace: `default`")
        + &section("2. dir: `apps/web` workspace: `default`");
    let projects = plans(comment);
    assert_eq!(names(&projects), ["db", "apps/web"]);
    assert!(projects.iter().all(|project| !project.excerpt));
}

#[test]
fn a_header_without_its_hash_needs_its_block() {
    let read = plan(format!(
        "main.tf has changed\na.c must be replaced\n{}",
        PLAN.replace("  # a.b", "a.b")
    ));
    assert_eq!(
        (addresses(&read), read.drift.len(), read.excerpt),
        (vec!["a.b", "a.kept"], 0, false)
    );
}
