//! Whose files a block is in. A fix cannot be made in a downloaded module.

use crate::finding::Fix;
use crate::finding::situation::Situation;
use crate::plan::config::is_local_origin;
use crate::plan::{InstanceId, ModuleId, without_keys};
use crate::secret::Sentence;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Own,
    /// Within this module, which the user's files call.
    Downloaded(ModuleId),
    /// Within this module, of which the input does not say where it is from.
    Unknown(ModuleId),
}

impl Situation<'_> {
    pub fn home(&self, module: ModuleId) -> Home {
        let modules = &self.index.modules;
        let called = self.index.enclosing(module).filter(|&it| modules[it].parent.is_some());
        let foreign = called.filter_map(|it| match modules[it].call {
            Some(call) if call.origin.is_empty() || is_local_origin(&call.origin) => None,
            Some(_) => Some(Home::Downloaded(it)),
            None => Some(Home::Unknown(it)),
        });
        foreign.last().unwrap_or(Home::Own)
    }

    pub fn home_of(&self, id: InstanceId) -> Home {
        self.home(self.index.resource_of(id).module)
    }

    /// A module as its call names it.
    pub fn module_name(&self, module: ModuleId) -> Sentence {
        Sentence::default().code(self.text(&without_keys(self.index.modules[module].address)))
    }

    /// `fix`, which puts `setting` into the blocks of these instances, as far as the user can.
    pub fn in_blocks_of(&self, ids: &[InstanceId], setting: &'static str, fix: Fix) -> Fix {
        let homes = || ids.iter().map(|&id| self.home_of(id));
        let downloaded = homes().find_map(|home| match home {
            Home::Downloaded(module) => Some(module),
            _ => None,
        });
        let has_own = homes().any(|home| !matches!(home, Home::Downloaded(_)));
        match downloaded {
            Some(module) if has_own => fix.and(
                Sentence::new("That cannot be done in ")
                    .then(self.module_name(module))
                    .words(", which is downloaded."),
            ),
            Some(module) => Fix::words(
                Sentence::default()
                    .code(setting)
                    .words(" cannot be set from your files, because ")
                    .then(self.module_name(module))
                    .words(" is downloaded."),
            ),
            None => homes()
                .find(|&home| home != Home::Own)
                .into_iter()
                .fold(fix, |fix, home| self.if_own(home, fix)),
        }
    }

    /// `fix`, with a caveat where the module may not be the user's to edit.
    pub fn if_own(&self, home: Home, fix: Fix) -> Fix {
        let Home::Unknown(module) = home else { return fix };
        fix.and(Sentence::new("(Not if ").then(self.module_name(module)).words(" is downloaded.)"))
    }
}
