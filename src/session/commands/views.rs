//! The subcommands that only show.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{SUBCOMMANDS, untried};
use crate::config::{self, Layers, Server, Setting};
use crate::failure::{Result, Status};
use crate::process;
use crate::render::table::table;
use crate::session::Session;
use crate::text::wording::{clip, one_line, some_of};
use crate::workspace::blocking;
use crate::workspace::sources::MAX_FILES;

impl Session {
    pub(super) fn overview(&self, width: usize) -> String {
        let (schema, defaults) = (config::schema(), Layers::default().options());
        let mut sources = Sources::default();
        let mut row = |(setting, default): (&Setting, String)| {
            vec![
                key(&setting.keys),
                clip(&show(setting), 24),
                default,
                sources.label(&setting.source),
                meaning(&schema, &setting.keys),
            ]
        };
        let options = self.options();
        let default_of = |setting: &Setting| {
            defaults.iter().find(|default| default.keys == setting.keys).map(show).unwrap_or_default()
        };
        let rows: Vec<_> = options.iter().map(|setting| row((setting, default_of(setting)))).collect();
        let commands: Vec<_> = SUBCOMMANDS
            .iter()
            .map(|(name, arguments, meaning)| vec![format!("/lsp {name} {arguments}"), meaning.to_string()])
            .collect();
        format!(
            "{}{sources}\n\n{}",
            table(&["OPTION", "VALUE", "DEFAULT", "SOURCE", "MEANING"], &rows, width),
            table(&["COMMAND", "DOES"], &commands, width)
        )
    }

    /// With this conversation's own feedback settings on top.
    fn options(&self) -> Vec<Setting> {
        let (mut options, now) = (self.layers().options(), serde_json::json!(self.tracker().settings()));
        for setting in
            options.iter_mut().filter(|setting| setting.keys[0] == "feedback" && now[&setting.keys[1]] != setting.value)
        {
            (setting.value, setting.source) = (now[&setting.keys[1]].clone(), "/lsp feedback".to_owned());
        }
        options
    }

    pub(super) fn config(&self, id: Option<&str>, width: usize) -> String {
        let layers = self.layers();
        let (settings, heading) = match id {
            Some(id) => (layers.server_settings(id), format!("{id}{}\n", untried(id, &layers.config().servers[id]))),
            None => (
                self.options()
                    .into_iter()
                    .chain(layers.configured_servers().flat_map(|id| layers.server_settings(id)))
                    .collect(),
                String::new(),
            ),
        };
        let mut sources = Sources::default();
        let skip = if id.is_some() { 2 } else { 0 };
        let rows: Vec<_> = settings
            .iter()
            .map(|setting| vec![key(&setting.keys[skip..]), sources.label(&setting.source), show(setting)])
            .collect();
        format!("{heading}{}{sources}", table(&["SETTING", "FROM", "VALUE"], &rows, width))
    }

    /// The project's files by language.
    pub(in crate::session) async fn census(&self) -> BTreeMap<String, Vec<std::path::PathBuf>> {
        let project = self.project();
        blocking(move || {
            let cwd = &project.place.cwd;
            let files =
                (!project.place.home.starts_with(cwd)).then(|| project.visible().files(cwd, MAX_FILES)).flatten();
            let mut census: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for file in files.into_iter().flatten() {
                if let Some(language) = project.languages.of(&file) {
                    census.entry(language.id.clone()).or_default().push(file);
                }
            }
            census
        })
        .await
    }

    pub(super) async fn list(&self, only: &str, width: usize) -> Result<String> {
        let (project, census) = (self.project(), self.census().await);
        let mut servers = if only.is_empty() {
            project.config.servers.clone().into_iter().collect()
        } else {
            self.servers_for(only)?
        };
        let running: BTreeSet<_> = project.live_clients().iter().map(|client| client.id().to_owned()).collect();
        let files = |server: &Server| {
            server.filetypes.iter().filter_map(|language| census.get(language)).map(Vec::len).sum::<usize>()
        };
        servers.sort_by_cached_key(|(id, server)| {
            (
                std::cmp::Reverse(files(server)),
                server.filetypes[0].clone(),
                project.config.claimants(&server.filetypes[0]).iter().position(|(other, _)| other == id),
            )
        });
        let mut rows = [Vec::new(), Vec::new()];
        for (id, server) in &servers {
            let (state, how) = match project.is_installed(id, server).await {
                _ if project.config.is_disabled(id) => ("disabled", String::new()),
                _ if running.contains(id) => ("running", String::new()),
                Ok(()) => ("installed", String::new()),
                Err(failure) if failure.status == Status::Untrusted => ("untrusted", "/lsp trust".to_owned()),
                Err(_) => ("missing", server.install_command.clone().unwrap_or_default()),
            };
            let mark = if untried(id, server).is_empty() { "" } else { "*" };
            let languages = clip(
                &some_of(server.filetypes.iter().cloned(), if width >= 120 { 3 } else { 1 })
                    .replace(" and ", " +")
                    .replace(" more", ""),
                width / 5,
            );
            rows[usize::from(files(server) == 0)].push(vec![format!("{id}{mark}"), languages, state.to_owned(), how]);
        }
        let sections =
            ["This project's languages", "Other languages"].into_iter().zip(&rows).filter(|(_, rows)| !rows.is_empty());
        let tables: Vec<_> = sections
            .map(|(title, rows)| {
                format!("{title}\n{}", table(&["SERVER", "LANGUAGES", "STATE", "TO INSTALL"], rows, width))
            })
            .collect();
        Ok(format!("{}\n* not tried against the real server", tables.join("\n\n")))
    }

