//! Tells from a name whether the value under it is a secret.

use super::looks;
use super::sieve::Sieve;
use super::words::{ends_in, is_among, words};
use crate::plan::{Object, Value};

/// Words that say "secret", also as the end of a longer word, as in `PGPASSWORD`.
const TELLING: &str = "password passwords passwd passphrase passcode secret token credential \
    apikey accesskey secretkey privatekey authkey connectionstring kubeconfig";
const TELLING_ALONE: &str = "pass pwd pw psk";
/// What `pass` follows in one word. `bypass` and `compass` say nothing.
const PASS_KINDS: &str = "admin app auth bind db ftp key ldap mail master mysql pg redis require \
    root smtp sql ssh store user";
/// Words for secrets, and for lists that only name them.
const COLLECTIVE: &str = "secrets credentials creds";
/// Words for secrets and, as often, for settings.
const AMBIGUOUS: &str = "auth authorization cookie hmac jwt pat pepper salt sig signature tokens \
    webhook";
/// Words that make the `key` or `tokens` after them a secret.
const SECRET_KINDS: &str = "access account admin api app auth client encryption integration \
    licence license master preshared primary private routing secondary secret session shared \
    signing subscription tls";
/// Words that make the `key` after them a name or a public key.
const OPEN_KINDS: &str = "attribute authorized bucket cache condition context crypto foreign group \
    hash host idempotency kms label lookup map metric object partition project pub public range \
    route row s sort state tag topology";
/// Words that turn a name into one for something about a secret, as in `secret_arn`.
const ABOUT: &str = "age alias algorithm arn arns at audience count date days description dir \
    directory duration enabled endpoint expiration expires expiry file filename fingerprint format \
    from hours id identifier ids interval issuer kind label labels length lifetime method minutes \
    mode name names namespace path paths period permissions policies policy prefix prevention ref \
    reference refs required rotation scope scopes seconds size spec status time timeout ttl type \
    types units uri url usage validity version versions";
/// Words for where secrets are kept, or for whom. After `password` they only say which one it is.
const SURROUNDINGS: &str = "backend engine header host location manager mount port project \
    provider region role source stage stages store user username vault";
/// The attributes in which a resource such as `kubernetes_secret` or `random_password` keeps its
/// secret. Old plans and saved plan files lack the provider's marks.
const PAYLOADS: &str =
    "bcrypt_hash binary_data content data data_json plaintext plaintext_value result value";

/// What the names above a value say about it. The less they say, the more its looks must.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Context {
    Plain,
    /// The whole of a resource whose type says that it stores a secret.
    Store,
    /// As `secret_id` or `key`: a secret only if it looks random.
    About,
    /// As `auth` or `OPENAI_KEY`: a secret unless it looks like words.
    Possible,
    /// As `secrets`, or a member of it: a secret, or else the name of one.
    Likely,
    Named,
    /// As the `data` of a Kubernetes Secret: every part is secret, whatever its name.
    Whole,
}

impl Context {
    pub fn of_type(resource_type: &str) -> Self {
        let is_store =
            ["secret", "password", "sensitive"].iter().any(|word| resource_type.contains(word));
        if is_store { Self::Store } else { Self::Plain }
    }

    pub fn of_name(name: &str) -> Self {
        if !may_tell(name.as_bytes()) {
            return Self::Plain;
        }
        // In `password_for_file_server`, the file is not what the name is for.
        let parts: Vec<_> = words(name).collect();
        let said = |at: usize| {
            let later = &parts[at + 1..];
            let head = later.iter().take_while(|word| !is_among("for of", word)).count();
            of_word(&parts[..at], parts[at], &later[..head])
        };
        (0..parts.len()).map(said).max().unwrap_or(Self::Plain)
    }

