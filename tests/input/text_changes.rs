//! Headers, and the forms of a block that the real fixtures lack.

use whyplan::input::json::parse_value;
use whyplan::plan::{Action, ActionReason as Why, Instance, Order, Side, Value, path_text};

use crate::plan;

fn instance(header: &str, sign: &str, body: &str) -> Instance {
    let text = format!("  # {header}\n{sign:>3} resource \"a\" \"b\" {{\n{body}\n    }}\n");
    plan(format!("Terraform will perform the following actions:\n{text}")).instances.remove(0)
}

fn replaced(body: &str) -> Instance {
    instance("a.b must be replaced", "-/+", body)
}

#[test]
fn headers_give_the_action_and_the_reason() {
    use Action::{Delete, Forget, Read};
    let (first, keep) = (Action::Replace(Order::DestroyFirst), Action::Replace(Order::KeepOld));
    let unfamiliar = |text: &str| Why::Unfamiliar(text.into());
    let cases = [
        ("is tainted, so must be replaced", "-/+", &first, Why::Tainted),
        ("is tainted, so it must be replaced", "-/+", &first, Why::Tainted),
        (
            "will be replaced, as requested",
            "+/-",
            &Action::Replace(Order::CreateFirst),
            Why::Requested,
        ),
        (
            "must be replaced, but the existing object will not be destroyed",
            "+/.",
            &keep,
            Why::CannotUpdate,
        ),
        (
            "will be read during apply\n# (config refers to values not yet known)",
            "<=",
            &Read,
            Why::ConfigUnknown,
        ),
        (
            "will be destroyed\n# (because a.b is not in configuration)",
            "-",
            &Delete,
            Why::NoResourceConfig,
        ),
        (
            "will be destroyed\n# (because module.m[0] is not in configuration)",
            "-",
            &Delete,
            Why::NoModule,
        ),
        (
            "will be destroyed\n# (because a.c was moved to a.b, which is not in configuration)",
            "-",
            &Delete,
            Why::NoMoveTarget,
        ),
        (
            "will be destroyed\n# (because resource does not use count)",
            "-",
            &Delete,
            Why::WrongRepetition,
        ),
        ("will be destroyed\n# (because enabled is false)", "-", &Delete, Why::Disabled),
        (
            "will be destroyed\n# (because of the tide)",
            "-",
            &Delete,
            unfamiliar("because of the tide"),
        ),
        ("will be recycled", "-/+", &first, unfamiliar("will be recycled")),
        (
            "will be removed from the OpenTofu state but will not be destroyed\n\
             (because lifecycle.destroy = false is set in the configuration)",
            ".",
            &Forget,
            Why::DestroyFalseInConfig,
        ),
    ];
    for (phrase, sign, action, reason) in cases {
        let read = instance(&format!("a.b {phrase}"), sign, "");
        assert_eq!((read.action(), &read.reason), (action, &Some(reason)), "{phrase}");
    }
}

#[test]
fn moves_imports_deferrals_and_deposed_objects() {
    let moved = instance("a.old has moved to a.b[0]", "", "id = \"x\"");
    assert_eq!((moved.address.as_str(), moved.moved_from.as_deref()), ("a.b[0]", Some("a.old")));
    assert_eq!(*moved.action(), Action::NoOp);
    let imported = instance("a.b will be updated in-place\n# (imported from \"i-1\")", "~", "");
    assert_eq!(imported.importing.as_deref(), Some("i-1"));
    let deferred = instance("a.b was deferred\n# (because it is early)", "+", "");
    assert_eq!((deferred.action(), deferred.deferred.is_some()), (&Action::NoOp, true));
    let deposed =
        instance("a.b (deposed object 0f) will be destroyed\n# (left over from x)", "-", "");
    assert_eq!((deposed.deposed.as_deref(), deposed.reason), (Some("0f"), None));
}

#[test]
fn the_forcing_mark_is_found_in_each_position() {
    let cases: [(&str, &[&str]); 12] = [
        ("~ x = 1 -> 2 # forces replacement\n~ y = 1 -> 2", &["x"]),
        ("~ x = \"# forces replacement\" -> \"\"", &[]),
        ("~ x = { # forces replacement\n~ \"k\" = 1 -> 2\n}", &["x"]),
        ("~ x = {\n~ \"k\" = 1 -> 2 # forces replacement\n~ \"l\" = 1 -> 2\n}", &["x.k"]),
        ("~ x = [\n- 1,\n] -> (known after apply) # forces replacement", &["x"]),
        ("~ x = [\n- { # forces replacement\n- k = 1\n},\n+ { # forces replacement\n},\n]", &["x"]),
        ("      ~ x = <<~EOT # forces replacement\n          - a\n        EOT", &["x"]),
        ("~ x = jsonencode(\n~ {\n~ k = 1 -> 2\n} # forces replacement\n)", &["x"]),
        ("~ x = jsonencode( # whitespace changes force replacement\n[\n1,\n]\n)", &["x"]),
        ("~ x {\n~ k = 1 -> 2 # forces replacement\n~ l = 1 -> 2\n}", &["x[0].k"]),
        ("+ x {\n+ k = 1 # forces replacement\n}", &["x"]),
        ("~ x \"label\" {\n~ k = (sensitive) # forces replacement\n}", &["x.label.k"]),
    ];
    for (body, expected) in cases {
        let paths = replaced(body).replace_paths;
        assert_eq!(
            paths.iter().map(|path| path_text(path)).collect::<Vec<_>>(),
            expected,
            "{body}"
        );
    }
}

#[test]
fn what_is_not_shown_differs_only_if_it_changes() {
    let hidden = "# At least one attribute in this block is (or was) sensitive,\n# so its contents";
    let read = replaced(&format!(
        "~ new = (sensitive value)\nkept = (sensitive value)\n~ block {{\n{hidden}\n}}\n\
         # Warning: this attribute value will be marked as sensitive and will not\n\
         # display in UI output after applying this change. The value is unchanged.\n\
         ~ marked = (sensitive value)"
    ));
    let secret = |side| Value::Sensitive(Value::Withheld(side).into());
    let sides =
        |name| (read.before().attribute(name).clone(), read.after().attribute(name).clone());
    assert_eq!(sides("new"), (secret(Side::Before), secret(Side::After)));
    assert_eq!(sides("kept"), (secret(Side::Both), secret(Side::Both)));
    assert_eq!(sides("marked"), sides("kept"));
    assert_eq!(sides("block").1, Value::List(vec![secret(Side::After)]));
}

#[test]
fn a_change_of_whitespace_gives_two_strings_with_one_content() {
    let read = replaced("~ x = jsonencode( # whitespace changes\n{\nk = 1\n}\n)");
    let [old, new] =
        [read.before(), read.after()].map(|side| side.attribute("x").as_str().unwrap());
    assert_ne!(old, new);
    assert_eq!(
        [parse_value(old), parse_value(new)],
        [parse_value("{\"k\":1}"), parse_value("{\"k\":1}")]
    );
}

#[test]
fn a_huge_count_of_hidden_elements_is_not_taken_at_its_word() {
    let read = replaced("~ x = [\n# (4000000000 unchanged elements hidden)\n+ 1,\n]");
    assert!(read.after().attribute("x").as_list().unwrap().len() <= 1_000_001);
}
