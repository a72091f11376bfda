//! Where changes start: one changed input is one origin, and one that is merely read is not named.

use whyplan::review::PlanReview;

use crate::experiment::Given;
use crate::shorthand::{origins, run};
use crate::support::review_case;

/// Makes all the edits together.
fn plan(files: &[(&str, &str)]) -> PlanReview {
    run(files, &[""]).review(Given::JsonAndSources)
}

#[test]
fn one_variable_is_the_one_origin_of_every_kind_of_change() {
    let main = r#"
variable "stage" {}
variable "name" {}
resource ~"copy" { triggers_replace = var.name }
resource ~"hashed" { triggers_replace = sha1("${var.stage}/${var.name}") }
resource ~"updated" { input = "${var.stage}-${var.name}" }
resource ~"keyed" { for_each = toset([var.name]) }"#;
    let values = "stage = \"prod\"\nname = «0 \"orders\"|\"sales\"»\n";
    let plan = plan(&[("main.tf", main), ("terraform.tfvars", values)]);
    let origin = r#"`var.name` changes from `"orders"` to `"sales"`. @ terraform.tfvars:2"#;
    for name in ["~copy", "~hashed", "~updated", r#"~keyed["orders"]"#, r#"~keyed["sales"]"#] {
        assert_eq!(origins(&plan, name), [origin], "{name}");
    }
    assert_eq!(plan.verdict, "2 replacements from 1 change, and 1 deletion");
}

#[test]
fn an_input_that_is_merely_read_is_not_named() {
    let main = r#"
variable "stage" { default = "prod" }
resource ~"named" { triggers_replace = "${var.stage}-«0 db|sql»" }
resource ~"hashed" { triggers_replace = sha1("${var.stage}-«0 db|sql»") }"#;
    let plan = plan(&[("main.tf", main)]);
    assert_eq!(plan.origins.len(), 2);
    assert!(plan.origins.iter().all(|origin| !plan.text(&origin.text).contains("stage")));
}

#[test]
fn a_variable_that_is_swapped_in_is_not_said_to_change() {
    let main = r#"
variable "region" { default = "west" }
variable "backup" { default = "north" }
resource ~"a" { triggers_replace = «0 var.region|var.backup» }"#;
    assert_eq!(
        origins(&plan(&[("main.tf", main)]), "~a"),
        [r#"`var.backup` brings the change from `"west"` to `"north"`. @ main.tf:3"#]
    );
}

#[test]
fn an_old_value_that_only_fits_is_a_guess() {
    let main = r#"
variable "stage" { default = "prod" }
resource ~"a" { triggers_replace = "queue-${var.stage}«0 -eu|»" }"#;
    let answer = origins(&plan(&[("main.tf", main)]), "~a");
    assert!(answer.len() == 1 && answer[0].starts_with("probably"), "{answer:?}");
}

#[test]
fn a_value_that_another_reader_contradicts_is_dropped() {
    let main = r#"
variable "stage" { default = "prod" }
resource ~"a" { triggers_replace = "queue-${var.stage}«0 -eu|»" }
resource ~"witness" { input = var.stage }"#;
    let answer = origins(&plan(&[("main.tf", main)]), "~a");
    assert!(answer.len() == 1 && answer[0].contains("In `~a`, `triggers_replace`"), "{answer:?}");
}

#[test]
fn a_value_is_followed_out_of_a_module_to_the_line_that_gives_it() {
    let main = "module \"db\" {\n  source = \"./db\"\n  settings = {\n    size = 1\n    zone = «0 \"a\"|\"b\"»\n  }\n}";
    let db = r#"
variable "settings" {}
resource ~"disk" { triggers_replace = var.settings.zone }
resource ~"host" { triggers_replace = "${var.settings.size}-${var.settings.zone}" }"#;
    assert_eq!(
        origins(&plan(&[("main.tf", main), ("db/main.tf", db)]), "module.db.~host"),
        [
            r#"In the input `settings` of `module.db`, `zone` changes from `"a"` to `"b"`. @ main.tf:5"#
        ]
    );
}

#[test]
fn an_edited_template_is_named_and_its_variables_are_not() {
    let main = r#"
variable "port" { default = 80 }
resource ~"a" { triggers_replace = templatefile("init.tftpl", { port = var.port }) }"#;
    let plan = plan(&[("main.tf", main), ("init.tftpl", "serve ${port}\nlog «0 info|debug»\n")]);
    let answer = origins(&plan, "~a");
    assert!(answer.len() == 1 && answer[0].contains("@ init.tftpl:"), "{answer:?}");
}

#[test]
fn a_secret_variable_is_named_without_its_values() {
    let main = r#"
variable "phrase" {
  default   = «0 "tulip-river"|"daisy-creek"»
  sensitive = true
}
resource ~"a" { triggers_replace = nonsensitive(var.phrase) }"#;
    let answer = origins(&plan(&[("main.tf", main)]), "~a").join("\n");
    assert!(answer.contains("`var.phrase`"), "{answer}");
    assert!(!answer.contains("tulip") && !answer.contains("daisy"), "{answer}");
}

#[test]
fn every_change_of_the_real_cases_has_an_answer() {
    for case in ["juju-cos-upgrade", "aws-vpc-cascade", "aws-deferred-data", "tofu-triggers"] {
        for parts in [&["plan.json", "src"][..], &["plan.json"], &["plan.txt"]] {
            let plan = review_case(case, parts).plans.remove(0);
            for instance in plan.instances.iter().filter(|instance| instance.is_changed()) {
                let has_answer = instance.origins.iter().any(|origin| origin.likely);
                assert!(has_answer, "{case} {parts:?} {}", instance.address);
            }
        }
    }
}

#[test]
fn one_cidr_is_the_origin_of_a_whole_cascade_even_from_json_alone() {
    let subnet = "module.network.aws_subnet.database[0]";
    let origin = r#"`var.vpc_cidr` brings the change from `"10.20.0.0/16"` to `"10.40.0.0/16"`."#;
    let answer = |parts| origins(&review_case("aws-vpc-cascade", parts).plans[0], subnet);
    assert_eq!(answer(&["plan.json", "src"]), [format!("{origin} @ terraform.tfvars:2")]);
    assert_eq!(answer(&["plan.json"]), [format!("probably {origin}")]);
}

#[test]
fn one_member_does_not_stand_for_all_that_change_in_a_variable() {
    let main = r#"
variable "sizes" { default = { api = «0 "s"|"m"», web = «0 "l"|"xl"» } }
resource ~"api" { triggers_replace = var.sizes.api }
resource ~"web" { triggers_replace = var.sizes.web }"#;
    let outcome = run(&[("main.tf", main)], &[""]);
    for given in [Given::JsonAndSources, Given::Json] {
        let answer = origins(&outcome.review(given), "~web").join("\n");
        assert!(answer.contains("among other changes there"), "{answer}");
    }
}

#[test]
fn from_json_alone_the_variable_behind_a_local_is_guessed_by_its_value() {
    let main = r#"
variable "stage" { default = "prod" }
variable "name" { default = «0 "orders"|"sales"» }
locals { label = "${var.stage}-${var.name}" }
resource ~"queue" { triggers_replace = "${local.label}-queue" }
resource ~"table" { triggers_replace = local.label }"#;
    let plan = run(&[("main.tf", main)], &[""]).review(Given::Json);
    assert_eq!(plan.verdict, "2 replacements, probably from 1 change");
    assert_eq!(
        origins(&plan, "~queue"),
        [r#"probably `var.name` brings the change from `"orders"` to `"sales"`."#]
    );
}
