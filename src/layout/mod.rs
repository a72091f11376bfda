//! A review and what is open, to boxes and edges. It knows no DOM.
//!
//! A scene is made in steps: `view` picks the instances, `outline` nests and folds them, `links`
//! joins what is left, `label` sizes it and `layered` places it. Only the first three see the
//! whole plan, in linear time.

mod geometry;
mod grouping;
mod highlight;
mod index;
mod label;
pub mod layered;
mod links;
mod outline;
mod scene;
mod tally;
mod view;

pub use geometry::{Point, Rect, Size};
pub use highlight::Highlight;
pub use index::Index;
pub use label::{Label, actions_text, metrics};
pub use links::EdgeKind;
pub use outline::Key;
pub use scene::{Edge, Node, Scene};
pub use tally::{ACTIONS, Tally, action_name};
pub use view::{Unfolding, View, ViewState};
