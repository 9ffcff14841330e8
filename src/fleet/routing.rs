//! Which server, in which root, answers for a file.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::anchors::Anchors;
use super::launcher::{Launcher, Prepared};
use super::routes::Key;
use super::{Project, Purpose};
use crate::client::{Caveat, Launch};
use crate::config::{Command, Diagnostics, Function, Server, Toolchain};
use crate::failure::{Failure, Result, Status};
use crate::path;
use crate::text::wording::one_line;
use crate::workspace::folders;
use crate::workspace::roots::Bounds;

/// Files that one server checks, or that go unserved for one reason.
pub struct Group {
    pub launch: Result<Arc<Launch>>,
    pub files: Vec<PathBuf>,
}

type Claimant<'a> = (&'a str, &'a Server);

impl Project {
    /// The server that answers for a file.
    pub async fn route(&self, file: &Path, purpose: Purpose) -> Result<Arc<Launch>> {
        let (answering, _) = self.claimants(file)?;
        self.choose(file, answering, purpose).await
    }

    /// That server, and those that run beside it for diagnostics.
    async fn route_all(&self, file: &Path, purpose: Purpose) -> Vec<Result<Arc<Launch>>> {
        let (answering, beside) = match self.claimants(file) {
            Ok(claimants) => claimants,
            Err(failure) => return vec![Err(failure)],
        };
        let mut launches = Vec::new();
        let is_needed = !answering.is_empty() || beside.is_empty();
        for claimants in
            is_needed.then_some(answering).into_iter().chain(beside.into_iter().map(|claimant| vec![claimant]))
        {
            launches.push(self.choose(file, claimants, purpose).await);
        }
        launches
    }

