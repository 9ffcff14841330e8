//! A file's errors from before a change: remembered, or else asked for by showing the server the old text.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::FutureExt;

use super::Tracker;
use super::ledger::Baseline;
use crate::client::{Checked, Client, Past, Run};
use crate::failure::Result;
use crate::fleet::{InUse, Purpose};
use crate::path;
use crate::text::words::mentions;
use crate::text::{Text, diff};
use crate::workspace::blocking;
use crate::workspace::sources::Before;

/// With more deleted files than this, a moved one is only known by its name or its exact text.
const MAX_LIKENESS_TESTS: usize = 20;

/// Where a check of a whole project stood before the changes that are not yet judged.
pub struct Mark {
    client: Arc<Client>,
    epoch: u64,
    run: Option<Arc<Run>>,
}

impl Tracker {
    /// cargo reads the disk, so its baseline must be had before the disk changes. A shell command does not wait for one.
    pub(super) async fn mark_checks(&self, file: Option<PathBuf>) {
        let launches = match &file {
            Some(file) if self.project.may_check_project(file) => {
                self.project.route(file, Purpose::Answering).await.into_iter().collect()
            }
            Some(file) => Vec::from_iter(self.builder_of(file)),
            None => self.project.live_clients().iter().map(|client| client.launch.clone()).collect(),
        };
        for launch in launches.iter().filter(|launch| launch.cargo.is_some()) {
            let Ok(client) = self.project.acquire(launch, Purpose::Answering) else { continue };
            if file.is_none() && client.initialized().now_or_never().is_none() {
                continue;
            }
            let is_settled = {
                let ledger = self.ledger();
                ledger.marks.iter().any(|mark| Arc::ptr_eq(&mark.client, &client))
                    || ledger.origins.keys().any(|file| launch.language(file).is_some())
            };
            // Once the disk has changed it is too late: a check would take the new errors for old.
            let Ok(epoch) = client.sync().await else { continue };
            if is_settled || self.project.is_indexed() && self.is_disturbed().await {
                continue;
            }
            let run = client.last_run(epoch);
            let is_exact = run.as_ref().is_some_and(|run| run.epoch == epoch);
            self.ledger().marks.push(Mark { client: Arc::clone(&client), epoch, run });
            let check = (!is_exact).then(|| tokio::spawn(self.clone().renew_mark(client)));
            if let Some(check) = check.filter(|_| file.is_some()) {
                let _ = check.await;
            }
        }
    }

    async fn renew_mark(self, client: InUse) {
        let revision = self.ledger().revision;
        // cargo's first run can write the lockfile, which counts as a change.
        for _ in 0..2 {
            let checked = client.check_project().await;
            if self.is_disturbed().await || self.ledger().revision != revision {
                return;
            }
            if let Ok(run) = checked {
                let mut ledger = self.ledger();
                if let Some(mark) = ledger.marks.iter_mut().find(|mark| Arc::ptr_eq(&mark.client, &client)) {
                    (mark.epoch, mark.run) = (run.epoch, Some(run));
                }
                return;
            }
        }
    }

    /// The check from before the changes, and whether nothing else came between.
    pub(super) fn marked_run(&self, client: &Arc<Client>) -> Option<(Arc<Run>, bool)> {
        let ledger = self.ledger();
        let mark = ledger.marks.iter().find(|mark| Arc::ptr_eq(&mark.client, client))?;
        let run = client.last_run(mark.epoch).or(mark.run.clone())?;
        Some((run.clone(), run.epoch == mark.epoch))
    }

    /// Checks a file while nothing is going on, so that a change to it needs one check and not two.
    pub(super) async fn learn_baseline(&self, client: &Arc<Client>, file: PathBuf) {
        self.intake().await;
        let key = (client.id().to_owned(), file);
        let revision = {
            let ledger = self.ledger();
            (!ledger.has_work() && ledger.claims.is_empty() && !ledger.known.contains_key(&key))
                .then_some(ledger.revision)
        };
        let (Some(revision), Ok(_)) = (revision, client.sync().await) else { return };
        let checked = client.check(std::slice::from_ref(&key.1)).await.remove(0);
        let is_calm = !self.is_disturbed().await;
        let mut ledger = self.ledger();
        if is_calm
            && ledger.revision == revision
            && let Ok(checked) = checked
        {
            ledger.known.insert(key, checked.at_least(self.settings().severity));
        }
    }

