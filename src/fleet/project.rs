//! One session's view of the fleet: its settings, its trust and its files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use globset::GlobSet;
use parking_lot::Mutex;

use super::routes::Routes;
use super::{Fleet, Host, InUse, Lease, Place, Process, Trust};
use crate::client::{Client, Launch};
use crate::config::{self, Config, Languages};
use crate::failure::{Failure, Result, Status};
use crate::path;
use crate::process::Program;
use crate::workspace::sources::Sources;
use crate::workspace::visible::Visible;
use crate::workspace::{self, binaries, blocking};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Somebody waits for an answer.
    Answering,
    /// Nobody does: it asks no question, installs nothing and stops no other server.
    Warming,
}

type SharedSources = Option<Arc<Mutex<Sources>>>;

pub struct Project {
    pub place: Place,
    pub config: Config,
    pub languages: Arc<Languages>,
    pub trust: Arc<Trust>,
    pub host: Arc<dyn Host>,
    pub fleet: Arc<Fleet>,
    pub lease: Lease,
    /// The ids whose `cmd` is from a config file.
    pub(super) own_commands: HashSet<String>,
    exclude: GlobSet,
    sources: Mutex<Option<Shared<BoxFuture<'static, SharedSources>>>>,
    pub(super) memory: Mutex<Memory>,
    pub(super) routes: Mutex<Routes>,
    /// Held while a server is installed.
    pub(super) installing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
pub(super) struct Memory {
    is_closed: bool,
    /// With the revision of the sources that they are for.
    pub parts: Option<(u64, super::anchors::Parts)>,
    /// The server that led to each file outside the project.
    pub led: HashMap<PathBuf, Arc<Launch>>,
    /// What `cmd` functions gave, by id and root.
    pub commands: HashMap<(String, PathBuf), Vec<String>>,
    /// How `autoInstall` went, by id.
    pub installs: HashMap<String, Result<()>>,
    /// What an install under way last said.
    pub install_progress: std::sync::Weak<Mutex<String>>,
    /// Whether each rustup proxy has something behind it. Forgotten whenever a program is not found.
    pub proxies: HashMap<PathBuf, bool>,
}

impl Project {
    pub fn new(
        place: Place,
        config: Config,
        own_commands: HashSet<String>,
        trust: Arc<Trust>,
        host: Arc<dyn Host>,
        (fleet, lease): (Arc<Fleet>, Lease),
    ) -> Self {
        let languages = Arc::new(Languages::new(&config.language_ids));
        let exclude = config::globs(&config.exclude).unwrap_or_default();
        let (sources, memory, routes, installing) = Default::default();
        Self {
            place,
            config,
            languages,
            trust,
            host,
            fleet,
            lease,
            own_commands,
            exclude,
            sources,
            memory,
            routes,
            installing,
        }
    }

    /// Takes over the live servers of the session before, and stops those whose settings have changed.
    pub fn adopt(&self) {
        self.fleet.adopt(self.lease, |launch| {
            let server = self
                .config
                .servers
                .get(&launch.id)
                .filter(|_| self.config.enabled && !self.config.is_disabled(&launch.id));
            let is_same = server
                .is_some_and(|server| *server == launch.configured && self.config.limits(server) == launch.limits);
            launch.root().starts_with(&self.place.cwd).then_some(is_same && self.languages == launch.languages)
        });
    }

    pub fn acquire(&self, launch: &Arc<Launch>, purpose: Purpose) -> Result<InUse> {
        if self.memory.lock().is_closed {
            return Err(Status::Error.because("The session has ended."));
        }
        self.fleet.acquire(self.lease, launch, purpose)
    }

    /// The server once it has passed the barrier, and the epoch. One that the changes have outdated is replaced.
    pub async fn current(&self, launch: &Arc<Launch>, purpose: Purpose) -> Result<(InUse, u64)> {
        let attempt = || async {
            let client = self.acquire(launch, purpose)?;
            let epoch = client.sync().await?;
            Ok::<_, Failure>((client, epoch))
        };
        match attempt().await {
            Err(failure) if failure.outdated => attempt().await,
            result => result,
        }
    }

    pub fn processes(&self) -> Vec<Process> {
        self.fleet.processes(self.lease)
    }

    pub fn live_clients(&self) -> Vec<Arc<Client>> {
        self.processes().into_iter().map(|process| process.client).filter(|client| client.end().is_none()).collect()
    }

