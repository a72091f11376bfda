//! Real saved plans, altered: other versions and providers, files that do not parse, and damage.

use std::io::Read;

use whyplan::input;
use whyplan::plan::{Action, ActionReason, Value};
use whyplan::review::Options;
use whyplan::workspace::Workspace;

use super::{NEWEST, OLD, SECRETS, fixture, notices, plan_of};
use crate::files::zip;
use crate::support::{file, review};

type Members = Vec<(String, Vec<u8>)>;

fn members(name: &str) -> Members {
    let archive = rawzip::ZipArchive::from_slice(fixture(name, "tfplan")).unwrap();
    let each = archive.entries().map(Result::unwrap).map(|entry| {
        let (data, mut bytes) = (archive.get_entry(entry.wayfinder()).unwrap().data(), Vec::new());
        flate2::read::DeflateDecoder::new(data).read_to_end(&mut bytes).unwrap();
        (String::from_utf8(entry.file_path().as_ref().into()).unwrap(), bytes)
    });
    each.collect()
}

fn zipped(members: &Members) -> Vec<u8> {
    zip(&members.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect::<Vec<_>>())
}

fn with_member(name: &str, member: &str, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut members = members(name);
    change(&mut members.iter_mut().find(|it| it.0 == member).unwrap().1);
    zipped(&members)
}

/// Each replacement keeps its length, as the binary formats need.
pub fn altered(name: &str, replacements: &[(&str, &str)]) -> Vec<u8> {
    let mut members = members(name);
    for (old, new) in replacements {
        for (_, bytes) in &mut members {
            let places: Vec<_> = memchr::memmem::find_iter(bytes, old).collect();
            for at in places {
                bytes[at..at + old.len()].copy_from_slice(new.as_bytes());
            }
        }
    }
    zipped(&members)
}

/// A protobuf field of bytes.
pub fn field(number: usize, content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encode_length_delimiter(number << 3 | 2, &mut bytes).unwrap();
    prost::encode_length_delimiter(content.len(), &mut bytes).unwrap();
    [&bytes, content].concat()
}

/// A change of `a.b`, with values in MessagePack.
fn change(action: u8, reason: u8, values: &[&[u8]]) -> Vec<u8> {
    let values = values.iter().flat_map(|value| field(2, &field(1, value)));
    let change: Vec<_> = [1 << 3, action].into_iter().chain(values).collect();
    let provider = field(8, br#"provider["example.com/acme/a"]"#);
    [field(13, b"a.b"), provider, field(9, &change), vec![12 << 3, reason]].concat()
}

pub fn with_fields(name: &str, fields: &[u8]) -> Vec<u8> {
    with_member(name, "tfplan", |bytes| bytes.extend(fields))
}

fn error(saved: Vec<u8>) -> String {
    Workspace::default().open(vec![file("out/prod.tfplan", saved)]).unwrap_err().to_string()
}

#[test]
fn an_unknown_version_gives_its_sources_and_says_what_to_run() {
    for (name, version, command) in [
        (NEWEST, "1.99.0", "`terraform show -json prod.tfplan > plan.json`"),
        (NEWEST, "1.0.11", "`terraform show -json prod.tfplan > plan.json`"),
        ("opentofu-1.11", "1.13.0", "`tofu show -json prod.tfplan > plan.json`"),
    ] {
        let saved = with_fields(name, &field(14, version.as_bytes()));
        let read = input::read(vec![file("plan", saved.clone())]).unwrap();
        assert!(read.plans.is_empty() && read.shelf.sources.len() > 2);
        let error = error(saved);
        assert!(error.contains(version) && error.contains(command), "{error}");
    }
}

#[test]
fn numbers_that_the_tool_does_not_have_are_unfamiliar() {
    let read = |name, action, reason| {
        let saved = with_fields(name, &field(3, &change(action, reason, &[b"\x80", b"\x80"])));
        let mut all = plan_of(file("plan", saved)).instances.into_iter();
        let instance = all.find(|it| it.address.as_str() == "a.b").unwrap();
        (instance.change.action, instance.reason.unwrap())
    };
    let unfamiliar = |read| matches!(read, (Action::Unfamiliar(_), ActionReason::Unfamiliar(_)));
    assert!(unfamiliar(read(NEWEST, 10, 14)) && unfamiliar(read("opentofu-1.11", 44, 44)));
    assert!(read(NEWEST, 9, 1).0.is_replace());
    let (action, reason) = read("opentofu-1.11", 10, 14);
    assert!(action.is_replace() && !action.destroys() && reason == ActionReason::Disabled);
}

#[test]
fn a_deferred_change_does_nothing_yet() {
    let deferred = [field(1, &[1 << 3, 3]), field(2, &change(1, 0, &[b"\x80"]))].concat();
    let plan = plan_of(file("plan", with_fields(NEWEST, &field(27, &deferred))));
    let instance = plan.instances.iter().find(|it| it.deferred.is_some()).unwrap();
    assert_eq!(instance.deferred.as_deref(), Some("provider_config_unknown"));
    assert!(plan.incomplete && instance.unplanned && *instance.action() == Action::NoOp);
}

#[test]
fn the_state_tells_a_number_from_a_string_that_spells_one() {
    let mut members = members(NEWEST);
    let value = b"\x82\xa1n\xa30.1\xa1s\xa30.1";
    for (name, bytes) in &mut members {
        match name.as_str() {
            "tfplan" => bytes.extend(field(3, &change(3, 0, &[value, value]))),
            "tfstate" => {
                *bytes = br#"{"version": 4, "resources": [{"mode": "managed", "type": "a", "name": "b",
                    "provider": "", "instances": [{"schema_version": 0, "attributes": {"n": 2, "s": "2"}}]}]}"#.into();
            }
            _ => {}
        }
    }
    let plan = plan_of(file("plan", zipped(&members)));
    let after = plan.instances.iter().find(|it| it.address.as_str() == "a.b").unwrap().after();
    assert_eq!(
        [after.attribute("n"), after.attribute("s")],
        [&Value::Number("0.1".into()), &"0.1".into()]
    );
}

