//! What source files say. The rules for overrides are those that Terraform and OpenTofu 1.11 follow.

use serde_json::json;
use whyplan::input::{self, Given, InputFile, Inputs};
use whyplan::plan::config::{Argument, Module};
use whyplan::plan::expr::Kind;
use whyplan::plan::{Plan, Tool, Type, path_text};

use crate::files::zip;
use crate::support::file;

pub fn text_plan(tool: &str) -> String {
    format!(
        "{tool} will perform the following actions:\n\n  # a.b will be created\n  \
         + resource \"a\" \"b\" {{\n    }}\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n"
    )
}

pub fn opened(given: impl Into<Given>) -> Inputs {
    let mut inputs = Inputs::default();
    inputs.absorb(input::read(given).unwrap()).unwrap();
    inputs
}

fn files(plan: &str, sources: &[(&str, &str)]) -> Vec<InputFile> {
    sources.iter().chain([&("plan", plan)]).map(|(path, text)| file(path, *text)).collect()
}

fn plan_with(plan: &str, sources: &[(&str, &str)]) -> Plan {
    opened(files(plan, sources)).plans.remove(0)
}

fn root(sources: &[(&str, &str)]) -> Module {
    plan_with(&text_plan("OpenTofu"), sources).config().unwrap().clone()
}

fn block(body: &str) -> String {
    format!("resource \"a\" \"b\" {{\n{body}\n}}\n")
}

fn overridden(base: &str, other: &str) -> Module {
    root(&[("main.tf", base), ("a_override.tf", other)])
}

fn text(argument: &Argument) -> &str {
    &argument.source.as_ref().unwrap().text
}

/// The files that assign `var.v`, with `?` after those that are not automatic.
fn assigning(root: &Module) -> Vec<String> {
    let assigned = root.variables["v"].assigned.iter().map(|one| {
        let file = &one.argument.source.as_ref().unwrap().file;
        format!("{file}{}", if one.is_automatic { "" } else { "?" })
    });
    assigned.collect()
}

