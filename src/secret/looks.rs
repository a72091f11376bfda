//! What a value looks like: a setting, a pointer to a secret, words, or random characters.

use super::words::is_among;

const SWITCHES: &str = "true false yes no on off none null enabled disabled required optional";
/// How the names of objects in a cloud or a secret store start.
const NAMESPACES: [&str; 7] =
    ["arn:", "alias/", "projects/", "/subscriptions/", "ocid1.", "secret:", "op://"];
/// What a shell or a template fills in later.
pub const SUBSTITUTIONS: [(&str, &str); 4] =
    [("${", "}"), ("$(", ")"), ("{{", "}}"), ("@Microsoft.KeyVault(", ")")];
/// With one of these, a substitution spells out a value.
const SPELLINGS: [&str; 5] = [":-", ":=", "echo ", "printf ", "default "];
const PLACEHOLDERS: [&str; 3] = ["(sensitive value)", "(sensitive)", "(known after apply)"];
const PUBLIC: [&str; 6] =
    ["ssh-rsa ", "ssh-ed25519 ", "ecdsa-sha2-", "PUBLIC KEY-----", "CERTIFICATE-----", "sha256:"];

/// Shorter runs of mixed case are often names.
const MIN_RANDOM: usize = 12;
const MAX_WORD: usize = 15;
/// As long as a date.
const MAX_NUMBER: usize = 8;
/// As long as `oauth2` or `sha256`.
const MAX_NUMBERED_WORD: usize = 6;

/// Whether no name can make this a secret.
pub fn is_harmless(text: &str) -> bool {
    text.is_empty() || is_among(SWITCHES, text) || PLACEHOLDERS.contains(&text) || is_pointer(text)
}

/// All of it must have the shape: a password may start with any character.
fn is_pointer(text: &str) -> bool {
    let is_substitution = |(open, close): &(&str, &str)| {
        text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).is_some_and(|inner| {
            !SPELLINGS.iter().any(|spelling| inner.contains(spelling))
                && random_runs(inner).next().is_none()
        })
    };
    NAMESPACES.iter().any(|start| text.starts_with(start)) && !text.contains(char::is_whitespace)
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
            || super::words::starts_word(bytes, at)
    };
    1 + (1..bytes.len()).filter(starts_segment).count()
}