#[test]
fn the_backend_and_private_bytes_are_not_read() {
    let private = [change(1, 0, &[b"\x80"]), field(10, b"marmot")].concat();
    let fields = [field(13, &field(2, &field(1, b"\xa6marmot"))), field(3, &private)].concat();
    let plan = format!("{:?}", plan_of(file("plan", with_fields(NEWEST, &fields))));
    assert!(plan.contains("a.b") && !plan.contains("marmot"));
}

/// The same providers, under names of which whyplan knows nothing.
const STRANGERS: [(&str, &str); 5] = [
    ("hashicorp/", "strangers/"),
    ("local_sensitive_file", "other_ordinary_files"),
    ("random_password", "stray_generator"),
    ("random_bytes", "stray_tokens"),
    ("bcrypt_hash", "fingerprint"),
];

#[test]
fn without_marks_the_secrets_of_an_unlisted_provider_are_hidden_too() {
    for name in [OLD, NEWEST, "opentofu-1.11"] {
        let json = plan_of(file("plan", fixture(name, "json")));
        let mut secrets: Vec<String> = SECRETS.map(String::from).into();
        for (_, member) in
            json.instances.iter().filter_map(|it| it.before().as_object()).flat_map(|it| it.iter())
        {
            secrets.extend(
                member.as_str().filter(|_| matches!(member, Value::Sensitive(_))).map(String::from),
            );
        }
        assert!(secrets.len() > SECRETS.len() + 4);
        let review = review(vec![file("plan", altered(name, &STRANGERS))]);
        let shown = format!("{review:?}");
        secrets.iter().for_each(|secret| assert!(!shown.contains(secret), "{name}: {secret}"));
        assert!(shown.contains("out/note") && shown.contains("step true"), "{name}");
        assert!(notices(&review.plans[0]).contains("where they might be one"), "{name}");
    }
}

#[test]
fn only_a_plan_that_lacks_marks_says_so() {
    let says = |files| notices(&review(files).plans[0]).contains("marks");
    let old = || file("plan", fixture(OLD, "tfplan"));
    assert!(says(vec![old()]));
    assert!(!says(vec![old(), file("plan.json", fixture(OLD, "json"))]));
    assert!(!says(vec![file("plan", fixture(NEWEST, "tfplan"))]));
}

#[test]
fn an_old_value_that_no_refresh_has_marked_is_hidden() {
    let deleted = change(5, 0, &[b"\x81\xa7content\xadmarmot in bed"]);
    let values = [&b"\x81\xa3odd\xadmarmot in bed"[..], b"\x81\xa3odd\xc0"]
        .map(|it| field(2, &field(1, it)));
    let new_marks = field(4, &field(1, &field(1, b"odd")));
    // Of a field that is given twice, the later counts.
    let unset =
        [change(3, 0, &[]), field(9, &[vec![1 << 3, 3], values.concat(), new_marks].concat())];
    for entry in [deleted, unset.concat()] {
        let review = review(vec![file("plan", with_fields(NEWEST, &field(3, &entry)))]);
        assert!(!format!("{review:?}").contains("marmot"));
    }
}

