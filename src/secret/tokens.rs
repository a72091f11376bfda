//! Finds credentials by the shapes that their issuers give them.

use std::ops::Range;

use super::sieve::Sieve;
use super::signs::Signs;
use super::{encodings, looks};

/// The characters of a token besides letters and digits.
const PLAIN: &str = "";
const URL_SAFE: &str = "-_";
const DOTTED: &str = "-_.";
const PATH: &str = "-_/@:%";

/// Prefixes, the other characters that follow them, and how many follow at least.
const SHAPES: [(&[&str], &str, usize); 34] = [
    // GitHub, GitLab
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], "_", 20),
    (
        &[
            "glpat-",
            "gldt-",
            "glrt-",
            "glptt-",
            "glcbt-",
            "glft-",
            "gloas-",
            "glsoat-",
            "glagent-",
            "glimt-",
            "GR1348941",
        ],
        DOTTED,
        20,
    ),
    // Slack, and the webhooks of chat services
    (
        &["xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-", "xapp-"],
        URL_SAFE,
        10,
    ),
    (
        &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"],
        PATH,
        16,
    ),
    (
        &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot"],
        PATH,
        16,
    ),
    (
        &[
            "webhook.office.com/webhookb2/",
            "outlook.office.com/webhook/",
            "events.pagerduty.com/integration/",
        ],
        PATH,
        16,
    ),
    // Stripe, Square, Shopify
    (
        &["sk_live_", "sk_test_", "sk_prod_", "rk_live_", "rk_test_", "rk_prod_", "whsec_"],
        PLAIN,
        10,
    ),
    (&["sq0atp-", "sq0csp-"], URL_SAFE, 22),
    (&["shpat_", "shpca_", "shppa_", "shpss_"], PLAIN, 32),
    // AWS, Alibaba
    (&["AKIA", "ASIA", "ABIA", "ACCA", "LTAI"], PLAIN, 16),
    // Google
    (&["AIza"], URL_SAFE, 30),
    (&["GOCSPX-", "ya29.", "1//0"], DOTTED, 24),
    // HashiCorp
    (&["hvs.", "hvb.", "hvr."], URL_SAFE, 24),
    (&["atlasv1."], "-_=", 40),
    // Package registries
    (&["npm_", "rubygems_"], PLAIN, 30),
    (&["pypi-AgE"], URL_SAFE, 30),
    (&["dckr_pat_", "dckr_oat_"], URL_SAFE, 20),
    (&["AKCp", "cmVmd"], PLAIN, 56),
    // OpenAI, Anthropic, Hugging Face, Groq
    (&["sk-proj-", "sk-svcacct-", "sk-admin-", "sk-ant-"], URL_SAFE, 20),
    (&["sk-", "hf_", "gsk_"], PLAIN, 30),
    // SendGrid, Mailgun, Brevo
    (&["SG."], DOTTED, 60),
    (&["key-"], PLAIN, 32),
    (&["xkeysib-"], URL_SAFE, 64),
    // DigitalOcean, Databricks, Doppler, Pulumi, SonarQube, Tailscale
    (&["dop_v1_", "doo_v1_", "dor_v1_", "dapi", "pul-", "sqa_", "sqp_", "squ_"], PLAIN, 32),
    (&["dp.pt.", "dp.st.", "dp.sa.", "tskey-"], DOTTED, 24),
    // Grafana, New Relic, Sentry, Dynatrace
    (&["glsa_", "glc_", "sntrys_", "sntryu_"], "_+/=", 32),
    (&["NRAK-", "NRII-"], URL_SAFE, 27),
    (&["dt0c01."], DOTTED, 60),
    // Atlassian, Linear, Postman
    (&["ATATT3"], "-_=", 60),
    (&["lin_api_", "PMAK-"], URL_SAFE, 40),
    // age, 1Password
    (&["AGE-SECRET-KEY-1"], PLAIN, 50),
    (&["ops_eyJ"], "-_+/=", 60),
    // Password hashes, which can be cracked at leisure
    (&["$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$"], "./$=", 24),
    (&["$argon2"], "+/$=,", 40),
];
/// The base64 of `{"`, with which the header of a JSON Web Token starts.
const JWT: &str = "eyJ";
/// An Entra client secret has one of these after three random characters.
const AZURE_SIGNS: &str = "7Q~ 8Q~";
const MIN_AZURE: usize = 37;
const AWS_SECRET_LENGTH: usize = 40;
/// No token is shorter, with its prefix.
const MIN_LENGTH: usize = 15;

