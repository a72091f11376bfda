//! Matches plans to the folders of one set of sources.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::choice::{self, Attempt, Misfit};
use super::folders::Folders;
use super::layout::Layout;
use super::native_syntax::parse_template;
use super::revision::{self, BaseAndSources};
use super::terragrunt::Units;
use super::tfvars::Tfvars;
use super::{SourceFile, Surroundings};
use crate::input::base::Base;
use crate::plan::Plan;
use crate::plan::config::{Files, GivenFile, join_paths};
use crate::prose::Draft;

/// The folder that a plan takes for its root module.
#[derive(Clone)]
pub struct Claim {
    root: String,
    /// The batch that brought it.
    pub batch: usize,
    pub misfit: Misfit,
    /// The limits that were reached in comparing it with its base.
    pub notices: Vec<Draft>,
}

impl Claim {
    /// The same for two plans that take one version of one folder.
    pub fn folder(&self) -> (&str, usize) {
        (&self.root, self.batch)
    }
}

/// Sources to match plans to.
pub struct Library<'a> {
    sources: &'a [SourceFile],
    surroundings: &'a Surroundings,
    layout: Layout<'a>,
}

/// What the plans that use one library share.
pub struct FolderMatcher<'a> {
    library: &'a Library<'a>,
    folders: Folders<'a>,
    tfvars: Tfvars<'a>,
    files: Files,
    base: &'a Base,
    compared: Option<BaseAndSources<'a>>,
    units: Units<'a>,
}

impl<'a> Library<'a> {
    pub fn new(sources: &'a [SourceFile], surroundings: &'a Surroundings) -> Self {
        Self { sources, surroundings, layout: Layout::new(sources, &surroundings.folders) }
    }

    /// How badly the best of its folders fits.
    pub fn misfit(&self, plan: &Plan) -> Misfit {
        let folders = Folders::new(&self.layout);
        let (none, saved) = (BTreeMap::new(), []);
        let units = Units::new(&none, &self.layout);
        let attempts = choice::attempts(&folders, self.surroundings, plan, (&saved, &units));
        attempts.iter().map(Attempt::misfit).min().unwrap_or(Misfit::Unrelated)
    }

    pub fn share(&'a self, plans: &mut [&mut Plan], base: &'a Base) -> FolderMatcher<'a> {
        let Self { sources, surroundings, layout } = self;
        let mut units = Units::new(&surroundings.units, layout);
        units.assign(plans, layout);
        let files = surroundings.companions.iter().map(|(path, bytes)| {
            let path = join_paths("", path);
            let file = GivenFile::new(layout.shown(&path).into(), bytes.clone(), parse_template);
            (path, file)
        });
        let compared = match base {
            Base::Compared { files: changed, downloads } => {
                let old_downloads = Layout::new(downloads, &[]);
                Some(BaseAndSources { layout, sources, surroundings, changed, old_downloads })
            }
            _ => None,
        };
        let (folders, tfvars) = (Folders::new(layout), Tfvars::new(sources, layout));
        FolderMatcher {
            library: self,
            folders,
            tfvars,
            files: Files::new(files.collect()),
            base,
            compared,
            units,
        }
    }
}

impl FolderMatcher<'_> {
    /// Gives a plan the sources that belong to it, with notices for whatever does not fit. Of equal
    /// folders it prefers those that came in the last of `batches`. The sources of the `saved` plans
    /// are theirs alone.
    pub fn attach(&self, plan: &mut Plan, batches: &[usize], saved: &[&str]) -> Option<Claim> {
        let Library { surroundings, layout, .. } = self.library;
        plan.revision = match self.base {
            Base::Unplaced(patches) => Some(revision::of_patches(patches)),
            _ => None,
        };
        (plan.sources, plan.unfit_sources, plan.source_notices) = Default::default();
        let attempts = choice::attempts(&self.folders, surroundings, plan, (saved, &self.units));
        let batch_of = |root: &str| surroundings.batches.get(root).copied().unwrap_or_default();
        let recency = |root: &str| batches.iter().position(|&batch| batch == batch_of(root));
        let chosen = choice::choose(attempts, &self.folders, &self.tfvars, plan, recency);
        let Some((chosen, notices)) = chosen else {
            plan.source_notices.extend(choice::unused(layout, saved));
            return None;
        };
        plan.source_notices = notices;
        plan.files =
            layout.home(chosen.root).map(|it| self.files.seen_from(it)).unwrap_or_default();
        let misfit = chosen.misfit();
        if !misfit.is_usable() {
            plan.unfit_sources = Some(Rc::new(chosen.module));
            return None;
        }
        let mut notices = Vec::new();
        if let Some(compared) = &self.compared {
            match compared.revision(plan, &chosen.module, (chosen.root, chosen.tool)) {
                Ok((revision, limits)) => (plan.revision, notices) = (Some(revision), limits),
                Err(notice) => plan.source_notices.push(notice),
            }
        }
        plan.sources = Some(Rc::new(chosen.module));
        Some(Claim { root: chosen.root.into(), batch: batch_of(chosen.root), misfit, notices })
    }
}
