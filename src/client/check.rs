//! Getting diagnostics that are true of the current text, by each strategy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::Value;

use super::documents::{MAX_OPEN, about};
use super::{Checked, Client, Diagnostic, items};
use crate::config::{Diagnostics, milliseconds};
use crate::failure::{Failure, Result, Status};
use crate::text::Text;
use crate::workspace::watcher::Kind;

const PULL: &str = "textDocument/diagnostic";
/// A push with no version may be for older text, so it counts only once no other has followed it.
const UNVERSIONED_QUIET_MS: u32 = 400;

/// Files as they were; `None` for one that did not exist.
pub type Past = BTreeMap<PathBuf, Option<Arc<Text>>>;

impl Client {
    /// The most files for one call of `check`, so that they all stay open.
    pub const BATCH: usize = MAX_OPEN / 4;
    /// The most files that can be shown as they were.
    pub const MAX_PAST: usize = MAX_OPEN / 2;

    /// Each file's diagnostics, as of the last barrier.
    pub async fn check(self: &Arc<Self>, files: &[PathBuf]) -> Vec<Result<Checked>> {
        if self.checks_project() {
            let run = self.check_project().await;
            return files.iter().map(|file| run.clone()?.of(file)).collect();
        }
        self.on_disk(|| self.fetch(files)).await
    }

    /// Before a check of `next`, opens it and what follows it in `all`: pyright forgets its work with each file that is opened.
    pub fn open_ahead(&self, next: &[PathBuf], all: &[PathBuf]) {
        let must_open = !self.checks_project() && !self.launch.server.strategies.checks_unopened;
        // One that pushes would check them all at once.
        if must_open && !self.waits_for_pushes() && next.iter().any(|file| self.version(file).is_none()) {
            self.open_all(all.iter().take(Self::BATCH));
        }
    }

    /// The diagnostics that files had when some were still as in `past`. `None` if the server cannot be shown that.
    pub async fn check_past(&self, past: &Past, files: &[PathBuf]) -> Option<Vec<Result<Checked>>> {
        if self.checks_project() || self.launch.server.strategies.reads_disk || past.len() > Self::MAX_PAST {
            return None;
        }
        let _alone = self.gate.lock().await;
        let _overlay = Overlay::new(self, past);
        let mut results = Vec::new();
        for files in files.chunks(Self::BATCH) {
            // Opening them again keeps them from being closed to make room.
            self.open_all(past.keys());
            results.extend(self.fetch(files).await);
        }
        Some(results)
    }

    /// The diagnostics of files that are not in its languages, such as `tsconfig.json`.
    pub async fn project_diagnostics(&self) -> Vec<(PathBuf, Checked)> {
        if let Some(run) = self.last_run(u64::MAX) {
            let others = run.files.iter().filter(|(file, _)| self.launch.language(file).is_none());
            return others.map(|(file, checked)| (file.clone(), checked.clone())).collect();
        }
        let lists = self.tsconfig_diagnostics().await.into_iter();
        lists.map(|(file, list)| (file.clone(), self.convert(&file, &list))).collect()
    }

    async fn fetch(&self, files: &[PathBuf]) -> Vec<Result<Checked>> {
        self.load_projects(files, Self::BATCH);
        // All are opened before any is asked about: pyright forgets its work with each file that is opened.
        let must_open =
            |file: &Path| !self.launch.server.strategies.checks_unopened || !self.launch.languages.is_code(file);
        let opened: Vec<_> = files.iter().map(|file| must_open(file).then(|| self.open(file)).transpose()).collect();
        join_all(files.iter().zip(opened).map(|(file, opened)| async move {
            let was_open = opened?.is_some();
            let list = match self.list(file).await {
                // A file of a project that is not loaded yet.
                Err(Failure { status: Status::Error, outdated: false, .. }) if self.version(file).is_none() => {
                    self.open(file)?;
                    self.list(file).await?
                }
                list => list?,
            };
            // pyright calls a file clean when it is not open.
            if was_open && self.version(file).is_none() {
                return Err(Failure::outdated("Too many checks ran at once.").of(self.id()));
            }
            let left_out = !list.is_empty() && self.is_left_out(file).await;
            Ok(Checked { left_out, ..self.convert(file, &list) })
        }))
        .await
    }

    fn convert(&self, file: &Path, list: &[Value]) -> Checked {
        let text = (!list.is_empty()).then(|| self.text(file)).flatten().unwrap_or_default();
        let encoding = self.encoding();
        Checked::new(list.iter().map(|item| Diagnostic::from_lsp(item, &text, encoding)).collect(), text)
    }

    pub(super) fn waits_for_pushes(&self) -> bool {
        match self.launch.server.strategies.diagnostics {
            Diagnostics::Auto => !self.supports(PULL),
            strategy => strategy == Diagnostics::Push,
        }
    }

