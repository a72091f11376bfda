//! Configurations in the style of seasoned module authors, planned with real OpenTofu.

use crate::experiment::Given;
use crate::shorthand::{STATE, check, reasons, roots, run};

const NETWORK: &str = r#"
variable "zones" { type = map(object({ cidr = string, tier = optional(string, "private") })) }
resource ~"subnet" {
  for_each         = var.zones
  triggers_replace = each.value.cidr
}
output "subnets" { value = { for name, subnet in ~subnet : name => { id = subnet.id, tier = var.zones[name].tier } } }
output "name" { value = "main" }
"#;

#[test]
fn a_whole_module_passed_as_an_object_is_followed_member_by_member() {
    let main = r#"
module "net" {
  source = "./net"
  zones  = { "eu.west a" = { cidr = «0 "10.0.1.0/24"|"10.0.7.0/24"» }, "eu.west b" = { cidr = «1 "10.0.2.0/24"|"10.0.8.0/24"», tier = "public" } }
}
module "app" {
  source = "./app"
  net    = module.net
}"#;
    let app = r#"
variable "net" {}
locals { public = one([for subnet in var.net.subnets : subnet.id if subnet.tier == "public"]) }
resource ~"private" { triggers_replace = var.net.subnets["eu.west a"].id }
resource ~"public" { triggers_replace = local.public }
resource ~"named" { triggers_replace = var.net.name }
"#;
    let [a, b] = [r#"module.net.~subnet["eu.west a"]"#, r#"module.net.~subnet["eu.west b"]"#];
    let files = [("main.tf", main), ("net/main.tf", NETWORK), ("app/main.tf", app)];
    check(&files, &[a, b], &[a, b, "module.app.~private", "module.app.~public"]);
}

#[test]
fn merged_settings_take_the_last_value() {
    let main = r#"
resource ~"old" { triggers_replace = «0 1|2» }
resource ~"new" { triggers_replace = «1 "a"|"b"» }
locals {
  defaults = { image = ~old.id, size = "small" }
  settings = { for name, own in { web = { image = ~new.id }, db = {} } : name => merge(local.defaults, own) }
}
resource ~"host" {
  for_each         = local.settings
  triggers_replace = each.value.image
}
resource ~"sized" { triggers_replace = local.settings.web.size }
"#;
    check(
        &[("main.tf", main)],
        &["~old", "~new"],
        &["~old", "~new", r#"~host["web"]"#, r#"~host["db"]"#],
    );
}

#[test]
fn optional_resources_are_picked_with_try_one_and_coalesce() {
    let main = r#"
variable "create" { default = true }
resource ~"made" {
  count            = var.create ? 1 : 0
  triggers_replace = «0 "one"|"two"»
}
resource ~"absent" { count = var.create ? 0 : 1 }
resource ~"fallback" { triggers_replace = «1 "three"|"four"» }
resource ~"tried" { triggers_replace = try(~absent[0].id, ~made[0].id, ~fallback.id) }
resource ~"lone" { triggers_replace = one(~made[*].id) }
resource ~"first" { triggers_replace = coalesce(one(~absent[*].id), ~fallback.id) }
resource ~"legacy" { triggers_replace = element(concat(~made.*.id, [""]), 0) }
resource ~"chosen" { triggers_replace = var.create ? ~made[0].id : ~fallback.id }
"#;
    check(
        &[("main.tf", main)],
        &["~made[0]", "~fallback"],
        &["~made[0]", "~fallback", "~tried", "~lone", "~first", "~legacy", "~chosen"],
    );
}

#[test]
fn try_is_spoiled_by_an_unknown_member_that_is_not_used() {
    let main = r#"
resource ~"key" { triggers_replace = «0 1|2» }
locals { settings = { key = ~key.id, size = "small" } }
resource ~"looked_up" { triggers_replace = lookup(local.settings, "size", "large") }
resource ~"tried" { triggers_replace = try(local.settings, {}).size }
resource ~"indexed" { triggers_replace = local.settings["size"] }
"#;
    check(&[("main.tf", main)], &["~key"], &["~key", "~tried"]);
}

#[test]
fn flattened_pairs_keep_each_source_apart() {
    let main = r#"
resource ~"role" {
  for_each         = { read = «0 "r1"|"r2"», write = "w1" }
  triggers_replace = each.value
}
resource ~"user" {
  for_each         = { ann = "a1", bob = «1 "b1"|"b2"» }
  triggers_replace = each.value
}
locals {
  grants = flatten([for user, made in ~user : [for role in keys(~role) : { key = "${user}/${role}", user = made.id, role = ~role[role].id }]])
}
resource ~"grant" {
  for_each         = { for grant in local.grants : grant.key => grant }
  triggers_replace = { user = each.value.user, role = each.value.role }
}"#;
    let roots = [r#"~role["read"]"#, r#"~user["bob"]"#];
    let grants = [r#"~grant["ann/read"]"#, r#"~grant["bob/read"]"#, r#"~grant["bob/write"]"#];
    check(&[("main.tf", main)], &roots, &[&roots[..], &grants].concat());
}

#[test]
fn a_change_that_makes_no_difference_is_no_cause() {
    let main = r#"
resource ~"release" { input = «0 "2.4.1"|"2.4.2"» }
resource ~"major" { triggers_replace = "${split(".", ~release.input)[0]}-${«1 "blue"|"green"»}" }
"#;
    check(&[("main.tf", main)], &["~release", "~major"], &["~major"]);
}

#[test]
fn an_edit_beside_an_upstream_change_is_a_root_too() {
    let main = r#"
resource ~"name" { input = «0 "alpha"|"omega"» }
resource ~"both" { triggers_replace = { name = ~name.input, revision = «1 1|2» } }
"#;
    check(&[("main.tf", main)], &["~name", "~both"], &["~both"]);
}

#[test]
fn a_new_instance_is_the_root_of_a_list_that_grows_by_it() {
    let main = r#"
resource ~"node" { count = «0 2|3» }
resource ~"cluster" { triggers_replace = ~node[*].id }
resource ~"quorum" { triggers_replace = length(~node) }
"#;
    check(&[("main.tf", main)], &["~node[2]"], &["~cluster", "~quorum"]);
}

#[test]
fn a_deleted_instance_is_the_root_of_a_list_that_shrinks_by_it() {
    let main = r#"
resource ~"node" { count = «0 3|2» }
resource ~"cluster" { triggers_replace = join(",", ~node[*].id) }
"#;
    check(&[("main.tf", main)], &["~node[2]"], &["~cluster"]);
}

#[test]
fn what_ignore_changes_hides_is_no_root() {
    let main = r#"
resource ~"epoch" { input = «0 "first"|"second"» }
resource ~"frozen" {
  input            = «1 "old"|"new"»
  triggers_replace = ~epoch.input
  lifecycle { ignore_changes = [input] }
}
resource ~"reader" { triggers_replace = ~frozen.output }
resource ~"follower" {
  lifecycle { replace_triggered_by = [~frozen] }
}"#;
    check(&[("main.tf", main)], &["~epoch", "~frozen"], &["~frozen", "~reader", "~follower"]);
}

#[test]
fn templates_and_module_for_each_are_followed() {
    let main = r#"
resource ~"backend" {
  for_each         = { blue = «0 1|2», green = 1 }
  triggers_replace = each.value
}
module "proxy" {
  source   = "./proxy"
  for_each = ~backend
  backends = [each.value.id]
}
resource ~"dns" { triggers_replace = { for name, proxy in module.proxy : name => proxy.id } }
resource ~"status" { triggers_replace = module.proxy["green"].id }
"#;
    let proxy = r#"
variable "backends" { type = list(string) }
resource ~"this" {
  triggers_replace = <<-EOT
    %{ for backend in var.backends }server ${backend};%{ endfor }
  EOT
}
output "id" { value = ~this.id }
"#;
    let root = r#"~backend["blue"]"#;
    check(
        &[("main.tf", main), ("proxy/main.tf", proxy)],
        &[root],
        &[root, r#"module.proxy["blue"].~this"#, "~dns"],
    );
}

#[test]
fn a_deferred_read_carries_the_chain_to_the_pending_change() {
    let main = r#"
resource ~"audit" { input = «0 "team-a"|"team-b"» }
resource ~"unrelated" { input = «1 1|2» }
module "reader" {
  source     = "./reader"
  depends_on = [~audit]
}"#;
    let reader = r#"
data "terraform_remote_state" "shared" {
  backend = "local"
  config  = { path = "${path.module}/shared.state" }
}
resource ~"user" { triggers_replace = data.terraform_remote_state.shared.outputs.zone }
"#;
    let files = [("main.tf", main), ("reader/main.tf", reader), ("reader/shared.state", STATE)];
    let outcome = check(&files, &["~audit", "~unrelated"], &["module.reader.~user"]);
    assert_eq!(
        reasons(&outcome, "module.reader.data.terraform_remote_state.shared"),
        [
            "It waits for `terraform_data.audit`, which is updated in place, because of the `depends_on` of `module.reader`."
        ]
    );
}

#[test]
fn a_root_names_the_input_that_brings_its_value() {
    let main = r#"
variable "region" { default = «0 "north"|"south"» }
variable "stage" { default = "prod" }
locals { suffix = «1 "a"|"b"» }
resource ~"by_variable" { triggers_replace = upper(var.region) }
resource ~"by_local" { triggers_replace = "${var.stage}-${local.suffix}" }
"#;
    let outcome =
        check(&[("main.tf", main)], &["~by_variable", "~by_local"], &["~by_variable", "~by_local"]);
    assert_eq!(
        reasons(&outcome, "terraform_data.by_variable"),
        [
            "`triggers_replace` changes from `\"NORTH\"` to `\"SOUTH\"` (probably from `var.region`), which forces replacement."
        ]
    );
    assert!(
        reasons(&outcome, "terraform_data.by_local")[0].contains("(probably from `local.suffix`)")
    );
}

#[test]
fn one_element_of_a_rearranged_list_reads_only_its_own_source() {
    let main = r#"
resource ~"left" { triggers_replace = «0 1|2» }
resource ~"right" { triggers_replace = «1 3|4» }
resource ~"flattened" { triggers_replace = flatten([[~left.id], [~right.id]])[0] }
resource ~"chunked" { triggers_replace = chunklist([~left.id, ~right.id], 1)[1][0] }
"#;
    check(
        &[("main.tf", main)],
        &["~left", "~right"],
        &["~left", "~right", "~flattened", "~chunked"],
    );
}

#[test]
fn an_edit_within_a_string_that_also_follows_a_change_is_not_missed() {
    let main = r#"
resource ~"name" { input = «0 "alpha"|"omega"» }
resource ~"known" { triggers_replace = "${~name.input}/${«1 "blue"|"green"»}" }
"#;
    let outcome = run(&[("main.tf", main)], &["~name", "~known"]);
    assert_eq!(outcome.untruths().join("\n"), "");
    assert_eq!(roots(&outcome, Given::JsonAndSources, "~known"), "~known, probably ~name");
}

#[test]
fn a_known_change_beneath_an_unknown_value_is_a_cause_too() {
    let main = r#"
resource ~"name" { input = «0 "alpha"|"omega"» }
resource ~"key" { triggers_replace = «1 1|2» }
resource ~"both" { triggers_replace = "${~name.input}/${~key.id}" }
"#;
    check(&[("main.tf", main)], &["~name", "~key"], &["~key", "~both"]);
}

#[test]
fn a_variable_that_only_picks_is_named_when_it_is_all_that_changes() {
    let main = r#"
variable "chosen" { default = «0 ["a"]|["a", "b"]» }
resource ~"machine" { for_each = toset(["a", "b"]) }
resource ~"app" { triggers_replace = join(",", [for key in var.chosen : ~machine[key].id]) }"#;
    let outcome = check(&[("main.tf", main)], &["~app"], &["~app"]);
    let reasons = reasons(&outcome, "terraform_data.app");
    assert!(reasons[0].contains("(probably from `var.chosen`)"), "{reasons:?}");
}

#[test]
fn a_faint_trace_of_another_change_is_never_taken_for_an_edit() {
    for value in [
        r#""${~a.input}-${~a.input}""#,
        r#""${~a.input}-x-${~a.input}""#,
        r#""st${~a.input}logs""#,
        "upper(~a.input)",
        r#""app:${sha1(~a.input)}""#,
        r#""app:${base64sha256(~a.input)}""#,
    ] {
        let main = format!(
            r#"
resource ~"a" {{ input = «0 "eu"|"us"» }}
locals {{ name = {value} }}
resource ~"b" {{
  input            = ~a.id
  triggers_replace = local.name
}}"#
        );
        check(&[("main.tf", &main)], &["~a"], &["~b"]);
    }
}

#[test]
fn two_short_values_in_one_name_are_not_taken_for_an_edit() {
    let main = r#"
resource ~"a" { input = «0 "eu"|"us"» }
resource ~"b" { input = «1 "7"|"8"» }
resource ~"c" { triggers_replace = "${~a.input}-app-${~b.input}" }"#;
    check(&[("main.tf", main)], &["~a", "~b"], &["~c"]);
}

#[test]
fn a_copy_of_something_unchanged_does_not_explain_a_value_that_holds_it() {
    let main = r#"
resource ~"fixed" {}
resource ~"a" {
  input            = "x"
  triggers_replace = «0 "one"|"two"»
}
resource ~"copy" {
  input            = ~fixed.id
  triggers_replace = «1 "three"|"four"»
}
resource ~"b" { triggers_replace = "${~fixed.id}/${~a.output}" }"#;
    check(&[("main.tf", main)], &["~a", "~copy"], &["~a", "~copy", "~b"]);
}

#[test]
fn a_copy_that_is_named_but_not_used_is_no_certain_cause() {
    for used in ["local.id", "~wrapper.input"] {
        let main = format!(
            r#"
resource ~"a" {{ triggers_replace = «0 "one"|"two"» }}
resource ~"copy" {{
  input            = ~a.id
  triggers_replace = «1 "three"|"four"»
}}
resource ~"wrapper" {{ input = "in:${{~a.id}}" }}
locals {{ id = ~a.id }}
resource ~"b" {{ triggers_replace = "at/${{[~copy.output, {used}][1]}}" }}"#
        );
        check(&[("main.tf", &main)], &["~a", "~copy"], &["~a", "~copy", "~b"]);
    }
}

#[test]
fn another_member_of_a_module_argument_is_no_certain_cause_for_sharing_a_word() {
    let main = r#"
resource ~"a" { input = «0 "x"|"y"» }
resource ~"other" {
  input            = "shared"
  triggers_replace = «1 "one"|"two"»
}
module "app" {
  source = "./app"
  given  = { unused = ~other.output, name = "${~a.output}/${~other.input}" }
}"#;
    let app = r#"
variable "given" {}
resource ~"b" { triggers_replace = var.given.name }"#;
    check(
        &[("main.tf", main), ("app/main.tf", app)],
        &["~a", "~other"],
        &["~other", "module.app.~b"],
    );
}
