//! Which of the given files an expression may read.

use crate::plan::config::{Files, GivenFile, Module, Resource};
use crate::plan::expr::{Expr, Kind};

/// A place that runs a template.
pub struct TemplateRun<'p> {
    pub module: &'p Module,
    pub path: &'p Expr,
    pub variables: &'p Expr,
}

impl<'p> TemplateRun<'p> {
    pub fn of_call(module: &'p Module, expr: &'p Expr) -> Option<Self> {
        match arguments_of("templatefile", expr)? {
            [path, variables] => Some(Self { module, path, variables }),
            _ => None,
        }
    }

    /// The `template_file` data source, which came before the function.
    pub fn of_block(module: &'p Module, Resource { arguments, .. }: &'p Resource) -> Option<Self> {
        let path = arguments_of("file", &arguments.get("template")?.expr)?.first()?;
        Some(Self { module, path, variables: &arguments.get("vars")?.expr })
    }
}

fn arguments_of<'p>(function: &str, expr: &'p Expr) -> Option<&'p [Expr]> {
    match &expr.kind {
        Kind::Call { name, arguments, .. } if name == function => Some(arguments),
        _ => None,
    }
}

/// The files whose name ends as `path` does, which is all of them if its end is not written out.
pub fn named_by<'p>(files: &'p Files, path: &'p Expr) -> impl Iterator<Item = &'p GivenFile> {
    let last = match &path.kind {
        Kind::Template(parts) => parts.last().unwrap_or(path),
        _ => path,
    };
    let written = if let Kind::Constant(value) = &last.kind { value.as_str() } else { None };
    let ending = written.and_then(|text| text.rsplit(['/', '\\']).next()).unwrap_or_default();
    files.iter().filter(move |file| file.path.ends_with(ending))
}
