//! `/lsp` and its subcommands, which the command line shares.

mod actions;
mod views;

use std::sync::Arc;

use super::Session;
use crate::config::Server;
use crate::failure::{Result, Status};
use crate::text::wording::nearest;

/// Name, arguments and meaning.
const SUBCOMMANDS: [(&str, &str, &str); 12] = [
    ("list", "[LANGUAGE]", "The catalog, with this project's languages first"),
    ("status", "", "Each running server"),
    ("config", "[SERVER]", "Merged settings, and where each came from"),
    ("start", "[SERVER]", "Start one server, or this project's"),
    ("stop", "[SERVER]", "Stop one server, or all"),
    ("restart", "[SERVER]", "Restart one server, or all"),
    ("install", "[--dry-run] NAME...", "Install servers, by language or id"),
    ("diagnostics", "[PATH|workspace]", "Show errors and warnings"),
    ("doctor", "[SERVER...]", "Try installed servers on a tiny project"),
    ("logs", "[SERVER]", "Recent output of servers"),
    ("feedback", "SETTING...", "For this conversation: on, off, autofix, advisory, scope SCOPE, max N"),
    ("trust", "[off] [FOLDER]", "Let servers run this project's code"),
];

pub struct Output {
    pub text: String,
    pub failed: bool,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, failed: false }
    }
}

impl Session {
    /// `line` is what follows `/lsp`, and `width` the terminal's.
    pub async fn command(self: &Arc<Self>, line: &str, width: usize) -> Output {
        let (name, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let (rest, words) = (rest.trim(), rest.split_whitespace().collect::<Vec<_>>());
        let server = || (!rest.is_empty()).then(|| self.server_named(rest).map(|(id, _)| id)).transpose();
        let output = async {
            Ok::<Output, crate::failure::Failure>(match name {
                "" | "help" => self.overview(width).into(),
                "list" => self.list(rest, width).await?.into(),
                "status" => self.status(width).await.into(),
                "config" => self.config(server()?.as_deref(), width).into(),
                "start" => self.start_command(server()?.as_deref()).await,
                "stop" | "restart" => self.stop_command(server()?.as_deref(), name == "restart").await,
                "install" => self.install(&words).await?,
                "diagnostics" => self.diagnostics(rest).await,
                "doctor" => self.doctor(&words, width).await?,
                "logs" => self.logs(server()?.as_deref()).into(),
                "feedback" => self.feedback(&words)?.into(),
                "trust" => self.trust(rest).await?.into(),
                _ => return Err(unknown("subcommand", name, SUBCOMMANDS.map(|(name, ..)| name))),
            })
        };
        let output = self
            .ended
            .run_until_cancelled(output)
            .await
            .unwrap_or_else(|| Err(Status::Error.because("The session ended.")));
        output.unwrap_or_else(|failure| Output { text: failure.to_string(), failed: true })
    }

    /// The lines that `line` can grow into, each with a label and a description.
    pub fn complete(&self, line: &str) -> Vec<(String, String, String)> {
        let project = self.project();
        let (done, typed) = line.split_at(line.rfind(' ').map_or(0, |at| at + 1));
        let plain = |words: &[&str]| words.iter().map(|word| (word.to_string(), String::new())).collect::<Vec<_>>();
        let servers = || {
            project
                .config
                .servers
                .iter()
                .map(|(id, server)| (id.clone(), server.filetypes.join(", ") + untried(id, server)))
        };
        let languages = || {
            project
                .config
                .servers
                .values()
                .flat_map(|server| &server.filetypes)
                .map(|language| (language.clone(), String::new()))
        };
        let choices: std::collections::BTreeMap<_, _> = match done.split_whitespace().collect::<Vec<_>>()[..] {
            [] => SUBCOMMANDS.iter().map(|(name, _, meaning)| (name.to_string(), meaning.to_string())).collect(),
            ["config" | "start" | "stop" | "restart" | "logs"] | ["doctor", ..] => servers().collect(),
            ["install", ..] | ["list"] => languages().chain(servers()).collect(),
            ["diagnostics"] => plain(&["touched", "workspace"]).into_iter().collect(),
            ["feedback", .., "scope"] => plain(&["touched", "dependents", "workspace"]).into_iter().collect(),
            ["feedback", ..] => plain(&["on", "off", "autofix", "advisory", "scope", "max"]).into_iter().collect(),
            ["trust"] => plain(&["off"]).into_iter().collect(),
            _ => Default::default(),
        };
        let matching = choices.into_iter().filter(|(word, _)| word.starts_with(typed));
        matching.map(|(word, description)| (format!("{done}{word}"), word, description)).collect()
    }

    fn server_named(&self, id: &str) -> Result<(String, Server)> {
        let project = self.project();
        let found = project.config.servers.get(id).map(|server| (id.to_owned(), server.clone()));
        found.ok_or_else(|| unknown("server", id, project.config.servers.keys().map(String::as_str)))
    }

    /// A language's servers, best first, or else the server with that id.
    fn servers_for(&self, name: &str) -> Result<Vec<(String, Server)>> {
        let project = self.project();
        let claimants = project.config.claimants(name).into_iter().map(|(id, server)| (id.to_owned(), server.clone()));
        let found: Vec<_> = self.server_named(name).map_or_else(|_| claimants.collect(), |server| vec![server]);
        let names = project
            .config
            .servers
            .iter()
            .flat_map(|(id, server)| server.filetypes.iter().chain([id]))
            .map(String::as_str);
        if found.is_empty() {
            Err(unknown("language or server", name, names.collect::<std::collections::BTreeSet<_>>()))
        } else {
            Ok(found)
        }
    }
}

fn unknown<'a>(kind: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> crate::failure::Failure {
    Status::BadInput
        .because(format!("There is no {kind} `{typed}`. The nearest are {}.", nearest(typed, known).join(", ")))
}

/// The mark of a catalog entry that nobody has run.
fn untried(id: &str, server: &Server) -> &'static str {
    if server.is_untried(id) { " (not tried)" } else { "" }
}
