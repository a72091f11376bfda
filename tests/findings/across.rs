//! A changing output, followed into the other stacks that read it.

use std::path::Path;

use whyplan::review::{PlanReview, Review};
use whyplan::workspace::InputFile;

use crate::sketch::{assert_quiet, assert_says, flagged, words};
use crate::support::{file, files_at, review};
use crate::tofu::Stack;

const KIND: &str = "stale_input";

/// Of a real Terragrunt run, which `terragrunt/record` makes: only `dev/network` is edited.
fn recorded(parts: &[&str]) -> Vec<InputFile> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/findings/terragrunt");
    let files = parts.iter().flat_map(|part| files_at(&folder.join(part)));
    let start = folder.to_str().unwrap().len() + 1;
    files.map(|it| file(&it.path[start..], it.bytes)).collect()
}

fn unit<'a>(review: &'a Review, name: &str) -> &'a PlanReview {
    review.plans.iter().find(|plan| plan.name.contains(name)).unwrap()
}

fn notices(plan: &PlanReview) -> String {
    plan.notices.iter().map(|notice| plan.text(notice)).collect()
}

#[test]
fn a_terragrunt_dependency_is_followed_through_two_units() {
    for form in ["run.log", "json"] {
        let review = review(recorded(&[form, "live", "modules"]));
        let app = unit(&review, "dev/app");
        assert_eq!(flagged(app, KIND), ["terraform_data.server"], "{form}");
        let said = [
            "This plan will change once `dev/network",
            "made from `terraform_data.vpc`",
            "live/dev/app/terragrunt.hcl:8` sets `var.vpc_id`",
            "takes it in `triggers_replace`",
        ];
        assert_says(app, KIND, &said);
        assert_eq!(app.verdict, "No changes until another plan is applied");
        assert_says(
            unit(&review, "dns"),
            KIND,
            &["passes that change on", "terraform_data.record"],
        );
        assert!(notices(unit(&review, "dev/network")).contains("are read by `dev/app"));
        assert!(review.plans[review.opening_plan].name.starts_with("dev/network"));
        for prod in ["prod/app", "prod/network"].map(|name| unit(&review, name)) {
            assert_quiet(prod, KIND);
            assert!(!notices(prod).contains("Outputs of"), "{form}");
        }
        assert_eq!(review.comparisons, []);
    }
}

#[test]
fn plan_json_alone_finds_the_reader_by_the_old_id() {
    let review = review(recorded(&["json"]));
    assert_eq!(flagged(unit(&review, "dev/app"), KIND), ["terraform_data.server"]);
    assert_says(unit(&review, "dev/app"), KIND, &["will probably change", "holds the old value"]);
    assert_quiet(unit(&review, "prod/app"), KIND);
}

#[test]
fn a_log_alone_says_that_it_cannot_tell() {
    let review = review(recorded(&["run.log"]));
    assert!(notices(unit(&review, "dev/app")).contains("Outputs of `dev/network` change"));
    assert!(!notices(unit(&review, "dev/network")).contains("Outputs of"));
}

#[test]
fn a_unit_never_takes_the_cache_of_another() {
    let source = recorded(&["modules/network/main.tf"]).remove(0).bytes;
    let cached = file("live/dev/network/.terragrunt-cache/a/b/main.tf", source);
    for parts in [&["run.log"][..], &["run.log", "live"], &["json"], &["json", "live"]] {
        let review = review([recorded(parts), vec![cached.clone()]].concat());
        let has_sources = |name| unit(&review, name).instances.iter().any(|it| it.place.is_some());
        assert!(has_sources("dev/network") && !has_sources("prod/network"), "{parts:?}");
    }
}

const NETWORK: &str = r#"
resource "terraform_data" "vpc" { triggers_replace = "a" }
output "ids" { value = { vpc = terraform_data.vpc.id, zone = "north" } }
output "token" {
  value     = "${terraform_data.vpc.triggers_replace}-quiet-tulip-daisy"
  sensitive = true
}
"#;

