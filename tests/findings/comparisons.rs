//! Two plans of one stack: what is gone, in which order they stand, and whose sources are whose.

use serde_json::{Value, json};
use whyplan::review::{Certainty, Review, Status};
use whyplan::workspace::{InputFile, Workspace};

use crate::history::REPLACE;
use crate::sketch::*;
use crate::support::{file, instance, review};
use crate::tofu::Stack;

const MAIN: &str = r#"
resource "terraform_data" "keep" {}
resource "terraform_data" "db" { triggers_replace = "a" }
resource "terraform_data" "app" { triggers_replace = terraform_data.db.id }
"#;

fn statuses(review: &Review) -> Vec<Status> {
    review.comparisons[0].replacements.iter().map(|entry| entry.status).collect()
}

fn said(review: &Review) -> String {
    let notes = review.comparisons.iter().flat_map(|it| &it.notes);
    review.notices.iter().chain(notes).map(ToString::to_string).collect()
}

#[test]
fn a_replacement_is_gone_only_if_a_whole_plan_keeps_the_object() {
    let stack = Stack::applied(&[("", MAIN)]);
    let edited = MAIN.replace(r#""a""#, r#""b""#);
    stack.write("", &edited);
    let before = stack.plan();
    let compared =
        |after: String| review(vec![file("before", before.clone()), file("after", after)]);
    let after = |text: &str| {
        stack.write("", text);
        compared(stack.plan())
    };
    assert_eq!(statuses(&after(MAIN)), [Status::Gone; 2]);
    let moved = "moved {\n from = terraform_data.db\n to = terraform_data.store\n}";
    let renamed = MAIN.replace("db", "store") + moved;
    assert_eq!(statuses(&after(&renamed)), [Status::Gone; 2]);

    let destroyed = after(r#"resource "terraform_data" "keep" {}"#);
    assert_eq!(destroyed.comparisons[0].verdict, "2 replacements now destroyed");
    let guard = "\"b\"\n lifecycle { prevent_destroy = true }\n";
    let guarded =
        edited.replace(r#"{ triggers_replace = "b""#, &format!("{{\n triggers_replace = {guard}"));
    let failed = after(&guarded);
    assert_eq!(statuses(&failed), [Status::Unknown, Status::Unchanged]);
    assert!(said(&failed).contains("`after` failed"));

    stack.write("", &edited);
    let targeted =
        "terraform plan -target=terraform_data.keep -out=saved >&2; tofu show -json saved";
    assert_eq!(statuses(&compared(stack.follow(targeted, ""))), [Status::Unknown; 2]);
    stack.apply();
    assert_eq!(statuses(&compared(stack.plan())), [Status::Missing; 2]);
}

#[test]
fn deletions_are_compared_too() {
    let values = |id| json!({"id": id, "size": 1});
    let deleted = ["a", "b", "c"].map(|id| delete(&format!("app.{id}"), values(id)));
    let later = [
        keep("app.a", values("a")),
        delete("app.b", values("b")),
        replace("app.c", "size", values("c"), json!({"size": 2})),
    ];
    let review = review_of(&[document(&deleted, &[]), document(&later, &[])]);
    let verdict = &review.comparisons[0].verdict;
    assert_eq!(*verdict, "1 replacement new; 1 deletion now replaced, 1 gone, 1 unchanged");
}

const NO_CHANGES: &str = "No changes. Your infrastructure matches the configuration.\n";

fn texts(fixed: &str, replacing: &str) -> Vec<InputFile> {
    vec![file(fixed, NO_CHANGES), file(replacing, REPLACE)]
}

#[test]
fn names_give_the_order_of_texts_and_the_review_calls_it_a_guess() {
    for (fixed, replacing) in [
        ("after.txt", "before.txt"),
        ("plan-fixed.txt", "plan.txt"),
        ("plan10.txt", "plan9.txt"),
        ("plan (1).txt", "plan.txt"),
        ("new/plan.txt", "old/plan.txt"),
    ] {
        let review = review(texts(fixed, replacing));
        assert_eq!((statuses(&review), review.opening_plan), (vec![Status::Gone], 0), "{fixed}");
        assert!(said(&review).contains("The order is a guess"), "{fixed}");
    }
}

#[test]
fn a_timestamp_outweighs_the_names() {
    let at = |time: &str, change: Value| {
        let mut plan = document(&[change], &[]);
        plan["timestamp"] = time.into();
        plan.to_string()
    };
    let kept = at("2026-01-01T10:00:00Z", keep("app.a", json!({"id": "one"})));
    let replaced = replace("app.a", "n", json!({"id": "one", "n": 1}), json!({"n": 2}));
    let review =
        review(vec![file("before", at("2026-01-02T10:00:00Z", replaced)), file("after", kept)]);
    assert_eq!(
        (statuses(&review), review.comparisons[0].order_is_guess),
        (vec![Status::New], false)
    );
}

#[test]
fn the_user_can_swap_the_pair() {
    let mut workspace = Workspace::default();
    workspace.open(texts("after.txt", "before.txt")).unwrap();
    workspace.choose_pair([0, 1]);
    let review = workspace.review(Default::default()).unwrap();
    assert_eq!(
        (statuses(&review), review.comparisons[0].order_is_guess),
        (vec![Status::New], false)
    );
}

#[test]
fn texts_that_may_be_of_two_stacks_give_no_all_clear() {
    let apart = review(texts("dns/plan.txt", "app/plan.txt"));
    assert!(apart.comparisons.is_empty() && said(&apart).contains("are not compared"));

    let beside = review(vec![file("app.txt", REPLACE), file("dns.txt", NO_CHANGES)]);
    assert!(beside.comparisons[0].verdict.ends_with("if both are of one stack"));
    assert_eq!(beside.opening_plan, 0);
}

#[test]
fn a_cut_text_shows_nothing_to_be_gone() {
    let cut =
        "app.a: Refreshing state... [id=one]\n\nTerraform will perform the following actions:\n";
    let review = review(vec![file("before", REPLACE), file("after", cut)]);
    assert_eq!(statuses(&review), [Status::Unknown]);
}

#[test]
fn a_refresh_shows_nothing_to_be_gone() {
    let refresh = NO_CHANGES.replace("matches", "still matches");
    let review = review(vec![file("before", REPLACE), file("after", refresh)]);
    assert_eq!(statuses(&review), [Status::Unknown]);
    assert!(review.plans[1].verdict.starts_with("Refresh only"));
}

#[test]
fn two_environments_are_not_compared_even_if_one_replaces_everything() {
    let [staging, prod] = ["staging", "prod"].map(|name| {
        let main = format!(
            "resource \"terraform_data\" \"a\" {{\n input = \"{name}\"\n triggers_replace = 1\n}}"
        );
        Stack::applied(&[("", &main)])
    });
    staging.edit("", "= 1", "= 2");
    let review = review(vec![file("staging", staging.plan()), file("prod", prod.plan())]);
    assert!(review.comparisons.is_empty() && said(&review).contains("have other ids"));
}

const TRIGGERED: &str = r#"
resource "terraform_data" "cfg" { input = 1 }
resource "terraform_data" "cert" { input = 1 }
resource "terraform_data" "app" {
  lifecycle { replace_triggered_by = [terraform_data.cfg] }
}
"#;

/// Plan JSON shows no `lifecycle`, so each version of these sources fits both plans.
fn two_versions() -> [(InputFile, InputFile); 2] {
    let stack = Stack::applied(&[("", TRIGGERED)]);
    stack.edit("", "input = 1", "input = 2");
    let version = |name: &str| {
        // Both are made within a second.
        let mut plan: Value = serde_json::from_str(&stack.plan()).unwrap();
        plan["timestamp"] =
            format!("2026-01-0{}T00:00:00Z", 1 + u8::from(name == "after.json")).into();
        (file(name, plan.to_string()), file("src/main.tf", stack.read("")))
    };
    let before = version("before.json");
    stack.edit("", "[terraform_data.cfg]", "[terraform_data.cert]");
    [before, version("after.json")]
}

/// For each plan, the trigger that is given as certain.
fn triggers(review: &Review) -> Vec<Option<&str>> {
    let certain = review.plans.iter().map(|plan| {
        let causes = instance(plan, "terraform_data.app").causes.iter();
        let stated = causes.rev().find(|it| it.certainty == Certainty::Stated)?;
        plan.instances[stated.instance].address.strip_prefix("terraform_data.")
    });
    certain.collect()
}

#[test]
fn one_version_of_the_sources_explains_one_plan_of_a_stack() {
    let [(before, old), (after, new)] = two_versions();
    let together = review(vec![before.clone(), after.clone(), new.clone()]);
    assert_eq!(triggers(&together), [None, Some("cert")]);
    assert!(together.plans[0].notices[0].to_string().contains("taken for those of `after.json`"));

    let mut swapped = Workspace::default();
    swapped.open(vec![before.clone(), after.clone(), old.clone()]).unwrap();
    swapped.choose_pair([1, 0]);
    assert_eq!(triggers(&swapped.review(Default::default()).unwrap()), [Some("cfg"), None]);

    let mut workspace = Workspace::default();
    workspace.open(vec![before, old]).unwrap();
    workspace.add(vec![after]).unwrap();
    assert_eq!(triggers(&workspace.review(Default::default()).unwrap()), [Some("cfg"), None]);
    workspace.focus_on(1);
    workspace.open(vec![new]).unwrap();
    let review = workspace.review(Default::default()).unwrap();
    assert_eq!(triggers(&review), [Some("cfg"), Some("cert")]);
}

#[test]
fn a_plan_that_is_removed_does_not_leave_its_sources_to_the_next() {
    let [(before, old), (after, _)] = two_versions();
    let mut workspace = Workspace::default();
    workspace.open(vec![before, old]).unwrap();
    workspace.add(vec![after]).unwrap();
    workspace.remove(0);
    assert_eq!(triggers(&workspace.review(Default::default()).unwrap()), [None]);
}

#[test]
fn sources_that_differ_in_one_block_prove_nothing_of_another() {
    let [(before, _), (_, new)] = two_versions();
    let stale = String::from_utf8(new.bytes).unwrap().replacen(
        "input = 2",
        "input = path.root == var.x",
        1,
    );
    let review = review(vec![before, file("src/main.tf", stale)]);
    assert_eq!(triggers(&review), [None]);
    assert!(review.plans[0].notices[0].to_string().contains("The sources are not used"));
}

#[test]
fn sources_that_prove_nothing_still_tell_what_is_secret() {
    let main = r#"
locals { password = "daisy-in-the-field" }
resource "terraform_data" "a" { triggers_replace = local.password }
"#;
    let stack = Stack::applied(&[("", main)]);
    stack.edit("", "daisy", "tulip");
    let shown = |sources: Option<String>| {
        let sources = sources.map(|text| file("main.tf", text));
        let review = review([file("plan.json", stack.plan())].into_iter().chain(sources).collect());
        (format!("{review:?}").contains("tulip"), review.plans[0].instances[0].place.is_some())
    };
    let stale = stack
        .read("")
        .replace("= local.password", "= local.password\n input = 1\n")
        .replace("\"a\" {", "\"a\" {\n");
    assert_eq!([shown(None), shown(Some(stale))], [(true, false), (false, false)]);
}

#[test]
fn no_way_of_writing_makes_the_right_sources_differ() {
    let expressions = [
        r#""e\u0301""#,
        "resource.terraform_data.a.id",
        "[[for terraform_data in [] : terraform_data.x], terraform_data.a]",
        "[[for local in [{ x = 1 }] : local.x], local.x]",
        "[for resource in [{ x = { y = 1 } }] : resource.x.y]",
        r#""%{ for x in [1] }${x}%{ endfor } $${a}""#,
    ];
    let blocks = expressions.iter().enumerate().map(|(number, expression)| {
        format!("resource \"terraform_data\" \"r{number}\" {{ input = {expression} }}\n")
    });
    let start = "locals { x = 1 }\nresource \"terraform_data\" \"a\" {}\n".to_owned();
    let [_, plan] = Stack::applied(&[("", &blocks.fold(start, |all, it| all + &it))]).reviews();
    assert_eq!(plan.notices, []);
}

#[test]
fn a_digest_of_the_content_does_not_make_two_environments_one() {
    let of = |path| {
        let values = json!({"id": "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8", "filename": path});
        document(&[keep("local_file.a", values)], &[])
    };
    assert!(said(&review_of(&[of("dev/a"), of("prod/a")])).contains("are not compared"));
}

#[test]
fn a_plan_that_only_creates_may_be_of_a_new_environment() {
    let old = document(&[delete("app.a", json!({"id": "one"}))], &[]);
    let review = review_of(&[old, document(&[create("app.a", json!({}))], &[])]);
    assert!(review.comparisons[0].verdict.ends_with("if both are of one stack"));
}

#[test]
fn an_object_that_the_refresh_lines_lack_is_not_known_to_be_kept() {
    let refreshed = "app.kept: Refreshing state... [id=kept]\n";
    let [before, after] = [REPLACE, NO_CHANGES].map(|text| format!("{refreshed}{text}"));
    let review = review(vec![file("before", before), file("after", after)]);
    assert_eq!(statuses(&review), [Status::Unknown]);
}

#[test]
fn a_loss_is_not_gone_while_the_fate_of_its_object_is_unknown() {
    let refreshed = "app.kept: Refreshing state... [id=kept]\n";
    let deletion = r#"
Terraform will perform the following actions:

  # aws_db_instance.a will be destroyed
  - resource "aws_db_instance" "a" {
      - id = "one" -> null
    }

Plan: 0 to add, 0 to change, 1 to destroy.
"#;
    let [before, after] = [deletion, NO_CHANGES].map(|text| format!("{refreshed}{text}"));
    let review = review(vec![file("before", before), file("after", after)]);
    let findings = review.comparisons[0].findings.iter().map(|entry| entry.status);
    assert_eq!(findings.collect::<Vec<_>>(), [Status::Unknown]);
}
