//! `cargo check`, run by us. rust-analyzer's own diagnostics miss most errors, and when it runs
//! cargo it does not say which text a check was for, whether it was cut short, or what it covered.

mod command;
mod run;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use tokio::sync::watch;
use tokio::task::AbortHandle;

use self::command::Layout;
pub use self::run::Run;
use super::Client;
use crate::config::milliseconds;
use crate::failure::{Failure, Result, Status};
use crate::workspace::blocking;

type Outcome = Result<Arc<Run>>;

#[derive(Default)]
pub struct Runs {
    latest: Option<Attempt>,
    /// The last two during which nothing changed, oldest first: a change's own, and the one before it.
    sound: Vec<Arc<Run>>,
    layout: Option<Arc<Layout>>,
    /// Inputs that changed since the last run began.
    changed: BTreeSet<PathBuf>,
    began: Option<SystemTime>,
}

struct Attempt {
    epoch: u64,
    outcome: watch::Receiver<Option<Outcome>>,
    task: AbortHandle,
}

impl Runs {
    pub fn abort(&mut self) {
        if let Some(attempt) = self.latest.take() {
            attempt.task.abort();
        }
    }

    /// Whether any of the files is one that the compiler reads, such as by `include_str!`.
    pub fn note_changes<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf>) -> bool {
        let mut any = false;
        for file in files {
            let is_layout = file.ends_with("Cargo.toml") || file.ends_with(".cargo/config.toml");
            if is_layout {
                self.layout = None;
            }
            if self.sound.iter().any(|run| run.inputs.contains_key(file)) || is_layout && self.began.is_some() {
                self.changed.insert(file.clone());
                any = true;
            }
        }
        any
    }
}

impl Client {
    /// Whether one check covers the whole project, and reads the disk in place of documents.
    pub fn checks_project(&self) -> bool {
        self.launch.cargo.is_some()
    }

    /// The newest check that is no later than an epoch.
    pub fn last_run(&self, epoch: u64) -> Option<Arc<Run>> {
        self.cargo.lock().sound.iter().rfind(|run| run.epoch <= epoch).cloned()
    }

    /// The check of the disk as it is now. It goes on if the caller gives up, since its work is cached.
    pub async fn check_project(self: &Arc<Self>) -> Outcome {
        let limit = self.launch.limits.ready_timeout_ms;
        let mut outcome = self.attempt(self.sync().await?);
        match tokio::time::timeout(milliseconds(limit), outcome.wait_for(Option::is_some)).await {
            Ok(Ok(outcome)) => outcome.clone().unwrap_or_else(|| unreachable!("waited for")),
            Ok(Err(_)) => Err(overtaken()),
            Err(_) => Err(Status::NotReady
                .because(format!("cargo check is still running after {limit} ms (readyTimeoutMs)."))
                .of(self.id())),
        }
    }

    fn attempt(self: &Arc<Self>, epoch: u64) -> watch::Receiver<Option<Outcome>> {
        let mut runs = self.cargo.lock();
        // A failure may have a cause outside the project, so it is never reused.
        let is_good = |attempt: &&Attempt| attempt.epoch >= epoch && !matches!(*attempt.outcome.borrow(), Some(Err(_)));
        if let Some(attempt) = runs.latest.as_ref().filter(is_good) {
            return attempt.outcome.clone();
        }
        runs.abort();
        let (done, outcome) = watch::channel(None);
        let this = self.clone();
        let task = tokio::spawn(async move {
            let outcome = this.run_cargo(epoch).await;
            done.send_replace(Some(outcome));
        });
        runs.latest = Some(Attempt { epoch, outcome: outcome.clone(), task: task.abort_handle() });
        outcome
    }

    async fn run_cargo(self: &Arc<Self>, epoch: u64) -> Outcome {
        let known = self.cargo.lock().layout.clone();
        let layout = match known {
            Some(layout) => layout,
            None => Arc::new(command::layout(&self.launch).await?),
        };
        {
            let mut runs = self.cargo.lock();
            runs.layout = Some(layout.clone());
            let (changed, last_began) = (std::mem::take(&mut runs.changed), runs.began.replace(SystemTime::now()));
            for run in &runs.sound {
                run.discard_backdated(&changed, last_began);
            }
        }
        let this = self.clone();
        let finished = command::check(&self.launch, &layout, move |line| {
            if let Some(name) = line.strip_prefix("    Checking ").or(line.strip_prefix("   Compiling ")) {
                this.update(|state| state.checking = Some(format!("cargo check {name}")));
            }
        });
        let _progress = Progress(self);
        let finished = finished.await?;
        let run = Arc::new(
            blocking(move || Run::new(epoch, &layout, &finished)).await.map_err(|failure| failure.of(self.id()))?,
        );
        if self.sync().await? != epoch {
            return Err(overtaken());
        }
        let mut runs = self.cargo.lock();
        runs.sound.push(run.clone());
        if runs.sound.len() > 2 {
            runs.sound.remove(0);
        }
        Ok(run)
    }
}

struct Progress<'a>(&'a Client);

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.0.update(|state| state.checking = None);
    }
}

fn overtaken() -> Failure {
    Failure::outdated("Files kept changing while cargo checked them.")
}