    /// What the servers are busy with.
    pub fn activities(&self) -> Vec<String> {
        let busy = self
            .live_clients()
            .into_iter()
            .filter_map(|client| Some(format!("{}: {}", client.id(), client.activity()?)));
        let installing = self.memory.lock().install_progress.upgrade().map(|said| said.lock().clone());
        installing.into_iter().filter(|said| !said.is_empty()).chain(busy).collect()
    }

    /// A path as the model wrote it.
    pub fn resolve(&self, input: &str) -> PathBuf {
        // `@scope` can be a folder's real name.
        let literal = Some(self.place.cwd.join(input)).filter(|literal| input.starts_with('@') && literal.exists());
        literal.unwrap_or_else(|| path::resolve(input, &self.place.cwd, &self.place.home))
    }

    pub fn real(&self, input: &str) -> PathBuf {
        workspace::real(&self.resolve(input))
    }

    pub fn display(&self, file: &Path) -> String {
        path::display(file, &self.place.cwd)
    }

    pub fn visible(&self) -> Visible {
        Visible::new(&self.place.cwd, self.exclude.clone())
    }

    /// Begins to read the project's code, unless that has begun. There is none where pi was started at home.
    pub fn index(&self) -> Shared<BoxFuture<'static, SharedSources>> {
        let begin = || {
            let (cwd, visible, languages) = (self.place.cwd.clone(), self.visible(), self.languages.clone());
            let watcher = self.fleet.surroundings.watcher.clone();
            let is_project = !self.place.home.starts_with(&cwd);
            let read = move || is_project.then(|| Sources::new(&cwd, watcher.feed(&cwd), visible, languages)).flatten();
            let reading = tokio::task::spawn_blocking(move || read().map(|sources| Arc::new(Mutex::new(sources))));
            reading.map(|sources| sources.ok().flatten()).boxed().shared()
        };
        self.sources.lock().get_or_insert_with(begin).clone()
    }

    pub fn is_indexed(&self) -> bool {
        self.index().now_or_never().is_some()
    }

    /// Frees the index now, and not whenever JavaScript collects the session. No server starts after this.
    pub fn close(&self) {
        self.memory.lock().is_closed = true;
        let index = self.sources.lock().replace(std::future::ready(None).boxed().shared());
        let routes = std::mem::take(&mut *self.routes.lock());
        tokio::task::spawn_blocking(move || drop((index, routes)));
    }

    /// Runs `work` on the project's code as it is now. `None` if there is too much of it.
    pub async fn sources<T: Send + 'static>(&self, work: impl FnOnce(&mut Sources) -> T + Send + 'static) -> Option<T> {
        let sources = self.index().await?;
        Some(
            blocking(move || {
                let mut sources = sources.lock();
                sources.refresh();
                work(&mut sources)
            })
            .await,
        )
    }

    /// Whether the code has changed since its edits were last taken. `None` if there is too much of it.
    pub async fn has_edits(&self) -> Option<bool> {
        let has_edits = |sources: &Sources| sources.edited().next().is_some();
        let at_once =
            self.index().await?.try_lock().filter(|sources| sources.is_fresh()).map(|sources| has_edits(&sources));
        match at_once {
            Some(_) => at_once,
            None => self.sources(move |sources| has_edits(sources)).await,
        }
    }

    /// Notes that a server's answer named a file, so that it also answers for that file if no project does.
    pub fn note_lead(&self, file: &Path, launch: &Arc<Launch>) {
        if !file.starts_with(&self.place.cwd)
            || workspace::folders::dependencies_around(file, &self.place.cwd).is_some()
        {
            self.memory.lock().led.insert(file.to_owned(), launch.clone());
        }
    }

    /// False for a rustup proxy whose component is not installed.
    pub(super) async fn is_behind_proxy(&self, program: &Path, name: &str) -> bool {
        if let Some(known) = self.memory.lock().proxies.get(program) {
            return *known;
        }
        let Some(rustup) = binaries::rustup_behind(program) else { return true };
        let argv = [&*rustup.to_string_lossy(), "which", name].map(str::to_owned).into();
        let environment = self.place.environment.clone().with([("RUSTUP_AUTO_INSTALL".to_owned(), "0".to_owned())]);
        let asked = Program { argv, folder: self.place.home.clone(), environment }.run(|_| {}).await;
        let is_there = asked.is_ok_and(|finished| finished.status.success());
        self.memory.lock().proxies.insert(program.to_owned(), is_there);
        is_there
    }
}
