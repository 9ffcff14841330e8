//! The documents that a server has open.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::Client;
use crate::failure::{Result, Status};
use crate::path;
use crate::text::{Text, edit};
use crate::workspace::{self, Stamp};

pub const MAX_OPEN: usize = 200;

#[derive(Default)]
pub struct Documents {
    pub open: HashMap<PathBuf, Document>,
    /// Rises with each change on disk that can alter an answer.
    pub epoch: u64,
    /// Rises each time that the server is shown other text than the disk's.
    pub overlays: u64,
    /// Rises with everything that the server is told that can alter another file's diagnostics.
    pub generation: u64,
    /// The files that the server has been told are deleted, where their return needs care.
    pub deleted: HashSet<PathBuf>,
    /// Kept for closed files too, so that an old push is never taken for a new one.
    last_versions: HashMap<PathBuf, i64>,
}

pub struct Document {
    pub text: Arc<Text>,
    /// `None` when the disk may hold other text.
    pub stamp: Option<Stamp>,
    pub version: i64,
    /// When the server last heard of it, and in which generation.
    pub sent: (Instant, u64),
    used: Instant,
    project: Option<PathBuf>,
}

/// The parameters of a message about a file.
pub fn about(file: &Path) -> Value {
    json!({ "textDocument": { "uri": path::to_uri(file) } })
}

impl Client {
    /// The text that the server has for a file, which is opened if need be.
    pub fn open(&self, file: &Path) -> Result<Arc<Text>> {
        let mut documents = self.documents.lock();
        if let Some(document) = documents.open.get_mut(file) {
            document.used = Instant::now();
            return Ok(document.text.clone());
        }
        let stamp = Stamp::of(file);
        let text = workspace::read(file, self.launch.limits.max_file_size_bytes);
        let text = Arc::new(text.map_err(|why| Status::BadInput.because(format!("The file {why}.")))?);
        self.show(&mut documents, file, text.clone(), stamp);
        Ok(text)
    }

