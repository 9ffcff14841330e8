//! What pi's events mean for feedback and warming. Each gives the text to show, if any.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Session;
use crate::config::AutoStart;
use crate::feedback::{Batch, Effect, Report};
use crate::render;

/// An edit can be held up for good, by a question to the user, say.
const EDIT_WAIT: Duration = Duration::from_secs(5);

impl Session {
    /// An assistant message with these tool calls is complete.
    pub fn begin_batch(&self, ids: Vec<String>) {
        self.batch(|batch| batch.begin(ids));
    }

    /// Whether `before_tool` would do anything.
    pub fn has_effect(tool: &str, applies: bool) -> bool {
        Effect::of(tool, Some(PathBuf::new()), applies) != Effect::Nothing
    }

    pub async fn before_tool(self: &Arc<Self>, id: &str, tool: &str, path: Option<&str>, applies: bool) {
        let (tracker, project) = (self.tracker(), self.project());
        match Effect::of(tool, path.map(|path| project.resolve(path)), applies) {
            _ if !project.config.enabled => {}
            Effect::Reads(file) if project.config.auto_start != AutoStart::Lazy => {
                self.in_background(async move { tracker.warm(&file).await });
            }
            Effect::Nothing | Effect::Reads(_) => {}
            effect => {
                if matches!(effect, Effect::File(_)) {
                    self.batch(|batch| batch.begin_writing(id));
                }
                if matches!(&effect, Effect::File(file) if project.languages.is_code(file))
                    && tracker.settings().is_on()
                {
                    let this = self.clone();
                    self.in_background(async move { this.ask_about_config().await });
                }
                tracker.before(effect).await;
            }
        }
    }

    /// Whether this result is the one to carry its batch's report, and there may be one.
    pub fn is_last_result(&self, id: &str) -> bool {
        self.batch(|batch| batch.result(id)) && self.tracker().may_report()
    }

    pub fn call_ended(&self, id: &str) {
        self.batch(|batch| batch.call_ended(id));
    }

    /// Whether the turn's batch ended with no result to carry its report.
    pub fn is_report_due(&self) -> bool {
        self.batch(Batch::end) && self.tracker().may_report()
    }

    /// The report for a batch that has ended. `id` is for `cancel`.
    pub async fn report(&self, id: &str) -> Option<String> {
        let tracker = self.tracker();
        let report = self.cancellable(id, tracker.after()).await?;
        Some(render::feedback::after_batch(&report, tracker.settings(), &self.options.place.cwd))
    }

    /// What the model should know as a prompt begins.
    pub async fn begin_prompt(&self) -> Option<String> {
        let tracker = self.tracker();
        if tracker.project.config.enabled && tracker.settings().is_on() {
            // The model's first thoughts hide the reading of the project.
            drop(tracker.project.index());
        }
        tracker.prompt().await.map(|report| self.left_behind(&report))
    }

    /// What to continue the run with, as it is about to stop.
    pub async fn before_stop(&self, id: &str) -> Option<String> {
        self.cancellable(id, self.tracker().autofix()).await.map(|report| self.left_behind(&report))
    }

    /// Tells the user what the run left, when that is known.
    pub fn after_stop(self: &Arc<Self>) {
        let this = self.clone();
        self.in_background(async move {
            if let Some(report) = this.tracker().advisory().await {
                this.host.notify(&this.left_behind(&report), true);
            }
        });
    }

    /// pi empties a file before it writes it, and a server must not be asked in between.
    pub(super) async fn edits_done(&self) {
        let mut batch = self.conversation.batch.subscribe();
        let _ = tokio::time::timeout(EDIT_WAIT, batch.wait_for(|batch| !batch.is_writing())).await;
    }

    fn batch<T: Default>(&self, change: impl FnOnce(&mut Batch) -> T) -> T {
        let mut result = T::default();
        self.conversation.batch.send_modify(|batch| result = change(batch));
        result
    }

    fn left_behind(&self, report: &Report) -> String {
        render::feedback::left_behind(report, self.tracker().settings(), &self.options.place.cwd)
    }

    async fn cancellable(&self, id: &str, work: impl Future<Output = Option<Report>>) -> Option<Report> {
        let cancelled = self.calls.lock().entry(id.to_owned()).or_default().clone();
        // The work goes first, since even a cancelled batch must be closed.
        let report = tokio::select! {
            biased;
            report = work => report,
            () = cancelled.cancelled() => None,
        };
        self.calls.lock().remove(id);
        report
    }
}