    /// The baselines that can be had for files with these errors now. Fails if a new attempt would get more.
    pub(super) async fn baselines(
        &self,
        client: &Client,
        now: &[(PathBuf, Checked)],
    ) -> Result<HashMap<PathBuf, Baseline>> {
        let (mut found, mut wanted) = (HashMap::new(), Vec::new());
        let origins: BTreeMap<_, _> = {
            let ledger = self.ledger();
            for (file, checked) in now {
                let key = (client.id().to_owned(), file.clone());
                match ledger.known.get(&key) {
                    Some(before) => {
                        found.insert(file.clone(), Baseline::exact(before.clone()));
                    }
                    None if ledger.needs_baseline(&key, checked) => wanted.push(file.clone()),
                    None => {}
                }
            }
            let own = ledger.origins.iter().filter(|(file, _)| client.launch.language(file).is_some());
            own.map(|(file, before)| (file.clone(), before.clone())).collect()
        };
        if wanted.is_empty() {
            return Ok(found);
        }
        let History { past, former } = blocking(move || History::new(&origins, &wanted)).await;
        for (file, _) in former.iter().filter(|(_, former)| former.is_none()) {
            let had =
                self.ledger().departed.get(file).map_or(Some(Checked::default()), |had| had.get(client.id()).cloned());
            found.extend(had.map(|had| (file.clone(), Baseline::exact(had))));
        }

        let (files, formers): (Vec<_>, Vec<_>) =
            former.into_iter().filter_map(|(file, former)| Some((file, former?))).unzip();
        let Some(past) = past.filter(|_| !files.is_empty()) else { return Ok(found) };
        let deleted: Vec<_> = past.keys().filter(|file| !file.exists()).map(|file| path::module_name(file)).collect();
        for (file, before) in files.into_iter().zip(client.check_past(&past, &formers).await.unwrap_or_default()) {
            let mut before = match before {
                Ok(before) => before.at_least(self.settings().severity),
                Err(failure) if failure.outdated => return Err(failure),
                Err(_) => continue,
            };
            // Some servers cannot import a file that is open but not on disk. It could be imported then.
            let text = before.text.clone();
            let names_deleted = |line: &str| deleted.iter().any(|name| mentions(line, name));
            before.diagnostics.retain(|error| {
                !(names_deleted(text.line(error.at.line as usize - 1)) && names_deleted(&error.message))
            });
            found.insert(file, Baseline::exact(before));
        }
        Ok(found)
    }
}

struct History {
    /// `None` if some old text is not known.
    past: Option<Past>,
    /// The name that each wanted file had; `None` for a new one.
    former: Vec<(PathBuf, Option<PathBuf>)>,
}

impl History {
    fn new(origins: &BTreeMap<PathBuf, Before>, wanted: &[PathBuf]) -> Self {
        let text = |(file, before): (&PathBuf, &Before)| {
            Some((file.clone(), if matches!(before, Before::Absent) { None } else { Some(before.text()?) }))
        };
        let past: Option<Past> =
            (origins.len() <= Client::MAX_PAST).then(|| origins.iter().map(text).collect()).flatten();
        let deleted: Vec<_> = origins
            .iter()
            .filter(|(file, _)| !file.exists())
            .filter_map(|(file, before)| Some((file, before.text()?)))
            .collect();
        let former = |file: &PathBuf| match origins.get(file) {
            Some(Before::Absent) => moved_from(file, &deleted),
            _ => Some(file.clone()),
        };
        Self { past, former: wanted.iter().map(|file| (file.clone(), former(file))).collect() }
    }
}

/// The deleted file that a new one most likely is.
fn moved_from(file: &Path, deleted: &[(&PathBuf, Arc<Text>)]) -> Option<PathBuf> {
    let text = crate::workspace::read(file, crate::workspace::ANY_SIZE).ok().filter(|_| !deleted.is_empty())?;
    let likely = deleted.iter().filter(|(old, was)| {
        deleted.len() <= MAX_LIKENESS_TESTS || old.file_name() == file.file_name() || **was == text
    });
    let scored = likely.map(|(old, was)| (diff::likeness(was.as_str(), text.as_str()), *old));
    scored.filter(|(likeness, _)| *likeness >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, old)| old.clone())
}
