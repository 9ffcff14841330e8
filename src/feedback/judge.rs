//! The task that checks what the ledger owes. It stops at any change, and the next one takes up what is left.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;

use super::Tracker;
use super::ledger::{Baseline, Due, Ledger};
use super::outline::Family;
use super::pace::Pace;
use super::scope::Reached;
use crate::client::{Checked, Client};
use crate::config::Scope;
use crate::failure::{Failure, Result, Status};
use crate::fleet::{Group, Purpose};

/// Results are taken in at least this often, so that a report that cannot wait has most of them.
const SLICE: Duration = Duration::from_millis(300);
/// Past this, the search for dependents is worth a check of the changed files beside it, though that is asked again.
const SLOW_SEARCH: Duration = Duration::from_millis(10);
const MAX_SLICE: usize = 8 * Client::BATCH;
const ATTEMPTS: usize = 3;

struct Judge {
    tracker: Tracker,
    revision: u64,
}

/// The disk or the ledger has moved on.
struct Overtaken;

/// Why a server's check ends early.
enum Stop {
    Overtaken,
    /// The server's, and so for all the files that are left.
    Failed(Failure),
}

impl From<Overtaken> for Stop {
    fn from(_: Overtaken) -> Self {
        Self::Overtaken
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl Tracker {
    pub(super) fn start_judging(&self) {
        let mut ledger = self.ledger();
        ledger.stop_judging();
        let (tracker, revision) = (self.clone(), ledger.revision);
        ledger.job = Some(tokio::spawn(async move { Judge { tracker, revision }.run().await }).abort_handle());
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        let _ = self.update(Ledger::finish_job);
    }
}

impl Judge {
    fn update<T>(&self, change: impl FnOnce(&mut Ledger) -> T) -> Result<T, Overtaken> {
        self.tracker.update(|ledger| if ledger.revision == self.revision { Ok(change(ledger)) } else { Err(Overtaken) })
    }

    /// Results count only if they are for the very text that the ledger knows of.
    async fn commit(&self, change: impl FnOnce(&mut Ledger)) -> Result<(), Overtaken> {
        if self.tracker.is_disturbed().await { Err(Overtaken) } else { self.update(change) }
    }

    async fn run(&self) -> Result<(), Overtaken> {
        self.owe_reach().await?;
        let mut owed: Vec<_> = self.update(|ledger| ledger.owed.clone())?.into_iter().collect();
        owed.sort_by_key(|(_, debt)| *debt);
        let groups =
            self.tracker.project.assign(owed.into_iter().map(|(file, _)| file), Purpose::Answering, true).await;
        self.update(|ledger| {
            for debt in ledger.owed.values_mut() {
                debt.servers = 0;
            }
            for file in groups.iter().flat_map(|group| &group.files) {
                if let Some(debt) = ledger.owed.get_mut(file) {
                    debt.servers += 1;
                }
            }
        })?;
        join_all(groups.iter().map(|group| self.group(group))).await.into_iter().collect()
    }

    /// Adds the changed files, and those that they reach, to what is owed.
    async fn owe_reach(&self) -> Result<(), Overtaken> {
        let (project, scope) = (&self.tracker.project, self.tracker.settings().scope);
        let fresh = self.update(|ledger| ledger.fresh.clone())?;
        let changed: Vec<_> = fresh.keys().cloned().collect();
        let shared = project.clone();
        let mut search = pin!(project.sources(move |sources| Reached::new(sources, &shared, &fresh, scope)));
        let reached = match tokio::time::timeout(SLOW_SEARCH, &mut search).await {
            Ok(reached) => reached,
            Err(_) => {
                self.tracker.give_head_start(&changed, true);
                search.await
            }
        };
        let is_followed = |file: &PathBuf| {
            let has_dependents_found = scope == Scope::Workspace
                || scope == Scope::Dependents && Family::of(file, &project.languages).is_some();
            project.may_check_project(file)
                || has_dependents_found && reached.is_some() && file.starts_with(&project.place.cwd)
        };
        let narrow: Vec<_> = changed.iter().filter(|file| !is_followed(file)).collect();
        // A deleted file is no use to ask about, unless that checks its whole project.
        let (present, gone): (Vec<_>, Vec<_>) =
            changed.iter().partition(|file| file.is_file() || project.may_check_project(file));
        self.update(|ledger| {
            ledger.fresh.clear();
            if !narrow.is_empty() {
                ledger.news.is_narrow = true;
                // The changed files' own baselines are from before the change, and still hold.
                let own: Vec<_> = ledger.known.extract_if(|(_, file), _| changed.binary_search(file).is_ok()).collect();
                ledger.doubt();
                ledger.known.extend(own);
            }
            for file in gone {
                ledger.forget(file);
            }
            let Reached { likely, remote } = reached.unwrap_or_default();
            for file in present.into_iter().cloned().chain(likely) {
                ledger.owe(file, Due::Now);
            }
            ledger.owe_remote(remote);
        })
    }

    async fn group(&self, group: &Group) -> Result<(), Overtaken> {
        let (mut rest, mut attempt) = (&group.files[..], 1);
        let failure = loop {
            match self.check(group, &mut rest).await {
                Ok(()) => return Ok(()),
                Err(Stop::Overtaken) => return Err(Overtaken),
                Err(Stop::Failed(failure)) if failure.outdated && attempt < ATTEMPTS => attempt += 1,
                Err(Stop::Failed(failure)) => break failure,
            }
        };
        let id = group.launch.as_ref().ok().map(|launch| launch.id.as_str());
        self.update(|ledger| ledger.give_up(id, &failure, rest))
    }

    /// Takes files off the front of `rest` as they are done.
    async fn check(&self, group: &Group, rest: &mut &[PathBuf]) -> Result<(), Stop> {
        let (client, _) = self.tracker.project.current(&group.launch.clone()?, Purpose::Answering).await?;
        if client.checks_project() {
            return self.check_project(&client, rest).await;
        }
        let mut pace = Pace::default();
        while !rest.is_empty() {
            let (results, fatal) = self.check_slice(&client, rest, &mut pace).await;
            let (done, left) = rest.split_at(results.len());
            self.take_in(&client, done.iter().cloned().zip(results).collect()).await?;
            *rest = left;
            fatal.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    /// The results for the first of the files, and what ended the check.
    async fn check_slice(
        &self,
        client: &Arc<Client>,
        files: &[PathBuf],
        pace: &mut Pace,
    ) -> (Vec<Result<Checked>>, Option<Failure>) {
        // A slice ends with the batch's own files, which a report may be waiting for.
        let alike = {
            let ledger = self.tracker.ledger();
            let due = |file: &PathBuf| ledger.owed.get(file).map(|debt| debt.due);
            let first = due(&files[0]);
            &files[..files.iter().take(MAX_SLICE).take_while(|file| due(file) == first).count()]
        };
        let (severity, mut results, began) = (self.tracker.settings().severity, Vec::new(), Instant::now());
        // Asking for baselines makes a server forget its work, so it is done once for as many files as time allows.
        let mut needs_baselines = false;
        while results.is_empty() || results.len() < alike.len() && needs_baselines && began.elapsed() < SLICE {
            let rest = &alike[results.len()..];
            let (chunk, asked) = (pace.chunk(rest), Instant::now());
            client.open_ahead(chunk, rest);
            let checked = client.check(chunk).await;
            pace.took(asked.elapsed());
            if let Some(failure) = Failure::ending(&checked) {
                return (results, Some(failure));
            }
            let ledger = self.tracker.ledger();
            for (file, result) in chunk.iter().zip(checked) {
                let (key, result) =
                    ((client.id().to_owned(), file.clone()), result.map(|checked| checked.at_least(severity)));
                needs_baselines |= !ledger.known.contains_key(&key)
                    && result.as_ref().is_ok_and(|now| ledger.needs_baseline(&key, now));
                results.push(result);
            }
        }
        (results, None)
    }

    async fn take_in(&self, client: &Client, results: Vec<(PathBuf, Result<Checked>)>) -> Result<(), Stop> {
        let (mut now, mut failed, mut foreign) = (Vec::new(), Vec::new(), Vec::new());
        for (file, result) in results {
            match result {
                Ok(checked) if checked.left_out && !checked.diagnostics.is_empty() => foreign.push(file),
                Ok(checked) => now.push((file, checked)),
                Err(failure) => failed.push((file, failure)),
            }
        }
        let mut baselines = self.tracker.baselines(client, &now).await?;
        let committed = self.commit(|ledger| {
            for (file, checked) in now {
                let baseline = baselines.remove(&file);
                ledger.record((client.id().to_owned(), file), checked, baseline);
            }
            for (file, failure) in failed {
                ledger.give_up(Some(client.id()), &failure, &[file]);
            }
            let (changed, reached): (Vec<_>, Vec<_>) =
                foreign.into_iter().partition(|file| ledger.origins.contains_key(file));
            ledger.give_up(
                Some(client.id()),
                &Status::Unsupported.because("The project's own configuration leaves it out."),
                &changed,
            );
            for file in &reached {
                ledger.pay(file);
            }
            note_caveats(ledger, client);
        });
        Ok(committed.await?)
    }

    async fn check_project(&self, client: &Arc<Client>, files: &[PathBuf]) -> Result<(), Stop> {
        let before = self.tracker.marked_run(client);
        let run = client.check_project().await?;
        let (launch, now) = (client.launch.clone(), run.clone());
        let listed = self.tracker.project.sources(move |sources| {
            let own = sources.paths().filter(|file| file.starts_with(launch.root()) && launch.language(file).is_some());
            let own: Vec<_> = own.filter(|file| now.of(file).is_ok() || !now.vouches_for(file)).cloned().collect();
            own.into_iter()
                .chain(now.files.keys().filter(|file| sources.is_visible(file)).cloned())
                .collect::<BTreeSet<_>>()
        });
        let mut all = listed.await.unwrap_or_else(|| run.files.keys().cloned().collect());
        all.extend(files.iter().cloned());
        let is_ours = |file: &&PathBuf| file.starts_with(client.launch.root());
        all.extend(self.tracker.ledger().standing_files(client.id()).filter(is_ours).cloned());
        let (present, gone): (Vec<_>, Vec<_>) = all.into_iter().partition(|file| file.is_file());
        let severity = self.tracker.settings().severity;
        let committed = self.commit(|ledger| {
            for file in &gone {
                ledger.forget(file);
            }
            for file in present {
                let key = (client.id().to_owned(), file.clone());
                let marked = before.as_ref().filter(|(run, _)| run.vouches_for(&file));
                let marked = marked.map(|(run, is_exact)| Baseline {
                    before: run.of(&file).unwrap_or_default().at_least(severity),
                    is_exact: *is_exact,
                });
                // A crate that cargo did not get to keeps its baseline until it does.
                let baseline = marked.or_else(|| ledger.known.get(&key).cloned().map(Baseline::exact));
                match run.of(&file) {
                    Ok(now) => ledger.record(key, now.at_least(severity), baseline),
                    Err(failure) => {
                        ledger.known.extend(
                            baseline.filter(|baseline| baseline.is_exact).map(|baseline| (key, baseline.before)),
                        );
                        ledger.give_up(None, &failure, &[file]);
                    }
                }
            }
            note_caveats(ledger, client);
        });
        Ok(committed.await?)
    }
}

fn note_caveats(ledger: &mut Ledger, client: &Client) {
    ledger.news.caveats.retain(|(id, _)| id != client.id());
    ledger.news.caveats.extend(client.caveats().into_iter().map(|caveat| (client.id().to_owned(), caveat)));
}