    /// Passes over those that cannot be opened.
    pub fn open_all<'a>(&self, files: impl IntoIterator<Item = &'a PathBuf>) {
        for file in files {
            let _ = self.open(file);
        }
    }

    /// The text that the server's positions in a file refer to.
    pub fn text(&self, file: &Path) -> Option<Arc<Text>> {
        let open = self.documents.lock().open.get(file).map(|document| document.text.clone());
        open.or_else(|| workspace::read(file, workspace::ANY_SIZE).ok().map(Arc::new))
    }

    pub fn version(&self, file: &Path) -> Option<i64> {
        self.documents.lock().open.get(file).map(|document| document.version)
    }

    /// Most recently used last.
    pub fn open_files(&self) -> Vec<PathBuf> {
        let documents = self.documents.lock();
        let mut files: Vec<_> = documents.open.keys().cloned().collect();
        files.sort_by_key(|file| documents.open[file].used);
        files
    }

    /// Opens one file of each sub-project that has none open. Gives the folders of those past `limit`.
    pub fn load_projects(&self, files: &[PathBuf], limit: usize) -> Vec<PathBuf> {
        if self.launch.server.strategies.project_markers.is_empty() {
            return Vec::new();
        }
        let (mut folders, mut seen) = (HashSet::new(), HashSet::new());
        let firsts = files.iter().filter(|file| folders.insert(path::folder(file).as_os_str()));
        let is_loaded = |project: &Option<PathBuf>| {
            let project = project.as_deref().map(Path::as_os_str);
            self.documents.lock().open.values().any(|open| open.project.as_deref().map(Path::as_os_str) == project)
        };
        let mut missing = firsts
            .map(|file| (file, self.part_of_project(file)))
            .filter(|(_, project)| seen.insert(project.clone()) && !is_loaded(project));
        self.open_all(missing.by_ref().take(limit).map(|(file, _)| file));
        missing.filter_map(|(_, project)| project).collect()
    }

    /// The folder of the nearest project marker.
    pub fn project_of<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let markers = &self.launch.server.strategies.project_markers;
        let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(self.launch.root()));
        folders.find(|folder| markers.iter().any(|marker| folder.join(marker).exists()))
    }

    /// One marker can stand for several projects, one for `src` and one for `test`, so its subfolders count apart.
    fn part_of_project(&self, file: &Path) -> Option<PathBuf> {
        let project = self.project_of(file)?;
        let mut below = file.ancestors().skip(1).take_while(|folder| *folder != project);
        Some(below.by_ref().last().unwrap_or(project).to_owned())
    }

    /// Gives the server this text for a file.
    pub(super) fn show(&self, documents: &mut Documents, file: &Path, text: Arc<Text>, stamp: Option<Stamp>) {
        let (kind, save) = self.sync_kind();
        documents.generation += u64::from(documents.open.get(file).map_or(stamp.is_none(), |old| old.text != text));
        // A range means nothing if the server breaks lines in other places than we do.
        let is_safe = |old: &Document| kind == 1 || kind == 2 && old.text.has_plain_line_ends();
        if self.launch.server.strategies.reopen || !documents.open.get(file).is_some_and(is_safe) {
            self.close(documents, file);
        }
        let version = *documents.last_versions.entry(file.to_owned()).and_modify(|version| *version += 1).or_insert(1);
        let uri = path::to_uri(file);
        let sent = (Instant::now(), documents.generation);
        let (used, project) = match documents.open.remove(file) {
            Some(old) => {
                let (span, new_text) = edit::difference(old.text.as_str(), text.as_str());
                let change = match kind {
                    1 => json!({ "text": text.as_str() }),
                    _ => json!({ "range": old.text.range(span, self.encoding()), "text": new_text }),
                };
                let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
                self.connection.notify("textDocument/didChange", params);
                // Many servers that push look at a file only when it is saved.
                if let Some(save) = save.filter(|_| stamp.is_some() && self.waits_for_pushes()) {
                    let mut params = about(file);
                    if save["includeText"] == true {
                        params["text"] = text.as_str().into();
                    }
                    self.connection.notify("textDocument/didSave", params);
                }
                (old.used, old.project)
            }
            None => {
                if documents.open.len() >= MAX_OPEN
                    && let Some((oldest, _)) = documents.open.iter().min_by_key(|(_, document)| document.used)
                {
                    let oldest = oldest.clone();
                    self.close(documents, &oldest);
                }
                let language =
                    self.launch.languages.of(file).map_or(&self.launch.server.filetypes[0], |language| &language.id);
                let document = json!({ "uri": uri, "languageId": language, "version": version, "text": text.as_str() });
                self.connection.notify("textDocument/didOpen", json!({ "textDocument": document }));
                (Instant::now(), self.part_of_project(file))
            }
        };
        documents.open.insert(file.to_owned(), Document { text, stamp, version, sent, used, project });
    }

    pub(super) fn close(&self, documents: &mut Documents, file: &Path) {
        if documents.open.remove(file).is_some() {
            self.connection.notify("textDocument/didClose", about(file));
        }
    }

    /// The open documents whose text is no longer the disk's, each with what the disk has.
    pub(super) fn outdated_documents(&self, documents: &mut Documents) -> Vec<(PathBuf, Option<(Text, Stamp)>)> {
        let mut outdated = Vec::new();
        for (file, document) in &mut documents.open {
            let stamp = Stamp::of(file);
            if stamp.is_some() && stamp == document.stamp {
                continue;
            }
            match workspace::read(file, self.launch.limits.max_file_size_bytes).ok().zip(stamp) {
                Some((text, _)) if text == *document.text => document.stamp = stamp,
                on_disk => outdated.push((file.clone(), on_disk)),
            }
        }
        outdated
    }

    pub(super) fn renew(&self, documents: &mut Documents, outdated: Vec<(PathBuf, Option<(Text, Stamp)>)>) {
        for (file, on_disk) in outdated {
            match on_disk {
                Some((text, stamp)) => self.show(documents, &file, Arc::new(text), Some(stamp)),
                None => self.close(documents, &file),
            }
        }
    }
}
