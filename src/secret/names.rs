//! Tells from the words of a name whether the value under it is a secret.

use super::sieve::Sieve;
use super::words::{ends_in, is_among, words};

/// Words that say "secret", also as the end of a longer word, as in `PGPASSWORD`.
const TELLING: &str = "password passwords passwd passphrase passcode secret token credential \
    apikey accesskey activationkey authkey privatekey privkey secretkey connectionstring \
    kubeconfig masterauth mnemonic";
/// These say so alone, or in one word with one of [`PASS_KINDS`]. `bypass` says nothing.
const ABBREVIATIONS: &str = "pass pwd pw psk";
const PASS_KINDS: &str = "admin app auth bind db ftp key keystore ldap mail master mysql pg redis \
    require root sa smtp sql ssh store truststore user";
/// Words for secrets, and for lists that only name them.
const COLLECTIVE: &str = "secrets credentials creds";
/// Words for secrets and, as often, for settings.
const AMBIGUOUS: &str = "auth authorization bearer cookie dsn encrypt hmac jwt pat pepper salt sas \
    sig signature tokens webhook";
/// Words that end the names of a few secrets, and of much else.
const REMOTE: &str = "code seed verify";
/// Words that make the `key` or `tokens` after them a secret.
const SECRET_KINDS: &str = "access account admin api app auth client encryption integration \
    licence license master preshared private secret session shared signing subscription tls";
/// Words that make the `key` after them a name or a public key.
const OPEN_KINDS: &str = "attribute authorized bucket cache condition context crypto foreign group \
    hash host idempotency kms label lookup map metric object partition project pub public range \
    route row s sort state tag topology";
/// Words that make the word after them no secret at all.
const DISCLAIMERS: &str = "checksum creation fastcgi idempotency next proxy uwsgi";
/// Words that make a `secret` the name of one that is kept elsewhere.
const ELSEWHERE: &str = "existing external pull sealed tls";
/// Words that turn a name into one for something about a secret, as in `secret_arn`.
pub const ABOUT: &str = "age alias algorithm arn arns at audience count date days description dir \
    directory duration enabled endpoint expiration expires expiry expression file filename \
    fingerprint format from hours id identifier ids interval issuer kind label labels length \
    lifetime method minutes mode name names namespace path paths period permissions policies policy \
    prefix prevention ref reference refs required rotation scope scopes seconds size spec status \
    time timeout ttl type types units uri url usage validity version versions";
/// Words that mostly do, and sometimes say whose secret it is.
pub const PROPERTIES: &str = "bucket encryption hasher host image location owner param parameter \
    port region reload rounds source ssm strategy table template threshold";
/// Words for where secrets are kept, or for whom. After `password` they only say which one it is.
pub const SURROUNDINGS: &str = "backend engine header key manager mount project provider role stage \
    stages store user username vault";
const DOMAINS: [&str; 6] = [".com:", ".com/", ".io:", ".io/", ".net/", ".org/"];
/// Of a longer name, only the end counts.
const MAX_WORDS: usize = 16;

/// What a name says by itself. Each is the [`Context`](super::context::Context) of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sense {
    Plain,
    About,
    Possible,
    Likely,
    Named,
}

pub fn sense(name: &str) -> Sense {
    if !may_tell(name.as_bytes()) {
        return Sense::Plain;
    }
    // In `token.actions.githubusercontent.com:sub`, the host only qualifies the name.
    let own = DOMAINS.iter().fold(name, |name, end| name.rsplit(end).next().unwrap_or(name));
    let parts: Vec<_> = words(own).collect();
    let parts = &parts[parts.len().saturating_sub(MAX_WORDS)..];
    let said = |at: usize| {
        // In `password_for_file_server`, the file is not what the name is for.
        let later = &parts[at + 1..];
        let head = later.iter().take_while(|word| !is_among("for of", word)).count();
        of_word(&parts[..at], parts[at], &later[..head])
    };
    (0..parts.len()).map(said).max().unwrap_or(Sense::Plain)
}

/// What a file's name says about its content. `rotate-secret.sh` is no secret.
pub fn of_file(path: &str) -> Sense {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().trim_start_matches('.');
    match name.rsplit_once('.') {
        Some((_, extension)) if !is_among("key pem txt", extension) => Sense::Plain,
        _ => Some(sense(name)).filter(|said| *said >= Sense::Likely).unwrap_or(Sense::Plain),
    }
}

