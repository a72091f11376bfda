//! Reads the file that `plan -out` writes: a zip of the changes, the state and the sources.

mod changes;
mod checks;
mod maker;
mod marks;
mod msgpack;
mod order;
mod pairing;
mod state;
mod unread;
mod variables;
mod wire;

use itertools::Itertools;
use prost::bytes::Bytes;

pub use pairing::pairs;
pub use unread::Unread;

use super::InputFile;
use super::archive::{self, Allowance};
use super::companions::LOCK_FILE;
use super::given::decode;
use super::refusal::{Refusal, check_line_count};
use super::sources::{SourceFile, Texts};
use crate::plan::{Plan, Request, RunMode};
use changes::Changes;
use maker::Maker;
use marks::SecretMarker;
use state::SavedState;
use wire::{DAMAGED, Preamble};

/// It has been this since 0.12, although fields have moved.
const FORMAT: u64 = 3;
const SOURCES: &str = "tfconfig/";

pub struct Saved {
    pub plan: Result<Plan, Unread>,
    /// Every module's files, which can be read even where the changes cannot.
    pub sources: Vec<SourceFile>,
}

pub fn read(file: &InputFile, allowance: &mut Allowance) -> Result<Saved, Refusal> {
    allowance.expect(claimed_size(file))?;
    let sources = read_sources(file, allowance)?;
    let plan = match open(file, allowance)? {
        Ok(opened) => {
            let root = format!("{}/tfconfig/m-/", file.path);
            let own =
                sources.iter().filter_map(|it| Some((it.path.strip_prefix(&root)?, &*it.text)));
            Ok(plan(opened, &member(file, "tfstate", allowance)?, &own.collect())?)
        }
        Err(unread) => Err(unread),
    };
    Ok(Saved { plan, sources })
}

/// Why [`read`] would give no changes, unless that is damage.
pub(super) fn unread(file: &InputFile) -> Option<Unread> {
    let mut allowance = Allowance::default();
    allowance.expect(claimed_size(file)).ok()?;
    open(file, &mut allowance).ok()?.err()
}

/// Of the members that are read.
fn claimed_size(file: &InputFile) -> u64 {
    let is_read =
        |name: &str| name.starts_with(SOURCES) || ["tfplan", "tfstate", LOCK_FILE].contains(&name);
    archive::claimed_size(&file.bytes, &is_read)
}

/// As [`Saved::sources`], and empty if the file is damaged.
pub fn sources(file: &InputFile) -> Vec<SourceFile> {
    read_sources(file, &mut Allowance::default()).unwrap_or_default()
}

fn read_sources(file: &InputFile, allowance: &mut Allowance) -> Result<Vec<SourceFile>, Refusal> {
    let members = archive::unzip(file, &|name| name.starts_with(SOURCES), allowance)?;
    members.iter().try_for_each(|member| check_line_count(&member.bytes))?;
    let source = |it: InputFile| SourceFile { text: decode(&it.bytes).into(), path: it.path };
    Ok(members.into_iter().map(source).collect())
}

/// Whether this is an archive that may have saved plans inside.
pub fn may_be_within(bytes: &[u8]) -> bool {
    archive::is_zip(bytes) && !archive::is_saved_plan(bytes)
        || archive::is_gzip(bytes)
            && archive::gunzip_pieces(bytes).next().is_some_and(|start| archive::is_zip(&start))
}

/// The `tfplan` member of a version that is known.
struct Opened {
    bytes: Bytes,
    preamble: Preamble,
    maker: Maker,
}

fn open(file: &InputFile, allowance: &mut Allowance) -> Result<Result<Opened, Unread>, Refusal> {
    let bytes = Bytes::from(member(file, "tfplan", allowance)?);
    let preamble: Preamble = match wire::decode(bytes.clone()) {
        // Another version may have another encoding.
        Err(DAMAGED) => Preamble::default(),
        decoded => decoded?,
    };
    let maker = Maker::new(&preamble.tool_version, &member(file, LOCK_FILE, allowance)?);
    Ok(match preamble.format == FORMAT && maker.is_known() {
        true => Ok(Opened { bytes, preamble, maker }),
        false => Err(Unread::new(&preamble, maker)),
    })
}

/// Empty if there is none.
fn member(file: &InputFile, name: &str, allowance: &mut Allowance) -> Result<Vec<u8>, Refusal> {
    let mut members = archive::unzip(file, &|other| other == name, allowance)?;
    Ok(members.pop().map(|member| member.bytes).unwrap_or_default())
}

fn plan(opened: Opened, state: &[u8], root: &Texts) -> Result<Plan, Refusal> {
    let Opened { bytes, preamble, maker } = opened;
    // It comes after the changes and the mode, so a plan without it may have lost some of them.
    if maker.has_timestamp() && preamble.timestamp.is_empty() {
        return Err(DAMAGED);
    }
    let stored: wire::Plan = wire::decode(bytes)?;
    let request =
        Request { mode: mode(&stored)?, targets: stored.targets, excludes: stored.excludes };
    let (state, marker) = (SavedState::read(state)?, SecretMarker::new(maker));
    let changes = Changes { maker, marker: &marker, state: &state };
    let mut instances = changes.instances(stored.changes)?;
    let incomplete = request.is_narrowed()
        || !stored.deferred.is_empty()
        || maker.says_if_complete() && !stored.complete;
    instances.extend(changes.deferred(stored.deferred)?);
    state.add_to(&mut instances, &marker, request.mode, !incomplete && !stored.errored);
    let drift = changes.drift(stored.drift, request.mode)?;
    let (checked, failed_checks) = checks::read(stored.checks, maker)?;
    Ok(Plan {
        request,
        tool: maker.tool,
        tool_version: Some(preamble.tool_version),
        creation_fires_triggers: Some(maker.creation_fires_triggers()),
        timestamp: Some(preamble.timestamp).filter(|text| !text.is_empty()),
        instances,
        drift,
        outputs: changes.outputs(stored.outputs)?,
        variables: variables::read(stored.variables, root)?,
        failed_checks,
        checked,
        errored: stored.errored,
        incomplete,
        invocations: stored.invocations.into_iter().map(|it| it.address).sorted().collect(),
        notices: marker.notice().into_iter().collect(),
        ..Plan::default()
    })
}

fn mode(stored: &wire::Plan) -> Result<RunMode, Refusal> {
    match stored.mode {
        0 | 2 if !stored.invoked.is_empty() => Ok(RunMode::Invoke),
        0 => Ok(RunMode::Normal),
        1 => Ok(RunMode::Destroy),
        2 => Ok(RunMode::RefreshOnly),
        _ => Err(DAMAGED),
    }
}
