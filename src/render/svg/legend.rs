//! What the marks in a scene mean. Only those that occur are explained.

use super::{edges, nodes};
use crate::layout::{ACTIONS, EdgeKind, Scene, SceneNode, action_name};
use crate::render::escape::markup;
use crate::review::{Confidence, Severity};

const EDGE_WIDTH: i32 = 32;
const CARD_WIDTH: i32 = 28;

pub struct LegendEntry {
    /// SVG elements, about 12 high.
    pub sample: String,
    pub width: i32,
    pub meaning: &'static str,
}

/// The roots and the edges. In the page, the rest is explained by selecting it.
pub fn legend(scene: &Scene) -> Vec<LegendEntry> {
    use EdgeKind::{Attachment, Deferral, Dependency, Edit, Trigger, Value};
    let root = scene.nodes.iter().any(nodes::is_root).then(|| LegendEntry {
        sample: nodes::root_badge(0, 0),
        width: nodes::ROOT_WIDTH,
        meaning: "where a change begins",
    });
    let entry = |kind, confidence| LegendEntry {
        sample: edges::sample(kind, confidence, EDGE_WIDTH),
        width: EDGE_WIDTH,
        meaning: match confidence {
            Confidence::Certain => edges::meaning(kind),
            Confidence::Likely => "probable cause",
            Confidence::Possible => "possible cause",
        },
    };
    let kinds = [Edit, Trigger, Value, Deferral, Attachment, Dependency].into_iter();
    let present = kinds.filter(|&kind| scene.edges.iter().any(|edge| edge.kind == kind));
    let doubtful = [Confidence::Likely, Confidence::Possible]
        .into_iter()
        .filter_map(|doubt| scene.edges.iter().find(|edge| edge.confidence == doubt));
    root.into_iter()
        .chain(present.map(|kind| entry(kind, Confidence::Certain)))
        .chain(doubtful.map(|edge| entry(edge.kind, edge.confidence)))
        .collect()
}

/// Also the cards and the alerts, for a picture that stands alone.
pub(super) fn whole_legend(scene: &Scene, has_selection: bool) -> Vec<LegendEntry> {
    let occurs = |test: &dyn Fn(&SceneNode) -> bool| {
        scene.nodes.iter().any(|node| !node.open && !node.key.is_edit() && test(node))
    };
    let actions = ACTIONS.into_iter().filter(|&it| occurs(&|node| node.tally.worst() == it));
    let mut entries: Vec<_> =
        actions.map(|it| card(action_name(it), it.symbol(), action_name(it))).collect();
    if occurs(&nodes::is_left_behind) {
        entries.push(card("left-behind", "", "left behind"));
    }
    for (severity, meaning) in [(Severity::Danger, "danger"), (Severity::Warning, "warning")] {
        if occurs(&|node| nodes::alert_of(node) == Some(severity)) {
            let sample = nodes::alert(severity, 0, -1);
            entries.push(LegendEntry { sample, width: nodes::ALERT_WIDTH, meaning });
        }
    }
    if has_selection {
        let sample = format!(r#"<rect class="ring" width="{CARD_WIDTH}" height="12" rx="4"/>"#);
        let meaning = "selected; what is not on its chain is pale";
        entries.push(LegendEntry { sample, width: CARD_WIDTH, meaning });
    }
    entries.extend(legend(scene));
    entries
}

fn card(class: &str, symbol: &str, meaning: &'static str) -> LegendEntry {
    let sample = format!(
        r#"<g class="{class}"><rect class="card" y="-1" width="{CARD_WIDTH}" height="14" rx="3"/><text class="symbol" x="{}" y="10" text-anchor="middle">{}</text></g>"#,
        CARD_WIDTH / 2,
        markup(symbol),
    );
    LegendEntry { sample, width: CARD_WIDTH, meaning }
}
