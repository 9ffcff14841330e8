//! The barrier: once it is passed, the server has been told of every change on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::Client;
use super::documents::MAX_OPEN;
use crate::config::Announce;
use crate::failure::Result;
use crate::path;
use crate::workspace::blocking;
use crate::workspace::watcher::{Change, Changes, Feed, Kind};

impl Client {
    /// Gives the epoch. While that stays the same, nothing that the server's answers rest on has changed.
    pub async fn sync(self: &Arc<Self>) -> Result<u64> {
        self.initialized().await?;
        let _alone = self.gate.lock().await;
        let this = self.clone();
        blocking(move || this.catch_up()).await
    }

    /// The barrier after an answer. It goes by the watcher's word, as the one before has just looked at the open files.
    pub async fn resync(self: &Arc<Self>) -> Result<u64> {
        self.initialized().await?;
        let is_quiet = || self.feed.try_lock().is_some_and(|feed| feed.as_ref().is_some_and(Feed::is_quiet));
        if self.gate.try_lock().is_ok_and(|_alone| is_quiet()) {
            return Ok(self.documents.lock().epoch);
        }
        self.sync().await
    }

    fn catch_up(&self) -> Result<u64> {
        // Held throughout, so that a second barrier cannot pass while the first still holds changes.
        let feed = self.feed.lock();
        let mut changes = feed.as_ref().map(|feed| feed.take()).unwrap_or_default();
        if let Some(cause) = changes.iter().find(|(file, change)| self.needs_restart(file, **change)) {
            return Err(self.retire(&format!("{} changed", path::name(cause.0))));
        }
        let inputs = self.cargo.lock().note_changes(changes.keys());
        changes.retain(|file, change| change.is_folder || self.shapes_answers(file) || self.state.lock().watches(file));
        if changes.keys().any(|file| self.launch.languages.of(file).is_some_and(|language| language.data)) {
            *self.membership.lock() = Default::default();
        }
        let (to_open, returned) = (self.to_open(&changes), self.returned(&changes));
        if to_open.len() + returned.len() > MAX_OPEN / 2 {
            return Err(self.retire("more files changed than it can be shown"));
        }

        let is_news = |(file, change): (&PathBuf, &Change)| !change.is_folder && self.shapes_answers(file);
        let has_news = inputs || changes.iter().any(is_news);
        self.documents.lock().generation += u64::from(has_news);
        self.announce(changes.iter().map(|(file, change)| (file.as_path(), change.kind)));

        let mut documents = self.documents.lock();
        for file in changes.keys() {
            if let Some(document) = documents.open.get_mut(file) {
                document.stamp = None;
            }
        }
        for file in &returned {
            self.show(&mut documents, file, Arc::default(), None);
        }
        let outdated = self.outdated_documents(&mut documents);
        documents.epoch += u64::from(has_news || !outdated.is_empty());
        self.renew(&mut documents, outdated);
        let epoch = documents.epoch;
        drop(documents);

        self.open_all(&to_open);
        if self.launch.server.strategies.announce == Announce::ReloadProjects
            && changes.iter().any(|(file, change)| {
                is_news((file, change)) && (change.kind != Kind::Changed || self.launch.language(file).is_none())
            })
        {
            self.reload_projects();
        }
        Ok(epoch)
    }

    pub(super) fn announce<'a>(&self, changes: impl Iterator<Item = (&'a Path, Kind)>) {
        let changes: Vec<_> =
            changes.map(|(file, kind)| json!({ "uri": path::to_uri(file), "type": kind as u8 })).collect();
        if !changes.is_empty() {
            self.connection.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        }
    }

    fn needs_restart(&self, file: &Path, change: Change) -> bool {
        let root = self.launch.root();
        self.launch.server.strategies.restart_on.iter().any(|name| file.ends_with(name))
            && (change.is_folder || root.starts_with(path::folder(file)))
    }

    /// A file in one of its languages, or one that describes the project.
    fn shapes_answers(&self, file: &Path) -> bool {
        let server = &self.launch.server;
        let mut markers = server
            .root_markers
            .iter()
            .map(|marker| marker.name())
            .chain(server.strategies.project_markers.iter().map(String::as_str));
        self.launch.language(file).is_some() || markers.any(|marker| file.ends_with(marker))
    }

    /// gopls can read a deleted file again before it hears that the file is back. It then sees no change, and leaves
    /// the file out of its package for good.
    fn returned(&self, changes: &Changes) -> Vec<PathBuf> {
        if self.launch.server.strategies.announce != Announce::ResetReturned {
            return Vec::new();
        }
        let (mut documents, mut returned) = (self.documents.lock(), Vec::new());
        let is_its_code = |file: &Path| self.launch.language(file).is_some() && self.launch.languages.is_code(file);
        for (file, change) in changes.iter().filter(|(file, _)| is_its_code(file)) {
            if change.kind == Kind::Deleted {
                documents.deleted.insert(file.clone());
            } else if documents.deleted.remove(file) {
                returned.push(file.clone());
            }
        }
        returned
    }

    fn to_open(&self, changes: &Changes) -> Vec<PathBuf> {
        let must_open = |file: &Path, kind: Kind| match self.launch.server.strategies.announce {
            Announce::Notify | Announce::ResetReturned => false,
            Announce::Auto => !self.state.lock().watches(file),
            Announce::OpenCreated => kind == Kind::Created,
            Announce::OpenChanged | Announce::ReloadProjects => true,
        };
        let is_ours = |file: &Path| file.starts_with(self.launch.root()) && self.launch.language(file).is_some();
        let present =
            changes.iter().filter(|(file, change)| change.kind != Kind::Deleted && !change.is_folder && is_ours(file));
        present
            .filter(|(file, change)| must_open(file, change.kind) && self.version(file).is_none())
            .map(|(file, _)| file.clone())
            .collect()
    }
}
