//! From an entry and a root to a launch: finds the program and the toolchain, and holds back what needs trust.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Place, Project};
use crate::client::{Caveat, Launch};
use crate::config::{Diagnostics, Server, Toolchain, in_catalog, merge_objects};
use crate::failure::{Failure, Result, Status};
use crate::process::Program;
use crate::workspace::binaries::{self, Package};
use crate::workspace::roots::Bounds;
use crate::{path, workspace};

/// The servers that are dependencies of this package, besides TypeScript's own.
const BUNDLED: &[&str] = &["typescript-language-server"];
pub const HOW_TO_TRUST: &str = "The user can allow it with /lsp trust, or by starting pi with --approve.";

/// One server, about to be launched for one file.
pub struct Launcher<'a> {
    pub project: &'a Project,
    pub id: &'a str,
    pub server: &'a Server,
    pub root: &'a Path,
    pub file: &'a Path,
    pub trusted: bool,
}

pub struct Prepared {
    pub launch: Launch,
    /// What a yes would add.
    pub withheld: Vec<String>,
}

impl Place {
    /// Whether a path is the project's to fill. Someone who starts pi at home has not made all of it a project.
    fn is_in_project(&self, path: &Path, root: &Path) -> bool {
        let tops = [&*self.cwd, root, binaries::checkout(root, &self.cwd, &self.home).last().unwrap_or(root)];
        let is_in = |path: &Path| tops.iter().any(|top| !self.home.starts_with(top) && path.starts_with(top));
        path.is_relative() || is_in(path) || is_in(&workspace::real(path))
    }

    /// PATH, and then where installers put things.
    pub fn search_path(&self, root: &Path, trusted: bool) -> Vec<PathBuf> {
        let mut folders = self.environment.path();
        folders.extend(binaries::installer_folders(&self.home, |name| self.environment.get(name).map(PathBuf::from)));
        folders.retain(|folder| trusted || !self.is_in_project(folder, root));
        folders
    }

    pub fn typescript_of(&self, file: &Path, root: &Path) -> Option<Package> {
        let inside = file.ancestors().skip(1).take_while(|folder| *folder != root && folder.starts_with(root));
        Package::find("typescript", inside.chain(binaries::checkout(root, &self.cwd, &self.home)))
    }

    fn bundled(&self, name: &str) -> Option<Package> {
        Package::find(name, self.package_dir.ancestors())
    }
}