    pub fn under(self, name: &str) -> Self {
        let last_is = |list| words(name).last().is_some_and(|last| is_among(list, last));
        let inherited = match self {
            Self::Whole => Self::Whole,
            Self::Store if is_among(PAYLOADS, name) => Self::Whole,
            Self::Plain | Self::Store | Self::About => Self::Plain,
            Self::Possible if last_is(ABOUT) => Self::Plain,
            Self::Possible => Self::About,
            _ if last_is(ABOUT) => Self::About,
            Self::Likely if last_is(SURROUNDINGS) => Self::Possible,
            Self::Likely | Self::Named => Self::Likely,
        };
        inherited.max(Self::of_name(name))
    }

    /// As [`Context::under`], for a member whose siblings may speak for it, as in
    /// `{ name = "API_TOKEN", value = … }`. `text_of` gives a sibling's text.
    pub fn beside<'a>(self, name: &str, text_of: impl Fn(&str) -> Option<&'a str>) -> Self {
        let spoken_for = match name {
            _ if is_pair_value(name) => {
                let labels = PAIR_NAMES.into_iter().filter_map(text_of);
                labels.map(Self::of_name).max().unwrap_or(Self::Plain)
            }
            "data" | "stringData" if text_of("kind") == Some("Secret") => Self::Whole,
            // Vault's AppRole.
            "secret_id" if text_of("role_id").is_some() => Self::Named,
            _ => Self::Plain,
        };
        spoken_for.max(self.under(name))
    }

    pub fn of_member(self, name: &str, siblings: &Object) -> Self {
        self.beside(name, |sibling| siblings.get(sibling)?.as_str())
    }

    /// Whether this value is a secret here. Collections pass the question to their parts.
    pub fn hides(self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.hides_text(text),
            Value::Number(_) => self >= Self::Named,
            _ => false,
        }
    }

    pub fn hides_text(self, text: &str) -> bool {
        let fits = match self {
            Self::Plain | Self::Store => false,
            Self::About => looks::is_random(text),
            Self::Possible => !looks::is_wordlike(text) && !looks::is_public(text),
            Self::Likely | Self::Named | Self::Whole => true,
        };
        fits && !looks::is_harmless(text)
    }

    /// Whether it hides a value whatever that looks like.
    pub fn is_telling(self) -> bool {
        self >= Self::Likely
    }
}

/// What one word of a name says, between the words around it.
fn of_word(earlier: &[&str], word: &str, later: &[&str]) -> Context {
    let is_about = |word: &&str| is_among(ABOUT, word);
    let alone = of_phrase(earlier.last().copied().unwrap_or_default(), word);
    let is_general = is_among("secret secrets credential credentials", word);
    match (alone, later) {
        (Context::Plain, _) => Context::Plain,
        (_, []) if earlier.is_empty() && is_among("secret", word) => Context::Likely,
        (_, []) => alone,
        (_, [.., last]) if is_among("webhook", word) && is_among("url uri", last) => alone,
        (Context::About | Context::Possible, _) if later.iter().any(is_about) => Context::Plain,
        (Context::About | Context::Possible, _) => Context::About,
        (_, [id]) if is_among("id", id) && is_app_role(earlier) => Context::Possible,
        (_, [.., last]) if is_about(last) => Context::About,
        _ if later.iter().any(is_about) => Context::Possible,
        (_, [next, ..]) if is_general && is_among(SURROUNDINGS, next) => Context::Possible,
        _ => alone,
    }
}

fn of_phrase(previous: &str, word: &str) -> Context {
    let follows = |list| is_among(list, previous);
    let is_kind_of_pass = || ends_in(word, "pass") && is_among(PASS_KINDS, &word[..word.len() - 4]);
    match () {
        _ if is_among("key keys tokens", word) && follows(SECRET_KINDS) => Context::Named,
        _ if is_among("key keys", word) => match () {
            _ if previous.is_empty() => Context::About,
            _ if follows(OPEN_KINDS) => Context::Plain,
            _ => Context::Possible,
        },
        _ if TELLING.split(' ').any(|end| ends_in(word, end)) => Context::Named,
        _ if is_among(TELLING_ALONE, word) && !follows("proxy fastcgi uwsgi") => Context::Named,
        _ if is_kind_of_pass() => Context::Named,
        _ if is_among("string", word) && follows("connection") => Context::Named,
        _ if is_among("config", word) && follows("kube") => Context::Named,
        _ if COLLECTIVE.split(' ').any(|end| ends_in(word, end)) => Context::Likely,
        _ if is_among(AMBIGUOUS, word) => Context::Possible,
        _ => Context::Plain,
    }
}

