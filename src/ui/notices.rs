//! What limits a review, above the panels: the gravest in a line each, and the rest on request.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use itertools::Itertools;
use leptos::prelude::*;
use rustc_hash::FxBuildHasher;

use super::archive::fingerprint;
use super::browser::tab_storage;
use super::intake::{self, Pick};
use super::session::Session;
use super::text::sentence;
use super::widgets::{
    Button, block, icon, icons, live, nothing, severity_icon, severity_name, span,
};
use crate::review::{Severity, doubt_notice};
use crate::secret::Sentence;
use crate::worker::{Held, Intent};

/// A review's notices have no severity. These say nothing against the plan or the input, and any
/// other is taken for a warning.
const ROUTINE: [&str; 6] = [
    "Plan text hides unchanged",
    "This is the stream from",
    "Each change to a resource only puts back",
    " are not compared: ",
    "so none is compared",
    " among the sources. ",
];

const ADD_FOLDER: (&str, Pick) = ("Add the folder", Pick::Folder);
const ADD_FILES: (&str, Pick) = ("Add files", Pick::Files);

struct Notice {
    severity: Severity,
    text: Sentence,
    offers: &'static [(&'static str, Pick)],
    /// In the tab's storage once it is dismissed.
    key: String,
}

pub fn notices(session: Session) -> AnyView {
    let is_dismissed = |it: &Notice| tab_storage().and_then(|tab| tab.get_item(&it.key).ok()?);
    let mut all = gathered(session);
    all.retain(|notice| is_dismissed(notice).is_none());
    let (all, is_whole) = (RwSignal::new(all), RwSignal::new(false));
    let few = move || if session.app.is_narrow.get() { 1 } else { 2 };
    let banners = live(move || {
        let count = if is_whole.get() { usize::MAX } else { few() };
        let banner = |(at, notice)| banner(session, notice, move || dismiss(all, at));
        all.read().iter().enumerate().take(count).map(banner).collect_vec().into_any()
    });
    let rest = live(move || match all.read().len().saturating_sub(few()) {
        count if count > 0 && !is_whole.get() => span("", format!("{count} more")),
        _ => nothing(),
    });
    let unfold = Button::new("disclosure", vec![rest, icon(icons::NEXT)], move || {
        is_whole.update(|is_whole| *is_whole = !*is_whole)
    });
    let unfold = unfold.state("aria-expanded", move || is_whole.get());
    view! {
        <div class="notices" class:whole=move || is_whole.get() hidden=move || all.read().is_empty()>
            <div class="banners">{banners}</div>
            {unfold.labelled("All notices, in full").view()}
        </div>
    }
    .into_any()
}

fn dismiss(all: RwSignal<Vec<Notice>>, at: usize) {
    let notice = all.write().remove(at);
    tab_storage().map(|tab| tab.set_item(&notice.key, ""));
}

/// The gravest first, and each once.
fn gathered(session: Session) -> Vec<Notice> {
    let opened = session.opened();
    let plan = opened.plan();
    let notice = |severity, text: Sentence, offers| {
        // A note that is read once is read for all plans. A warning is about this one.
        let about = (severity > Severity::Note).then(|| (fingerprint(plan), plan.name.as_str()));
        let key =
            format!("whyplan-dismissed-{:x}", FxBuildHasher.hash_one((plan.text(&text), about)));
        Notice { severity, text, offers, key }
    };
    let stated = plan.notices.iter().chain(&opened.review.notices).enumerate().map(|(at, text)| {
        let is_routine = ROUTINE.iter().any(|words| plan.text(text).contains(words));
        let severity = if is_routine { Severity::Note } else { Severity::Warning };
        // That it failed or is partial is a plan's first notice.
        notice(plan.alarm().filter(|_| at == 0).unwrap_or(severity), text.clone(), &[][..])
    });
    let lack = lack(session).map(|(text, offers)| notice(Severity::Note, text, offers));
    let mut all = lack.into_iter().chain(stated).unique_by(|it| plan.text(&it.text)).collect_vec();
    all.sort_by_key(|notice| Reverse(notice.severity));
    all
}

/// The input that would make the answer certain, and the ways to give it.
fn lack(session: Session) -> Option<(Sentence, &'static [(&'static str, Pick)])> {
    let (app, opened) = (session.app, session.opened());
    let has_files = app.has_files.get_untracked();
    let words = match app.base.get_untracked().filter(|_| has_files) {
        Some(Held::Diff) => "Without the .tf files, what each edit causes is a guess.",
        Some(Held::BaseFolder) => {
            "The base folder is here. It waits for the .tf files as they are now."
        }
        Some(Held::Edits) | None => {
            let text = doubt_notice(opened.plan().would_settle.as_ref()?);
            let can_add = opened.plan().wants_sources && has_files;
            return Some((text, if can_add { &[ADD_FOLDER, ADD_FILES] } else { &[] }));
        }
    };
    Some((Sentence::new(words), &[ADD_FOLDER]))
}

fn banner(session: Session, notice: &Notice, dismiss: impl Fn() + 'static) -> AnyView {
    let offer = |&(text, what): &(&str, Pick)| {
        Button::text("button small", text, move || intake::pick(session.app, what, Intent::Add))
            .view()
    };
    let mut words = vec![sentence(session, session.opened().plan(), &notice.text, 0)];
    words.extend(notice.offers.iter().map(offer));
    let class = match notice.severity {
        Severity::Danger => "failed",
        other => severity_name(other),
    };
    view! {
        <div class=format!("banner {class}")>
            {severity_icon(notice.severity)}
            {block("words", words)}
            {Button::icon(icons::CLOSE, "Dismiss", dismiss).view()}
        </div>
    }
    .into_any()
}
