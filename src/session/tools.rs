//! Running a tool call: its progress, its cancellation and its result.

use std::panic::AssertUnwindSafe;
use std::time::Instant;

use futures_util::FutureExt;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{REDRAW, Session};
use crate::failure::{Result, Status};
use crate::ops::{self, Call, Outcome, diagnostics};
use crate::render::{self, Rendered};

impl Session {
    /// Never fails: every way that it can end is a status.
    pub async fn call(&self, id: &str, tool: &str, parameters: Value) -> Rendered {
        let (began, cancelled) = (Instant::now(), self.calls.lock().entry(id.to_owned()).or_default().clone());
        let operation =
            if tool == "lsp" { parameters["operation"].as_str().unwrap_or_default() } else { "diagnostics" };
        cancelled.run_until_cancelled(self.ask_about_config()).await;
        let project = self.project();
        let call = Call::new(&project, &self.listings);
        let stop = async {
            tokio::select! {
                () = cancelled.cancelled() => {}
                () = self.ended.cancelled() => {}
                () = self.stream_progress(id, &call) => {}
            }
            if call.is_writing() {
                std::future::pending::<()>().await;
            }
        };
        let run = AssertUnwindSafe(self.run(&call, tool, &parameters)).catch_unwind();
        let bug = || Status::Error.because("pi-lspconfig hit a bug of its own.").hint("/lsp logs has the details.");
        let outcome = tokio::select! {
            biased;
            () = stop => call.outcome(Err(Status::Error.because("The call was cancelled."))),
            outcome = run => outcome.unwrap_or_else(|_| call.outcome(Err(bug()))),
        };
        self.calls.lock().remove(id);
        for missing in outcome.failures().into_iter().filter(|failure| failure.status == Status::BinaryMissing) {
            self.warn_once(&missing.to_string());
        }
        render::result(operation, outcome, &project.place.cwd, began.elapsed())
    }

    /// It may come before its call has begun.
    pub fn cancel(&self, id: &str) {
        self.calls.lock().entry(id.to_owned()).or_default().cancel();
    }

    async fn run(&self, call: &Call<'_>, tool: &str, parameters: &Value) -> Outcome {
        let tracker = self.tracker();
        call.settle(async || {
            call.project.require_enabled()?;
            self.edits_done().await;
            match tool {
                "lsp" => ops::run(call, &parse(parameters)?).await,
                _ => diagnostics::run(call, &parse(parameters)?, tracker.touched()).await,
            }
        })
        .await
    }

    /// Never ends. A quick call shows nothing.
    pub(super) async fn stream_progress(&self, id: &str, call: &Call<'_>) {
        let (mut activity, mut shown) = (self.registry.fleet.surroundings.activity.subscribe(), String::new());
        loop {
            tokio::time::sleep(REDRAW).await;
            activity.mark_unchanged();
            let progress = call.progress();
            if progress != shown && !progress.is_empty() {
                self.host.progress(id, &progress);
                shown = progress;
            }
            let _ = activity.changed().await;
        }
    }
}

fn parse<T: DeserializeOwned>(parameters: &Value) -> Result<T> {
    // Some models fill every optional parameter, with an empty string if they have nothing to say.
    let given = parameters.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && *value != "");
    let given: Value = given.map(|(key, value)| (key.clone(), value.clone())).collect();
    serde_path_to_error::deserialize(given).map_err(|error| {
        Status::BadInput.because(format!(
            "`{}`: {}.",
            error.path(),
            error.inner().to_string().replace("u32", "a whole number from 1")
        ))
    })
}