fn reader_of(network: &Stack) -> Stack {
    let state = network.state_path();
    Stack::applied(&[(
        "",
        &format!(
            r#"
data "terraform_remote_state" "net" {{
  backend = "local"
  config  = {{ path = "{state}" }}
}}
locals {{ ids = data.terraform_remote_state.net.outputs.ids }}
resource "terraform_data" "server" {{ triggers_replace = local.ids.vpc }}
resource "terraform_data" "zoned" {{ input = local.ids.zone }}
resource "terraform_data" "pinned" {{
  input = local.ids.vpc
  lifecycle {{ ignore_changes = [input] }}
}}
resource "terraform_data" "client" {{ input = data.terraform_remote_state.net.outputs.token }}
"#
        ),
    )])
}

#[test]
fn the_readers_of_a_remote_state_are_those_that_change_after_the_apply() {
    let [network, twin] = [(); 2].map(|()| Stack::applied(&[("", NETWORK)]));
    let app = reader_of(&network);
    for stack in [&network, &twin] {
        stack.edit("", r#"= "a""#, r#"= "b""#);
    }
    let with = |giver: &Stack| {
        let sources = file("app/main.tf", app.read(""));
        review(vec![
            file("net/plan.json", giver.plan()),
            file("app/plan.json", app.plan()),
            sources,
        ])
    };
    let (warned, beside_twin) = (with(&network), with(&twin));
    assert_quiet(&beside_twin.plans[1], KIND);
    let plan = &warned.plans[1];
    assert_says(plan, KIND, &["will change once", "`data.terraform_remote_state.net` reads `ids`"]);
    assert!(!words(plan, KIND).contains("tulip"));

    network.apply();
    let [after, _] = app.reviews();
    let changed = after.instances.iter().filter(|it| it.is_changed()).map(|it| it.address.as_str());
    assert_eq!(flagged(plan, KIND), changed.collect::<Vec<_>>());
}

/// A network whose `vpc` is replaced, and a stack with these blocks and settings that reads it.
fn beside_network(settings: &str, blocks: &str) -> (Stack, Stack) {
    let network = Stack::applied(&[("", NETWORK)]);
    let state = network.state_path();
    let main = format!(
        "data \"terraform_remote_state\" \"net\" {{\n backend = \"local\"\n {settings}\n \
         config = {{ path = \"{state}\" }}\n}}\n{}",
        blocks.replace("NET", "data.terraform_remote_state.net.outputs")
    );
    let app = Stack::applied(&[("", &main), ("part", r#"resource "terraform_data" "x" {}"#)]);
    network.edit("", r#"= "a""#, r#"= "b""#);
    (network, app)
}

fn reader(settings: &str, blocks: &str) -> PlanReview {
    let (network, app) = beside_network(settings, blocks);
    let plans = vec![file("net/plan.json", network.plan()), file("app/plan.json", app.plan())];
    review(plans).plans.remove(1)
}

#[test]
fn json_alone_names_only_the_outputs_that_are_read() {
    let server = r#"resource "terraform_data" "a" { input = NET.ids.vpc }"#;
    let plan = reader("defaults = { spare = 1 }", server);
    assert_says(&plan, KIND, &["will probably change", "`terraform_data.a` reads the old `ids`"]);
    assert!(!words(&plan, KIND).contains("token"));
    assert_quiet(&reader("", &server.replace("vpc", "zone")), KIND);
}

#[test]
fn a_module_may_read_it_in_its_count() {
    let call = "module \"part\" {\n source = \"./part\"\n count = NET.ids.vpc == \"\" ? 0 : 1\n}";
    assert_eq!(flagged(&reader("", call), KIND), ["module.part[0].terraform_data.x"]);
    assert_says(&reader("", &call.replace("==", "!=")), KIND, &["may read the old `ids`"]);
}

#[test]
fn a_mocked_or_overridden_dependency_is_not_followed() {
    for (old, new) in [
        ("config_path", "skip_outputs = true\n  config_path"),
        (
            "inputs = {",
            "inputs = merge({ vpc_id = dependency.net.outputs.vpc_id }, { vpc_id = 1 })\nunused = {",
        ),
    ] {
        let mut files = recorded(&["run.log", "live", "modules"]);
        let unit_file =
            files.iter_mut().find(|it| it.path == "live/dev/app/terragrunt.hcl").unwrap();
        *unit_file =
            file(&unit_file.path, String::from_utf8_lossy(&unit_file.bytes).replace(old, new));
        assert_quiet(unit(&review(files), "dev/app"), KIND);
    }
}
