//! What we tell a server that we can do, and what it says that it can.

use serde_json::{Value, json};

use super::{Client, Launch};
use crate::config::merge;
use crate::path;

pub fn folders(launch: &Launch) -> Value {
    json!([{ "uri": path::to_uri(launch.root()), "name": path::name(launch.root()) }])
}

pub fn initialize_params(launch: &Launch) -> Value {
    json!({
        "processId": std::process::id(),
        "clientInfo": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") },
        "locale": "en",
        "rootPath": launch.root().to_string_lossy(),
        "rootUri": path::to_uri(launch.root()),
        "workspaceFolders": folders(launch),
        "initializationOptions": launch.server.init_options,
        "capabilities": merge(&ours(), &json!(launch.server.capabilities)),
    })
}

fn ours() -> Value {
    let symbol_kinds = json!({ "valueSet": (1..=26).collect::<Vec<_>>() });
    let markup = ["markdown", "plaintext"];
    let action_kinds = [
        "",
        "quickfix",
        "refactor",
        "refactor.extract",
        "refactor.inline",
        "refactor.rewrite",
        "source",
        "source.organizeImports",
        "source.fixAll",
    ];
    json!({
        "general": { "positionEncodings": ["utf-16", "utf-32", "utf-8"] },
        "window": { "workDoneProgress": true },
        "experimental": { "serverStatusNotification": true, "hoverVerbosityLevel": true },
        "workspace": {
            "applyEdit": true,
            "configuration": true,
            "workspaceFolders": true,
            "executeCommand": { "dynamicRegistration": true },
            "didChangeWatchedFiles": { "dynamicRegistration": true, "relativePatternSupport": true },
            "fileOperations": { "dynamicRegistration": true, "willRename": true },
            "symbol": { "symbolKind": symbol_kinds },
            "workspaceEdit": {
                "documentChanges": true,
                "resourceOperations": ["create", "rename", "delete"],
                "failureHandling": "transactional",
                "normalizesLineEndings": true,
            },
        },
        "textDocument": {
            "synchronization": { "didSave": true },
            "publishDiagnostics": { "versionSupport": true, "dataSupport": true, "tagSupport": { "valueSet": [1, 2] } },
            "diagnostic": { "dynamicRegistration": true },
            "declaration": { "linkSupport": true },
            "definition": { "linkSupport": true },
            "typeDefinition": { "linkSupport": true },
            "implementation": { "linkSupport": true },
            "references": {},
            "hover": { "contentFormat": markup },
            "signatureHelp": {
                "signatureInformation": {
                    "documentationFormat": markup,
                    "activeParameterSupport": true,
                    "parameterInformation": { "labelOffsetSupport": true },
                },
            },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": symbol_kinds },
            "callHierarchy": {},
            "typeHierarchy": {},
            "rename": {},
            "codeAction": {
                "codeActionLiteralSupport": { "codeActionKind": { "valueSet": action_kinds } },
                "isPreferredSupport": true,
                "disabledSupport": true,
                "dataSupport": true,
                "resolveSupport": { "properties": ["edit"] },
            },
        },
    })
}

/// Where in a server's capabilities a method is announced.
fn keys(method: &str) -> String {
    match method {
        "workspace/symbol" => "workspaceSymbolProvider".to_owned(),
        "workspace/willRenameFiles" => "workspace/fileOperations/willRename".to_owned(),
        "codeAction/resolve" => "codeActionProvider/resolveProvider".to_owned(),
        "textDocument/prepareCallHierarchy" => "callHierarchyProvider".to_owned(),
        "textDocument/prepareTypeHierarchy" => "typeHierarchyProvider".to_owned(),
        _ => format!("{}Provider", method.rsplit('/').next().unwrap_or_default()),
    }
}

impl Client {
    /// Reads the options with which the server announced or registered a method.
    pub fn with_offer<T>(&self, method: &str, read: impl FnOnce(&Value) -> T) -> Option<T> {
        let state = self.state.lock();
        let capabilities = state.capabilities.as_ref()?;
        let announced = keys(method).split('/').try_fold(capabilities, |value, key| value.get(key));
        let registered =
            || state.registrations.values().find(|(registered, _)| registered == method).map(|(_, options)| options);
        announced.filter(|offer| !matches!(offer, Value::Null | Value::Bool(false))).or_else(registered).map(read)
    }

    pub fn supports(&self, method: &str) -> bool {
        self.with_offer(method, |_| ()).is_some()
    }

    pub fn has_command(&self, command: &Value) -> bool {
        let lists_it = |offer: &Value| super::items(&offer["commands"]).contains(command);
        self.with_offer("workspace/executeCommand", lists_it) == Some(true)
    }

    /// How it wants to hear of a change to a document: 1 for the whole text, 2 for a range. And whether of saves.
    pub(super) fn sync_kind(&self) -> (u64, Option<Value>) {
        let state = self.state.lock();
        let sync = state.capabilities.as_ref().map_or(&Value::Null, |capabilities| &capabilities["textDocumentSync"]);
        let save =
            if sync.is_number() { Some(json!({})) } else { sync.get("save").filter(|save| **save != false).cloned() };
        (sync.as_u64().or(sync["change"].as_u64()).unwrap_or(0), save)
    }
}
