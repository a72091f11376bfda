//! The one model of a plan, which every reader fills. It knows no file format.

mod address;
mod change;
pub mod config;
mod difference;
mod document;
mod edit;
pub mod expr;
mod files;
mod index;
mod instance;
mod member_names;
mod model;
mod pairing;
mod path;
mod request;
pub mod revision;
mod sequence;
mod terragrunt;
mod tree;
mod types;
mod value;

pub use address::{Address, Mode, ModuleStep, module_steps, without_keys};
pub use change::{Action, ActionReason, Change, LazyValue, Order};
pub use difference::{Difference, differences, exact_differences};
pub use document::{parse_state_value, parse_value};
pub use index::{Index, ModuleId, ModuleInstance, Resource as IndexedResource, ResourceId};
pub use instance::{Instance, InstanceId};
pub use member_names::MemberNames;
pub use model::{
    ApplyEvent, Detail, Diagnostic, Drift, FailedCheck, Form, Output, Plan, Serial, Tally, Tool,
};
pub use pairing::{IDENTIFYING, Matching, contains_all, identity, pair_elements};
pub use path::{Key, Path, path_text, push_quoted, quoted};
pub use request::{Request, RunMode};
pub use sequence::{Pair, pair_equals};
pub use terragrunt::{Borrowed, TerragruntUnit};
pub use tree::{ChildStep, Node, Tolerance};
pub use types::{Member, Type};
pub use value::{Object, Side, Value};
