//! The subcommands that do something.

use std::sync::Arc;

use futures_util::future::join_all;
use serde_json::json;

use super::{Output, unknown, untried};
use crate::client::Launch;
use crate::config::{AtEnd, Server};
use crate::failure::{Result, Status};
use crate::fleet::{Purpose, install_words};
use crate::ops::Call;
use crate::render::table::table;
use crate::session::Session;
use crate::session::doctor::Verdict;

impl Session {
    /// Starts one server, or those of the project's code, biggest language first.
    pub(in crate::session) async fn start_servers(&self, id: Option<&str>, purpose: Purpose) -> Vec<Result<String>> {
        let (project, census) = (self.project(), self.census().await);
        let is_wanted = |language: &str| match id {
            Some(id) => project.config.servers[id].filetypes.iter().any(|own| own == language),
            None => project.languages.named(language).is_some_and(|language| !language.data),
        };
        let files = census.into_iter().filter(|(language, _)| is_wanted(language)).flat_map(|(_, files)| files);
        let mut groups = project.assign(files, purpose, true).await;
        groups.retain(|group| {
            group.launch.as_ref().map_or_else(
                |failure| id.is_none() || failure.server.as_deref() == id,
                |launch| id.is_none_or(|id| id == launch.id),
            )
        });
        groups.sort_by_key(|group| std::cmp::Reverse(group.files.len()));
        groups.truncate(project.config.defaults.max_servers as usize);
        join_all(
            groups.iter().map(async |group| self.start_one(&group.launch.clone()?, &group.files[..1], purpose).await),
        )
        .await
    }

    async fn start_one(&self, launch: &Arc<Launch>, files: &[std::path::PathBuf], purpose: Purpose) -> Result<String> {
        let project = self.project();
        let (client, _) = project.current(launch, purpose).await?;
        // Some load nothing until a file is open.
        client.open_all(files);
        Ok(format!("{} is running in {} (pid {}).", launch.id, project.display(launch.root()), client.pid()))
    }

    pub(super) async fn start_command(&self, id: Option<&str>) -> Output {
        self.ask_about_config().await;
        let otherwise = match id {
            Some(id) => format!("{id} answers for no file in this project; /lsp-list shows which server does."),
            None => "This project has no code that a server claims.".to_owned(),
        };
        lines(self.start_servers(id, Purpose::Answering).await, &otherwise)
    }

    pub(super) async fn stop_command(&self, id: Option<&str>, restart: bool) -> Output {
        let (project, mut results) = (self.project(), Vec::new());
        if !restart {
            self.tracker().pause();
        }
        for client in self.registry.fleet.stop(self.lease, id).await {
            let (launch, files) = (&client.launch, client.open_files());
            results.push(if restart {
                self.start_one(launch, &files, Purpose::Answering).await
            } else {
                Ok(format!(
                    "Stopped {} in {}. It starts again when it is needed.",
                    launch.id,
                    project.display(launch.root())
                ))
            });
        }
        lines(results, &format!("{} running.", id.map_or("No server is".to_owned(), |id| format!("{id} is not"))))
    }

    pub(super) async fn install(&self, words: &[&str]) -> Result<Output> {
        let names = words.iter().filter(|word| **word != "--dry-run");
        let wanted: Vec<_> = names.map(|name| self.servers_for(name)).collect::<Result<_>>()?;
        if wanted.is_empty() {
            return Err(Status::BadInput
                .because("install needs a language or a server, as in `install python`.")
                .hint("`list` shows them."));
        }
        let mut results = Vec::new();
        for servers in wanted {
            results.push(self.install_one(&servers, words.contains(&"--dry-run")).await);
        }
        Ok(lines(results, ""))
    }

    /// Installs the first of the servers, unless any of them is there.
    async fn install_one(&self, servers: &[(String, Server)], dry_run: bool) -> Result<String> {
        let project = self.project();
        let usable = || servers.iter().filter(|(id, _)| servers.len() == 1 || !project.config.is_disabled(id));
        for (id, server) in usable() {
            if project.is_installed(id, server).await.is_ok() {
                let command = server
                    .install_command
                    .as_ref()
                    .filter(|_| dry_run)
                    .map(|command| format!(" Its command is: {command}"));
                return Ok(format!("{id} is already installed.{}", command.unwrap_or_default()));
            }
        }
        let (id, server) = usable().next().unwrap_or(&servers[0]);
        let (command, mark) = (install_words(id, server)?.0, untried(id, server));
        if dry_run {
            return Ok(format!("{id}{mark} would be installed with: {command}"));
        }
        self.host.notify(&format!("Installing {id}{mark}: {command}"), false);
        self.with_progress(project.install(id, server)).await?;
        project.is_installed(id, server).await.map_err(|failure| {
            Status::BinaryMissing
                .because(format!("`{command}` succeeded, but {}", failure.message))
                .hint("The folder that it installs into may not be on PATH.")
        })?;
        Ok(format!("Installed {id} with: {command}"))
    }

