//! Which file of `src/` takes a name from which other. A re-export is followed to the definition.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;
use syn::{Item, UseTree, Visibility};
use walkdir::WalkDir;

/// From the crate's root, such as `["input", "text"]`.
pub type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    defined: BTreeSet<String>,
    imported: BTreeMap<String, Vec<String>>,
    globs: Vec<Vec<String>>,
    /// Every path that its code may use.
    used: Vec<Vec<String>>,
}

pub struct Imports(BTreeMap<ModulePath, Module>);

impl Imports {
    pub fn of_folder(src: &Path) -> Self {
        let files = WalkDir::new(src).into_iter().map(|entry| entry.unwrap().into_path());
        let sources = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
        Self::of(sources.map(|file| {
            let name = file.strip_prefix(src).unwrap().with_extension("");
            (name.to_str().unwrap().replace('\\', "/"), std::fs::read_to_string(&file).unwrap())
        }))
    }

    /// Takes names such as `input/mod`, with their code.
    pub fn of(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let paths = Regex::new(r"\b\w+(?:::\w+)*").unwrap();
        let module = |(name, code): (String, String)| {
            let path = name.split('/').filter(|it| !["mod", "lib"].contains(it));
            (path.map(String::from).collect(), Module::parse(&code, &paths))
        };
        let is_product =
            |(name, _): &(String, String)| !name.starts_with("bin/") && !name.ends_with("tests");
        Self(files.into_iter().filter(is_product).map(module).collect())
    }

    pub fn edges(&self) -> BTreeSet<(&ModulePath, &ModulePath)> {
        let edges = self.0.iter().flat_map(|(from, module)| {
            module.used.iter().filter_map(move |path| Some((from, self.resolve(from, path)?)))
        });
        edges.filter(|(from, to)| from != to).collect()
    }

    /// The module that defines what `path` names, unless that is a module itself or not ours.
    fn resolve(&self, within: &[String], path: &[String]) -> Option<&ModulePath> {
        let (own, module) = self.0.get_key_value(within)?;
        let (first, rest) = path.split_first()?;
        let child = [within, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.resolve(&[], rest),
            "self" => self.resolve(within, rest),
            "super" => self.resolve(within.split_last()?.1, rest),
            _ if !rest.is_empty() && self.0.contains_key(&child) => self.resolve(&child, rest),
            name if module.defined.contains(name) => Some(own),
            name => match module.imported.get(name) {
                Some(full)
                    if full[0] == name && (full.len() == 1 || !self.0.contains_key(&child)) =>
                {
                    None
                }
                Some(full) => self.resolve(within, &[full, rest].concat()),
                None => {
                    let exported = module.globs.iter().map(|glob| [within, glob].concat());
                    exported
                        .filter_map(|child| self.0.get_key_value(&child))
                        .find_map(|(path, child)| child.defined.contains(name).then_some(path))
                }
            },
        }
    }
}

impl Module {
    fn parse(code: &str, paths: &Regex) -> Self {
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut module = Self::default();
        let mut body: Vec<_> = code.lines().collect();
        for item in syn::parse_file(code).unwrap().items {
            let name = match item {
                Item::Use(import) => {
                    let is_private = matches!(import.vis, Visibility::Inherited);
                    module.import(&import.tree, &[], is_private);
                    let (first, last) = (import.use_token.span, import.semi_token.span);
                    body[first.start().line - 1..last.end().line].fill("");
                    continue;
                }
                Item::Const(it) => it.ident,
                Item::Enum(it) => it.ident,
                Item::Fn(it) => it.sig.ident,
                Item::Static(it) => it.ident,
                Item::Struct(it) => it.ident,
                Item::Trait(it) => it.ident,
                Item::Type(it) => it.ident,
                _ => continue,
            };
            module.defined.insert(name.to_string());
        }
        let lines = body.iter().filter(|line| !line.trim_start().starts_with("//"));
        let found: BTreeSet<_> =
            lines.flat_map(|line| paths.find_iter(line)).map(|it| it.as_str()).collect();
        // A bare word in lower case is more often a variable than an import.
        let is_path = |it: &&str| {
            it.contains("::")
                || it.starts_with(char::is_uppercase)
                || module.imported.contains_key(*it)
        };
        let split = |path: &str| path.split("::").map(String::from).collect();
        let used: Vec<_> = found.into_iter().filter(is_path).map(split).collect();
        module.used.extend(used);
        module
    }

    fn import(&mut self, tree: &UseTree, above: &[String], is_used: bool) {
        let with = |name: &syn::Ident| match name == "self" {
            true => above.to_vec(),
            false => [above, &[name.to_string()]].concat(),
        };
        let (name, path) = match tree {
            UseTree::Path(it) => return self.import(&it.tree, &with(&it.ident), is_used),
            UseTree::Group(it) => {
                return it.items.iter().for_each(|tree| self.import(tree, above, is_used));
            }
            UseTree::Glob(_) => return self.globs.push(above.to_vec()),
            UseTree::Name(it) => (with(&it.ident).pop().unwrap(), with(&it.ident)),
            UseTree::Rename(it) => (it.rename.to_string(), with(&it.ident)),
        };
        self.used.extend(is_used.then(|| path.clone()));
        self.imported.insert(name, path);
    }
}
