//! The values of variables and literals, and the lines of tfvars files.

use whyplan::input::{self, Inputs};
use whyplan::plan::config::Source;
use whyplan::plan::{Plan, Value};
use whyplan::secret::{Redactor, brief_value};

use crate::support::file;

/// It has no values of variables, so the sources alone must tell.
const PLAN: &str = "Terraform will perform the following actions:\n\n  # a.b will be created\n  \
    + resource \"a\" \"b\" {\n    }\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n";

struct Case(Vec<Plan>);

impl Case {
    /// `body` is that of `a.b`.
    fn new(declared: &str, body: &str, others: &[(&str, &str)]) -> Self {
        let main = format!("variable \"v\" {{{declared}}}\nresource \"a\" \"b\" {{\n{body}\n}}\n");
        let own = [("plan.txt", PLAN), ("main.tf", &main)];
        let files: Vec<_> =
            own.iter().chain(others).map(|(path, text)| file(path, *text)).collect();
        let mut inputs = Inputs::default();
        inputs.absorb(input::read(files).unwrap()).unwrap();
        assert!(inputs.notices().next().is_none() && inputs.plans[0].source_notices.is_empty());
        Self(inputs.plans)
    }

    fn assigned(&self) -> &Source {
        let variable = &self.0[0].config().unwrap().variables["v"];
        variable.assigned[0].argument.source.as_ref().unwrap()
    }

    fn line(&self) -> String {
        Redactor::new(&self.0, true).excerpt(self.assigned(), false).to_string()
    }

    fn change(&self, name: &str, source: Option<&Source>, values: [Value; 2]) -> String {
        let shown = Redactor::new(&self.0, true).input(name, source, values.each_ref());
        format!("{} {}", &*brief_value(shown.before()), &*brief_value(shown.after()))
    }
}

const HIDDEN: &str = "(sensitive value) (sensitive value)";
const OPEN: &str = "\"daisy\" \"tulip\"";

fn words() -> [Value; 2] {
    ["daisy".into(), "tulip".into()]
}

#[test]
fn a_value_is_hidden_if_and_only_if_its_variable_is_or_feeds_a_secret() {
    let run = "script = templatefile(\"${path.module}/run.tpl\", { value = var.v })";
    let run_any = "script = templatefile(var.other, { all = [{ one = var.v }] })";
    let legacy = "template = file(\"run.tpl\")\nvars = { value = var.v }";
    let each = "%{ for it in all }\nrun --password ${it.one}\n%{ endfor } \"run.tpl\"";
    for (declared, body, template, is_secret) in [
        ("", "name = var.v", "", false),
        (" sensitive = true ", "", "", true),
        ("", "password = lower(var.v)", "", true),
        ("", "login {\n  token = var.v\n}", "", true),
        ("", run, "user = ${value}\npassword = ${other}\n", false),
        ("", run, "password = ${value}\n", true),
        ("", run, "${jsonencode({ api_key = value })}", true),
        ("", legacy, "export DB_PASSWORD=${value}\n", true),
        ("", run_any, each, true),
    ] {
        for (path, text) in
            [("terraform.tfvars", "v = \"tulip\""), ("a.tfvars.json", r#"{"v": "tulip"}"#)]
        {
            let mut others = vec![(path, text), ("names.tf", "locals { path = \"run.tpl\" }")];
            others.extend((!template.is_empty()).then_some(("run.tpl", template)));
            let case = Case::new(declared, body, &others);
            assert_eq!(!case.line().contains("tulip"), is_secret, "{body} {template}");
            let place = case.0[0].config().unwrap().variables["v"].place.as_deref();
            for source in [Some(case.assigned()), place, None] {
                let expected = if is_secret { HIDDEN } else { OPEN };
                assert_eq!(case.change("v", source, words()), expected, "{body} {template}");
            }
        }
    }
}

#[test]
fn copies_of_a_sensitive_assignment_are_hunted() {
    let copy = |declared| {
        let case = Case::new(declared, "", &[("a.auto.tfvars", "v = \"tulip-and-daisy\"")]);
        Redactor::new(&case.0, true).text("is tulip-and-daisy").to_string()
    };
    assert_eq!(
        [copy(" sensitive = true "), copy("")],
        ["is (sensitive value)", "is tulip-and-daisy"]
    );
}

#[test]
fn the_harmless_part_of_an_assignment_stays_readable() {
    let tfvars = "v = {\n  name = \"tulip\"\n  pin = \"rose\"\n}";
    let case = Case::new("", "password = var.v.pin", &[("terraform.tfvars", tfvars)]);
    assert_eq!(case.line(), tfvars.replace("rose", "…"));
    assert_eq!(case.change("var.v", Some(case.assigned()), words()), OPEN);
    let third_line = Source { line: 3, text: String::new(), ..case.assigned().clone() };
    for source in [case.assigned(), &third_line] {
        for after in ["rose", "from a -var"] {
            assert_eq!(case.change("var.v", Some(source), ["lily".into(), after.into()]), HIDDEN);
        }
    }
}

#[test]
fn a_sensitive_variable_shows_no_switch_and_no_size() {
    let case = Case::new(" sensitive = true ", "", &[]);
    for values in [
        [Value::Bool(false), Value::Bool(true)],
        [1, 2].map(|size| Value::List(vec![Value::Null; size])),
    ] {
        assert_eq!(case.change("var.v", None, values), HIDDEN);
    }
}

#[test]
fn an_old_value_is_judged_by_its_own_looks_and_by_the_name() {
    let case = Case::new("", "auth = var.v", &[("terraform.tfvars", "v = \"tulip\"")]);
    let source = Some(case.assigned());
    assert_eq!(case.change("v", source, words()), OPEN);
    assert_eq!(case.change("v", source, ["q7Xk2mZ9vR4tB6nW".into(), "tulip".into()]), HIDDEN);
    assert_eq!(case.change("local.db[\"password\"]", None, words()), HIDDEN);
    let values = words();
    let without_values = Redactor::new(&case.0, false).input("v", source, values.each_ref());
    assert_eq!(&*brief_value(without_values.after()), "(not shown)");
}

#[test]
fn a_file_that_is_read_into_a_secret_is_one() {
    let body = "password = file(\"a.txt\")\nname = file(\"b.txt\")";
    let case = Case::new("", body, &[("a.txt", "tulip"), ("b.txt", "tulip")]);
    for (path, expected) in [("a.txt", HIDDEN), ("b.txt", OPEN)] {
        let source = Source { file: path.into(), line: 1, text: String::new() };
        assert_eq!(case.change(path, Some(&source), words()), expected);
    }
}

#[test]
fn a_variable_on_one_line_does_not_show_its_default() {
    let case = Case::new(" default = \"tulip\" ", "password = var.v", &[]);
    let place = case.0[0].config().unwrap().variables["v"].place.clone().unwrap();
    let shown = Redactor::new(&case.0, true).excerpt(&place, false);
    assert_eq!(&*shown, "variable \"v\" { default = \"…\" }");
}