    /// Sorts files by server, keeping their order. With `for_diagnostics`, a file can be in several groups.
    pub async fn assign(
        &self,
        files: impl IntoIterator<Item = PathBuf>,
        purpose: Purpose,
        for_diagnostics: bool,
    ) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut anchors = FxHashMap::default();
        let mut routed: FxHashMap<(Option<&str>, Arc<Path>), Vec<usize>> = FxHashMap::default();
        for file in files {
            let language = self.languages.of(&file).map(|language| language.id.as_str());
            let key = (
                language,
                anchors.entry(language).or_insert_with(|| Anchors::new(self, language.unwrap_or_default())).of(&file),
            );
            let indices = match routed.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let launches = if for_diagnostics {
                        self.route_all(&file, purpose).await
                    } else {
                        vec![self.route(&file, purpose).await]
                    };
                    let index_of = |launch| {
                        groups.iter().position(|group| group.launch == launch).unwrap_or_else(|| {
                            groups.push(Group { launch, files: Vec::new() });
                            groups.len() - 1
                        })
                    };
                    new.insert(launches.into_iter().map(index_of).collect())
                }
            };
            for &index in &*indices {
                groups[index].files.push(file.clone());
            }
        }
        groups
    }

    /// Whether a server for this file's language checks its project as a whole.
    pub fn may_check_project(&self, file: &Path) -> bool {
        self.claimants(file).is_ok_and(|(answering, _)| {
            answering.iter().any(|(_, server)| server.strategies.diagnostics == Diagnostics::Cargo)
        })
    }

    pub fn require_enabled(&self) -> Result<()> {
        let hint = "That comes from `enabled: false` in a config file, PI_LSP=off or --lsp-disable.";
        if self.config.enabled {
            Ok(())
        } else {
            Err(Status::Disabled.because("Language servers are switched off.").hint(hint))
        }
    }

    /// Whether a server's program is there, for a file in the working directory.
    pub async fn is_installed(&self, id: &str, server: &Server) -> Result<()> {
        let (root, file) = (&*self.place.cwd, &*self.place.cwd.join("file"));
        let launcher =
            Launcher { project: self, id, server, root, file, trusted: self.trust.decision(root).await == Some(true) };
        launcher.program(&self.command(id, server, root).await?[0], &mut Vec::new()).await.map(drop)
    }

    /// The servers that may answer, best first, and the `diagnosticsOnly` ones.
    fn claimants(&self, file: &Path) -> Result<(Vec<Claimant<'_>>, Vec<Claimant<'_>>)> {
        self.require_enabled()?;
        let language = self.languages.of(file).ok_or_else(|| {
            let kind = file
                .extension()
                .map_or_else(|| path::name(file).into_owned(), |extension| format!(".{}", extension.display()));
            no_server(&format!("No language is known for {kind} files."))
                .hint("`languageIds` and `servers` in pi-lspconfig.config.ts can add one.")
        })?;
        let (mut beside, answering): (Vec<_>, _) =
            self.config.claimants(&language.id).into_iter().partition(|(_, server)| server.diagnostics_only);
        beside.retain(|(id, _)| !self.config.is_disabled(id));
        Ok((answering, beside))
    }

    async fn choose(&self, file: &Path, claimants: Vec<Claimant<'_>>, purpose: Purpose) -> Result<Arc<Launch>> {
        let led = self.memory.lock().led.get(file).cloned();
        if let Some(launch) = led.filter(|launch| claimants.iter().any(|(id, _)| *id == launch.id)) {
            return Ok(launch);
        }
        // A dependency's file belongs to the project that holds the dependency.
        let beside_dependencies =
            folders::dependencies_around(file, &self.place.cwd).map(|folder| folder.with_file_name(&*path::name(file)));
        let file = beside_dependencies.as_deref().unwrap_or(file);
        let language = self.languages.of(file).map(|language| language.id.as_str()).unwrap_or_default();
        let find = self.first_able(file, language, &claimants, purpose);
        match claimants.first() {
            // A function may go by anything.
            Some((id, _)) if claimants.iter().all(|(_, server)| server.root_dir.is_none()) => {
                let (language, first_claimant) = (language.to_owned(), (*id).to_owned());
                self.remembered(Key { folder: path::folder(file).to_owned(), language, first_claimant }, find).await
            }
            _ => find.await,
        }
    }

    /// The first that can run. Where trust would give a better answer, the user is asked.
    async fn first_able(
        &self,
        file: &Path,
        language: &str,
        claimants: &[Claimant<'_>],
        purpose: Purpose,
    ) -> Result<Arc<Launch>> {
        let mut failures: Vec<Failure> = Vec::new();
        let mut fallback = None;
        for &(id, server) in claimants {
            match self.launch(file, id, server, purpose).await {
                Ok(launch) => match self.older_typescript(file, &launch).await {
                    None => return Ok(Arc::new(launch)),
                    Some(caveat) => fallback = fallback.or(Some(Launch { caveats: vec![caveat], ..launch })),
                },
                // A config function that throws, or a warming that would need a question.
                Err(failure) if matches!(failure.status, Status::Error | Status::NotReady) => return Err(failure),
                Err(failure) => failures.push(failure),
            }
        }
        fallback.map(Arc::new).ok_or_else(|| {
            let most_useful = failures.iter().find(|failure| failure.status == Status::Untrusted).or(failures.first());
            most_useful.cloned().unwrap_or_else(|| no_server(&format!("No server answers for {language} files.")))
        })
    }

    /// The native server steps aside for a project whose own TypeScript is older, if another server can run that.
    async fn older_typescript(&self, file: &Path, launch: &Launch) -> Option<Caveat> {
        let is_native = launch.server.strategies.toolchain == Some(Toolchain::NativeTypescript);
        let own = is_native
            .then(|| self.place.typescript_of(file, launch.root()))?
            .filter(|own| own.tsserver_folder().is_some())?;
        let text = format!(
            "This comes from TypeScript 7: the project's own {} needs typescript-language-server or vtsls.",
            own.field("version")
        );
        (self.trust.decision(launch.root()).await == Some(true)).then_some(Caveat { text, partial: false })
    }

    async fn launch(&self, file: &Path, id: &str, server: &Server, purpose: Purpose) -> Result<Launch> {
        if self.config.is_disabled(id) {
            return Err(Status::Disabled
                .because(format!("{id} is switched off."))
                .hint("Taking it out of `disabledServers` enables it.")
                .of(id));
        }
        let root = self.root(file, id, server).await?;
        let argv = self.command(id, server, &root).await?;
        let prepare =
            async |trusted| Launcher { project: self, id, server, root: &root, file, trusted }.prepare(&argv).await;
        let decision = self.trust.decision(&root).await;
        let mut prepared = prepare(decision == Some(true)).await;
        if server.auto_install
            && purpose == Purpose::Answering
            && prepared.as_ref().is_err_and(|failure| failure.status == Status::BinaryMissing)
        {
            self.auto_install(id, server).await?;
            prepared = prepare(decision == Some(true)).await;
        }
        let reason = match &prepared {
            Ok(Prepared { withheld, .. }) if !withheld.is_empty() => {
                Some(format!("Without trust, {id} leaves out {}.", withheld.join(", and ")))
            }
            Err(failure) if failure.status == Status::Untrusted => Some(failure.message.clone()),
            _ => None,
        };
        if let Some(reason) = reason.filter(|_| decision.is_none()) {
            if purpose == Purpose::Warming {
                return Err(Status::NotReady.because(reason));
            }
            if self.trust.ask(&root, &reason).await {
                prepared = prepare(true).await;
            }
        }
        Ok(prepared?.launch)
    }

    async fn root(&self, file: &Path, id: &str, server: &Server) -> Result<PathBuf> {
        let bounds = Bounds::new(file, &self.place.cwd, &self.place.home);
        let found = match &server.root_dir {
            None => bounds.root(&server.root_markers).map(Path::to_owned),
            Some(function) => self.chosen_root(id, function, file, bounds.ceiling).await?,
        };
        // Inside a project that begins above the working directory, a file is not on its own.
        let may_run = || server.single_file_support != Some(false) || bounds.cut_off(&server.root_markers).is_some();
        found.or_else(|| may_run().then(|| bounds.ceiling.to_owned())).ok_or_else(|| {
            let mut markers: Vec<_> = server.root_markers.iter().map(|marker| marker.name()).collect();
            markers.dedup();
            let message = format!(
                "{id} needs a project, and there is no {} between the file and {}.",
                markers.join(" or "),
                bounds.ceiling.display()
            );
            Status::NoServer
                .because(message)
                .hint(format!("`servers.{id}.singleFileSupport` lets it run without one."))
                .of(id)
        })
    }

    async fn chosen_root(&self, id: &str, function: &Function, file: &Path, ceiling: &Path) -> Result<Option<PathBuf>> {
        let arguments = vec![json!(file), json!({ "cwd": self.place.cwd, "ceiling": ceiling })];
        match self.call(id, "rootDir", function, arguments).await? {
            Value::Null => Ok(None),
            Value::String(root) if self.resolve(&root).is_dir() => Ok(Some(self.real(&root))),
            other => Err(Status::Error
                .because(format!("`servers.{id}.rootDir` returned {other}, which is not a folder."))
                .of(id)),
        }
    }

    async fn command(&self, id: &str, server: &Server, root: &Path) -> Result<Vec<String>> {
        let function = match &server.cmd {
            Command::Argv(argv) => return Ok(argv.clone()),
            Command::Function(function) => function,
        };
        let key = (id.to_owned(), root.to_owned());
        if let Some(argv) = self.memory.lock().commands.get(&key) {
            return Ok(argv.clone());
        }
        let result = self
            .call(id, "cmd", function, vec![json!({ "serverId": id, "root": root, "cwd": self.place.cwd })])
            .await?;
        let argv = serde_json::from_value::<Vec<String>>(result.clone()).ok().filter(|argv| !argv.is_empty());
        let argv = argv.ok_or_else(|| {
            Status::Error.because(format!("`servers.{id}.cmd` returned {result}, not a list of strings.")).of(id)
        })?;
        Ok(self.memory.lock().commands.entry(key).or_insert(argv).clone())
    }

    async fn call(&self, id: &str, key: &str, function: &Function, arguments: Vec<Value>) -> Result<Value> {
        let limit = self.config.defaults.initialize_timeout_ms;
        let result =
            tokio::time::timeout(crate::config::milliseconds(limit), self.host.call(&function.name, arguments)).await;
        let result = result.unwrap_or_else(|_| Err(format!("it did not return within {limit} ms")));
        result.map_err(|error| {
            Status::Error.because(format!("`servers.{id}.{key}` failed: {}", one_line(&error, 300))).of(id)
        })
    }
}

fn no_server(message: &str) -> Failure {
    Status::NoServer.because(message).hint("`servers` in pi-lspconfig.config.ts can add one.")
}
