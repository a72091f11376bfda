//! What gives a root its new value: a variable, a local, a data source or drift.

use itertools::Itertools;

use super::Feed;
use super::evidence::has_part;
use super::inquiry::Inquiry;
use super::suspects::Source;
use crate::graph::trace::{Grip, Read, Reads, Route};
use crate::plan::{Action, Drift, Key, Mode, Value};

const MAX_FEEDS: usize = 4;

impl<'p> Inquiry<'_, 'p> {
    /// A data source that was read while planning passes on changes of its own arguments, so this
    /// also adds those to `sources`.
    pub fn feeds(
        &mut self,
        reads: &Reads<'p>,
        old: &Value,
        sources: &mut Vec<Source<'p>>,
    ) -> Vec<Feed<'p>> {
        let index = self.index;
        let mut feeds = Vec::new();
        let whole =
            reads.resources.iter().flat_map(|&resource| index.current_instances(resource).take(1));
        let whole = whole.map(|instance| Read {
            instance,
            path: Vec::new(),
            grip: Grip::Maybe,
            route: Route::default(),
        });
        for read in reads.attributes.iter().cloned().chain(whole).unique_by(|read| read.instance) {
            let instance = index.instance(read.instance);
            let has_drifted = |drift: &Drift| {
                !read.path.is_empty()
                    && !drift
                        .change
                        .before
                        .get()
                        .at(&read.path)
                        .same_as(drift.change.after().at(&read.path))
            };
            if *instance.action() == Action::NoOp && instance.address.mode == Mode::Data {
                let names = index
                    .resource_of(read.instance)
                    .config
                    .into_iter()
                    .flat_map(|config| config.arguments.keys());
                let mut given = Vec::new();
                for name in names {
                    let inner =
                        Reads::of(&self.after.argument(read.instance, &[Key::Name(name.clone())]));
                    // Older states do not mark what a data source is given.
                    let is_secret = inner.variables.iter().any(|(name, _)| {
                        matches!(index.plan.variables.get(*name), Some(Value::Sensitive(_)))
                    });
                    if !inner.is_nothing() && !is_secret {
                        given.push(name.as_str());
                    }
                    let passed_on = self.changing(&inner.attributes, &Value::Null).into_iter();
                    sources.extend(passed_on.map(|source| Source {
                        grip: Grip::Maybe,
                        route: Route::default(),
                        ..source
                    }));
                }
                feeds.push(Feed::Data(read.instance, read.route, given));
            } else if *instance.action() == Action::NoOp
                && index.drift_of(read.instance).is_some_and(has_drifted)
            {
                feeds.push(Feed::Drifted(read.instance, read.path));
            }
        }
        // A plan lacks the old values of variables, but one that shows in the old result is not new.
        let is_new = |name: &str| {
            let given = index.plan.variables.get(name).and_then(Value::as_str);
            given.zip(old.as_str()).is_none_or(|(given, old)| !has_part(old, given))
        };
        let variables = |all: &[(&'p str, Route<'p>)]| {
            let new = all.iter().unique_by(|(name, _)| name).filter(|(name, _)| is_new(name));
            new.map(|(name, route)| Feed::Variable(name, route.clone())).collect_vec()
        };
        feeds.extend(variables(&reads.variables));
        if feeds.is_empty() {
            let first_hop =
                |route: &&Route<'p>| route.hops().next().map(|hop| (hop.name, hop.module.clone()));
            feeds.extend(reads.literals.iter().unique_by(first_hop).cloned().map(Feed::Literal));
        }
        if feeds.is_empty() {
            feeds = variables(&reads.pickers);
        }
        feeds.truncate(MAX_FEEDS);
        feeds
    }
}
