//! The one write path: a plan is shown, or lands whole inside pi's mutation queue.

use std::collections::BTreeSet;
use std::path::Path;

use lsp_types::TextEdit;
use serde_json::Value;

use super::plan::Plan;
use super::{Answer, Call, places};
use crate::client::Client;
use crate::failure::{Failure, Result, Status};
use crate::text::Text;
use crate::text::wording::some_of;
use crate::workspace::transaction::{self, Step};
use crate::workspace::visible::Visible;
use crate::workspace::{self, blocking, sources};

/// Adds one of a server's edits to a plan. `inspect` may refuse a file's edits.
pub fn add(
    plan: &mut Plan,
    client: &Client,
    edit: &Value,
    inspect: impl Fn(&Path, &Text, &[TextEdit]) -> Result<()>,
) -> Result<()> {
    let unsettled = std::cell::RefCell::new(None);
    let added = plan.add(edit, client.encoding(), &|file, text, edits, version| {
        // gopls gives version 0 to a file that is not open.
        if version.filter(|version| *version > 0).zip(client.version(file)).is_some_and(|(theirs, ours)| theirs != ours)
        {
            return Err(Failure::outdated("Nothing was written: the server's edit is for another version of a file."));
        }
        // Every such file is opened before the next attempt, not only the first.
        let first_line = edits.iter().map(|edit| edit.range.start.line).min().unwrap_or(1);
        match places::require_same_first_line(client, file, text, first_line) {
            Ok(()) => inspect(file, text, edits),
            Err(failure) => {
                unsettled.replace(Some(failure));
                Ok(())
            }
        }
    });
    unsettled.into_inner().map_or(added, Err)
}

pub async fn finish(call: &Call<'_>, plan: Plan, apply: bool, title: Option<String>) -> Result<Answer> {
    let (files, steps) = blocking(move || (plan.changes(), plan.steps())).await;
    if files.is_empty() {
        return Ok(Answer::Nothing);
    }
    if apply {
        if let Some(caveat) = call.caveats().iter().find(|caveat| caveat.partial) {
            return Err(Status::Error
                .because(format!("Nothing was written, since the edit may be incomplete. {}", caveat.text)));
        }
        commit(call, steps).await?;
    }
    Ok(Answer::Edit { title, files, applied: apply })
}

async fn commit(call: &Call<'_>, steps: Vec<Step>) -> Result<()> {
    let mut files = BTreeSet::new();
    for step in &steps {
        files.insert(step.path().to_owned());
        if let Step::Move { from, to } = step {
            files.insert(to.clone());
            files.extend(Visible::new(from, Default::default()).files(from, sources::MAX_FILES).unwrap_or_default());
        }
    }
    // A link and its file are one place in the queue, and taking it twice would never end.
    let links: Vec<_> = files.iter().filter(|file| file.is_symlink()).cloned().collect();
    for link in links {
        files.remove(&link);
        files.insert(workspace::real(&link));
    }
    let locked = call.project.host.lock(&files.into_iter().collect::<Vec<_>>()).await;
    let _lock = locked
        .map_err(|error| Status::Error.because(format!("Nothing was written: pi's file queue failed: {error}")))?;

    let changed = || Failure::outdated("Nothing was written: files kept changing while the edit was planned.");
    if !call.is_writing() && !call.is_current().await {
        return Err(changed());
    }
    let (is_same, steps) = blocking(move || (steps.iter().all(Step::still_applies), steps)).await;
    if !is_same {
        return Err(changed());
    }
    call.begin_writing();
    blocking(move || transaction::commit(&steps)).await.map_err(|failed| {
        let outcome = match &failed.damaged[..] {
            [] => "Every file is as it was.".to_owned(),
            damaged => format!(
                "These could not be restored: {}.",
                some_of(damaged.iter().map(|file| call.project.display(file)), 20)
            ),
        };
        Status::Error.because(format!(
            "{} could not be written: {}. {outcome}",
            call.project.display(&failed.path),
            failed.error
        ))
    })
}
