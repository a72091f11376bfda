//! Writes small plan JSON by hand, for shapes that a real run cannot give quickly or at all.

use serde_json::{Value, json};
use whyplan::review::PlanReview;

use crate::support::{file, instance, review};

#[derive(Default)]
pub struct Sketch {
    changes: Vec<Value>,
    state: Vec<Value>,
    blocks: Vec<Value>,
}

impl Sketch {
    /// `change` has `actions` and whatever else matters. A `reason` in it becomes `action_reason`.
    pub fn add(&mut self, address: &str, mut change: Value, depends_on: &[&str]) -> &mut Self {
        let reason = change.as_object_mut().unwrap().remove("reason");
        self.state.push(
            json!({"address": address, "values": change["before"], "depends_on": depends_on}),
        );
        self.changes.push(json!({"address": address, "change": change, "action_reason": reason}));
        self
    }

    /// Declares a block whose arguments each have these references.
    pub fn block(&mut self, address: &str, arguments: &[(&str, &[&str])]) -> &mut Self {
        let expressions = arguments
            .iter()
            .map(|(name, references)| (name.to_string(), json!({"references": references})));
        self.blocks.push(json!({"address": address, "expressions": Value::from_iter(expressions)}));
        self
    }

    pub fn json(&self) -> String {
        json!({
            "format_version": "1.2",
            "terraform_version": "1.9.0",
            "resource_changes": self.changes,
            "prior_state": {"values": {"root_module": {"resources": self.state}}},
            "configuration": {"root_module": {"resources": self.blocks}},
        })
        .to_string()
    }

    pub fn review(&self, sources: &[(&str, &str)]) -> PlanReview {
        let sources = sources.iter().map(|(path, text)| file(path, *text));
        review(sources.chain([file("plan.json", self.json())]).collect()).plans.remove(0)
    }
}

/// A replacement forced by `key`. A null `new` is unknown.
pub fn forced(id: &str, key: &str, old: Value, new: Value) -> Value {
    json!({
        "actions": ["delete", "create"],
        "reason": "replace_because_cannot_update",
        "before": {"id": id, key: old},
        "after_unknown": {"id": true, key: new.is_null()},
        "after": {key: new},
        "replace_paths": [[key]],
    })
}

pub fn triggered(id: &str) -> Value {
    json!({"actions": ["delete", "create"], "reason": "replace_by_triggers", "before": {"id": id}, "after": {}, "after_unknown": {"id": true}})
}

pub fn updated(id: &str) -> Value {
    json!({"actions": ["update"], "before": {"id": id, "size": format!("{id}-small")}, "after": {"id": id, "size": format!("{id}-large")}})
}

/// An instance's roots, with `?` after those that are only possible.
pub fn roots(plan: &PlanReview, address: &str) -> Vec<String> {
    let roots = instance(plan, address).roots.iter();
    roots
        .map(|root| {
            format!(
                "{}{}",
                plan.instances[root.instance].address,
                if root.certain { "" } else { "?" }
            )
        })
        .collect()
}

pub fn notices(plan: &PlanReview) -> String {
    plan.notices.iter().map(|notice| plan.text(notice) + "\n").collect()
}
