//! Finds credentials by the shapes that their issuers give them.

use std::ops::Range;

use super::{encodings, looks};

/// The characters of a token besides letters and digits.
const PLAIN: &str = "";
const URL_SAFE: &str = "-_";
const DOTTED: &str = "-_.";
const PATH: &str = "-_/@:%";

/// Prefixes, the other characters that follow them, and how many follow at least.
const SHAPES: [(&str, &str, usize); 34] = [
    // GitHub, GitLab
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "_", 20),
    ("glpat- gldt- glrt- glptt- glcbt- glft- gloas- glsoat- glagent- glimt- GR1348941", DOTTED, 20),
    // Slack, and the webhooks of chat services
    ("xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", URL_SAFE, 10),
    ("hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", PATH, 16),
    ("discord.com/api/webhooks/ discordapp.com/api/webhooks/ api.telegram.org/bot", PATH, 16),
    ("webhook.office.com/webhookb2/ outlook.office.com/webhook/", PATH, 16),
    // Stripe, Square, Shopify
    ("sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", PLAIN, 10),
    ("sq0atp- sq0csp-", URL_SAFE, 22),
    ("shpat_ shpca_ shppa_ shpss_", PLAIN, 32),
    // AWS, Alibaba
    ("AKIA ASIA ABIA ACCA LTAI", PLAIN, 16),
    // Google
    ("AIza", URL_SAFE, 30),
    ("GOCSPX- ya29. 1//0", DOTTED, 24),
    // HashiCorp
    ("hvs. hvb. hvr.", URL_SAFE, 24),
    ("atlasv1.", "-_=", 40),
    // Package registries
    ("npm_ rubygems_", PLAIN, 30),
    ("pypi-AgE", URL_SAFE, 30),
    ("dckr_pat_ dckr_oat_", URL_SAFE, 20),
    ("AKCp cmVmd", PLAIN, 56),
    // OpenAI, Anthropic, Hugging Face, Groq
    ("sk-proj- sk-svcacct- sk-admin- sk-ant-", URL_SAFE, 20),
    ("sk- hf_ gsk_", PLAIN, 30),
    // SendGrid, Mailgun, Brevo
    ("SG.", DOTTED, 60),
    ("key-", PLAIN, 32),
    ("xkeysib-", URL_SAFE, 64),
    // DigitalOcean, Databricks, Doppler, Pulumi, Tailscale
    ("dop_v1_ doo_v1_ dor_v1_ dapi pul-", PLAIN, 32),
    ("dp.pt. dp.st. dp.sa. tskey-", DOTTED, 24),
    // Grafana, New Relic, Sentry, Dynatrace
    ("glsa_ glc_ sntrys_ sntryu_", "_+/=", 32),
    ("NRAK- NRII-", URL_SAFE, 27),
    ("dt0c01.", DOTTED, 60),
    // Atlassian, Linear, Postman
    ("ATATT3", "-_=", 60),
    ("lin_api_ PMAK-", URL_SAFE, 40),
    // age, 1Password
    ("AGE-SECRET-KEY-1", PLAIN, 50),
    ("ops_eyJ", "-_+/=", 60),
    // Password hashes, which can be cracked at leisure
    ("$2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$", "./$=", 24),
    ("$argon2", "+/$=,", 40),
];
/// The base64 of `{"`, with which the header of a JSON Web Token starts.
const JWT: &[u8] = b"eyJ";
const AWS_SECRET_LENGTH: usize = 40;
/// No token is shorter, with its prefix.
const MIN_LENGTH: usize = 15;

/// For each byte, the bytes that follow it at the start of some prefix. It turns most words away.
static STARTS: [u128; 128] = {
    let (mut starts, mut shape) = ([0; 128], 0);
    while shape < SHAPES.len() {
        let (prefixes, mut at) = (SHAPES[shape].0.as_bytes(), 0);
        while at + 1 < prefixes.len() {
            if at == 0 || prefixes[at - 1] == b' ' {
                starts[prefixes[at] as usize] |= 1 << prefixes[at + 1];
            }
            at += 1;
        }
        shape += 1;
    }
    starts
};

pub fn find(text: &[u8], found: &mut dyn FnMut(Range<usize>)) {
    let mut at = 0;
    while at + MIN_LENGTH <= text.len() {
        let token = prefixed(text, at)
            .or_else(|| web_token(text, at))
            .or_else(|| aws_secret(text, at))
            .or_else(|| azure_secret(text, at));
        at = token.as_ref().map_or_else(|| end_of(text, at, PLAIN) + 1, |token| token.end);
        token.into_iter().for_each(&mut *found);
    }
}

fn prefixed(text: &[u8], start: usize) -> Option<Range<usize>> {
    let followers = STARTS.get(usize::from(text[start]))?;
    (followers.checked_shr(text[start + 1].into())? & 1 == 1).then_some(())?;
    SHAPES.iter().find_map(|(prefixes, others, min)| {
        let prefix = prefixes.split(' ').find(|one| text[start..].starts_with(one.as_bytes()))?;
        let body = start + prefix.len();
        let end = end_of(text, body, others);
        let is_token = end - body >= *min && !looks::is_wordlike(ascii(&text[body..end]));
        // A webhook's host says what it is for.
        is_token.then_some(if *others == PATH { body..end } else { start..end })
    })
}

fn web_token(text: &[u8], start: usize) -> Option<Range<usize>> {
    let end = text[start..].starts_with(JWT).then(|| end_of(text, start, DOTTED))?;
    let mut parts = text[start..end].split(|byte| *byte == b'.');
    (parts.next()?.len() >= MIN_LENGTH && parts.count() >= 2).then_some(start..end)
}

/// It has no prefix, so it must be forty random characters of base64 that stand alone.
fn aws_secret(text: &[u8], start: usize) -> Option<Range<usize>> {
    let end = start + AWS_SECRET_LENGTH;
    let joins = |byte: &u8| encodings::is_base64(byte) || b"-_".contains(byte);
    let run = text.get(start..end)?;
    let stands_alone = !text.get(end).is_some_and(|next| joins(next) || *next == b'=')
        && !text[..start].last().is_some_and(joins);
    (stands_alone
        && run.iter().all(encodings::is_base64)
        && looks::is_random_run(&ascii(run).replace(['+', '/'], ""))
        && encodings::decoded_text(ascii(run)).is_none_or(|content| !content.is_ascii()))
    .then_some(start..end)
}

/// An Entra client secret has its sign after three random characters.
fn azure_secret(text: &[u8], start: usize) -> Option<Range<usize>> {
    let is_signed = matches!(text[start + 3..], [b'7' | b'8', b'Q', b'~', ..]);
    let end = is_signed.then(|| end_of(text, start, "-_.~"))?;
    (end - start >= 37).then_some(start..end)
}

fn end_of(text: &[u8], start: usize, others: &str) -> usize {
    let belongs = |byte: &&u8| byte.is_ascii_alphanumeric() || others.as_bytes().contains(byte);
    start + text[start..].iter().take_while(belongs).count()
}

fn ascii(run: &[u8]) -> &str {
    str::from_utf8(run).unwrap_or_default()
}