    async fn list(&self, file: &Path) -> Result<Vec<Value>> {
        self.ready().await?;
        match self.launch.server.strategies.diagnostics {
            Diagnostics::None => Err(self.failure(Status::Unsupported, "has no diagnostics.")),
            // Boxed, or a check of many files would carry the room for every strategy with each.
            Diagnostics::Tsserver => Box::pin(self.tsserver_diagnostics(file)).await,
            _ if self.waits_for_pushes() => Box::pin(self.pushed(file)).await,
            _ => match self.pulled(file).await {
                // gopls answers for Go files only, and pushes for go.mod.
                Err(Failure { status: Status::Error, .. }) if !self.launch.languages.is_code(file) => {
                    Box::pin(self.pushed(file)).await
                }
                list => list,
            },
        }
    }

    async fn pulled(&self, file: &Path) -> Result<Vec<Value>> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Report {
            kind: Value,
            items: Option<Vec<Value>>,
        }
        let mut params = about(file);
        if let Some(identifier) = self.with_offer(PULL, |offer| offer.get("identifier").cloned()).flatten() {
            params["identifier"] = identifier;
        }
        let report: Report = serde_json::from_str(self.when_ready(PULL, &params).await?.get()).unwrap_or_default();
        match report.items {
            Some(list) => Ok(list),
            // lua-language-server says this, unasked, once it has pushed whatever changed.
            None if report.kind == "unchanged" => Ok(self.state.lock().last_push(file)),
            None => Err(self.failure(Status::Error, "answered with no list of diagnostics.")),
        }
    }

    async fn pushed(&self, file: &Path) -> Result<Vec<Value>> {
        let (version, sent) = self.prompt_push(file)?;
        let quiet = |default| milliseconds(self.launch.server.strategies.quiet_ms.unwrap_or(default));
        let awaited = async {
            loop {
                let left = self.until(|state| {
                    if state.registrations.values().any(|(method, _)| method == PULL)
                        && self.launch.server.strategies.diagnostics == Diagnostics::Auto
                    {
                        return Some(None);
                    }
                    let push = state.pushes.get(file).filter(|_| state.is_ready())?;
                    let quiet = if state.versions_pushes {
                        (push.version >= Some(version)).then(|| quiet(0))?
                    } else {
                        (push.at > sent).then(|| quiet(UNVERSIONED_QUIET_MS))?
                    };
                    let left = quiet.saturating_sub(push.at.elapsed());
                    Some(Some((left, items(&push.diagnostics).to_vec())))
                });
                match left.await? {
                    None => return self.pulled(file).await,
                    Some((Duration::ZERO, list)) => return Ok(list),
                    Some((left, _)) => tokio::time::sleep(left).await,
                }
            }
        };
        let limit = self.launch.limits.request_timeout_ms;
        tokio::time::timeout(milliseconds(limit), awaited)
            .await
            .unwrap_or_else(|_| Err(self.timeout("diagnostics", limit)))
    }

    /// A push from before another file changed may be out of date, so the server is given a reason to send a new one.
    fn prompt_push(&self, file: &Path) -> Result<(i64, std::time::Instant)> {
        let text = self.open(file)?;
        let mut documents = self.documents.lock();
        if let Some(stamp) = documents
            .open
            .get(file)
            .filter(|document| document.sent.1 != documents.generation)
            .map(|document| document.stamp)
        {
            // clangd ignores a change that changes nothing. Without versions, the push that clears a closed file could be taken for ours.
            let versions_pushes = self.state.lock().versions_pushes;
            if versions_pushes {
                self.close(&mut documents, file);
            }
            self.show(&mut documents, file, text, stamp);
        }
        let document =
            documents.open.get(file).ok_or_else(|| Failure::outdated("The file changed during its check."))?;
        Ok((document.version, document.sent.0))
    }
}

/// Shows the server the past for as long as it lives.
struct Overlay<'a> {
    client: &'a Client,
    files: Vec<PathBuf>,
    deleted: Vec<PathBuf>,
}

impl<'a> Overlay<'a> {
    fn new(client: &'a Client, past: &Past) -> Self {
        let mut documents = client.documents.lock();
        documents.overlays += 1;
        for (file, text) in past {
            client.show(&mut documents, file, text.clone().unwrap_or_default(), None);
        }
        let deleted: Vec<_> = past.keys().filter(|file| !file.exists()).cloned().collect();
        client.announce(deleted.iter().map(|file| (file.as_path(), Kind::Created)));
        Self { client, files: past.keys().cloned().collect(), deleted }
    }
}

impl Drop for Overlay<'_> {
    fn drop(&mut self) {
        let mut documents = self.client.documents.lock();
        let mut outdated = self.client.outdated_documents(&mut documents);
        // The others changed on disk meanwhile, which is the barrier's business.
        outdated.retain(|(file, _)| self.files.contains(file));
        self.client.renew(&mut documents, outdated);
        self.client.announce(self.deleted.iter().map(|file| (file.as_path(), Kind::Deleted)));
    }
}
