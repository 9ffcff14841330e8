//! TypeScript's own protocol. Its LSP wrappers push diagnostics late and with no version, but pass requests through.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::documents::about;
use super::{Client, items, value};
use crate::config::{Diagnostics, Members};
use crate::failure::{Result, Status};
use crate::path;

const PUSH_WAIT: Duration = Duration::from_secs(1);

fn passing_through(command: &str, arguments: Value) -> Value {
    json!({ "command": "typescript.tsserverRequest", "arguments": [command, arguments] })
}

impl Client {
    pub fn wraps_tsserver(&self) -> bool {
        self.launch.server.strategies.diagnostics == Diagnostics::Tsserver
    }

    async fn tsserver(&self, command: &str, arguments: Value) -> Result<Value> {
        let mut response =
            value(&self.exchange("workspace/executeCommand", &passing_through(command, arguments)).await?);
        // vtsls gives null for any failure.
        response
            .get_mut("body")
            .map(Value::take)
            .ok_or_else(|| self.failure(Status::Error, format!("got no answer to {command} from tsserver.")))
    }

    pub(super) async fn tsserver_diagnostics(&self, file: &Path) -> Result<Vec<Value>> {
        let ask = |command| self.tsserver(command, json!({ "file": file }));
        let (syntactic, semantic) = tokio::try_join!(ask("syntacticDiagnosticsSync"), ask("semanticDiagnosticsSync"))?;
        Ok(items(&syntactic).iter().chain(items(&semantic)).map(diagnostic).collect())
    }

    /// The workspace edit that keeps imports right when a file or folder moves.
    pub async fn tsserver_move(&self, from: &Path, to: &Path) -> Result<Value> {
        self.tsserver_edit("getEditsForFileRename", json!({ "oldFilePath": from, "newFilePath": to })).await
    }

    /// typescript-language-server's own action leaves unused imports in.
    pub async fn tsserver_organize(&self, file: &Path) -> Result<Value> {
        self.tsserver_edit("organizeImports", json!({ "scope": { "type": "file", "args": { "file": file } } })).await
    }

    async fn tsserver_edit(&self, command: &str, arguments: Value) -> Result<Value> {
        let files = self.on_disk(|| self.tsserver(command, arguments.clone())).await?;
        let convert = |file: &Value| {
            let edits = items(&file["textChanges"])
                .iter()
                .map(|edit| json!({ "range": range(edit), "newText": edit["newText"] }));
            (path::to_uri(Path::new(file["fileName"].as_str().unwrap_or_default())), edits.collect())
        };
        Ok(json!({ "changes": items(&files).iter().map(convert).collect::<serde_json::Map<_, _>>() }))
    }

    /// tsserver takes requests in order, so later ones need not wait for the reply.
    pub(super) fn reload_projects(&self) {
        let reply =
            self.connection.request("workspace/executeCommand", &json!({ "command": "typescript.reloadProjects" }));
        tokio::spawn(reply.arrived());
    }

    /// The configured project that a file is in. tsserver knows only of those that it has loaded.
    pub(super) async fn tsconfig_of(&self, file: &Path) -> Option<PathBuf> {
        let config = if self.wraps_tsserver() {
            let arguments = json!({ "file": file, "needFileNameList": false });
            self.tsserver("projectInfo", arguments).await.ok()?.get_mut("configFileName")?.take()
        } else {
            value(&self.exchange("custom/projectInfo", &about(file)).await.ok()?).get_mut("configFilePath")?.take()
        };
        config.as_str().filter(|config| config.ends_with(".json")).map(|config| path::normalize(Path::new(config)))
    }

    /// The errors of the open projects' own `tsconfig.json` files.
    pub(super) async fn tsconfig_diagnostics(&self) -> Vec<(PathBuf, Vec<Value>)> {
        let mut open = self.open_files();
        open.retain(|_| self.launch.server.strategies.members == Some(Members::Tsconfig));
        let configs: BTreeSet<_> =
            join_all(open.iter().map(|file| self.tsconfig_of(file))).await.into_iter().flatten().collect();
        join_all(configs.into_iter().map(async |config| (config.clone(), self.errors_of(&config).await))).await
    }

    async fn errors_of(&self, config: &Path) -> Vec<Value> {
        if self.wraps_tsserver() {
            let located =
                self.tsserver("semanticDiagnosticsSync", json!({ "file": config, "projectFileName": config })).await;
            let global = self.tsserver("compilerOptionsDiagnostics-full", json!({ "projectFileName": config })).await;
            return [located, global].iter().flatten().flat_map(items).map(diagnostic).collect();
        }
        // The native server pushes them after it has loaded the file, unless its text is the same as before.
        let age = || std::fs::metadata(config).and_then(|metadata| metadata.modified()).ok()?.elapsed().ok();
        let pushed =
            self.until(|state| state.pushes.get(config).filter(|push| Some(push.at.elapsed()) <= age()).map(drop));
        let _ = tokio::time::timeout(PUSH_WAIT, pushed).await;
        self.state.lock().last_push(config)
    }
}

fn diagnostic(item: &Value) -> Value {
    let severity = ["error", "warning", "message"].iter().position(|name| item["category"] == *name).unwrap_or(3) + 1;
    let message = item.get("text").unwrap_or(&item["message"]);
    json!({ "range": range(item), "severity": severity, "code": item["code"], "source": "typescript", "message": message })
}

fn range(span: &Value) -> Value {
    let zero_based = |number: &Value| number.as_u64().unwrap_or(1).saturating_sub(1);
    let position = |at: &Value| json!({ "line": zero_based(&at["line"]), "character": zero_based(&at["offset"]) });
    json!({ "start": position(&span["start"]), "end": position(&span["end"]) })
}
