//! What a value looks like: a setting, a pointer to a secret, words, or random characters.

pub mod words;

use std::net::IpAddr;

use words::is_among;

const SWITCHES: &str = "true false yes no on off none null enabled disabled required optional read \
    write inherit seconds minutes hours days";
/// How the names of objects in a cloud, a secret store or a JSON document start.
const NAMESPACES: &str =
    "arn: alias/ projects/ /subscriptions/ ocid1. secret: vault: op:// sm:// $$.";
/// CloudFormation's, in YAML.
const REFERENCES: [&str; 3] = ["!Ref ", "!GetAtt ", "!ImportValue "];
/// What a shell or a template fills in later.
pub const SUBSTITUTIONS: [(&str, &str); 5] =
    [("${", "}"), ("$(", ")"), ("{{", "}}"), ("`", "`"), ("@Microsoft.KeyVault(", ")")];
/// With one of these, a substitution spells out a value.
const SPELLINGS: [&str; 5] = [":-", ":=", "echo ", "printf ", "default "];
const PLACEHOLDERS: [&str; 3] = ["(sensitive value)", "(sensitive)", "(known after apply)"];
const PUBLIC: [&str; 6] =
    ["ssh-rsa ", "ssh-ed25519 ", "ecdsa-sha2-", "PUBLIC KEY-----", "CERTIFICATE-----", "sha256:"];

/// Shorter runs of mixed case are often names.
const MIN_RANDOM: usize = 12;
const MAX_WORD: usize = 15;
const AWS_ID_LENGTH: usize = 17;
/// As long as a date.
const MAX_NUMBER: usize = 8;
/// As long as `oauth2` or `sha256`.
const MAX_NUMBERED_WORD: usize = 6;

/// Whether no name can make this a secret.
pub fn is_harmless(text: &str) -> bool {
    is_placeholder(text) || is_among(SWITCHES, text) || is_pointer(text) || is_locator(text)
}

pub fn is_placeholder(text: &str) -> bool {
    text.is_empty() || PLACEHOLDERS.contains(&text)
}

/// A path of words, a range of addresses, the id of an AWS object, or an image with its tag.
fn is_locator(text: &str) -> bool {
    let is_path = |path: &str| path.contains('/') && !path.contains(' ') && is_wordlike(path);
    let is_range = |(address, bits): (&str, &str)| {
        address.parse::<IpAddr>().is_ok() && bits.parse::<u8>().is_ok()
    };
    let is_id = |(kind, id): (&str, &str)| {
        id.len() == AWS_ID_LENGTH
            && id.bytes().all(|digit| digit.is_ascii_hexdigit())
            && is_wordlike(kind)
    };
    let is_image = |(name, tag): (&str, &str)| {
        let is_version =
            tag.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
                && tag.contains('.');
        is_path(name) && (is_version && is_wordlike(tag) || tag == "latest")
    };
    text.strip_prefix('/').is_some_and(is_path)
        || text.split_once('/').is_some_and(is_range)
        || text.rsplit_once('-').is_some_and(is_id)
        || text.split_once(':').is_some_and(is_image)
}

/// All of it must have the shape: a password may start with any character.
fn is_pointer(text: &str) -> bool {
    let is_substitution = |(open, close): &(&str, &str)| {
        text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).is_some_and(|inner| {
            !SPELLINGS.iter().any(|spelling| inner.contains(spelling))
                && (inner.contains(' ') || is_wordlike(&inner.replace([':', '=', '$', ';'], "-")))
                && random_runs(inner).next().is_none()
        })
    };
    NAMESPACES.split(' ').any(|start| text.starts_with(start))
        && !text.contains(char::is_whitespace)
        || REFERENCES.iter().any(|start| text.strip_prefix(start).is_some_and(is_wordlike))
        || SUBSTITUTIONS.iter().any(is_substitution)
}

/// A public key, a certificate or a digest.
pub fn is_public(text: &str) -> bool {
    PUBLIC.iter().any(|sign| text.contains(sign))
}

/// `AWS_IAM`, `oauth2`, `logs/2026/app.zip` or a plain URL, but not `hunter2` or `user:word`.
pub fn is_wordlike(text: &str) -> bool {
    let joints = if text.contains("://") { " -_./:?=&" } else { " -_./" };
    text.chars().all(|character| character.is_alphanumeric() || joints.contains(character))
        && runs(text).all(is_word)
}

fn is_word(run: &str) -> bool {
    match run.bytes().filter(u8::is_ascii_digit).count() {
        0 => run.len() <= MAX_WORD * segments(run) && !is_random_run(run),
        digits if digits == run.len() => digits <= MAX_NUMBER,
        _ => run.len() <= MAX_NUMBERED_WORD,
    }
}

/// Generated in both cases. Ids and digests keep to one.
pub fn is_random(text: &str) -> bool {
    random_runs(text).next().is_some()
        && !text.contains("://")
        && !text.trim().contains(char::is_whitespace)
}

pub fn random_runs(text: &str) -> impl Iterator<Item = &str> {
    runs(text).filter(|run| is_random_run(run))
}

/// The segments of a random run average two characters, and those of a name over four.
pub fn is_random_run(run: &str) -> bool {
    run.len() >= MIN_RANDOM
        && run.contains(|character: char| character.is_ascii_lowercase())
        && run.contains(|character: char| character.is_ascii_uppercase())
        && 2 * run.len() <= 7 * segments(run)
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}

/// How many words and numbers a run has, if it is read as `camelCase`.
fn segments(run: &str) -> usize {
    let bytes = run.as_bytes();
    let starts_segment = |&at: &usize| {
        bytes[at].is_ascii_digit() != bytes[at - 1].is_ascii_digit()
            || words::starts_word(bytes, at)
    };
    1 + (1..bytes.len()).filter(starts_segment).count()
}