impl Launcher<'_> {
    pub async fn prepare(&self, argv: &[String]) -> Result<Prepared> {
        let (place, mut withheld) = (&self.project.place, Vec::new());
        let mut command = self.program(&argv[0], &mut withheld).await?;
        let mut server = self.server.clone();
        let mut arguments = argv[1..].to_vec();
        if !self.trusted {
            self.refuse_if_unsafe()?;
            let safe = &self.server.untrusted;
            server.init_options = merge_objects(&server.init_options, &safe.init_options);
            server.settings = merge_objects(&server.settings, &safe.settings);
            server.env.extend(safe.env.clone());
            arguments.extend(safe.args.clone());
            withheld.extend(safe.leaves_out.clone());
        }

        let mut folders = place.search_path(self.root, self.trusted);
        let used = serde_json::to_string(&(&arguments, &server.env, &server.init_options, &server.settings));
        let values = self.placeholders(Path::new(&command[0]), &folders, &mut withheld, &used.unwrap_or_default());
        let fill_text = |text: &String| fill(text, &values);
        command.extend(arguments.iter().filter_map(fill_text));
        server.env = server.env.iter().filter_map(|(name, value)| Some((name.clone(), fill_text(value)?))).collect();
        server.init_options = fill_object(&server.init_options, &values);
        server.settings = fill_object(&server.settings, &values);

        let mut caveats = Vec::new();
        let wants_cargo = self.trusted && server.strategies.diagnostics == Diagnostics::Cargo;
        let cargo = wants_cargo.then(|| binaries::find("cargo", &folders).into_iter().next()).flatten();
        if wants_cargo && cargo.is_none() {
            caveats.push(Caveat {
                text: "cargo is not on PATH, and without it most errors go unseen.".into(),
                partial: true,
            });
        }
        if !withheld.is_empty() {
            let text =
                format!("The project is not trusted, so this leaves out {}. {HOW_TO_TRUST}", withheld.join(", and "));
            caveats.push(Caveat { text, partial: server.untrusted.partial });
        }
        // A server that is a script needs a `node` to be found.
        folders.extend(place.node.as_deref().map(|node| path::folder(node).to_owned()));
        let environment = place.environment.clone().with_path(&folders).with(server.env.clone());
        let launch = Launch {
            id: self.id.to_owned(),
            program: Program { argv: command, folder: self.root.to_owned(), environment },
            configured: self.server.clone(),
            limits: self.project.config.limits(&server),
            languages: Arc::clone(&self.project.languages),
            lacks_typescript: values["${tsdk}"].is_none()
                && json!(self.server.init_options).to_string().contains("${tsdk}"),
            server,
            cargo,
            caveats,
        };
        Ok(Prepared { launch, withheld })
    }

    fn untrusted(&self, why: impl std::fmt::Display) -> Failure {
        let folder = self.project.trust.subject(self.root).display();
        let how = if self.root.starts_with(&self.project.place.cwd) {
            HOW_TO_TRUST.to_owned()
        } else {
            format!("The user can allow it with /lsp trust {folder}")
        };
        Status::Untrusted.because(format!("{} {why}, and {folder} is not trusted.", self.id)).hint(how).of(self.id)
    }

    fn refuse_if_unsafe(&self) -> Result<()> {
        let (place, safe) = (&self.project.place, &self.server.untrusted);
        let is_users_choice = !in_catalog(self.id) || self.project.own_commands.contains(self.id);
        if !safe.runs && !is_users_choice {
            return Err(self.untrusted("can run a project's own code"));
        }
        let inside_root = self.root.join("file");
        let found = [self.file, &inside_root]
            .into_iter()
            .find_map(|file| Bounds::new(file, &place.cwd, &place.home).any_above(&safe.refuse_if));
        found.map_or(Ok(()), |file| {
            Err(self.untrusted(format!("could run a program that {} names", path::display(&file, &place.cwd))))
        })
    }

    /// The words that start the program of that name.
    pub async fn program(&self, name: &str, withheld: &mut Vec<String>) -> Result<Vec<String>> {
        let place = &self.project.place;
        let words = |paths: &[&Path]| paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        if self.server.strategies.toolchain == Some(Toolchain::NativeTypescript) && name == "tsc" {
            let own = place.typescript_of(self.file, self.root);
            withheld.extend(
                own.as_ref()
                    .filter(|_| !self.trusted)
                    .map(|own| format!("its own TypeScript {}", own.field("version"))),
            );
            let own = own.filter(|_| self.trusted).and_then(|own| own.native_tsc());
            let tsc = own.or_else(|| place.bundled("typescript")?.native_tsc());
            return tsc.map(|tsc| words(&[&tsc])).ok_or_else(|| self.missing(name));
        }

        let found = if name.contains(std::path::is_separator) {
            let candidates = [self.root, &place.cwd].map(|base| path::resolve(name, base, &place.home));
            candidates.into_iter().filter(|candidate| candidate.is_file()).collect()
        } else {
            let mut folders = binaries::project_folders(binaries::checkout(self.root, &place.cwd, &place.home));
            folders.extend(place.search_path(self.root, true));
            binaries::find(name, &folders)
        };
        let mut projects_own = None;
        for program in found {
            if !self.trusted && place.is_in_project(&program, self.root) {
                projects_own.get_or_insert(program);
            } else if self.project.is_behind_proxy(&program, name).await {
                return Ok(words(&[&program]));
            }
        }
        let bundled = || {
            let script = place.bundled(BUNDLED.iter().find(|bundled| **bundled == name)?)?.command(name)?;
            let node = place
                .node
                .clone()
                .or_else(|| binaries::find("node", &place.search_path(self.root, false)).into_iter().next())?;
            Some(words(&[&node, &script]))
        };
        self.project.memory.lock().proxies.clear();
        bundled().ok_or_else(|| match projects_own {
            Some(program) => {
                self.untrusted(format!("is installed only in the project ({})", path::display(&program, &place.cwd)))
            }
            None => self.missing(name),
        })
    }

    fn missing(&self, name: &str) -> Failure {
        let failure = Status::BinaryMissing
            .because(format!("{} is not installed: `{name}` was not found in the project or on PATH.", self.id));
        let untried = if self.server.is_untried(self.id) { " Its catalog entry is not tried." } else { "" };
        failure.of(self.id).hint(match &self.server.install_command {
            Some(command) => format!("`{command}` installs it (in pi: /lsp install {}).{untried}", self.id),
            None => format!("`servers.{}.cmd` says which program to run.", self.id),
        })
    }

    /// The project's own TypeScript, else one that was installed together with the server or is on PATH.
    fn tsdk(&self, program: &Path) -> Option<PathBuf> {
        let place = &self.project.place;
        let own =
            place.typescript_of(self.file, self.root).filter(|_| self.trusted).and_then(|own| own.tsserver_folder());
        let elsewhere = || {
            let programs = [program.to_owned()]
                .into_iter()
                .chain(binaries::find("tsserver", &place.search_path(self.root, self.trusted)));
            let beside = |program: PathBuf| {
                let program = workspace::real(&program);
                let packages = program
                    .ancestors()
                    .flat_map(|folder| [Package::at(folder), Package::find("typescript", [folder])])
                    .flatten();
                packages.filter_map(|package| package.tsserver_folder()).next()
            };
            programs.filter_map(beside).find(|lib| self.trusted || !place.is_in_project(lib, self.root))
        };
        own.or_else(elsewhere)
    }

    /// `used` is searched for the placeholders that cost something.
    fn placeholders(
        &self,
        program: &Path,
        search_path: &[PathBuf],
        withheld: &mut Vec<String>,
        used: &str,
    ) -> Placeholders {
        let place = &self.project.place;
        let tsdk = used.contains("${tsdk}").then(|| self.tsdk(program));
        let data = used.contains("${dataDir}").then(|| {
            let name = format!("{}-{:016x}", path::name(self.root), rustc_hash::FxBuildHasher.hash_one(self.root));
            let folder = place.agent_dir.join("pi-lspconfig").join(self.id).join(name);
            std::fs::create_dir_all(&folder).ok().map(|()| folder)
        });
        let (mut venv, mut python) = (None, None);
        if self.server.strategies.toolchain == Some(Toolchain::Python) {
            let active =
                ["VIRTUAL_ENV", "CONDA_PREFIX"].iter().find_map(|name| place.environment.get(name)).map(PathBuf::from);
            let own = binaries::virtual_environment(binaries::checkout(self.root, &place.cwd, &place.home));
            withheld
                .extend((own.is_some() && !self.trusted).then(|| "the packages of its virtual environment".to_owned()));
            venv = own.into_iter().chain(active).find(|venv| self.trusted || !place.is_in_project(venv, self.root));
            let on_path =
                || ["python3", "python"].iter().find_map(|name| binaries::find(name, search_path).into_iter().next());
            // With no value at all, basedpyright would run the project's.
            python = venv
                .as_deref()
                .map(binaries::interpreter)
                .filter(|python| python.exists())
                .or_else(on_path)
                .or(Some("python3".into()));
        }
        let values = [
            ("root", Some(self.root.to_owned())),
            ("dataDir", data.flatten()),
            ("tsdk", tsdk.flatten()),
            ("venv", venv),
            ("python", python),
        ];
        values.into_iter().map(|(name, value)| (format!("${{{name}}}"), value)).collect()
    }
}

