//! The `lsp_diagnostics` tool: a file, a folder, a glob, or a whole scope.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use futures_util::StreamExt;
use parking_lot::Mutex;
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

#[derive(Default)]
struct Tally {
    /// By group and file.
    results: BTreeMap<(usize, PathBuf), Result<Vec<Diagnostic>>>,
    total: usize,
}

impl Tally {
    fn fail_rest(&mut self, index: usize, group: &Group, failure: &Failure) {
        for file in &group.files {
            self.results.entry((index, file.clone())).or_insert_with(|| Err(failure.clone()));
        }
    }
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
    let tally = Mutex::new(Tally { total: groups.iter().map(|group| group.files.len()).sum(), ..Tally::default() });
    let whole =
        named.as_ref().map_or(request.scope == Some(Scope::Workspace), |named| *named == call.project.place.cwd);
    let sweep = Sweep { call, severity, tally: &tally, keeps_left_out: is_one_file, whole };
    let work = futures_util::stream::iter(0..groups.len())
        .for_each_concurrent(SERVERS_AT_ONCE, |index| sweep.group(index, &groups[index]));
    match request.timeout_ms {
        Some(limit) => drop(tokio::time::timeout(milliseconds(limit), work).await),
        None => work.await,
    }

    let mut tally = tally.into_inner();
    for (index, group) in groups.iter().enumerate() {
        let Ok(launch) = &group.launch else { continue };
        let live = call.project.live_clients().into_iter().find(|client| client.launch == *launch);
        let limit = request.timeout_ms.unwrap_or_default();
        let late = live.map_or_else(
            || Status::Timeout.because(format!("{}'s turn did not come within {limit} ms.", launch.id)),
            |client| client.timeout("diagnostics", limit),
        );
        tally.fail_rest(index, group, &late);
    }
    report(tally.results, severity, call.limit(request.max_results)).map(Answer::Diagnostics)
}

fn report(
    results: BTreeMap<(usize, PathBuf), Result<Vec<Diagnostic>>>,
    severity: Severity,
    limit: usize,
) -> Result<Report> {
    let (mut diagnostics, mut checked, mut unchecked) = (Vec::new(), BTreeSet::new(), Unchecked::default());
    for ((_, file), result) in results {
        match result {
            Ok(found) => {
                diagnostics.extend(found.into_iter().map(|diagnostic| (file.clone(), diagnostic)));
                checked.insert(file);
            }
            Err(failure) if failure.outdated => return Err(failure),
            Err(failure) => unchecked.add(&failure, [file]),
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
    tally: &'a Mutex<Tally>,
    /// Also shows what is found in a file that its project leaves out.
    keeps_left_out: bool,
    /// Also shows what is found in the project's own description.
    whole: bool,
}

impl Sweep<'_> {
    async fn group(&self, index: usize, group: &Group) {
        if let Err(failure) = self.check(index, group).await {
            self.tally.lock().fail_rest(index, group, &failure);
        }
    }

    /// Ends at a failure of the server, as opposed to one of a file.
    async fn check(&self, index: usize, group: &Group) -> Result<()> {
        let client = self.call.client_of(group.launch.as_ref().map_err(Clone::clone)?).await?;
        // The next batch is asked for while the last of this one is worked on, unless that would open files under it.
        let at_once = if client.launch.server.strategies.checks_unopened { 2 } else { 1 };
        let checks: Vec<_> =
            group.files.chunks(Client::BATCH).map(async |files| (files, client.check(files).await)).collect();
        let mut checks = futures_util::stream::iter(checks).buffered(at_once);
        while let Some((files, results)) = checks.next().await {
            let fatal =
                results.iter().filter_map(|result| result.as_ref().err()).find(|failure| failure.ends_check()).cloned();
            files.iter().zip(results).for_each(|(file, result)| self.record(index, file, result));
            fatal.map_or(Ok(()), Err)?;
        }
        if self.whole {
            let mut visible = self.call.project.visible();
            let others = client.project_diagnostics().await.into_iter().filter(|(file, checked)| {
                !checked.diagnostics.is_empty() && file.starts_with(&self.call.project.place.cwd) && visible.file(file)
            });
            others.for_each(|(file, checked)| self.record(index, &file, Ok(checked)));
        }
        Ok(())
    }

    fn record(&self, index: usize, file: &Path, result: Result<Checked>) {
        let shown = result.map(|checked| match checked.left_out {
            true if !self.keeps_left_out => Vec::new(),
            left_out => {
                left_out.then(|| {
                    self.call
                        .note("The project's own configuration leaves this file out, so its build may say otherwise.")
                });
                checked.at_least(self.severity).diagnostics
            }
        });
        let mut tally = self.tally.lock();
        tally.results.insert((index, file.to_owned()), shown);
        if tally.total > Client::BATCH && tally.results.len().is_multiple_of(Client::BATCH) {
            self.call.set_progress(format!("checked {} of {} files", tally.results.len(), tally.total));
        }
    }
}