static SIEVE: Sieve = {
    let (mut sieve, mut shape) = (Sieve::EMPTY.with(JWT).with(AZURE_SIGNS), 0);
    while shape < SHAPES.len() {
        let mut prefixes = SHAPES[shape].0;
        while let [prefix, rest @ ..] = prefixes {
            (sieve, prefixes) = (sieve.with(prefix), rest);
        }
        shape += 1;
    }
    sieve
};

/// Tokens may be reported out of order.
pub fn find(text: &[u8], signs: Signs, found: &mut dyn FnMut(Range<usize>)) {
    if text.len() < MIN_LENGTH {
        return;
    }
    let mut covered = 0;
    // None starts nearer to the end, which leaves little of a short text.
    for at in SIEVE.positions(&text[..text.len() - MIN_LENGTH + 3]) {
        let starts_word = !text[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        let token = match () {
            _ if at < covered => None,
            _ if text[at + 2] == b'~' => azure_secret(text, at),
            _ if starts_word => prefixed(text, at).or_else(|| web_token(text, at)),
            _ => None,
        };
        if let Some((range, is_token)) = token {
            covered = range.end;
            is_token.then(|| found(range));
        }
    }
    let mut start = 0;
    while signs.may_have_blob && start + AWS_SECRET_LENGTH <= text.len() {
        let end = end_of(text, start, "+/-_");
        if is_aws_secret(&text[start..end]) && text.get(end) != Some(&b'=') {
            found(start..end);
        }
        start = end + 1;
    }
}

/// What has been read, which is not read again, and whether it is a token.
type Candidate = (Range<usize>, bool);

fn prefixed(text: &[u8], start: usize) -> Option<Candidate> {
    SHAPES.iter().find_map(|(prefixes, others, min)| {
        let prefix = prefixes.iter().find(|one| {
            one.as_bytes()[0] == text[start] && text[start..].starts_with(one.as_bytes())
        })?;
        let body = start + prefix.len();
        let end = end_of(text, body, others);
        let is_token = !looks::is_wordlike(ascii(&text[body..end]));
        // A webhook's host says what it is for.
        (end - body >= *min)
            .then_some((if *others == PATH { body..end } else { start..end }, is_token))
    })
}

fn web_token(text: &[u8], start: usize) -> Option<Candidate> {
    let end = text[start..].starts_with(JWT.as_bytes()).then(|| end_of(text, start, DOTTED))?;
    let mut parts = text[start..end].split(|byte| *byte == b'.');
    Some((start..end, parts.next()?.len() >= MIN_LENGTH && parts.count() >= 2))
}

/// It has no prefix, so it must be forty random characters of base64 that stand alone.
fn is_aws_secret(run: &[u8]) -> bool {
    run.len() == AWS_SECRET_LENGTH
        && run.iter().all(encodings::is_base64)
        && looks::is_random_run(&ascii(run).replace(['+', '/'], ""))
        && encodings::decoded_text(ascii(run)).is_none_or(|content| !content.is_ascii())
}

fn azure_secret(text: &[u8], sign: usize) -> Option<Candidate> {
    let is_signed = AZURE_SIGNS.split(' ').any(|one| text[sign..].starts_with(one.as_bytes()));
    let token = sign.checked_sub(3)?..is_signed.then(|| end_of(text, sign, "-_.~"))?;
    (token.len() >= MIN_AZURE).then_some((token, true))
}

fn end_of(text: &[u8], start: usize, others: &str) -> usize {
    let belongs =
        |byte: &&u8| byte.is_ascii_alphanumeric() || others.bytes().any(|other| other == **byte);
    start + text[start..].iter().take_while(belongs).count()
}

fn ascii(run: &[u8]) -> &str {
    str::from_utf8(run).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_shape_is_shorter_than_what_is_searched() {
        for (prefixes, _, body) in SHAPES {
            prefixes.iter().for_each(|it| assert!(it.len() + body >= MIN_LENGTH, "{it}"));
        }
    }
}