/// What one word of a name says, between the words around it.
fn of_word(earlier: &[&str], word: &str, later: &[&str]) -> Sense {
    let is_about = |word: &&str| is_among(ABOUT, word);
    let alone = of_phrase(earlier.last().copied().unwrap_or_default(), word);
    let is_general = is_among("secret secrets credential credentials", word);
    match (alone, later) {
        (Sense::Plain, []) if is_among(REMOTE, word) => Sense::About,
        (Sense::Plain, _) => Sense::Plain,
        (_, []) if earlier.is_empty() && is_among("secret", word) => Sense::Likely,
        (_, []) => alone,
        (_, [.., last]) if is_among("webhook", word) && is_among("url uri", last) => alone,
        (Sense::About | Sense::Possible, _) if later.iter().any(is_about) => Sense::Plain,
        (Sense::About | Sense::Possible, _) => Sense::About,
        (_, [id]) if is_among("id", id) && is_app_role(earlier) => Sense::Possible,
        (_, [.., last]) if is_about(last) => Sense::About,
        (_, [.., last]) if is_among(PROPERTIES, last) => Sense::Possible,
        // Helm charts name the key at which a Secret has the password.
        (_, [key]) if is_among("key", key) && ends_in(word, "password") => Sense::Possible,
        _ if later.iter().any(is_about) => Sense::Possible,
        (_, [next, ..]) if is_general && is_among(SURROUNDINGS, next) => Sense::Possible,
        _ => alone,
    }
}

fn of_phrase(previous: &str, word: &str) -> Sense {
    let follows = |list| is_among(list, previous);
    let is_abbreviated = |short: &str| {
        ends_in(word, short)
            && (word.len() == short.len()
                || is_among(PASS_KINDS, &word[..word.len() - short.len()]))
    };
    match () {
        _ if follows(DISCLAIMERS) || is_among("nopasswd", word) => Sense::Plain,
        _ if is_among("key keys tokens", word) && follows(SECRET_KINDS) => Sense::Named,
        _ if is_among("key keys", word) => match () {
            _ if previous.is_empty() => Sense::About,
            _ if follows(OPEN_KINDS) => Sense::Plain,
            _ => Sense::Possible,
        },
        _ if is_among("secret secrets", word) && follows(ELSEWHERE) => Sense::Possible,
        _ if TELLING.split(' ').any(|end| ends_in(word, end)) => Sense::Named,
        _ if ABBREVIATIONS.split(' ').any(is_abbreviated) => Sense::Named,
        _ if is_among("string strings", word) && follows("connection") => Sense::Named,
        _ if is_among("config", word) && follows("kube") => Sense::Named,
        _ if COLLECTIVE.split(' ').any(|end| ends_in(word, end)) => Sense::Likely,
        _ if is_among(AMBIGUOUS, word) => Sense::Possible,
        _ => Sense::Plain,
    }
}

/// Vault's `secret_id` is a password. Azure's `key_vault_secret_id` is not.
fn is_app_role(earlier: &[&str]) -> bool {
    earlier.first().is_some_and(|first| is_among("vault", first))
        || earlier.last().is_some_and(|last| is_among("role approle", last))
}

/// A quick test that passes every text in which a word of the lists above says something.
pub fn may_tell(text: &[u8]) -> bool {
    const STEMS: &str = "pass cret cred toke auth nnec kube cook hmac pepp salt gnat bhoo bear cryp \
        seed mnem code veri key pwd psk jwt dsn";
    /// These begin many harmless words.
    const SHORT: &str = "pw pat sas sig";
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
    fn check(expected: Sense, names: &str) {
        names.split(' ').for_each(|name| assert_eq!(sense(name), expected, "{name}"));
    }

    #[test]
    fn a_name_says_secret_wherever_its_words_stand() {
        check(
            Sense::Named,
            "password DB_PASSWORD_STAGE PGPASSWORD clientSecret LicenseKey APIKey tls.key \
            secret_string SECRET_KEY_BASE private_key_pem primary_connection_string /crm/db/password \
            kube_config_raw x-api-key db_pass dbpass rootpw ADMIN_PW api_tokens API_KEY_BACKEND \
            password_for_user password_for_file_server credential url_signing_secret",
        );
        check(Sense::Likely, "secret secrets credentials");
    }

    #[test]
    fn other_names_leave_it_to_the_value() {
        check(
            Sense::Possible,
            "auth Authorization OPENAI_KEY ssh_key webhook_url http_tokens SECRETS_BACKEND \
            VAULT_SECRET_ID PASSWORD_FILE_SERVER GITHUB_PAT sig existingSecret \
            imagePullSecrets adminPasswordKey TOKEN_TABLE",
        );
        check(
            Sense::About,
            "secret_arn secret_id secretName key minimum_password_length token_url secretKeyRef \
            access_key_id key_vault_secret_id OPENAI_KEY_PROD",
        );
        check(
            Sense::Plain,
            "kms_key_id hash_key public_key s3_key proxy_pass bypass aws_secretsmanager_endpoint \
            connection_type authorization_type key_name path assign_public_ip creation_token \
            token.actions.githubusercontent.com:sub NOPASSWD source_code_hash",
        );
    }

    #[test]
    fn the_quick_test_passes_every_listed_word() {
        for word in [TELLING, ABBREVIATIONS, COLLECTIVE, AMBIGUOUS, REMOTE].join(" ").split(' ') {
            assert!(may_tell(word.as_bytes()), "{word}");
        }
    }
}
