//! What the words of a command say about the argument that follows them.

use crate::plan::Value;
use crate::secret::context::Context;
use crate::secret::looks;
use crate::secret::words::{is_among, words};

/// How many words before an option its program may stand.
pub const MAX_WORDS_BACK: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Secret(Context),
    /// `user:password`.
    Login,
    /// A password if it is in quotes, as in SQL. Otherwise this may be a sentence.
    Quoted,
}

const PASSWORD: Expected = Expected::Secret(Context::Named);

/// Programs, their options whose names do not say what they take, and what that is.
const OPTIONS: [(&str, &str, Expected); 8] = [
    ("curl", "-u -U --user --proxy-user", Expected::Login),
    ("http https xh", "-a --auth", Expected::Login),
    ("mysql mysqladmin mysqldump mariadb 7z", "-p", Expected::Secret(Context::Possible)),
    ("sshpass login influx mongo mongosh mongodump mongorestore useradd usermod", "-p", PASSWORD),
    ("redis-cli valkey-cli", "-a", PASSWORD),
    ("sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub", "-P", PASSWORD),
    ("ldapadd ldapmodify ldapsearch", "-w", PASSWORD),
    ("openssl", "-k", PASSWORD),
];

/// The words just before a secret. `*` is any word, and `|` parts alternatives.
const PHRASES: [(&str, Expected); 15] = [
    ("bearer", Expected::Secret(Context::Possible)),
    ("basic", Expected::Secret(Context::About)),
    ("net user *", PASSWORD),
    ("rabbitmqctl add_user|change_password *", PASSWORD),
    ("htpasswd -b|-bc|-cb|-bb|-bbc|-cbb * *", PASSWORD),
    ("htpasswd -nb|-bn|-nbb|-bbn *", PASSWORD),
    ("vault login", Expected::Secret(Context::Possible)),
    ("operator unseal", Expected::Secret(Context::Possible)),
    ("cloudflared service install", Expected::Secret(Context::Possible)),
    ("convertto-securestring", PASSWORD),
    ("convertto-securestring -string", PASSWORD),
    ("login * password", PASSWORD),
    ("identified by", Expected::Quoted),
    ("identified with * by", Expected::Quoted),
    ("password", Expected::Quoted),
];
/// The words after which a name and its value need no sign between them.
const SETTERS: &str = "env set setx setenv";
/// An option with one of these words takes no secret.
const SWITCHING: &str = "ask disabled no prompt stdin";

/// `earlier` gives the words of the command so far, the latest first.
pub fn next_argument<'a>(earlier: impl Iterator<Item = &'a str> + Clone) -> Option<Expected> {
    let last = earlier.clone().next()?;
    let mut others = earlier.clone().skip(1).take(MAX_WORDS_BACK);
    if let Some(argument) = of_option(last, others.clone()).or_else(|| of_phrase(earlier)) {
        return Some(argument);
    }
    let last = last.rsplit("/:").next().unwrap_or(last);
    let said = Context::of_name(last);
    let context = match last.strip_prefix('-') {
        Some("-value" | "-body") => others.map(Context::of_name).max()?,
        _ if said < Context::About || last.contains(['=', ':']) => return None,
        Some(name) if words(name).any(|word| is_among(SWITCHING, word)) => return None,
        Some(_) => said,
        None => match others.next() {
            Some(previous) if is_among(SETTERS, previous) => said,
            // A directive, as `requirepass` or `auth_pass`. A sentence starts with a plainer word.
            None if !last.contains('.') && (last.contains('_') || is_directive(last)) => said,
            _ => said.min(Context::About),
        },
    };
    (context >= Context::About).then_some(Expected::Secret(context))
}

/// In lower case, and made of two words.
fn is_directive(word: &str) -> bool {
    let has_end = |end: &&str| word.len() > end.len() && word.ends_with(end);
    word.bytes().all(|byte| byte.is_ascii_lowercase()) && ["pass", "pw", "auth"].iter().any(has_end)
}

