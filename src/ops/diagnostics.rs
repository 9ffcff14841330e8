//! The `lsp_diagnostics` tool: a file, a folder, a glob, or a whole scope.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::StreamExt;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Answer, Call, lookup, places};
use crate::client::{Checked, Client, Diagnostic};
use crate::config::{Severity, is_glob, milliseconds};
use crate::failure::{Failure, Result, Status};
use crate::fleet::{Group, Purpose};
use crate::workspace::blocking;
use crate::workspace::sources::MAX_FILES;

/// More servers at once would only slow each other.
const SERVERS_AT_ONCE: usize = 3;

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub path: Option<String>,
    pub scope: Option<Scope>,
    pub severity: Option<Severity>,
    pub max_results: Option<u32>,
    pub timeout_ms: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    Touched,
    Workspace,
}

pub struct Report {
    /// Errors before warnings, then by file.
    pub diagnostics: Vec<(PathBuf, Diagnostic)>,
    pub checked: usize,
    pub unchecked: Unchecked,
    pub severity: Severity,
    pub limit: usize,
}

/// Files that could not be checked, by reason.
#[derive(Clone, Default)]
pub struct Unchecked(pub Vec<(Failure, Vec<PathBuf>)>);

impl Unchecked {
    pub fn add(&mut self, failure: &Failure, files: impl IntoIterator<Item = PathBuf>) {
        let mut files = files.into_iter().peekable();
        match self.0.iter_mut().find(|(known, _)| known.message == failure.message) {
            Some((_, known)) => known.extend(files),
            None if files.peek().is_some() => self.0.push((failure.clone(), files.collect())),
            None => {}
        }
    }

    pub fn files(&self) -> BTreeSet<&PathBuf> {
        self.0.iter().flat_map(|(_, files)| files).collect()
    }
}

/// How far one group's check has come.
#[derive(Default)]
struct Tally {
    /// For the first of its files, in their order.
    results: Vec<Result<Vec<Diagnostic>>>,
    /// What ended the check before the other files.
    failure: Option<Failure>,
    /// What is found in the project's own description.
    described: Vec<(PathBuf, Vec<Diagnostic>)>,
}

/// `touched` gives the files of that scope.
pub async fn run(call: &Call<'_>, request: &Request, touched: impl Future<Output = Vec<PathBuf>>) -> Result<Answer> {
    if request.max_results == Some(0) {
        return Err(Status::BadInput.because("`maxResults` counts from 1."));
    }
    let named = request.path.as_deref().map(|input| call.project.real(input));
    let is_one_file = named
        .as_ref()
        .is_some_and(|named| !named.is_dir() && (named.exists() || !request.path.as_deref().is_some_and(is_glob)));
    let files = match (&named, request.scope) {
        (Some(file), _) if is_one_file => call.read(file).map(|_| vec![file.clone()])?,
        (None, None | Some(Scope::Touched)) => touched.await,
        _ => listed(call, request.path.as_deref()).await?,
    };
    let mut groups = call.project.assign(files, Purpose::Answering, true).await;
    // Nobody misses a server for a README.
    let is_beside_the_point =
        |group: &Group| group.launch.is_err() && group.files.iter().all(|file| !call.project.languages.is_code(file));
    if !is_one_file && (named.is_none() || !groups.iter().all(is_beside_the_point)) {
        groups.retain(|group| !is_beside_the_point(group));
    }

    let severity = request.severity.unwrap_or(Severity::Warning);
    let whole =
        named.as_ref().map_or(request.scope == Some(Scope::Workspace), |named| *named == call.project.place.cwd);
    let total = groups.iter().map(|group| group.files.len()).sum();
    let sweep = Sweep { call, severity, keeps_left_out: is_one_file, whole, total, done: AtomicUsize::new(0) };
    let mut tallies: Vec<_> = groups.iter().map(|_| Tally::default()).collect();
    let checks: Vec<_> = groups.iter().zip(&mut tallies).map(|(group, tally)| sweep.group(group, tally)).collect();
    let work = futures_util::stream::iter(checks).buffer_unordered(SERVERS_AT_ONCE).collect::<()>();
    match request.timeout_ms {
        Some(limit) => tokio::time::timeout(milliseconds(limit), work).await.unwrap_or_default(),
        None => work.await,
    }

    let mut results = Vec::with_capacity(total);
    for (group, tally) in groups.into_iter().zip(tallies) {
        let failure = tally.failure.unwrap_or_else(|| too_late(call, &group, request.timeout_ms.unwrap_or_default()));
        let rest = std::iter::repeat_with(|| Err(failure.clone()));
        results.extend(group.files.into_iter().zip(tally.results.into_iter().chain(rest)));
        results.extend(tally.described.into_iter().map(|(file, found)| (file, Ok(found))));
    }
    report(&results, severity, call.limit(request.max_results)).map(Answer::Diagnostics)
}