#[test]
fn tfvars_come_weakest_first_and_do_not_move_other_paths() {
    let (main, native, json) = (block("") + "variable \"v\" {}", "v = 1", r#"{"v": "${a}"}"#);
    let root = root(&[
        ("vars/terraform.tfvars", native),
        ("app/prod.tfvars", native),
        ("app/b.auto.tfvars", native),
        ("app/a.auto.tfvars.json", json),
        ("app/terraform.tfvars.json", json),
        ("app/terraform.tfvars", native),
        ("app/main.tf", &main),
    ]);
    assert_eq!(
        assigning(&root).join(" "),
        "terraform.tfvars terraform.tfvars.json a.auto.tfvars.json b.auto.tfvars prod.tfvars? \
         ../vars/terraform.tfvars?"
    );
    let variable = &root.variables["v"];
    assert_eq!(&*variable.place.as_ref().unwrap().file, "main.tf");
    let in_json = &variable.assigned[1].argument.expr.kind;
    assert!(matches!(in_json, Kind::Constant(value) if value.as_str() == Some("${a}")));
}

#[test]
fn a_saved_plan_takes_the_tfvars_of_the_folder_that_it_was_made_in() {
    let main = block("") + "variable \"v\" {}";
    let saved = zip(&[("tfplan", b""), ("tfstate", b""), ("tfconfig/m-/main.tf", main.as_bytes())]);
    let from = |saved_at: &str, dev: &str| {
        let tfvars = [("prod/terraform.tfvars", "v = 1"), ("dev/terraform.tfvars", "v = 2")];
        let sources = [tfvars, [("prod/main.tf", &main), ("dev/main.tf", dev)]].concat();
        let mut files = files(&text_plan("Terraform"), &sources);
        files.push(file(saved_at, saved.clone()));
        assigning(opened(files).plans[0].config().unwrap()).join(" ")
    };
    assert_eq!(from("tfplan", ""), "prod/terraform.tfvars dev/terraform.tfvars?");
    assert_eq!(from("dev/tfplan", &main), "dev/terraform.tfvars");
    assert_eq!(from("tfplan", &main), "dev/terraform.tfvars? prod/terraform.tfvars?");
}

#[test]
fn of_saved_plans_that_fit_equally_a_plan_takes_the_one_with_its_name() {
    let saved = |name: &str| {
        let main = block(name);
        zip(&[("tfplan", b""), ("tfstate", b""), ("tfconfig/m-/main.tf", main.as_bytes())])
    };
    let inputs = opened(vec![
        file("old.txt", text_plan("Terraform")),
        file("new.tfplan", saved("new = 1")),
        file("old.tfplan", saved("old = 1")),
    ]);
    assert!(inputs.plans[0].config().unwrap().resources["a.b"].arguments.contains_key("old"));
}

#[test]
fn a_module_knows_its_folder_and_whether_it_is_downloaded() {
    let call =
        |name: &str, source: &str| format!("module \"{name}\" {{ source = \"{source}\" }}\n");
    let manifest = json!({"Modules": [{"Key": "far", "Dir": ".terraform/modules/far"}]});
    let root = root(&[
        ("prod/main.tf", &(block("") + &call("near", "../near/") + &call("far", "acme/far/aws"))),
        ("near/main.tf", ""),
        ("prod/.terraform/modules/modules.json", &manifest.to_string()),
        ("prod/.terraform/modules/far/main.tf", &call("part", "./part")),
        ("prod/.terraform/modules/far/part/main.tf", ""),
    ]);
    let called = |module: &Module, name: &str| module.calls[name].module.clone().unwrap();
    let (near, part) = (called(&root, "near"), called(&called(&root, "far"), "part"));
    assert_eq!(
        [&root, &near, &part].map(|module| (&*module.folder, module.is_downloaded)),
        [(".", false), ("../near", false), (".terraform/modules/far/part", true)]
    );
}

#[test]
fn plan_json_gives_types_and_tells_equal_modules_apart_by_their_source() {
    let of = json!(["object", {"a": ["set", "number"], "b": ["tuple", ["dynamic"]]}, ["a"]]);
    let call = |source| json!({"source": source, "module": {}});
    let calls = json!({"near": call("./m"), "far": call("acme/m/aws")});
    let root_module = json!({"module_calls": calls, "variables": {"v": {"type": of}}});
    let json = json!({"format_version": "1.2", "configuration": {"root_module": root_module}});
    let outline = plan_with(&json.to_string(), &[]).configuration.unwrap();
    let is_downloaded = |name: &str| outline.calls[name].module.as_ref().unwrap().is_downloaded;
    assert_eq!(["near", "far"].map(is_downloaded), [false, true]);

    let declared =
        "variable \"v\" { type = object({ a = optional(set(number)), b = tuple([any]) }) }";
    let of = &outline.variables["v"].of;
    assert!(matches!(of, Type::Object(members) if members["a"].is_optional));
    assert_eq!(*of, root(&[("main.tf", &(block("") + declared))]).variables["v"].of);
}

fn ignored(root: &Module) -> String {
    let paths = root.resources["a.b"].lifecycle.as_ref().unwrap().ignored.iter();
    paths.map(|path| format!("<{}>", path_text(path))).collect()
}

fn ignoring(entries: &str) -> String {
    block(&format!("lifecycle {{ ignore_changes = {entries} }}"))
}

#[test]
fn ignore_changes_is_read_exactly() {
    for (entries, expected) in [
        ("all", "<>"),
        ("[\"*\"]", "<>"),
        ("[all]", "<all>"),
        (
            "[tags[\"a b\"], disk[0].size, disk.1.size]",
            "<tags[\"a b\"]><disk[0].size><disk[1].size>",
        ),
        (r#"["tags.a", "disk[0].size", "tags[\"b\"]"]"#, "<tags.a><disk[0].size><tags.b>"),
        ("[f(a), disk[*].size, tags[var.key], \"\", \"a[\", 1, ami]", "<ami>"),
        ("var.list", ""),
    ] {
        assert_eq!(ignored(&root(&[("main.tf", &ignoring(entries))])), expected, "{entries}");
    }
    for (entries, expected) in [(json!("all"), "<>"), (json!(["disk[0].size"]), "<disk[0].size>")] {
        let json = json!({"resource": {"a": {"b": {"lifecycle": {"ignore_changes": entries}}}}});
        assert_eq!(ignored(&root(&[("main.tf.json", &json.to_string())])), expected);
    }
}

#[test]
fn an_override_replaces_ignore_changes_unless_it_is_empty_or_follows_all() {
    for (base, other, expected) in
        [("[a]", "[b]", "<b>"), ("[a]", "[]", "<a>"), ("[a]", "all", "<>"), ("all", "[b]", "<>")]
    {
        assert_eq!(ignored(&overridden(&ignoring(base), &ignoring(other))), expected);
    }
}

#[test]
fn an_override_changes_lifecycle_one_by_one_but_never_its_triggers_or_enabled() {
    let lifecycle = |name: &str, more: &str| {
        block(&format!(
            "lifecycle {{\nreplace_triggered_by = [a.{name}]\nenabled = var.{name}\n{more}\n}}"
        ))
    };
    let other = lifecycle("other", "prevent_destroy = true");
    let root = overridden(&lifecycle("base", "create_before_destroy = true"), &other);
    let (resource, merged) =
        (&root.resources["a.b"], root.resources["a.b"].lifecycle.as_ref().unwrap());
    assert!(merged.create_before_destroy && merged.prevent_destroy);
    assert_eq!(merged.triggers[0].resource, "a.base");
    assert_eq!(text(resource.meta.enabled.as_ref().unwrap()), "enabled = var.base");

    let resource = &overridden(&block(""), &other).resources["a.b"];
    assert!(
        resource.meta.enabled.is_none() && resource.lifecycle.as_ref().unwrap().triggers.is_empty()
    );
}

#[test]
fn an_override_replaces_arguments_one_by_one_and_blocks_by_type() {
    let dynamic = |name: &str| format!("dynamic \"{name}\" {{\nfor_each = []\ncontent {{}}\n}}\n");
    let base = block(&(dynamic("c") + "a = 1\nb = 1\nd {}\nd {}\ne {}\nf = []\ncount = 1"));
    let other = block(&(dynamic("d") + "b = 2\nc {}\nf {}\nfor_each = {}"));
    let resource = &overridden(&base, &other).resources["a.b"];
    let merged: Vec<_> = resource.arguments.values().map(text).collect();
    assert_eq!(merged, ["a = 1", "b = 2", "c {}", dynamic("d").trim(), "e {}", "f {}"]);
    assert!(resource.meta.count.is_some() && resource.meta.for_each.is_none());
}

#[test]
fn an_override_changes_values_but_not_the_defaults_within_a_type() {
    let base = "variable \"v\" {\ntype = object({ a = optional(string, 1) })\nnullable = false\n}\n\
        output \"o\" {\nvalue = 1\nsensitive = true\n}\nlocals {\na = 1\nb = 1\n}\n";
    let other = "variable \"v\" { type = object({ a = optional(number, 2), b = optional(bool, true) }) }\n\
        output \"o\" { value = 2 }\nlocals { b = 2 }\n";
    let root = overridden(&(block("") + base), other);
    let values: Vec<_> = root.locals.values().chain(root.outputs.values()).map(text).collect();
    assert_eq!((values, root.sensitive_outputs.len()), (vec!["a = 1", "b = 2", "value = 2"], 1));
    let Type::Object(members) = &root.variables["v"].of else { panic!("no object") };
    let default = &members["a"].default.as_ref().unwrap().kind;
    assert!(matches!(default, Kind::Constant(value) if value.scalar_text() == Some("1")));
    assert!(members["a"].of == Type::Number && members["b"].default.is_none());
    assert!(root.variables["v"].replaces_null);
}

#[test]
fn only_the_last_extension_comes_off_the_name_of_an_override() {
    for (name, count) in [("override.prod.tf", 2), ("a.b_override.tf", 1), ("myoverride.tf", 2)] {
        let root = root(&[("main.tf", &block("")), (name, "resource \"a\" \"c\" {}")]);
        assert_eq!(root.resources.len(), count, "{name}");
    }
}

#[test]
fn only_opentofu_reads_tofu_files_and_a_guess_is_told() {
    let read = |tool: &str, tofu: &str| {
        let plan = plan_with(&text_plan(tool), &[("a.tf", &block("")), ("a.tofu", tofu)]);
        let file =
            plan.config().unwrap().resources["a.b"].meta.source.clone().unwrap().file.clone();
        plan.source_notices.iter().fold(file.to_string(), |all, one| format!("{all} {one}"))
    };
    assert_eq!([read("Terraform", &block("")), read("OpenTofu", &block(""))], ["a.tf", "a.tofu"]);
    let guessed = "The plan does not say which tool made it.";
    assert!(read("Cut", &block("")).starts_with(&format!("a.tofu {guessed} OpenTofu")));
    assert!(read("Cut", "").starts_with(&format!("a.tf {guessed} Terraform")));
}

#[test]
fn plan_json_tells_its_tool() {
    for (version, applyable, registry, expected) in [
        ("1.9.0", Some(true), "terraform.io", Some(Tool::Terraform)),
        ("1.5.7", None, "terraform.io", Some(Tool::Terraform)),
        ("1.6.0", None, "registry.opentofu.org", Some(Tool::OpenTofu)),
        ("1.9.0", None, "terraform.io", Some(Tool::OpenTofu)),
        ("1.9.0", None, "registry.terraform.io", None),
    ] {
        let providers = json!({"p": {"full_name": format!("{registry}/a/p")}});
        let json = json!({
            "format_version": "1.2", "terraform_version": version, "applyable": applyable,
            "configuration": {"provider_config": providers},
        });
        assert_eq!(plan_with(&json.to_string(), &[]).tool, expected, "{version} {registry}");
    }
}

#[test]
fn a_moved_instance_is_listed_once_under_whichever_address_it_was_refreshed_at() {
    for refreshed in ["a.b", "a.old"] {
        let moved =
            text_plan("Terraform").replace("created\n", "created\n  # (moved from a.old)\n");
        let plan = plan_with(&format!("{refreshed}: Refreshing state... [id=1]\n\n{moved}"), &[]);
        assert_eq!(
            plan.instances.iter().map(|one| one.address.as_str()).collect::<Vec<_>>(),
            ["a.b"]
        );
    }
}

#[test]
fn the_tfvars_of_another_root_module_assign_nothing() {
    let main = block("") + "variable \"v\" {}";
    let root = root(&[
        ("app/main.tf", &main),
        ("app/vars/prod.tfvars", "v = 1"),
        ("dns/main.tf", "variable \"v\" {}"),
        ("dns/terraform.tfvars", "v = 1"),
        ("dns/vars/prod.tfvars", "v = 1"),
    ]);
    assert_eq!(assigning(&root), ["app/vars/prod.tfvars?"]);
}
