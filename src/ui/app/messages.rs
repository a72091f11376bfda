//! Progress, errors and passing words.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{App, Dialog};
use crate::prose::Draft;
use crate::ui::browser;
use crate::workspace::InputError;

const TOAST_MILLISECONDS: u32 = 2500;
const MILLISECONDS_PER_LETTER: u32 = 80;

impl App {
    pub(super) fn settle(self) {
        self.error.set(None);
        self.dialog.set(None);
        self.progress.set(None);
    }

    pub fn fail(self, error: InputError) {
        self.progress.set(None);
        self.dialog.set(None);
        self.error.set(Some(Arc::new(error)));
    }

    pub fn fail_with(self, problem: &str, remedy: &'static str) {
        self.fail(InputError { problem: Draft::new(problem), remedy: Draft::marked(remedy) });
    }

    pub fn say(self, message: impl Into<String>) {
        let message = message.into();
        let time = TOAST_MILLISECONDS.max(message.len() as u32 * MILLISECONDS_PER_LETTER);
        self.toast.set(Some(message));
        self.toast_timer.set_value(Some(Timeout::new(time, move || self.toast.set(None))));
    }

    pub fn copy(self, text: String, what: &'static str) {
        spawn_local(async move {
            if browser::write_clipboard(&text).await.is_ok() {
                return self.say(format!("Copied {what}"));
            }
            self.uncopied.set_value(text);
            self.dialog.set(Some(Dialog::Copy));
        });
    }
}
