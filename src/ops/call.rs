//! One tool call: the servers that it used, and whether what they said still holds when it ends.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::{Answer, Operation, Request};
use crate::client::{Caveat, Client, Launch};
use crate::failure::{Failure, Result, Status};
use crate::fleet::{InUse, Project, Purpose};
use crate::text::Text;
use crate::workspace;

/// The first attempt, and two more if files change under it.
const ATTEMPTS: u32 = 3;
/// More rows than this cannot fit pi's output.
const MAX_ROWS: u32 = 1500;

/// The action titles last listed for each file and line, so that a number keeps its meaning.
pub type Listings = Mutex<HashMap<(PathBuf, Option<u32>), Vec<String>>>;

pub struct Call<'a> {
    pub project: &'a Project,
    pub(super) listings: &'a Listings,
    /// Each server, and its epoch when the call first used it.
    used: Mutex<Vec<(InUse, u64)>>,
    caveats: Mutex<Vec<Caveat>>,
    progress: Mutex<Option<String>>,
    writing: AtomicBool,
}

pub struct Outcome {
    pub answer: Result<Answer>,
    pub caveats: Vec<Caveat>,
    pub servers: Vec<String>,
}

impl Outcome {
    /// What ended the call, or kept files from being checked.
    pub fn failures(&self) -> Vec<&Failure> {
        failures(&self.answer)
    }
}

fn failures(answer: &Result<Answer>) -> Vec<&Failure> {
    match answer {
        Err(failure) => vec![failure],
        Ok(Answer::Diagnostics(report)) => report.unchecked.0.iter().map(|(failure, _)| failure).collect(),
        Ok(_) => Vec::new(),
    }
}

impl<'a> Call<'a> {
    pub fn new(project: &'a Project, listings: &'a Listings) -> Self {
        let (used, caveats, progress, writing) = Default::default();
        Self { project, listings, used, caveats, progress, writing }
    }

    /// Runs an operation until its answer is for the files as they are at its end.
    pub async fn settle<Work: Future<Output = Result<Answer>>>(&self, work: impl Fn() -> Work) -> Outcome {
        let mut attempt = 1;
        loop {
            let answer = work().await;
            let is_outdated = match &answer {
                _ if self.is_writing() => false,
                Ok(_) => !self.is_current().await,
                Err(failure) => failure.outdated,
            };
            if is_outdated && attempt < ATTEMPTS {
                attempt += 1;
                self.used.lock().clear();
                self.caveats.lock().clear();
                continue;
            }
            if is_outdated && answer.is_ok() {
                self.incomplete("Files kept changing during the call, so this may be out of date.");
            }
            return self.outcome(answer);
        }
    }

    pub fn outcome(&self, answer: Result<Answer>) -> Outcome {
        let mut servers: Vec<_> = self.used.lock().iter().map(|(client, _)| client.id().to_owned()).collect();
        servers.extend(failures(&answer).into_iter().filter_map(|failure| failure.server.clone()));
        servers.sort();
        servers.dedup();
        let caveats = if answer.is_ok() { self.caveats() } else { Vec::new() };
        Outcome { answer, caveats, servers }
    }

    pub(super) async fn is_current(&self) -> bool {
        let used: Vec<_> = self.used.lock().iter().map(|(client, epoch)| (Arc::clone(client), *epoch)).collect();
        for (client, epoch) in used {
            // One that died after its answer takes nothing from it.
            if client.resync().await.map_or_else(|failure| failure.outdated, |now| now != epoch) {
                return false;
            }
        }
        true
    }

    pub(super) fn caveats(&self) -> Vec<Caveat> {
        let theirs: Vec<_> = self.used.lock().iter().flat_map(|(client, _)| client.caveats()).collect();
        let mut all: Vec<Caveat> = Vec::new();
        for caveat in self.caveats.lock().iter().cloned().chain(theirs) {
            match all.iter_mut().find(|known| known.text == caveat.text) {
                Some(known) => known.partial |= caveat.partial,
                None => all.push(caveat),
            }
        }
        all
    }