/// Vault's `secret_id` is a password. Azure's `key_vault_secret_id` is not.
fn is_app_role(earlier: &[&str]) -> bool {
    earlier.first().is_some_and(|first| is_among("vault", first))
        || earlier.last().is_some_and(|last| is_among("role approle", last))
}

const PAIR_NAMES: [&str; 6] = ["name", "Name", "key", "Key", "ParameterKey", "variable_name"];

pub fn is_pair_name(name: &str) -> bool {
    PAIR_NAMES.contains(&name)
}

/// Whether the context of a member of this name depends on its siblings.
pub fn heeds_siblings(name: &str) -> bool {
    is_pair_value(name) || matches!(name, "data" | "stringData" | "secret_id")
}

pub fn is_pair_value(name: &str) -> bool {
    matches!(name, "value" | "Value" | "ParameterValue")
}

/// A quick test that passes every text in which a word of the lists above says something.
pub fn may_tell(text: &[u8]) -> bool {
    const STEMS: &str =
        "pass cret cred toke auth nnec kube cook hmac pepp salt gnat bhoo key pwd psk jwt";
    /// These begin many harmless words.
    const SHORT: &str = "pw pat sig";
    static SIEVE: Sieve = Sieve::EMPTY.with(STEMS).with(SHORT);
    let is_stem = |at: usize| {
        let has = |list, length| {
            text.get(at..at + length)
                .is_some_and(|it| is_among(list, str::from_utf8(it).unwrap_or_default()))
        };
        let ends = |length| !text.get(at + length).is_some_and(u8::is_ascii_lowercase);
        has(STEMS, 4)
            || has(STEMS, 3)
            || [2, 3].into_iter().any(|length| ends(length) && has(SHORT, length))
    };
    SIEVE.positions(text).any(is_stem) || matches!(text, [.., b'p' | b'P', b'w' | b'W'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(expected: Context, names: &str) {
        names.split(' ').for_each(|name| assert_eq!(Context::of_name(name), expected, "{name}"));
    }

    #[test]
    fn a_name_says_secret_wherever_its_words_stand() {
        check(
            Context::Named,
            "password DB_PASSWORD_STAGE PGPASSWORD clientSecret LicenseKey APIKey tls.key \
            secret_string SECRET_KEY_BASE private_key_pem primary_connection_string /crm/db/password \
            kube_config_raw x-api-key db_pass dbpass ADMIN_PW api_tokens API_KEY_BACKEND \
            password_for_user password_for_file_server credential url_signing_secret",
        );
        check(Context::Likely, "secret secrets imagePullSecrets credentials");
    }

    #[test]
    fn other_names_leave_it_to_the_value() {
        check(
            Context::Possible,
            "auth Authorization OPENAI_KEY ssh_key webhook_url http_tokens SECRETS_BACKEND \
            VAULT_SECRET_ID PASSWORD_FILE_SERVER GITHUB_PAT sig",
        );
        check(
            Context::About,
            "secret_arn secret_id secretName key minimum_password_length token_url secretKeyRef \
            access_key_id key_vault_secret_id OPENAI_KEY_PROD",
        );
        check(
            Context::Plain,
            "kms_key_id hash_key public_key s3_key proxy_pass bypass aws_secretsmanager_endpoint \
            connection_type authorization_type key_name path assign_public_ip",
        );
    }

    #[test]
    fn the_quick_test_passes_every_listed_word() {
        for word in [TELLING, TELLING_ALONE, COLLECTIVE, AMBIGUOUS].join(" ").split(' ') {
            assert!(may_tell(word.as_bytes()), "{word}");
        }
    }
}
