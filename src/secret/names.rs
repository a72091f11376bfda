//! Tells from a name whether the value under it is a secret.

use crate::plan::{Object, Value};

/// Words that say "secret", also as the end of a longer word, as in `PGPASSWORD`.
const TELLING: &str = "password passwords passwd passphrase secret secrets token credentials \
    apikey accesskey secretkey privatekey connectionstring kubeconfig";
const TELLING_ALONE: &str = "pass pwd psk creds";
/// Words that make the `key` after them a secret.
const KEY_KINDS: &str = "access account admin api app auth client encryption integration licence \
    license master preshared primary private routing secondary secret session shared signing \
    subscription tls";
/// Words that turn a name into one for something about a secret, as in `secret_arn`.
const ABOUT: &str = "age alias algorithm arn arns at audience backend count date days description \
    dir directory duration enabled endpoint engine expiration expires expiry file filename \
    fingerprint format from header host hours id identifier ids interval issuer kind label labels \
    length lifetime location manager method minutes mode mount name names namespace path paths \
    period permissions policies policy port prefix prevention project provider ref reference refs \
    region required role rotation scope scopes seconds size source spec stage stages status store \
    time timeout ttl type types units uri url usage user username validity vault version versions";
/// Settings, which no name makes secret.
const SWITCHES: &str = "true false yes no on off none null enabled disabled required optional";
/// How values start that only point to a secret.
const POINTERS: [&str; 10] = [
    "arn:",
    "alias/",
    "projects/",
    "/subscriptions/",
    "@Microsoft.KeyVault",
    "secret:",
    "${",
    "$(",
    "{{",
    "(",
];
/// The attributes in which a resource such as `kubernetes_secret` or `random_password` keeps its
/// secret. Old plans and saved plan files lack the provider's marks.
const PAYLOADS: &str =
    "bcrypt_hash binary_data content data data_json plaintext plaintext_value result value";

/// What the names above a value say about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Context {
    Plain,
    /// The whole of a resource whose type says that it stores a secret.
    Store,
    /// Under a name that is often a secret's and sometimes not, such as a member of `secrets`.
    Likely,
    Named,
}

impl Context {
    pub fn of_type(resource_type: &str) -> Self {
        let is_store =
            ["secret", "password", "sensitive"].iter().any(|word| resource_type.contains(word));
        if is_store { Self::Store } else { Self::Plain }
    }

    pub fn under(self, name: &str) -> Self {
        match self {
            _ if is_telling(name) => {
                if is_among("secret secrets", name) {
                    Self::Likely
                } else {
                    Self::Named
                }
            }
            Self::Store if is_among(PAYLOADS, name) => Self::Named,
            Self::Likely | Self::Named if !words(name).last().is_some_and(is_about) => Self::Likely,
            _ => Self::Plain,
        }
    }

    /// As [`Context::under`], and in `{ name = "API_TOKEN", value = … }` the name speaks for the value.
    pub fn of_member(self, name: &str, siblings: &Object) -> Self {
        let names_secret = |(label, sibling): (&str, &Value)| {
            is_pair_name(label) && sibling.as_str().is_some_and(is_telling)
        };
        if is_pair_value(name) && siblings.iter().any(names_secret) {
            Self::Named
        } else {
            self.under(name)
        }
    }

    /// In a command's arguments, `--password` speaks for the next.
    pub fn of_element(self, items: &[Value], position: usize) -> Self {
        let previous = position.checked_sub(1).and_then(|previous| items[previous].as_str());
        let is_flag =
            |text: &str| text.starts_with("--") && !text.contains('=') && is_telling(text);
        if previous.is_some_and(is_flag) { Self::Named } else { self }
    }

    /// Whether the names alone make this value a secret. Collections pass the question to their parts.
    pub fn hides(self, value: &Value) -> bool {
        match value {
            Value::String(text) => self >= Self::Likely && may_be_secret(text),
            Value::Number(_) => self == Self::Named,
            _ => false,
        }
    }
}

pub fn is_pair_name(name: &str) -> bool {
    matches!(name, "name" | "Name" | "key" | "Key" | "ParameterKey" | "variable_name")
}

pub fn is_pair_value(name: &str) -> bool {
    matches!(name, "value" | "Value" | "ParameterValue")
}

pub fn may_be_secret(text: &str) -> bool {
    !text.is_empty()
        && !is_among(SWITCHES, text)
        && !POINTERS.iter().any(|start| text.starts_with(start))
}

/// A quick test that passes every text with a telling name in it.
pub fn may_tell(text: &[u8]) -> bool {
    text.windows(3).any(|three| {
        let three = [three[0] | 0x20, three[1] | 0x20, three[2] | 0x20];
        matches!(&three, b"pas" | b"cre" | b"tok" | b"key" | b"pwd" | b"psk" | b"nne" | b"kub")
    })
}

pub fn is_telling(name: &str) -> bool {
    if !may_tell(name.as_bytes()) {
        return false;
    }
    let (mut telling, mut previous) = (false, "");
    for word in words(name) {
        telling = tells(previous, word) || telling && !is_about(word);
        previous = word;
    }
    telling
}

fn tells(previous: &str, word: &str) -> bool {
    let ends_with = |end: &str| {
        let start = word.len().checked_sub(end.len());
        start.is_some_and(|start| word[start..].eq_ignore_ascii_case(end))
    };
    let is_pair = |first, second| is_among(second, word) && is_among(first, previous);
    may_tell(word.as_bytes())
        && (TELLING.split(' ').any(ends_with)
            || is_among(TELLING_ALONE, word) && !is_among("proxy", previous))
        || is_pair(KEY_KINDS, "key keys")
        || is_pair("connection", "string")
        || is_pair("kube", "config")
}

fn is_about(word: &str) -> bool {
    is_among(ABOUT, word)
}

/// Whether `word` is one of the words of `list`, in any case.
pub fn is_among(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}

/// The runs of letters in `snake_case`, `camelCase`, `APIKey` and the like.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (name.as_bytes(), 0);
    let starts_word = move |at: usize| {
        bytes[at].is_ascii_uppercase()
            && (bytes[at - 1].is_ascii_lowercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    };
    std::iter::from_fn(move || {
        let start = (end..bytes.len()).find(|&at| bytes[at].is_ascii_alphabetic())?;
        let ends = |&at: &usize| !bytes[at].is_ascii_alphabetic() || starts_word(at);
        end = (start + 1..bytes.len()).find(ends).unwrap_or(bytes.len());
        Some(&name[start..end])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_say_secret_are_told_from_names_about_one() {
        let secret = "password DB_PASSWORD_PROD PGPASSWORD clientSecret LicenseKey APIKey tls.key \
            secret_string SECRET_KEY_BASE private_key_pem primary_connection_string /crm/db/password \
            kube_config_raw x-api-key db_pass";
        let harmless = "secret_arn secret_id secretName kms_key_id key hash_key public_key http_tokens \
            minimum_password_length token_url secretKeyRef access_key_id proxy_pass bypass \
            aws_secretsmanager_endpoint connection_type";
        secret.split(' ').for_each(|name| assert!(is_telling(name), "{name}"));
        harmless.split(' ').for_each(|name| assert!(!is_telling(name), "{name}"));
    }
}