type Placeholders = BTreeMap<String, Option<PathBuf>>;

/// `None` if the text has a placeholder with no value.
fn fill(text: &str, values: &Placeholders) -> Option<String> {
    let mut used = values.iter().filter(|(name, _)| text.contains(*name));
    used.try_fold(text.to_owned(), |text, (name, value)| Some(text.replace(name, &value.as_ref()?.to_string_lossy())))
}

fn fill_object(object: &Map<String, Value>, values: &Placeholders) -> Map<String, Value> {
    fn fill_value(value: &Value, values: &Placeholders) -> Option<Value> {
        Some(match value {
            Value::String(text) => fill(text, values)?.into(),
            Value::Array(list) => list.iter().filter_map(|item| fill_value(item, values)).collect(),
            Value::Object(object) => fill_object(object, values).into(),
            other => other.clone(),
        })
    }
    object.iter().filter_map(|(key, value)| Some((key.clone(), fill_value(value, values)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_whose_placeholder_has_no_value_is_dropped() {
        let values = [("${root}".to_owned(), Some("/p".into())), ("${tsdk}".to_owned(), None)].into();
        let settings = json!({ "a": ["${root}/x", "${tsdk}"], "b": { "c": "${tsdk}", "d": "${theirs}" } });
        assert_eq!(
            json!(fill_object(settings.as_object().unwrap(), &values)),
            json!({ "a": ["/p/x"], "b": { "d": "${theirs}" } })
        );
    }
}