    async fn with_progress<T>(&self, work: impl Future<Output = T>) -> T {
        let project = self.project();
        let call = Call::new(&project, &self.listings);
        tokio::select! {
            result = work => result,
            () = self.stream_progress("command", &call) => unreachable!("progress has no end"),
        }
    }

    pub(super) async fn diagnostics(&self, what: &str) -> Output {
        let key = if ["touched", "workspace"].contains(&what) { "scope" } else { "path" };
        let result = self.call("command", "lsp_diagnostics", json!({ key: what })).await;
        Output { text: result.text, failed: result.details.status.is_error() }
    }

    pub(super) async fn doctor(&self, names: &[&str], width: usize) -> Result<Output> {
        let project = self.project();
        let mut servers = names.iter().map(|name| self.servers_for(name)).collect::<Result<Vec<_>>>()?.concat();
        for (id, server) in
            project.config.servers.iter().filter(|(id, _)| names.is_empty() && !project.config.is_disabled(id))
        {
            servers.extend(project.is_installed(id, server).await.is_ok().then(|| (id.clone(), server.clone())));
        }
        let (mut rows, mut failed) = (Vec::new(), false);
        for (number, (id, server)) in servers.iter().enumerate() {
            self.host.progress("command", &format!("doctor: {id} ({} of {})", number + 1, servers.len()));
            for check in self.examine(id, server).await {
                failed |= check.verdict == Verdict::Drift;
                let verdict = ["ok", "drift", "could-not-ask"][check.verdict as usize];
                rows.push(vec![
                    format!("{id}{}", untried(id, server)),
                    check.name.to_owned(),
                    verdict.to_owned(),
                    check.detail,
                ]);
            }
        }
        Ok(Output { text: table(&["SERVER", "CHECK", "RESULT", "DETAIL"], &rows, width), failed })
    }

    pub(super) fn feedback(&self, words: &[&str]) -> Result<String> {
        let (mut settings, mut words) = (self.tracker().settings(), words.iter().copied());
        let bad = |message: &str| Status::BadInput.because(message);
        while let Some(word) = words.next() {
            match word {
                "on" => {
                    (settings.after_edit, settings.at_end) =
                        (true, if settings.at_end == AtEnd::Off { AtEnd::Advisory } else { settings.at_end });
                }
                "off" => (settings.after_edit, settings.at_end) = (false, AtEnd::Off),
                "autofix" => settings.at_end = AtEnd::Autofix,
                "advisory" => settings.at_end = AtEnd::Advisory,
                "scope" => {
                    settings.scope = serde_json::from_value(json!(words.next()))
                        .map_err(|_| bad("scope is touched, dependents or workspace."))?;
                }
                "max" => {
                    settings.max = words
                        .next()
                        .and_then(|max| max.parse().ok())
                        .filter(|max| *max > 0)
                        .ok_or_else(|| bad("max is a whole number from 1."))?;
                }
                _ => {
                    return Err(unknown(
                        "feedback setting",
                        word,
                        ["on", "off", "autofix", "advisory", "scope", "max"],
                    ));
                }
            }
        }
        *self.conversation.settings.lock() =
            Some(settings).filter(|settings| *settings != self.project().config.feedback);
        let [at_end, scope] =
            [json!(settings.at_end), json!(settings.scope)].map(|name| name.as_str().unwrap_or_default().to_owned());
        let after_edit = if settings.after_edit { "on" } else { "off" };
        Ok(format!(
            "Feedback in this conversation: after edits {after_edit}, at the end {at_end}, scope {scope}, max {}.",
            settings.max
        ))
    }

    pub(super) async fn trust(&self, argument: &str) -> Result<String> {
        let (first, rest) = argument.split_once(' ').unwrap_or((argument, ""));
        let (trusted, folder) = match first {
            "off" | "no" => (false, rest),
            "on" | "yes" => (true, rest),
            _ => (true, argument),
        };
        let folder = self.project().real(folder.trim());
        if !folder.is_dir() {
            return Err(Status::BadInput.because(format!("{} is not a folder.", folder.display())));
        }
        let folder = self.trust.subject(&folder);
        let saved = self.trust.set(folder, trusted);
        self.registry.fleet.stop(self.lease, None).await;
        let _alone = self.loading.lock().await;
        self.reload_config().await;
        saved.map_err(|problem| Status::Error.because(problem))?;
        Ok(format!(
            "{} is {}trusted: language servers may {}run its code.",
            folder.display(),
            if trusted { "" } else { "not " },
            if trusted { "" } else { "not " }
        ))
    }
}

fn lines(results: Vec<Result<String>>, otherwise: &str) -> Output {
    let failed = results.iter().any(Result::is_err);
    let lines: Vec<_> =
        results.into_iter().map(|result| result.unwrap_or_else(|failure| failure.to_string())).collect();
    Output { text: if lines.is_empty() { otherwise.to_owned() } else { lines.join("\n") }, failed }
}