/// Why a group's files are not checked when `timeoutMs` has run out.
fn too_late(call: &Call, group: &Group, limit: u32) -> Failure {
    let launch = match &group.launch {
        Ok(launch) => launch,
        Err(failure) => return failure.clone(),
    };
    match call.project.live_clients().iter().find(|client| client.launch == *launch) {
        Some(client) => client.timeout("diagnostics", limit),
        None => Status::Timeout.because(format!("{}'s turn did not come within {limit} ms.", launch.id)),
    }
}

fn report(results: &[(PathBuf, Result<Vec<Diagnostic>>)], severity: Severity, limit: usize) -> Result<Report> {
    let (mut diagnostics, mut checked, mut unchecked) = (Vec::new(), FxHashSet::default(), Unchecked::default());
    for (file, result) in results {
        match result {
            Ok(found) => {
                diagnostics.extend(found.iter().map(|diagnostic| (file.clone(), diagnostic.clone())));
                checked.insert(file.as_os_str());
            }
            Err(failure) if failure.outdated => return Err(failure.clone()),
            Err(failure) => unchecked.add(failure, [file.clone()]),
        }
    }
    diagnostics.sort_by(|(file, a), (other, b)| {
        (a.severity, file, a.at, &a.message).cmp(&(b.severity, other, b.at, &b.message))
    });
    diagnostics.dedup_by(|(file, a), (other, b)| (file, a.at, &a.message) == (other, b.at, &b.message));
    Ok(Report { diagnostics, checked: checked.len(), unchecked, severity, limit })
}

/// The project's files of a known language in a folder, a glob, or with neither the working directory.
async fn listed(call: &Call<'_>, pattern: Option<&str>) -> Result<Vec<PathBuf>> {
    let place = &call.project.place;
    let named = pattern.map_or(place.cwd.clone(), |pattern| call.project.real(pattern));
    let top = named.ancestors().find(|folder| folder.is_dir()).unwrap_or(&place.cwd).to_owned();
    if place.home.starts_with(&top) {
        return Err(lookup::too_wide());
    }
    let mut visible = call.project.visible();
    let files = blocking(move || {
        visible.reveal(&top);
        visible.files(&top, MAX_FILES)
    });
    let mut files = files.await.ok_or_else(lookup::too_wide)?;
    files.retain(|file| call.project.languages.of(file).is_some());
    if let Some(pattern) = pattern {
        let holds = places::selector(call, pattern)?;
        files.retain(|file| holds(file));
        if files.is_empty() {
            return Err(Status::BadInput.because(format!("{pattern} holds no file of a known language.")));
        }
    }
    Ok(files)
}

struct Sweep<'a> {
    call: &'a Call<'a>,
    severity: Severity,
    /// Also shows what is found in a file that its project leaves out.
    keeps_left_out: bool,
    /// Also shows what is found in the project's own description.
    whole: bool,
    /// The files of all groups, and how many of them are checked.
    total: usize,
    done: AtomicUsize,
}

impl Sweep<'_> {
    async fn group(&self, group: &Group, tally: &mut Tally) {
        tally.failure = self.check(group, tally).await.err();
    }

    /// Ends at a failure of the server, as opposed to one of a file.
    async fn check(&self, group: &Group, tally: &mut Tally) -> Result<()> {
        let client = self.call.client_of(group.launch.as_ref().map_err(Clone::clone)?).await?;
        // The next batch is asked for while the last of this one is worked on, unless that would open files under it.
        let at_once = if client.launch.server.strategies.checks_unopened { 2 } else { 1 };
        let checks: Vec<_> = group.files.chunks(Client::BATCH).map(|files| client.check(files)).collect();
        let mut checks = futures_util::stream::iter(checks).buffered(at_once);
        while let Some(results) = checks.next().await {
            let fatal = Failure::ending(&results);
            let done = self.done.fetch_add(results.len(), Ordering::Relaxed) + results.len();
            tally.results.extend(results.into_iter().map(|result| result.map(|checked| self.shown(checked))));
            fatal.map_or(Ok(()), Err)?;
            if self.total > Client::BATCH {
                self.call.set_progress(format!("checked {done} of {} files", self.total));
            }
        }
        if self.whole {
            let (cwd, mut visible) = (&self.call.project.place.cwd, self.call.project.visible());
            for (file, checked) in client.project_diagnostics().await {
                if !checked.diagnostics.is_empty() && file.starts_with(cwd) && visible.file(&file) {
                    tally.described.push((file, self.shown(checked)));
                }
            }
        }
        Ok(())
    }

    fn shown(&self, checked: Checked) -> Vec<Diagnostic> {
        if checked.left_out && !self.keeps_left_out {
            return Vec::new();
        }
        if checked.left_out {
            self.call.note("The project's own configuration leaves this file out, so its build may say otherwise.");
        }
        checked.at_least(self.severity).diagnostics
    }
}