    pub(super) async fn status(&self, width: usize) -> String {
        let project = self.project();
        let processes = project.processes();
        let pids: Vec<_> = processes.iter().map(|process| process.client.pid()).collect();
        let memory = blocking(move || process::memory(&pids)).await;
        let row = |(crate::fleet::Process { client, last_fault }, bytes): (&crate::fleet::Process, u64)| {
            let end = client.end();
            let state = match &end {
                Some(end) if end.is_fault => "crashed",
                Some(_) => "stopped",
                None if client.activity().is_some() => "busy",
                None => "ready",
            };
            let fault = end.as_ref().filter(|end| end.is_fault).map(|end| &end.failure).or(last_fault.as_ref());
            let progress = client.activity().filter(|_| end.is_none()).into_iter();
            let notes = progress
                .chain(fault.map(|fault| format!("last error: {}", one_line(&fault.message, 300))))
                .chain(client.caveats().into_iter().map(|caveat| caveat.text));
            let [pid, memory] = [client.pid().to_string(), format!("{} MB", bytes >> 20)]
                .map(|cell| if end.is_none() { cell } else { "-".to_owned() });
            vec![
                format!("{}{}", client.id(), untried(client.id(), &client.launch.server)),
                project.display(client.launch.root()),
                pid,
                state.to_owned(),
                memory,
                notes.collect::<Vec<_>>().join("; "),
            ]
        };
        let rows: Vec<_> = processes.iter().zip(memory).map(row).collect();
        match project.require_enabled() {
            Err(failure) => failure.to_string(),
            Ok(()) if rows.is_empty() => {
                "No server is running. One starts when code is read, edited or asked about; /lsp-list shows which."
                    .to_owned()
            }
            Ok(()) => table(&["SERVER", "ROOT", "PID", "STATE", "MEMORY", "NOTES"], &rows, width),
        }
    }

    pub(super) fn logs(&self, id: Option<&str>) -> String {
        let recent = self
            .registry
            .fleet
            .surroundings
            .log
            .recent()
            .into_iter()
            .filter(|(server, _)| id.is_none_or(|id| id == server));
        let mut parts: Vec<_> = recent.map(|(server, text)| format!("== {server}\n{text}")).collect();
        parts.push(self.log_file().map_or_else(
            || "pi --lsp-log debug keeps more, in a file.".to_owned(),
            |file| format!("The whole log is in {}.", file.display()),
        ));
        parts.join("\n")
    }
}

/// Config files, whose paths are too long for a column and so are listed below it.
#[derive(Default)]
struct Sources(Vec<String>);

impl Sources {
    fn label(&mut self, source: &str) -> String {
        if !source.contains("pi-lspconfig.config.") {
            return source.to_owned();
        }
        if !self.0.iter().any(|known| known == source) {
            self.0.push(source.to_owned());
        }
        format!("file {}", self.0.iter().take_while(|known| *known != source).count() + 1)
    }
}

impl std::fmt::Display for Sources {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, file)| write!(out, "\nfile {}: {file}", index + 1))
    }
}

fn key(keys: &[String]) -> String {
    let part = |key: &String| if key.contains('.') { format!("[\"{key}\"]") } else { format!(".{key}") };
    keys.iter().map(part).collect::<String>().trim_start_matches('.').to_owned()
}

fn show(setting: &Setting) -> String {
    match &setting.value {
        Value::String(_) if setting.keys.iter().rev().nth(1).is_some_and(|key| key.to_lowercase().ends_with("env")) => {
            "••••".to_owned()
        }
        Value::String(text) => text.clone(),
        value if value.get("$function").is_some() => "(a function)".to_owned(),
        value => value.to_string().replace("\",\"", "\", \""),
    }
}

/// An option's description in the schema.
fn meaning(schema: &Value, keys: &[String]) -> String {
    let holder = match keys {
        [group, _] if group == "feedback" => &schema["definitions"]["Feedback"],
        [group, _] if group == "defaults" => &schema["definitions"]["Defaults"],
        _ => return schema["properties"][&keys[0]]["description"].as_str().unwrap_or_default().to_owned(),
    };
    holder["properties"][&keys[1]]["description"].as_str().unwrap_or_default().to_owned()
}
