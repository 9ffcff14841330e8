//! How the two tools are declared to the model. Every character here is paid for in every request.

use serde_json::{Value, json};

use crate::config::merge;
use crate::ops::Operation;

pub struct Tool {
    pub name: &'static str,
    pub label: &'static str,
    pub snippet: &'static str,
    pub description: String,
    pub guidelines: Vec<String>,
    pub parameters: Value,
}

pub fn tools(read_only: bool) -> [Tool; 2] {
    [lsp(read_only), diagnostics()]
}

fn lsp(read_only: bool) -> Tool {
    let operations: Vec<_> = Operation::all().filter(|operation| !(read_only && operation.writes())).collect();
    let mut properties = json!({
        "operation": { "type": "string", "enum": operations },
        "path": { "type": "string" },
        "symbol": { "type": "string", "description": "A name, or Class.method" },
        "line": { "type": "integer" },
        "character": { "type": "integer" },
        "occurrence": { "type": "integer", "description": "Which match of symbol, from 1" },
        "query": { "type": "string", "description": "For workspaceSymbol" },
        "kinds": { "type": "array", "items": { "type": "string" }, "description": "Symbol kinds: class, function, ..." },
        "depth": { "type": "integer", "description": "Levels of calls or types" },
        "maxResults": { "type": "integer" },
        "within": { "type": "string", "description": "Keep results in this path or glob" },
    });
    let mut description =
        "Ask a language server about code, as it is on disk now. Target: path + symbol (line optional), \
        path + line + character (1-based), or symbol alone to find it in the project. context gives signature, docs, \
        source and uses in one call. documentSymbol outlines a file."
            .to_owned();
    let mut guidelines = vec![
        "To find a symbol's definition, uses, callers or type, prefer lsp to a text search: it skips comments and namesakes, \
        and follows aliases and re-exports. Start with context. Search text for strings and prose."
            .to_owned(),
    ];
    if !read_only {
        let writing = json!({
            "newName": { "type": "string", "description": "The new name; for renameFile, the new path" },
            "action": { "type": "string", "description": "A listed codeAction's number or title" },
            "apply": { "type": "boolean", "description": "Write the change" },
        });
        properties = merge(&properties, &writing);
        description += " rename, renameFile (updates imports; folders too), codeAction (fixes for a line or file, such as \
            a missing import) and organizeImports show a diff, and write it, whole or not at all, only with apply.";
        guidelines.push("Rename symbols and move files with lsp, not by editing each use.".to_owned());
    }
    let parameters = json!({ "type": "object", "properties": properties, "required": ["operation"] });
    Tool {
        name: "lsp",
        label: "LSP",
        snippet: "Definitions, references, types and outlines from a language server",
        description,
        guidelines,
        parameters,
    }
}

fn diagnostics() -> Tool {
    let properties = json!({
        "path": { "type": "string", "description": "File, folder or glob" },
        "scope": { "type": "string", "enum": ["touched", "workspace"] },
        "severity": { "type": "string", "enum": ["error", "warning", "info", "hint"], "description": "Lowest to show" },
        "maxResults": { "type": "integer" },
        "timeoutMs": { "type": "integer" },
    });
    Tool {
        name: "lsp_diagnostics",
        label: "LSP diagnostics",
        snippet: "Compiler errors and warnings for files or the project",
        description:
            "Current errors and warnings, sooner than a build. With no path: the files changed in this conversation \
            and their dependents (touched), or every file (workspace). It names what it could not check."
                .to_owned(),
        guidelines: vec![
            "An \"LSP:\" line after an edit has already checked it; lsp_diagnostics also shows older errors."
                .to_owned(),
        ],
        parameters: json!({ "type": "object", "properties": properties }),
    }
}

/// The shape of `details`.
pub fn output_schema() -> Value {
    let list = |items: Value| json!({ "type": "array", "items": items });
    let [text, number] = ["string", "integer"].map(|name| json!({ "type": name }));
    let place = json!({ "type": "object", "properties": { "path": text, "line": number, "character": number }, "required": ["path", "line", "character"] });
    json!({
        "type": "object",
        "properties": {
            "operation": text,
            "status": text,
            "complete": { "type": "boolean" },
            "resultCount": number,
            "locations": list(place.clone()),
            "diagnostics": list(merge(&place, &json!({ "properties": { "severity": text, "message": text } }))),
            "payload": { "type": "object" },
            "notes": list(text.clone()),
            "hints": list(text.clone()),
            "servers": list(text.clone()),
            "durationMs": { "type": "number" },
        },
        "required": ["operation", "status", "complete", "resultCount", "servers", "durationMs"],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tools_take_at_most_3000_characters() {
        let size =
            |tool: &Tool| json!([tool.description, tool.snippet, tool.parameters, tool.guidelines]).to_string().len();
        assert!(tools(false).iter().map(size).sum::<usize>() <= 3000);
        assert!(!tools(true)[0].parameters.to_string().contains("rename"));
    }
}
