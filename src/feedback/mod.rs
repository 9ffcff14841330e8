//! The errors that a conversation's changes brought. It knows neither napi nor wording.
//!
//! A batch of tool calls *claims* what it may change. When it ends, `intake` takes the changes into
//! the `ledger`, and a `judge` task checks the files that they reach against a baseline. A report is
//! whatever the ledger holds that has not been told.

mod baseline;
mod batch;
mod intake;
mod judge;
mod ledger;
mod matching;
mod namesakes;
mod outline;
mod pace;
mod reach;
mod scope;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::timeout;

pub use self::batch::{Batch, Effect};
use self::ledger::{Closed, Ledger};
pub use self::ledger::{Finding, Report};
pub use self::outline::use_deep_stacks;
use crate::config::{AtEnd, Feedback, milliseconds};
use crate::fleet::{Project, Purpose};
use crate::workspace::sources::Before;
use crate::workspace::{self, git};

/// The longest that a shell command waits for the first reading of the project.
const INDEX_WAIT: Duration = Duration::from_millis(250);
/// The most changed files that are checked ahead of their turn.
const HEAD_START: usize = 4;

/// Outlives a reload.
#[derive(Default)]
pub struct Conversation {
    pub batch: watch::Sender<Batch>,
    /// Set by `/lsp feedback`.
    pub settings: Mutex<Option<Feedback>>,
    ledger: Mutex<Ledger>,
    /// Ticks whenever the ledger changes.
    changed: watch::Sender<()>,
    warming: tokio::sync::Mutex<()>,
}

/// A conversation in one session.
#[derive(Clone)]
pub struct Tracker {
    pub conversation: Arc<Conversation>,
    pub project: Arc<Project>,
}

impl Tracker {
    pub fn settings(&self) -> Feedback {
        self.conversation.settings.lock().unwrap_or(self.project.config.feedback)
    }