#[test]
fn the_new_side_of_a_replacement_is_hidden_like_the_old() {
    let old = b"\x83\xa3odd\xc0\xa4list\x91\x81\xa1a\xc0\xa4more\x90";
    let new = b"\x84\xa3odd\xa8marmot a\xa4list\x92\x81\xa1a\xc0\x81\xa1a\xa8marmot b\
        \xa4more\x91\x81\xa1b\xa8marmot!c\xa4open\xa7weasel!";
    let name = |name: &[u8]| field(1, &field(1, name));
    let in_block = [name(b"list"), field(1, &field(2, &field(1, &[0]))), name(b"a")].concat();
    let parts = [&old[..], new].map(|it| field(2, &field(1, it)));
    let marks = [name(b"odd"), in_block].map(|path| field(3, &path));
    let entry =
        [change(6, 0, &[]), field(9, &[vec![1 << 3, 6], parts.concat(), marks.concat()].concat())];
    let review = review(vec![file("plan", with_fields(NEWEST, &field(3, &entry.concat())))]);
    let shown = format!("{review:?}");
    assert!(!shown.contains("marmot") && shown.contains("weasel!"));
}

#[test]
fn a_file_that_does_not_parse_may_declare_secrets() {
    let broken = |bytes: &mut Vec<u8>| bytes.extend(b"\n???");
    let plan = plan_of(file("plan", with_member(NEWEST, "tfconfig/m-/main.tf", broken)));
    assert!(plan.variables.values().all(|value| matches!(value, Value::Sensitive(_))));
    assert!(plan.variables.contains_key("step"));

    let shown = |declaration: &str| {
        let mut members = members(NEWEST);
        for (name, bytes) in &mut members {
            let text = String::from_utf8_lossy(bytes).into_owned();
            match name.as_str() {
                "tfconfig/m-/main.tf" => {
                    *bytes = text
                        .replace(
                            "= random_id.marked.hex\n",
                            "= coalesce(random_id.marked.hex, \"marmot\")\n",
                        )
                        .into()
                }
                "tfconfig/m-part/main.tf" => {
                    *bytes = text.replace("variable \"after\" {}", "").into()
                }
                _ => {}
            }
        }
        members.push(("tfconfig/m-part/variables.tf".into(), declaration.into()));
        format!("{:?}", review(vec![file("plan", zipped(&members))])).contains("marmot")
    };
    assert!(shown("variable \"after\" {}"));
    assert!(!shown("variable \"after\" { sensitive = true }\n???"));
}

#[test]
fn damage_is_an_error() {
    let is_damaged = |saved| error(saved).contains("cut off or damaged");
    let with_values =
        |action, values: &[&[u8]]| with_fields(NEWEST, &field(3, &change(action, 0, values)));
    assert!(is_damaged(with_values(3, &[b"\x80"])));
    assert!(is_damaged(with_values(1, &[b"\xdd\xff\xff\xff\xff"])));
    assert!(is_damaged(with_values(1, &[b"\x80\x80"])));
    assert!(is_damaged(with_fields(NEWEST, &field(3, b""))));
    assert!(is_damaged(with_member(NEWEST, "tfstate", |bytes| bytes.truncate(bytes.len() / 2))));
    let deep = [vec![0x91; 100_000], vec![0xc0]].concat();
    assert!(error(with_values(1, &[&deep])).contains("127 levels"));
    let swollen = field(3, &field(11, b"").repeat(2_100_000));
    assert!(error(with_fields(NEWEST, &swollen)).contains("limit"));
}

#[test]
fn a_plan_that_is_cut_anywhere_before_its_timestamp_is_not_read() {
    let mut members = members(OLD);
    members.retain(|(name, _)| !name.starts_with("tfconfig") && name != "tfstate-prev");
    let position = members.iter().position(|(name, _)| name == "tfplan").unwrap();
    while members[position].1.pop().is_some() {
        let length = members[position].1.len();
        members[position].1.truncate(length.saturating_sub(6));
        let read = input::read(vec![file("plan", zipped(&members))]);
        assert!(read.is_err() || read.is_ok_and(|it| it.plans.is_empty()), "{length}");
    }
}

#[test]
fn no_mutation_panics() {
    let (mut random, original) = (fastrand::Rng::with_seed(15), members(NEWEST));
    let mut reviewed = 0;
    for _ in 0..300 {
        let mut members = original.clone();
        let target = ["tfplan", "tfplan", "tfstate"][random.usize(..3)];
        let bytes = &mut members.iter_mut().find(|it| it.0 == target).unwrap().1;
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            bytes[at] = if random.bool() { random.u8(..) } else { bytes[at] ^ 1 << random.u8(..7) };
        }
        let mut workspace = Workspace::default();
        if workspace.open(vec![file("plan", zipped(&members))]).is_ok() {
            workspace.review(Options::default()).unwrap();
            reviewed += 1;
        }
    }
    assert!((30..290).contains(&reviewed), "{reviewed}");
}
