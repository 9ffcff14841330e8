//! Whether a folder's own code may run.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Host, Place};
use crate::path;

const FILE: &str = "pi-lspconfig.trust.json";

/// What pi knows about the working directory.
#[derive(Clone, Copy, Default)]
pub struct PiTrust {
    /// From `--approve` or `--no-approve`, or from pi's own question. `None` if pi had no reason to decide.
    pub decided: Option<bool>,
    /// From `defaultProjectTrust`.
    pub default: Option<bool>,
    pub has_ui: bool,
}

pub struct Trust {
    cwd: PathBuf,
    file: PathBuf,
    pi: PiTrust,
    host: Arc<dyn Host>,
    known: Mutex<HashMap<PathBuf, Option<bool>>>,
    /// A question outlives the call that raised it, and serves every call that comes meanwhile.
    questions: Mutex<HashMap<PathBuf, Shared<BoxFuture<'static, ()>>>>,
}

/// The file in pi's agent directory. A decision covers the folders below its own.
#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    folders: BTreeMap<PathBuf, bool>,
}

impl Trust {
    pub fn new(place: &Place, pi: PiTrust, host: Arc<dyn Host>) -> Self {
        let (known, questions) = Default::default();
        Self { cwd: place.cwd.clone(), file: place.agent_dir.join(FILE), pi, host, known, questions }
    }

    /// The folder whose yes a root needs.
    pub fn subject<'a>(&'a self, root: &'a Path) -> &'a Path {
        if root.starts_with(&self.cwd) { &self.cwd } else { root }
    }

    /// `None` while the user can still be asked.
    pub async fn decision(&self, root: &Path) -> Option<bool> {
        let folder = self.subject(root);
        if let Some(known) = self.known.lock().get(folder) {
            return *known;
        }
        let decision = match self.pi.decided.filter(|_| folder == self.cwd) {
            Some(decided) => Some(decided),
            None => {
                let ours = || {
                    load(&self.file)
                        .ok()
                        .and_then(|saved| folder.ancestors().find_map(|above| saved.folders.get(above).copied()))
                };
                self.host
                    .saved_trust(folder)
                    .await
                    .or_else(ours)
                    .or(self.pi.default)
                    .or((!self.pi.has_ui).then_some(false))
            }
        };
        *self.known.lock().entry(folder.to_owned()).or_insert(decision)
    }

    /// Asks the user, once, unless it is decided. `reason` is what would run.
    pub async fn ask(self: &Arc<Self>, root: &Path, reason: &str) -> bool {
        if let Some(decision) = self.decision(root).await {
            return decision;
        }
        let (this, folder) = (self.clone(), self.subject(root).to_owned());
        let message =
            format!("{}\n\n{reason}\nLanguage servers can then run code that this folder supplies.", folder.display());
        let question = self
            .questions
            .lock()
            .entry(folder.clone())
            .or_insert_with(|| {
                let asking = tokio::spawn(async move {
                    match this.host.confirm("Trust this folder's code?", &message).await {
                        Some(answer) => {
                            this.set(&folder, answer).unwrap_or_else(|problem| this.host.notify(&problem, true));
                        }
                        None => {
                            this.known.lock().insert(folder, Some(false));
                        }
                    }
                });
                asking.map(drop).boxed().shared()
            })
            .clone();
        question.await;
        self.decision(root).await == Some(true)
    }

    /// It holds for this session even if it cannot be saved.
    pub fn set(&self, folder: &Path, trusted: bool) -> Result<(), String> {
        self.known.lock().insert(folder.to_owned(), Some(trusted));
        save(&self.file, folder, trusted)
            .map_err(|error| format!("The decision could not be saved in {}: {error}.", self.file.display()))
    }
}

fn load(file: &Path) -> io::Result<Saved> {
    let saved: Saved = match std::fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(Saved { version: 1, folders: BTreeMap::new() });
        }
        bytes => serde_json::from_str(crate::text::Text::from_bytes(&bytes?).as_str())?,
    };
    if saved.version == 1 { Ok(saved) } else { Err(io::Error::other("a later release wrote it")) }
}

/// A file that cannot be read is left as it is.
fn save(file: &Path, folder: &Path, trusted: bool) -> io::Result<()> {
    let mut saved = load(file)?;
    saved.folders.insert(folder.to_owned(), trusted);
    std::fs::create_dir_all(path::folder(file))?;
    let mut draft = tempfile::NamedTempFile::new_in(path::folder(file))?;
    draft.write_all(&serde_json::to_vec_pretty(&saved)?)?;
    draft.persist(file).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::host::Silent;
    use crate::testing::Folder;

    fn trust(folder: &Folder, pi: PiTrust) -> Trust {
        let (known, questions) = Default::default();
        Trust { cwd: folder.at("project"), file: folder.at(FILE), pi, host: Arc::new(Silent), known, questions }
    }

    #[tokio::test]
    async fn a_yes_covers_its_own_folder_only() {
        let folder = Folder::new(&[]);
        let approved = trust(&folder, PiTrust { decided: Some(true), default: None, has_ui: true });
        assert_eq!(approved.decision(&folder.at("project/sub")).await, Some(true));
        assert_eq!(approved.decision(&folder.at("other")).await, None);
        assert_eq!(trust(&folder, PiTrust::default()).decision(&folder.at("project")).await, Some(false));
    }

    #[tokio::test]
    async fn version_one_of_the_file_opens_and_pis_no_beats_it() {
        let folder = Folder::new(&[]);
        folder.write(
            FILE,
            &serde_json::json!({ "version": 1, "folders": { folder.path.to_str().unwrap(): true } }).to_string(),
        );
        trust(&folder, PiTrust::default()).set(&folder.at("other"), false).unwrap();
        assert_eq!(trust(&folder, PiTrust::default()).decision(&folder.at("project")).await, Some(true));
        assert_eq!(trust(&folder, PiTrust::default()).decision(&folder.at("other")).await, Some(false));
        let refused = PiTrust { decided: Some(false), ..PiTrust::default() };
        assert_eq!(trust(&folder, refused).decision(&folder.at("project")).await, Some(false));
    }

    #[test]
    fn a_damaged_file_is_not_overwritten() {
        let folder = Folder::new(&[(FILE, "{ oops")]);
        assert!(trust(&folder, PiTrust::default()).set(&folder.path, true).is_err());
        assert_eq!(std::fs::read_to_string(folder.at(FILE)).unwrap(), "{ oops");
    }
}