    fn ledger(&self) -> parking_lot::MutexGuard<'_, Ledger> {
        self.conversation.ledger.lock()
    }

    fn update<T>(&self, change: impl FnOnce(&mut Ledger) -> T) -> T {
        let result = change(&mut self.ledger());
        self.conversation.changed.send_replace(());
        self.project.fleet.surroundings.activity.send_replace(());
        result
    }

    async fn until(&self, test: impl Fn(&Ledger) -> bool) {
        let mut changed = self.conversation.changed.subscribe();
        while !test(&self.ledger()) {
            let _ = changed.changed().await;
        }
    }

    /// Nothing watched the disk between two sessions.
    pub fn interrupt(&self) {
        self.update(Ledger::interrupt);
    }

    /// Leaves what is still to check for the next batch, so that it starts no server now.
    pub fn pause(&self) {
        self.update(Ledger::stop_judging);
    }

    /// The servers or their settings have changed.
    pub fn doubt(&self) {
        self.update(Ledger::doubt);
    }

    /// The errors that were brought and are still there.
    pub fn error_count(&self) -> usize {
        self.ledger().standing_count()
    }

    /// Notes what a tool call may change, before it runs.
    pub async fn before(&self, effect: Effect) {
        let (began, settings) = (Instant::now(), self.settings());
        let budget = (milliseconds(settings.wait_ms) / 2).saturating_sub(self.ledger().claims.waited);
        let file = match &effect {
            Effect::File(file) => Some(workspace::real(file)),
            _ => None,
        };
        if !self.ledger().claims.is_open {
            // A named file's old text is read below, so only a shell command has a reason to wait for the index.
            let may_wait = file.is_none() && !std::mem::replace(&mut self.ledger().has_awaited_index, true);
            let is_indexed =
                timeout(if may_wait { INDEX_WAIT.min(budget) } else { Duration::ZERO }, self.project.index())
                    .await
                    .is_ok();
            if is_indexed {
                let _ = timeout(budget, self.intake()).await;
            }
        }
        let before = file.as_deref().map(|file| match workspace::read(file, workspace::ANY_SIZE) {
            Ok(text) => Before::Read(Arc::new(text)),
            Err(workspace::Unreadable::Missing) => Before::Absent,
            Err(_) => Before::Unknown,
        });
        let is_first = self.ledger().claim(file.clone().zip(before), || git::head(&self.project.place.cwd));
        if settings.is_on() && (is_first || file.is_some()) {
            let _ = timeout(budget.saturating_sub(began.elapsed()), self.mark_checks(file)).await;
        }
        self.ledger().claims.waited += began.elapsed();
    }

    /// False only if `after` would have nothing to do. It never blocks, since pi's own thread asks.
    pub fn may_report(&self) -> bool {
        self.conversation.ledger.try_lock().is_none_or(|ledger| ledger.is_report_due())
    }

    /// The report for the end of a batch, within what is left of `waitMs`.
    pub async fn after(&self) -> Option<Report> {
        let settings = self.settings();
        let Closed { waited, named, anything } = self.ledger().close_claims()?;
        if anything {
            self.project.forget_routes();
        }
        if settings.is_on() {
            self.give_head_start(&named, false);
        }
        let this = self.clone();
        // It goes on behind a report that cannot wait for it.
        let intake = tokio::spawn(async move { this.intake().await });
        if !settings.after_edit || named.is_empty() && !self.project.is_indexed() {
            return None;
        }
        let judged = async {
            let mut is_owed = intake.await.unwrap_or(false);
            while is_owed {
                self.until(|ledger| !ledger.is_judging() || ledger.is_batch_judged()).await;
                // A judge stops when somebody else changes a file. Taking that in starts the next.
                is_owed = !self.ledger().is_batch_judged();
                if is_owed {
                    self.intake().await;
                    is_owed = self.ledger().is_judging();
                }
            }
        };
        let _ = timeout(milliseconds(settings.wait_ms).saturating_sub(waited), judged).await;
        self.update(|ledger| ledger.take_report(|file| self.project.languages.is_code(file)))
    }

    /// Tells running servers of changed files now, so that they work while the dependents are looked for.
    fn give_head_start(&self, files: &[PathBuf], with_check: bool) {
        for client in self.project.live_clients() {
            let is_its =
                |file: &&PathBuf| file.starts_with(client.launch.root()) && client.launch.language(file).is_some();
            let own: Vec<_> = files.iter().filter(is_its).take(HEAD_START).cloned().collect();
            // The others forget their work when the dependents are opened.
            let keeps_work = client.launch.server.strategies.checks_unopened;
            if !own.is_empty() {
                tokio::spawn(async move {
                    if client.sync().await.is_ok() && with_check && keeps_work {
                        client.check(&own).await;
                    }
                });
            }
        }
    }

    /// Starts a code file's server, and learns the file's errors, while the model thinks.
    pub async fn warm(&self, file: &Path) {
        let file = workspace::real(file);
        let (cwd, project) = (&self.project.place.cwd, &self.project);
        let is_own = file.starts_with(cwd) && workspace::folders::dependencies_around(&file, cwd).is_none();
        if !is_own || !project.languages.is_code(&file) || !file.is_file() {
            return;
        }
        let Ok(launch) = project.route(&file, Purpose::Warming).await else { return };
        let Ok((client, _)) = project.current(&launch, Purpose::Warming).await else { return };
        // One at a time, so that a burst of reads does not keep the server from a real call.
        if client.open(&file).is_ok()
            && self.settings().is_on()
            && let Ok(_alone) = self.conversation.warming.try_lock()
        {
            self.learn_baseline(&client, file).await;
        }
    }

    /// A new prompt begins. Gives what the run before left, if it is still true.
    pub async fn prompt(&self) -> Option<Report> {
        self.ledger().fixes_asked = 0;
        let settings = self.settings();
        if settings.at_end == AtEnd::Off || !self.ledger().has_left(|finding| !finding.model_reminded) {
            return None;
        }
        timeout(milliseconds(settings.wait_ms), self.settle()).await.ok()?;
        self.update(|ledger| ledger.take_left(true, |finding| &mut finding.model_reminded))
    }

    /// With autofix, the errors to continue the run with.
    pub async fn autofix(&self) -> Option<Report> {
        let settings = self.settings();
        if settings.at_end != AtEnd::Autofix || self.ledger().fixes_asked >= settings.autofix_budget {
            return None;
        }
        let _ = timeout(milliseconds(self.project.config.defaults.request_timeout_ms), self.settle()).await;
        let report = self.update(|ledger| ledger.take_left(false, |finding| &mut finding.model_reminded))?;
        self.ledger().fixes_asked += 1;
        Some(report)
    }

    /// The errors that the run left, for the user, however long they take to know.
    pub async fn advisory(&self) -> Option<Report> {
        let batches = self.ledger().batches;
        if self.settings().at_end == AtEnd::Off || !self.ledger().is_unsettled() {
            return None;
        }
        self.settle().await;
        // A run that has begun since may fix them.
        self.update(|ledger| {
            (ledger.batches == batches).then(|| ledger.take_left(true, |finding| &mut finding.user_told))?
        })
    }

    /// Brings all that the ledger holds up to date with the disk.
    async fn settle(&self) {
        self.intake().await;
        if self.update(Ledger::owe_doubted) {
            self.start_judging();
        }
        self.until(|ledger| !ledger.is_judging()).await;
    }

    /// The files that this conversation changed, and those that depend on them in any way.
    pub async fn touched(&self) -> Vec<PathBuf> {
        let mut files = self.ledger().touched();
        let is_shell = self.ledger().claims.anything;
        let languages = self.project.languages.clone();
        let whole_projects: BTreeSet<_> = files
            .iter()
            .filter(|file| self.project.may_check_project(file))
            .filter_map(|file| Some(languages.of(file)?.id.clone()))
            .collect();
        let (known, project) = (files.clone(), self.project.clone());
        let reached = self.project.sources(move |sources| {
            let changed = known.iter().chain(sources.edited().filter(|_| is_shell));
            let changes = changed.map(|file| (file.clone(), Before::Unknown)).collect();
            let kin = sources
                .paths()
                .filter(|file| languages.of(file).is_some_and(|language| whole_projects.contains(&language.id)));
            let texts = known
                .iter()
                .filter_map(|file| Some((file.clone(), Before::Read(Arc::new(sources.text(file)?)))))
                .collect();
            reach::dependents(sources, &languages, &changes)
                .into_iter()
                .chain(namesakes::dependents(sources, &project, &texts, |_| None))
                .chain(changes.into_keys())
                .chain(kin.cloned())
                .collect::<Vec<_>>()
        });
        files.extend(reached.await.unwrap_or_default());
        files.into_iter().filter(|file| file.is_file()).collect()
    }
}
