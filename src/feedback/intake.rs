//! Taking changes on disk into the ledger, as the model's or as somebody else's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Tracker;
use super::ledger::{Claims, Due};
use crate::client::Launch;
use crate::path;
use crate::workspace::sources::{Before, Edits, Sources};
use crate::workspace::{self, blocking, git};

impl Tracker {
    /// Does nothing while a batch is under way. Gives whether the model changed anything that is to be judged.
    pub(super) async fn intake(&self) -> bool {
        let (this, that) = (self.clone(), self.clone());
        let has_change = match self.project.sources(move |sources| this.take_in(Some(sources))).await {
            Some(has_change) => has_change,
            None => blocking(move || that.take_in(None)).await,
        };
        let is_idle = {
            let ledger = self.ledger();
            ledger.has_work() && !ledger.is_judging() && !ledger.claims.is_open
        };
        if is_idle {
            self.start_judging();
        }
        has_change
    }

    fn take_in(&self, mut sources: Option<&mut Sources>) -> bool {
        let (project, is_on) = (&self.project, self.settings().is_on());
        let mut ledger = self.ledger();
        if ledger.claims.is_open {
            return false;
        }
        let Claims { mut named, mut anything, head, .. } = std::mem::take(&mut ledger.claims);
        let Edits { mut code, mut other } = sources.as_deref_mut().map(Sources::take_edits).unwrap_or_default();
        named.retain(|file, before| has_changed(file, before));
        if (!code.is_empty() || !named.is_empty()) && anything && git::head(&project.place.cwd) != head {
            ledger.abandon();
            other.extend(std::mem::take(&mut named).into_keys());
            anything = false;
        }

        let mut own: BTreeMap<PathBuf, Before> = if anything { std::mem::take(&mut code) } else { BTreeMap::new() };
        let manifests = other.iter().filter(|file| anything || named.contains_key(*file));
        let rebuilt: Vec<_> = manifests.filter_map(|file| self.built_by(file, sources.as_deref()?)).collect();
        for (file, before) in named {
            code.remove(&file);
            let is_visible = sources
                .as_deref_mut()
                .map_or_else(|| project.visible().file(&file), |sources| sources.is_visible(&file));
            if is_visible && project.languages.of(&file).is_some() && self.builder_of(&file).is_none() {
                own.insert(file, before);
            }
        }
        for file in rebuilt {
            own.entry(file).or_insert(Before::Unknown);
        }

        let may_matter = |file: &PathBuf| project.languages.of(file).is_some() || file.is_dir();
        if !code.is_empty() || other.iter().any(may_matter) {
            ledger.stop_judging();
            ledger.doubt();
            ledger.is_mixed |= code.keys().any(|file| ledger.origins.contains_key(file));
            for file in code.keys().filter(|file| !file.exists()) {
                ledger.forget(file);
            }
        }
        if own.is_empty() {
            return false;
        }
        ledger.touched.extend(own.keys().cloned());
        if is_on {
            ledger.stop_judging();
            for debt in ledger.owed.values_mut() {
                debt.due = debt.due.max(Due::Overdue);
            }
            ledger.owe_untold();
            ledger.news.has_change = true;
            for (file, before) in own {
                ledger.origins.entry(file.clone()).or_insert_with(|| before.clone());
                ledger.fresh.entry(file).or_insert(before);
            }
        } else {
            ledger.interrupt();
        }
        is_on
    }

    /// The running server whose check of a whole project reads this manifest.
    pub(super) fn builder_of(&self, manifest: &Path) -> Option<Arc<Launch>> {
        let is_marker =
            |launch: &Launch| launch.server.root_markers.iter().any(|marker| manifest.ends_with(marker.name()));
        let mut launches = self.project.live_clients().into_iter().map(|client| client.launch.clone());
        launches.find(|launch| launch.cargo.is_some() && manifest.starts_with(launch.root()) && is_marker(launch))
    }

    /// A changed manifest is judged by checking its project, for which any one of its files stands.
    fn built_by(&self, manifest: &Path, sources: &Sources) -> Option<PathBuf> {
        let launch = self.builder_of(manifest)?;
        sources
            .paths()
            .find(|file| file.starts_with(path::folder(manifest)) && launch.language(file).is_some())
            .cloned()
    }

    /// Whether code has changed on disk that the ledger does not know of yet.
    pub(super) async fn is_disturbed(&self) -> bool {
        let named = self.ledger().claims.named.clone();
        self.project.has_edits().await.unwrap_or_else(|| named.iter().any(|(file, before)| has_changed(file, before)))
    }
}

fn has_changed(file: &Path, before: &Before) -> bool {
    match (workspace::read(file, workspace::ANY_SIZE), before) {
        (Ok(now), Before::Read(then)) => now != **then,
        (Err(workspace::Unreadable::Missing), Before::Absent) => false,
        _ => !file.is_dir(),
    }
}
