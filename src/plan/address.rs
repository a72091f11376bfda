//! Addresses of resource instances, such as `module.app["eu"].data.aws_vpc.this[0]`.

use std::borrow::Cow;
use std::fmt;

use super::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

/// The text as the plan gave it, and where its parts lie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    text: Box<str>,
    block_start: usize,
    type_start: usize,
    name_start: usize,
    key_start: usize,
    pub mode: Mode,
    pub key: Option<Key>,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        match Self::parse_prefix(text)? {
            (address, "") => Some(address),
            _ => None,
        }
    }

    /// Reads the address that `text` starts with, and returns the text after it.
    pub fn parse_prefix(text: &str) -> Option<(Self, &str)> {
        let offset = |rest: &str| text.len() - rest.len();
        let mut block = text;
        while let Some((_, rest)) = module_step(block) {
            block = rest.strip_prefix('.')?;
        }
        let (mode, typed) = match block.split_once('.')? {
            ("data", rest) => (Mode::Data, rest),
            ("ephemeral", rest) => (Mode::Ephemeral, rest),
            _ => (Mode::Managed, block),
        };
        let named = identifier(typed)?.1.strip_prefix('.')?;
        let keyed = identifier(named)?.1;
        let (key, rest) = optional_key(keyed);
        let address = Self {
            text: text[..offset(rest)].into(),
            block_start: offset(block),
            type_start: offset(typed),
            name_start: offset(named),
            key_start: offset(keyed),
            mode,
            key,
        };
        Some((address, rest))
    }

    pub fn parse_or_keep(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|| Self::unfamiliar(text))
    }

    /// Keeps text that is no address we know, as a name in the root module.
    pub fn unfamiliar(text: &str) -> Self {
        Self {
            text: text.into(),
            block_start: 0,
            type_start: 0,
            name_start: 0,
            key_start: text.len(),
            mode: Mode::Managed,
            key: None,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The module instance: `module.app["eu"]`, or empty at the root.
    pub fn module(&self) -> &str {
        &self.text[..self.block_start.saturating_sub(1)]
    }

    /// The address without its instance key: `module.app["eu"].data.aws_vpc.this`.
    pub fn resource(&self) -> &str {
        &self.text[..self.key_start]
    }

    /// The resource as its own module names it: `data.aws_vpc.this`.
    pub fn block(&self) -> &str {
        &self.text[self.block_start..self.key_start]
    }

    /// The instance as its own module names it: `data.aws_vpc.this[0]`.
    pub fn local(&self) -> &str {
        &self.text[self.block_start..]
    }

    pub fn resource_type(&self) -> &str {
        &self.text[self.type_start..self.name_start.saturating_sub(1)]
    }

    pub fn name(&self) -> &str {
        &self.text[self.name_start..self.key_start]
    }

    /// `[0]`, `["a"]`, or empty.
    pub fn key_text(&self) -> &str {
        &self.text[self.key_start..]
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct ModuleStep<'a> {
    pub name: &'a str,
    pub key: Option<Key>,
    /// The whole address up to and including this step.
    pub address: &'a str,
}

/// The leading `module.NAME[KEY]` steps of an address, outermost first.
pub fn module_steps(address: &str) -> impl Iterator<Item = ModuleStep<'_>> {
    let mut remaining = address;
    std::iter::from_fn(move || {
        let ((name, key), rest) = module_step(remaining)?;
        remaining = rest.strip_prefix('.').unwrap_or_default();
        Some(ModuleStep { name, key, address: &address[..address.len() - rest.len()] })
    })
}

/// An address as the configuration and the state's dependencies know it, without any keys.
pub fn without_keys(address: &str) -> Cow<'_, str> {
    if !address.contains('[') {
        return address.into();
    }
    let (mut plain, mut rest) = (String::new(), address);
    while let Some(open) = rest.find('[') {
        plain.push_str(&rest[..open]);
        rest = Key::parse_bracketed(&rest[open..]).map_or("", |(_, after)| after);
    }
    (plain + rest).into()
}

fn module_step(text: &str) -> Option<((&str, Option<Key>), &str)> {
    let (name, rest) = identifier(text.strip_prefix("module.")?)?;
    let (key, rest) = optional_key(rest);
    Some(((name, key), rest))
}

fn optional_key(text: &str) -> (Option<Key>, &str) {
    Key::parse_bracketed(text).map_or((None, text), |(key, rest)| (Some(key), rest))
}

fn identifier(text: &str) -> Option<(&str, &str)> {
    let ends = |character: char| !character.is_alphanumeric() && !matches!(character, '_' | '-');
    let end = text.find(ends).unwrap_or(text.len());
    (end > 0).then(|| text.split_at(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_anything() {
        let text = r#"module.a["x.y ]"].module.b-c[0].data.aws_vpc.this["module.z"]"#;
        let address = Address::parse(text).unwrap();
        assert_eq!(address.module(), r#"module.a["x.y ]"].module.b-c[0]"#);
        assert_eq!(address.block(), "data.aws_vpc.this");
        assert_eq!((address.resource_type(), address.name()), ("aws_vpc", "this"));
        assert_eq!((address.mode, address.key), (Mode::Data, Some("module.z".into())));
        assert_eq!(without_keys(text), "module.a.module.b-c.data.aws_vpc.this");
        assert_eq!(module_steps(text).map(|step| step.name).collect::<Vec<_>>(), ["a", "b-c"]);
    }

    #[test]
    fn a_prefix_ends_where_the_address_does() {
        let (address, rest) = Address::parse_prefix("a.b[\"c d\"] must be replaced").unwrap();
        assert_eq!((address.as_str(), rest), ("a.b[\"c d\"]", " must be replaced"));
    }

    #[test]
    fn other_text_is_no_address() {
        for text in ["", "a", "module.a", "module.a.b", "a.b.c", "data.a", "a.b["] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
