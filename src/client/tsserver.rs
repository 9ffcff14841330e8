//! TypeScript's own protocol. Its LSP wrappers push diagnostics late and with no version, but pass requests through.

use std::path::Path;

use serde_json::{Value, json};

use super::documents::identifier;
use super::{Client, items, value};
use crate::config::{Diagnostics, Toolchain};
use crate::failure::{Result, Status};
use crate::path;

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
        let convert = |item: &Value| {
            let severity =
                ["error", "warning", "message"].iter().position(|name| item["category"] == *name).unwrap_or(3) + 1;
            json!({ "range": range(item), "severity": severity, "code": item["code"], "source": "typescript", "message": item["text"] })
        };
        Ok(items(&syntactic).iter().chain(items(&semantic)).map(convert).collect())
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
            self.connection.request("workspace/executeCommand", json!({ "command": "typescript.reloadProjects" }));
        tokio::spawn(reply.arrived());
    }

    /// Whether a file has a `tsconfig.json` above it and yet belongs to none.
    pub(super) async fn is_left_out(&self, file: &Path) -> bool {
        let config = match self.launch.server.strategies.toolchain {
            _ if self.project_of(file).is_none() => return false,
            Some(Toolchain::Tsserver) => {
                let info = self.tsserver("projectInfo", json!({ "file": file, "needFileNameList": false })).await;
                info.map(|info| info["configFileName"].clone())
            }
            Some(Toolchain::NativeTypescript) => {
                let params = json!({ "textDocument": identifier(file) });
                self.exchange("custom/projectInfo", &params).await.map(|info| value(&info)["configFilePath"].clone())
            }
            _ => return false,
        };
        config.is_ok_and(|config| config.as_str().is_some_and(|config| !config.ends_with(".json")))
    }
}

fn range(span: &Value) -> Value {
    let zero_based = |number: &Value| number.as_u64().unwrap_or(1).saturating_sub(1);
    let position = |at: &Value| json!({ "line": zero_based(&at["line"]), "character": zero_based(&at["offset"]) });
    json!({ "start": position(&span["start"]), "end": position(&span["end"]) })
}
