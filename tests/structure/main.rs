//! The shape of the code, as docs/architecture.md gives it.
#![cfg(not(target_arch = "wasm32"))]

mod imports;

use std::path::Path;

use imports::Imports;
use itertools::Itertools;
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

/// Each circle as its imports: `a → b, b → a`.
fn circles(imports: &Imports) -> Vec<String> {
    let edges = imports.edges();
    let files = edges.iter().flat_map(|&(from, to)| [from, to]).unique().collect_vec();
    let node = |file| files.iter().position(|it| *it == file).unwrap() as u32;
    let graph =
        DiGraph::<(), ()>::from_edges(edges.iter().map(|&(from, to)| (node(from), node(to))));
    let circles = tarjan_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1);
    let circles = circles.map(|nodes| nodes.iter().map(|it| files[it.index()]).collect_vec());
    let worded = |files: Vec<_>| {
        let inside = edges.iter().filter(|(from, to)| files.contains(from) && files.contains(to));
        inside.map(|(from, to)| format!("{} → {}", from.join("/"), to.join("/"))).join(", ")
    };
    circles.map(worded).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = circles(&Imports::of_folder(Path::new("src")));
    assert!(circles.is_empty(), "{} circles:\n{}", circles.len(), circles.join("\n\n"));
}

#[test]
fn a_folder_uses_only_those_above_it_in_lib_rs() {
    let lib = std::fs::read_to_string("src/lib.rs").unwrap();
    let folders = lib.lines().filter_map(|it| it.split_once("mod ")?.1.strip_suffix(';'));
    let folders = folders.collect_vec();
    let height = |path: &[String]| folders.iter().position(|it| *it == path[0]).unwrap();
    let imports = Imports::of_folder(Path::new("src"));
    let upward = imports.edges().into_iter().filter(|(from, to)| height(to) > height(from));
    assert_eq!(upward.collect_vec(), []);
}

#[test]
fn a_circle_is_found_through_a_re_export_which_alone_is_none() {
    let with = |second: &str| {
        let files = [
            ("lib", "mod a;"),
            ("a/mod", "mod b; mod c;\npub use b::B;\npub use c::*;"),
            ("a/b", "use super::C;\npub struct B(C);"),
            ("a/c", second),
        ];
        circles(&Imports::of(files.map(|(name, code)| (name.into(), code.into()))))
    };
    assert_eq!(with("pub struct C;"), [""; 0]);
    assert_eq!(with("pub struct C(Box<crate::a::B>);"), ["a/b → a/c, a/c → a/b"]);
}
