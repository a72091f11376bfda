//! The protobuf messages of the `tfplan` member, with only the fields that are needed. The backend's
//! settings and each change's `private` bytes may hold credentials, and are not declared.
//!
//! A nested message with lists of its own stays bytes, so that [`decode`] can bound it too.

use prost::Message;
use prost::bytes::Bytes;

use crate::input::refusal::{MAX_FIELDS, Refusal};

pub const DAMAGED: Refusal = Refusal::DamagedArchive;

pub fn decode<M: Message + Default>(bytes: Bytes) -> Result<M, Refusal> {
    let mut rest = &bytes[..];
    let mut fields = std::iter::from_fn(|| skip_field(&mut rest));
    if bytes.len() > 2 * MAX_FIELDS && fields.nth(MAX_FIELDS).is_some() {
        return Err(Refusal::TooManyFields);
    }
    M::decode(bytes).map_err(|_| DAMAGED)
}

/// Counts the start and the end of a group as fields, so that nothing hides what follows it.
fn skip_field(rest: &mut &[u8]) -> Option<()> {
    let length = match prost::decode_length_delimiter(&mut *rest).ok()? & 7 {
        0 => rest.iter().position(|byte| byte & 0x80 == 0)? + 1,
        1 => 8,
        2 => prost::decode_length_delimiter(&mut *rest).ok()?,
        5 => 4,
        _ => 0,
    };
    *rest = rest.get(length..)?;
    Some(())
}

/// The fields of [`Plan`] that no version has moved.
#[derive(Message)]
pub struct Preamble {
    #[prost(uint64, tag = "1")]
    pub format: u64,
    #[prost(string, tag = "14")]
    pub tool_version: String,
    #[prost(string, tag = "21")]
    pub timestamp: String,
}

#[derive(Message)]
pub struct Plan {
    #[prost(message, repeated, tag = "2")]
    pub variables: Vec<Variable>,
    /// Each is a [`ResourceChange`].
    #[prost(bytes = "bytes", repeated, tag = "3")]
    pub changes: Vec<Bytes>,
    #[prost(message, repeated, tag = "4")]
    pub outputs: Vec<OutputChange>,
    #[prost(string, repeated, tag = "5")]
    pub targets: Vec<String>,
    /// OpenTofu's.
    #[prost(string, repeated, tag = "6")]
    pub excludes: Vec<String>,
    #[prost(int32, tag = "17")]
    pub mode: i32,
    /// Each is a [`ResourceChange`].
    #[prost(bytes = "bytes", repeated, tag = "18")]
    pub drift: Vec<Bytes>,
    /// Each is a [`Check`], or in 1.2 a [`Condition`].
    #[prost(bytes = "bytes", repeated, tag = "19")]
    pub checks: Vec<Bytes>,
    #[prost(bool, tag = "20")]
    pub errored: bool,
    /// From here on they are Terraform's.
    #[prost(bool, tag = "26")]
    pub complete: bool,
    #[prost(message, repeated, tag = "27")]
    pub deferred: Vec<DeferredChange>,
    #[prost(message, repeated, tag = "30")]
    pub invocations: Vec<Invocation>,
    #[prost(string, repeated, tag = "32")]
    pub invoked: Vec<String>,
}

#[derive(Message)]
pub struct Variable {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub value: Option<Msgpack>,
}

#[derive(Message)]
pub struct Msgpack {
    #[prost(bytes = "bytes", tag = "1")]
    pub msgpack: Bytes,
}

#[derive(Message)]
pub struct ResourceChange {
    #[prost(string, tag = "7")]
    pub deposed: String,
    #[prost(string, tag = "8")]
    pub provider: String,
    /// A [`Change`].
    #[prost(bytes = "bytes", tag = "9")]
    pub change: Bytes,
    /// Each is a [`Path`].
    #[prost(bytes = "bytes", repeated, tag = "11")]
    pub replace_paths: Vec<Bytes>,
    #[prost(int32, tag = "12")]
    pub reason: i32,
    #[prost(string, tag = "13")]
    pub address: String,
    #[prost(string, tag = "14")]
    pub previous_address: String,
}

#[derive(Message)]
pub struct Change {
    #[prost(int32, tag = "1")]
    pub action: i32,
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<Msgpack>,
    /// Each is a [`Path`].
    #[prost(bytes = "bytes", repeated, tag = "3")]
    pub before_sensitive: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "4")]
    pub after_sensitive: Vec<Bytes>,
    #[prost(message, optional, tag = "5")]
    pub importing: Option<Importing>,
}

/// The tools disagree on its other fields.
#[derive(Message)]
pub struct Importing {
    #[prost(string, tag = "1")]
    pub id: String,
}

#[derive(Message)]
pub struct Path {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<PathStep>,
}

#[derive(Message)]
pub struct PathStep {
    #[prost(string, optional, tag = "1")]
    pub attribute: Option<String>,
    #[prost(message, optional, tag = "2")]
    pub key: Option<Msgpack>,
}

#[derive(Message)]
pub struct OutputChange {
    #[prost(string, tag = "1")]
    pub name: String,
    /// A [`Change`].
    #[prost(bytes = "bytes", tag = "2")]
    pub change: Bytes,
    #[prost(bool, tag = "3")]
    pub sensitive: bool,
}

#[derive(Message)]
pub struct DeferredChange {
    #[prost(message, optional, tag = "1")]
    pub deferral: Option<Deferral>,
    /// A [`ResourceChange`].
    #[prost(bytes = "bytes", tag = "2")]
    pub change: Bytes,
}

#[derive(Message)]
pub struct Deferral {
    #[prost(int32, tag = "1")]
    pub reason: i32,
}

#[derive(Message)]
pub struct Invocation {
    #[prost(string, tag = "1")]
    pub address: String,
}

#[derive(Message)]
pub struct Check {
    #[prost(string, tag = "2")]
    pub block: String,
    /// Each is a [`CheckResult`].
    #[prost(bytes = "bytes", repeated, tag = "4")]
    pub results: Vec<Bytes>,
}

#[derive(Message)]
pub struct CheckResult {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(int32, tag = "2")]
    pub status: i32,
    #[prost(string, repeated, tag = "3")]
    pub messages: Vec<String>,
}

#[derive(Message)]
pub struct Condition {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(bool, optional, tag = "3")]
    pub holds: Option<bool>,
    #[prost(string, tag = "6")]
    pub message: String,
}