    pub(super) fn note(&self, text: impl Into<String>) {
        self.caveats.lock().push(Caveat { text: text.into(), partial: false });
    }

    pub(super) fn incomplete(&self, text: impl Into<String>) {
        self.caveats.lock().push(Caveat { text: text.into(), partial: true });
    }

    /// From here on the call cannot be cancelled or started over.
    pub(super) fn begin_writing(&self) {
        self.writing.store(true, Ordering::SeqCst);
    }

    pub fn is_writing(&self) -> bool {
        self.writing.load(Ordering::SeqCst)
    }

    pub(super) fn set_progress(&self, text: String) {
        *self.progress.lock() = Some(text);
        self.project.fleet.surroundings.activity.send_replace(());
    }

    /// What it is doing or waiting for.
    pub fn progress(&self) -> String {
        self.progress.lock().clone().into_iter().chain(self.project.activities()).collect::<Vec<_>>().join("; ")
    }

    /// The file that a request names, which is text within the size limit.
    pub(super) fn file(&self, request: &Request) -> Result<(PathBuf, Text)> {
        let input = request
            .path
            .as_deref()
            .ok_or_else(|| Status::BadInput.because(format!("{} needs `path`, a file.", request.operation)))?;
        let file = self.project.real(input);
        self.read(&file).map(|text| (file, text))
    }

    pub(super) fn read(&self, file: &Path) -> Result<Text> {
        let text = workspace::read(file, self.project.config.defaults.max_file_size_bytes);
        text.map_err(|why| Status::BadInput.because(format!("{} {why}.", self.project.display(file))))
    }

    /// The file's server, past the barrier.
    pub(super) async fn client(&self, file: &Path) -> Result<Arc<Client>> {
        self.client_of(&self.project.route(file, Purpose::Answering).await?).await
    }

    pub(super) async fn client_of(&self, launch: &Arc<Launch>) -> Result<Arc<Client>> {
        if let Some((client, _)) = self.used.lock().iter().find(|(client, _)| client.launch == *launch) {
            return Ok(Arc::clone(client));
        }
        let (in_use, epoch) = self.project.current(launch, Purpose::Answering).await?;
        let client = Arc::clone(&in_use);
        self.used.lock().push((in_use, epoch));
        if let Some(outer) = self.project.cut_off(launch) {
            self.note(cut_off(&outer));
        }
        Ok(client)
    }

    /// The file's server with the file open, if it has the operation.
    pub(super) async fn open(&self, file: &Path, operation: Operation) -> Result<(Arc<Client>, Arc<Text>)> {
        let client = self.client(file).await?;
        let text = client.open(file)?;
        self.require(&client, operation).await?;
        Ok((client, text))
    }

    pub(super) async fn require(&self, client: &Client, operation: Operation) -> Result<()> {
        // Some register an operation only once they have loaded the project.
        if !operation.is_offered_by(client) {
            client.ready().await?;
        }
        if operation.is_offered_by(client) { Ok(()) } else { Err(self.unsupported(client, operation)) }
    }

    pub(super) fn unsupported(&self, client: &Client, operation: Operation) -> Failure {
        let offered: Vec<_> = self.operations(client).iter().map(Operation::to_string).collect();
        client
            .failure(Status::Unsupported, format!("has no {operation}."))
            .hint(format!("It has: {}.", offered.join(", ")))
    }

    pub(super) fn operations(&self, client: &Client) -> Vec<Operation> {
        let is_allowed = |operation: &Operation| !(operation.writes() && self.project.config.read_only);
        Operation::all().filter(|operation| is_allowed(operation) && operation.is_offered_by(client)).collect()
    }

    pub(super) fn limit(&self, max_results: Option<u32>) -> usize {
        max_results.unwrap_or(self.project.config.defaults.max_results).min(MAX_ROWS) as usize
    }
}

pub(super) fn cut_off(outer: &Path) -> String {
    format!(
        "The project continues above the working directory, in {}; the server's root stops short of it.",
        outer.display()
    )
}
