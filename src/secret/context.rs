//! What the names above and beside a value say about it.

use compact_str::format_compact;

use super::looks;
use super::names::{self, ABOUT, PROPERTIES, SURROUNDINGS, Sense};
use super::words::{is_among, words};
use crate::plan::{Object, Value};

/// The attributes in which a resource such as `kubernetes_secret` or `random_password` keeps its
/// secret. Old plans and saved plan files lack the provider's marks.
const PAYLOADS: &str =
    "bcrypt_hash binary_data content data data_json plaintext plaintext_value result value";
const PAIR_NAMES: [&str; 8] =
    ["name", "Name", "key", "Key", "ParameterKey", "variable_name", "http_header_name", "path"];
const FILE_NAMES: [&str; 3] = ["path", "filename", "destination"];

/// The less the names say, the more a value's looks must.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Context {
    Plain,
    /// The whole of a resource whose type says that it stores a secret.
    Store,
    /// As `secret_id` or `key`: a secret only if it looks random.
    About,
    /// As `auth` or `OPENAI_KEY`: a secret unless it looks like words.
    Possible,
    /// A member of something with a telling name. Its own members are only possibly secret.
    Member,
    /// As `secrets`: a secret, or else the name of one.
    Likely,
    Named,
    /// As the `data` of a Kubernetes Secret: every part is secret, whatever its name.
    Whole,
}

impl Context {
    pub fn of_type(resource_type: &str) -> Self {
        let is_store = (0..resource_type.len()).any(|at| {
            let rest = &resource_type.as_bytes()[at..];
            rest.starts_with(b"secret")
                || rest.starts_with(b"password")
                || rest.starts_with(b"sensitive")
        });
        if is_store { Self::Store } else { Self::Plain }
    }

    pub fn of_name(name: &str) -> Self {
        names::sense(name).into()
    }

    /// What the name of a file says about its content.
    pub fn of_file(path: &str) -> Self {
        names::of_file(path).into()
    }

    pub fn under(self, name: &str) -> Self {
        let last_is = |list| words(name).last().is_some_and(|last| is_among(list, last));
        let inherited = match self {
            Self::Whole => Self::Whole,
            Self::Store if is_among(PAYLOADS, name) => Self::Whole,
            Self::Plain | Self::Store | Self::About => Self::Plain,
            Self::Possible if last_is(ABOUT) => Self::Plain,
            _ if last_is(ABOUT) => Self::About,
            Self::Possible | Self::Member => Self::Possible,
            _ if last_is(PROPERTIES) => Self::Possible,
            Self::Likely if last_is(SURROUNDINGS) => Self::Possible,
            Self::Likely | Self::Named => Self::Member,
        };
        inherited.max(Self::of_name(name))
    }

    /// As [`Context::under`], for a member whose siblings may speak for it, as in
    /// `{ name = "API_TOKEN", value = … }`. `text_of` gives a sibling's text.
    pub fn beside<'a>(self, name: &str, text_of: impl Fn(&str) -> Option<&'a str>) -> Self {
        let spoken_for = match (name, value_prefix(name)) {
            (_, Some(prefix)) => {
                let own = ["name", "key"].map(|end| text_of(&format_compact!("{prefix}{end}")));
                let labels = PAIR_NAMES.into_iter().map(&text_of).chain(own).flatten();
                // Beside `name = "API_TOKEN"`, a `max_value` is only a setting.
                let is_the_value =
                    is_pair_value(name) || name == "insecure_value" || own != [None; 2];
                let said = labels.map(Self::of_name).max();
                said.map(|said| if is_the_value { said } else { said.min(Self::Possible) })
            }
            ("content", _) => FILE_NAMES.into_iter().filter_map(text_of).map(Self::of_file).max(),
            ("data" | "stringData", _) if text_of("kind") == Some("Secret") => Some(Self::Whole),
            // Vault's AppRole.
            ("secret_id", _) if text_of("role_id").is_some() => Some(Self::Named),
            _ => None,
        };
        self.under(name).max(spoken_for.unwrap_or(Self::Plain))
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
            Self::Member | Self::Likely | Self::Named => true,
            Self::Whole => return !looks::is_placeholder(text),
        };
        fits && !looks::is_harmless(text)
    }

    /// Whether it hides a value that looks like words.
    pub fn is_telling(self) -> bool {
        self >= Self::Member
    }
}

impl From<Sense> for Context {
    fn from(sense: Sense) -> Self {
        match sense {
            Sense::Plain => Self::Plain,
            Sense::About => Self::About,
            Sense::Possible => Self::Possible,
            Sense::Likely => Self::Likely,
            Sense::Named => Self::Named,
        }
    }
}

/// Whether the context of a member of this name depends on its siblings.
pub fn heeds_siblings(name: &str) -> bool {
    value_prefix(name).is_some() || matches!(name, "content" | "data" | "stringData" | "secret_id")
}

/// `header_` of `header_value`.
fn value_prefix(name: &str) -> Option<&str> {
    let name = name.strip_suffix('s').unwrap_or(name);
    name.strip_suffix("value").or_else(|| name.strip_suffix("Value"))
}

pub fn is_pair_name(name: &str) -> bool {
    PAIR_NAMES.contains(&name)
}

pub fn is_pair_value(name: &str) -> bool {
    matches!(name, "value" | "Value" | "ParameterValue")
}
