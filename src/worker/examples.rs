//! Real plans with their sources and diffs, compiled in so that the offline file has them too.

use include_dir::{Dir, DirEntry, include_dir};

use crate::prose::Draft;
use crate::workspace::{Given, InputError, InputFile, is_worth_reading};

static FOLDERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/public/examples");

pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    pub story: &'static str,
}

pub const EXAMPLES: [Example; 4] = [
    Example {
        name: "aws-pull-request",
        title: "Which line does this?",
        story: "Of three edits, one destroys a database. And one replacement is from none of them.",
    },
    Example {
        name: "juju-cos-upgrade",
        title: "A hidden trigger",
        story: "An upgrade destroys Grafana through replace_triggered_by, two modules away.",
    },
    Example {
        name: "aws-vpc-cascade",
        title: "One edit, 39 replacements",
        story: "A new CIDR block replaces a VPC, and nearly everything in it.",
    },
    Example {
        name: "aws-deferred-data",
        title: "A tag that destroys a table",
        story: "A module's depends_on delays its data sources, and six resources go.",
    },
];

pub fn files(name: &str) -> Result<Given, InputError> {
    let example = EXAMPLES.iter().find(|example| example.name == name);
    let folder = example.and_then(|it| FOLDERS.get_dir(it.name)).ok_or_else(|| InputError {
        problem: Draft::new("This link names an example that is not here."),
        remedy: Draft::default(),
    })?;
    let mut pending: Vec<_> = folder.entries().iter().collect();
    let mut files = Vec::new();
    while let Some(entry) = pending.pop() {
        match entry {
            DirEntry::Dir(folder) => pending.extend(folder.entries()),
            DirEntry::File(file) => files.push(InputFile {
                path: file.path().to_string_lossy().into(),
                bytes: file.contents().into(),
            }),
        }
    }
    let is_input = |file: &InputFile| is_worth_reading(&file.path) || file.path.ends_with(".diff");
    let (files, companions) = files.into_iter().partition(is_input);
    Ok(Given { files, companions, folders: vec![format!("{name}/src")], ..Given::default() })
}