/// An option with its argument in one word, as `-psecret`: where that starts, and what it is.
pub fn attached<'a>(
    word: &str,
    earlier: impl Iterator<Item = &'a str> + Clone,
) -> Option<(usize, Expected)> {
    if word.starts_with("pass:") {
        return Some(("pass:".len(), PASSWORD));
    }
    let (option, start) = match word.strip_prefix('-')?.strip_prefix('-') {
        Some(_) => word.split_once('=').map(|(option, _)| (option, option.len() + 1))?,
        None => (word.get(..2)?, 2),
    };
    Some(match of_option(option, earlier.take(MAX_WORDS_BACK))? {
        Expected::Secret(_) => (start, PASSWORD),
        other => (start, other),
    })
}

fn of_option<'a>(word: &str, earlier: impl Iterator<Item = &'a str> + Clone) -> Option<Expected> {
    let letters = word.strip_prefix('-')?;
    let is_given = |programs: &str| {
        earlier.clone().any(|word| is_among(programs, word.rsplit('/').next().unwrap_or_default()))
    };
    // `curl -sSu` ends in `-u`.
    let is_cluster =
        |option: &str| option == "-u" && !letters.starts_with('-') && word.ends_with('u');
    let fits = |&&(programs, options, _): &&(&str, &str, Expected)| {
        options.split(' ').any(|option| option == word || is_cluster(option)) && is_given(programs)
    };
    OPTIONS.iter().find(fits).map(|(.., argument)| *argument)
}

fn of_phrase<'a>(earlier: impl Iterator<Item = &'a str> + Clone) -> Option<Expected> {
    let fits = |(phrase, _): &&(&str, Expected)| {
        let mut words = earlier.clone();
        phrase.as_bytes().rsplit(|byte| *byte == b' ').all(|expected| {
            words.next().is_some_and(|word| {
                let is_word = |one: &[u8]| one.eq_ignore_ascii_case(word.as_bytes());
                expected == b"*" || expected.split(|byte| *byte == b'|').any(is_word)
            })
        })
    };
    PHRASES.iter().find(fits).map(|(_, argument)| *argument)
}

/// The next option, an operator or a port, where a secret might have stood.
pub fn is_no_argument(word: &str) -> bool {
    let is_words = |text: &str| text.split([':', '=']).all(looks::is_wordlike);
    let is_port = |part: &str| part.parse::<u16>().is_ok();
    match word.as_bytes() {
        [b'-', b'-', ..] => looks::is_wordlike(word.split('=').next().unwrap_or_default()),
        [b'-' | b'/' | b'<' | b'>', ..] => is_words(word.trim_start_matches(['<', '>'])),
        [] | [b'=' | b':' | b'|' | b'&' | b'{' | b'\\'] => true,
        _ => {
            matches!(word, "=>" | ":=" | "?=" | "+=" | "==" | "&&" | "||")
                || word.contains(':') && word.split(':').all(is_port)
        }
    }
}

/// What a command that is written as a list says about one of its words.
pub fn of_argument<'a>(word: &str, earlier: impl Iterator<Item = &'a str> + Clone) -> Context {
    let within = attached(word, earlier.clone()).filter(|(start, _)| *start < word.len());
    // Most lists are no commands, and have no options.
    let follows_option = earlier.clone().next().is_some_and(|last| last.starts_with('-'));
    let announced = || next_argument(earlier).filter(|_| !is_no_argument(word));
    match within.map(|(_, argument)| argument).or_else(|| follows_option.then(announced)?) {
        Some(Expected::Secret(context)) => context,
        Some(Expected::Login) if word.contains(':') => Context::Named,
        _ => Context::Plain,
    }
}

/// The context of an element of a list that stands in `outer`.
pub fn of_element(outer: Context, items: &[Value], position: usize) -> Context {
    let earlier = items[..position].iter().rev().map(|item| item.as_str().unwrap_or_default());
    outer.max(of_argument(items[position].as_str().unwrap_or_default(), earlier))
}
