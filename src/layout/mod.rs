//! A review and what is open, to boxes and edges. It knows no DOM.
//!
//! A scene is made in steps: `view` picks the instances, `outline` nests and folds them, `starts`
//! adds the edits, `links` joins what is left, `label` sizes it and `layered` places it. Only the
//! first four see the whole plan, in linear time. `sheets` lays out the diff.

mod blame;
mod geometry;
mod grouping;
mod highlight;
mod index;
mod key;
mod label;
pub mod layered;
mod links;
mod outline;
mod scene;
mod sheets;
mod starts;
mod tally;
mod view;

pub use blame::{EditIndex, EditStep, Twig, edit_place, edits};
pub use geometry::{Point, Rect, Size};
pub use highlight::Highlight;
pub use index::SceneIndex;
pub use key::NodeKey;
pub use label::{Label, actions_text, metrics};
pub use links::EdgeKind;
pub use scene::{Edge, Scene, SceneNode};
pub use sheets::{Passage, Sheet, sheets};
pub use starts::MAX_EDITS;
pub use tally::{ACTIONS, NodeTally, action_name};
pub use view::{Unfolding, View, ViewState};
